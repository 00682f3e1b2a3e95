//! The text of a cell. A number gives its value, unless its format makes it a code or a duration.

use calamine::{Data, DataRef, ExcelDateTime, Range};
use joinlens_core::Value;
use ssfmt::ast::{DigitPlaceholder, FormatPart};
use ssfmt::{FormatOptions, NumberFormat};

use super::layout::Position;

const SECONDS_A_DAY: f64 = 86_400.0;
/// The number that Excel gives 1970-01-01.
const UNIX_EPOCH: f64 = 25_569.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Text,
    Number,
    /// A date, a time or a truth value, in Spark's spelling.
    Other,
    /// Such as `#N/A`.
    Error,
    /// From a format that has no types.
    Untyped,
}

/// A number format that is part of what the cell says.
#[derive(Clone)]
pub(super) enum Shown {
    /// `00000`, `"INV-"0000` or `###-####`.
    Code(NumberFormat),
    /// `[h]:mm`, with the seconds in its smallest unit.
    Duration(NumberFormat, i64),
}

impl Shown {
    pub fn parse(code: &str) -> Option<Self> {
        let format = NumberFormat::parse(code).ok()?;
        let parts = &format.sections().first()?.parts;
        if parts.iter().any(|part| matches!(part, FormatPart::Elapsed(_))) {
            let units = [('s', 1), ('m', 60)];
            let unit = units.into_iter().find(|(letter, _)| code.to_lowercase().contains(*letter));
            return Some(Self::Duration(format, unit.map_or(3600, |(_, seconds)| seconds)));
        }
        let is_digit = |part: &FormatPart| matches!(part, FormatPart::Digit(_));
        let is_quantity = parts.iter().any(|part| part.is_date_part() || part.is_numeric_part() && !is_digit(part));
        let zeros = parts.iter().filter(|part| **part == FormatPart::Digit(DigitPlaceholder::Zero)).count();
        let digits = &parts[parts.iter().position(is_digit)?..parts.iter().rposition(is_digit)?];
        let has_dash = digits.iter().any(|part| match part {
            FormatPart::Literal(text) | FormatPart::EscapedLiteral(text) => text.contains('-'),
            _ => false,
        });
        (!is_quantity && (zeros > 1 || has_dash)).then_some(Self::Code(format))
    }
}

/// The cells that are not empty, by their positions in the sheet.
pub(super) fn of_range(range: &Range<Data>) -> impl Iterator<Item = (Position, DataRef<'_>)> {
    let (top, left) = range.start().unwrap_or_default();
    let cells =
        range.used_cells().map(move |(row, column, data)| ((top + row as u32, left + column as u32), borrowed(data)));
    cells.filter(|(_, cell)| !is_empty(cell))
}

fn borrowed(data: &Data) -> DataRef<'_> {
    match data {
        Data::Empty => DataRef::Empty,
        Data::Int(number) => DataRef::Int(*number),
        Data::Float(number) => DataRef::Float(*number),
        Data::Bool(truth) => DataRef::Bool(*truth),
        Data::String(text) => DataRef::SharedString(text),
        Data::DateTime(moment) => DataRef::DateTime(*moment),
        Data::DateTimeIso(text) => DataRef::DateTimeIso(text.clone()),
        Data::DurationIso(text) => DataRef::DurationIso(text.clone()),
        Data::Error(error) => DataRef::Error(error.clone()),
    }
}

/// A formula that gives "" looks like an empty cell, and is saved as one in CSV.
pub(super) fn is_empty(cell: &DataRef<'_>) -> bool {
    match cell {
        DataRef::String(text) => text.is_empty(),
        _ => matches!(cell, DataRef::Empty | DataRef::SharedString("")),
    }
}

