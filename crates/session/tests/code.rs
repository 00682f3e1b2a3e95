//! The page counts and draws without running code. These tests hold it to what the generated code gives.
#![cfg(feature = "full")]

mod common;

use common::{all, edited, findings, fixed, joined, of_tables, outcome};
use fastrand::Rng;
use joinlens_codegen::{Ending, Subject, program};
use joinlens_core::{Code, JoinType, Side};
use joinlens_document::{Document, Edit, SheetEdit};
use joinlens_query::{Expr, InputFilter, JoinEdit, Language, Timing};
use joinlens_session::picture::PictureRequest;
use joinlens_session::{Scene, Session};

type Rows = Vec<Vec<Option<String>>>;

/// The columns' names, and the rows in sorted order; or why there are none.
type Answer = Result<(Vec<String>, Rows), Code>;

/// The program that ends with this join.
fn code_of(document: &Document, join: usize, language: Language) -> String {
    let mut query = document.query().before(join + 1);
    query.joins[join].then.clear();
    let subject =
        Subject { query: &query, schemas: &document.schemas(), switches: document.switches(), ending: Ending::Show };
    program(&subject, language)
}

fn answer_of_code(document: &Document, code: &str, language: Language) -> Answer {
    let tables = Session::default().tables(document.tables()).unwrap();
    let table = joinlens_lang::answer(code, language, &tables).map_err(|error| error.code)?.table;
    let row = |row| table.columns().iter().map(|column| column.get(row).text()).collect();
    let mut rows: Rows = (0..table.rows()).map(row).collect();
    rows.sort();
    Ok((table.names().to_vec(), rows))
}

fn answer_of_page(session: &mut Session, document: &Document, join: usize) -> Answer {
    let scene = Scene::of(document, join);
    let first = outcome(session, scene.clone()).map_err(|error| error.code)?;
    let mut rows = Rows::new();
    while (rows.len() as u64) < first.row_count {
        let mut request = PictureRequest::of(scene.clone());
        request.result.offset = rows.len() as u64;
        let window = session.picture(&request).unwrap().outcome.unwrap().rows;
        assert!(!window.is_empty());
        rows.extend(window.into_iter().map(|row| row.cells));
    }
    let lines = common::exported_result(session, scene);
    assert_eq!((lines[0].split(',').count(), lines.len() as u64), (first.columns.len(), first.row_count + 1));
    rows.sort();
    // The page puts its table's name before a column that has a namesake.
    let bare = |label: &str| label.rsplit('.').next().unwrap().to_owned();
    Ok((first.columns.iter().map(|column| bare(&column.name)).collect(), rows))
}

/// Returns the number of rows, unless the page and all programs fail.
fn agreed_rows(session: &mut Session, document: &Document, join: usize) -> Option<usize> {
    let page = answer_of_page(session, document, join);
    for language in Language::ALL {
        // The SQL renames namesakes in a subquery, so it can also join on a column that DataFrames find ambiguous.
        if language == Language::Sql && page == Err(Code::AmbiguousReference) {
            continue;
        }
        let code = code_of(document, join, language);
        let answer = answer_of_code(document, &code, language);
        assert_eq!(page.as_ref().ok(), answer.as_ref().ok(), "{page:?}\n{answer:?}\n{code}\n{}", document.to_json());
    }
    page.ok().map(|(_, rows)| rows.len())
}

/// Returns how many fixes the findings offer.
fn check_with_every_fix(document: &Document, join: usize) -> usize {
    let mut session = Session::default();
    agreed_rows(&mut session, document, join);
    let fixes: Vec<_> = findings(document, join).into_iter().flat_map(|finding| finding.fixes).collect();
    for fix in &fixes {
        let after = fixed(document, join, fix);
        let promised = session.preview(&Scene::of(&after, join));
        let promised = promised.unwrap_or_else(|error| panic!("{}: {error:?}\n{}", fix.label, after.to_json()));
        assert_eq!(agreed_rows(&mut session, &after, join), Some(promised.rows as usize), "{}", fix.label);
    }
    fixes.len()
}

const KINDS: [&[&str]; 5] = [
    &["a", "A ", "N/A", "", "07", "7", "7.0"],
    &["0", "1", "-1", ""],
    &["0.3", "0.30000000000000004", "NaN"],
    &["2025-01-02", "1/2/25", "2025-02-01"],
    &["true", "false", ""],
];

fn random_csv(rng: &mut Rng, header: &str, kinds: &[&[&str]]) -> String {
    let columns: Vec<_> = header.split(',').map(|_| rng.choice(kinds).unwrap()).collect();
    let row = |_| columns.iter().map(|values| *rng.choice(**values).unwrap()).collect::<Vec<_>>().join(",");
    format!("{header}\n{}", (0..5).map(row).collect::<Vec<_>>().join("\n"))
}

#[test]
fn each_troubled_join_and_its_fixes_give_the_rows_of_their_code() {
    assert!(all().iter().map(|(_, document)| check_with_every_fix(document, 0)).sum::<usize>() > 30);
}

