use std::sync::Arc;

use crate::groups::{Groups, canonical};
use crate::{Column, DataType, Table, Value};

/// A table without its repeated rows. The first of each stays, in order.
///
/// ```
/// use joinlens_core::{Column, Distinct, Table};
///
/// let lookup = Table::new([("id", Column::bigints([101, 101, 102])), ("name", Column::strings(["Ari", "Ari", "Bo"]))])?;
/// let distinct = Distinct::new(&lookup);
/// assert_eq!(distinct.table().rows(), 2);
/// assert_eq!(distinct.source_row(1), 2);
/// assert_eq!(distinct.kept_as(1), None);
/// # Ok::<(), joinlens_core::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Distinct {
    table: Table,
    kept: Vec<u32>,
}

impl Distinct {
    /// Compares whole rows, as Spark's `distinct()` does.
    pub fn new(source: &Table) -> Self {
        let kept = Groups::new(source.columns().to_vec(), source.rows()).first_rows.clone();
        let columns = source.columns().iter().map(|column| {
            if kept.len() == source.rows() && column.data_type() != DataType::Double {
                return column.clone();
            }
            let values = kept.iter().map(|&row| match column.get(row as usize) {
                Value::Double(number) => Value::Double(canonical(number)),
                value => value,
            });
            Arc::new(Column::from_values(column.data_type(), values))
        });
        Self { table: source.with_columns(columns.collect()), kept }
    }

    /// The rows that remain.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// Where a remaining row was in the source.
    pub fn source_row(&self, row: u32) -> u32 {
        self.kept[row as usize]
    }

    /// Where a source row is now, or `None` if it repeated an earlier one.
    pub fn kept_as(&self, source_row: u32) -> Option<u32> {
        self.kept.binary_search(&source_row).ok().map(|row| row as u32)
    }
}
