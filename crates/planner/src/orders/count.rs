//! Counts the join of any set of tables without building it.
//!
//! Joins that form a [tree](super::tree) cost one pass over their keys. The executor counts the rest: a cycle, a
//! cross product, cleaned keys, a time, a late filter that keeps NULLs, and whatever follows the first segment's joins.

use std::cell::RefCell;

use joinlens_core::{Code, Error, Result};
use joinlens_plan::Executor;
use joinlens_query::Join;

use super::estimate::growth;
use super::store::{Prepared, QUERY_WORK};
use super::tree::{TreeTable, Trees};
use super::{Chain, LateFilter, Rows, Store, TableSet, changes_rows};

/// For all sets of the first segment that are no tree, together.
const CYCLIC_WORK: u64 = 300_000_000;

pub struct Counter<'a> {
    chain: &'a Chain<'a>,
    store: &'a Store,
    late_filters: Vec<LateFilter>,
    inputs: Vec<Prepared>,
    trees: Trees<'a>,
    executor: Executor,
    known: RefCell<Vec<Option<Rows>>>,
}

impl<'a> Counter<'a> {
    pub fn new(chain: &'a Chain<'a>, store: &'a Store) -> Result<Self> {
        let mut late_filters = Vec::new();
        let mut inputs = Vec::new();
        let mut tables = Vec::new();
        for table in chain.tables() {
            let late_filter = store.late_filter(chain, table)?;
            let input = match late_filter {
                LateFilter::Harmless | LateFilter::RejectsNull => chain.filtered_early(table),
                LateFilter::KeepsNull => chain.query.input(table).clone(),
            };
            let prepared = store.prepared(&input, &chain.inputs[table].key_names)?;
            tables.push(TreeTable {
                keys: prepared.keys.clone(),
                how: late_filter.acts_as(chain.graph.vertices[table].how),
                null_safe: chain.query.join_of(table).is_some_and(|join| join.null_safe && join.uses_keys()),
            });
            late_filters.push(late_filter);
            inputs.push(prepared);
        }
        Ok(Self {
            chain,
            store,
            late_filters,
            inputs,
            trees: Trees::new(&chain.graph, tables),
            executor: Executor::new(CYCLIC_WORK),
            known: RefCell::new(vec![None; TableSet::COUNT]),
        })
    }

    /// The rows of one table, or of the first tables of a valid order.
    pub fn rows(&self, set: TableSet) -> Result<Rows> {
        if let Some(rows) = self.known.borrow()[set.index()] {
            return Ok(rows);
        }
        let rows = self.count(set)?;
        self.known.borrow_mut()[set.index()] = Some(rows);
        Ok(rows)
    }

    pub fn has_estimated(&self) -> bool {
        self.known.borrow().iter().any(|rows| matches!(rows, Some(Rows::Estimate(_))))
    }

    /// The row of a table that has the most matches in the first table that its keys name.
    pub fn most_matched_row(&self, table: usize) -> Result<Option<joinlens_core::Table>> {
        self.trees.most_matched_row(table)
    }

    fn count(&self, set: TableSet) -> Result<Rows> {
        if let Some(table) = set.only() {
            return Ok(Rows::Exact(self.inputs[table].rows));
        }
        let order = self.chain.graph.order_of(set);
        if !self.is_only_joins(set) {
            return self.store.count(&self.chain.prefix(&order), &Executor::new(QUERY_WORK)).map(Rows::Exact);
        }
        if set.tables().all(|table| self.late_filters[table] != LateFilter::KeepsNull)
            && self.compares_plainly(set)
            && let Some(rows) = self.trees.count(&order)?
        {
            return Ok(if rows == u64::MAX { Rows::Beyond } else { Rows::Exact(rows) });
        }
        match self.store.count(&self.chain.prefix(&order), &self.executor) {
            // The estimate would compare only the keys, and as they are written.
            Err(error)
                if matches!(error.code, Code::LimitExceeded | Code::ArithmeticOverflow)
                    && self.compares_plainly(set) =>
            {
                self.estimate(set).map(Rows::Estimate)
            }
            counted => counted.map(Rows::Exact),
        }
    }

    fn compares_plainly(&self, set: TableSet) -> bool {
        set.tables().filter_map(|table| self.chain.query.join_of(table)).all(Join::compares_plainly)
    }

    /// Whether the set lies in the first segment, with no closing step that changes its rows.
    fn is_only_joins(&self, set: TableSet) -> bool {
        let first = &self.chain.segments[0];
        let whole: TableSet = first.tables.clone().collect();
        whole.has_all(set) && (set != whole || !first.closing.iter().any(changes_rows))
    }

    /// As if each pair of tables matched without regard to the others. The set may be any.
    pub fn estimate(&self, set: TableSet) -> Result<f64> {
        if set.tables().filter_map(|table| self.chain.query.join_of(table)).any(|join| join.time_used().is_some()) {
            let message = "Counting this needs too much work, and the size of a join in time cannot be estimated.";
            return Err(Error::new(Code::LimitExceeded, message));
        }
        let mut total = 1.0;
        let mut present = TableSet::default();
        for table in self.chain.graph.order_of(set) {
            let condition = self.chain.graph.condition(present, table);
            let mut matches = self.inputs[table].rows as f64;
            let mut share = 1.0;
            for other in present.tables() {
                let between = condition.iter().filter(|equality| equality.left.table == other);
                let between: Vec<_> = between.map(|equality| equality.columns()).collect();
                if !between.is_empty() {
                    let (pairs, matched) = self.trees.pair_counts(&between)?;
                    let [other_rows, own_rows] = [other, table].map(|table| self.inputs[table].rows.max(1) as f64);
                    matches *= pairs as f64 / other_rows / own_rows;
                    share *= matched as f64 / other_rows;
                }
            }
            let how = self.late_filters[table].acts_as(self.chain.graph.vertices[table].how);
            total *= if present.is_empty() { matches } else { growth(how, matches, share) };
            present = present.with(table);
        }
        Ok(total)
    }
}
