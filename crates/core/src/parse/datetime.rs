use std::ops::RangeInclusive;

use chrono::{Datelike, NaiveDate};

use super::ParseFailure::{self, Invalid, Unsupported};
use super::{all_digits, split_sign};
use crate::value::{MICROS_PER_DAY, MICROS_PER_SECOND};

/// `yyyy[-m[-d[ anything]]]`, as days since 1970.
pub(super) fn date(text: &str) -> Result<i32, ParseFailure> {
    split_day(text, 7).map(|(days, _)| days)
}

/// `yyyy[-m[-d[ h[:m[:s[.fraction][zone]]]]]]`, as microseconds since 1970.
pub(super) fn timestamp(text: &str) -> Result<i64, ParseFailure> {
    let time_only = text.strip_prefix('T').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        || text.split_once(':').is_some_and(|(hour, _)| field(hour, 1..=2).is_ok());
    if time_only {
        return Err(Unsupported);
    }
    let (days, time) = split_day(text, 6)?;
    Ok(i64::from(days) * MICROS_PER_DAY + time.map_or(Ok(0), time_of_day)?)
}

/// The day, and what follows it after a space or a T.
fn split_day(text: &str, max_year_digits: usize) -> Result<(i32, Option<&str>), ParseFailure> {
    let (day, rest) = text.split_once([' ', 'T']).map_or((text, None), |(day, rest)| (day, Some(rest)));
    let (negative, day) = split_sign(day);
    let mut parts = day.splitn(3, '-');
    let year = field(parts.next().unwrap_or_default(), 4..=max_year_digits)? as i32;
    let (month, day) = (parts.next(), parts.next());
    if day.is_none() && rest.is_some() {
        return Err(Invalid);
    }
    let [month, day] = [month, day].map(|part| part.map_or(Ok(1), |digits| field(digits, 1..=2)));
    let (month, day) = (month?, day?);
    if year > NaiveDate::MAX.year() {
        return Err(Unsupported);
    }
    let date = NaiveDate::from_ymd_opt(if negative { -year } else { year }, month, day).ok_or(Invalid)?;
    Ok((date.to_epoch_days(), rest))
}

/// Microseconds after midnight UTC; a zone can move them outside the day.
fn time_of_day(text: &str) -> Result<i64, ParseFailure> {
    let mut parts = text.splitn(3, ':');
    let hour = field(parts.next().unwrap_or_default(), 1..=2)?;
    let minute = parts.next().map_or(Ok(0), |digits| field(digits, 1..=2))?;
    let (second, rest) = split_digits(parts.next().unwrap_or("0"));
    let second = field(second, 1..=2)?;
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

fn field(digits: &str, length: RangeInclusive<usize>) -> Result<u32, ParseFailure> {
    if length.contains(&digits.len()) && all_digits(digits) {
        digits.parse().map_err(|_| Invalid)
    } else {
        Err(Invalid)
    }
}
