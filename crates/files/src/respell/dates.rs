//! Chooses each column's spelling of dates.

use std::sync::Arc;

use joinlens_core::{Column, DataType, Value};

use super::{cells, is_open_text, listed, rewritten};
use crate::DateOrder::{DayFirst, MonthFirst};
use crate::ImportReport;
use crate::columns::{has_byte, texts};
use crate::dates::{self, MICROS_PER_DAY, Spelling};
use crate::infer::has_timestamp_shape;
use crate::typing::TypedColumn;

/// A column as dates or timestamps.
struct Reading {
    cells: Column,
    values: Column,
}

impl Reading {
    #[inline]
    fn new(column: &Column, data_type: DataType, respell: impl Fn(&str, &mut String) -> Option<i64>) -> Option<Self> {
        let mut values = Column::new(data_type);
        let cells = rewritten(column, |row, cell, out| {
            let micros = respell(cell, out)?;
            if values.len() == super::BATCH_CELLS {
                values.reserve(column.len() - values.len());
            }
            (values.len()..row).for_each(|_| values.push(Value::Null));
            values.push(if data_type == DataType::Date {
                Value::Date((micros / MICROS_PER_DAY) as i32)
            } else {
                Value::Timestamp(micros)
            });
            Some(())
        })?;
        (values.len()..column.len()).for_each(|_| values.push(Value::Null));
        Some(Self { cells, values })
    }

    /// Whether no digit of a time is lost.
    fn is_exact(&self) -> bool {
        self.values.data_type() == DataType::Date
            || texts(&self.cells).all(|cell| !cell.contains(':') || has_timestamp_shape(cell))
    }
}

/// The spellings that fit every cell. Of two that give the same dates, only the first.
fn readings(column: &Column, data_type: DataType) -> Vec<(&'static Spelling, Reading)> {
    let mut fitting: Vec<(&Spelling, Reading)> = Vec::new();
    for spelling in dates::spellings() {
        if let Some(reading) = Reading::new(column, data_type, |cell, out| spelling.respell(cell, out))
            && fitting.last().is_none_or(|(_, last)| last.cells.text_parts() != reading.cells.text_parts())
        {
            fitting.push((spelling, reading));
        }
    }
    fitting
}

pub(super) fn respell(columns: &mut [TypedColumn], report: &mut ImportReport) {
    let starts_with_date =
        |column: &TypedColumn| is_open_text(column) && cells(&column.cells).next().is_some_and(dates::is_date);
    let candidates = columns.iter().filter(|column| starts_with_date(column)).count();
    let mut asked = Vec::new();
    let mut first_question = None;
    for column in columns.iter_mut().filter(|column| starts_with_date(column)) {
        let data_type = if has_byte(&column.cells, |byte| byte == b':') { DataType::Timestamp } else { DataType::Date };
        let mut readings = readings(&column.cells, data_type);
        if readings.is_empty() && !cells(&column.cells).all(dates::is_date) {
            continue;
        }
        let may_be_codes = !report.options.is_first_edition()
            && data_type == DataType::Date
            && readings.first().is_some_and(|(spelling, _)| spelling.fits_codes());
        // An answer about a statement's dates is not about its sort codes.
        if may_be_codes && candidates > 1 && column.name.to_lowercase().contains("code") {
            continue;
        }
        let is_sure = readings.len() == 1 && (!may_be_codes || report.options.dates.is_some());
        let (reading, how) = match report.options.dates {
            _ if is_sure => readings.pop().map_or((None, ""), |(spelling, reading)| (Some(reading), spelling.pattern)),
            Some(order) => {
                let known = readings.into_iter().find(|(spelling, _)| spelling.fits_order(order));
                let mixed =
                    || Reading::new(&column.cells, data_type, |cell, out| dates::respell_in_order(cell, order, out));
                (
                    known.map(|(_, reading)| reading).or_else(mixed),
                    if order == DayFirst { "day first" } else { "month first" },
                )
            }
            None => {
                first_question =
                    first_question.or_else(|| Some(question(&column.cells, may_be_codes, readings.is_empty())));
                asked.push(column.name.clone());
                continue;
            }
        };
        match reading.filter(Reading::is_exact) {
            Some(Reading { cells, values }) => {
                column.cells = Arc::new(cells);
                column.values = Some(Arc::new(values));
                column.data_type = data_type;
                report.notes.push(format!("Dates in {} are read as {how}.", column.name));
            }
            None => report.notes.push(format!("{} stays text: not all of it can be read as {how}.", column.name)),
        }
    }
    report.dates_question =
        first_question.map(|question| format!("{question} Until you say, this stays text: {}.", listed(&asked)));
}

fn question(column: &Column, may_be_codes: bool, is_mixed: bool) -> String {
    if may_be_codes {
        return format!("Is “{}” a date, or a code?", cells(column).next().unwrap_or_default());
    }
    let differs = |cell: &&str| dates::respelt(cell, DayFirst) != dates::respelt(cell, MonthFirst);
    let question = match cells(column).find(differs) {
        Some(example) => format!("Is “{example}” day first or month first?"),
        None => "Should dates in several spellings be read as dates?".to_owned(),
    };
    question + if is_mixed { " The column mixes date spellings." } else { "" }
}
