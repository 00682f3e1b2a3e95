//! Keys that the user has not chosen, and the statistics of keys.

use joinlens_core::same_name;
use joinlens_query::{ColumnRef, Join, Key, KeyStatistics, ScopeColumn};

use crate::Document;

impl Document {
    /// The likeliest column that both sides of a join have, by the names alone, and that is no key yet.
    pub fn likely_key(&self, join: usize) -> Option<Key> {
        let own = &self.query.joins[join];
        let left = self.left_scope(join);
        let is_free = |name: &str| own.on.iter().all(|key| !same_name(&key.right, name));
        let pair = |column: &ScopeColumn| {
            let namesake = left.find(&ColumnRef::bare(&column.name)).filter(|_| is_free(&column.name))?;
            Some(Key::new(namesake.reference(), &column.name))
        };
        // A bare `id` is more often each table's own.
        let is_reference = |key: &Key| key.right.len() > 2 && key.right.to_lowercase().ends_with("id");
        self.right_scope(join).columns.iter().filter_map(pair).min_by_key(|key| !is_reference(key))
    }

    /// The labels of two columns that are no key yet: a likely pair, or else one of one type that no key uses.
    pub fn unused_key(&self, join: usize) -> Option<[String; 2]> {
        let left = self.left_scope(join);
        if let Some(key) = self.likely_key(join) {
            return Some([left.label_of(&key.left), key.right]);
        }
        let keys = &self.query.joins[join].on;
        let right = self.right_scope(join);
        let flaws = |a: &ScopeColumn, b: &ScopeColumn| {
            let shared_ends = |key: &Key| u8::from(key.left == a.reference()) + u8::from(key.right == b.name);
            let used = keys.iter().map(shared_ends).max().unwrap_or(0);
            (used < 2).then(|| used + 2 * u8::from(a.data_type != b.data_type))
        };
        let pairs = left.columns.iter().flat_map(|a| right.columns.iter().map(move |b| (a, b)));
        let (_, a, b) = pairs.filter_map(|(a, b)| Some((flaws(a, b)?, a, b))).min_by_key(|&(flaws, ..)| flaws)?;
        Some([left.label_of(&a.reference()), b.name.clone()])
    }

    /// Between tables of statistics, gives each new key the figures that it had `before`, or else assumed ones.
    pub(super) fn complete_statistics(&mut self, before: &Self) {
        if !self.is_estimated() {
            return;
        }
        for position in 0..self.query.joins.len() {
            for at in 0..self.query.joins[position].on.len() {
                let join = &self.query.joins[position];
                let key = &join.on[at];
                let statistics = key
                    .statistics
                    .or_else(|| before.statistics_of(key, join.right.name()))
                    .or_else(|| replaced_key(before.query.joins.get(position)?, join, at)?.statistics)
                    .or_else(|| self.assumed_statistics(key, join));
                self.query_mut().joins[position].on[at].statistics = statistics;
            }
        }
    }

    /// What is known of two columns, in whichever direction they are joined.
    fn statistics_of(&self, wanted: &Key, right_input: &str) -> Option<KeyStatistics> {
        let wanted = [wanted.left.clone(), ColumnRef::of(right_input, &wanted.right)];
        let joins = self.query.joins.iter().chain(&self.aside);
        let mut keys = joins.flat_map(|join| join.on.iter().map(move |key| (key, join.right.name())));
        keys.find_map(|(key, input)| {
            let right = ColumnRef::of(input, &key.right);
            if [&key.left, &right] == [&wanted[0], &wanted[1]] {
                key.statistics
            } else if [&right, &key.left] == [&wanted[0], &wanted[1]] {
                key.statistics.map(KeyStatistics::reversed)
            } else {
                None
            }
        })
    }

    fn assumed_statistics(&self, key: &Key, join: &Join) -> Option<KeyStatistics> {
        let left = key.left.input.as_deref().and_then(|name| self.query.position(name));
        let left = left.map_or(&self.query.from, |position| self.query.input(position));
        Some(KeyStatistics::assumed([self.sheet_of(left).size?.rows, self.sheet_of(&join.right).size?.rows]))
    }
}

/// The key that stood in this place, if only its columns were changed.
fn replaced_key<'a>(before: &'a Join, now: &Join, at: usize) -> Option<&'a Key> {
    let is_same_join = before.right.table == now.right.table && before.on.len() == now.on.len();
    before.on.get(at).filter(|key| is_same_join && key.left.input == now.on[at].left.input)
}
