use joinlens_core::Value;
use joinlens_files::read_cell;
use joinlens_scenario::{Cell, Row, Sheet};

/// Well within the 64 KB of code that the JVM allows a method.
const MAX_CELLS: usize = 1_000;
const MAX_TEXT_BYTES: usize = 30_000;

pub const NOT_WRITTEN_OUT: &str = "This table is too large to write out. In Spark, make it a table or a view first.";

/// A table that the program reads.
pub struct Source<'a> {
    pub sheet: &'a Sheet,
    /// As the join reads them, if they are few enough to write out.
    pub rows: Option<Vec<Vec<Value<'a>>>>,
}

impl<'a> Source<'a> {
    pub fn of(sheet: &'a Sheet) -> Self {
        let is_small = sheet.file.is_none()
            && sheet.left_out.is_none()
            && sheet.row_count() as usize * sheet.columns.len() <= MAX_CELLS;
        let value = |row: Row<'a>, at: usize| match row.cell(at) {
            Cell::Text(text) => read_cell(text, sheet.columns[at].data_type).unwrap_or(Value::Null),
            _ => Value::Null,
        };
        let rows: Option<Vec<Vec<_>>> = is_small.then(|| {
            sheet.rows_from(0).map(|row| (0..sheet.columns.len()).map(|at| value(row, at)).collect()).collect()
        });
        let bytes = |rows: &Vec<Vec<Value<'_>>>| {
            rows.iter().flatten().filter_map(|value| value.as_str()).map(str::len).sum::<usize>()
        };
        Self { sheet, rows: rows.filter(|rows| bytes(rows) <= MAX_TEXT_BYTES) }
    }

    pub fn column(&self, at: usize) -> impl Iterator<Item = Value<'a>> {
        self.rows.iter().flatten().map(move |row| row[at])
    }
}
