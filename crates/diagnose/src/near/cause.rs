//! The ways in which two keys can look alike, each with the form that removes the difference.

use std::borrow::Cow;

use joinlens_core::{Value, is_hidden};
use joinlens_files::{DateOrder, date_readings};
use joinlens_query::Change;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

const MAX_REPLACEMENTS: usize = 40;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cause {
    Hidden,
    Spaces,
    UnicodeForm,
    Dates(DateOrder),
    Case,
    /// `7.0` for `7`, as a column of numbers with a gap is often saved.
    PointZero,
    Zeros,
    Rounding,
}

fn stand_in(hidden: char) -> &'static str {
    if hidden.is_whitespace() { " " } else { "" }
}

fn composed(text: &str) -> String {
    let plain_marks = |character: char| match character {
        '‘' | '’' => '\'',
        '‐' | '‑' | '–' | '—' | '−' => '-',
        other => other,
    };
    text.nfkc().map(plain_marks).collect()
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn reading(text: &str, order: DateOrder) -> Option<(&'static str, i32)> {
    date_readings(text)
        .find(|(spelling, _)| spelling.order.is_none_or(|own| own == order))
        .map(|(spelling, days)| (spelling.pattern, days))
}

fn places(number: &str) -> usize {
    number.split_once('.').map_or(0, |(_, fraction)| fraction.len())
}

impl Cause {
    /// In the order in which they are undone.
    pub fn of_text(order: DateOrder) -> Vec<Self> {
        vec![
            Self::Hidden,
            Self::Spaces,
            Self::UnicodeForm,
            Self::Dates(order),
            Self::Case,
            Self::PointZero,
            Self::Zeros,
        ]
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Hidden => "invisible characters",
            Self::Spaces => "spaces",
            Self::UnicodeForm => "Unicode form",
            Self::Dates(_) => "date spelling",
            Self::Case => "upper and lower case",
            Self::PointZero => "a trailing .0",
            Self::Zeros => "leading zeros",
            Self::Rounding => "float rounding",
        }
    }

    /// `None` if the text has this form already.
    fn undone(self, text: &str) -> Option<String> {
        match self {
            Self::Hidden if text.chars().any(is_hidden) => Some(
                text.chars()
                    .map(
                        |character| {
                            if is_hidden(character) { stand_in(character).into() } else { character.to_string() }
                        },
                    )
                    .collect(),
            ),
            Self::Spaces if text.starts_with(' ') || text.ends_with(' ') || text.contains("  ") => {
                Some(text.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" "))
            }
            Self::UnicodeForm if !text.is_ascii() => Some(composed(text)),
            Self::Dates(order) => reading(text, order).map(|(_, days)| Value::Date(days).to_string()),
            Self::Case if text.chars().any(char::is_uppercase) => Some(text.to_lowercase()),
            Self::PointZero => text.strip_suffix(".0").filter(|whole| is_digits(whole)).map(str::to_owned),
            Self::Zeros if text.len() > 1 && text.starts_with('0') && is_digits(text) => {
                Some(format!("{:0>1}", text.trim_start_matches('0')))
            }
            // Only a long tail of digits is taken for an error of rounding.
            Self::Rounding if places(text) > 8 => {
                let number: f64 = text.parse().ok()?;
                let near = (0..=8)
                    .filter_map(|places| format!("{number:.places$}").parse::<f64>().ok())
                    .find(|near| (near - number).abs() <= (number.abs() * 1e-7).clamp(1e-12, 1e-4));
                Some((near? + 0.0).to_string())
            }
            _ => None,
        }
    }

    /// What undoes it in Spark for these keys, which differ by it.
    pub fn changes(self, keys: &[String]) -> Vec<Change> {
        let mut found: Vec<(String, String)> = Vec::new();
        let mut note = |old: String, new: String| {
            if old != new && found.len() < MAX_REPLACEMENTS && found.iter().all(|(known, _)| *known != old) {
                found.push((old, new));
            }
        };
        match self {
            Self::Hidden => keys
                .iter()
                .flat_map(|key| key.chars())
                .filter(|&character| is_hidden(character))
                .for_each(|hidden| note(hidden.into(), stand_in(hidden).into())),
            Self::UnicodeForm => {
                for key in keys {
                    let characters: Vec<char> = key.chars().collect();
                    let letters = characters
                        .chunk_by(|_, &next| is_combining_mark(next) || matches!(next, '\u{1160}'..='\u{11ff}'))
                        .map(String::from_iter);
                    letters.for_each(|letter| note(letter.clone(), composed(&letter)));
                }
                joinlens_core::sort_by_key(&mut found, |(old, _)| std::cmp::Reverse(old.len()));
            }
            Self::Spaces => {
                let widest = keys
                    .iter()
                    .flat_map(|key| key.trim_matches(' ').split(|character| character != ' '))
                    .map(str::len)
                    .max()
                    .unwrap_or(0);
                let halvings = std::iter::repeat_n(
                    Change::Replace("  ".into(), " ".into()),
                    widest.next_power_of_two().ilog2() as usize,
                );
                return halvings.chain([Change::Trim]).collect();
            }
            Self::Dates(order) => {
                keys.iter()
                    .filter_map(|key| reading(key, order).filter(|(_, days)| Value::Date(*days).to_string() != *key))
                    .for_each(|(pattern, _)| note(pattern.into(), String::new()));
                return Some(Change::Dates(found.iter().map(|(pattern, _)| pattern.clone()).collect()))
                    .filter(|_| !found.is_empty())
                    .into_iter()
                    .collect();
            }
            Self::Case => return vec![Change::Lower],
            Self::PointZero => note(".0".into(), String::new()),
            Self::Zeros => {
                return keys
                    .iter()
                    .filter(|key| is_digits(key))
                    .map(|key| key.len().min(255) as u8)
                    .max()
                    .map(Change::Pad)
                    .into_iter()
                    .collect();
            }
            Self::Rounding => return Vec::new(),
        }
        found.into_iter().map(|(old, new)| Change::Replace(old, new)).collect()
    }
}

pub fn plain_form<'a>(text: &'a str, causes: &[Cause]) -> Cow<'a, str> {
    causes.iter().fold(Cow::Borrowed(text), |text, cause| cause.undone(&text).map_or(text, Cow::Owned))
}

/// The places after the point that these numbers have, apart from their errors of rounding.
pub fn needed_places(numbers: impl Iterator<Item = f64>) -> u8 {
    numbers.map(|number| places(&plain_form(&number.to_string(), &[Cause::Rounding]))).max().unwrap_or(0).min(15) as u8
}
