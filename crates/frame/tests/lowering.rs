//! What a lowering refuses, and the column that it carries. Its rows are compared with Spark's in `joinlens-lang`.

use joinlens_core::{Code, Column, Error, Result, Table, Value};
use joinlens_frame::Lowering;
use joinlens_query::{ColumnRef, Expr, Query, Step};

fn lowered(steps: &[Step], carried: Option<&str>) -> Result<Table> {
    let columns = [("k", [7, 7, 8]), ("v", [1, 1, 2]), ("row", [0, 1, 2])];
    let table = Table::new(columns.map(|(name, values)| (name, Column::bigints(values))))?;
    let mut lowering = Lowering::new(&[("t".to_owned(), table)], |_, _| Err(Error::new(Code::Unsupported, "No SQL.")))?;
    lowering.carried = carried.map(str::to_owned);
    let mut query = Query::of("t");
    query.from.steps = steps.to_vec();
    lowering.table(&lowering.query(&query)?)
}

fn select(names: &[&str]) -> Step {
    Step::Select(names.iter().map(|name| ColumnRef::bare(name)).collect())
}

fn aggregate() -> Step {
    Step::Aggregate { keys: vec!["k".to_owned()], count: "n".to_owned(), sums: Vec::new(), prefix: String::new() }
}

#[test]
fn what_code_could_not_say_is_refused() {
    let reads_v = || Step::Filter(Expr::column_is("v", None));
    let rename = Step::Rename { column: "v".to_owned(), to: "w".to_owned() };
    let having = Step::Filter(Expr::call("isnull", [Expr::call("max", [Expr::column("k")])]));
    for (steps, code) in [
        (vec![select(&["k"]), reads_v()], Code::UnresolvedColumn),
        (vec![rename, reads_v()], Code::UnresolvedColumn),
        (vec![aggregate(), having], Code::Unsupported),
        (vec![Step::Filter(Expr::call("in", [Expr::column("k")]))], Code::Unsupported),
        (vec![select(&[])], Code::InvalidArgument),
        (vec![select(&["k", "K"])], Code::InvalidArgument),
    ] {
        let error = lowered(&steps, None).unwrap_err();
        assert_eq!((error.code, error.line), (code, None), "{steps:?}");
    }
}

#[test]
fn merged_rows_carry_their_first() {
    for steps in [vec![Step::Distinct], vec![aggregate()], vec![select(&["k"]), Step::Distinct]] {
        let table = lowered(&steps, Some("row")).unwrap();
        let rows: Vec<Value> = table.columns()[table.resolve("row").unwrap()].iter().collect();
        assert_eq!(rows, [Value::BigInt(0), Value::BigInt(2)], "{steps:?}");
    }
}
