use std::ops::RangeInclusive;

use chrono::NaiveDate;

use super::ParseFailure::{self, Invalid, Unsupported};
use super::split_sign;
use crate::value::{CYCLE_DAYS, MICROS_PER_DAY, MICROS_PER_SECOND};

/// `yyyy[-m[-d[ anything]]]`, as days since 1970.
pub(super) fn date(text: &str) -> Result<i32, ParseFailure> {
    split_day(text, 7).map(|(days, _)| days)
}

/// `yyyy[-m[-d[ h[:m[:s[.fraction][zone]]]]]]`, as microseconds since 1970.
pub(super) fn timestamp(text: &str) -> Result<i64, ParseFailure> {
    let mut after_hour = text;
    let time_only = matches!(text.as_bytes(), [b'T', b'0'..=b'9', ..])
        || take_number(&mut after_hour, 1..=2).is_ok() && after_hour.starts_with(':');
    if time_only {
        return Err(Unsupported);
    }
    let (days, time) = split_day(text, 6)?;
    let micros = i128::from(days) * i128::from(MICROS_PER_DAY) + i128::from(time.map_or(Ok(0), time_of_day)?);
    micros.try_into().map_err(|_| Invalid)
}

/// The day, and what follows it after a space or a T.
fn split_day(text: &str, max_year_digits: usize) -> Result<(i32, Option<&str>), ParseFailure> {
    let (negative, mut text) = split_sign(text);
    let year = take_number(&mut text, 4..=max_year_digits)? as i32;
    let (month, day) = (take_part(&mut text, '-')?, take_part(&mut text, '-')?);
    let rest = text.strip_prefix([' ', 'T']).filter(|_| day.is_some());
    if rest.is_none() && !text.is_empty() {
        return Err(Invalid);
    }
    // The calendar repeats every 400 years, which brings any year into chrono's range.
    let year = if negative { -year } else { year };
    let date = NaiveDate::from_ymd_opt(year.rem_euclid(400), month.unwrap_or(1), day.unwrap_or(1)).ok_or(Invalid)?;
    let days = i64::from(date.to_epoch_days()) + i64::from(year.div_euclid(400)) * i64::from(CYCLE_DAYS);
    Ok((days.try_into().map_err(|_| Invalid)?, rest))
}

/// Microseconds after midnight UTC; a zone can move them outside the day.
fn time_of_day(mut rest: &str) -> Result<i64, ParseFailure> {
    let hour = take_number(&mut rest, 1..=2)?;
    let minute = take_part(&mut rest, ':')?.unwrap_or(0);
    let second = take_part(&mut rest, ':')?.or(rest.is_empty().then_some(0)).ok_or(Invalid)?;
    if hour > 23 || minute > 59 || second > 59 {
        return Err(Invalid);
    }
    let (fraction, zone) = rest.strip_prefix('.').map_or(("", rest), split_digits);
    let micros = fraction.bytes().chain([b'0'; 6]).take(6).fold(0, |sum, digit| sum * 10 + i64::from(digit - b'0'));
    Ok((i64::from(hour * 3600 + minute * 60 + second) - zone_seconds(zone.trim_ascii())?) * MICROS_PER_SECOND + micros)
}

fn zone_seconds(zone: &str) -> Result<i64, ParseFailure> {
    if matches!(zone, "" | "Z" | "UTC" | "GMT") {
        return Ok(0);
    }
    let (negative, offset) = split_sign(zone);
    if offset.len() == zone.len() {
        return Err(if zone.starts_with(|c: char| c.is_ascii_alphabetic()) { Unsupported } else { Invalid });
    }
    let (hours, minutes) = match offset.split_once(':') {
        Some(parts) => parts,
        None if offset.len() <= 2 => (offset, "00"),
        None => offset.split_at_checked(2).ok_or(Invalid)?,
    };
    let (hours, minutes) = (field(hours, 1..=2)?, field(minutes, 2..=2).map_err(|_| Unsupported)?);
    let seconds = i64::from(hours * 3600 + minutes * 60);
    if minutes > 59 || seconds > 18 * 3600 {
        return Err(Invalid);
    }
    Ok(if negative { -seconds } else { seconds })
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// Takes all the digits at the start.
#[inline]
fn take_number(text: &mut &str, length: RangeInclusive<usize>) -> Result<u32, ParseFailure> {
    let (mut count, mut number) = (0, 0_u32);
    for digit in text.bytes().take_while(u8::is_ascii_digit) {
        (count, number) = (count + 1, number.wrapping_mul(10).wrapping_add(u32::from(digit - b'0')));
    }
    *text = &text[count..];
    length.contains(&count).then_some(number).ok_or(Invalid)
}

/// Takes the mark and one or two digits, if the mark comes next.
#[inline]
fn take_part(text: &mut &str, mark: char) -> Result<Option<u32>, ParseFailure> {
    let Some(rest) = text.strip_prefix(mark) else { return Ok(None) };
    *text = rest;
    take_number(text, 1..=2).map(Some)
}

fn field(mut digits: &str, length: RangeInclusive<usize>) -> Result<u32, ParseFailure> {
    take_number(&mut digits, length).ok().filter(|_| digits.is_empty()).ok_or(Invalid)
}
