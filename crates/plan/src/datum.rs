use std::cmp::Ordering;
use std::rc::Rc;

use joinlens_core::{Value, canonical};

/// A value that may own its text.
#[derive(Debug, Clone)]
pub enum Datum<'a> {
    Plain(Value<'a>),
    Text(Rc<str>),
}

impl Datum<'_> {
    pub const NULL: Datum<'static> = Datum::Plain(Value::Null);

    pub fn value(&self) -> Value<'_> {
        match self {
            Self::Plain(value) => *value,
            Self::Text(text) => Value::String(text),
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Plain(Value::Null))
    }

    pub fn owned(value: Value<'_>) -> Datum<'static> {
        Datum::Plain(match value {
            Value::String(text) => return Datum::Text(text.into()),
            Value::Null => Value::Null,
            Value::Int(number) => Value::Int(number),
            Value::BigInt(number) => Value::BigInt(number),
            Value::Double(number) => Value::Double(number),
            Value::Decimal { unscaled, scale } => Value::Decimal { unscaled, scale },
            Value::Boolean(truth) => Value::Boolean(truth),
            Value::Date(days) => Value::Date(days),
            Value::Timestamp(micros) => Value::Timestamp(micros),
        })
    }
}

impl PartialEq for Datum<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self.value(), other.value()) {
            (Value::Double(a), Value::Double(b)) => a.to_bits() == b.to_bits(),
            (a, b) => a == b,
        }
    }
}

/// Spark's order of two values of one type: NULL first, NaN last, -0.0 equal to 0.0, text by code point.
pub fn compare(a: Value<'_>, b: Value<'_>) -> Ordering {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) | (Value::Date(a), Value::Date(b)) => a.cmp(&b),
        (Value::BigInt(a), Value::BigInt(b)) | (Value::Timestamp(a), Value::Timestamp(b)) => a.cmp(&b),
        (Value::Double(a), Value::Double(b)) => canonical(a).total_cmp(&canonical(b)),
        (Value::Decimal { unscaled: a, .. }, Value::Decimal { unscaled: b, .. }) => a.cmp(&b),
        (Value::String(a), Value::String(b)) => a.cmp(b),
        (Value::Boolean(a), Value::Boolean(b)) => a.cmp(&b),
        _ => (a != Value::Null).cmp(&(b != Value::Null)),
    }
}
