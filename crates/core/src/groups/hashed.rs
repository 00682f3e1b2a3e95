//! Groups any keys, by their prints and a batch of rows at a time.

use std::ops::Range;
use std::sync::Arc;

use super::Groups;
use super::buckets::Buckets;
use super::loose::Loose;
use super::print::{BATCH, Prints};
use super::stem::Stem;
use crate::Column;

#[derive(Debug)]
pub(super) struct Hashed<const N: usize> {
    /// A group's number is its count while the rows are read, and then its id plus one.
    whole: Buckets<N>,
    loose: Loose,
    stem: Option<Stem>,
}

fn batches(rows: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    rows.clone().step_by(BATCH).map(move |start| start..rows.end.min(start + BATCH))
}

impl<const N: usize> Hashed<N> {
    /// With each group's count and first row.
    pub fn new(columns: &[Arc<Column>], rows: usize) -> (Self, [Vec<u32>; 2]) {
        let stem = if N == 1 { Stem::of(&columns[0]) } else { None };
        let mut own = Self { whole: Buckets::new(), loose: Loose::new(), stem };
        let (mut prints, mut first_rows) = (Prints::new(), Vec::new());
        for batch in batches(0..rows) {
            prints.read(columns, stem, batch.clone());
            own.whole.make_room(batch.len() - prints.loose.rows.len(), rows - batch.end);
            own.loose.hashes.make_room(prints.loose.rows.len(), rows - batch.end);
            own.whole.add(&prints.words, prints.searched, &own.homes(&prints), batch.start, &mut first_rows);
            own.loose.add(columns, &prints.loose, batch.start, &mut first_rows);
        }
        let mut counts = vec![0; first_rows.len()];
        own.loose.number(&first_rows, &mut counts);
        // The groups with no count yet are those of whole prints.
        let uncounted = (1..).zip(&mut counts).filter(|(_, count)| **count == 0);
        for ((number, count), place) in uncounted.zip(std::mem::take(&mut own.whole.places)) {
            *count = std::mem::replace(own.whole.number_mut(place as usize), number);
        }
        (own, [counts, first_rows])
    }

    /// Loose keys get a bucket in which nothing is found.
    fn homes(&self, prints: &Prints<N>) -> [u32; BATCH] {
        let mut homes = self.whole.homes(&prints.words, prints.searched);
        prints.loose.rows.iter().for_each(|&at| homes[at] = self.whole.spare() as u32);
        homes
    }

    #[inline(never)]
    pub fn find(&self, own: &Groups, other: &[Arc<Column>], rows: Range<usize>) -> Vec<u32> {
        let (mut found, mut prints) = (Vec::with_capacity(rows.len()), Prints::new());
        let none = own.len() as u32;
        for batch in batches(rows) {
            prints.read(other, self.stem, batch.clone());
            let (start, spellings) = (found.len(), &prints.loose);
            let numbers = self.whole.numbers(&prints.words, prints.searched, &self.homes(&prints));
            found.extend(numbers[..batch.len()].iter().map(|number| number.wrapping_sub(1).min(none)));
            if spellings.rows.is_empty() {
                continue;
            }
            for (nth, (&head, &at)) in self.loose.quick_heads(spellings).iter().zip(&spellings.rows).enumerate() {
                let head = if head > 0 { Ok(head) } else { self.loose.head(&own.columns, spellings, nth) };
                found[start + at] = head.map_or(none, |head| self.loose.id(head));
            }
        }
        found
    }
}
