//! Counts a join whose tables form a tree, by passing per-key counts from the leaves to the root.
//!
//! ```text
//! costs   key 1 1 2   ->  per key 1:2  2:1      \
//!                                                 projects 1: 2 × 3   2: 1 × 1   3: 1 × 1   = 8
//! hours   key 1 1 1 3 ->  per key 1:3  3:1      /
//! ```
//!
//! Counts stop at `u64::MAX`, which then stands for "more".

use std::collections::HashMap;
use std::rc::Rc;

use joinlens_core::{Condition, Join, JoinType, Result, Side, Table};
use joinlens_scenario::{Equality, Graph};

/// Each row's key, for a parent and its child. A key that matches nothing is the last.
struct Edge {
    keys: [Vec<u32>; 2],
    /// By key.
    has_match: Vec<bool>,
    pairs: u64,
    matched: u64,
}

pub struct Trees<'a> {
    graph: &'a Graph,
    tables: &'a [Table],
    hows: &'a [JoinType],
    edges: HashMap<Vec<Equality>, Rc<Edge>>,
}

/// Each table but the root, with the equalities between its parent and itself.
type Tree = Vec<(usize, Vec<Equality>)>;

impl<'a> Trees<'a> {
    pub fn new(graph: &'a Graph, tables: &'a [Table], hows: &'a [JoinType]) -> Self {
        Self { graph, tables, hows, edges: HashMap::new() }
    }

    /// `None` if the conditions have a cycle.
    pub fn count(&mut self, steps: &[(usize, Vec<Equality>)]) -> Result<Option<u64>> {
        let Some((root, tree)) = self.tree(steps) else { return Ok(None) };
        Ok(Some(self.weights(root, &tree)?.0.into_iter().fold(0, u64::saturating_add)))
    }

    /// The matching pairs of two tables, and the rows of the first that have a match.
    pub fn pair_counts(&mut self, ties: Vec<Equality>) -> Result<(u64, u64)> {
        self.edge(&ties).map(|edge| (edge.pairs, edge.matched))
    }

    /// Takes off one leaf after another, the smallest first, so that the largest table is read once.
    fn tree(&self, steps: &[(usize, Vec<Equality>)]) -> Option<(usize, Tree)> {
        let (free, mut tree): (Tree, Tree) = steps.iter().cloned().partition(|(table, _)| self.graph.is_free(*table));
        if tree.iter().any(|(_, ties)| ties.iter().any(|tie| tie[0].0 != ties[0][0].0)) {
            return None;
        }
        let (mut left, mut ties): (Vec<usize>, Vec<Equality>) =
            (free.iter().map(|step| step.0).collect(), free.into_iter().flat_map(|step| step.1).collect());
        joinlens_core::sort_by_key(&mut left, |&table| self.tables[table].rows());
        while left.len() > 1 {
            // A column of the parent that stands for another table's, because the two are equal.
            let stand_in = |parent: usize, other: (usize, usize)| {
                (0..self.tables[parent].columns().len())
                    .map(|column| (parent, column))
                    .find(|&column| self.graph.are_equal(column, other))
            };
            let attach = |leaf: usize, parent: usize| {
                let own = ties.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).filter(|tie| tie[1].0 == leaf);
                own.map(|[other, own]| Some([stand_in(parent, other)?, own, other]))
                    .collect::<Option<Vec<_>>>()
                    .filter(|found| !found.is_empty())
            };
            let mut pairs = left
                .iter()
                .flat_map(|&leaf| left.iter().rev().map(move |&parent| (leaf, parent)))
                .filter(|(leaf, parent)| leaf != parent);
            let (leaf, found) = pairs.find_map(|(leaf, parent)| Some((leaf, attach(leaf, parent)?)))?;
            ties.retain(|tie| tie.iter().all(|column| column.0 != leaf));
            for &[stand_in, _, other] in found.iter().filter(|[stand_in, _, other]| stand_in != other) {
                ties.push(Some([stand_in, other]).filter(|_| stand_in.0 != other.0)?);
            }
            let mut equalities: Vec<Equality> = found.into_iter().map(|[stand_in, own, _]| [stand_in, own]).collect();
            joinlens_core::sort_by_key(&mut equalities, Clone::clone);
            equalities.dedup();
            tree.push((leaf, equalities));
            left.retain(|&table| table != leaf);
        }
        Some((*left.first()?, tree))
    }

    /// The result rows that each row of a table gives with all below it, and those that a row of NULLs would.
    fn weights(&mut self, table: usize, tree: &Tree) -> Result<(Vec<u64>, u64)> {
        let (mut weights, mut of_nulls) = (vec![1_u64; self.tables[table].rows()], 1_u64);
        for (child, ties) in tree.iter().filter(|(_, ties)| ties[0][0].0 == table) {
            let (edge, (below, padded)) = (self.edge(ties)?, self.weights(*child, tree)?);
            let mut per_key = vec![0_u64; edge.has_match.len()];
            for (&key, weight) in edge.keys[Side::Right].iter().zip(below) {
                per_key[key as usize] = per_key[key as usize].saturating_add(weight);
            }
            for (total, &has_match) in per_key.iter_mut().zip(&edge.has_match) {
                *total = match (self.hows[*child], has_match) {
                    (JoinType::Semi, true) | (JoinType::Anti, false) => 1,
                    (JoinType::Left, false) => padded,
                    (JoinType::Inner | JoinType::Left, true) => *total,
                    _ => 0,
                };
            }
            for (weight, &key) in weights.iter_mut().zip(&edge.keys[Side::Left]) {
                let factor = per_key[key as usize];
                // The check for overflow is a 128-bit product in wasm, which small numbers can skip.
                *weight = if (*weight | factor) >> 32 == 0 { *weight * factor } else { weight.saturating_mul(factor) };
            }
            of_nulls = of_nulls.saturating_mul(per_key[per_key.len() - 1]);
        }
        Ok((weights, of_nulls))
    }

    fn edge(&mut self, ties: &[Equality]) -> Result<Rc<Edge>> {
        if let Some(edge) = self.edges.get(ties) {
            return Ok(edge.clone());
        }
        let tables = Side::BOTH.map(|side| &self.tables[ties[0][side].0]);
        let names = ties.iter().map(|tie| (&tables[0].names()[tie[0].1], &tables[1].names()[tie[1].1]));
        let join = Join::new(tables[0], tables[1], &Condition::on(names, false))?;
        let ledger = join.ledger();
        let edge = Rc::new(Edge {
            keys: Side::BOTH.map(|side| ledger.key_ids(side).collect()),
            has_match: ledger.keys().map(|key| key.output(JoinType::Inner) > 0).chain([false]).collect(),
            pairs: ledger.rows(JoinType::Inner),
            matched: ledger.rows(JoinType::Semi),
        });
        self.edges.insert(ties.to_vec(), edge.clone());
        Ok(edge)
    }
}
