//! Rewrites a column's numbers or dates in Spark's spelling where their meaning is sure, and asks where it is not.
//!
//! A spelling is tried by rewriting the column with it. A wrong one mostly fails in the first cells, so a column costs
//! about one pass.

mod dates;
mod numbers;

use std::ops::Range;

use joinlens_core::{Column, DataType};

use crate::columns::texts;
use crate::typing::TypedColumn;
use crate::{ImportReport, is_missing};

const NAMED_COLUMNS: usize = 5;
const SAMPLED_CELLS: usize = 1000;
const BATCH_CELLS: usize = 512;

pub(crate) fn respell(columns: &mut [TypedColumn], report: &mut ImportReport) {
    let asked = numbers::respell(columns, report);
    dates::respell(columns, report);
    let note = |column: &TypedColumn| {
        let (row, text) = odd_one_out(&column.cells)?;
        Some(format!("{} stays text: row {} holds “{text:.40}” among numbers.", column.name, row + 1))
    };
    let unexplained = columns.iter().filter(|column| is_open_text(column) && !asked.contains(&column.name));
    report.notes.extend(unexplained.filter_map(note).take(NAMED_COLUMNS));
}

/// Whether it is text only because no other type has been found.
fn is_open_text(column: &TypedColumn) -> bool {
    column.data_type == DataType::String && !column.is_declared
}

/// The cells that are not missing, trimmed.
fn cells(column: &Column) -> impl Iterator<Item = &str> + Clone {
    texts(column).filter(|text| !is_missing(text, DataType::Double)).map(str::trim_ascii)
}

/// The column with every cell that is not missing rewritten, unless one cannot be. `rewrite` is given its row.
#[inline]
fn rewritten(column: &Column, mut rewrite: impl FnMut(usize, &str, &mut String) -> Option<()>) -> Option<Column> {
    let mut new = Column::new(DataType::String);
    let mut batch = String::new();
    let mut spans: Vec<Option<Range<usize>>> = Vec::new();
    for (row, cell) in texts(column).enumerate() {
        let start = batch.len();
        if is_missing(cell, DataType::Double) {
            batch.push_str(cell);
        } else {
            rewrite(row, cell.trim_ascii(), &mut batch)?;
        }
        spans.push((!cell.is_empty() || !column.is_null(row)).then_some(start..batch.len()));
        if spans.len() == BATCH_CELLS {
            if new.is_empty() {
                // Room for the rest, by how much longer or shorter these cells became.
                let (text, ends) = column.text_parts()?;
                new.reserve(column.len());
                new.reserve_text(
                    (text.len() as f64 * 1.02 * (batch.len() + 1) as f64 / (ends[row] + 1) as f64) as usize,
                );
            }
            new.extend_texts(&batch, spans.drain(..));
            batch.clear();
        }
    }
    new.extend_texts(&batch, spans.drain(..));
    Some(new)
}

/// The first few names.
pub(crate) fn listed(names: &[String]) -> String {
    let others = (names.len() > NAMED_COLUMNS).then_some("others");
    names.iter().take(NAMED_COLUMNS).map(String::as_str).chain(others).collect::<Vec<_>>().join(", ")
}

/// The first cell that is no number, where most are: a row of units, or an amount in another currency.
fn odd_one_out(column: &Column) -> Option<(usize, &str)> {
    let is_odd = |text: &str| {
        let digits = text.trim_ascii().strip_prefix('-').unwrap_or(text.trim_ascii());
        !digits.ends_with(|last: char| last.is_ascii_digit())
            || !digits.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b','))
    };
    let sample = cells(column).take(SAMPLED_CELLS);
    if 4 * sample.clone().filter(|text| is_odd(text)).count() > sample.count() {
        return None;
    }
    texts(column).enumerate().find(|(_, text)| is_odd(text) && !is_missing(text, DataType::Double) && *text != "NaN")
}
