//! Counts a join whose tables form a tree, by passing per-key counts from the leaves to the root.
//!
//! ```text
//! costs   key 1 1 2   ->  per key 1:2  2:1      \
//!                                                 projects 1: 2 × 3   2: 1 × 1   3: 1 × 1   = 8
//! hours   key 1 1 1 3 ->  per key 1:3  3:1      /
//! ```
//!
//! Counts stop at `u64::MAX`, which then stands for "more".

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use joinlens_core::{Column, Condition, Join, JoinType, Result, Side, Table, sum_of_products};

use super::graph::{Graph, KeyColumn, TableSet};

/// Two columns that must be equal: the parent's, then the child's.
type Pair = [KeyColumn; 2];

pub struct TreeTable {
    pub keys: Table,
    /// As it acts, which for a left join under a filter may be inner.
    pub how: JoinType,
    pub null_safe: bool,
}

/// A table below the root, with its keys to its parent.
struct Branch {
    parent: usize,
    child: usize,
    pairs: Vec<Pair>,
}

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

type Children = Vec<(Rc<Edge>, Rc<Factors>)>;

pub struct Trees<'a> {
    graph: &'a Graph,
    tables: Vec<TreeTable>,
    edges: RefCell<Vec<(Vec<Pair>, Rc<Edge>)>>,
}

impl<'a> Trees<'a> {
    pub fn new(graph: &'a Graph, tables: Vec<TreeTable>) -> Self {
        Self { graph, tables, edges: RefCell::default() }
    }

    /// `None` if the conditions of these tables form no tree.
    pub fn count(&self, order: &[usize]) -> Result<Option<u64>> {
        let Some((root, tree)) = self.tree(order) else { return Ok(None) };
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
    pub fn pair_counts(&self, pairs: &[Pair]) -> Result<(u64, u64)> {
        let edge = self.edge(pairs)?;
        let ledger = edge.join.ledger();
        let parent = ledger.side(Side::Right);
        Ok((ledger.rows(JoinType::Inner), parent.rows - parent.unmatched))
    }

    /// The keys of the row of a table that has the most matches in the first table that its condition names.
    pub fn most_matched_row(&self, table: usize) -> Result<Option<Table>> {
        let equalities = &self.graph.vertices[table].equalities;
        let Some(first) = equalities.first() else { return Ok(None) };
        let to_parent = equalities.iter().filter(|equality| equality.left.table == first.left.table);
        let edge = self.edge(&to_parent.map(|equality| equality.columns()).collect::<Vec<_>>())?;
        let keys = &self.tables[table].keys;
        let matches = |&row: &usize| edge.join.ledger().key_of(Side::Left, row as u32).matches(Side::Left);
        let Some(row) = (0..keys.rows()).max_by_key(matches) else { return Ok(None) };
        let cells = keys.columns().iter().map(|column| Column::from_values(column.data_type(), [column.get(row)]));
        Table::new(keys.names().iter().zip(cells)).map(Some)
    }

    /// The root, and the branches below it.
    fn tree(&self, order: &[usize]) -> Option<(usize, Vec<Branch>)> {
        let mut branches = Vec::new();
        let mut free = Vec::new();
        let mut free_pairs = Vec::new();
        let mut present = TableSet::default();
        for &table in order {
            let pairs: Vec<Pair> =
                self.graph.condition(present, table).iter().map(|equality| equality.columns()).collect();
            present = present.with(table);
            if self.graph.is_free(table) {
                free.push(table);
                free_pairs.extend(pairs);
                continue;
            }
            let parent = pairs.first()?[0].table;
            // A null-safe key also matches the NULLs that pad its parent, and those are in no table.
            let may_match_padding = self.tables[table].null_safe && self.tables[parent].how == JoinType::Left;
            if may_match_padding || pairs.iter().any(|[left, _]| left.table != parent) {
                return None;
            }
            branches.push(Branch { parent, child: table, pairs });
        }
        // The smallest leaf comes off first, so that the largest table is the root and is read once.
        joinlens_core::sort_by_key(&mut free, |&table| self.tables[table].keys.rows());
        while free.len() > 1 {
            let mut candidates = free.iter().flat_map(|&leaf| free.iter().rev().map(move |&parent| (leaf, parent)));
            let branch = candidates.find_map(|(leaf, parent)| self.detach(leaf, parent, &mut free_pairs))?;
            free.retain(|&table| table != branch.child);
            branches.push(branch);
        }
        Some((*free.first()?, branches))
    }

    /// Hangs a free table under another, if the parent has a column equal to each that the leaf is compared with.
    /// The parent then takes the leaf's place in `pairs`.
    fn detach(&self, leaf: usize, parent: usize, pairs: &mut Vec<Pair>) -> Option<Branch> {
        let of_parent = (0..self.tables[parent].keys.columns().len()).map(|column| KeyColumn { table: parent, column });
        let mut to_parent = Vec::new();
        let mut handed_over = Vec::new();
        for [other, own] in pairs.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).filter(|[_, own]| own.table == leaf) {
            let stand_in = of_parent.clone().find(|&column| self.graph.are_equal(column, other))?;
            to_parent.push([stand_in, own]);
            if stand_in != other {
                handed_over.push([stand_in, other]);
            }
        }
        if leaf == parent || to_parent.is_empty() {
            return None;
        }
        pairs.retain(|pair| pair.iter().all(|column| column.table != leaf));
        pairs.extend(handed_over);
        joinlens_core::sort_by_key(&mut to_parent, Clone::clone);
        to_parent.dedup();
        Some(Branch { parent, child: leaf, pairs: to_parent })
    }

