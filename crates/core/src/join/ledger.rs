use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;
use std::sync::Arc;

use super::{JoinType, Side};
use crate::Value;
use crate::groups::{Groups, NONE};

/// For each key, its rows on the left and on the right. Every count of the join derives from this.
///
/// ```text
/// key   left  right   inner  left join  semi  anti
/// 101     2  ×  2       4        4       2     0
/// 102     1  ×  1       1        1       1     0
/// 103     1  ×  0       0        1       0     1
/// ```
///
/// Keys are numbered by first appearance: the left table's, then those that only the right table has.
///
/// ```
/// use joinlens_core::{Column, Condition, Join, JoinType, Relationship, Side, Table};
///
/// let left = Table::new([("k", Column::bigints([101, 102, 101, 103]))])?;
/// let right = Table::new([("k", Column::bigints([101, 101, 102]))])?;
/// let join = Join::new(&left, &right, &Condition::using(["k"]))?;
/// let ledger = join.ledger();
///
/// let fate = ledger.side(Side::Left).fate(JoinType::Inner, Side::Left);
/// assert_eq!((fate.dropped, fate.kept_once, fate.multiplied), (1, 1, 2));
/// assert_eq!(ledger.largest_keys(JoinType::Inner, 1)[0].output(JoinType::Inner), 4);
/// assert_eq!(ledger.relationship(), Relationship::ManyToMany);
/// # Ok::<(), joinlens_core::Error>(())
/// ```
#[derive(Debug)]
pub struct Ledger {
    groups: [Arc<Groups>; 2],
    null_safe: Vec<bool>,
    /// By key. A key's left group, if it has one, has the key's own number.
    right_groups: Vec<u32>,
    /// By right group.
    right_keys: Vec<u32>,
    pairs: u64,
    sides: [SideCounts; 2],
}

/// One line of the [`Ledger`].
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

impl Ledger {
    pub(super) fn new(groups: [Arc<Groups>; 2], null_safe: Vec<bool>) -> Self {
        let [left, right] = &groups;
        let mut right_groups = vec![NONE; left.len()];
        let right_keys = (0..right.len())
            .map(|group| {
                let key = left.find(right, group).unwrap_or_else(|| {
                    right_groups.push(NONE);
                    right_groups.len() as u32 - 1
                });
                right_groups[key as usize] = group as u32;
                key
            })
            .collect();
        let mut ledger = Self { groups, null_safe, right_groups, right_keys, pairs: 0, sides: Default::default() };
        (ledger.pairs, ledger.sides) = ledger.totals();
        ledger
    }

    fn totals(&self) -> (u64, [SideCounts; 2]) {
        let (mut pairs, mut sides) = (0, [SideCounts::default(); 2]);
        for key in self.keys() {
            pairs += key.output(JoinType::Inner);
            for side in Side::BOTH.into_iter().filter(|&side| key.rows[side] > 0) {
                let (counts, rows, matches) = (&mut sides[side], u64::from(key.rows[side]), key.matches(side));
                counts.rows += rows;
                counts.unmatched += if matches == 0 { rows } else { 0 };
                counts.matched_many += if matches > 1 { rows } else { 0 };
                counts.null_keys += if key.has_null { rows } else { 0 };
                counts.most_matches = counts.most_matches.max(matches);
            }
        }
        (pairs, sides)
    }

    /// The exact size of the result.
    pub fn rows(&self, how: JoinType) -> u64 {
        let left = self.sides[Side::Left];
        let matched = match how {
            JoinType::Semi => left.rows - left.unmatched,
            JoinType::Anti => 0,
            _ => self.pairs,
        };
        let kept = Side::BOTH.map(|side| if how.keeps_unmatched(side) { self.sides[side].unmatched } else { 0 });
        matched + kept[Side::Left] + kept[Side::Right]
    }

    /// How one side's rows match.
    pub fn side(&self, side: Side) -> SideCounts {
        self.sides[side]
    }

    /// Which sides repeat a key that matches.
    pub fn relationship(&self) -> Relationship {
        Relationship::of(self.sides)
    }

    /// Every key of either side, by number.
    pub fn keys(&self) -> impl ExactSizeIterator<Item = KeyCount> {
        (0..self.right_groups.len() as u32).map(|id| self.key(id))
    }

    /// The keys with the most result rows, largest first; among equals, by number.
    pub fn largest_keys(&self, how: JoinType, limit: usize) -> Vec<KeyCount> {
        let mut best = BinaryHeap::new();
        for key in self.keys() {
            let rank = (Reverse(key.output(how)), key.id);
            if best.len() < limit {
                best.push(rank);
            } else if let Some(mut worst) = best.peek_mut().filter(|worst| rank < **worst) {
                *worst = rank;
            }
        }
        best.into_sorted_vec().into_iter().map(|(_, id)| self.key(id)).collect()
    }

    /// The key of a source row, and so its number of matches.
    ///
    /// # Panics
    /// If there is no such row.
    #[inline]
    pub fn key_of(&self, side: Side, row: u32) -> KeyCount {
        let group = self.groups[side].ids[row as usize];
        self.key(if side == Side::Left { group } else { self.right_keys[group as usize] })
    }

    /// The number of each row's key, in order.
    pub fn key_ids(&self, side: Side) -> impl ExactSizeIterator<Item = u32> {
        self.groups[side]
            .ids
            .iter()
            .map(move |&group| if side == Side::Left { group } else { self.right_keys[group as usize] })
    }

    /// A key's values, in the types in which they were compared.
    pub fn key_values(&self, key: KeyCount) -> Vec<Value<'_>> {
        let (groups, row) = self.example_row(key.id);
        groups.columns.iter().map(|column| column.get(row)).collect()
    }

    /// The right rows that match a left row with this key, in order.
    pub fn right_matches(&self, key: KeyCount) -> &[u32] {
        if key.matches(Side::Left) == 0 {
            return &[];
        }
        self.groups[Side::Right].members(self.right_groups[key.id as usize])
    }

    /// A key cell, in the type in which it was compared.
    pub(super) fn compared_value(&self, side: Side, part: usize, row: u32) -> Value<'_> {
        self.groups[side].columns[part].get(row as usize)
    }

    #[inline]
    fn key(&self, id: u32) -> KeyCount {
        let count = |side: Side, group: u32| self.groups[side].counts.get(group as usize).copied().unwrap_or(0);
        let rows = [count(Side::Left, id), count(Side::Right, self.right_groups[id as usize])];
        let mut key = KeyCount { id, rows, has_null: false, can_match: true };
        let (groups, row) = self.example_row(id);
        for (column, &null_safe) in groups.columns.iter().zip(&self.null_safe) {
            if column.is_null(row) {
                key.has_null = true;
                key.can_match &= null_safe;
            }
        }
        key
    }

    #[inline]
    fn example_row(&self, id: u32) -> (&Groups, usize) {
        let [left, right] = &self.groups;
        match left.first_rows.get(id as usize) {
            Some(&row) => (left, row as usize),
            None => (right, right.first_rows[self.right_groups[id as usize] as usize] as usize),
        }
    }
}
