use std::rc::Rc;

use joinlens_core::{Code, DataType, JoinType, Side};
use joinlens_document::{Document, Edit, Sheet};
use joinlens_query::{
    Change, ColumnRef, Expect, Expr, InputFilter, JoinEdit, KeyStatistics, Query, Step, TableSize, Timing,
};

const SIZE: TableSize = TableSize { rows: 100.0, bytes: 1000.0, kept: 0.5 };

fn table(name: &str, columns: &[&str]) -> Sheet {
    Sheet::with_columns(name, columns.iter().map(|&column| (column, DataType::BigInt)))
}

fn chain(tables: &[(&str, &[&str])]) -> Document {
    Document::of_tables(&tables.iter().map(|(name, columns)| table(name, columns).into()).collect::<Vec<_>>()).unwrap()
}

fn three_tables() -> Document {
    chain(&[("a", &["id", "other"]), ("b", &["id", "x"]), ("c", &["id"])])
}

fn edited(document: &Document, edits: &[Edit]) -> Document {
    edits.iter().fold(document.clone(), |document, edit| document.edited(edit).unwrap())
}

fn keys(document: &Document, join: usize) -> Vec<String> {
    document.query().joins[join].on.iter().map(|key| format!("{} = {}", key.left, key.right)).collect()
}

fn set_key(join: usize, left: &str, right: &str) -> Edit {
    Edit::Join(join, JoinEdit::SetKeys(vec![[left.into(), right.into()]]))
}

fn first_join_only(document: &Document) -> Edit {
    Edit::SetQuery(document.query().before(1).into())
}

fn late_filter(input: usize, sql: &str) -> Edit {
    Edit::SetFilter(input, Some(InputFilter { condition: Expr::Sql(sql.into()), timing: Timing::AfterJoin }))
}

#[test]
fn a_table_that_loses_its_keys_gets_a_likely_one() {
    let document = three_tables();
    assert_eq!(keys(&document, 1), ["a.id = id"]);
    let without_first = edited(&document, &[Edit::RemoveInput(0)]);
    assert_eq!((without_first.title(), keys(&without_first, 0)), ("b and c".into(), vec!["b.id = id".into()]));
}

#[test]
fn a_removed_table_takes_its_filter_with_it() {
    let document = edited(&three_tables(), &[late_filter(1, "x > 1"), Edit::RemoveInput(1)]);
    assert_eq!(document.query().steps().count(), 0);
}

#[test]
fn a_table_that_was_left_out_comes_back_as_it_was() {
    let left_join = Edit::Join(1, JoinEdit::SetHow(JoinType::Left));
    let edits = [left_join, late_filter(2, "id > 1"), Edit::SetBroadcast(2, true), set_key(1, "other", "id")];
    let before = edited(&three_tables(), &edits);
    assert_eq!(edited(&before, &[first_join_only(&before), Edit::BringBack(0)]), before);
}

#[test]
fn a_table_comes_back_on_a_key_that_a_step_has_cleaned() {
    let clean = Edit::Join(1, JoinEdit::AddStep(Side::Left, Step::clean("other", Change::Round(0))));
    let before = edited(&three_tables(), &[set_key(1, "other", "id"), clean]);
    assert_eq!(edited(&before, &[first_join_only(&before), Edit::BringBack(0)]), before);
}

#[test]
fn a_table_whose_partner_has_changed_comes_back_with_another_key() {
    let document = three_tables();
    let replace = Edit::ReplaceTable(0, table("a", &["key"]).into());
    assert_eq!(keys(&edited(&document, &[first_join_only(&document), replace, Edit::BringBack(0)]), 1), ["b.id = id"]);
}

#[test]
fn the_first_table_comes_back_with_its_keys_statistics() {
    let statistics = KeyStatistics { distinct: [100.0, 50.0], share: 0.25 };
    let edits = [
        Edit::SetKeyStatistics { join: 0, key: 0, statistics },
        Edit::SetQuery(Query::pair(["b", "c"], JoinType::Inner, &[]).into()),
        Edit::BringBack(0),
    ];
    let document = edited(&chain(&[("a", &["id"]), ("b", &["id"]), ("c", &["x"])]), &edits);
    assert_eq!(keys(&document, 1), ["b.id = id"]);
    assert_eq!(document.query().joins[1].on[0].statistics, Some(KeyStatistics { distinct: [50.0, 100.0], share: 0.5 }));
}

