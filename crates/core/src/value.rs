use std::fmt;

use chrono::{Datelike, NaiveDate};

use crate::double::write_double;

pub(crate) const MICROS_PER_SECOND: i64 = 1_000_000;
pub(crate) const MICROS_PER_DAY: i64 = 86_400 * MICROS_PER_SECOND;
/// In 400 years.
pub(crate) const CYCLE_DAYS: i32 = 146_097;

/// One cell. It prints as Spark casts it to a string.
///
/// ```
/// use joinlens_core::Value;
///
/// assert_eq!(Value::Double(149.0).to_string(), "149.0");
/// assert_eq!(Value::Double(1e7).to_string(), "1.0E7");
/// assert_eq!(Value::Decimal { unscaled: -50, scale: 2 }.to_string(), "-0.50");
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Value<'a> {
    /// No value, in a column of any type.
    Null,
    /// An `int`.
    Int(i32),
    /// A `bigint`.
    BigInt(i64),
    /// A `double`. NaN is a value, not NULL.
    Double(f64),
    /// A `decimal`: `unscaled / 10^scale`.
    Decimal {
        /// The digits, without the point.
        unscaled: i128,
        /// How many of them follow the point.
        scale: u8,
    },
    /// A `string`.
    String(&'a str),
    /// A `boolean`.
    Boolean(bool),
    /// Days since 1970-01-01.
    Date(i32),
    /// Microseconds since 1970-01-01 00:00:00 UTC.
    Timestamp(i64),
}

impl<'a> Value<'a> {
    /// The text of a `string`, or `None` for any other value.
    pub fn as_str(self) -> Option<&'a str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    /// The value as text, or `None` for NULL.
    pub fn text(self) -> Option<String> {
        (self != Value::Null).then(|| self.to_string())
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Null => f.write_str("NULL"),
            Self::Int(number) => write!(f, "{number}"),
            Self::BigInt(number) => write!(f, "{number}"),
            Self::Double(number) => write_double(f, number),
            Self::Decimal { unscaled, scale } => write_decimal(f, unscaled, scale.into()),
            Self::String(text) => f.write_str(text),
            Self::Boolean(truth) => write!(f, "{truth}"),
            Self::Date(days) => write_date(f, days),
            Self::Timestamp(micros) => write_timestamp(f, micros),
        }
    }
}

fn write_decimal(f: &mut fmt::Formatter<'_>, unscaled: i128, scale: usize) -> fmt::Result {
    let digits = format!("{:0width$}", unscaled.unsigned_abs(), width = scale + 1);
    let (whole, fraction) = digits.split_at(digits.len() - scale);
    write!(f, "{}{whole}{}{fraction}", if unscaled < 0 { "-" } else { "" }, if scale > 0 { "." } else { "" })
}

fn write_date(f: &mut fmt::Formatter<'_>, days: i32) -> fmt::Result {
    // The calendar repeats every 400 years, which brings any day into chrono's range.
    let date = NaiveDate::from_epoch_days(days.rem_euclid(CYCLE_DAYS)).unwrap_or_default();
    let year = date.year() + 400 * days.div_euclid(CYCLE_DAYS);
    let sign = match year {
        ..0 => "-",
        0..10_000 => "",
        _ => "+",
    };
    write!(f, "{sign}{:04}-{:02}-{:02}", year.abs(), date.month(), date.day())
}

fn write_timestamp(f: &mut fmt::Formatter<'_>, micros: i64) -> fmt::Result {
    write_date(f, micros.div_euclid(MICROS_PER_DAY) as i32)?;
    let seconds = micros.rem_euclid(MICROS_PER_DAY) / MICROS_PER_SECOND;
    write!(f, " {:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)?;
    match micros.rem_euclid(MICROS_PER_SECOND) {
        0 => Ok(()),
        fraction => f.write_str(format!(".{fraction:06}").trim_end_matches('0')),
    }
}
