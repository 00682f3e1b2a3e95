//! The rarer encodings, such as the delta ones. The `parquet` crate decodes them, and they are laid out as plain.

use bytes::Bytes;
use joinlens_core::Result;
use parquet::basic::Encoding;
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader};
use parquet::data_type::{AsBytes, DataType, SliceAsBytes};
use parquet::schema::types::{ColumnDescPtr, ColumnDescriptor};

use super::page::cut_short;
use super::unreadable;

pub fn to_plain(bytes: Bytes, encoding: Encoding, count: usize, column: &ColumnDescPtr) -> Result<Vec<u8>> {
    let page = Page::DataPage {
        buf: bytes,
        num_values: count as u32,
        encoding,
        def_level_encoding: Encoding::RLE,
        rep_level_encoding: Encoding::RLE,
        statistics: None,
    };
    let without_nulls = ColumnDescriptor::new(column.self_type_ptr(), 0, 0, column.path().clone());
    let mut plain = Vec::new();
    match get_column_reader(without_nulls.into(), Box::new(OnePage(Some(page)))) {
        ColumnReader::Int32ColumnReader(reader) => plain.extend(i32::slice_as_bytes(&read(reader, count)?)),
        ColumnReader::Int64ColumnReader(reader) => plain.extend(i64::slice_as_bytes(&read(reader, count)?)),
        ColumnReader::FloatColumnReader(reader) => plain.extend(f32::slice_as_bytes(&read(reader, count)?)),
        ColumnReader::DoubleColumnReader(reader) => plain.extend(f64::slice_as_bytes(&read(reader, count)?)),
        ColumnReader::ByteArrayColumnReader(reader) => {
            for value in read(reader, count)? {
                plain.extend((value.len() as u32).to_le_bytes());
                plain.extend(value.as_bytes());
            }
        }
        ColumnReader::FixedLenByteArrayColumnReader(reader) => {
            for value in read(reader, count)? {
                plain.extend(value.as_bytes());
            }
        }
        ColumnReader::BoolColumnReader(_) | ColumnReader::Int96ColumnReader(_) => {
            return Err(unreadable(format!("{encoding} is no encoding of {}", column.physical_type())));
        }
    }
    Ok(plain)
}

fn read<T: DataType>(mut reader: ColumnReaderImpl<T>, count: usize) -> Result<Vec<T::T>> {
    let mut values = Vec::new();
    let (_, found, _) = reader.read_records(count, None, None, &mut values).map_err(unreadable)?;
    if found == count { Ok(values) } else { Err(cut_short()) }
}

struct OnePage(Option<Page>);

impl PageReader for OnePage {
    fn get_next_page(&mut self) -> parquet::errors::Result<Option<Page>> {
        Ok(self.0.take())
    }

    fn peek_next_page(&mut self) -> parquet::errors::Result<Option<PageMetadata>> {
        Ok(self.0.as_ref().map(|_| PageMetadata { num_rows: None, num_levels: None, is_dict: false }))
    }

    fn skip_next_page(&mut self) -> parquet::errors::Result<()> {
        self.0 = None;
        Ok(())
    }
}

impl Iterator for OnePage {
    type Item = parquet::errors::Result<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.take().map(Ok)
    }
}
