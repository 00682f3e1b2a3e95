//! Groups any keys, by their prints and a batch of rows at a time.

use std::ops::Range;
use std::sync::Arc;

use super::Groups;
use super::buckets::Buckets;
use super::loose::Loose;
use super::print::{BATCH, Prints};
use crate::Column;

#[derive(Debug)]
pub(super) struct Hashed<const N: usize> {
    /// A group's number is its count while the rows are read, and then its id plus one.
    whole: Buckets<N>,
    loose: Loose,
}

fn batches(rows: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    rows.clone().step_by(BATCH).map(move |start| start..rows.end.min(start + BATCH))
}

impl<const N: usize> Hashed<N> {
    /// With each group's count and first row.
    pub fn new(columns: &[Arc<Column>], rows: usize) -> (Self, [Vec<u32>; 2]) {
        let mut own = Self { whole: Buckets::new(), loose: Loose::new() };
        let (mut prints, mut tally) = (Prints::new(), [Vec::new(), Vec::new()]);
        for batch in batches(0..rows) {
            prints.read(columns, batch.clone());
            own.whole.make_room(batch.len() - prints.loose.keys.len(), rows - batch.end);
            own.loose.hashes.make_room(prints.loose.keys.len(), rows - batch.end);
            own.add(columns, &prints, &mut tally);
        }
        // The groups with no count yet are those of whole prints.
        let uncounted = (1..).zip(&mut tally[0]).filter(|(_, count)| **count == 0);
        for ((number, count), place) in uncounted.zip(std::mem::take(&mut own.whole.places)) {
            *count = std::mem::replace(own.whole.number_mut(place as usize), number);
        }
        own.loose.hashes.places = Vec::new();
        (own, tally)
    }

    /// Most rows belong to a known group, and are counted together. The others are left to go one by one, in order.
    #[inline(never)]
    fn add(&mut self, columns: &[Arc<Column>], prints: &Prints<N>, tally: &mut [Vec<u32>; 2]) {
        let [counts, first_rows] = tally;
        let mut loose = prints.loose.keys.iter();
        let (rows, homes) = (&prints.rows, self.whole.homes(prints));
        let mut left = self.whole.count(prints, &homes);
        for (id, key) in self.loose.quick_ids(&prints.loose).into_iter().zip(loose.clone()) {
            let at = key.row as usize - rows.start;
            left[at / 64] = left[at / 64] & !(1 << (at % 64)) | u64::from(id.is_none()) << (at % 64);
            id.into_iter().for_each(|id| counts[id as usize] += 1);
        }
        for (word, mut bits) in left.into_iter().enumerate() {
            while bits != 0 {
                let at = (64 * word + bits.trailing_zeros() as usize) % BATCH;
                let row = (rows.start + at) as u32;
                bits &= bits - 1;
                if prints.is_loose[at] {
                    let key = loose.find(|key| key.row == row).expect("each loose row is spelled");
                    match self.loose.id(columns, &prints.loose, key) {
                        Ok(id) => {
                            counts[id as usize] += 1;
                            continue;
                        }
                        Err(place) => self.loose.insert(place, &prints.loose, key, counts.len() as u32),
                    }
                } else {
                    let place = self.whole.place_of(&prints.words[at], homes[at], None);
                    if let count @ 1.. = self.whole.number_mut(place) {
                        *count += 1;
                        continue;
                    }
                    self.whole.insert(place, &prints.words[at], 1);
                }
                counts.push(prints.is_loose[at].into());
                first_rows.push(row);
            }
        }
    }

    #[inline(never)]
    pub fn find(&self, own: &Groups, other: &[Arc<Column>], rows: Range<usize>) -> Vec<u32> {
        let (mut found, mut prints) = (Vec::with_capacity(rows.len()), Prints::new());
        let none = own.len() as u32;
        for batch in batches(rows.clone()) {
            prints.read(other, batch.clone());
            let numbers = self.whole.numbers(&prints);
            found.extend(numbers[..batch.len()].iter().map(|number| number.wrapping_sub(1).min(none)));
            for (id, key) in self.loose.quick_ids(&prints.loose).into_iter().zip(&prints.loose.keys) {
                found[key.row as usize - rows.start] =
                    id.unwrap_or_else(|| self.loose.id(&own.columns, &prints.loose, key).unwrap_or(none));
            }
        }
        found
    }
}
