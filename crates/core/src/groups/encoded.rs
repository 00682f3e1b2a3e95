//! A key of any length as blocks of 16 bytes. No key's blocks are the start of another's, so no length is compared.
//!
//! ```text
//! "a key of 20 letters."   a key of 20 lett | ers.············     · is 0xFF, which UTF-8 never has
//! 7                        7, then 8 zero bytes
//! NULL                     0xFE bytes in a text column, else i128::MIN, which no decimal reaches
//! ```

use std::sync::Arc;

use wide::bytemuck::cast;
use wide::u32x4;

use super::packed::{BATCH, key_word, sixteen_bytes};
use crate::Column;
use crate::column::{Data, span};

/// For each length up to 15, the bytes that follow a text of that length in its last block.
static PADDINGS: [[u8; 16]; 16] = {
    let (mut paddings, mut length) = ([[0; 16]; 16], 0);
    while length < 16 {
        paddings[length] = (u128::MAX << (8 * length)).to_le_bytes();
        length += 1;
    }
    paddings
};

/// Appends one row's key, and returns its hash.
#[inline(always)]
pub(super) fn encode(columns: &[Arc<Column>], row: usize, blocks: &mut Vec<u32x4>) -> u64 {
    let mut lanes = u32x4::ZERO;
    let mut push = |block: u32x4| {
        let product = (lanes ^ block) * u32x4::splat(0x9e37_79b1);
        let product = (product ^ product >> 15) * u32x4::splat(0x85eb_ca6b);
        lanes = product ^ product >> 13;
        blocks.push(block);
    };
    for column in columns {
        match &column.data {
            Data::Text { .. } if column.is_null(row) => push(cast([0xFE_u8; 16])),
            _ if column.is_null(row) => push(cast(i128::MIN)),
            #[cfg(feature = "large")]
            Data::Deferred(_) | Data::Gathered(_) => unreachable!("keys are read whole"),
            Data::Words(words) => push(cast([key_word(column, words.get(row)), 0])),
            Data::Decimals(decimals) => push(cast(decimals[row])),
            Data::Text { ends, text } => {
                let (text, cell) = (text.as_bytes(), span(ends, row));
                let (whole, rest) = text[cell.clone()].as_chunks::<16>();
                whole.iter().for_each(|&bytes| push(cast(bytes)));
                let last: u32x4 = cast(sixteen_bytes(text, cell.end - rest.len()));
                push(last | cast::<_, u32x4>(PADDINGS[rest.len()]));
            }
        }
    }
    let [low, high]: [u64; 2] = cast(lanes);
    low.wrapping_add(high.wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

/// Whether `blocks` start with this key. Comparing slices goes byte by byte in wasm.
#[inline(always)]
pub(super) fn starts_with(blocks: &[u32x4], key: &[u32x4]) -> bool {
    let differing = key.iter().zip(blocks).fold(u32x4::ZERO, |bits, (&own, &other)| bits | (own ^ other));
    !blocks.is_empty() && differing.simd_eq(u32x4::ZERO).all()
}

/// The overflowing keys of a batch, end to end.
pub(super) struct EncodedKeys {
    /// Where each is in the batch.
    pub rows: Vec<usize>,
    pub hashes: [[u64; 1]; BATCH],
    /// Where each starts, and where the last ends.
    starts: [usize; BATCH + 1],
    blocks: Vec<u32x4>,
}

impl EncodedKeys {
    pub fn new() -> Self {
        Self { rows: Vec::new(), hashes: [[0]; BATCH], starts: [0; BATCH + 1], blocks: Vec::new() }
    }

    /// Encodes `self.rows`, of the batch that starts at this row.
    #[inline(never)]
    pub fn read(&mut self, columns: &[Arc<Column>], first: usize) {
        self.blocks.clear();
        for ((row, hash), end) in self.rows.iter().zip(&mut self.hashes).zip(&mut self.starts[1..]) {
            *hash = [encode(columns, first + row, &mut self.blocks)];
            *end = self.blocks.len();
        }
    }

    pub fn mean_blocks(&self) -> usize {
        self.blocks.len().div_ceil(self.rows.len().max(1))
    }

    #[inline(always)]
    pub fn key(&self, nth: usize) -> &[u32x4] {
        &self.blocks[self.starts[nth]..self.starts[nth + 1]]
    }
}
