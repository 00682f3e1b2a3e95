use std::io::Read;

use bytes::Bytes;
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::errors::{ParquetError, Result};
use parquet::file::serialized_reader::SerializedPageReader;
use ruzstd::decoding::StreamingDecoder;

/// Pages that were read as if they were not compressed, unpacked.
pub struct Pages {
    pub raw: SerializedPageReader<Bytes>,
    pub most_bytes: u64,
}

impl PageReader for Pages {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        let mut page = self.raw.get_next_page()?;
        let (buffer, levels) = match &mut page {
            Some(Page::DataPage { buf, .. } | Page::DictionaryPage { buf, .. }) => (buf, 0),
            Some(Page::DataPageV2 { buf, is_compressed: true, def_levels_byte_len, rep_levels_byte_len, .. }) => {
                (buf, def_levels_byte_len.saturating_add(*rep_levels_byte_len) as usize)
            }
            _ => return Ok(page),
        };
        if let Some((levels, packed @ [_, ..])) = buffer.split_at_checked(levels) {
            let mut unpacked = levels.to_vec();
            let decoder = StreamingDecoder::new(packed).map_err(|error| ParquetError::General(error.to_string()))?;
            decoder.take(self.most_bytes).read_to_end(&mut unpacked)?;
            *buffer = unpacked.into();
        }
        Ok(page)
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        self.raw.peek_next_page()
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.raw.skip_next_page()
    }
}

impl Iterator for Pages {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Result<Page>> {
        self.get_next_page().transpose()
    }
}
