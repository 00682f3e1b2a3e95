//! Text keys often start alike. Without that **prefix**, up to eight bytes are one word, which is quicker than two.
//!
//! ```text
//! CUST-1042        1042····     · is 0xFF, which UTF-8 never has
//! CUST-77          77······
//! guest            lacks the prefix, and so overflows
//! ```

use std::ops::Range;

use wide::u8x16;

use super::packed::{BATCH, in_fours};
use crate::Column;
use crate::column::span;

const LONGEST: usize = 16;
const TAIL: usize = 8;
/// The bytes that are read for a key, however short it is.
const REACH: usize = LONGEST + TAIL;
const SAMPLES: usize = 256;

/// For each length of a tail, the bytes that follow it.
static PADDINGS: [u64; TAIL + 1] = {
    let (mut paddings, mut length) = ([0; TAIL + 1], 0);
    while length < TAIL {
        paddings[length] = u64::MAX << (8 * length);
        length += 1;
    }
    paddings
};

#[derive(Debug, Clone, Copy)]
pub(super) struct Prefix {
    bytes: u8x16,
    mask: u8x16,
    length: usize,
}

impl Prefix {
    /// The prefix of rows from all over a text column, if it leaves each of them short enough.
    pub fn of(column: &Column) -> Option<Self> {
        let (text, ends) = column.text_parts()?;
        let rows = (0..ends.len()).step_by(ends.len() / SAMPLES + 1).filter(|&row| !column.is_null(row));
        let mut keys = rows.map(|row| &text.as_bytes()[span(ends, row)]);
        let first = keys.next()?;
        let (length, longest) = keys.fold((first.len().min(LONGEST), first.len()), |(length, longest), key| {
            (first[..length].iter().zip(key).take_while(|(own, other)| own == other).count(), longest.max(key.len()))
        });
        let (mut bytes, mut mask) = ([0; LONGEST], [0; LONGEST]);
        bytes[..length].copy_from_slice(&first[..length]);
        mask[..length].fill(u8::MAX);
        (longest - length <= TAIL).then(|| Self { bytes: bytes.into(), mask: mask.into(), length })
    }

    /// Gives each row of a batch its word, or marks it as overflowing. Returns whether it marked any.
    pub fn read(
        self,
        text: &str,
        ends: &[usize],
        rows: Range<usize>,
        words: &mut [u64; BATCH],
        overflows: &mut [bool; BATCH],
    ) -> bool {
        let (start, end, text) = (span(ends, rows.start).start, ends[rows.end - 1], text.as_bytes());
        if let Some(ends) = ends[rows.clone()].first_chunk().filter(|_| text.len() - end >= REACH) {
            return self.read_whole(text, start, ends, words, overflows);
        }
        let mut own_ends = [end - start; BATCH];
        own_ends.iter_mut().zip(&ends[rows]).for_each(|(own, end)| *own = end - start);
        self.read_whole(&[&text[start..end], &[0; REACH]].concat(), 0, &own_ends, words, overflows)
    }

    /// The text must go on for [`REACH`] bytes after the last key.
    #[inline(never)]
    fn read_whole(
        self,
        text: &[u8],
        mut start: usize,
        ends: &[usize; BATCH],
        words: &mut [u64; BATCH],
        overflows: &mut [bool; BATCH],
    ) -> bool {
        let (last, prefix) = (text.len().checked_sub(REACH).expect("the text goes on"), self.length.min(LONGEST));
        let mut has_overflow = false;
        in_fours(
            BATCH,
            #[inline(always)]
            |at| {
                // This one check spares the compiler three.
                assert!(start <= last);
                let (bytes, tail) = (&text[start..][..REACH], (ends[at] - start).wrapping_sub(prefix));
                if tail <= TAIL && (u8x16::from(bytes.as_chunks().0[0]) ^ self.bytes) & self.mask == u8x16::ZERO {
                    words[at] = u64::from_le_bytes(bytes[prefix..].as_chunks().0[0]) | PADDINGS[tail];
                } else {
                    (overflows[at], has_overflow) = (true, true);
                }
                start = ends[at];
            },
        );
        has_overflow
    }
}
