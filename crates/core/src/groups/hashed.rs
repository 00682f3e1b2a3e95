//! Groups any keys, by their prints and a batch of rows at a time.

use std::ops::Range;
use std::sync::Arc;

use super::Groups;
use super::buckets::Buckets;
use super::print::{BATCH, Prints, rows_equal};
use crate::Column;

/// A group's number is its id plus one.
#[derive(Debug)]
pub(super) struct Hashed<const N: usize> {
    /// While the rows are read, the numbers here are counts.
    whole: Buckets<N>,
    loose: Buckets<N>,
}

fn batches(rows: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    rows.clone().step_by(BATCH).map(move |start| start..rows.end.min(start + BATCH))
}

impl<const N: usize> Hashed<N> {
    /// With each group's count and first row.
    pub fn new(columns: &[Arc<Column>], rows: usize) -> (Self, [Vec<u32>; 2]) {
        let mut own = Self { whole: Buckets::new(), loose: Buckets::new() };
        let (mut prints, mut tally) = (Prints::new(), [Vec::new(), Vec::new()]);
        for batch in batches(0..rows) {
            prints.read(columns, batch.clone());
            own.whole.make_room(batch.len(), rows - batch.end);
            own.loose.make_room(if prints.has_loose { batch.len() } else { 0 }, rows - batch.end);
            let mut left = own.whole.count(&prints, batch.len());
            own.add(columns, &prints, batch.start, &mut left, &mut tally);
        }
        // The groups with no count yet are those of whole prints.
        let uncounted = (1..).zip(&mut tally[0]).filter(|(_, count)| **count == 0);
        for ((number, count), place) in uncounted.zip(std::mem::take(&mut own.whole.places)) {
            *count = std::mem::replace(own.whole.number_mut(place as usize), number);
        }
        own.loose.places = Vec::new();
        (own, tally)
    }

    /// Counts the rows of a batch that have a bit in `left`, one by one.
    #[inline(never)]
    fn add(
        &mut self,
        columns: &[Arc<Column>],
        prints: &Prints<N>,
        start: usize,
        left: &mut [u64],
        [counts, first_rows]: &mut [Vec<u32>; 2],
    ) {
        for (word, bits) in left.iter_mut().enumerate() {
            while *bits != 0 {
                let at = (64 * word + bits.trailing_zeros() as usize) % BATCH;
                let (row, print, is_loose) = (start + at, &prints.words[at], prints.is_loose[at]);
                *bits &= *bits - 1;
                let place = self.place_of(print, is_loose, &|id| {
                    rows_equal(columns, first_rows[id as usize - 1] as usize, columns, row)
                });
                let table = if is_loose { &mut self.loose } else { &mut self.whole };
                match table.number_mut(place) {
                    0 => {
                        counts.push(is_loose.into());
                        first_rows.push(row as u32);
                        table.insert(place, print, if is_loose { counts.len() as u32 } else { 1 });
                    }
                    number if is_loose => counts[*number as usize - 1] += 1,
                    count => *count += 1,
                }
            }
        }
    }

    #[inline(never)]
    pub fn find(&self, own: &Groups, other: &[Arc<Column>], rows: Range<usize>) -> Vec<u32> {
        let (mut found, mut prints) = (Vec::with_capacity(rows.len()), Prints::new());
        for batch in batches(rows) {
            prints.read(other, batch.clone());
            found.extend(batch.zip(&prints.words).zip(&prints.is_loose).map(|((row, print), &is_loose)| {
                let is_it = |id| rows_equal(&own.columns, own.first_rows[id as usize - 1] as usize, other, row);
                let table = if is_loose { &self.loose } else { &self.whole };
                table.number(self.place_of(print, is_loose, &is_it)).wrapping_sub(1).min(own.len() as u32)
            }));
        }
        found
    }

    #[inline(always)]
    fn place_of(&self, print: &[u64; N], is_loose: bool, is_it: &dyn Fn(u32) -> bool) -> usize {
        if is_loose { self.loose.place_of(print, Some(is_it)) } else { self.whole.place_of(print, None) }
    }
}
