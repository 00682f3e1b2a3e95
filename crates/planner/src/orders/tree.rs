//! Counts a join whose tables form a tree, by passing per-key counts from the leaves to the root.
//!
//! ```text
//! costs   key 1 1 2   ->  per key 1:2  2:1      \
//!                                                 projects 1: 2 × 3   2: 1 × 1   3: 1 × 1   = 8
//! hours   key 1 1 1 3 ->  per key 1:3  3:1      /
//! ```
//!
//! Counts stop at `u64::MAX`, which then stands for "more".

use std::cell::OnceCell;
use std::rc::Rc;

use joinlens_core::{Condition, Join, JoinType, Result, Side, Table, sum_of_products};
use joinlens_scenario::{Equality, Graph};

/// A child, on the left, joined to its parent. A key that only the parent has is the last.
struct Edge {
    join: Join,
    /// For the child with nothing below it.
    as_leaf: OnceCell<Rc<Factors>>,
}

/// The result rows that a child, and all below it, give for a row of its parent.
struct Factors {
    by_key: Vec<u64>,
    largest: u64,
    /// Only where they fit.
    by_row: OnceCell<Vec<u32>>,
}

pub struct Trees<'a> {
    graph: &'a Graph,
    tables: &'a [Table],
    hows: &'a [JoinType],
    edges: Vec<(Vec<Equality>, Rc<Edge>)>,
}

/// Each table but the root, with the equalities between its parent and itself.
type Tree = Vec<(usize, Vec<Equality>)>;
type Children = Vec<(Rc<Edge>, Rc<Factors>)>;

impl<'a> Trees<'a> {
    pub fn new(graph: &'a Graph, tables: &'a [Table], hows: &'a [JoinType]) -> Self {
        Self { graph, tables, hows, edges: Vec::new() }
    }

    /// `None` if the conditions have a cycle.
    pub fn count(&mut self, steps: &[(usize, Vec<Equality>)]) -> Result<Option<u64>> {
        let Some((root, tree)) = self.tree(steps) else { return Ok(None) };
        let children = self.children(root, &tree)?;
        let largest = children.iter().map(|(_, factors)| factors.largest).fold(1, u64::saturating_mul);
        if children.is_empty() || largest > u32::MAX.into() {
            return Ok(Some(self.weights(root, &children).into_iter().fold(0, u64::saturating_add)));
        }
        let by_row = children.iter().map(|(edge, factors)| {
            let Factors { by_key, by_row, .. } = &**factors;
            &by_row.get_or_init(|| {
                edge.join.ledger().spread(Side::Right, &by_key.iter().map(|&factor| factor as u32).collect::<Vec<_>>())
            })[..]
        });
        Ok(Some(sum_of_products(&by_row.collect::<Vec<_>>())))
    }

    /// The matching pairs of two tables, and the rows of the first that have a match.
    pub fn pair_counts(&mut self, ties: Vec<Equality>) -> Result<(u64, u64)> {
        let edge = self.edge(&ties)?;
        let (ledger, parent) = (edge.join.ledger(), edge.join.ledger().side(Side::Right));
        Ok((ledger.rows(JoinType::Inner), parent.rows - parent.unmatched))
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

    /// For each child of a table, the result rows that it and all below it give for each key.
    fn children(&mut self, table: usize, tree: &Tree) -> Result<Children> {
        let mut children = Vec::new();
        for (child, ties) in tree.iter().filter(|(_, ties)| ties[0][0].0 == table) {
            let (edge, below) = (self.edge(ties)?, self.children(*child, tree)?);
            if let Some(known) = edge.as_leaf.get().filter(|_| below.is_empty()).cloned() {
                children.push((edge, known));
                continue;
            }
            let ledger = edge.join.ledger();
            let mut by_key: Vec<u64> = ledger
                .left_keys()
                .map(|key| if below.is_empty() { key.rows[Side::Left].into() } else { 0 })
                .chain([0])
                .collect();
            if !below.is_empty() {
                for (&key, weight) in ledger.key_ids(Side::Left).iter().zip(self.weights(*child, &below)) {
                    by_key[key as usize] = by_key[key as usize].saturating_add(weight);
                }
            }
            let of_nulls = below.iter().map(|(_, own)| own.by_key[own.by_key.len() - 1]).fold(1, u64::saturating_mul);
            for (total, has_match) in by_key.iter_mut().zip(ledger.left_keys().map(|key| key.can_match).chain([false]))
            {
                *total = match (self.hows[*child], has_match) {
                    (JoinType::Semi, true) | (JoinType::Anti, false) => 1,
                    (JoinType::Left, false) => of_nulls,
                    (JoinType::Inner | JoinType::Left, true) => *total,
                    _ => 0,
                };
            }
            let factors =
                Rc::new(Factors { largest: by_key.iter().copied().fold(1, u64::max), by_key, by_row: OnceCell::new() });
            if below.is_empty() {
                let _ = edge.as_leaf.set(factors.clone());
            }
            children.push((edge, factors));
        }
        Ok(children)
    }

    /// The result rows that each row of a table gives with all below it.
    fn weights(&self, table: usize, children: &Children) -> Vec<u64> {
        let mut weights = vec![1_u64; self.tables[table].rows()];
        for (edge, factors) in children {
            for (weight, &key) in weights.iter_mut().zip(edge.join.ledger().key_ids(Side::Right)) {
                let factor = factors.by_key[key as usize];
                // The check for overflow is a 128-bit product in wasm, which small numbers can skip.
                *weight = if (*weight | factor) >> 32 == 0 { *weight * factor } else { weight.saturating_mul(factor) };
            }
        }
        weights
    }

    fn edge(&mut self, ties: &[Equality]) -> Result<Rc<Edge>> {
        if let Some((_, edge)) = self.edges.iter().find(|(own, _)| own == ties) {
            return Ok(edge.clone());
        }
        let [parent, child] = [0, 1].map(|end| &self.tables[ties[0][end].0]);
        let names = ties.iter().map(|tie| (&child.names()[tie[1].1], &parent.names()[tie[0].1]));
        let edge =
            Rc::new(Edge { join: Join::new(child, parent, &Condition::on(names, false))?, as_leaf: OnceCell::new() });
        self.edges.push((ties.to_vec(), edge.clone()));
        Ok(edge)
    }
}
