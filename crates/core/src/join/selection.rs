//! Which rows of a join are meant, as plain data that a finding or a request can carry.

use super::{Join, JoinType, KeyCount, Ledger, Side};
use crate::Value;

/// Some keys of a join, and so their rows in both tables and in the result.
///
/// ```
/// use joinlens_core::{Column, Condition, Join, JoinType, RowKind, Selection, Side, Table};
///
/// let left = Table::new([("k", Column::bigints([101, 102, 103]))])?;
/// let right = Table::new([("k", Column::bigints([101]))])?;
/// let join = Join::new(&left, &right, &Condition::using(["k"]))?;
/// let ledger = join.ledger();
///
/// let dropped = Selection::Rows(Side::Left, RowKind::Dropped);
/// assert_eq!(ledger.select(&dropped, JoinType::Inner).rows, [vec![1, 2], vec![]]);
/// let first_two = Selection::of_keys(ledger, ledger.keys().take(2));
/// assert_eq!(ledger.select(&first_two, JoinType::Inner).rows, [vec![0, 1], vec![0]]);
/// # Ok::<(), joinlens_core::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Selection {
    /// One side's rows of a kind, with the rows of the other side that they match.
    Rows(Side, RowKind),
    /// The rows of both sides with these keys. A key is named by its values as text, since an edit renumbers keys.
    Keys(Vec<Vec<Option<String>>>),
}

/// What the rows of a [`Selection`] have in common.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum RowKind {
    /// They match no row, whatever the join type does with them. This includes NULL keys.
    Unmatched,
    /// They match one row or more.
    Matched,
    /// They match exactly one row.
    MatchedOnce,
    /// They match two rows or more.
    MatchedMany,
    /// The other side has their key, but no row of it meets the rest of the condition.
    MatchedByKeyOnly,
    /// A part of their key is NULL.
    NullKey,
    /// They are not in the result.
    Dropped,
    /// They are in the result once.
    KeptOnce,
    /// They are in the result more than once.
    Multiplied,
    /// A step before the join removed them, so they have no key in it.
    Removed,
}

/// What a [`Selection`] comes to in one join.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Selected {
    /// For each key, by number, whether it is among them.
    pub keys: Vec<bool>,
    /// The left and the right rows, in order.
    pub rows: [Vec<u32>; 2],
}

impl Join {
    /// The keys and the rows of a selection. A key that the tables do not have is left out.
    pub fn select(&self, selection: &Selection, how: JoinType) -> Selected {
        let (&Selection::Rows(side, kind), true) = (selection, self.is_narrowed()) else {
            return self.ledger.select(selection, how);
        };
        let rows_of = |side: Side| 0..self.tables[side].rows() as u32;
        let is_included = |&row: &u32| match kind {
            RowKind::MatchedByKeyOnly => {
                self.matches(side, row) == 0 && self.ledger.key_of(side, row).matches(side) > 0
            }
            _ => kind.includes(self.key_of(side, row), side, how),
        };
        let mut selected = Selected { keys: vec![false; self.ledger.keys().len()], rows: Default::default() };
        selected.rows[side] = rows_of(side).filter(is_included).collect();
        for &row in &selected.rows[side] {
            selected.keys[self.ledger.key_of(side, row).id as usize] = true;
        }
        let among = self.among(side, &selected.rows[side]);
        selected.rows[side.other()] =
            rows_of(side.other()).filter(|&row| among.matches(side.other(), row) > 0).collect();
        selected
    }
}

impl Ledger {
    /// The keys and the rows of a selection. A key that the tables do not have is left out.
    pub fn select(&self, selection: &Selection, how: JoinType) -> Selected {
        let rows = |side: Side, keys: &[bool]| {
            let rows = (0..).zip(self.all_key_ids(side));
            rows.filter(|(_, key)| keys[**key as usize]).map(|(row, _)| row).collect()
        };
        match *selection {
            Selection::Rows(side, kind) => {
                let mut keys = Vec::with_capacity(self.keys().len());
                let mut matched_keys = Vec::with_capacity(self.keys().len());
                for key in self.keys() {
                    let is_included = kind.includes(key, side, how);
                    keys.push(is_included);
                    matched_keys.push(is_included && key.can_match);
                }
                Selected {
                    rows: Side::BOTH.map(|own| rows(own, if own == side { &keys } else { &matched_keys })),
                    keys,
                }
            }
            Selection::Keys(ref texts) => {
                let mut keys = vec![false; self.keys().len()];
                for id in self.find_keys(texts) {
                    keys[id as usize] = true;
                }
                Selected { rows: Side::BOTH.map(|side| rows(side, &keys)), keys }
            }
        }
    }
}

impl Selection {
    /// The rows of these keys of a ledger.
    pub fn of_keys(ledger: &Ledger, keys: impl IntoIterator<Item = KeyCount>) -> Self {
        let texts = |key| ledger.key_values(key).into_iter().map(Value::text).collect();
        Self::Keys(keys.into_iter().map(texts).collect())
    }
}

impl RowKind {
    /// Whether this key has rows on `side`, and they are of this kind.
    #[inline]
    pub fn includes(self, key: KeyCount, side: Side, how: JoinType) -> bool {
        let matches = key.matches(side);
        key.rows[side] > 0
            && match self {
                Self::Unmatched => matches == 0,
                Self::Matched => matches > 0,
                Self::MatchedOnce => matches == 1,
                Self::MatchedMany => matches > 1,
                Self::NullKey => key.has_null,
                Self::Dropped => how.copies(side, matches) == 0,
                Self::KeptOnce => how.copies(side, matches) == 1,
                Self::Multiplied => how.copies(side, matches) > 1,
                Self::MatchedByKeyOnly | Self::Removed => false,
            }
    }
}
