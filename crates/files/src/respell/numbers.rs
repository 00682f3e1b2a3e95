//! Chooses each column's decimal mark. `1,234` alone could be either number, but the file's other columns may tell.

use joinlens_core::{Column, DataType, name_words};

use super::{cells, is_open_text, listed, rewritten};
use crate::DecimalMark::{self, Comma, Point};
use crate::columns::has_byte;
use crate::numbers::NumberReader;
use crate::typing::TypedColumn;
use crate::{ImportOptions, ImportReport};

/// A column as numbers with one decimal mark.
struct Reading {
    mark: DecimalMark,
    cells: Column,
    reader: NumberReader,
}

impl Reading {
    fn new(column: &Column, mark: DecimalMark, options: &ImportOptions) -> Option<Self> {
        let mut reader = NumberReader::new(mark, !options.is_first_edition());
        let cells = rewritten(column, |_, cell, out| reader.respell(cell, out))?;
        Some(Self { mark, cells, reader })
    }

    /// Whether the other mark would give other numbers, or none.
    fn depends_on_mark(&self) -> bool {
        self.reader.has_dot || self.reader.has_comma
    }

    /// Gives the column these numbers, if they have a type. Returns what was read, in words.
    fn apply(self, column: &mut TypedColumn) -> Option<Style> {
        let typed = TypedColumn::new(column.name.clone(), self.cells);
        if typed.data_type == DataType::String {
            return None;
        }
        *column = typed;
        let NumberReader { has_dot, has_comma, has_other_mark, currency, has_other_minus, .. } = self.reader;
        let has_marks = has_comma || has_other_mark || (has_dot && self.mark == Comma);
        let mark = (has_marks || (currency.is_none() && !has_other_minus)).then_some(self.mark);
        Some(Style { mark, currency, has_other_minus })
    }
}

/// How a column's numbers were written, as far as that was not Spark's way.
struct Style {
    mark: Option<DecimalMark>,
    currency: Option<&'static str>,
    has_other_minus: bool,
}

/// The readings under which every cell is a number.
fn readings(column: &Column, options: &ImportOptions) -> Vec<Reading> {
    if !has_byte(column, |byte| !byte.is_ascii_digit()) {
        return Vec::new();
    }
    let point = Reading::new(column, Point, options);
    let is_settled = |point: &Reading| {
        point.reader.has_point_currency() && point.depends_on_mark() && options.decimal != Some(Comma)
    };
    let comma = if point.as_ref().is_some_and(is_settled) { None } else { Reading::new(column, Comma, options) };
    point.into_iter().chain(comma).collect()
}

/// Whether a column of plain numbers has one that cannot have thousands marks, as `1.234` can.
fn shows_point(column: &TypedColumn) -> bool {
    let mut text = String::new();
    let mut is_grouped = |cell: &str| {
        text.clear();
        NumberReader::new(Comma, false).respell(cell, &mut text).is_some()
    };
    matches!(column.data_type, DataType::Double | DataType::Decimal { scale: 1.., .. })
        && cells(&column.cells).any(|cell| cell.contains('.') && !is_grouped(cell))
}

/// Whether the dots in a column such as `1.234`, `12.500` and `7` may well be thousands marks.
fn may_have_thousands(column: &Column, options: &ImportOptions) -> bool {
    // A program that writes `12.500` for a fraction writes `7.000` too.
    let is_uneven = || {
        cells(column).any(|cell| cell.contains('.') && cell.ends_with('0'))
            && cells(column).any(|cell| !cell.contains('.'))
    };
    !options.is_first_edition()
        && Reading::new(column, Comma, options).is_some_and(|reading| reading.reader.has_dot)
        && (options.delimiter == Some(';') || is_uneven())
}

/// In `product_ids`, `101,102` is two ids.
fn names_lists(name: &str, options: &ImportOptions) -> bool {
    let is_plural = |word: &String| ["ids", "keys", "codes", "skus", "list"].contains(&word.as_str());
    !options.is_first_edition() && name_words(name).last().is_some_and(is_plural)
}

