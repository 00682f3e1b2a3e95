use joinlens_core::{Column, JoinType, Result, Side, Table, Value};

use crate::{Executor, Expr, JoinKind, Plan};

/// The left row and the right row of every pair that meets some conditions, in left order and then in right order.
/// The conditions read the left table's columns and then the right table's.
pub fn matching_pairs(executor: &Executor, tables: [&Table; 2], conditions: &[Expr]) -> Result<[Vec<u32>; 2]> {
    let [left, right] = tables.map(|table| {
        let numbers = Column::bigints(0..table.rows() as i64).into();
        Plan::scan(Table::new(table.columns().iter().cloned().chain([numbers]).map(|column| ("", column)))?)
    });
    let split = tables[0].columns().len();
    let shifted = conditions.iter().map(|expr| expr.clone().map_slots(&|slot| slot + usize::from(slot >= split)));
    let plan = left?.join(&right?, JoinKind::Rows(JoinType::Inner), shifted.collect())?;
    let found = executor.table(&plan, &[(String::new(), split), (String::new(), plan.width() - 1)], usize::MAX)?;
    let number = |value| if let Value::BigInt(number) = value { number as u32 } else { 0 };
    Ok(Side::BOTH.map(|side| found.columns()[side as usize].iter().map(number).collect()))
}
