//! Advice for a fan trap: two tables that each have several rows for a row of a third, and so repeat each other.

use joinlens_core::{JoinType, Result, free_name, same_name};
use joinlens_diagnose::is_measure;
use joinlens_plan::Executor;
use joinlens_query::{ColumnRef, Join, Query, Step};

use super::{Advice, Sizes};
use crate::orders::{ChainInput, LateFilter, has_twins};

const SUM_WORK: u64 = 300_000_000;

impl Sizes<'_> {
    pub(super) fn fan_trap(&self, parent: usize) -> Result<Option<Advice>> {
        let chain = self.chain;
        let candidates: Vec<usize> =
            chain.segments[0].tables.clone().filter(|&child| self.is_child(parent, child)).collect();
        if candidates.len() < 2 {
            return Ok(None);
        }
        let mut children = Vec::new();
        for child in candidates {
            if self.multiplies(parent, child)? {
                children.push(child);
            }
        }
        let [first, second, ..] = children[..] else { return Ok(None) };

        let mut changed = chain.query.clone();
        let mut totalled = Vec::new();
        let mut keeps_what_is_read = true;
        for child in [first, second] {
            let sums = self.measures(child);
            keeps_what_is_read &= chain.inputs[child].scope.columns.iter().all(|column| {
                chain.inputs[child].key_names.iter().any(|name| same_name(name, &column.name))
                    || !self.is_read_later(child, &column.name)
            });
            totalled.extend(sums.first().map(|name| ColumnRef::of(chain.name(child), name)));
            changed = self.aggregating(changed, child, sums)?;
        }

        let [as_joined, aggregated] = [chain.query, &changed].map(|query| self.first_joins(query));
        let [first, second, parent] = [first, second, parent].map(|table| chain.name(table));
        let mut message =
            format!("{first} and {second} both have several rows for a row of {parent}, so each repeats the other's.");
        for column in &totalled {
            let summed = ColumnRef { name: format!("{}{}", Step::SUM_PREFIX, column.name), ..column.clone() };
            if let [Some(true_sum), Some(inflated)] = [self.sum(&aggregated, &summed), self.sum(&as_joined, column)] {
                message += &format!(" The sum of {} goes from {true_sum} to {inflated}.", column.name);
            }
        }
        message += " Aggregate each to one row per key before joining.";
        Ok(Some(Advice {
            title: "Two tables multiply through one".to_owned(),
            message,
            measure: "Rows, as joined and if aggregated first".to_owned(),
            amounts: [self.context.result_of(&as_joined)?, self.context.result_of(&aggregated)?],
            in_bytes: false,
            change: keeps_what_is_read.then(|| (format!("Aggregate {first} and {second} first"), changed)),
        }))
    }

    /// Whether a table is joined to the parent alone, and no other to it.
    fn is_child(&self, parent: usize, child: usize) -> bool {
        let vertices = &self.chain.graph.vertices;
        let own = &vertices[child];
        let mut compared = self.chain.inputs.iter().flat_map(ChainInput::compared);
        let is_leaf = compared.all(|(left, _)| !left.is_of(self.chain.name(child)));
        let names_parent =
            !own.equalities.is_empty() && own.equalities.iter().all(|equality| equality.left.table == parent);
        // An aggregate names its columns, so no two may share a name. It would group cleaned keys as they are written.
        let compares_plainly = self.chain.query.join_of(child).is_none_or(Join::compares_plainly);
        let can_aggregate = !has_twins(&self.chain.inputs[child].scope) && compares_plainly;
        can_aggregate && vertices[parent].is_free && own.how.pairs_rows() && names_parent && is_leaf
    }

    fn multiplies(&self, parent: usize, child: usize) -> Result<bool> {
        // No aggregate before the join can stand in for a filter that tests the rows with no match.
        if self.context.store.late_filter(self.chain, child)? == LateFilter::KeepsNull {
            return Ok(false);
        }
        let mut pair =
            Query { from: self.chain.filtered_early(parent), joins: vec![self.chain.query.joins[child - 1].clone()] };
        pair.joins[0].right = self.chain.filtered_early(child);
        pair.joins[0].then.clear();
        let mut rows_with = |how| {
            pair.joins[0].how = how;
            self.context.result_of(&pair).map(|amount| amount.rows)
        };
        Ok(rows_with(JoinType::Inner)? > rows_with(JoinType::Semi)? * 1.001)
    }

    /// The columns of a table that it makes sense to add up, and that no step has changed.
    fn measures(&self, child: usize) -> Vec<String> {
        let input = &self.chain.inputs[child];
        let name = &self.chain.query.input(child).table;
        let tables = self.context.workload.tables.iter().filter(|(known, _)| same_name(known, name));
        let columns = tables.flat_map(|(_, table)| table.names().iter().zip(table.columns()));
        let measures = columns.filter(|(name, column)| {
            let is_there = input
                .scope
                .find(&ColumnRef::bare(name))
                .is_some_and(|found| found.data_type == Some(column.data_type()));
            is_there && !input.key_names.iter().any(|key| same_name(key, name)) && is_measure(name, column)
        });
        measures.map(|(name, _)| name.clone()).collect()
    }

    fn aggregating(&self, query: Query, child: usize, sums: Vec<String>) -> Result<Query> {
        let late_filter = self.context.store.late_filter(self.chain, child)?;
        let mut query = self.filtering_early(query, child);
        let is_taken =
            |name: &str| self.chain.inputs.iter().any(|input| input.scope.find(&ColumnRef::bare(name)).is_some());
        let count = free_name(&format!("{}_rows", self.chain.name(child)), is_taken);
        let join = &mut query.joins[child - 1];
        join.how = late_filter.acts_as(join.how);
        join.right.steps.push(Step::aggregate(self.chain.inputs[child].key_names.clone(), count, sums));
        Ok(query)
    }

    /// The joins of the first segment, without its closing steps, which could hide the repeats.
    fn first_joins(&self, query: &Query) -> Query {
        let segment = &self.chain.segments[0];
        let mut joins = query.before(segment.tables.end - 1);
        if let Some(last) = joins.joins.last_mut() {
            last.then.truncate(last.then.len() - segment.closing.len());
        }
        joins
    }

    /// `None` where there is nothing to add, as with statistics, or where adding is past a limit.
    fn sum(&self, query: &Query, column: &ColumnRef) -> Option<String> {
        let mut query = query.clone();
        let count = free_name("rows", |name| same_name(name, &column.name));
        let total = Step::Aggregate { keys: Vec::new(), count, sums: vec![column.name.clone()], prefix: String::new() };
        query.joins.last_mut()?.then.extend([Step::Select(vec![column.clone()]), total]);
        let frame = self.context.store.lowering.query(&query).ok()?;
        let executor = Executor::new(SUM_WORK);
        executor.table(&frame.plan, &frame.columns(), 1).ok()?.columns().last()?.iter().next()?.text()
    }
}
