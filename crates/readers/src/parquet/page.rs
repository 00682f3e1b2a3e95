//! One data page as a column: its values, with NULLs where its marks say so.

use std::rc::Rc;

use bytes::Bytes;
use joinlens_core::{Column, Error, Result};
use parquet::basic::{Encoding, Type};
use parquet::column::page::Page;
use parquet::schema::types::ColumnDescPtr;

use super::meaning::Meaning;
use super::{hybrid, plain, transcode, unreadable};

pub fn cut_short() -> Error {
    unreadable("a page ends early")
}

pub fn decode(
    page: &Page,
    column: &ColumnDescPtr,
    meaning: Meaning,
    dictionary: impl FnOnce() -> Result<Rc<Column>>,
) -> Result<Column> {
    let rows = page.num_values() as usize;
    let (marks, bytes) = split(page, column.max_def_level() > 0).ok_or_else(cut_short)?;
    let count = marks.as_ref().map_or(rows, |marks| marks.iter().filter(|&&mark| mark != 0).count());
    if count == 0 {
        return Ok(Column::nulls(meaning.data_type(), rows));
    }
    let values = match page.encoding() {
        Encoding::PLAIN_DICTIONARY | Encoding::RLE_DICTIONARY => {
            let dictionary = dictionary()?;
            let places = bytes.split_first().and_then(|(&width, runs)| hybrid::decode(runs, width, count));
            let places = places.ok_or_else(cut_short)?;
            if places.iter().copied().fold(0, u32::max) as usize >= dictionary.len() {
                return Err(unreadable("a value is not in its dictionary"));
            }
            return Ok(dictionary.take(&match marks {
                Some(marks) => spread(marks, places),
                None => places,
            }));
        }
        Encoding::PLAIN => plain::decode(&bytes, count, column, meaning)?,
        Encoding::RLE if column.physical_type() == Type::BOOLEAN => {
            let truths = bytes.get(4..).and_then(|runs| hybrid::decode(runs, 1, count)).ok_or_else(cut_short)?;
            plain::integers(truths.iter().map(|&truth| truth.into()), meaning)?
        }
        encoding => plain::decode(&transcode::to_plain(bytes, encoding, count, column)?, count, column, meaning)?,
    };
    Ok(match marks {
        Some(marks) if count < rows => values.take(&spread(marks, 0..)),
        _ => values,
    })
}

/// A mark for each row, which is 0 for NULL, unless it is plain that there is no NULL; and the values' bytes.
fn split(page: &Page, is_optional: bool) -> Option<(Option<Vec<u32>>, Bytes)> {
    let rows = page.num_values() as usize;
    let buffer = page.buffer();
    let runs = match page {
        Page::DataPageV2 { def_levels_byte_len, rep_levels_byte_len, .. } => {
            *rep_levels_byte_len as usize..rep_levels_byte_len.checked_add(*def_levels_byte_len)? as usize
        }
        _ if !is_optional => 0..0,
        Page::DataPage { def_level_encoding: Encoding::RLE, .. } => {
            4..u32::from_le_bytes(*buffer.first_chunk()?).checked_add(4)? as usize
        }
        // The first writers packed one bit a row, from the highest bit down.
        _ => {
            let bits = buffer.get(..rows.div_ceil(8))?;
            let marks = (0..rows).map(|row| u32::from(bits[row / 8] >> (7 - row % 8) & 1));
            return Some((Some(marks.collect()), buffer.slice(bits.len()..)));
        }
    };
    let marks = buffer.get(runs.clone())?;
    let has_nulls = is_optional && !hybrid::is_all_ones(marks, rows);
    let marks = if has_nulls { Some(hybrid::decode(marks, 1, rows)?) } else { None };
    Some((marks, buffer.slice(runs.end..)))
}

/// The places in order, with no row wherever the mark is 0.
fn spread(mut marks: Vec<u32>, places: impl IntoIterator<Item = u32>) -> Vec<u32> {
    let mut places = places.into_iter();
    for mark in &mut marks {
        *mark = if *mark == 0 { Column::NO_ROW } else { places.next().unwrap_or(Column::NO_ROW) };
    }
    marks
}
