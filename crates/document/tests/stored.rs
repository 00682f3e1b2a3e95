//! The files in `tests/stored` are what users have saved. They never change, and must always open whole.

use base64::Engine;
use joinlens_core::{Code, DataType, JoinType, Relationship};
use joinlens_document::{Document, Edit, SheetEdit};
use joinlens_query::{
    Analysed, Change, ColumnRef, Expect, Expr, Input, InputFilter, Join, Key, KeyStatistics, Language, Query, Step,
    Switches, TableSize, Timing,
};
use serde_json::Value;

const VERSION_1: &str = include_str!("../../../tests/stored/version-1.json");
const LINK_1: &str = include_str!("../../../tests/stored/link-1.txt");
const CHAIN_1: &str = include_str!("../../../tests/stored/chain-1.json");
const DOCUMENT_2: &str = include_str!("../../../tests/stored/document-2.json");
const LINK_2: &str = include_str!("../../../tests/stored/link-2.txt");

fn open(json: &str) -> Document {
    Document::from_json(json.as_bytes()).unwrap()
}

fn value(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

/// As JSON, without the edition, which must be the first wherever a table has options.
fn without_editions(document: &Document) -> Value {
    let mut json = value(&document.to_json());
    for table in json["tables"].as_array_mut().unwrap() {
        for path in ["/file/options", "/source/report/options", "/original/options"] {
            if let Some(options) = table.pointer_mut(path) {
                assert_eq!(options.as_object_mut().unwrap().remove("edition"), Some(1.into()));
            }
        }
    }
    json
}

/// As JSON, without the marks that version 1 lacked.
fn tables(document: &Document) -> Value {
    let mut tables = without_editions(document)["tables"].take();
    for table in tables.as_array_mut().unwrap() {
        table.as_object_mut().unwrap().remove("modified");
    }
    tables
}

fn programs(document: &Document) -> [Option<&str>; 3] {
    Language::ALL.map(|language| document.code(language).map(|code| &**code))
}

#[test]
fn a_scenario_of_version_1_opens_whole() {
    let document = open(VERSION_1);
    assert_eq!(tables(&document), value(VERSION_1)["tables"]);
    assert_eq!(document.sheet(0).row_count(), 4);
    assert_eq!(document.tables().iter().map(|sheet| sheet.modified).collect::<Vec<_>>(), [true, true, false]);
    assert_eq!(document.file_ids(), ["1798758000000-1"]);
    assert_eq!(programs(&document), [Some("flights.show()"), Some("flights.show"), Some("SELECT 1")]);

    let mut expected = Query::pair(["flights", "planes ✈"], JoinType::Full, &[["plane".into(), "tail".into()]]);
    expected.from.steps = vec![
        Step::clean("plane", Change::Trim),
        Step::clean("plane", Change::Lower),
        Step::clean("plane", Change::Replace("a".into(), "b".into())),
        Step::clean("plane", Change::Pad(5)),
        Step::clean("fare", Change::Round(1)),
        Step::clean("fare", Change::Cast(DataType::Double)),
        Step::clean("plane", Change::Dates(vec!["M/d/yy".into()])),
        Step::clean("plane", Change::NullIf("N/A".into())),
        Step::Rename { column: "fare".into(), to: "price".into() },
    ];
    let join = &mut expected.joins[0];
    join.right.steps = vec![
        Step::Filter(Expr::call("isnull", [Expr::column("built")])),
        Step::Latest { by: "built".into(), keys: vec!["tail".into()] },
        Step::Aggregate {
            keys: vec!["tail".into()],
            count: "planes_rows".into(),
            sums: Vec::new(),
            prefix: String::new(),
        },
        Step::Distinct,
    ];
    join.null_safe = true;
    join.expect = Expect { relationship: Some(Relationship::ManyToOne), no_rows_lost: true, ..Expect::default() };
    assert_eq!(**document.query(), expected);

    assert_eq!(open(&document.to_json()), document);
    assert_eq!(Document::from_link(LINK_1.trim()), Ok(document));
}

#[test]
fn a_chain_of_version_1_opens_whole() {
    let document = open(CHAIN_1);
    let stored = value(CHAIN_1);
    let members = ["members", "aside"].iter().flat_map(|list| stored[list].as_array().unwrap());
    let sized = |member: &Value| {
        let mut sheet = member["sheet"].clone();
        sheet["size"] = member["size"].clone();
        sheet
    };
    assert_eq!(tables(&document), members.map(sized).collect::<Value>());
    assert_eq!(document.sheet(1).size, Some(TableSize { rows: 1e9, bytes: 5e11, kept: 0.5 }));

    let key = |name: &str, distinct, share| Key {
        statistics: Some(KeyStatistics { distinct, share }),
        ..Key::new(ColumnRef::of("events", name), name)
    };
    let mut sessions = Join::new("sessions", JoinType::Left, vec![key("session_id", [1e9, 1e9], 0.75)]);
    sessions.right.steps.push(Step::Filter(Expr::Sql("duration > 5".into())));
    let mut users = Join::new("active_users", JoinType::Semi, vec![key("user_id", [5e6, 5e5], 0.1)]);
    users.right.broadcast = true;
    users.only_tests = true;
    assert_eq!(**document.query(), Query { from: Input::of("events"), joins: vec![sessions, users] });

    assert_eq!(document.aside(), [Join::new("tags", JoinType::Inner, Vec::new())]);
    let switches =
        Switches { threshold: -1.0, cbo: true, join_reorder: true, analysed: Analysed::Columns, adaptive: false };
    assert_eq!(document.switches(), switches);
    assert_eq!(programs(&document), [None, None, Some("SELECT 1")]);
    assert!(document.holds_work());
    assert_eq!(open(&document.to_json()), document);
}

#[test]
fn a_chains_filter_on_a_left_joined_table_follows_the_join_unless_it_says_otherwise() {
    let document = open(&CHAIN_1.replace(r#""filterFirst": true"#, r#""filterFirst": false"#));
    let filter = InputFilter { condition: Expr::Sql("duration > 5".into()), timing: Timing::AfterJoin };
    assert_eq!(document.query().filter_of(1), Some(filter));
}

#[test]
fn a_document_of_version_2_is_written_as_it_was_read() {
    assert_eq!(without_editions(&open(DOCUMENT_2)), value(DOCUMENT_2));
}

#[test]
fn a_link_of_version_2_holds_what_was_shared() {
    let link = open(DOCUMENT_2).to_link(true).unwrap();
    assert_eq!(Document::from_link(LINK_2.trim()).as_ref(), Ok(&link.document));
    assert_eq!(Document::from_link(&link.fragment), Ok(link.document));
}

#[test]
fn the_example_in_the_docs_opens() {
    let example = include_str!("../../../docs/formats.md").split("```").nth(1).unwrap().trim_start_matches("json");
    assert_eq!(value(&open(example).to_json()), value(example));
}

fn left_out(document: &Document) -> Vec<&str> {
    document.tables().iter().filter(|sheet| sheet.left_out.is_some()).map(|sheet| sheet.name.as_str()).collect()
}

#[test]
fn a_link_holds_a_small_document_whole() {
    let link = Document::opening().to_link(true).unwrap();
    assert_eq!(left_out(&link.document), [""; 0]);
    assert_eq!(Document::from_link(&link.fragment), Ok(Document::opening()));
}

#[test]
fn a_link_names_the_tables_that_it_leaves_out() {
    let link = Document::from_json(VERSION_1.as_bytes()).unwrap().to_link(true).unwrap();
    assert_eq!(left_out(&link.document), ["flights"]);
    let shared = Document::from_link(&link.fragment).unwrap();
    assert_eq!((shared.tables().len(), shared.sheet(0).left_out), (2, Some(4)));

    let mut rng = fastrand::Rng::with_seed(1);
    let block = (0..3000).map(|_| vec![Some(rng.u64(..).to_string())]).collect();
    let large = Document::opening().edited(&Edit::Sheet(1, SheetEdit::Paste { row: 0, column: 0, block })).unwrap();
    let link = large.to_link(true).unwrap();
    assert_eq!(left_out(&link.document), ["customers"]);
    assert_eq!(Document::from_link(&link.fragment).unwrap().sheet(0), Document::opening().sheet(0));
}

#[test]
fn a_cut_or_changed_link_never_opens_as_something_else() {
    let link = Document::opening().to_link(true).unwrap().fragment;
    for at in 0..link.len() {
        assert_eq!(Document::from_link(&link[..at]).unwrap_err().code, Code::DamagedLink, "cut at {at}");
        let changed = format!("{}A{}", &link[..at], &link[at + 1..]);
        assert!(
            Document::from_link(&changed).ok().is_none_or(|document| document == Document::opening()),
            "changed at {at}"
        );
    }
}

#[test]
fn oversized_and_newer_links_say_so() {
    let bomb = miniz_oxide::deflate::compress_to_vec_zlib(&vec![b' '; 5 << 20], 1);
    let bomb = format!("#/s/1/{}", base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(bomb));
    assert_eq!(Document::from_link(&bomb).unwrap_err().code, Code::LimitExceeded);
    assert_eq!(Document::from_link(&format!("#/s/1/{}", "A".repeat(2 << 20))).unwrap_err().code, Code::LimitExceeded);
    assert!(Document::from_link("#/s/2/abc").unwrap_err().message.contains("newer"));
    assert!(Document::from_json(br#"{"version":999,"new":1}"#).unwrap_err().message.contains("newer"));
}

#[test]
fn an_inconsistent_document_is_refused() {
    for (from, to) in [
        (r#""from": "flights""#, r#""from": "nothing""#),
        (r#""name": "weather""#, r#""name": "FLIGHTS""#),
        (r#""name": "built""#, r#""name": "Tail""#),
        (r#"["N1", null]"#, r#"["N1"]"#),
        (r#"["N1", null]"#, r#"["N1", {}]"#),
        (r#"[null, null]"#, r#"{ "fileRow": 0, "count": 1 }"#),
        (r#""count": 2"#, r#""count": 4294967295"#),
        ("decimal(10,2)", "decimal(99,2)"),
        (r#""leftOut""#, r#""unknown""#),
    ] {
        let json = VERSION_1.replace(from, to);
        assert_eq!(Document::from_json(json.as_bytes()).unwrap_err().code, Code::DamagedDocument, "{to}");
    }
}
