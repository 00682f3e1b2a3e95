//! What the values under each key have been, and how they are written as cells.

use std::borrow::Cow;
use std::collections::HashMap;

use joinlens_core::{DataType, Result};
use joinlens_files::{MAX_COLUMNS, infer_type, too_many_columns, write_exact_field};

use crate::damaged;

#[derive(Default)]
pub(super) struct Columns {
    /// In the order in which their keys first appear.
    pub all: Vec<Column>,
    positions: HashMap<String, usize>,
}

impl Columns {
    /// The position of a key's column, which is added if it is new. Most objects list their keys in one order.
    pub fn position(&mut self, key: &str, likely: usize) -> Result<usize> {
        if self.all.get(likely).is_some_and(|column| column.name == key) {
            return Ok(likely);
        }
        if let Some(&position) = self.positions.get(key) {
            return Ok(position);
        }
        if self.all.len() == MAX_COLUMNS {
            return Err(too_many_columns());
        }
        self.positions.insert(key.to_owned(), self.all.len());
        self.all.push(Column { name: key.to_owned(), ..Column::default() });
        Ok(self.all.len() - 1)
    }
}

#[derive(Default)]
pub(super) struct Column {
    pub name: String,
    pub has_nested: bool,
    has_numbers: bool,
    has_booleans: bool,
    /// JSON has no dates, so they are written as ISO strings.
    has_dates: bool,
    /// Nor has it NaN and the infinities, which Spark writes as strings.
    has_number_words: bool,
    has_text: bool,
}

impl Column {
    /// `value` is JSON.
    pub fn note(&mut self, value: &str) {
        match value.as_bytes() {
            b"null" => {}
            b"true" | b"false" => self.has_booleans = true,
            [b'[' | b'{', ..] => self.has_nested = true,
            br#""NaN""# | br#""Infinity""# | br#""-Infinity""# => self.has_number_words = true,
            [b'"', ..] if !self.has_text && is_date(value.trim_matches('"')) => self.has_dates = true,
            [b'"', ..] => self.has_text = true,
            _ => self.has_numbers = true,
        }
    }

    fn has_strings(&self) -> bool {
        self.has_text || self.has_dates || self.has_number_words && !self.has_numbers
    }

    pub fn is_mixed(&self) -> bool {
        let kinds = [self.has_numbers, self.has_booleans, self.has_strings()];
        !self.has_nested && kinds.into_iter().filter(|&has| has).count() > 1
    }

    /// `None` where the cells show their type: numbers, truth values or dates alone.
    pub fn data_type(&self) -> Option<DataType> {
        let is_text = self.has_text || self.has_nested || self.has_number_words && !self.has_numbers;
        (is_text || self.is_mixed()).then_some(DataType::String)
    }
}

fn is_date(text: &str) -> bool {
    matches!(infer_type([text].into_iter()), DataType::Date | DataType::Timestamp)
}

/// Appends a JSON value as a field. In a column of text, a number stays as it was written.
pub(super) fn write_value(csv: &mut String, value: &str, is_text: bool) -> Result<()> {
    match value.as_bytes() {
        b"null" => {}
        [b'"', ..] => write_exact_field(csv, &unquoted(value)?),
        [b'[' | b'{', ..] => write_exact_field(csv, &without_spaces(value)),
        [b'-' | b'0'..=b'9', ..] if !is_text => write_number(csv, value),
        _ => csv.push_str(value),
    }
    Ok(())
}

fn unquoted(string: &str) -> Result<Cow<'_, str>> {
    if string.contains('\\') {
        serde_json::from_str::<String>(string).map(Cow::Owned).map_err(|error| damaged("JSON file", error))
    } else {
        Ok(Cow::Borrowed(&string[1..string.len() - 1]))
    }
}

/// In CSV, `1.10` could be a version and `12E3` a code. Here they are numbers, so they are spelt to leave no doubt.
fn write_number(csv: &mut String, number: &str) {
    match number.split_once(['e', 'E']) {
        Some((digits, exponent)) if !exponent.starts_with(['+', '-']) => csv.extend([digits, "e+", exponent]),
        None if number.contains('.') => {
            let short = number.trim_end_matches('0');
            csv.extend([short, if short.ends_with('.') { "0" } else { "" }]);
        }
        _ => csv.push_str(number),
    }
}

/// So that equal values are equal text, however the file is indented.
fn without_spaces(json: &str) -> String {
    let mut in_string = false;
    let mut is_escaped = false;
    let is_kept = |character: &char| {
        in_string ^= *character == '"' && !is_escaped;
        is_escaped = *character == '\\' && !is_escaped;
        in_string || !character.is_ascii_whitespace()
    };
    json.chars().filter(is_kept).collect()
}
