//! Each kind of finding on the smallest tables that show it, with the edits that its fixes make.

use joinlens_core::Side::{Left, Right};
use joinlens_core::{DataType, Join, JoinType, Relationship, Side, Table};
use joinlens_diagnose::{CHECKS, Finding, Kind, Setup, Severity, check, rank, rules, verdicts};
use joinlens_files::{CsvReader, ImportOptions, read_column};
use joinlens_query::{Change, Expect, Expr, JoinEdit, Query, Step};

const NAMES: [&str; 2] = ["sales", "shops"];

/// From CSV, with `/` for a line break.
fn table(text: &str) -> Table {
    let mut reader = CsvReader::new(0, ImportOptions::default(), None).unwrap();
    reader.push(text.replace('/', "\n").as_bytes()).unwrap();
    let file = reader.finish().unwrap();
    let typed =
        file.texts.columns().iter().zip(file.types).map(|(texts, to)| read_column("", texts.clone(), to).unwrap());
    Table::new(file.texts.names().iter().zip(typed)).unwrap()
}

fn on_k(how: JoinType) -> joinlens_query::Join {
    Query::pair(NAMES, how, &[key("k")]).joins.remove(0)
}

fn key(name: &str) -> [String; 2] {
    [name; 2].map(str::to_owned)
}

fn findings_of(texts: [&str; 2], join: &joinlens_query::Join) -> Vec<Finding> {
    let [left, right] = texts.map(table);
    let setup = Setup { names: NAMES, tables: [&left, &right], join };
    let paired = Join::new(&left, &right, &join.key_condition());
    let part = |part| check(setup, paired.as_ref().map_err(Clone::clone), part).unwrap();
    let mut found = (0..CHECKS).flat_map(part).collect();
    rank(&mut found);
    found
}

fn finding(kind: Kind, texts: [&str; 2]) -> Finding {
    let found = findings_of(texts, &on_k(JoinType::Inner));
    found.iter().find(|finding| finding.kind == kind).unwrap_or_else(|| panic!("no {kind:?} in {found:#?}")).clone()
}

fn first_fix(kind: Kind, texts: [&str; 2]) -> Vec<JoinEdit> {
    finding(kind, texts).fixes.remove(0).edits
}

fn clean(side: Side, change: Change) -> JoinEdit {
    JoinEdit::AddStep(side, Step::clean("k", change))
}

#[test]
fn a_healthy_join_has_only_facts() {
    let people = "k,name/0,Ari/1,Bo/2,Cy";
    let orders = "order_id,k,total/7,0,2.5/8,0,3/9,1,4";
    for how in JoinType::ALL.into_iter().filter(|&how| how != JoinType::Cross) {
        for texts in [[people, orders], [orders, people]] {
            let found = findings_of(texts, &on_k(how));
            assert!(found.iter().all(|finding| finding.severity == Severity::Fact), "{found:#?}");
        }
    }
}

#[test]
fn repeats_in_the_lookup_are_told_apart_by_their_cause() {
    let sales = "k,region/1,east/2,east/3,west";
    let copies = first_fix(Kind::ExactDuplicates, [sales, "k,name/1,a/1,a/2,b"]);
    assert_eq!(copies, [JoinEdit::SetDistinct(Right, true)]);

    let by_region = first_fix(Kind::MissingKeyColumn, [sales, "k,region/1,east/1,west/2,east"]);
    assert_eq!(by_region, [JoinEdit::SetKeys(vec![key("k"), key("region")])]);

    let latest = Step::Latest { by: "version".to_owned(), keys: vec!["k".to_owned()] };
    assert_eq!(first_fix(Kind::HistoryRows, [sales, "k,version/1,1/1,2/2,1"]), [JoinEdit::AddStep(Right, latest)]);

    let current = Step::Filter(Expr::column_is("is_current", Some("true")));
    let flagged = first_fix(Kind::HistoryRows, [sales, "k,is_current/1,false/1,true/2,true"]);
    assert_eq!(flagged, [JoinEdit::AddStep(Right, current)]);

    let conflict = finding(Kind::ConflictingDuplicates, [sales, "k,name/1,a/1,b/2,c/3,d"]);
    assert_eq!(conflict.fixes.last().unwrap().edits, [JoinEdit::SetHow(JoinType::Semi)]);
}

#[test]
fn keys_that_nearly_match_are_cleaned_on_both_sides() {
    for (left, change) in [("k/\"ab \"/x", Change::Trim), ("k/AB/x", Change::Lower), ("k/007/x", Change::Pad(3))] {
        let edits = first_fix(Kind::NearMiss, [left, "k/ab/7/x"]);
        assert_eq!(edits, Side::BOTH.map(|side| clean(side, change.clone())), "{left}");
    }
}

