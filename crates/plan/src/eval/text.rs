use joinlens_core::{Code, Error, Result, Value};

use super::misplaced;
use crate::{Datum, Op};

const MAX_TEXT_BYTES: usize = 1 << 20;

pub(super) fn apply(op: &Op, values: [Value<'_>; 3]) -> Result<Datum<'static>> {
    let [text, second, third] = values.map(|value| value.as_str().unwrap_or_default());
    let result = match (op, values[1]) {
        (Op::Length, _) => return Ok(Datum::Plain(Value::Int(text.chars().count() as i32))),
        (Op::Like, _) => return Ok(Datum::Plain(Value::Boolean(is_like(text, second)?))),
        (&Op::Trim { start, end }, _) => {
            let text = if start { text.trim_start_matches(' ') } else { text };
            if end { text.trim_end_matches(' ') } else { text }.to_owned()
        }
        (Op::Lower, _) => text.to_lowercase(),
        (Op::Upper, _) => text.to_uppercase(),
        (Op::PadLeft, Value::Int(length)) => {
            let length = within_limit(length.max(0) as usize)?;
            let padding = third.chars().cycle().take(length.saturating_sub(text.chars().count()));
            padding.chain(text.chars().take(length)).collect()
        }
        (Op::Replace, Value::String("")) => text.to_owned(),
        (Op::Replace, _) => {
            within_limit(text.matches(second).count().saturating_mul(third.len()))?;
            text.replace(second, third)
        }
        (Op::ReplacePrefix, _) => {
            text.strip_prefix(second).map_or_else(|| text.to_owned(), |rest| [third, rest].concat())
        }
        (Op::ReplaceSuffix, _) => {
            text.strip_suffix(second).map_or_else(|| text.to_owned(), |rest| [rest, third].concat())
        }
        (Op::Translate, _) => text.chars().filter_map(|character| translated(character, second, third)).collect(),
        (Op::SubstringIndex, _) => {
            let Value::Int(count) = values[2] else { return Err(misplaced()) };
            substring_index(text, second, count).to_owned()
        }
        _ => return Err(misplaced()),
    };
    within_limit(result.len())?;
    Ok(Datum::Text(result.into()))
}

/// Spark marks a character that is to go with U+0000, so one that is to become U+0000 goes too.
fn translated(character: char, old: &str, new: &str) -> Option<char> {
    match old.chars().position(|own| own == character) {
        Some(at) => new.chars().nth(at).filter(|&new| new != '\0'),
        None => Some(character),
    }
}

/// What stands before the delimiter's nth place, or with a negative count, after its nth place from the end. As in
/// Spark, the places may overlap.
fn substring_index<'a>(text: &'a str, delimiter: &str, count: i32) -> &'a str {
    let Some(skipped) = (count.unsigned_abs() as usize).checked_sub(1).filter(|_| !delimiter.is_empty()) else {
        return "";
    };
    let mut places = text.char_indices().map(|(at, _)| at).filter(|&at| text[at..].starts_with(delimiter));
    if count > 0 {
        places.nth(skipped).map_or(text, |at| &text[..at])
    } else {
        places.nth_back(skipped).map_or(text, |at| &text[at + delimiter.len()..])
    }
}

pub(super) fn within_limit(bytes: usize) -> Result<usize> {
    if bytes <= MAX_TEXT_BYTES {
        Ok(bytes)
    } else {
        Err(Error::new(Code::LimitExceeded, "A computed text is over the limit of 1 MiB."))
    }
}

/// `%` is any text and `_` any one character; a backslash takes either literally.
fn is_like(text: &str, pattern: &str) -> Result<bool> {
    let mut pieces: Vec<Vec<Option<char>>> = vec![Vec::new()];
    let mut characters = pattern.chars();
    while let Some(character) = characters.next() {
        let wanted = match character {
            '%' => {
                pieces.push(Vec::new());
                continue;
            }
            '_' => None,
            '\\' => Some(characters.next().filter(|next| matches!(next, '%' | '_' | '\\')).ok_or_else(|| {
                Error::new(Code::InvalidFormat, "In a LIKE pattern, a backslash must come before %, _ or a backslash.")
            })?),
            plain => Some(plain),
        };
        pieces.last_mut().into_iter().for_each(|piece| piece.push(wanted));
    }
    let text: Vec<char> = text.chars().collect();
    let fits = |piece: &[Option<char>], at: usize| {
        text.get(at..at + piece.len())
            .is_some_and(|part| part.iter().zip(piece).all(|(&c, wanted)| wanted.is_none_or(|w| w == c)))
    };
    let [first, middle @ .., last] = &pieces[..] else {
        return Ok(text.len() == pieces[0].len() && fits(&pieces[0], 0));
    };
    let after = |from: usize, piece: &Vec<_>| Some((from..=text.len()).find(|&at| fits(piece, at))? + piece.len());
    let end = middle.iter().try_fold(first.len(), after);
    Ok(fits(first, 0) && end.is_some_and(|end| end + last.len() <= text.len() && fits(last, text.len() - last.len())))
}
