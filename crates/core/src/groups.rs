//! The one rule of key equality, which join and distinct share: NULL is with NULL, NaN with NaN, -0.0 with 0.0.

use std::hash::{BuildHasher, Hasher};
use std::sync::{Arc, OnceLock};

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use crate::coerce::widen;
use crate::column::{Data, span};
use crate::table::same_columns;
use crate::{Column, DataType, Result};

pub(crate) const NONE: u32 = u32::MAX;

/// One table's rows, sorted into groups of equal keys. Groups are numbered by first appearance.
///
/// ```text
/// key    101 102 101 103        counts      2 1 1
/// ids      0   1   0   2        first_rows  0 1 3
/// ```
#[derive(Debug)]
pub(crate) struct Groups {
    pub columns: Vec<Arc<Column>>,
    pub ids: Vec<u32>,
    pub counts: Vec<u32>,
    pub first_rows: Vec<u32>,
    index: Index,
    members: OnceLock<Members>,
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
        let Groups { ids, first_rows, .. } = Groups::new(keys, rows);
        Self { ids, first_rows }
    }
}

#[derive(Debug)]
enum Index {
    /// One integer-like column whose values lie close together: the slot is the key minus the least key.
    /// The last slot is NULL's.
    Dense { least: i64, slots: Vec<u32> },
    /// Each entry is a hash and a group, so that growing reads no keys.
    Hashed(HashTable<(u32, u32)>),
}

/// Every group's rows, in order, end to end.
#[derive(Debug)]
struct Members {
    starts: Vec<u32>,
    rows: Vec<u32>,
}

impl Groups {
    /// With no columns, all rows are one group.
    pub fn new(columns: Vec<Arc<Column>>, rows: usize) -> Self {
        let (mut counts, mut first_rows) = (Vec::new(), Vec::new());
        let mut index = dense_index(&columns).unwrap_or_else(|| Index::Hashed(HashTable::new()));
        let mut ids = Vec::with_capacity(rows);
        for row in 0..rows {
            let next = counts.len() as u32;
            let id = match &mut index {
                Index::Dense { least, slots } => {
                    let slot = dense_slot(&columns[0], row, *least, slots.len()).expect("the slots span every key");
                    slots[slot] = slots[slot].min(next);
                    slots[slot]
                }
                Index::Hashed(table) => {
                    let hash = hash_row(&columns, row);
                    let is_key = |&(other, id): &(u32, u32)| {
                        other == hash && rows_equal(&columns, first_rows[id as usize] as usize, &columns, row)
                    };
                    match table.entry(spread(hash), is_key, |entry| spread(entry.0)) {
                        Entry::Occupied(entry) => entry.get().1,
                        Entry::Vacant(entry) => entry.insert((hash, next)).get().1,
                    }
                }
            };
            if id == next {
                counts.push(0);
                first_rows.push(row as u32);
            }
            counts[id as usize] += 1;
            ids.push(id);
        }
        Self { columns, ids, counts, first_rows, index, members: OnceLock::new() }
    }

    pub fn len(&self) -> usize {
        self.counts.len()
    }

    /// Our group with the same key as a group of `other`, whose columns have the same types.
    pub fn find(&self, other: &Self, group: usize) -> Option<u32> {
        let row = other.first_rows[group] as usize;
        match &self.index {
            Index::Dense { least, slots } => {
                Some(slots[dense_slot(&other.columns[0], row, *least, slots.len())?]).filter(|&id| id != NONE)
            }
            Index::Hashed(table) => {
                let hash = hash_row(&other.columns, row);
                let is_key = |&(own, id): &(u32, u32)| {
                    own == hash && rows_equal(&self.columns, self.first_rows[id as usize] as usize, &other.columns, row)
                };
                table.find(spread(hash), is_key).map(|entry| entry.1)
            }
        }
    }

    /// A group's rows, in order.
    pub fn members(&self, group: u32) -> &[u32] {
        let members = self.members.get_or_init(|| {
            let mut starts = self.counts.clone();
            for group in 1..starts.len() {
                starts[group] += starts[group - 1];
            }
            let mut rows = vec![0; self.ids.len()];
            for (row, &id) in self.ids.iter().enumerate().rev() {
                starts[id as usize] -= 1;
                rows[starts[id as usize] as usize] = row as u32;
            }
            Members { starts, rows }
        });
        &members.rows[members.starts[group as usize] as usize..][..self.counts[group as usize] as usize]
    }
}

