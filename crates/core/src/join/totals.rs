//! The counts of a narrowed join, in all and for each key.

use super::{JoinType, KeyCount, KeyTally, Ledger, Side, SideCounts};

#[derive(Debug)]
pub(super) struct Totals {
    /// For each key that the left table has, and then for all others.
    by_key: Vec<Sums>,
    most_matches: [u32; 2],
}

#[derive(Debug, Clone, Copy, Default)]
struct Sums {
    pairs: u64,
    matched: [u32; 2],
    matched_many: [u32; 2],
}

impl Totals {
    /// With no match yet.
    pub fn new(ledger: &Ledger) -> Self {
        Self { by_key: vec![Sums::default(); ledger.left_keys().len() + 1], most_matches: [0; 2] }
    }

    /// Counts some rows with one key, of which each has so many matches.
    #[inline(always)]
    pub fn add(&mut self, side: Side, key: u32, rows: u32, matches: u32) {
        let sums = &mut self.by_key[key as usize];
        if side == Side::Left {
            sums.pairs += u64::from(rows) * u64::from(matches);
        }
        sums.matched[side] += rows * u32::from(matches > 0);
        sums.matched_many[side] += rows * u32::from(matches > 1);
        self.most_matches[side] = self.most_matches[side].max(matches * u32::from(rows > 0));
    }

    pub fn pairs(&self) -> u64 {
        self.by_key.iter().map(|sums| sums.pairs).sum()
    }

    pub fn side(&self, ledger: &Ledger, side: Side) -> SideCounts {
        let by_keys = ledger.side(side);
        let matched: u32 = self.by_key.iter().map(|sums| sums.matched[side]).sum();
        SideCounts {
            unmatched: by_keys.rows - u64::from(matched),
            matched_many: self.by_key.iter().map(|sums| sums.matched_many[side]).sum::<u32>().into(),
            most_matches: self.most_matches[side],
            ..by_keys
        }
    }

    #[inline]
    pub fn tally(&self, key: KeyCount) -> KeyTally {
        let Sums { pairs, matched, matched_many } = self.by_key.get(key.id as usize).copied().unwrap_or_default();
        KeyTally { key, pairs, unmatched: Side::BOTH.map(|side| key.rows[side] - matched[side]), matched_many }
    }

    /// The keys with the most result rows, largest first; among equals, by number.
    pub fn largest_keys(&self, ledger: &Ledger, how: JoinType, limit: usize) -> Vec<KeyTally> {
        let left_keys = ledger.left_keys().len();
        // The right table's own keys take a pass to tell apart, which is spared where they cannot be among these.
        let keys = if left_keys < limit || how.keeps_unmatched(Side::Right) { ledger.keys().len() } else { left_keys };
        let mut largest: Vec<(u64, u32)> = Vec::new();
        for id in 0..keys as u32 {
            let rows = self.tally(ledger.key(id)).output(how);
            if largest.len() < limit || largest.last().is_some_and(|&(least, _)| rows > least) {
                largest.insert(largest.partition_point(|&(known, _)| known >= rows), (rows, id));
                largest.truncate(limit);
            }
        }
        largest.into_iter().map(|(_, id)| self.tally(ledger.key(id))).collect()
    }
}
