//! Edits keep a query's references pointing at the same columns.

use joinlens_core::{DataType, JoinType, Side};
use joinlens_query::{Change, ColumnRef, Expr, InputFilter, JoinEdit, Query, Schema, Scope, Step, Timing};

fn schemas() -> Vec<Schema> {
    let columns = || ["k", "status"].map(|name| (name.to_owned(), DataType::String)).into();
    ["a", "b"].map(|name| Schema { name: name.to_owned(), columns: columns() }).into()
}

fn pair(right: &str) -> Query {
    Query::pair(["a", right], JoinType::Left, &[["k".to_owned(), "k".to_owned()]])
}

fn is_null(column: ColumnRef) -> Expr {
    Expr::call("isnull", [Expr::Column(column)])
}

#[test]
fn labels_name_each_column_and_read_back() {
    let scope = Scope::of_query(&pair("a"), &schemas());
    assert_eq!(scope.labels(), ["k", "a.status", "a_2.status"]);
    for column in scope.columns.iter().chain(&scope.hidden) {
        assert_eq!(scope.find(&scope.labelled(&scope.label_of(&column.reference()))), Some(column));
    }
}

#[test]
fn a_filter_replaces_the_one_before_it_whatever_their_timing() {
    let mut query = pair("b");
    query.joins[0].right.steps.push(Step::Distinct);
    let start = query.clone();
    for timing in [Timing::BeforeJoin, Timing::AfterJoin, Timing::BeforeJoin] {
        let filter = InputFilter { condition: is_null(ColumnRef::of("b", "status")), timing };
        query.set_filter(1, Some(filter.clone()));
        assert_eq!(query.filter_of(1), Some(filter));
        assert!(query.filter_of(0).is_none() && query.is_distinct(0, Side::Right) && query.steps().count() == 2);
    }
    query.set_filter(1, None);
    assert_eq!(query, start);
}

#[test]
fn a_step_is_added_before_the_distinct() {
    let mut query = pair("b");
    let left = Scope::of_input(&query.from, &schemas());
    let trim = Step::clean("k", Change::Trim);
    for edit in [JoinEdit::SetDistinct(Side::Left, true), JoinEdit::AddStep(Side::Left, trim.clone())] {
        query.edit_join(0, &edit, &left);
    }
    assert_eq!(query.from.steps, [trim, Step::Distinct]);
}

#[test]
fn a_renamed_column_is_followed_only_in_its_own_input() {
    let mut query = pair("b");
    query.joins[0].then = ["a", "b"].map(|input| Step::Filter(is_null(ColumnRef::of(input, "k")))).into();
    query.rename_column(1, "k", "id");
    assert_eq!(query.joins[0].on[0].names(), ["k", "id"]);
    let read: Vec<ColumnRef> = query.steps().flat_map(Step::reads).collect();
    assert_eq!(read, [ColumnRef::of("a", "k"), ColumnRef::of("b", "id")]);
}

#[test]
fn a_step_that_groups_by_the_key_follows_it() {
    let names = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect::<Vec<_>>();
    let latest = |keys: &[&str]| Step::Latest { by: "day".to_owned(), keys: names(keys) };
    let totals = |keys: &[&str]| Step::aggregate(names(keys), "rows".to_owned(), Vec::new());
    let mut query = pair("b");
    let left = Scope::of_input(&query.from, &schemas());
    query.joins[0].right.steps = vec![latest(&["other"]), latest(&["k"]), totals(&["k"])];
    let mut steps_on = |keys: &[&str]| {
        query.edit_join(0, &JoinEdit::SetKeys(keys.iter().map(|&key| [key; 2].map(str::to_owned)).collect()), &left);
        query.joins[0].right.steps.clone()
    };
    for keys in [&["k", "status"][..], &["status"], &[], &["k"]] {
        assert_eq!(steps_on(keys), [latest(&["other"]), latest(keys), totals(keys)]);
    }
    assert_eq!(steps_on(&["rows"]), [latest(&["other"]), latest(&["k"]), totals(&["k"])]);
}

#[test]
fn changes_are_read_back_from_their_expression() {
    let changes = vec![
        Change::StripPrefix("^a\\.".to_owned()),
        Change::StripSuffix("\\z".to_owned()),
        Change::Dates(vec!["d/M/yy".to_owned()]),
        Change::Serials,
        Change::Pad(4),
        Change::Cast(DataType::Timestamp),
        Change::AddHours(-5),
    ];
    let value = Expr::call("upper", [Expr::column("k")]);
    assert_eq!(Change::all_in(&Change::all_applied(&changes, value.clone())), (&value, changes));
}

#[test]
fn changes_that_would_make_a_huge_expression_are_refused() {
    let mut query = pair("b");
    query.joins[0].on[0].changes[Side::Left] = vec![Change::Pad(9); 5];
    assert_eq!(query.check().unwrap_err().code, joinlens_core::Code::LimitExceeded);
}
