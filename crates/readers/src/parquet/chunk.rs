//! One column of one row group: finds the page that holds a row, and unpacks it.

use std::io::Read;
use std::sync::Arc;

use joinlens_core::Result;
use parquet::basic::Compression;
use parquet::column::page::{Page, PageReader};
use parquet::errors::ParquetError;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::reader::Length;
use parquet::file::serialized_reader::SerializedPageReader;
use parquet::schema::types::ColumnDescPtr;

use super::ranges::Ranges;
use super::unreadable;
use crate::{MAX_UNPACKED_BYTES, check_unpacked, refusal};

type Pages = SerializedPageReader<Ranges>;

pub struct Chunk {
    compression: Compression,
    /// In bytes, within the file.
    start: u64,
    end: u64,
    /// The data pages that have been found so far: each one's first row, and where its header starts.
    found: Vec<(usize, u64)>,
    found_rows: usize,
    /// The row after the page that was read last.
    next_row: usize,
    /// Goes from header to header, and stands after the last page that was found.
    finder: Option<Box<Pages>>,
}

impl Chunk {
    pub fn new(metadata: &ColumnChunkMetaData) -> Self {
        // Some writers put 0 for no dictionary, and some for no data.
        let offsets = [metadata.dictionary_page_offset(), Some(metadata.data_page_offset())];
        let start = offsets.into_iter().flatten().filter(|&offset| offset > 0).min().unwrap_or(0).unsigned_abs();
        Self {
            compression: metadata.compression(),
            start,
            end: start.saturating_add(metadata.compressed_size().unsigned_abs()),
            found: Vec::new(),
            found_rows: 0,
            next_row: 0,
            finder: None,
        }
    }

    /// The page with this row of the group, and its first row.
    pub fn data_page(&mut self, file: &Arc<Ranges>, column: &ColumnDescPtr, row: usize) -> Result<(usize, Page)> {
        // Where pages are read in order, each is wanted, and so comes with its header.
        file.read_ahead_to(if row == self.next_row { self.end } else { 0 });
        if let Err(error) = self.find(file, column, row) {
            // The finder may be in the middle of a header.
            self.finder = None;
            self.found.clear();
            self.found_rows = 0;
            return Err(file.explain(error));
        }
        let (first, offset) = self.found[self.found.partition_point(|&(first, _)| first <= row) - 1];
        let page = self.page_at(file, column, offset)?;
        self.next_row = first.saturating_add(page.num_values() as usize);
        Ok((first, page))
    }

    pub fn dictionary_page(&self, file: &Arc<Ranges>, column: &ColumnDescPtr) -> Result<Page> {
        let page = self.page_at(file, column, self.start)?;
        if page.is_dictionary_page() { Ok(page) } else { Err(unreadable("a dictionary is missing")) }
    }

    fn find(&mut self, file: &Arc<Ranges>, column: &ColumnDescPtr, row: usize) -> parquet::errors::Result<()> {
        while self.found_rows <= row {
            let finder = match &mut self.finder {
                Some(finder) => finder,
                none => none.insert(Box::new(pages(file, column, self.start, Compression::UNCOMPRESSED)?)),
            };
            let header = finder.peek_next_page()?.ok_or_else(|| ParquetError::EOF("a column ends early".into()))?;
            if !header.is_dict {
                self.found.push((self.found_rows, file.header_start()));
                self.found_rows = self.found_rows.saturating_add(header.num_levels.unwrap_or(0));
            }
            finder.skip_next_page()?;
        }
        Ok(())
    }

    fn page_at(&self, file: &Arc<Ranges>, column: &ColumnDescPtr, offset: u64) -> Result<Page> {
        let read = |compression| {
            let page = pages(file, column, offset, compression).and_then(|mut pages| pages.get_next_page());
            page.map_err(|error| file.explain(error))?.ok_or_else(|| unreadable("a column ends early"))
        };
        match self.compression {
            Compression::LZO => Err(refusal("The Parquet file is compressed with LZO, which JoinLens does not read.")),
            // The crate's zstd is C, its Brotli brings the large encoder, and its Snappy first fills a buffer slowly.
            Compression::SNAPPY => unpacked(read(Compression::UNCOMPRESSED)?, snappy),
            Compression::ZSTD(_) => unpacked(read(Compression::UNCOMPRESSED)?, zstd),
            Compression::BROTLI(_) => unpacked(read(Compression::UNCOMPRESSED)?, brotli),
            compression => read(compression),
        }
    }
}

/// The pages from an offset on. Old writers understate a chunk's size, so only the file's end bounds them.
fn pages(
    file: &Arc<Ranges>,
    column: &ColumnDescPtr,
    offset: u64,
    compression: Compression,
) -> parquet::errors::Result<Pages> {
    let rest = ColumnChunkMetaData::builder(column.clone())
        .set_compression(compression)
        .set_data_page_offset(offset as i64)
        .set_total_compressed_size(file.len().saturating_sub(offset) as i64);
    SerializedPageReader::new(file.clone(), &rest.build()?, 0, None)
}

/// Unpacks a page that was read as if it were not compressed.
fn unpacked(mut page: Page, unpack: fn(&[u8]) -> Result<Vec<u8>>) -> Result<Page> {
    let (buffer, levels) = match &mut page {
        Page::DataPage { buf, .. } | Page::DictionaryPage { buf, .. } => (buf, 0),
        Page::DataPageV2 { buf, is_compressed: true, def_levels_byte_len, rep_levels_byte_len, .. } => {
            (buf, def_levels_byte_len.saturating_add(*rep_levels_byte_len) as usize)
        }
        Page::DataPageV2 { .. } => return Ok(page),
    };
    if levels < buffer.len() {
        let mut bytes = unpack(&buffer[levels..])?;
        bytes.splice(..0, buffer[..levels].iter().copied());
        *buffer = bytes.into();
    }
    Ok(page)
}

fn snappy(packed: &[u8]) -> Result<Vec<u8>> {
    check_unpacked(snap::raw::decompress_len(packed).map_err(unreadable)? as u64)?;
    snap::raw::Decoder::new().decompress_vec(packed).map_err(unreadable)
}

fn zstd(packed: &[u8]) -> Result<Vec<u8>> {
    zrip_decode::decompress_with_limit(packed, MAX_UNPACKED_BYTES as usize).map_err(unreadable)
}

fn brotli(packed: &[u8]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let decoder = brotli_decompressor::Decompressor::new(packed, 64 << 10);
    decoder.take(MAX_UNPACKED_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    check_unpacked(bytes.len() as u64)?;
    Ok(bytes)
}
