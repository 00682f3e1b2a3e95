//! What the model of Spark's planner takes each table to be.

use joinlens_core::{DataType, Table, same_name};
use joinlens_query::{Query, TableSize};

use super::Workload;
use crate::orders::stated_distinct;
use crate::spark::{ColumnStatistics, Statistics};

/// Of a stated table's columns, each that is not text.
const FIXED_BYTES: f64 = 8.0;

/// By table name, for the tables that the query reads and those with a stated size.
pub fn statistics(workload: &Workload<'_>) -> Vec<(String, Statistics)> {
    let mut all = Vec::new();
    for (name, table) in workload.tables {
        if let Some((_, size)) = workload.sizes.iter().find(|(known, _)| same_name(known, name)) {
            all.push((name.clone(), stated(workload.query, name, table, *size)));
        } else if workload.query.inputs().any(|input| same_name(&input.table, name)) {
            all.push((name.clone(), Statistics::of(table)));
        }
    }
    all
}

/// Keys have the distinct values that the query states. Text columns share the bytes that the others leave.
fn stated(query: &Query, name: &str, table: &Table, size: TableSize) -> Statistics {
    let is_text = |column: &joinlens_core::Column| column.data_type() == DataType::String;
    let texts = table.columns().iter().filter(|column| is_text(column)).count();
    let left_for_texts = size.bytes / size.rows - FIXED_BYTES * (table.columns().len() - texts) as f64;
    let text_width = (left_for_texts / texts.max(1) as f64).max(1.0);
    let mut columns = Vec::new();
    for (column_name, column) in table.names().iter().zip(table.columns()) {
        let inputs = query.inputs().filter(|input| same_name(&input.table, name));
        let distinct = inputs.filter_map(|input| stated_distinct(query, input.name(), column_name)).reduce(f64::max);
        columns.push(ColumnStatistics {
            distinct: distinct.unwrap_or(size.rows).min(size.rows),
            null_share: 0.0,
            range: None,
            width: if is_text(column) { text_width } else { FIXED_BYTES },
        });
    }
    Statistics { rows: size.rows, bytes: size.bytes, columns: Some(columns) }
}
