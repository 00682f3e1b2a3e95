//! The usual spellings of dates.

use std::sync::LazyLock;

use joinlens_core::{DataType, DatePattern, Value, parse};

use crate::DateOrder::{self, DayFirst, MonthFirst};

pub struct Spelling {
    /// In Spark's letters.
    pub pattern: &'static str,
    /// Where the same text could be read the other way round.
    pub order: Option<DateOrder>,
    parsed: DatePattern,
}

static SPELLINGS: LazyLock<Vec<Spelling>> = LazyLock::new(|| {
    let certain = "yyyy-M-d|yyyy/M/d|yyyy.MM.dd|d.M.yyyy|d-MMM-yyyy|d-MMM-yy|d MMM yyyy|d MMMM yyyy|MMM d, yyyy|MMMM d, yyyy|MMM d yyyy|d/MMM/yyyy";
    let groups = [
        (certain, None),
        ("d/M/yyyy|d/M/yy|d-M-yyyy|dd-MM-yy|dd.MM.yy", Some(DayFirst)),
        ("M/d/yyyy|M/d/yy|M-d-yyyy|MM-dd-yy", Some(MonthFirst)),
    ];
    let spelling = |pattern, order| Some(Spelling { pattern, order, parsed: DatePattern::new(pattern)? });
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

/// A cell's date, and its time of day in 24 hours if it has one.
fn split_time(cell: &str) -> Option<(&str, Option<String>)> {
    let Some(colon) = cell.find(':') else { return Some((cell, None)) };
    let (day, hour) = cell[..colon].rsplit_once(' ')?;
    let (hour, rest) = (hour.parse::<u8>().ok()?, cell[colon..].to_ascii_uppercase());
    let (hour, rest) = match (rest.strip_suffix("AM"), rest.strip_suffix("PM")) {
        (None, None) => (hour, &*rest),
        (morning, evening) => (
            Some(hour).filter(|hour| (1..=12).contains(hour))? % 12 + if evening.is_some() { 12 } else { 0 },
            morning.or(evening)?,
        ),
    };
    Some((day.trim_end_matches(','), Some(format!("{hour:02}{}", rest.trim_end()))))
}

impl Spelling {
    /// In Spark's spelling. A year of two digits is from 1969 to 2068.
    pub(crate) fn respelt(&self, cell: &str) -> Option<String> {
        let (day, time) = split_time(cell)?;
        let mut text = Value::Date(self.parsed.parse(day)?).to_string();
        if !self.pattern.contains("yyyy") && text.as_str() >= "2069" {
            text.replace_range(..2, "19");
        }
        let Some(time) = time else { return Some(text) };
        Some(format!("{text} {time}")).filter(|text| parse(text, DataType::Timestamp).is_ok())
    }
}

/// In Spark's spelling, by whichever spelling fits the order.
pub(crate) fn respelt(cell: &str, order: DateOrder) -> Option<String> {
    SPELLINGS
        .iter()
        .filter(|spelling| spelling.order.is_none_or(|own| own == order))
        .find_map(|spelling| spelling.respelt(cell))
}

/// The spellings that fit every cell. Of two that give the same dates, only the first.
pub(crate) fn fitting_spellings<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> Vec<&'static Spelling> {
    let mut fitting: Vec<&Spelling> =
        SPELLINGS.iter().filter(|spelling| cells.clone().all(|cell| spelling.respelt(cell).is_some())).collect();
    fitting.dedup_by(|a, b| cells.clone().all(|cell| a.respelt(cell) == b.respelt(cell)));
    fitting
}
