//! A profile as a query over tables that have statistics in place of rows.

use joinlens_core::{DataType, JoinType, Side, same_name};
use joinlens_query::{ColumnRef, Join, Key, KeyStatistics, MAX_LAB_INPUTS, Query, Schema, TableSize};

use crate::Profile;

/// Where the job could not tell a table's size.
const ASSUMED_ROW_BYTES: f64 = 100.0;
/// The share of rows that pass a filter, until the user gives one.
const ASSUMED_KEPT: f64 = 0.5;
/// Stands for what a table holds beside its keys, so that the lab does not take it to be as narrow as those.
const OTHER_COLUMNS: &str = "other_columns";

#[derive(Debug, Clone, PartialEq)]
pub struct Estimated {
    pub query: Query,
    pub tables: Vec<(Schema, TableSize)>,
}

/// Where a profile's join goes in a query.
struct Placement {
    left_input: usize,
    /// The join that already brings in the right table.
    join: Option<usize>,
}

impl Placement {
    fn find(query: &Query, [left, right]: [&str; 2]) -> Option<Self> {
        let left_input = query.inputs().position(|input| same_name(&input.table, left))?;
        // After a semi or anti join, the columns of its right side are gone.
        if query.join_of(left_input).is_some_and(|join| !join.how.pairs_rows()) {
            return None;
        }
        let is_right = |&input: &usize| input != left_input && same_name(&query.input(input).table, right);
        match (0..query.input_count()).find(is_right) {
            Some(input) => (input > left_input).then(|| Self { left_input, join: Some(input - 1) }),
            None => (query.input_count() < MAX_LAB_INPUTS).then_some(Self { left_input, join: None }),
        }
    }
}

impl Profile {
    /// The lab's statistics. If `known` has the left table, the right one is added to it, or brought up to date.
    pub fn estimated(&self, known: Option<Estimated>, how: JoinType) -> Estimated {
        let names = self.tables.each_ref().map(|name| name.strip_prefix("default.").unwrap_or(name));
        let merged = known.and_then(|known| Some((Placement::find(&known.query, names)?, known)));
        let (placement, Estimated { mut query, mut tables }) = merged.unwrap_or_else(|| {
            let alone = Estimated { query: Query::of(names[Side::Left]), tables: Vec::new() };
            (Placement { left_input: 0, join: None }, alone)
        });
        for side in Side::BOTH {
            self.describe(side, names[side], &mut tables);
        }
        let on = self.join_keys(query.input(placement.left_input).name());
        let null_safe = self.null_safe;
        match placement.join {
            Some(join) => query.joins[join] = Join { how, on, null_safe, ..query.joins[join].clone() },
            None => query.push(Join { null_safe, ..Join::new(names[Side::Right], how, on) }),
        }
        Estimated { query, tables }
    }

    /// Adds one side's table, or brings its size and key columns up to date.
    fn describe(&self, side: Side, name: &str, tables: &mut Vec<(Schema, TableSize)>) {
        let position = tables.iter().position(|(schema, _)| same_name(&schema.name, name)).unwrap_or_else(|| {
            let schema = Schema { name: name.to_owned(), columns: vec![(OTHER_COLUMNS.to_owned(), DataType::String)] };
            tables.push((schema, TableSize { rows: 1.0, bytes: ASSUMED_ROW_BYTES, kept: ASSUMED_KEPT }));
            tables.len() - 1
        });
        let (schema, size) = &mut tables[position];
        let row_bytes = size.bytes / size.rows.max(1.0);
        size.rows = self.side(side).rows.max(1) as f64;
        size.bytes = self.bytes[side].unwrap_or(size.rows * row_bytes).max(1.0);
        for pair in &self.on {
            if !schema.columns.iter().any(|(column, _)| same_name(column, &pair[side])) {
                schema.columns.push((pair[side].clone(), DataType::BigInt));
            }
        }
    }

    /// A key of several columns is counted as one, so the first takes its statistics and the others change nothing.
    fn join_keys(&self, left_input: &str) -> Vec<Key> {
        let neutral = KeyStatistics { distinct: [1.0; 2], share: 1.0 };
        let statistics = [self.even_keys()].into_iter().chain(std::iter::repeat(neutral));
        let key = |([left, right], statistics): (&[String; 2], KeyStatistics)| Key {
            statistics: Some(statistics),
            ..Key::new(ColumnRef::of(left_input, left), right)
        };
        self.on.iter().zip(statistics).map(key).collect()
    }

    /// The lab takes keys to be evenly spread. These are the numbers of such keys that give this join's true size.
    fn even_keys(&self) -> KeyStatistics {
        let totals = Side::BOTH.map(|side| self.side(side));
        let matched = totals.map(|own| (own.rows - own.unmatched) as f64);
        let pairs = self.rows(JoinType::Inner) as f64;
        // A side has as many keys as its rows, divided by the mean matches of a row of the other side that has any.
        let distinct = Side::BOTH.map(|side| {
            let own = totals[side];
            let keys = if pairs > 0.0 { own.rows as f64 * matched[side.other()] / pairs } else { own.keys as f64 };
            keys.min(own.rows as f64).max(1.0)
        });
        KeyStatistics { distinct, share: matched[Side::Left] / totals[Side::Left].rows.max(1) as f64 }
    }
}
