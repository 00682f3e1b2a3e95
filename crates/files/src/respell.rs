//! Rewrites a column's numbers or dates in Spark's spelling where their meaning is sure.

use std::sync::Arc;

use joinlens_core::{Column, DataType, Value};

use crate::DateOrder::{DayFirst, MonthFirst};
use crate::DecimalMark::{self, Comma};
use crate::{ImportReport, dates, infer_type, is_missing, numbers};

const NAMED_COLUMNS: usize = 5;
const SAMPLED_CELLS: usize = 1000;

fn cells(column: &Column) -> impl Iterator<Item = &str> + Clone {
    column.iter().filter_map(Value::as_str).filter(|text| !is_missing(text, DataType::Double)).map(str::trim_ascii)
}

/// The column with every cell rewritten, if that gives it a type other than text.
fn rewritten(column: &Column, rewrite: impl Fn(&str) -> Option<String>) -> Option<(Arc<Column>, DataType)> {
    let mut texts = Column::new(DataType::String);
    for cell in column.iter() {
        match cell.as_str().filter(|text| !is_missing(text, DataType::Double)) {
            Some(text) => texts.push(Value::String(&rewrite(text.trim_ascii())?)),
            None => texts.push(cell),
        }
    }
    let data_type = infer_type(texts.iter().filter_map(Value::as_str));
    (data_type != DataType::String).then(|| (Arc::new(texts), data_type))
}

pub(crate) fn listed(names: &[&str]) -> String {
    names
        .iter()
        .take(NAMED_COLUMNS)
        .copied()
        .chain((names.len() > NAMED_COLUMNS).then_some("others"))
        .collect::<Vec<_>>()
        .join(", ")
}

pub(crate) fn respell(
    names: &[String],
    columns: &mut [Arc<Column>],
    types: &mut [DataType],
    report: &mut ImportReport,
) {
    respell_numbers(names, columns, types, report);
    respell_dates(names, columns, types, report);
    let texts = names.iter().zip(&*columns).zip(types).filter(|(_, data_type)| **data_type == DataType::String);
    let note = |((name, column), _): ((&String, &Arc<Column>), _)| {
        let (row, text) = odd_one_out(column)?;
        Some(format!("{name} stays text: row {} holds “{text:.40}” among numbers.", row + 1))
    };
    report.notes.extend(texts.filter_map(note).take(NAMED_COLUMNS));
}

/// The first cell that is no number, where most are: a row of totals or units, `#N/A`, or a negative in brackets.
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
    let mut texts = column.iter().enumerate().filter_map(|(row, cell)| Some((row, cell.as_str()?)));
    texts.find(|(_, text)| is_odd(text) && !is_missing(text, DataType::Double) && *text != "NaN")
}

/// `1,234` alone could be either number. The file's other columns may tell its decimal mark.
fn respell_numbers(names: &[String], columns: &mut [Arc<Column>], types: &mut [DataType], report: &mut ImportReport) {
    let shown_mark = |(column, data_type): (&Arc<Column>, &DataType)| match data_type {
        DataType::String => {
            <[DecimalMark; 1]>::try_from(numbers::fitting_marks(cells(column), None)).ok().map(|[only]| only)
        }
        DataType::Double | DataType::Decimal { scale: 1.., .. } => cells(column)
            .any(|cell| cell.contains('.') && numbers::respelt(cell, Comma).is_none())
            .then_some(DecimalMark::Point),
        _ => None,
    };
    let shown: Vec<_> = columns.iter().zip(&*types).filter_map(shown_mark).collect();
    let known =
        report.options.decimal.or(shown.first().copied().filter(|first| shown.iter().all(|mark| mark == first)));
    let (mut read, mut unsure) = ([Vec::new(), Vec::new()], Vec::new());
    for ((name, column), data_type) in names.iter().zip(columns).zip(types) {
        if *data_type != DataType::String && !(*data_type == DataType::Double && known == Some(Comma)) {
            continue;
        }
        let mark = match (&numbers::fitting_marks(cells(column), known)[..], known) {
            (marks, Some(known)) if marks.contains(&known) => known,
            (&[only], _) if *data_type == DataType::String && report.options.decimal.is_none() => only,
            ([first, second], _)
                if cells(column).all(|cell| numbers::respelt(cell, *first) == numbers::respelt(cell, *second)) =>
            {
                *first
            }
            ([_, _], _) => {
                unsure.extend(
                    cells(column).find(|cell| cell.contains(',')).map(|example| (name.as_str(), example.to_owned())),
                );
                continue;
            }
            _ => continue,
        };
        if let Some(typed) = rewritten(column, |cell| numbers::respelt(cell, mark)) {
            (*column, *data_type) = typed;
            read[mark as usize].push(name.as_str());
        }
    }
    for (names, style) in read.iter().zip(["1,234.5", "1.234,5"]).filter(|(names, _)| !names.is_empty()) {
        report.notes.push(format!("Numbers are read in the style {style} in {}.", listed(names)));
    }
    report.decimal_question = unsure.first().map(|(_, example)| {
        let names: Vec<_> = unsure.iter().map(|(name, _)| *name).collect();
        format!(
            "Is the comma in “{example}” a decimal mark or a thousands mark? Until you say, this stays text: {}.",
            listed(&names)
        )
    });
}

fn respell_dates(names: &[String], columns: &mut [Arc<Column>], types: &mut [DataType], report: &mut ImportReport) {
    let mut unsure = Vec::new();
    for ((name, column), data_type) in names.iter().zip(columns).zip(types) {
        let is_date =
            |cell: &str| dates::respelt(cell, DayFirst).or_else(|| dates::respelt(cell, MonthFirst)).is_some();
        if *data_type != DataType::String || cells(column).next().is_none() || !cells(column).all(is_date) {
            continue;
        }
        let (typed, how) = match (&dates::fitting_spellings(cells(column))[..], report.options.dates) {
            ([only], _) => (rewritten(column, |cell| only.respelt(cell)), only.pattern),
            (_, Some(order)) => {
                (rewritten(column, |cell| dates::respelt(cell, order)), ["day first", "month first"][order as usize])
            }
            (spellings, None) => {
                let differs = |cell: &&str| dates::respelt(cell, DayFirst) != dates::respelt(cell, MonthFirst);
                let question = match cells(column).find(differs) {
                    Some(example) => format!("Is “{example}” day first or month first?"),
                    None => "Should dates in several spellings be read as dates?".to_owned(),
                };
                unsure.push((
                    name.as_str(),
                    question + if spellings.is_empty() { " The column mixes date spellings." } else { "" },
                ));
                continue;
            }
        };
        match typed {
            Some(typed) => {
                (*column, *data_type) = typed;
                report.notes.push(format!("Dates in {name} are read as {how}."));
            }
            None => report.notes.push(format!("{name} stays text: not all of it can be read as {how}.")),
        }
    }
    report.dates_question = unsure.first().map(|(_, question)| {
        format!(
            "{question} Until you say, this stays text: {}.",
            listed(&unsure.iter().map(|(name, _)| *name).collect::<Vec<_>>())
        )
    });
}
