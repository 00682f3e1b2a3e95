//! Whole numbers that lie close together index an array: the slot is the key minus the least key.

use std::ops::Range;
use std::sync::Arc;

use super::ranks::Ranks;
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
        // Each slot's count and first row. Read backwards, the first row is simply the last one written.
        let mut tally = vec![[0_u32; 2]; width + 3];
        let mut count = |row: usize, slot: usize| tally[slot] = [tally[slot][0] + 1, row as u32];
        let slot = |word: i64| word.wrapping_sub(least) as usize;
        let plain = if column.has_nulls() { &[][..] } else { words.as_chunks::<4>().0 };
        for row in (4 * plain.len()..words.len()).rev() {
            count(row, if column.is_null(row) { width + 2 } else { slot(words[row]) });
        }
        for (start, four) in plain.iter().enumerate().rev() {
            (0..4).rev().for_each(|at| count(4 * start + at, slot(four[at])));
        }

        let ranks = Ranks::new(words.len(), tally.iter().map(|&[count, row]| (row, count > 0)));
        let found = ranks.groups;
        let (mut counts, mut first_rows) = (vec![0; found as usize + 1], vec![0; found as usize + 1]);
        let number = |&[count, row]: &[u32; 2]| {
            let id = if count == 0 { found } else { ranks.of(row) };
            (counts[id as usize], first_rows[id as usize]) = (count, row);
            id
        };
        let slots = tally.iter().map(number).collect();
        counts.pop();
        first_rows.pop();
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
