//! A key as one or two words, which are quick to hash and to compare.
//!
//! A short key's print holds all of it. Any other key is **loose**, and is spelled out instead.

use std::ops::Range;
use std::sync::Arc;

use wide::u64x2;

use super::loose::Spellings;
use crate::column::{Data, span};
use crate::{Column, DataType};

/// Small enough to stay in the nearest cache.
pub(super) const BATCH: usize = 1024;

pub(super) struct Prints<const N: usize> {
    pub rows: Range<usize>,
    pub words: [[u64; N]; BATCH],
    pub is_loose: [bool; BATCH],
    has_loose: bool,
    pub loose: Spellings,
}

/// Calls `step` for each of the first `length` rows of a batch and up to three more. The compiler does not unroll
/// loops for wasm.
#[inline(always)]
pub(super) fn in_fours(length: usize, mut step: impl FnMut(usize)) {
    for four in 0..length.min(BATCH).div_ceil(4) {
        step(4 * four);
        step(4 * four + 1);
        step(4 * four + 2);
        step(4 * four + 3);
    }
}

/// The one form of a double among those that Spark groups together.
pub fn canonical(number: f64) -> f64 {
    if number.is_nan() { f64::NAN } else { number + 0.0 }
}

#[inline]
pub(super) fn key_word(column: &Column, word: i64) -> u64 {
    if column.data_type() == DataType::Double { canonical(f64::from_bits(word as u64)).to_bits() } else { word as u64 }
}

/// For each length up to 15: the bits of that many bytes, and the length as a last byte.
static SHAPES: [[[u64; 2]; 2]; 16] = {
    let (mut shapes, mut length) = ([[[0; 2]; 2]; 16], 0);
    while length < 16 {
        let mask = (1_u128 << (8 * length)) - 1;
        shapes[length] = [[mask as u64, (mask >> 64) as u64], [0, (length as u64) << 56]];
        length += 1;
    }
    shapes
};

/// Up to 15 bytes, zeros after them, and their length.
#[inline]
fn packed(text: &[u8], start: usize, length: usize) -> [u64; 2] {
    let bytes = text.get(start..).and_then(<[u8]>::first_chunk).map_or_else(|| padded(&text[start..]), |&bytes| bytes);
    let words = [0, 1].map(|half| u64::from_le_bytes(bytes.as_chunks().0[half]));
    let [mask, length] = SHAPES[length % 16].map(u64x2::from);
    (u64x2::from(words) & mask | length).to_array()
}

#[cold]
fn padded(tail: &[u8]) -> [u8; 16] {
    std::array::from_fn(|at| tail.get(at).copied().unwrap_or(0))
}

impl<const N: usize> Prints<N> {
    pub fn new() -> Self {
        Self {
            rows: 0..0,
            words: [[0; N]; BATCH],
            is_loose: [false; BATCH],
            has_loose: false,
            loose: Spellings::default(),
        }
    }

    /// How many rows to search for by their prints: none, if all keys are loose.
    pub fn whole_length(&self) -> usize {
        if self.loose.keys.len() == self.rows.len() { 0 } else { self.rows.len() }
    }

    fn loosen(&mut self, at: usize) {
        (self.is_loose[at], self.has_loose) = (true, true);
    }

    /// Of at most [`BATCH`] rows. One column may take both words, and two take one each.
    #[inline(never)]
    pub fn read(&mut self, columns: &[Arc<Column>], rows: Range<usize>) {
        (self.is_loose, self.has_loose) = ([columns.len() > N; BATCH], columns.len() > N);
        for (part, column) in columns.iter().enumerate().take(if columns.len() > N { 0 } else { N }) {
            let prints = self.words.iter_mut();
            match &column.data {
                Data::Words(words) if column.data_type() != DataType::Double => {
                    prints.zip(&words[rows.clone()]).for_each(|(print, &word)| print[part] = word as u64)
                }
                Data::Words(words) => {
                    prints.zip(&words[rows.clone()]).for_each(|(print, &word)| print[part] = key_word(column, word))
                }
                Data::Decimals(decimals) => {
                    for (at, &decimal) in decimals[rows.clone()].iter().enumerate() {
                        i64::try_from(decimal)
                            .map(|word| self.words[at][part] = word as u64)
                            .unwrap_or_else(|_| self.loosen(at));
                    }
                }
                Data::Text { ends, text } => {
                    let (mut start, mut lengths, room) =
                        (span(ends, rows.start).start, 0, if columns.len() == 1 { 16 } else { 8 });
                    let text = text.as_bytes();
                    let mut next = |end: usize| {
                        let words = packed(text, start, end - start);
                        (lengths, start) = (lengths | (end - start), end);
                        words
                    };
                    let cells = prints.zip(&ends[rows.clone()]);
                    if room == 16 {
                        cells.for_each(|(print, &end)| print.copy_from_slice(&next(end)[..N]));
                    } else {
                        cells.for_each(|(print, &end)| {
                            let [low, high] = next(end);
                            print[part] = low | high
                        });
                    }
                    if lengths >= room {
                        rows.clone()
                            .filter(|&row| span(ends, row).len() >= room)
                            .for_each(|row| self.loosen(row - rows.start));
                    }
                }
            }
            column.null_rows(rows.clone()).for_each(|row| self.loosen(row - rows.start));
        }
        self.loose.clear();
        self.rows = rows.clone();
        if self.has_loose {
            let loose = rows.zip(&self.is_loose).filter(|&(_, &is_loose)| is_loose);
            loose.for_each(|(row, _)| self.loose.push(columns, row));
        }
    }
}
