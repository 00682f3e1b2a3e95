//! Values that lie end to end, with no NULLs, as a column of what they mean.

use std::fmt::Write;
use std::ops::Range;

use joinlens_core::{Column, DataType, Error, Result, Value};
use num_bigint::BigInt;
use parquet::basic::Type;
use parquet::schema::types::ColumnDescriptor;

use super::calendar::{MICROS_PER_DAY, rebased_day, rebased_micros};
use super::meaning::Meaning;
use super::page::cut_short;
use super::unreadable;

/// 1970-01-01 as INT96 counts days.
const INT96_EPOCH: i64 = 2_440_588;

pub fn decode(bytes: &[u8], count: usize, column: &ColumnDescriptor, meaning: Meaning) -> Result<Column> {
    match column.physical_type() {
        _ if meaning == Meaning::Plain(DataType::Void) => Ok(Column::nulls(DataType::Void, count)),
        Type::BOOLEAN => {
            let bits = bytes.get(..count.div_ceil(8)).ok_or_else(cut_short)?;
            integers((0..count).map(|at| (bits[at / 8] >> (at % 8) & 1).into()), meaning)
        }
        Type::INT32 => integers(fixed(bytes, count)?.map(|bytes| i32::from_le_bytes(bytes).into()), meaning),
        Type::INT64 => integers(fixed(bytes, count)?.map(i64::from_le_bytes), meaning),
        Type::INT96 => instants(fixed(bytes, count)?.map(int96), meaning),
        Type::FLOAT if meaning == Meaning::ShortFloat => Ok(short_floats(fixed(bytes, count)?.map(f32::from_le_bytes))),
        Type::FLOAT => Ok(doubles(fixed(bytes, count)?.map(|bytes| f32::from_le_bytes(bytes).into()))),
        Type::DOUBLE => Ok(doubles(fixed(bytes, count)?.map(f64::from_le_bytes))),
        Type::FIXED_LEN_BYTE_ARRAY => {
            let width = column.type_length().unsigned_abs() as usize;
            let bytes = count.checked_mul(width).and_then(|end| bytes.get(..end)).ok_or_else(cut_short)?;
            binaries((0..count).map(|at| &bytes[at * width..][..width]), meaning)
        }
        Type::BYTE_ARRAY => {
            let cells = cells(bytes, count).ok_or_else(cut_short)?;
            let as_text = if meaning == Meaning::Plain(DataType::String) { all_text(bytes, &cells) } else { None };
            as_text.map_or_else(|| binaries(cells.into_iter().map(|cell| &bytes[cell]), meaning), Ok)
        }
    }
}

fn fixed<const N: usize>(bytes: &[u8], count: usize) -> Result<impl Iterator<Item = [u8; N]> + Clone> {
    Ok(bytes.as_chunks().0.get(..count).ok_or_else(cut_short)?.iter().copied())
}

/// Where each value is. Its length stands before it.
fn cells(bytes: &[u8], count: usize) -> Option<Vec<Range<usize>>> {
    let mut cells = Vec::with_capacity(count.min(bytes.len() / 4));
    let mut end = 0;
    for _ in 0..count {
        let length = u32::from_le_bytes(*bytes.get(end..)?.first_chunk()?) as usize;
        let start = end + 4;
        end = start.checked_add(length)?;
        cells.push(start..end);
    }
    (end <= bytes.len()).then_some(cells)
}

/// Short lengths are ASCII, so a page of text is mostly valid UTF-8 as a whole, and is checked at once.
fn all_text(bytes: &[u8], cells: &[Range<usize>]) -> Option<Column> {
    let page = str::from_utf8(bytes).ok()?;
    if !cells.iter().all(|cell| page.is_char_boundary(cell.start) && page.is_char_boundary(cell.end)) {
        return None;
    }
    let mut column = Column::new(DataType::String);
    column.reserve_text(page.len() - 4 * cells.len() + 16);
    column.extend_texts(page, cells.iter().cloned().map(Some));
    Some(column)
}

fn words(data_type: DataType, words: impl Iterator<Item = i64> + Clone) -> Column {
    let mut column = Column::new(data_type);
    column.extend_words(words);
    column
}

fn doubles(numbers: impl Iterator<Item = f64> + Clone) -> Column {
    words(DataType::Double, numbers.map(|number| number.to_bits() as i64))
}

fn texts(texts: impl Iterator<Item = impl AsRef<str>>) -> Column {
    let mut column = Column::new(DataType::String);
    for text in texts {
        column.push(Value::String(text.as_ref()));
    }
    column
}

fn decimals(unscaled: impl Iterator<Item = i128>, data_type: DataType, scale: usize) -> Column {
    Column::from_values(data_type, unscaled.map(|unscaled| Value::Decimal { unscaled, scale: scale as u8 }))
}

fn short_floats(floats: impl Iterator<Item = f32>) -> Column {
    let mut digits = zmij::Buffer::new();
    let value = |float: f32| Value::Double(digits.format(float).parse().unwrap_or(float.into()));
    Column::from_values(DataType::Double, floats.map(value))
}

fn misfit() -> Error {
    unreadable("a column's values do not fit its type")
}

