//! The words that stand for NULL.

use joinlens_core::{Column, DataType, parse};

use crate::cell::as_texts;
use crate::columns::{has_byte, replaced, texts};
use crate::header::is_value;
use crate::{Choice, ImportOptions, ImportReport, Offer, dates, respell};

/// What databases and Hive write. No text is ever meant by it.
const MARK: &str = "\\N";
/// Among text they may be NULL, but `Null` is also a surname.
const LIKELY: [&str; 3] = ["NULL", "null", "#N/A"];
const SAMPLED_CELLS: usize = 1000;

/// Whether programs write this for a missing number or date.
pub(crate) fn is_usual(text: &str) -> bool {
    matches!(
        text,
        "" | "NA"
            | "NULL"
            | "null"
            | "Null"
            | MARK
            | "#N/A"
            | "N/A"
            | "n/a"
            | "None"
            | "<NA>"
            | "NaT"
            | "(null)"
            | "[NULL]"
    )
}

/// A usual word, other than those that [`is_missing`](crate::is_missing) knows.
fn is_word(cell: &str) -> bool {
    let cell = cell.trim_ascii();
    cell.len() <= 6 && is_usual(cell) && !matches!(cell, "" | "NA")
}

/// A number, a date or a truth value, in any spelling.
fn is_typed(cell: &str) -> bool {
    let has_no_letters =
        || !cell.bytes().any(|byte| byte.is_ascii_alphabetic()) && cell.bytes().any(|byte| byte.is_ascii_digit());
    has_no_letters()
        || cell.parse::<f64>().is_ok()
        || cell.eq_ignore_ascii_case("true")
        || cell.eq_ignore_ascii_case("false")
        || parse(cell, DataType::Timestamp).is_ok()
        || dates::is_date(cell)
        || (is_value(cell) && !cell.contains('-'))
}

/// Turns the words into NULL, one column after another, and remembers what it did.
pub(crate) struct Nulls {
    given: Option<Vec<String>>,
    guesses: bool,
    words: Vec<String>,
    columns: Vec<String>,
    /// A word that stayed text, and its columns.
    kept_word: Option<&'static str>,
    kept_in: Vec<String>,
}

impl Nulls {
    /// Without `given` words, the usual ones count if it `guesses`.
    pub fn new(given: Option<Vec<String>>, guesses: bool) -> Self {
        Self { given, guesses, words: Vec::new(), columns: Vec::new(), kept_word: None, kept_in: Vec::new() }
    }

    /// The column with NULL for the words, if it has any. `is_numbers` is whether it is known to hold only numbers.
    pub fn replace(&mut self, name: &str, column: &Column, is_numbers: bool) -> Option<Column> {
        if let Some(given) = self.given.clone() {
            let is_given = |cell: &str| given.iter().any(|word| word == cell || word == cell.trim_ascii());
            let has_number =
                column.data_type() != DataType::String && given.iter().any(|word| word.parse::<i64>().is_ok());
            return if has_number {
                self.without(name, &as_texts(column), is_given)
            } else {
                self.without(name, column, is_given)
            };
        }
        if !self.guesses || is_numbers {
            return None;
        }
        let mut others = texts(column).map(str::trim_ascii).filter(|cell| !is_usual(cell));
        let is_among_values = match others.clone().next() {
            Some(first) => is_typed(first) && texts(column).any(is_word) && others.all(is_typed),
            None => column.iter().filter_map(|cell| cell.as_str()).all(|cell| LIKELY.contains(&cell)),
        };
        if is_among_values {
            return self.without(name, column, is_word);
        }
        let is_in_sample = |word: &&str| texts(column).take(SAMPLED_CELLS).any(|cell| cell == *word);
        if let Some(word) =
            LIKELY.into_iter().filter(|&word| self.kept_word.is_none_or(|kept| kept == word)).find(is_in_sample)
        {
            self.kept_word = Some(word);
            self.kept_in.push(name.to_owned());
        }
        if has_byte(column, |byte| byte == b'\\') { self.without(name, column, |cell| cell == MARK) } else { None }
    }

    fn without(&mut self, name: &str, column: &Column, is_null: impl Fn(&str) -> bool) -> Option<Column> {
        if !texts(column).any(&is_null) {
            return None;
        }
        self.columns.push(name.to_owned());
        Some(replaced(column, |cell| {
            if !is_null(cell) {
                return Some(cell);
            }
            if !self.words.iter().any(|word| word == cell.trim_ascii()) {
                self.words.push(cell.trim_ascii().to_owned());
            }
            None
        }))
    }

    pub fn describe(self, report: &mut ImportReport) {
        if !self.words.is_empty() {
            let words = joinlens_core::listed(self.words.iter().map(|word| format!("“{word}”")));
            report.notes.push(format!("NULL is read for {words} in {}.", respell::listed(&self.columns)));
        }
        if let Some(word) = self.kept_word {
            let mut words = self.words;
            words.retain(|own| own != word);
            words.push(word.to_owned());
            let options = ImportOptions { nulls: Some(words), ..ImportOptions::default() };
            report.offers.push(Offer {
                message: format!(
                    "“{word}” stands among text in {}, so it is text too.",
                    respell::listed(&self.kept_in)
                ),
                choices: vec![Choice { label: "Read it as NULL".to_owned(), options }],
            });
        }
    }
}
