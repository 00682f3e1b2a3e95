//! A column as one run of bytes, which is how it crosses from one wasm module to another. It is never stored.
//!
//! Every number is little-endian. Each array follows its length in bytes, a `u32`.
//!
//! ```text
//! type's name | bounds | NULL bits | words: low halves, high halves
//!                                  | decimals
//!                                  | text: ends, bytes
//! ```

use super::words::Words;
use super::{Column, Data};
use crate::{Code, DataType, Error, Result};

impl Column {
    /// The column as flat bytes, for [`Column::from_bytes`].
    ///
    /// ```
    /// use joinlens_core::Column;
    ///
    /// let copy = Column::from_bytes(&Column::strings(["Ari", "Bo"]).to_bytes())?;
    /// assert_eq!(copy.get(1).as_str(), Some("Bo"));
    /// # Ok::<(), joinlens_core::Error>(())
    /// ```
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = Vec::new();
        self.write_bytes(&mut out);
        out
    }

    /// Appends what [`Column::to_bytes`] gives.
    pub fn write_bytes(&self, out: &mut Vec<u8>) {
        out.reserve(self.bytes() + size_of_val(&self.nulls[..]) + 64);
        let start = |out: &mut Vec<u8>| {
            write_run(out, self.data_type.to_string().as_bytes());
            write_array(out, &self.bounds, i64::to_le_bytes);
            write_array(out, &self.nulls, u32::to_le_bytes);
        };
        match &self.data {
            Data::Words(words) => {
                start(out);
                for half in words.halves() {
                    write_array(out, half, i32::to_le_bytes);
                }
            }
            Data::Decimals(decimals) => {
                start(out);
                write_array(out, decimals, i128::to_le_bytes);
            }
            Data::Text { ends, text } => {
                start(out);
                write_array(out, ends, |end| (end as u32).to_le_bytes());
                write_run(out, text.as_bytes());
            }
            #[cfg(feature = "large")]
            Data::Deferred(_) | Data::Gathered(_) => self.slice(0..self.len()).write_bytes(out),
        }
    }

    /// The column that [`Column::to_bytes`] gave these bytes for.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        read_column(bytes).ok_or_else(|| Error::new(Code::InvalidArgument, "These bytes are not a column."))
    }
}

#[cfg(feature = "large")]
impl super::Page {
    /// Its first row as a `u32`, and then its values.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = (self.first as u32).to_le_bytes().to_vec();
        self.values.write_bytes(&mut out);
        out
    }

    /// The page that [`Page::to_bytes`](Self::to_bytes) gave these bytes for.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (first, values) = bytes.split_first_chunk().unwrap_or((&[0; 4], &[]));
        Ok(Self { first: u32::from_le_bytes(*first) as usize, values: Column::from_bytes(values)?.into() })
    }
}

fn write_run(out: &mut Vec<u8>, bytes: &[u8]) {
    out.extend((bytes.len() as u32).to_le_bytes());
    out.extend_from_slice(bytes);
}

fn write_array<T: Copy, const N: usize>(out: &mut Vec<u8>, items: &[T], bytes: impl Fn(T) -> [u8; N]) {
    out.extend(((items.len() * N) as u32).to_le_bytes());
    out.extend(items.iter().flat_map(|&item| bytes(item)));
}

fn read_run<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?);
    bytes.split_off(..length as usize)
}

fn read_array<T, const N: usize>(bytes: &mut &[u8], item: impl Fn([u8; N]) -> T) -> Option<Vec<T>> {
    Some(read_run(bytes)?.as_chunks().0.iter().map(|&bytes| item(bytes)).collect())
}

fn read_column(mut bytes: &[u8]) -> Option<Column> {
    let bytes = &mut bytes;
    let data_type = match str::from_utf8(read_run(bytes)?).ok()? {
        "void" => DataType::Void,
        name => name.parse().ok()?,
    };
    let bounds = read_array(bytes, i64::from_le_bytes)?.try_into().ok()?;
    let nulls = read_array(bytes, u32::from_le_bytes)?;
    let data = match data_type {
        DataType::Decimal { .. } => Data::Decimals(read_array(bytes, i128::from_le_bytes)?),
        DataType::String => {
            let ends = read_array(bytes, |end| u32::from_le_bytes(end) as usize)?;
            let text = str::from_utf8(read_run(bytes)?).ok()?.to_owned();
            (ends.last().copied().unwrap_or(0) == text.len()).then_some(Data::Text { ends, text })?
        }
        _ => {
            let low = read_array(bytes, i32::from_le_bytes)?;
            Data::Words(Words::from_halves(low, read_array(bytes, i32::from_le_bytes)?)?)
        }
    };
    bytes.is_empty().then_some(Column { data_type, data, nulls, bounds, edited: None })
}
