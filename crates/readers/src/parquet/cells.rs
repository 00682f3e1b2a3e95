//! A Parquet column's values as text that keeps them exact.

use joinlens_core::{DataType, Result, Value};
use num_bigint::BigInt;
use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type};
use parquet::column::page::PageReader;
use parquet::column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader};
use parquet::schema::types::{ColumnDescPtr, ColumnDescriptor};

use super::unreadable;
use crate::damaged;

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    /// The stored value is this type's own.
    Plain(DataType),
    Unsigned(DataType),
    Decimal {
        precision: usize,
        scale: usize,
    },
    /// With the nanoseconds in one unit.
    Instant(i64),
    TimeOfDay(i64),
    Bytes,
    Uuid,
}

impl Meaning {
    pub fn of(column: &ColumnDescriptor) -> Self {
        use ConvertedType::*;
        match (column.logical_type_ref(), column.converted_type(), column.physical_type()) {
            (Some(LogicalType::Timestamp(stamp)), ..) if stamp.unit == TimeUnit::NANOS => Self::Instant(1),
            (Some(LogicalType::Time(time)), ..) if time.unit == TimeUnit::NANOS => Self::TimeOfDay(1),
            (Some(LogicalType::Uuid), ..) => Self::Uuid,
            (Some(LogicalType::Unknown), ..) | (_, UTF8 | ENUM | JSON, _) => Self::Plain(DataType::String),
            (_, DECIMAL, _) => Self::Decimal {
                precision: column.type_precision() as usize,
                scale: column.type_scale().clamp(0, 1000) as usize,
            },
            (_, DATE, _) => Self::Plain(DataType::Date),
            (_, TIMESTAMP_MILLIS, _) => Self::Instant(1_000_000),
            (_, TIMESTAMP_MICROS, _) => Self::Instant(1_000),
            (_, TIME_MILLIS, _) => Self::TimeOfDay(1_000_000),
            (_, TIME_MICROS, _) => Self::TimeOfDay(1_000),
            (_, UINT_32, _) => Self::Unsigned(DataType::BigInt),
            (_, UINT_64, _) => Self::Unsigned(DataType::Decimal { precision: 20, scale: 0 }),
            (.., Type::INT96) => Self::Instant(1),
            (.., Type::BOOLEAN) => Self::Plain(DataType::Boolean),
            (.., Type::INT32) => Self::Plain(DataType::Int),
            (.., Type::INT64) => Self::Plain(DataType::BigInt),
            (.., Type::FLOAT | Type::DOUBLE) => Self::Plain(DataType::Double),
            _ => Self::Bytes,
        }
    }

    /// `None` for nanoseconds, which are a timestamp only if none is finer than a microsecond.
    pub fn data_type(self) -> Option<DataType> {
        Some(match self {
            Self::Plain(data_type) | Self::Unsigned(data_type) => data_type,
            Self::Decimal { precision, scale } => DataType::decimal(precision, scale).unwrap_or(DataType::String),
            Self::Instant(1) => return None,
            Self::Instant(_) => DataType::Timestamp,
            Self::TimeOfDay(_) | Self::Bytes | Self::Uuid => DataType::String,
        })
    }

    fn integer(self, signed: i64, unsigned: u64) -> String {
        match self {
            Self::Plain(DataType::Date) => Value::Date(signed as i32).to_string(),
            Self::Unsigned(_) => unsigned.to_string(),
            Self::Decimal { scale, .. } => decimal(&signed.into(), scale),
            Self::Instant(unit) => instant(i128::from(signed) * i128::from(unit)),
            Self::TimeOfDay(unit) => instant(i128::from(signed) * i128::from(unit)).split_off("1970-01-01 ".len()),
            _ => signed.to_string(),
        }
    }

    fn bytes(self, bytes: &[u8]) -> String {
        let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
        match (self, str::from_utf8(bytes)) {
            (Self::Decimal { scale, .. }, _) => decimal(&BigInt::from_signed_bytes_be(bytes), scale),
            (Self::Uuid, _) if bytes.len() == 16 => {
                [0..4, 4..6, 6..8, 8..10, 10..16].map(|part| hex(&bytes[part])).join("-")
            }
            (Self::Plain(_), Ok(text)) => text.to_owned(),
            _ => hex(bytes),
        }
    }
}

fn decimal(unscaled: &BigInt, scale: usize) -> String {
    let digits = format!("{:0>width$}", unscaled.magnitude().to_string(), width = scale + 1);
    let (whole, fraction) = digits.split_at(digits.len() - scale);
    format!("{}{whole}{}{fraction}", if *unscaled < BigInt::ZERO { "-" } else { "" }, if scale > 0 { "." } else { "" })
}

fn instant(nanos: i128) -> String {
    let second = Value::Timestamp((nanos.div_euclid(1_000_000_000) as i64).saturating_mul(1_000_000));
    format!(
        "{second}{}",
        format!(".{:09}", nanos.rem_euclid(1_000_000_000)).trim_end_matches('0').trim_end_matches('.')
    )
}

pub struct Cells {
    reader: ColumnReader,
    is_optional: bool,
    meaning: Meaning,
}

impl Cells {
    pub fn new(column: ColumnDescPtr, pages: Box<dyn PageReader>, meaning: Meaning) -> Self {
        Self { is_optional: column.max_def_level() > 0, reader: get_column_reader(column, pages), meaning }
    }

    /// Exactly this many more.
    pub fn read(&mut self, rows: usize) -> Result<Vec<Option<String>>> {
        let meaning = self.meaning;
        let batch = (rows, self.is_optional);
        match &mut self.reader {
            ColumnReader::BoolColumnReader(reader) => read(reader, batch, bool::to_string),
            ColumnReader::Int32ColumnReader(reader) => {
                read(reader, batch, |&number| meaning.integer(number.into(), (number as u32).into()))
            }
            ColumnReader::Int64ColumnReader(reader) => {
                read(reader, batch, |&number| meaning.integer(number, number as u64))
            }
            ColumnReader::Int96ColumnReader(reader) => read(reader, batch, |stamp| {
                instant(
                    i128::from(stamp.to_micros()) * 1000
                        + i128::from(stamp.to_nanos().wrapping_sub(stamp.to_micros().wrapping_mul(1000))),
                )
            }),
            ColumnReader::FloatColumnReader(reader) => {
                read(reader, batch, |&number| Value::Double(number.into()).to_string())
            }
            ColumnReader::DoubleColumnReader(reader) => {
                read(reader, batch, |&number| Value::Double(number).to_string())
            }
            ColumnReader::ByteArrayColumnReader(reader) => read(reader, batch, |bytes| meaning.bytes(bytes.data())),
            ColumnReader::FixedLenByteArrayColumnReader(reader) => {
                read(reader, batch, |bytes| meaning.bytes(bytes.data()))
            }
        }
    }
}

fn read<T: parquet::data_type::DataType>(
    reader: &mut ColumnReaderImpl<T>,
    (rows, is_optional): (usize, bool),
    text: impl Fn(&T::T) -> String,
) -> Result<Vec<Option<String>>> {
    let mut levels = Vec::new();
    let mut values = Vec::new();
    let (found, ..) =
        reader.read_records(rows, is_optional.then_some(&mut levels), None, &mut values).map_err(unreadable)?;
    if found != rows {
        return Err(damaged("Parquet file", "a column ends early"));
    }
    let mut values = values.iter().map(text);
    Ok((0..rows).map(|row| if levels.get(row) == Some(&0) { None } else { values.next() }).collect())
}
