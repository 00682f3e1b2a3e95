//! The ways in which two keys can look alike, each with the form that removes the difference.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::RangeInclusive;

use joinlens_core::{Value, is_hidden, sort_by_key};
use joinlens_files::{DateOrder, date_readings};
use joinlens_query::Change;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::affix::Affix;

const MAX_REPLACEMENTS: usize = 12;
/// Not `#` or a later `+`, which tell C# from C++.
const PUNCTUATION: [char; 11] = [' ', '-', '_', '.', ',', '/', '(', ')', '\'', ':', '"'];
/// Excel's numbers for the days from 1927 to 2099.
const SERIALS: RangeInclusive<i32> = 10_000..=73_050;
const SERIAL_OF_1970: i32 = 25_569;

#[derive(Debug, Clone, PartialEq)]
pub enum Cause {
    Hidden,
    Spaces,
    /// With which a spreadsheet keeps a cell as text.
    Apostrophe,
    Affix(Affix),
    UnicodeForm,
    Accents,
    /// `7.0` for `7`, as a column of numbers with a gap is often saved.
    PointZero,
    Serials,
    Dates(DateOrder),
    Case,
    Punctuation,
    Zeros,
    Rounding,
}

fn unhidden(text: &str) -> String {
    let stand_in = |character: char| match is_hidden(character) {
        true => character.is_whitespace().then_some(' '),
        false => Some(character),
    };
    text.chars().filter_map(stand_in).collect()
}

fn composed(text: &str) -> String {
    let plain_marks = |character: char| match character {
        '‘' | '’' => '\'',
        '‐' | '‑' | '–' | '—' | '−' => '-',
        other => other,
    };
    text.nfkc().map(plain_marks).collect()
}

