//! Replaces values with made-up ones that match and miss as the real ones do.
//!
//! Each word and each number in a cell gets a stand-in of its own, the same in both tables. Case, accents, leading
//! zeros, spaces and punctuation stay, since near misses consist of those. Stand-ins are handed out in order, so unlike
//! a cipher or a hash they cannot be worked back.
//!
//! ```text
//! "Zoë "  "zoe"  "AB-00731"  731   ──▶   "Babä "  "baba"  "BABE-00101"  101
//! ```

use std::collections::{BTreeMap, HashMap, HashSet};

use joinlens_core::{Column, Result, Table, Value};
use joinlens_diagnose::is_placeholder;
use joinlens_files::read_cell;
use unicode_normalization::UnicodeNormalization;

/// The earliest date becomes 2001-01-01, and the others keep their distance to it.
const FIRST_DAY: i32 = 11_323;
const MICROS_PER_DAY: i64 = 86_400_000_000;
/// These say nothing of anyone, and the findings read them.
const FLAGS: [&str; 6] = ["y", "n", "yes", "no", "true", "false"];
const MAX_DIGITS: usize = 30;

pub fn masked(tables: &[Table; 2]) -> Result<[Table; 2]> {
    let values = tables.iter().flat_map(Table::columns).flat_map(|column| column.iter());
    let mut mask = Mask::new(values.filter(|&value| !is_kept(value)));
    let [left, right] = tables
        .each_ref()
        .map(|table| Table::new(table.names().iter().zip(table.columns().iter().map(|column| mask.column(column)))));
    Ok([left?, right?])
}

fn is_kept(value: Value<'_>) -> bool {
    match value {
        Value::Null | Value::Boolean(_) => true,
        Value::Double(number) if !number.is_finite() => true,
        Value::String(text) if FLAGS.iter().any(|flag| flag.eq_ignore_ascii_case(text)) => true,
        _ => is_placeholder(value),
    }
}

fn day_of(value: Value<'_>) -> Option<i32> {
    match value {
        Value::Date(day) => Some(day),
        Value::Timestamp(micros) => Some(micros.div_euclid(MICROS_PER_DAY) as i32),
        _ => None,
    }
}

/// With no exponent, whose `E` would be taken for a word.
fn plain_text(value: Value<'_>) -> String {
    if let Value::Double(number) = value { number.to_string() } else { value.to_string() }
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Digits,
    Word,
    Other,
}

fn pieces(text: &str) -> Vec<(Class, String)> {
    let mut pieces: Vec<(Class, String)> = Vec::new();
    for character in text.chars() {
        let class = match character {
            '0'..='9' => Class::Digits,
            _ if character.is_alphanumeric() => Class::Word,
            _ => Class::Other,
        };
        match pieces.last_mut() {
            Some((last, piece)) if *last == class => piece.push(character),
            _ => pieces.push((class, character.into())),
        }
    }
    pieces
}

fn is_accent(character: &char) -> bool {
    ('\u{300}'..='\u{36f}').contains(character)
}

struct Mask {
    /// By length and digits, with no leading zeros: so in the order of the numbers.
    numbers: BTreeMap<(usize, String), u128>,
    /// The number of the stand-in for each word in lower case and without accents.
    stems: HashMap<String, usize>,
    words: HashMap<String, String>,
    taken: HashSet<String>,
    day_shift: i32,
}

impl Mask {
    fn new<'a>(values: impl Iterator<Item = Value<'a>> + Clone) -> Self {
        let texts = values.clone().filter(|&value| day_of(value).is_none()).map(plain_text);
        let digits = texts.flat_map(|text| pieces(&text)).filter(|(class, _)| *class == Class::Digits);
        let significant = digits.map(|(_, digits)| digits.trim_start_matches('0').to_owned());
        let mut numbers: BTreeMap<_, _> =
            significant.filter(|digits| !digits.is_empty()).map(|digits| ((digits.len(), digits), 0)).collect();
        let mut last = 0;
        for ((length, _), stand_in) in &mut numbers {
            last = (last + 1).max(10_u128.pow(MAX_DIGITS.min(*length) as u32 - 1));
            // As a fraction, .10 would equal .1.
            last += u128::from(last % 10 == 0);
            *stand_in = last;
        }
        let day_shift = values.filter_map(day_of).min().map_or(0, |first| FIRST_DAY.saturating_sub(first));
        Self { numbers, stems: HashMap::new(), words: HashMap::new(), taken: HashSet::new(), day_shift }
    }

    fn column(&mut self, column: &Column) -> Column {
        let data_type = column.data_type();
        let mut masked = Column::new(data_type);
        for value in column.iter() {
            match value {
                _ if is_kept(value) => masked.push(value),
                Value::Date(day) => masked.push(Value::Date(day.saturating_add(self.day_shift))),
                Value::Timestamp(micros) => {
                    let shift = i64::from(self.day_shift).saturating_mul(MICROS_PER_DAY);
                    masked.push(Value::Timestamp(micros.saturating_add(shift)));
                }
                _ => masked.push(read_cell(&self.text(&plain_text(value)), data_type).unwrap_or(Value::Null)),
            }
        }
        masked
    }

    fn text(&mut self, text: &str) -> String {
        let piece = |(class, piece): (Class, String)| match class {
            Class::Digits => self.digits(&piece),
            Class::Word => self.word(piece),
            Class::Other => piece,
        };
        pieces(text).into_iter().map(piece).collect()
    }

    fn digits(&self, digits: &str) -> String {
        let significant = digits.trim_start_matches('0');
        let stand_in = self.numbers.get(&(significant.len(), significant.to_owned()));
        "0".repeat(digits.len() - significant.len()) + &stand_in.map(u128::to_string).unwrap_or_default()
    }

    fn word(&mut self, word: String) -> String {
        if let Some(known) = self.words.get(&word) {
            return known.clone();
        }
        let stem: String = word.nfd().filter(|character| !is_accent(character)).flat_map(char::to_lowercase).collect();
        let unused = self.words.len();
        let mut stand_in = spelt_like(&word, *self.stems.entry(stem).or_insert(unused));
        // Two spellings that differ must go on differing, even if they then no longer look alike.
        if !self.taken.insert(stand_in.clone()) {
            stand_in = spelt_like(&word, unused);
        }
        self.words.insert(word, stand_in.clone());
        stand_in
    }
}

/// The made-up word with this number, in the case and with the accents of a real one.
fn spelt_like(word: &str, mut number: usize) -> String {
    const CONSONANTS: &[u8] = b"bdfgklmnprstvz";
    const VOWELS: &[u8] = b"aeiou";
    let mut made = String::new();
    while made.len() < 4 || number > 0 {
        for letters in [VOWELS, CONSONANTS] {
            made.insert(0, letters[number % letters.len()].into());
            number /= letters.len();
        }
    }
    if word.chars().all(char::is_uppercase) {
        made.make_ascii_uppercase();
    } else if word.starts_with(char::is_uppercase) {
        made[..1].make_ascii_uppercase();
    }
    made.chars().chain(word.nfd().filter(is_accent)).nfc().collect()
}