#[test]
fn any_join_and_each_of_its_fixes_give_the_rows_of_their_code() {
    let mut rng = Rng::with_seed(1);
    let mut fixes = 0;
    for _ in 0..400 {
        let [left, right] =
            ["k,total,day", "k,valid_from,is_current,day"].map(|header| random_csv(&mut rng, header, &KINDS));
        let how = rng.choice(["inner", "left", "right", "full", "semi", "anti", "cross"]).unwrap();
        let switches = [
            JoinEdit::SetNullSafe(rng.u8(..5) == 0),
            JoinEdit::SetDistinct(rng.choice(Side::BOTH).unwrap(), rng.u8(..4) == 0),
        ];
        fixes += check_with_every_fix(&edited(&joined(&left, &right, "k", how), &Edit::of_join(0, &switches)), 0);
    }
    assert!(fixes > 400, "{fixes}");
}

#[test]
fn a_second_and_a_third_join_and_their_fixes_give_the_rows_of_their_code() {
    let mut rng = Rng::with_seed(2);
    let mut fixes = 0;
    let mut with_rows = 0;
    for round in 0..120 {
        let kinds = if round % 3 == 0 { &KINDS[..1] } else { &KINDS[1..2] };
        let csvs = ["k,j,total", "k,j,b", "k,c", "j,b,d"].map(|header| random_csv(&mut rng, header, kinds));
        let mut document = of_tables(&[("t0", &csvs[0]), ("t1", &csvs[1]), ("t2", &csvs[2]), ("t3", &csvs[3])]);
        for join in 0..3 {
            let left = document.left_scope(join);
            let right = rng.choice(document.right_scope(join).labels()).unwrap();
            let mut labels = left.labels();
            labels.extend(left.hidden.iter().map(|column| left.label_of(&column.reference())));
            if rng.u8(..4) > 0 && labels.iter().any(|label| label.ends_with(&right)) {
                labels.retain(|label| label.ends_with(&right));
            }
            let edits = [
                JoinEdit::SetKeys(vec![[rng.choice(labels).unwrap(), right]]),
                JoinEdit::SetHow(rng.choice(JoinType::ALL).unwrap()),
                JoinEdit::SetNullSafe(rng.u8(..6) == 0),
            ];
            document = edited(&document, &Edit::of_join(join, &edits));
        }
        // One session, so that rows which it remembers from before an edit would show.
        let mut session = Session::default();
        for join in 1..3 {
            with_rows += usize::from(agreed_rows(&mut session, &document, join).is_some_and(|rows| rows > 0));
        }
        let cell = SheetEdit::SetCell { row: rng.u32(..5), column: 0, text: Some("1".into()) };
        agreed_rows(&mut session, &edited(&document, &[Edit::Sheet(rng.usize(..3), cell)]), 2);
        let join = rng.usize(1..3);
        if round % 2 == 0 && outcome(&mut session, Scene::of(&document, join)).is_ok() {
            fixes += check_with_every_fix(&document, join);
        }
    }
    assert!(with_rows > 150 && fixes > 40, "{with_rows} joins with rows, {fixes} fixes");
}

#[test]
fn a_table_keeps_its_database_in_code() {
    let document = of_tables(&[("shop.sales", "id,total\n1,5\n2,6"), ("shop.clients", "id\n1")]);
    for language in Language::ALL {
        let code = code_of(&document, 0, language);
        assert!(code.contains("shop.sales") && code.contains("shop.clients"), "{code}");
    }
    assert_eq!(agreed_rows(&mut Session::default(), &document, 0), Some(1));
}

#[test]
fn a_filter_on_a_left_joined_table_means_that_tables_column() {
    let tables = [
        ("sales", "id,status\n1,open\n2,vip\n3,vip"),
        ("clients", "id,status\n1,vip\n2,new"),
        ("regions", "id\n1\n2\n3"),
    ];
    let document = edited(&of_tables(&tables), &[Edit::Join(0, JoinEdit::SetHow(JoinType::Left))]);
    for text in ["status = 'vip'", "clients.status = 'vip'"] {
        let read = Session::read_filter(text, document.query().input(1), &document.sheet(1).schema()).unwrap();
        for condition in [Expr::Sql(text.into()), read] {
            for (timing, rows) in [(Timing::AfterJoin, 1), (Timing::BeforeJoin, 3)] {
                let filter = InputFilter { condition: condition.clone(), timing };
                let filtered = edited(&document, &[Edit::SetFilter(1, Some(filter))]);
                let mut session = Session::default();
                assert_eq!(outcome(&mut session, Scene::of(&filtered, 1)).unwrap().row_count, rows as u64, "{text}");
                // Typed SQL is printed as it was typed, until it has been read.
                if !matches!(condition, Expr::Sql(_)) {
                    assert_eq!(agreed_rows(&mut session, &filtered, 1), Some(rows), "{text}, {timing:?}");
                }
            }
        }
    }
}
