//! The commonest numbers, read eight digits at a time.

use std::ops::Range;

use joinlens_core::{Column, DataType, Value};

const ONES: u64 = u64::MAX / 255;

/// The value of up to eight digits that end at `end`, if they are digits.
#[inline]
fn digits(bytes: &[u8], end: usize, count: usize) -> Option<u64> {
    let word = match bytes[..end].last_chunk::<8>() {
        Some(&last) => u64::from_le_bytes(last),
        None => bytes[..end].iter().fold(0, |word, &byte| word >> 8 | u64::from(byte) << 56),
    };
    let values = (word ^ (ONES * u64::from(b'0'))) & (u64::MAX << (64 - 8 * count));
    let pairs = (values.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    ((values.wrapping_add(ONES * 0x76) | values) & (ONES * 0x80) == 0)
        .then_some(fours.wrapping_mul(10_000 << 32 | 1) >> 32)
}

/// The value of 1 to 18 digits.
#[inline(always)]
fn unsigned(bytes: &[u8], cell: Range<usize>) -> Option<u64> {
    match cell.len() {
        count @ 1..=8 => digits(bytes, cell.end, count),
        count @ 9..=16 => Some(digits(bytes, cell.end - 8, count - 8)? * 100_000_000 + digits(bytes, cell.end, 8)?),
        17..=18 => bytes[cell]
            .iter()
            .try_fold(0, |number, byte| byte.is_ascii_digit().then(|| number * 10 + u64::from(byte - b'0'))),
        _ => None,
    }
}

/// A whole number that prints as this very text: no plus, no leading zero, no `-0`.
#[inline(always)]
pub(crate) fn whole_number(bytes: &[u8], cell: Range<usize>) -> Option<i64> {
    let is_negative = *bytes.get(cell.start)? == b'-';
    let start = cell.start + usize::from(is_negative);
    let number = unsigned(bytes, start..cell.end)? as i64;
    (bytes[start] != b'0' || cell.len() == 1).then_some(if is_negative { -number } else { number })
}

/// A number of at most 15 digits with no exponent or leading zero, as its digits and the places after its point.
/// The sign is left to the caller.
#[inline]
fn short_number(bytes: &[u8], cell: Range<usize>, likely_places: usize) -> Option<(u64, usize)> {
    let start = cell.start + usize::from(*bytes.get(cell.start)? == b'-');
    let likely = cell.end.checked_sub(likely_places + 1).filter(|&point| point >= start && bytes[point] == b'.');
    let point = likely.or_else(|| Some(start + bytes.get(start..cell.end)?.iter().position(|&byte| byte == b'.')?));
    let (whole, places) = (start..point.unwrap_or(cell.end), point.map_or(0, |point| cell.end - point - 1));
    let fraction = point.map_or(Some(0), |point| unsigned(bytes, point + 1..cell.end))?;
    let number = unsigned(bytes, whole.clone())?;
    (whole.len() + places <= 15 && (bytes[start] != b'0' || whole.len() == 1))
        .then(|| (number * POWERS[places] + fraction, places))
}

const POWERS: [u64; 16] = {
    let (mut powers, mut at) = ([1; 16], 1);
    while at < 16 {
        powers[at] = powers[at - 1] * 10;
        at += 1;
    }
    powers
};

/// A text column of short numbers, NULL and `NA`, with the type that `infer_type` gives it. `None` for any other.
pub(crate) fn short_numbers(texts: &Column) -> Option<Column> {
    let (text, ends) = texts.text_parts()?;
    let (bytes, mut start, mut places, mut batch) = (text.as_bytes(), 0, 0, Vec::with_capacity(1024));
    // Most columns of text show it in their first cell.
    ends.iter()
        .find(|&&end| end > 0)
        .filter(|&&end| short_number(bytes, 0..end, 0).is_some() || &bytes[..end] == b"NA")?;
    let data_type = if text.contains('.') { DataType::Double } else { DataType::BigInt };
    let (mut column, mut seen_places, mut is_padded) = (Column::new(data_type), 0_u32, false);
    let flush = |column: &mut Column, batch: &mut Vec<f64>| {
        if column.is_empty() && !batch.is_empty() {
            column.reserve(ends.len());
        }
        match data_type {
            DataType::Double => column.extend_doubles(batch),
            _ => column.extend_bigints(&batch.iter().map(|&number| number as i64).collect::<Vec<_>>()),
        }
        batch.clear();
    };
    for &end in ends {
        if let Some((digits, own)) = short_number(bytes, start..end, places) {
            // Both are exact as doubles, so their quotient is rounded once, as parsing would round it.
            let number = digits as i64 as f64 / POWERS[own] as i64 as f64;
            batch.push(if bytes[start] == b'-' { -number } else { number });
            (places, seen_places, is_padded) =
                (own, seen_places | 1 << own, is_padded | ((own > 1) & (bytes[end - 1] == b'0')));
            if batch.len() == 1024 {
                flush(&mut column, &mut batch);
            }
        } else if matches!(&bytes[start..end], b"" | b"NA") {
            flush(&mut column, &mut batch);
            column.push(Value::Null);
        } else {
            return None;
        }
        start = end;
    }
    flush(&mut column, &mut batch);
    column.shrink_to_fit();
    // `1.1` beside `1.10` needs a closer look.
    (seen_places != 0 && !(is_padded && (seen_places >> 1).count_ones() > 1)).then_some(column)
}