pub fn integers(numbers: impl Iterator<Item = i64> + Clone, meaning: Meaning) -> Result<Column> {
    let data_type = meaning.data_type();
    Ok(match meaning {
        Meaning::Plain(DataType::Boolean | DataType::Int | DataType::BigInt | DataType::Date) => {
            words(data_type, numbers)
        }
        Meaning::Unsigned32 => words(data_type, numbers.map(|number| (number as u32).into())),
        Meaning::Unsigned64 => decimals(numbers.map(|number| (number as u64).into()), data_type, 0),
        Meaning::Decimal { scale, .. } if data_type != DataType::String => {
            decimals(numbers.map(i128::from), data_type, scale)
        }
        Meaning::JulianDate => words(data_type, numbers.map(rebased_day)),
        Meaning::TimeOfDay { unit } => texts(numbers.map(|number| time_of_day(number.saturating_mul(unit)))),
        Meaning::Instant { unit: unit @ 1000.., .. } => {
            instants(numbers.map(move |number| (number.saturating_mul(unit / 1000), 0)), meaning)?
        }
        _ => instants(numbers.map(|nanos| (nanos.div_euclid(1000), nanos.rem_euclid(1000))), meaning)?,
    })
}

/// Nanoseconds into a day, and then the day. Spark writes and reads the farthest times by wrapping round.
fn int96([time @ .., a, b, c, d]: [u8; 12]) -> (i64, i64) {
    let nanos = i64::from_le_bytes(time);
    let day = i64::from(i32::from_le_bytes([a, b, c, d])) - INT96_EPOCH;
    (day.wrapping_mul(MICROS_PER_DAY).wrapping_add(nanos.div_euclid(1000)), nanos.rem_euclid(1000))
}

/// From microseconds since 1970, each with the nanoseconds that are left over.
fn instants(times: impl Iterator<Item = (i64, i64)> + Clone, meaning: Meaning) -> Result<Column> {
    let data_type = meaning.data_type();
    Ok(match meaning {
        Meaning::Instant { is_julian: false, .. } => words(data_type, times.map(|(micros, _)| micros)),
        Meaning::Instant { is_julian: true, .. } => words(data_type, times.map(|(micros, _)| rebased_micros(micros))),
        Meaning::Nanoseconds => words(data_type, times.map(|(_, nanos)| nanos)),
        Meaning::FineInstant => texts(times.map(|(micros, nanos)| instant_text(micros, nanos))),
        _ => return Err(misfit()),
    })
}

fn instant_text(micros: i64, nanos: i64) -> String {
    let second = Value::Timestamp(micros.div_euclid(1_000_000).saturating_mul(1_000_000));
    let fraction = format!(".{:06}{nanos:03}", micros.rem_euclid(1_000_000));
    format!("{second}{}", fraction.trim_end_matches('0').trim_end_matches('.'))
}

fn time_of_day(nanos: i64) -> String {
    instant_text(nanos.div_euclid(1000), nanos.rem_euclid(1000)).split_off("1970-01-01 ".len())
}

fn binaries<'a>(cells: impl Iterator<Item = &'a [u8]> + Clone, meaning: Meaning) -> Result<Column> {
    Ok(match (meaning, meaning.data_type()) {
        (Meaning::Decimal { scale, .. }, DataType::String) => texts(cells.map(|cell| long_decimal(cell, scale))),
        (Meaning::Decimal { scale, .. }, data_type) => {
            let unscaled: Option<Vec<i128>> = cells.map(big_endian).collect();
            decimals(unscaled.ok_or_else(misfit)?.into_iter(), data_type, scale)
        }
        (Meaning::Float16, _) => {
            let half = |cell: &[u8]| half::f16::from_le_bytes(cell.try_into().unwrap_or_default()).to_f64();
            doubles(cells.map(half))
        }
        (Meaning::Plain(DataType::String), _) => {
            texts(cells.map(|cell| str::from_utf8(cell).map_or_else(|_| hex(cell).into(), std::borrow::Cow::from)))
        }
        (Meaning::Uuid, _) => texts(cells.map(uuid)),
        (Meaning::Bytes, _) => texts(cells.map(hex)),
        _ => return Err(misfit()),
    })
}

fn big_endian(bytes: &[u8]) -> Option<i128> {
    let Some(padding) = 16_usize.checked_sub(bytes.len()) else {
        return BigInt::from_signed_bytes_be(bytes).try_into().ok();
    };
    let mut padded = [if bytes.first().is_some_and(|&byte| byte >= 0x80) { 0xff } else { 0 }; 16];
    padded[padding..].copy_from_slice(bytes);
    Some(i128::from_be_bytes(padded))
}

/// One with more than Spark's 38 digits.
fn long_decimal(bytes: &[u8], scale: usize) -> String {
    let unscaled = BigInt::from_signed_bytes_be(bytes);
    let digits = format!("{:0>width$}", unscaled.magnitude().to_string(), width = scale + 1);
    let (whole, fraction) = digits.split_at(digits.len() - scale);
    format!("{}{whole}{}{fraction}", if unscaled < BigInt::ZERO { "-" } else { "" }, if scale > 0 { "." } else { "" })
}

fn hex(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(2 * bytes.len());
    for byte in bytes {
        write!(text, "{byte:02x}").expect("writing to a String succeeds");
    }
    text
}

fn uuid(bytes: &[u8]) -> String {
    match bytes.len() {
        16 => [0..4, 4..6, 6..8, 8..10, 10..16].map(|part| hex(&bytes[part])).join("-"),
        _ => hex(bytes),
    }
}
