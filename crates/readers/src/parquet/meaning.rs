//! What a column's stored numbers or bytes stand for.

use joinlens_core::DataType;
use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type};
use parquet::schema::types::ColumnDescriptor;

use super::calendar::Calendar;

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    /// The stored value is this type's own.
    Plain(DataType),
    Unsigned32,
    Unsigned64,
    /// The number that a float prints as: 0.1, and not 0.10000000149.
    ShortFloat,
    Float16,
    Decimal {
        precision: usize,
        scale: usize,
    },
    /// A day of Spark's legacy calendar.
    JulianDate,
    Instant {
        /// In nanoseconds.
        unit: i64,
        is_julian: bool,
    },
    /// Nanoseconds as text, where a timestamp's microseconds would make two keys one.
    FineInstant,
    /// Only what an instant has beyond its microseconds.
    Nanoseconds,
    TimeOfDay {
        unit: i64,
    },
    Bytes,
    Uuid,
}

impl Meaning {
    pub fn of(column: &ColumnDescriptor, calendar: &Calendar, is_first_edition: bool) -> Self {
        use ConvertedType::*;
        let logical = column.logical_type_ref();
        let is_local = matches!(logical, Some(LogicalType::Timestamp(stamp)) if !stamp.is_adjusted_to_u_t_c);
        let instant = |unit| Self::Instant { unit, is_julian: calendar.is_julian && !is_local };
        match (logical, column.converted_type(), column.physical_type()) {
            (Some(LogicalType::Timestamp(stamp)), ..) if stamp.unit == TimeUnit::NANOS => instant(1),
            (Some(LogicalType::Time(time)), ..) if time.unit == TimeUnit::NANOS => Self::TimeOfDay { unit: 1 },
            (Some(LogicalType::Uuid), ..) => Self::Uuid,
            (Some(LogicalType::Float16), ..) if !is_first_edition => Self::Float16,
            (Some(LogicalType::Unknown), ..) => Self::Plain(DataType::Void),
            (_, UTF8 | ENUM | JSON, _) => Self::Plain(DataType::String),
            (_, DECIMAL, _) => Self::Decimal {
                precision: column.type_precision() as usize,
                scale: column.type_scale().clamp(0, 1000) as usize,
            },
            (_, DATE, _) if calendar.is_julian => Self::JulianDate,
            (_, DATE, _) => Self::Plain(DataType::Date),
            (_, TIMESTAMP_MILLIS, _) => instant(1_000_000),
            (_, TIMESTAMP_MICROS, _) => instant(1_000),
            (_, TIME_MILLIS, _) => Self::TimeOfDay { unit: 1_000_000 },
            (_, TIME_MICROS, _) => Self::TimeOfDay { unit: 1_000 },
            (_, UINT_32, _) => Self::Unsigned32,
            (_, UINT_64, _) => Self::Unsigned64,
            (.., Type::INT96) => Self::Instant { unit: 1, is_julian: calendar.is_int96_julian },
            (.., Type::BOOLEAN) => Self::Plain(DataType::Boolean),
            (.., Type::INT32) => Self::Plain(DataType::Int),
            (.., Type::INT64) => Self::Plain(DataType::BigInt),
            (.., Type::FLOAT) if !is_first_edition => Self::ShortFloat,
            (.., Type::FLOAT | Type::DOUBLE) => Self::Plain(DataType::Double),
            (.., Type::BYTE_ARRAY | Type::FIXED_LEN_BYTE_ARRAY) => Self::Bytes,
        }
    }

    pub fn data_type(self) -> DataType {
        match self {
            Self::Plain(data_type) => data_type,
            Self::Unsigned32 => DataType::BigInt,
            Self::Unsigned64 => DataType::Decimal { precision: 20, scale: 0 },
            Self::ShortFloat | Self::Float16 => DataType::Double,
            Self::Decimal { precision, scale } => DataType::decimal(precision, scale).unwrap_or(DataType::String),
            Self::JulianDate => DataType::Date,
            Self::Instant { .. } => DataType::Timestamp,
            Self::Nanoseconds => DataType::Int,
            Self::FineInstant | Self::TimeOfDay { .. } | Self::Bytes | Self::Uuid => DataType::String,
        }
    }
}
