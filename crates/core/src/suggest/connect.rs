//! Puts tables in an order in which each joins to an earlier one.

use std::cmp::Reverse;

use super::sample::Sample;
use super::{KeySuggestion, between};
use crate::{Side, Table};

/// A table's place in a chain of joins.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Connection {
    /// Its position among the given tables.
    pub table: usize,
    /// The earlier table that it joins to, and pairs of that one's column and its own. The first table has none, and
    /// neither has one for which no key is likely.
    pub key: Option<(usize, Vec<[String; 2]>)>,
}

/// The likeliest key between two tables.
struct Edge {
    tables: [usize; 2],
    key: KeySuggestion,
}

impl Edge {
    fn source(&self) -> usize {
        self.tables[self.key.source]
    }

    fn target(&self) -> usize {
        self.tables[self.key.source.other()]
    }

    fn leading_to(&self, table: usize) -> Connection {
        let earlier = if self.tables[Side::Right] == table { Side::Left } else { Side::Right };
        let pair = |pair: &[String; 2]| [pair[earlier].clone(), pair[earlier.other()].clone()];
        Connection { table, key: Some((self.tables[earlier], self.key.on.iter().map(pair).collect())) }
    }
}

/// The first `joined` tables are in the query already, and the answer places the others. With none, it starts from the
/// fact table: the one whose references lead to the most others. Tables with no likely key come last.
pub fn connect_tables(tables: &[(&str, &Table)], joined: usize) -> Vec<Connection> {
    let edges = edges(tables, joined);
    let mut placed: Vec<usize> = (0..joined).collect();
    let mut order = Vec::new();
    if joined == 0 {
        let rank = |&table: &usize| (reach(&edges, table), tables[table].1.rows(), Reverse(table));
        // With nothing to go by, the tables stay as they came.
        let fact = (0..tables.len()).max_by_key(rank).map(|fact| if edges.is_empty() { 0 } else { fact });
        placed.extend(fact);
        order.extend(fact.map(|table| Connection { table, key: None }));
    }
    while let Some(next) = next_connection(&edges, &placed, tables.len()) {
        placed.push(next.table);
        order.push(next);
    }
    order
        .extend((0..tables.len()).filter(|table| !placed.contains(table)).map(|table| Connection { table, key: None }));
    order
}

fn edges(tables: &[(&str, &Table)], joined: usize) -> Vec<Edge> {
    let sample = |own: usize| {
        let others: Vec<&Table> =
            (0..tables.len()).filter(|&other| other != own).map(|other| tables[other].1).collect();
        Sample::new(tables[own], &others)
    };
    let samples: Vec<Sample<'_>> = (0..tables.len()).map(sample).collect();
    let pairs = (joined..tables.len()).flat_map(|later| (0..later).map(move |earlier| [earlier, later]));
    let edge = |tables: [usize; 2]| {
        let key = between(tables.map(|table| &samples[table])).into_iter().next()?;
        Some(Edge { tables, key })
    };
    pairs.filter_map(edge).collect()
}

/// How many tables a table refers to, directly or through others.
fn reach(edges: &[Edge], start: usize) -> usize {
    let mut reached = vec![start];
    while let Some(edge) =
        edges.iter().find(|edge| reached.contains(&edge.source()) && !reached.contains(&edge.target()))
    {
        reached.push(edge.target());
    }
    reached.len()
}

/// First a lookup whose best reference is from a placed table. Failing that, any table with a key to a placed one.
fn next_connection(edges: &[Edge], placed: &[usize], count: usize) -> Option<Connection> {
    // Of two keys that are about as good, the one from the earlier table is the more direct.
    let rank = |edge: &&Edge| {
        let depth = placed.iter().position(|table| edge.tables.contains(table)).unwrap_or(placed.len());
        (edge.key.score * (1.0 + 0.2 / (1 + depth) as f32)).to_bits()
    };
    let waiting = || (0..count).filter(|table| !placed.contains(table));
    let lookup = waiting().find_map(|table| {
        let best = edges.iter().filter(|edge| edge.target() == table).max_by_key(rank)?;
        placed.contains(&best.source()).then(|| best.leading_to(table))
    });
    lookup.or_else(|| {
        let crosses = |edge: &&Edge| placed.contains(&edge.tables[0]) != placed.contains(&edge.tables[1]);
        let best = edges.iter().filter(crosses).max_by_key(rank)?;
        Some(best.leading_to(waiting().find(|table| best.tables.contains(table))?))
    })
}