#[test]
fn a_join_that_fails_on_its_types_is_explained() {
    let failed = finding(Kind::KeyTypeMismatch, ["k/7/x/y", "k/7/8"]);
    assert_eq!((failed.severity, failed.affected), (Severity::Problem, 2));
    assert_eq!(failed.fixes[0].edits, [clean(Right, Change::Cast(DataType::String))]);
    assert_eq!(failed.fixes[1].edits, [clean(Left, Change::Cast(DataType::BigInt))]);
}

#[test]
fn null_keys_are_a_finding_until_the_join_is_null_safe() {
    let texts = ["k,a/1,x/,y/,z", "k,b/1,x/,y"];
    let found = finding(Kind::NullKeys, texts);
    assert!(found.message.starts_with("The key is NULL in 2 rows of sales and 1 row of shops."), "{}", found.message);
    assert_eq!(found.fixes[0].edits, [JoinEdit::SetNullSafe(true)]);
    assert_eq!(findings_of(texts, &joinlens_query::Join { null_safe: true, ..on_k(JoinType::Inner) }), []);
}

#[test]
fn a_cross_join_is_offered_its_likely_key() {
    let keyless = joinlens_query::Join::new("shops", JoinType::Cross, Vec::new());
    let [only] = &findings_of(["k/1/2/2", "k/1/2"], &keyless)[..] else { panic!("one finding explains it all") };
    assert_eq!((only.kind, only.affected), (Kind::CrossProduct, 6));
    assert_eq!(only.fixes[0].edits, [JoinEdit::SetKeys(vec![key("k")]), JoinEdit::SetHow(JoinType::Inner)]);
}

#[test]
fn a_total_is_split_into_repeats_and_dropped_rows() {
    let found = finding(Kind::ChangedTotal, ["k,amount/1,10.5/2,4/3,1", "k,name/1,a/1,b/2,c"]);
    assert_eq!(
        found.message,
        "The sum of amount goes from 15.5 to 25.0: +10.5 from repeats and -1.0 from dropped rows."
    );
    let per_key = Step::Aggregate {
        keys: vec!["k".to_owned()],
        count: "shops_rows".to_owned(),
        sums: Vec::new(),
        prefix: String::new(),
    };
    assert_eq!(found.fixes[0].edits, [JoinEdit::AddStep(Right, per_key), JoinEdit::SetHow(JoinType::Left)]);
}

#[test]
fn a_name_on_both_sides_is_renamed_on_the_right() {
    let rename = Step::Rename { column: "name".to_owned(), to: "shops_name".to_owned() };
    assert_eq!(first_fix(Kind::AmbiguousColumn, ["k,name/1,a", "k,name/1,b"]), [JoinEdit::AddStep(Right, rename)]);
}

#[test]
fn a_fix_that_mends_several_findings_is_offered_once() {
    let found = findings_of(["k,amount/1,5/1,6/2,7", "k,name/1,a/1,b/2,c"], &on_k(JoinType::Inner));
    assert!(found.iter().any(|finding| finding.kind == Kind::ManyToMany), "{found:#?}");
    let labels: Vec<&str> = found.iter().flat_map(|finding| &finding.fixes).map(|fix| fix.label.as_str()).collect();
    assert_eq!(labels, ["Aggregate shops to one row per key first", "Use a semi join, if you need no column of shops"]);
}

#[test]
fn a_hot_key_has_eight_times_the_others_mean_and_three_tenths_of_the_pairs() {
    assert!(rules::is_hot(8, 10, 3) && !rules::is_hot(7, 9, 3));
    assert!(rules::is_hot(30, 100, 71) && !rules::is_hot(29, 100, 72));
    assert!(!rules::is_hot(100, 100, 1));
    let hot = finding(Kind::HotKey, [&format!("k/{}b/c", "a/".repeat(8)), "k/a/b/c"]);
    assert_eq!(
        hot.message,
        "“a” is a hot key: it gives 8 × 1 = 8 rows, 80% of the result. In Spark, one task gets all of it."
    );
}

#[test]
fn a_placeholder_that_repeats_is_made_null() {
    let edits = first_fix(Kind::HotKey, ["k/guest/a", "k,n/guest,1/guest,2/a,3"]);
    assert_eq!(edits, Side::BOTH.map(|side| clean(side, Change::NullIf("guest".to_owned()))));
}

#[test]
fn each_expectation_gets_a_verdict() {
    let [left, right] = ["k/1/2/3", "k/1/1/2"].map(table);
    let expect = Expect { relationship: Some(Relationship::OneToOne), no_rows_lost: true, ..Expect::default() };
    let passes = |how| {
        let join = joinlens_query::Join { expect, ..on_k(how) };
        let paired = Join::new(&left, &right, &join.key_condition()).unwrap();
        let verdicts = verdicts(Setup { names: NAMES, tables: [&left, &right], join: &join }, &paired);
        verdicts.iter().map(|verdict| verdict.passes).collect::<Vec<_>>()
    };
    assert_eq!(passes(JoinType::Inner), [true, false, false]);
    assert_eq!(passes(JoinType::Left), [true, false, true]);
}
