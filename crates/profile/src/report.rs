//! The exact counts that follow from a profile.

use joinlens_core::{JoinType, Relationship, Side, SideCounts, sort_by_key};

use crate::{Band, Key, Profile};

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Totals {
    pub rows: u128,
    pub keys: u128,
    pub unmatched: u128,
    /// Rows with two matches or more.
    pub matched_many: u128,
    pub null_keys: u128,
}

/// The keys that have from `least` rows to just under twice as many, on each side.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spread {
    pub least: u128,
    pub keys: [u128; 2],
}

impl Profile {
    fn can_match(&self, band: &Band) -> bool {
        self.null_safe || !band.has_null
    }

    /// The most matches that a row of this side has in a band.
    fn matches(&self, band: &Band, side: Side) -> u128 {
        if self.can_match(band) { band.most[side.other()].0 } else { 0 }
    }

    fn output(&self, band: &Band, how: JoinType) -> u128 {
        let alone =
            |side: Side| if self.matches(band, side) == 0 && how.keeps_unmatched(side) { band.rows[side].0 } else { 0 };
        let matched = match how {
            _ if self.matches(band, Side::Left) == 0 => 0,
            JoinType::Semi => band.rows[Side::Left].0,
            JoinType::Anti => 0,
            _ => band.pairs.0,
        };
        matched + alone(Side::Left) + alone(Side::Right)
    }

    /// As in the playground, a cross join sets the keys aside.
    pub fn rows(&self, how: JoinType) -> u128 {
        match how {
            JoinType::Cross => self.side(Side::Left).rows * self.side(Side::Right).rows,
            _ => self.bands.iter().map(|band| self.output(band, how)).sum(),
        }
    }

    pub fn side(&self, side: Side) -> Totals {
        let mut totals = Totals::default();
        for band in self.bands.iter().filter(|band| band.rows[side].0 > 0) {
            let rows = band.rows[side].0;
            let matches = self.matches(band, side);
            totals.rows += rows;
            totals.keys += band.keys.0;
            totals.unmatched += if matches == 0 { rows } else { 0 };
            totals.matched_many += if matches > 1 { rows } else { 0 };
            totals.null_keys += if band.has_null { rows } else { 0 };
        }
        totals
    }

    pub fn relationship(&self) -> Relationship {
        Relationship::of(Side::BOTH.map(|side| SideCounts {
            matched_many: u64::from(self.side(side).matched_many > 0),
            ..SideCounts::default()
        }))
    }

    pub fn key_count(&self) -> u128 {
        self.bands.iter().map(|band| band.keys.0).sum()
    }

    /// The keys that are on both sides, and can match.
    pub(crate) fn matching_keys(&self) -> u128 {
        self.bands.iter().filter(|band| self.output(band, JoinType::Inner) > 0).map(|band| band.keys.0).sum()
    }

    /// The heaviest keys, each with its result rows, largest first.
    pub fn keys(&self, how: JoinType) -> Vec<(&Key, u128)> {
        let mut keys: Vec<_> = self.heavy.iter().map(|key| (key, self.output(&Band::of(key), how))).collect();
        sort_by_key(&mut keys, |&(_, rows)| std::cmp::Reverse(rows));
        keys
    }

    /// Without the keys that a NULL keeps from matching.
    pub fn spread(&self) -> Vec<Spread> {
        let keys = |least: u128, side: usize| {
            self.bands
                .iter()
                .filter(|band| band.range(side)[0] == least && self.can_match(band))
                .map(|band| band.keys.0)
                .sum()
        };
        (0..60)
            .map(|power| Spread { least: 1 << power, keys: [0, 1].map(|side| keys(1 << power, side)) })
            .filter(|spread| spread.keys != [0, 0])
            .collect()
    }
}