/// Returns the names of the columns that the user is asked about.
pub(super) fn respell(columns: &mut [TypedColumn], report: &mut ImportReport) -> Vec<String> {
    let options = &report.options;
    let mut shown: Vec<DecimalMark> = Vec::new();
    let mut styles: Vec<Option<Style>> = columns.iter().map(|_| None).collect();
    let mut undecided = Vec::new();
    for (at, column) in columns.iter_mut().enumerate() {
        if shows_point(column) {
            shown.push(Point);
        } else if column.data_type == DataType::Double {
            undecided.push(at);
        } else if is_open_text(column) && !names_lists(&column.name, options) {
            let mut readings = readings(&column.cells, options);
            let convinced: Vec<_> = readings.iter().filter(|reading| reading.reader.is_convinced(None)).collect();
            if let [only] = convinced[..] {
                shown.push(only.mark);
            }
            let is_sure = readings.len() == 1 && convinced.len() == 1 && options.decimal.is_none();
            match readings.pop() {
                Some(only) if is_sure => styles[at] = only.apply(column),
                Some(only)
                    if readings.is_empty()
                        && options.decimal == Some(only.mark)
                        && only.reader.is_convinced(options.decimal) =>
                {
                    styles[at] = only.apply(column);
                }
                Some(_) => undecided.push(at),
                None => {}
            }
        }
    }

    let known = options.decimal.or(shown.first().copied().filter(|first| shown.iter().all(|mark| mark == first)));
    let mut asked = Vec::new();
    let mut first_example = None;
    for at in undecided {
        let column = &mut columns[at];
        let example = match choose(column, known, options) {
            Choice::Read(reading) => {
                styles[at] = reading.apply(column);
                continue;
            }
            Choice::Leave => continue,
            Choice::Ask => cells(&column.cells)
                .find(|cell| cell.contains(','))
                .or(cells(&column.cells).find(|cell| cell.contains('.'))),
        };
        first_example = first_example.or(example.map(str::to_owned));
        column.set_type(DataType::String);
        asked.push(column.name.clone());
    }
    report.decimal_question = first_example.map(|example| {
        let mark = if example.contains(',') { "comma" } else { "point" };
        let names = listed(&asked);
        format!(
            "Is the {mark} in “{example}” a decimal mark or a thousands mark? Until you say, this stays text: {names}."
        )
    });
    describe(columns, &styles, report);
    asked
}

enum Choice {
    Read(Box<Reading>),
    Ask,
    Leave,
}

/// For a column that could be read with either mark, or only with one that it does not show itself.
fn choose(column: &TypedColumn, known: Option<DecimalMark>, options: &ImportOptions) -> Choice {
    let is_text = column.data_type == DataType::String;
    if !is_text && known != Some(Comma) {
        return if known.is_none() && may_have_thousands(&column.cells, options) { Choice::Ask } else { Choice::Leave };
    }
    let mut readings = readings(&column.cells, options);
    readings.retain(|reading| reading.reader.is_convinced(known));
    let at = match &readings[..] {
        all if all.iter().any(|reading| Some(reading.mark) == known) => {
            all.iter().position(|reading| Some(reading.mark) == known)
        }
        [_] if is_text && options.decimal.is_none() => Some(0),
        [first, _] if !first.depends_on_mark() => Some(0),
        [_, _] => return Choice::Ask,
        _ => None,
    };
    at.map_or(Choice::Leave, |at| Choice::Read(Box::new(readings.swap_remove(at))))
}

fn describe(columns: &[TypedColumn], styles: &[Option<Style>], report: &mut ImportReport) {
    let mut note = |start: &str, applies: &dyn Fn(&Style) -> bool| {
        let read = columns.iter().zip(styles).filter(|(_, style)| style.as_ref().is_some_and(applies));
        let names: Vec<String> = read.map(|(column, _)| column.name.clone()).collect();
        if !names.is_empty() {
            report.notes.push(format!("{start} in {}.", listed(&names)));
        }
    };
    note("Numbers are read in the style 1,234.5", &|style| style.mark == Some(Point));
    note("Numbers are read in the style 1.234,5", &|style| style.mark == Some(Comma));
    let mut currencies: Vec<&str> = styles.iter().flatten().filter_map(|style| style.currency).collect();
    currencies.sort_unstable();
    currencies.dedup();
    for currency in currencies {
        note(&format!("Amounts are read without their {currency}"), &|style| style.currency == Some(currency));
    }
    note("Numbers written like (4), 4- or −4 are read as negative", &|style| style.has_other_minus);
}
