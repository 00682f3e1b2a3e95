use std::fmt;
use std::str::FromStr;

use crate::{Code, Error};

pub(crate) const MAX_PRECISION: u8 = 38;

/// A column's type. It prints and parses as Spark's name for it.
///
/// ```
/// use joinlens_core::DataType;
///
/// assert_eq!("long".parse(), Ok(DataType::BigInt));
/// assert_eq!(DataType::Decimal { precision: 10, scale: 2 }.to_string(), "decimal(10,2)");
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(into = "String", try_from = "String"))]
pub enum DataType {
    /// A 32-bit integer.
    Int,
    /// A 64-bit integer.
    BigInt,
    /// A 64-bit floating-point number.
    Double,
    /// An exact number.
    Decimal {
        /// Digits in all, from 1 to 38.
        precision: u8,
        /// Digits after the point, at most `precision`.
        scale: u8,
    },
    /// Text, compared byte for byte.
    String,
    /// True or false.
    Boolean,
    /// A day of the proleptic Gregorian calendar.
    Date,
    /// An instant, to the microsecond.
    Timestamp,
    /// The type of a bare NULL in code. No table is loaded with it.
    Void,
}

impl DataType {
    /// The decimal type with these digits, if Spark has one.
    pub fn decimal(precision: usize, scale: usize) -> Option<Self> {
        ((1..=usize::from(MAX_PRECISION)).contains(&precision) && scale <= precision)
            .then_some(Self::Decimal { precision: precision as u8, scale: scale as u8 })
    }

    /// Whether the values are numbers.
    pub fn is_numeric(self) -> bool {
        matches!(self, Self::Int | Self::BigInt | Self::Double | Self::Decimal { .. })
    }
}

impl fmt::Display for DataType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Int => "int",
            Self::BigInt => "bigint",
            Self::Double => "double",
            Self::Decimal { precision, scale } => return write!(f, "decimal({precision},{scale})"),
            Self::String => "string",
            Self::Boolean => "boolean",
            Self::Date => "date",
            Self::Timestamp => "timestamp",
            Self::Void => "void",
        })
    }
}

impl FromStr for DataType {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let known = match name.trim().to_ascii_lowercase().as_str() {
            "int" | "integer" => Some(Self::Int),
            "bigint" | "long" => Some(Self::BigInt),
            "double" => Some(Self::Double),
            "decimal" => Self::decimal(10, 0),
            "string" => Some(Self::String),
            "boolean" => Some(Self::Boolean),
            "date" => Some(Self::Date),
            "timestamp" => Some(Self::Timestamp),
            other => parse_decimal_type(other),
        };
        known.ok_or_else(|| {
            let types = "int, bigint, double, decimal(p,s) with up to 38 digits, string, boolean, date and timestamp";
            Error::new(Code::Unsupported, format!("“{name}” is not a type that JoinLens has. It has {types}."))
        })
    }
}

fn parse_decimal_type(name: &str) -> Option<DataType> {
    let digits = name.strip_prefix("decimal")?.trim_start().strip_prefix('(')?.strip_suffix(')')?;
    let (precision, scale) = digits.split_once(',').unwrap_or((digits, "0"));
    DataType::decimal(precision.trim().parse().ok()?, scale.trim().parse().ok()?)
}

impl From<DataType> for String {
    fn from(data_type: DataType) -> Self {
        data_type.to_string()
    }
}

impl TryFrom<String> for DataType {
    type Error = Error;

    fn try_from(name: String) -> Result<Self, Error> {
        // Nobody can choose this type, but a file's column of only NULLs has it.
        if name == Self::Void.to_string() { Ok(Self::Void) } else { name.parse() }
    }
}