fn dense_index(columns: &[Arc<Column>]) -> Option<Index> {
    let [column] = columns else { return None };
    let Data::Words(words) = &column.data else { return None };
    if column.data_type() == DataType::Double {
        return None;
    }
    let present = words.iter().enumerate().filter(|&(row, _)| !column.is_null(row));
    let (least, most) = present.fold((i64::MAX, i64::MIN), |(least, most), (_, &key)| (least.min(key), most.max(key)));
    let width = most.abs_diff(least);
    // Up to four slots a row cost about what a hash table would.
    (width < 4 * words.len() as u64).then(|| Index::Dense { least, slots: vec![NONE; width as usize + 2] })
}

#[inline]
fn dense_slot(column: &Column, row: usize, least: i64, slots: usize) -> Option<usize> {
    let Data::Words(words) = &column.data else { return None };
    if column.is_null(row) {
        return Some(slots - 1);
    }
    let offset = words[row].wrapping_sub(least) as u64;
    (offset < slots as u64 - 1).then_some(offset as usize)
}

/// The one form of a double among those that Spark groups together.
pub fn canonical(number: f64) -> f64 {
    if number.is_nan() { f64::NAN } else { number + 0.0 }
}

#[inline]
fn key_word(column: &Column, word: i64) -> i64 {
    if column.data_type() == DataType::Double { canonical(f64::from_bits(word as u64)).to_bits() as i64 } else { word }
}

#[inline]
fn hash_row(columns: &[Arc<Column>], row: usize) -> u32 {
    let mut hasher = FixedState::default().build_hasher();
    for column in columns {
        hasher.write_u8(column.is_null(row).into());
        match &column.data {
            Data::Words(words) => hasher.write_i64(key_word(column, words[row])),
            Data::Decimals(decimals) => hasher.write_i128(decimals[row]),
            Data::Text { ends, text } => hasher.write(&text.as_bytes()[span(ends, row)]),
        }
    }
    let hash = hasher.finish();
    (hash ^ hash >> 32) as u32
}

/// hashbrown reads both ends of a 64-bit hash.
#[inline]
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[inline]
fn rows_equal(a: &[Arc<Column>], row_a: usize, b: &[Arc<Column>], row_b: usize) -> bool {
    a.iter().zip(b).all(|(a, b)| {
        a.is_null(row_a) == b.is_null(row_b)
            && match (&a.data, &b.data) {
                (Data::Words(x), Data::Words(y)) => key_word(a, x[row_a]) == key_word(b, y[row_b]),
                (Data::Decimals(x), Data::Decimals(y)) => x[row_a] == y[row_b],
                (Data::Text { ends: ends_x, text: x }, Data::Text { ends: ends_y, text: y }) => {
                    x.as_bytes()[span(ends_x, row_a)] == y.as_bytes()[span(ends_y, row_b)]
                }
                _ => false,
            }
    })
}

/// Remembers the grouped keys of the last join's two sides, so that editing one table does not read the other
/// again. See [`Join::with_cache`](crate::Join::with_cache).
#[derive(Debug, Default)]
pub struct GroupCache {
    /// Source columns and their groups, the most recently used last.
    entries: Vec<(Vec<Arc<Column>>, Arc<Groups>)>,
}

impl GroupCache {
    /// Room for both sides, and for one of them to change without pushing out the other.
    const CAPACITY: usize = 3;

    pub(crate) fn groups(&mut self, keys: Vec<Arc<Column>>, types: &[DataType], rows: usize) -> Result<Arc<Groups>> {
        if keys.is_empty() {
            return Ok(Arc::new(Groups::new(keys, rows)));
        }
        let known = self.entries.iter().position(|(sources, groups)| {
            same_columns(sources, &keys) && groups.columns.iter().map(|key| key.data_type()).eq(types.iter().copied())
        });
        let groups = match known {
            Some(position) => self.entries.remove(position).1,
            None => {
                if self.entries.len() == Self::CAPACITY {
                    self.entries.remove(0);
                }
                let wide = keys.iter().zip(types).map(|(key, &to)| widen(key, to)).collect::<Result<_>>()?;
                Arc::new(Groups::new(wide, rows))
            }
        };
        self.entries.push((keys, groups.clone()));
        Ok(groups)
    }
}