    /// For each child of a table, the result rows that it and all below it give for each key.
    fn children(&self, table: usize, tree: &[Branch]) -> Result<Children> {
        let mut children = Vec::new();
        for branch in tree.iter().filter(|branch| branch.parent == table) {
            let edge = self.edge(&branch.pairs)?;
            let below = self.children(branch.child, tree)?;
            let factors = || Rc::new(self.factors(branch.child, &edge, &below));
            let factors = if below.is_empty() { edge.as_leaf.get_or_init(factors).clone() } else { factors() };
            children.push((edge, factors));
        }
        Ok(children)
    }

    fn factors(&self, child: usize, edge: &Edge, below: &Children) -> Factors {
        let ledger = edge.join.ledger();
        let own_rows = ledger.left_keys().map(|key| if below.is_empty() { key.rows[Side::Left].into() } else { 0 });
        let mut by_key: Vec<u64> = own_rows.chain([0]).collect();
        if !below.is_empty() {
            for (&key, weight) in ledger.key_ids(Side::Left).iter().zip(self.weights(child, below)) {
                by_key[key as usize] = by_key[key as usize].saturating_add(weight);
            }
        }
        let of_nulls = below.iter().map(|(_, own)| own.by_key[own.by_key.len() - 1]).fold(1, u64::saturating_mul);
        for (total, has_match) in by_key.iter_mut().zip(ledger.left_keys().map(|key| key.can_match).chain([false])) {
            *total = match (self.tables[child].how, has_match) {
                (JoinType::Semi, true) | (JoinType::Anti, false) => 1,
                (JoinType::Left, false) => of_nulls,
                (JoinType::Inner | JoinType::Left, true) => *total,
                _ => 0,
            };
        }
        Factors { largest: by_key.iter().copied().fold(1, u64::max), by_key, by_row: OnceCell::new() }
    }

    /// The result rows that each row of a table gives with all below it.
    fn weights(&self, table: usize, children: &Children) -> Vec<u64> {
        let mut weights = vec![1_u64; self.tables[table].keys.rows()];
        for (edge, factors) in children {
            for (weight, &key) in weights.iter_mut().zip(edge.join.ledger().key_ids(Side::Right)) {
                let factor = factors.by_key[key as usize];
                // The check for overflow is a 128-bit product in wasm, which small numbers can skip.
                *weight = if (*weight | factor) >> 32 == 0 { *weight * factor } else { weight.saturating_mul(factor) };
            }
        }
        weights
    }

    /// `pairs` is not empty.
    fn edge(&self, pairs: &[Pair]) -> Result<Rc<Edge>> {
        if let Some((_, edge)) = self.edges.borrow().iter().find(|(own, _)| own == pairs) {
            return Ok(edge.clone());
        }
        let [parent, child] = pairs[0].map(|column| &self.tables[column.table]);
        let names =
            pairs.iter().map(|[above, own]| (&child.keys.names()[own.column], &parent.keys.names()[above.column]));
        let join = Join::new(&child.keys, &parent.keys, &Condition::on(names, child.null_safe))?;
        let edge = Rc::new(Edge { join, as_leaf: OnceCell::new() });
        self.edges.borrow_mut().push((pairs.to_vec(), edge.clone()));
        Ok(edge)
    }
}