pub(super) fn read(cell: &DataRef<'_>, shown: Option<&Shown>) -> (Kind, String) {
    match cell {
        DataRef::Empty => (Kind::Text, String::new()),
        DataRef::SharedString(text) => (Kind::Text, (*text).to_owned()),
        DataRef::String(text) => (Kind::Text, text.clone()),
        DataRef::Int(number) => read_number(*number as f64, shown),
        DataRef::Float(number) => read_number(*number, shown),
        DataRef::Bool(truth) => (Kind::Other, truth.to_string()),
        DataRef::DateTime(moment) if moment.is_duration() => (Kind::Other, duration_text(moment.as_f64(), shown)),
        DataRef::DateTime(moment) => (Kind::Other, moment_text(moment)),
        DataRef::DateTimeIso(text) => (Kind::Other, without_midnight(&text.replacen('T', " ", 1))),
        DataRef::DurationIso(text) => (Kind::Other, iso_seconds(text).map_or_else(|| text.clone(), clock_text)),
        DataRef::Error(error) => (Kind::Error, error.to_string()),
    }
}

/// What [`read`] gave for version 1 of the stored formats.
pub(super) fn read_first_edition(cell: &DataRef<'_>) -> String {
    match cell {
        DataRef::DateTime(moment) if moment.is_duration() || !has_date(moment) => {
            let seconds = (moment.as_f64() * SECONDS_A_DAY).round() as i64;
            format!("{:02}:{:02}:{:02}", seconds / 3600, (seconds / 60 % 60).abs(), (seconds % 60).abs())
        }
        DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        _ => read(cell, None).1,
    }
}

fn read_number(number: f64, shown: Option<&Shown>) -> (Kind, String) {
    match shown {
        // Excel would round a fraction, and two keys could become one.
        Some(Shown::Code(format)) if number.fract() == 0.0 => {
            (Kind::Text, format.format(number, &FormatOptions::default()).trim().to_owned())
        }
        Some(Shown::Duration(..)) => (Kind::Other, duration_text(number, shown)),
        _ if number.abs() < 1e21 && (number.abs() > 1e-7 || number == 0.0) => (Kind::Number, number.to_string()),
        _ => (Kind::Number, format!("{number:.16e}")),
    }
}

/// In its own format if that hides no part of it, and otherwise as `[h]:mm:ss`.
fn duration_text(days: f64, shown: Option<&Shown>) -> String {
    let seconds = (days.abs() * SECONDS_A_DAY).round() as i64;
    let sign = if days < 0.0 && seconds > 0 { "-" } else { "" };
    match shown {
        Some(Shown::Duration(format, unit)) if seconds % unit == 0 && days.abs() < 3e6 => {
            format!("{sign}{}", format.format(days.abs(), &FormatOptions::default()).trim())
        }
        _ => format!("{sign}{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60),
    }
}

fn clock_text(seconds: f64) -> String {
    let sign = if seconds <= -0.5 { "-" } else { "" };
    let seconds = seconds.abs().round() as i64;
    format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

fn has_date(moment: &ExcelDateTime) -> bool {
    (1.0..3e6).contains(&moment.as_f64())
}

fn moment_text(moment: &ExcelDateTime) -> String {
    let days = moment.as_f64();
    if has_date(moment) {
        let (year, month, day, hour, minute, second, millis) = moment.to_ymd_hms_milli();
        without_midnight(&format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}.{millis:03}"))
    } else if (-7e5..-1.0).contains(&days) && days.fract() == 0.0 {
        // Excel has no dates before 1900, but other programs count back from there.
        Value::Date((days - UNIX_EPOCH) as i32).to_string()
    } else {
        clock_text(days * SECONDS_A_DAY)
    }
}

fn without_midnight(moment: &str) -> String {
    moment.trim_end_matches(".000").trim_end_matches(" 00:00:00").to_owned()
}

/// The length of a duration such as `-PT01H30M00S`.
fn iso_seconds(text: &str) -> Option<f64> {
    let (days, time) = text.trim_start_matches('-').strip_prefix('P')?.split_once('T')?;
    let mut seconds = 0.0;
    for part in days.split_inclusive('D').chain(time.split_inclusive(['H', 'M', 'S'])) {
        let (count, unit) = part.split_at_checked(part.len() - 1)?;
        let unit = match unit {
            "D" => SECONDS_A_DAY,
            "H" => 3600.0,
            "M" => 60.0,
            "S" => 1.0,
            _ => return None,
        };
        seconds += count.parse::<f64>().ok()? * unit;
    }
    Some(if text.starts_with('-') { -seconds } else { seconds })
}
