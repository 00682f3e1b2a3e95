use joinlens_core::{Code, DataType, Error, ParseFailure, Result, Value, parse, widen_value};

use super::decimal::out_of_range;
use super::number::integer;
use super::{Decimal, misplaced};
use crate::Datum;

const MICROS_PER_DAY: i64 = 86_400_000_000;

/// Fails as Spark's analyser does for a cast between these types.
pub fn can_cast(from: DataType, to: DataType) -> Result<()> {
    use DataType::{Boolean, Date, String, Timestamp, Void};
    let number_like = |data_type: DataType| data_type.is_numeric() || data_type == Boolean;
    let code = match (from, to) {
        (Void | String, _) | (_, String) | (Date | Timestamp, Date | Timestamp) => return Ok(()),
        _ if number_like(from) && number_like(to) => return Ok(()),
        (Timestamp, other) | (other, Timestamp) if other.is_numeric() => {
            return Err(Error::new(Code::Unsupported, format!("JoinLens does not cast {from} to {to}.")));
        }
        (Date, other) | (other, Date) if other.is_numeric() => Code::CastWithFuncSuggestion,
        (Date, Boolean) | (Timestamp, Boolean) | (Boolean, Timestamp) => Code::CastWithConfSuggestion,
        _ => Code::CastWithoutSuggestion,
    };
    Err(Error::new(code, format!("Spark cannot cast {from} to {to}.")))
}

pub(crate) fn cast(value: Value<'_>, to: DataType) -> Result<Datum<'static>> {
    let overflow = || Error::new(Code::CastOverflow, format!("{value} does not fit {to}. Use try_cast to get NULL."));
    Ok(Datum::owned(match (value, to) {
        (Value::Null, _) => Value::Null,
        (_, DataType::String) => return Ok(Datum::Text(value.to_string().into())),
        (Value::String(text), _) => parse(text, to).map_err(|failure| text_error(failure, text, to))?,
        (Value::Timestamp(micros), DataType::Date) => Value::Date(micros.div_euclid(MICROS_PER_DAY) as i32),
        (Value::Boolean(truth), DataType::Double) => Value::Double(u8::from(truth).into()),
        (_, DataType::Double | DataType::Date | DataType::Timestamp) | (Value::Int(_), DataType::BigInt) => {
            widen_value(value, to)?
        }
        (Value::Double(number), DataType::Boolean) => Value::Boolean(number != 0.0),
        // The greatest bigint is 2^63 as a double, and Spark lets that through.
        (Value::Double(number), DataType::Int | DataType::BigInt) => {
            (number.abs() <= i64::MAX as f64).then(|| integer(number as i64, to)).flatten().ok_or_else(overflow)?
        }
        (Value::Double(number), _) if !number.is_finite() => Value::Null,
        _ => {
            let exact = Decimal::of(value).ok_or_else(misplaced)?;
            match to {
                DataType::Boolean => Value::Boolean(!exact.is_zero()),
                DataType::Decimal { .. } => exact.fit(to)?,
                _ => integer(exact.truncated(), to).ok_or_else(overflow)?,
            }
        }
    }))
}

fn text_error(failure: ParseFailure, text: &str, to: DataType) -> Error {
    let widest = DataType::Decimal { precision: 38, scale: 0 };
    if matches!(to, DataType::Decimal { .. }) && parse(text, widest).is_ok() {
        return out_of_range(to);
    }
    let mut error = failure.error(text, to);
    if failure == ParseFailure::Invalid {
        error.message += " Clean the value, or use try_cast to get NULL for it.";
    }
    error
}
