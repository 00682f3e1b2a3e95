//! The numbers that a ledger gives.

use std::fmt;
use std::sync::Arc;

use super::{JoinType, Side};
use crate::Column;

/// One line of the [`Ledger`](crate::Ledger).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct KeyCount {
    /// The key's number.
    pub id: u32,
    /// Rows with this key, left and right.
    pub rows: [u32; 2],
    /// Whether any part of the key is NULL.
    pub has_null: bool,
    /// False when such a NULL is compared with `=`, and so matches nothing.
    pub can_match: bool,
}

impl KeyCount {
    /// How many rows of the other side each row of this side matches.
    pub fn matches(&self, side: Side) -> u32 {
        if self.can_match { self.rows[side.other()] } else { 0 }
    }

    /// The result rows with this key.
    pub fn output(&self, how: JoinType) -> u64 {
        let from = |side: Side| u64::from(self.rows[side]) * u64::from(how.copies(side, self.matches(side)));
        from(Side::Left) + if self.matches(Side::Right) == 0 { from(Side::Right) } else { 0 }
    }
}

/// How the rows with one key match. In a narrowed join they need not all fare alike.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct KeyTally {
    /// The key, and its rows on each side.
    pub key: KeyCount,
    /// The pairs that match.
    pub pairs: u64,
    /// Its left and its right rows with no match.
    pub unmatched: [u32; 2],
    /// Those with two matches or more.
    pub matched_many: [u32; 2],
}

impl KeyTally {
    /// The result rows with this key.
    pub fn output(&self, how: JoinType) -> u64 {
        result_rows(how, self.pairs, self.key.rows[Side::Left].into(), self.unmatched.map(u64::from))
    }

    /// Its rows of one side that are in the result more than once.
    pub fn multiplied(&self, how: JoinType, side: Side) -> u32 {
        if how.copies(side, 2) > 1 { self.matched_many[side] } else { 0 }
    }
}

impl From<KeyCount> for KeyTally {
    fn from(key: KeyCount) -> Self {
        let rows_if =
            |test: fn(u32) -> bool| Side::BOTH.map(|side| key.rows[side] * u32::from(test(key.matches(side))));
        Self {
            key,
            pairs: u64::from(key.rows[Side::Left]) * u64::from(key.matches(Side::Left)),
            unmatched: rows_if(|matches| matches == 0),
            matched_many: rows_if(|matches| matches > 1),
        }
    }
}

/// The size of a result, from the matching pairs and each side's rows with no match.
pub(super) fn result_rows(how: JoinType, pairs: u64, left_rows: u64, unmatched: [u64; 2]) -> u64 {
    let matched = match how {
        JoinType::Semi => left_rows - unmatched[Side::Left],
        JoinType::Anti => 0,
        _ => pairs,
    };
    let kept = Side::BOTH.map(|side| if how.keeps_unmatched(side) { unmatched[side] } else { 0 });
    matched + kept[Side::Left] + kept[Side::Right]
}

/// How one side's rows match, whatever the join type.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SideCounts {
    /// All rows.
    pub rows: u64,
    /// Rows with no match.
    pub unmatched: u64,
    /// Rows with two matches or more.
    pub matched_many: u64,
    /// The most matches that one row has.
    pub most_matches: u32,
    /// Rows with a NULL in their key.
    pub null_keys: u64,
}

/// What one join type does with one side's rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Fate {
    /// Rows that are not in the result.
    pub dropped: u64,
    /// Rows that are in it once.
    pub kept_once: u64,
    /// Rows that are in it more than once.
    pub multiplied: u64,
}

impl SideCounts {
    /// From each key's rows on this side and its matches on the other.
    pub(super) fn of(own: &[u32], other: &[u32], rows: u32, columns: &[Arc<Column>]) -> Self {
        let (mut matched, mut many, mut most_matches) = (0, 0, 0);
        // With products in place of branches, the compiler turns this into SIMD.
        for (&own, &other) in own.iter().zip(other) {
            matched += own * other.min(1);
            many += own * (other.min(2) >> 1);
            most_matches = most_matches.max(other * own.min(1));
        }
        let null_keys = Column::rows_with_null(columns);
        Self {
            rows: rows.into(),
            unmatched: (rows - matched).into(),
            matched_many: many.into(),
            most_matches,
            null_keys,
        }
    }

    /// What becomes of these rows, which are on `side`.
    pub fn fate(&self, how: JoinType, side: Side) -> Fate {
        let mut by_copies = [0; 3];
        let by_matches = [self.unmatched, self.rows - self.unmatched - self.matched_many, self.matched_many];
        for (matches, rows) in (0..).zip(by_matches) {
            by_copies[how.copies(side, matches) as usize] += rows;
        }
        let [dropped, kept_once, multiplied] = by_copies;
        Fate { dropped, kept_once, multiplied }
    }
}

/// Which sides repeat a key, among the keys that match.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "kebab-case"))]
pub enum Relationship {
    /// Neither side does, or no key matches.
    OneToOne,
    /// The right side does.
    OneToMany,
    /// The left side does.
    ManyToOne,
    /// Both do.
    ManyToMany,
}

impl Relationship {
    /// A side repeats a key when a row of the other side has several matches.
    pub fn of(sides: [SideCounts; 2]) -> Self {
        match Side::BOTH.map(|side| sides[side.other()].matched_many > 0) {
            [false, false] => Self::OneToOne,
            [false, true] => Self::OneToMany,
            [true, false] => Self::ManyToOne,
            [true, true] => Self::ManyToMany,
        }
    }
}

impl fmt::Display for Relationship {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["one-to-one", "one-to-many", "many-to-one", "many-to-many"][*self as usize])
    }
}
