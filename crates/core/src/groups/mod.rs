//! The one rule of key equality, which join and distinct share: NULL is with NULL, NaN with NaN, -0.0 with 0.0.

mod dense;
mod hashed;
mod print;
mod ranks;

use std::ops::{Deref, Range};
use std::sync::{Arc, OnceLock};

use dense::Dense;
use hashed::Hashed;
pub use print::canonical;

use crate::column::Data;
use crate::{Column, DataType};

/// One table's rows, sorted into groups of equal keys. Groups are numbered by first appearance.
///
/// ```text
/// key    101 102 101 103        counts      2 1 1
/// ids      0   1   0   2        first_rows  0 1 3
/// ```
#[derive(Debug)]
pub(crate) struct Groups {
    pub columns: Vec<Arc<Column>>,
    tally: Arc<Tally>,
    /// Counting does not need them.
    ids: OnceLock<Vec<u32>>,
}

/// All of [`Groups`] that a column can keep of itself.
#[derive(Debug)]
pub(crate) struct Tally {
    pub counts: Vec<u32>,
    pub first_rows: Vec<u32>,
    pub largest: u32,
    pub rows: usize,
    index: Index,
}

impl Deref for Groups {
    type Target = Tally;

    fn deref(&self) -> &Tally {
        &self.tally
    }
}

#[derive(Debug)]
enum Index {
    /// One column of whole numbers that lie close together.
    Dense(Dense),
    /// One column of at most 64 bits.
    Narrow(Hashed<1>),
    Wide(Hashed<2>),
}

/// Rows sorted into groups of equal keys, as `groupBy` does. Groups are numbered by first appearance.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Grouping {
    /// Each row's group.
    pub ids: Vec<u32>,
    /// Each group's first row.
    pub first_rows: Vec<u32>,
}

impl Grouping {
    /// Groups `rows` rows by these columns, which must be that long. With none, all rows are one group.
    pub fn new(keys: Vec<Arc<Column>>, rows: usize) -> Self {
        let groups = Groups::new(keys, rows);
        Self { ids: groups.find(&groups.columns, 0..rows), first_rows: groups.first_rows.clone() }
    }
}

impl Groups {
    /// With no columns, all rows are one group.
    pub fn new(columns: Vec<Arc<Column>>, rows: usize) -> Self {
        // A column only ever grows, so its length tells whether its tally is still true.
        if let [only] = &columns[..]
            && let Some(tally) = only.tally.get().filter(|tally| tally.rows == rows).cloned()
        {
            return Self { columns, tally, ids: OnceLock::new() };
        }
        let (index, [counts, first_rows]) = match (Dense::new(&columns), &columns[..]) {
            (Some((dense, tally)), _) => (Index::Dense(dense), tally),
            (_, [only]) if matches!(only.data, Data::Words(_)) => {
                let (hashed, tally) = Hashed::new(&columns, rows);
                (Index::Narrow(hashed), tally)
            }
            _ => {
                let (hashed, tally) = Hashed::new(&columns, rows);
                (Index::Wide(hashed), tally)
            }
        };
        let largest = counts.iter().copied().fold(0, u32::max);
        Self { columns, tally: Arc::new(Tally { counts, first_rows, largest, rows, index }), ids: OnceLock::new() }
    }

    pub fn len(&self) -> usize {
        self.counts.len()
    }

    /// Each row's group.
    #[inline]
    pub fn ids(&self) -> &[u32] {
        self.ids.get_or_init(|| self.find(&self.columns, 0..self.rows))
    }

    /// Our group for each of these rows of other columns, of the same types. With none, it is `self.len()`.
    pub fn find(&self, other: &[Arc<Column>], rows: Range<usize>) -> Vec<u32> {
        match &self.index {
            Index::Dense(dense) => dense.find(&other[0], rows),
            Index::Narrow(hashed) => hashed.find(&self.columns, other, rows),
            Index::Wide(hashed) => hashed.find(&self.columns, other, rows),
        }
    }
}

impl Column {
    /// Counts its keys now if it looks like a foreign key, so that no join with it on the left reads it again.
    ///
    /// That is so if, in a sample, its values come four times each or more. The counts then take little room beside it.
    pub fn count_keys(self: &Arc<Self>) {
        // Of 8√n rows, about 32 repeat an earlier one for each time that a value comes among the n.
        let (rows, sampled) = (self.len(), 8 * self.len().isqrt());
        if rows < 4 * sampled || rows == 0 || self.data_type() == DataType::Double {
            return;
        }
        let stretch = rows / sampled;
        let picked =
            (0..sampled).map(|at| at * stretch + ((at as u32).wrapping_mul(0x9e37_79b9) >> 8) as usize % stretch);
        let sample =
            Self::from_values(self.data_type(), picked.filter(|&row| !self.is_null(row)).map(|row| self.get(row)));
        if sample.len() >= 4 * 32 + Groups::new(vec![Arc::new(sample.clone())], sample.len()).len() {
            let _ = self.tally.set(Groups::new(vec![self.clone()], rows).tally);
        }
    }
}