#[test]
fn code_can_bring_back_a_table_that_it_left_out() {
    let before = three_tables();
    let shorter = edited(&before, &[first_join_only(&before)]);
    assert_eq!((shorter.query().input_count(), shorter.aside().len(), shorter.tables().len()), (2, 1, 3));
    assert_eq!(edited(&shorter, &[Edit::SetQuery(before.query().clone())]), before);
}

#[test]
fn what_no_code_can_say_outlasts_a_query_from_code() {
    let plain = edited(&three_tables(), &[set_key(1, "x", "id")]);
    let expect =
        Edit::Join(0, JoinEdit::SetExpect(Expect { relationship: None, no_rows_lost: true, ..Expect::default() }));
    let marked = edited(&plain, &[expect, Edit::SetOnlyTests(1, true)]);
    assert_eq!(edited(&marked, &[Edit::SetQuery(plain.query().clone())]), marked);
}

#[test]
fn self_join_on_and_off_keeps_the_key_and_the_fixes() {
    let fixes = [
        JoinEdit::SetKeys(vec![["status".into(), "customer_name".into()]]),
        JoinEdit::AddStep(Side::Left, Step::clean("status", Change::Trim)),
        JoinEdit::AddStep(Side::Right, Step::clean("customer_name", Change::Lower)),
        JoinEdit::SetDistinct(Side::Right, true),
        JoinEdit::SetNullSafe(true),
    ];
    let before = edited(&Document::opening(), &Edit::of_join(0, &fixes));
    let on = edited(&before, &[Edit::SetSelfJoin(true)]);
    assert!(on.is_self_join());
    assert_eq!(keys(&on, 0), ["orders.status = status"]);
    let reloaded = Document::from_json(on.to_json().as_bytes()).unwrap();
    assert_eq!(edited(&reloaded, &[Edit::SetSelfJoin(false)]), before);
}

#[test]
fn renaming_a_table_leaves_another_whose_alias_is_its_old_name() {
    let mut query = Query::pair(["a", "b"], JoinType::Inner, &[["id".into(), "id".into()]]);
    query.from.alias = Some("b".into());
    query.joins[0].right.alias = Some("lookup".into());
    query.joins[0].on[0].left = ColumnRef::of("b", "id");
    let document = edited(&three_tables(), &[Edit::SetQuery(query.into()), Edit::RenameTable(1, "new".into())]);
    assert_eq!(keys(&document, 0), ["b.id = id"]);
}

fn statistics() -> Document {
    Document::of_tables(&["a", "b"].map(|name| Rc::new(Sheet { size: Some(SIZE), ..table(name, &["id"]) }))).unwrap()
}

#[test]
fn tables_of_statistics_keep_their_sizes_and_their_key_gets_figures() {
    let document = statistics();
    assert_eq!(document.sheet(1).size, Some(SIZE));
    assert_eq!(document.query().joins[0].on[0].statistics, Some(KeyStatistics::assumed([100.0, 100.0])));
}

#[test]
fn statistics_that_could_not_be_stored_are_refused() {
    let column = |name: &str| (name.to_owned(), DataType::String);
    for (edit, code) in [
        (Edit::SetSize(0, TableSize { bytes: f64::INFINITY, ..SIZE }), Code::InvalidArgument),
        (Edit::SetColumns(0, Vec::new()), Code::InvalidArgument),
        (Edit::SetColumns(0, vec![column("id"), column("ID")]), Code::InvalidName),
    ] {
        assert_eq!(statistics().edited(&edit).unwrap_err().code, code);
    }
}

#[test]
fn an_edit_of_statistics_leaves_a_table_with_rows_alone() {
    let edits = [Edit::SetColumns(0, vec![("id".into(), DataType::String)]), Edit::SetSize(0, SIZE)];
    assert_eq!(edited(&Document::opening(), &edits), Document::opening());
}
