//! Whole numbers that lie close together index an array: the slot is the key minus the least key.

use std::ops::Range;
use std::sync::Arc;

use super::print::{BATCH, in_fours};
use crate::column::Data;
use crate::{Column, DataType};

#[derive(Debug)]
pub(super) struct Dense {
    least: i64,
    /// Each slot's group. After the keys' slots comes one for all other keys, and then NULL's.
    slots: Vec<u32>,
}

impl Dense {
    /// With each group's count and first row.
    pub fn new(columns: &[Arc<Column>]) -> Option<(Self, [Vec<u32>; 2])> {
        let [column] = columns else { return None };
        let (Data::Words(words), false) = (&column.data, column.data_type() == DataType::Double) else { return None };
        let [least, most] = column.bounds();
        // Up to two slots a row cost about what a hash table would.
        let width =
            usize::try_from(most.abs_diff(least)).ok().filter(|&width| least <= most && width / 2 < words.len())?;
        // Until the groups are numbered, a slot holds its count.
        let (mut slots, mut first_rows, mut found) = (vec![0; width + 3], vec![0; words.len().min(width + 2) + 1], 0);
        let slot = |word: i64| word.wrapping_sub(least) as usize;
        let slot_of = |row: usize| if column.is_null(row) { width + 2 } else { slot(words[row]) };
        let mut count = |slots: &mut [u32], found: &mut usize, row: usize, slot: usize| {
            // The next row writes over this one, unless it is a first.
            first_rows[*found] = row as u32;
            *found += usize::from(slots[slot] == 0);
            slots[slot] += 1;
        };
        let plain = if column.has_nulls() { &[][..] } else { words.as_chunks::<BATCH>().0 };
        for (start, batch) in (0..).step_by(BATCH).zip(plain) {
            if found > width {
                in_fours(BATCH, |at| slots[slot(batch[at])] += 1);
            } else {
                in_fours(BATCH, |at| count(&mut slots, &mut found, start + at, slot(batch[at])));
            }
        }
        (BATCH * plain.len()..words.len()).for_each(|row| count(&mut slots, &mut found, row, slot_of(row)));
        first_rows.truncate(found);

        let number = |(&row, id): (&u32, u32)| std::mem::replace(&mut slots[slot_of(row as usize)], id + 1);
        let counts = first_rows.iter().zip(0..found as u32).map(number).collect();
        slots.iter_mut().for_each(|slot| *slot = slot.wrapping_sub(1).min(found as u32));
        Some((Self { least, slots }, [counts, first_rows]))
    }

    pub fn find(&self, column: &Column, rows: Range<usize>) -> Vec<u32> {
        let Data::Words(words) = &column.data else { unreachable!("both sides have one type") };
        let beyond = self.slots.len() - 2;
        let group = |&word: &i64| self.slots[(word.wrapping_sub(self.least) as u64).min(beyond as u64) as usize];
        let mut found: Vec<u32> = words[rows.clone()].iter().map(group).collect();
        column.null_rows(rows.clone()).for_each(|row| found[row - rows.start] = self.slots[beyond + 1]);
        found
    }
}