/// Only Latin, Greek and Cyrillic accents go: the marks of other scripts make other letters.
fn unaccented(text: &str) -> String {
    let unstroked = |letter: char| "øØłŁđĐı".chars().zip("oOlLdDi".chars()).find(|&(own, _)| own == letter);
    let letters = text.nfd().filter(|mark| !matches!(mark, '\u{300}'..='\u{36f}')).nfc();
    letters.map(|letter| unstroked(letter).map_or(letter, |(_, plain)| plain)).collect()
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn reading(text: &str, order: DateOrder) -> Option<(&'static str, i32)> {
    date_readings(text)
        .find(|(spelling, _)| spelling.order.is_none_or(|own| own == order))
        .map(|(spelling, days)| (spelling.pattern, days))
}

/// The patterns that read those of these texts that are dates in another spelling than Spark's.
pub fn patterns(texts: &[String], order: DateOrder) -> Vec<String> {
    let mut patterns: Vec<String> = Vec::new();
    for text in texts {
        if let Some((pattern, days)) = reading(text, order)
            && Value::Date(days).to_string() != *text
            && !patterns.iter().any(|known| known == pattern)
        {
            patterns.push(pattern.to_owned());
        }
    }
    patterns
}

fn places(number: &str) -> usize {
    number.split_once('.').map_or(0, |(_, fraction)| fraction.len())
}

/// Only a long tail of digits is taken for an error of rounding.
fn unrounded(text: &str) -> Option<String> {
    let number: f64 = text.parse().ok().filter(|_| places(text) > 8)?;
    let mut shorter = (0..=8).filter_map(|places| format!("{number:.places$}").parse::<f64>().ok());
    let near = shorter.find(|near| (near - number).abs() <= (number.abs() * 1e-7).clamp(1e-12, 1e-4))?;
    Some((near + 0.0).to_string())
}

impl Cause {
    /// In the order in which they are undone.
    pub fn of_text(dates: Option<DateOrder>, affix: Option<Affix>) -> Vec<Self> {
        let mut causes = vec![Self::Hidden, Self::Spaces, Self::Apostrophe];
        causes.extend(affix.map(Self::Affix));
        causes.extend([Self::UnicodeForm, Self::Accents, Self::PointZero]);
        causes.extend(dates.into_iter().flat_map(|order| [Self::Serials, Self::Dates(order)]));
        causes.extend([Self::Case, Self::Punctuation, Self::Zeros]);
        causes
    }

    pub fn name(&self) -> String {
        let name = match self {
            Self::Hidden => "invisible characters",
            Self::Spaces => "spaces",
            Self::Apostrophe => "a leading apostrophe",
            Self::Affix(affix) => return affix.name(),
            Self::UnicodeForm => "Unicode form",
            Self::Accents => "accents",
            Self::PointZero => "a trailing .0",
            Self::Serials => "Excel's numbers for dates",
            Self::Dates(_) => "date spelling",
            Self::Case => "upper and lower case",
            Self::Punctuation => "punctuation",
            Self::Zeros => "leading zeros",
            Self::Rounding => "float rounding",
        };
        name.to_owned()
    }

    /// `None` if the text has this form already.
    fn undone(&self, text: &str) -> Option<String> {
        match self {
            Self::Hidden => text.chars().any(is_hidden).then(|| unhidden(text)),
            Self::Spaces => (text.starts_with(' ') || text.ends_with(' ') || text.contains("  "))
                .then(|| text.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")),
            Self::Apostrophe => text.strip_prefix('\'').map(str::to_owned),
            Self::Affix(affix) => affix.removed(text).map(str::to_owned),
            Self::UnicodeForm => (!text.is_ascii()).then(|| composed(text)),
            Self::Accents => (!text.is_ascii()).then(|| unaccented(text)),
            Self::PointZero => text.strip_suffix(".0").filter(|whole| is_digits(whole)).map(str::to_owned),
            Self::Serials => {
                let serial = text.parse().ok().filter(|serial| SERIALS.contains(serial))?;
                Some(Value::Date(serial - SERIAL_OF_1970).to_string())
            }
            Self::Dates(order) => reading(text, *order).map(|(_, days)| Value::Date(days).to_string()),
            Self::Case => text.chars().any(char::is_uppercase).then(|| text.to_lowercase()),
            Self::Punctuation => {
                let unsigned = text.strip_prefix('+').unwrap_or(text);
                // 1.5 is not 15, nor -5 5, nor A- A.
                let has_marks =
                    unsigned.contains(PUNCTUATION) && !unsigned.ends_with('-') && unsigned.parse::<f64>().is_err();
                let plain =
                    if has_marks { unsigned.replace(PUNCTUATION, "") } else { text.strip_prefix('+')?.to_owned() };
                Some(plain).filter(|plain| !plain.is_empty())
            }
            Self::Zeros => (text.len() > 1 && text.starts_with('0') && is_digits(text))
                .then(|| format!("{:0>1}", text.trim_start_matches('0'))),
            Self::Rounding => unrounded(text),
        }
    }

    /// What undoes it in Spark for these keys, which differ by it.
    pub fn changes(&self, keys: &[String]) -> Vec<Change> {
        match self {
            Self::Hidden => translation(keys, unhidden),
            Self::Spaces => {
                let gaps = keys.iter().flat_map(|key| key.trim_matches(' ').split(|character| character != ' '));
                let halvings = gaps.map(str::len).max().unwrap_or(0).next_power_of_two().ilog2() as usize;
                std::iter::repeat_n(Change::Replace("  ".into(), " ".into()), halvings).chain([Change::Trim]).collect()
            }
            Self::Apostrophe => vec![Change::StripPrefix("'".to_owned())],
            Self::Affix(affix) => vec![affix.change()],
            Self::UnicodeForm => replacements(keys, composed),
            Self::Accents => translation(keys, unaccented),
            Self::PointZero => vec![Change::StripSuffix(".0".to_owned())],
            Self::Serials => vec![Change::Serials],
            Self::Dates(order) => {
                Some(patterns(keys, *order)).filter(|found| !found.is_empty()).map(Change::Dates).into_iter().collect()
            }
            Self::Case => vec![Change::Lower],
            Self::Punctuation => {
                let plus = keys.iter().any(|key| key.starts_with('+')).then(|| Change::StripPrefix("+".to_owned()));
                plus.into_iter().chain(translation(keys, |mark| mark.replace(PUNCTUATION, ""))).collect()
            }
            Self::Zeros => {
                let widths = keys.iter().filter(|key| is_digits(key)).map(|key| key.len().min(255) as u8);
                widths.max().map(Change::Pad).into_iter().collect()
            }
            // It needs the places of all the right keys.
            Self::Rounding => Vec::new(),
        }
    }
}

/// One change that gives each character of these keys its plain form, which is one character or none.
fn translation(keys: &[String], plain: impl Fn(&str) -> String) -> Vec<Change> {
    let characters: std::collections::BTreeSet<char> = keys.iter().flat_map(|key| key.chars()).collect();
    let forms = characters.into_iter().map(|character| (character.to_string(), plain(&character.to_string())));
    let mut changed: Vec<(String, String)> = forms.filter(|(old, new)| old != new && new.chars().count() < 2).collect();
    // Those that go must come last.
    sort_by_key(&mut changed, |(_, new)| new.is_empty());
    let (old, new): (String, String) = changed.into_iter().unzip();
    if old.is_empty() { Vec::new() } else { vec![Change::Translate(old, new)] }
}

/// A change for each letter, with its marks, that has another plain form. The longest come first.
fn replacements(keys: &[String], plain: impl Fn(&str) -> String) -> Vec<Change> {
    let is_mark = |character: char| is_combining_mark(character) || matches!(character, '\u{1160}'..='\u{11ff}');
    let mut letters: Vec<String> = Vec::new();
    for key in keys.iter().filter(|key| !key.is_ascii()) {
        let characters: Vec<char> = key.chars().collect();
        for letter in characters.chunk_by(|_, &next| is_mark(next)).map(String::from_iter) {
            if !letters.contains(&letter) && plain(&letter) != letter {
                letters.push(letter);
            }
        }
    }
    let (single, mut longer): (Vec<String>, Vec<String>) =
        letters.into_iter().partition(|letter| letter.chars().count() == 1 && plain(letter).chars().count() == 1);
    longer.truncate(MAX_REPLACEMENTS);
    sort_by_key(&mut longer, |letter| Reverse(letter.len()));
    let longer = longer.into_iter().map(|letter| Change::Replace(letter.clone(), plain(&letter)));
    longer.chain(translation(&single, &plain)).collect()
}

pub fn plain_form<'a>(text: &'a str, causes: &[Cause]) -> Cow<'a, str> {
    causes.iter().fold(Cow::Borrowed(text), |text, cause| cause.undone(&text).map_or(text, Cow::Owned))
}

/// The places after the point that these numbers have, apart from their errors of rounding.
pub fn needed_places(numbers: impl Iterator<Item = f64>) -> u8 {
    numbers.map(|number| places(&plain_form(&number.to_string(), &[Cause::Rounding]))).max().unwrap_or(0).min(15) as u8
}
