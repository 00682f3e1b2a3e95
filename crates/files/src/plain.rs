//! The fast way through a file: a run of ordinary records is cut into cells with no parser, 64 bytes at a time.
//!
//! A record is ordinary if it has the header's width, is not blank, ends in LF or CRLF, and has quotes only round
//! whole cells, with no quote or line break inside. `scanner` reads all others, and raises every error.

use std::ops::Range;

/// Its cells' ends stay in the nearest cache.
const WINDOW_BYTES: usize = 16 << 10;

pub(crate) struct Run<'a> {
    pub text: &'a str,
    /// The place after each cell's delimiter or line feed, with a 0 before them.
    ends: &'a [u32],
    width: usize,
    /// Whether any cell may have quotes or a carriage return to take off.
    has_marks: bool,
}

/// One bit for each of these bytes that is this one.
#[inline]
fn mask(block: &[u8; 64], byte: u8) -> u64 {
    #[cfg(target_feature = "simd128")]
    {
        use std::arch::wasm32::{u8x16_bitmask, u8x16_eq, u8x16_splat, u64x2};
        let lanes = block
            .as_chunks::<8>()
            .0
            .as_chunks::<2>()
            .0
            .iter()
            .map(|halves| u64x2(u64::from_le_bytes(halves[0]), u64::from_le_bytes(halves[1])));
        lanes.enumerate().fold(0, |bits, (at, lanes)| {
            bits | u64::from(u8x16_bitmask(u8x16_eq(lanes, u8x16_splat(byte)))) << (16 * at)
        })
    }
    #[cfg(not(target_feature = "simd128"))]
    block.iter().enumerate().fold(0, |bits, (at, &own)| bits | u64::from(own == byte) << at)
}

impl<'a> Run<'a> {
    /// The ordinary records that these bytes start with, up to any `stop_byte`. `ends` is scratch space.
    pub fn read(bytes: &'a [u8], delimiter: u8, stop_byte: Option<u8>, width: usize, ends: &'a mut Vec<u32>) -> Self {
        let window = &bytes[..bytes.len().min(WINDOW_BYTES.max(64 * width))];
        let stop = stop_byte.and_then(|stop_byte| window.iter().position(|&byte| byte == stop_byte));
        let window = &window[..stop.unwrap_or(window.len())];
        let text = str::from_utf8(window)
            .unwrap_or_else(|error| str::from_utf8(&window[..error.valid_up_to()]).unwrap_or_default());
        ends.resize(ends.len().max(text.len() + 16), 0);
        let (mut found, mut in_quotes, mut marks, mut lines) = (1, 0_u64, 0, 0);
        for (start, block) in (1..).step_by(64).zip(text.as_bytes().as_chunks::<64>().0) {
            let (quotes, feeds) = (mask(block, b'"'), mask(block, b'\n'));
            let mut breaks = mask(block, delimiter) | feeds;
            if quotes | in_quotes != 0 {
                let inside =
                    [1, 2, 4, 8, 16, 32].into_iter().fold(quotes, |bits, shift| bits ^ bits << shift) ^ in_quotes;
                (breaks, in_quotes) = (breaks & !inside, (inside as i64 >> 63) as u64);
            }
            (marks, lines) = (marks | quotes | mask(block, b'\r'), lines + feeds.count_ones() as usize);
            // Four at a time, with some too many, so that the loop's length is easier to predict.
            let count = breaks.count_ones() as usize;
            for four in ends[found..found + count.next_multiple_of(4)].as_chunks_mut::<4>().0 {
                for end in four {
                    *end = start + breaks.trailing_zeros();
                    breaks &= breaks.wrapping_sub(1);
                }
            }
            found += count;
        }
        let mut run = Self { text, ends: &ends[..found], width, has_marks: marks != 0 };
        let (rows, ends_line) =
            ((found - 1) / width, |cell: usize| text.as_bytes()[run.ends[cell + 1] as usize - 1] == b'\n');
        // If every record ends a line and there are no more lines, no other cell can end one.
        let is_even = lines == rows && (1..=rows).all(|row| ends_line(row * width - 1));
        let is_ordinary = |&row: &usize| {
            let mut cells = row * width..(row + 1) * width;
            (is_even || cells.clone().all(|cell| ends_line(cell) == (cell + 1 == (row + 1) * width)))
                && (!run.has_marks || cells.clone().all(|cell| run.is_plain(cell)))
                && cells.any(|cell| {
                    run.cell(cell).is_some_and(|cell| text.as_bytes()[cell].iter().any(|&byte| byte > b' '))
                })
        };
        let rows = (0..rows).take_while(is_ordinary).count();
        run.ends = &run.ends[..=rows * width];
        run
    }

    pub fn rows(&self) -> usize {
        (self.ends.len() - 1) / self.width
    }

    pub fn bytes(&self) -> usize {
        self.ends[self.ends.len() - 1] as usize
    }

    fn is_plain(&self, cell: usize) -> bool {
        self.cell(cell).is_none_or(|cell| {
            self.text.as_bytes()[cell]
                .iter()
                .fold(true, |is_plain, byte| is_plain & !matches!(byte, b'"' | b'\r' | b'\n'))
        })
    }

    /// Without its quotes; `None` for NULL.
    #[inline]
    fn cell(&self, cell: usize) -> Option<Range<usize>> {
        let (start, mut end, bytes) =
            (self.ends[cell] as usize, self.ends[cell + 1] as usize - 1, self.text.as_bytes());
        if self.has_marks {
            end -= usize::from(bytes[start..=end].ends_with(b"\r\n"));
            if let [b'"', .., b'"'] = bytes[start..end] {
                return Some(start + 1..end - 1);
            }
        }
        (start < end).then_some(start..end)
    }

    #[inline]
    pub fn column(&self, position: usize, first_row: usize) -> impl Iterator<Item = Option<Range<usize>>> {
        (first_row..self.rows()).map(move |row| self.cell(row * self.width + position))
    }
}
