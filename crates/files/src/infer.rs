//! Chooses a column's type so that no key changes: any doubt leaves the column as text.

use hashbrown::{HashMap, HashSet};
use joinlens_core::{DataType, parse};

use crate::is_missing;

/// The type of a column with these cells (NULLs left out), decided from all of them.
pub fn infer_type<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> DataType {
    let cells = cells.filter(|text| !is_missing(text, DataType::Double)).map(str::trim_ascii);
    if cells.clone().next().is_none() {
        DataType::String
    } else if cells.clone().all(|text| text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false")) {
        DataType::Boolean
    } else if cells.clone().all(is_date) {
        DataType::Date
    } else if cells.clone().all(|text| is_timestamp(text) || is_date(text)) {
        DataType::Timestamp
    } else {
        number_type(cells).unwrap_or(DataType::String)
    }
}

fn has_shape(text: &str, shape: &str) -> bool {
    let fits = |(byte, wanted): (u8, u8)| if wanted == b'9' { byte.is_ascii_digit() } else { byte == wanted };
    text.len() >= shape.len() && text.bytes().zip(shape.bytes()).all(fits)
}

fn is_date(text: &str) -> bool {
    text.len() == 10 && has_shape(text, "9999-99-99") && parse(text, DataType::Date).is_ok()
}

fn is_timestamp(text: &str) -> bool {
    has_timestamp_shape(text) && parse(text, DataType::Timestamp).is_ok()
}

/// Whether it starts with a date and a time in full, and has no digit finer than a microsecond.
pub(crate) fn has_timestamp_shape(text: &str) -> bool {
    // The point follows one or two digits of seconds.
    let fraction = text.bytes().skip(18).skip_while(|&byte| byte != b'.').skip(1);
    has_shape(text, if text.as_bytes().get(10) == Some(&b'T') { "9999-99-99T99:99" } else { "9999-99-99 99:99" })
        && fraction.take_while(u8::is_ascii_digit).skip(6).all(|digit| digit == b'0')
}

/// A number as programs write them: no plus, no leading zeros, digits after any point.
struct Number<'a> {
    whole: &'a str,
    fraction: &'a str,
    exponent: Option<&'a str>,
}

impl<'a> Number<'a> {
    fn split(text: &'a str) -> Option<Self> {
        let digits = |text: &'a str| text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
        let (whole, rest) = digits(text.strip_prefix('-').unwrap_or(text));
        let (fraction, rest) = match rest.strip_prefix('.') {
            Some(rest) => Some(digits(rest)).filter(|(fraction, _)| !fraction.is_empty())?,
            None => ("", rest),
        };
        let exponent = match rest {
            "" => None,
            _ => Some(rest.strip_prefix(['e', 'E']).filter(|exponent| exponent.parse::<i16>().is_ok())?),
        };
        let leading_zero = whole.len() > 1 && whole.starts_with('0');
        (!leading_zero && whole.len() + fraction.len() > 0).then_some(Self { whole, fraction, exponent })
    }

    /// Whether reading `text` as a double and printing it gives the same digits.
    fn survives_as_double(&self, text: &str) -> bool {
        if self.exponent.is_none() && self.whole.len() + self.fraction.len() <= 15 {
            return true;
        }
        let digits = [self.whole, self.fraction].concat();
        let digits = digits.trim_matches('0');
        let printed_digits = |printed: String| printed.split('e').next().unwrap_or_default().replace('.', "");
        let number = text.parse::<f64>().unwrap_or(f64::NAN).abs();
        // The shortest digits, or the 17 and more with which C programs write any double. Not for integers: ids.
        digits == printed_digits(format!("{number:e}")).trim_matches('0')
            || (self.exponent.is_some() || !self.fraction.is_empty())
                && digits.len() >= 17
                && digits == printed_digits(format!("{number:.*e}", (digits.len() - 1).min(800)))
    }
}

fn number_type<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> Option<DataType> {
    let (mut whole, mut scale) = (1, 0);
    let (mut fits_bigint, mut fits_double, mut needs_double) = (true, true, false);
    let (mut code_like, mut padded) = (false, false);
    for text in cells.clone() {
        let Some(number) = Number::split(text) else {
            let special = matches!(text, "NaN" | "nan")
                || matches!(text.strip_prefix('-').unwrap_or(text), "Infinity" | "Inf" | "inf");
            needs_double = special.then_some(true)?;
            continue;
        };
        whole = whole.max(number.whole.len());
        scale = scale.max(number.fraction.len());
        fits_bigint &= number.whole.len() < 19 || text.parse::<i64>().is_ok();
        fits_double = fits_double && number.survives_as_double(text);
        needs_double |= number.exponent.is_some();
        code_like |= number.exponent.is_some_and(|exponent| !exponent.starts_with(['+', '-']));
        padded |= number.exponent.is_none() && number.fraction.ends_with('0') && number.fraction != "0";
    }

    // `12E3` among whole numbers is a code, not twelve thousand.
    if (code_like && scale == 0) || (padded && padding_tells_apart(cells)) {
        None
    } else if scale == 0 && !needs_double {
        if fits_bigint { Some(DataType::BigInt) } else { DataType::decimal(whole, 0) }
    } else if fits_double {
        Some(DataType::Double)
    } else {
        DataType::decimal(whole + scale, scale).filter(|_| !needs_double)
    }
}

/// The different cells that are written as `3.10` is, with a fraction that ends in a zero. So many that they cannot be
/// codes give none.
pub fn padded_numbers<'a>(cells: impl Iterator<Item = &'a str>) -> Vec<String> {
    const MOST_CODES: usize = 5_000;
    let is_padded = |text: &&str| {
        text.ends_with('0')
            && Number::split(text)
                .is_some_and(|number| number.exponent.is_none() && number.fraction.contains(|digit| digit != '0'))
    };
    let mut padded = HashSet::new();
    for text in cells.map(str::trim_ascii).filter(is_padded) {
        if padded.insert(text) && padded.len() > MOST_CODES {
            return Vec::new();
        }
    }
    padded.into_iter().map(str::to_owned).collect()
}

/// Whether the column holds both `1.1` and `1.10`, as version numbers do: as numbers they would become one key.
fn padding_tells_apart<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    let mut fractions = cells.filter_map(|text| {
        let number = Number::split(text).filter(|number| number.exponent.is_none())?;
        number.fraction.contains(|digit| digit != '0').then_some((text.trim_end_matches('0'), number.fraction.len()))
    });
    let mut padded = HashMap::new();
    let is_padded = |&(short, places): &(&str, usize)| short.rsplit('.').next().is_some_and(|kept| kept.len() < places);
    padded.extend(fractions.clone().filter(is_padded));
    fractions.any(|(short, places)| padded.get(short).is_some_and(|&other| other != places))
}
