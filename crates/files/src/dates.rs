//! The usual spellings of dates.

use std::sync::LazyLock;

use chrono::{Datelike, NaiveDate};
use joinlens_core::{DataType, DatePattern, Value, parse};

use crate::DateOrder::{self, DayFirst, MonthFirst};

pub(crate) const MICROS_PER_DAY: i64 = 86_400_000_000;

pub struct Spelling {
    /// In Spark's letters.
    pub pattern: &'static str,
    /// Where the same text could be read the other way round.
    pub order: Option<DateOrder>,
    parsed: DatePattern,
    has_short_year: bool,
}

static SPELLINGS: LazyLock<Vec<Spelling>> = LazyLock::new(|| {
    let certain = "yyyy-M-d|yyyy/M/d|yyyy.MM.dd|d.M.yyyy|d-MMM-yyyy|d-MMM-yy|d MMM yyyy|d MMMM yyyy|MMM d, yyyy|MMMM d, yyyy|MMM d yyyy|d/MMM/yyyy";
    let groups = [
        (certain, None),
        ("d/M/yyyy|d/M/yy|d-M-yyyy|dd-MM-yy|dd.MM.yy", Some(DayFirst)),
        ("M/d/yyyy|M/d/yy|M-d-yyyy|MM-dd-yy", Some(MonthFirst)),
    ];
    let spelling = |pattern: &'static str, order| {
        Some(Spelling { pattern, order, parsed: DatePattern::new(pattern)?, has_short_year: !pattern.contains("yyyy") })
    };
    groups
        .into_iter()
        .flat_map(|(patterns, order)| patterns.split('|').filter_map(move |pattern| spelling(pattern, order)))
        .collect()
});

/// Every spelling under which the text is a date, with its days since 1970.
pub fn date_readings(text: &str) -> impl Iterator<Item = (&'static Spelling, i32)> {
    let may_be_date = (6..=20).contains(&text.len()) && text.ends_with(|last: char| last.is_ascii_digit());
    SPELLINGS
        .iter()
        .filter(move |_| may_be_date)
        .filter_map(move |spelling| Some((spelling, spelling.parsed.parse(text)?)))
}

pub(crate) fn spellings() -> &'static [Spelling] {
    &SPELLINGS
}

/// Whether any spelling makes the cell a date, with a time or without.
pub(crate) fn is_date(cell: &str) -> bool {
    respelt(cell, DayFirst).or_else(|| respelt(cell, MonthFirst)).is_some()
}

/// A time of day: its hour of 24, and the rest from the colon on.
struct Time<'a> {
    hour: u8,
    rest: &'a str,
}

/// A cell's date, and its time of day if it has one.
#[inline]
fn split_time(cell: &str) -> Option<(&str, Option<Time<'_>>)> {
    let Some(colon) = cell.bytes().position(|byte| byte == b':') else { return Some((cell, None)) };
    let space = cell[..colon].bytes().rposition(|byte| byte == b' ')?;
    let mut hour = cell[space + 1..colon].parse::<u8>().ok()?;
    let mut rest = &cell[colon..];
    if let [.., half @ (b'A' | b'a' | b'P' | b'p'), b'M' | b'm'] = rest.as_bytes() {
        let is_evening = half.eq_ignore_ascii_case(&b'P');
        hour = (1..=12).contains(&hour).then_some(hour % 12 + if is_evening { 12 } else { 0 })?;
        rest = &rest[..rest.len() - 2];
    }
    (hour < 24).then(|| (cell[..space].trim_end_matches(','), Some(Time { hour, rest: rest.trim_end() })))
}

fn push_two_digits(out: &mut String, number: u32) {
    out.push(char::from(b'0' + (number / 10 % 10) as u8));
    out.push(char::from(b'0' + (number % 10) as u8));
}

impl Spelling {
    /// Whether it also fits codes, such as the sort code `20-01-15`.
    pub(crate) fn fits_codes(&self) -> bool {
        matches!(self.pattern, "dd-MM-yy" | "MM-dd-yy")
    }

    pub(crate) fn fits_order(&self, order: DateOrder) -> bool {
        self.order.is_none_or(|own| own == order)
    }

    /// Appends the cell in Spark's spelling, and returns its microseconds since 1970. If it is not spelt so, `out` may
    /// have grown. A year of two digits is from 1969 to 2068.
    #[inline]
    pub(crate) fn respell(&self, cell: &str, out: &mut String) -> Option<i64> {
        let (day, time) = split_time(cell)?;
        let mut date = NaiveDate::from_epoch_days(self.parsed.parse(day)?)?;
        if self.has_short_year && date.year() >= 2069 {
            date = date.with_year(date.year() - 100)?;
        }
        let start = out.len();
        push_two_digits(out, date.year() as u32 / 100);
        push_two_digits(out, date.year() as u32);
        out.push('-');
        push_two_digits(out, date.month());
        out.push('-');
        push_two_digits(out, date.day());
        let Some(Time { hour, rest }) = time else { return Some(i64::from(date.to_epoch_days()) * MICROS_PER_DAY) };
        out.push(' ');
        push_two_digits(out, hour.into());
        out.push_str(rest);
        out[start..].make_ascii_uppercase();
        match parse(&out[start..], DataType::Timestamp) {
            Ok(Value::Timestamp(micros)) => Some(micros),
            _ => None,
        }
    }
}

/// In Spark's spelling, by whichever spelling fits the order.
pub(crate) fn respelt(cell: &str, order: DateOrder) -> Option<String> {
    let mut text = String::new();
    respell_in_order(cell, order, &mut text).map(|_| text)
}

/// Like [`Spelling::respell`], by whichever spelling fits the order.
pub(crate) fn respell_in_order(cell: &str, order: DateOrder, out: &mut String) -> Option<i64> {
    let start = out.len();
    SPELLINGS.iter().filter(|spelling| spelling.fits_order(order)).find_map(|spelling| {
        out.truncate(start);
        spelling.respell(cell, out)
    })
}
