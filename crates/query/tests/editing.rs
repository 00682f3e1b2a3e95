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
