//! Looks a source's sampled values up in all of a target.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashMap;

use super::sample::{SampledColumn, fingerprint};
use crate::Column;

/// For each wanted fingerprint, the target's rows that have it.
type Counts = HashMap<u64, u32, FixedState>;

#[derive(Clone, Copy)]
pub(super) struct Overlap {
    /// The share of the source's rows, but for NULLs, that are found in the target.
    pub containment: f32,
    /// How many different values those have.
    pub values: usize,
    /// The mean number of the target's rows with such a value.
    pub fan_out: f32,
}

impl Overlap {
    fn new(source: &[Option<u64>], counts: &Counts) -> Self {
        let mut found = Counts::default();
        let mut found_rows = 0;
        for &value in source.iter().flatten() {
            if let Some(&rows @ 1..) = counts.get(&value) {
                found.insert(value, rows);
                found_rows += 1;
            }
        }
        Self {
            containment: found_rows as f32 / source.iter().flatten().count().max(1) as f32,
            values: found.len(),
            fan_out: found.values().map(|&rows| rows as f32).sum::<f32>() / found.len().max(1) as f32,
        }
    }

    /// From 0 to 2. Many values make chance less likely.
    pub fn score(&self) -> f32 {
        let variety = self.values as f32 / (self.values as f32 + 10.0);
        self.containment * (0.8 + 0.4 * variety + 0.8 / self.fan_out.max(1.0))
    }
}

fn wanted<'a>(sources: impl IntoIterator<Item = &'a [Option<u64>]>) -> Counts {
    sources.into_iter().flatten().flatten().map(|&value| (value, 0)).collect()
}

/// Counts a row of the target, and returns whether it is wanted.
fn tally(counts: &mut Counts, value: Option<u64>) -> bool {
    value.and_then(|value| counts.get_mut(&value)).map(|rows| *rows += 1).is_some()
}

/// The target is read once for all the sources.
pub(super) fn of_each(sources: &[&[Option<u64>]], target: &Column) -> Vec<Overlap> {
    if sources.is_empty() {
        return Vec::new();
    }
    let mut counts = wanted(sources.iter().copied());
    target.scan(|_, value| {
        tally(&mut counts, fingerprint(value));
    });
    sources.iter().map(|source| Overlap::new(source, &counts)).collect()
}

/// The target's rows that a key of several columns finds. One more column needs to read only these.
pub(super) struct Found {
    pub overlap: Overlap,
    /// The fingerprints of the columns so far, for each sampled row of the source.
    source: Vec<Option<u64>>,
    /// The rows of the target that are found, and the same fingerprints for those.
    rows: Vec<u32>,
    target: Vec<Option<u64>>,
}

impl Found {
    pub fn new(source: &SampledColumn<'_>, target: &Column) -> Self {
        Self::among(source.fingerprints.clone(), target, |row, value| (row as u32, value))
    }

    pub fn narrowed(&self, source: &SampledColumn<'_>, target: &Column) -> Self {
        let both = |so_far: Option<u64>, next: Option<u64>| Some(FixedState::default().hash_one((so_far?, next?)));
        let sampled = self.source.iter().zip(&source.fingerprints).map(|(&so_far, &next)| both(so_far, next));
        Self::among(sampled.collect(), &target.take(&self.rows), |at, next| {
            (self.rows[at], both(self.target[at], next))
        })
    }

    /// `key` gives the row's number in the target and its key's fingerprint, from its place in `column` and its own.
    fn among(
        source: Vec<Option<u64>>,
        column: &Column,
        key: impl Fn(usize, Option<u64>) -> (u32, Option<u64>),
    ) -> Self {
        let mut counts = wanted([&source[..]]);
        let mut rows = Vec::new();
        let mut target = Vec::new();
        column.scan(|at, value| {
            let (row, value) = key(at, fingerprint(value));
            if tally(&mut counts, value) {
                rows.push(row);
                target.push(value);
            }
        });
        Self { overlap: Overlap::new(&source, &counts), source, rows, target }
    }
}
