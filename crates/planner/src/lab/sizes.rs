//! The size of any step of a query. Advice measures the query that it proposes in the same way.

use std::cell::RefCell;

use joinlens_core::{Code, Error, Result, same_name};
use joinlens_query::Query;

use super::widths::{RowWidths, column_widths};
use super::{Workload, statistics};
use crate::Amount;
use crate::orders::{self, Chain, Counter, Estimator, Rows, Store, TableSet};
use crate::spark::Statistics;

/// What all queries of one report share.
pub struct Context<'a> {
    pub workload: &'a Workload<'a>,
    pub store: Store,
    pub statistics: Vec<(String, Statistics)>,
    widths: Vec<(String, Vec<f64>)>,
}

pub struct Sizes<'a> {
    pub context: &'a Context<'a>,
    pub chain: &'a Chain<'a>,
    pub source: Source<'a>,
    widths: RowWidths,
    known: RefCell<Vec<Option<(Rows, f64)>>>,
}

pub enum Source<'a> {
    Rows(Box<Counter<'a>>),
    Statistics(Estimator<'a>),
}

impl<'a> Context<'a> {
    pub fn new(workload: &'a Workload<'a>) -> Result<Self> {
        let mut store = Store::new(workload.tables, workload.read_sql)?;
        store.lowering.analysed = workload.switches.analysed;
        let statistics = statistics(workload);
        let mut widths = Vec::new();
        for (name, table) in workload.tables {
            if let Some((_, known)) = statistics.iter().find(|(own, _)| own == name) {
                widths.push((name.clone(), column_widths(table, known)));
            }
        }
        Ok(Self { workload, store, statistics, widths })
    }

    /// Fails where the query itself would.
    pub fn measure<T>(&self, query: &Query, read: impl FnOnce(&Sizes<'_>) -> Result<T>) -> Result<T> {
        orders::check_size(query)?;
        query.check()?;
        self.store.lowering.query(query)?;
        let workload = self.workload;
        let chain = Chain::new(query, self.store.schemas(), workload.is_estimated())?;
        let source = if workload.is_estimated() {
            self.check_all_are_statistics(query)?;
            Source::Statistics(Estimator::new(&chain, &self.store, workload.sizes)?)
        } else {
            Source::Rows(Box::new(Counter::new(&chain, &self.store)?))
        };
        let widths = RowWidths::new(&chain, &self.widths);
        read(&Sizes { context: self, chain: &chain, source, widths, known: RefCell::new(vec![None; TableSet::COUNT]) })
    }

    /// The size of a query's result.
    pub fn result_of(&self, query: &Query) -> Result<Amount> {
        self.measure(query, |sizes| sizes.result())
    }

    fn check_all_are_statistics(&self, query: &Query) -> Result<()> {
        let has_size = |table: &str| self.workload.sizes.iter().any(|(name, _)| same_name(name, table));
        let Some(input) = query.inputs().find(|input| !has_size(&input.table)) else { return Ok(()) };
        let message =
            format!("{} has rows, and other tables have only statistics. Give it statistics too.", input.table);
        Err(Error::new(Code::InvalidArgument, message))
    }
}

impl Sizes<'_> {
    /// The rows of one table or of the first tables of a valid order, and the bytes of one of them.
    fn size(&self, set: TableSet) -> Result<(Rows, f64)> {
        if let Some(size) = self.known.borrow()[set.index()] {
            return Ok(size);
        }
        let rows = match &self.source {
            Source::Rows(counter) => counter.rows(set)?,
            Source::Statistics(estimator) => Rows::Estimate(estimator.rows(set)),
        };
        Ok(*self.known.borrow_mut()[set.index()].insert((rows, self.widths.of(set))))
    }

    pub fn amount(&self, set: TableSet) -> Result<Amount> {
        self.size(set).map(|(rows, _)| self.with_columns_of(set, rows))
    }

    pub fn result(&self) -> Result<Amount> {
        self.amount(self.chain.tables().collect())
    }

    pub fn with_columns_of(&self, set: TableSet, rows: Rows) -> Amount {
        Amount {
            rows: rows.value(),
            exact: if let Rows::Exact(rows) = rows { Some(rows) } else { None },
            is_bound: rows == Rows::Beyond,
            bytes: rows.value() * self.widths.of(set),
        }
    }

    /// The figure that the page shows: bytes for statistics, and rows for rows.
    pub fn shown(&self, amount: Amount) -> f64 {
        if self.context.workload.is_estimated() { amount.bytes } else { amount.rows }
    }

    /// A number that ranks orders by what they have in between, as it is [shown](Self::shown).
    pub fn cost(&self, order: &[usize]) -> Result<u128> {
        let mut rows_between = 0_u128;
        let mut bytes_between = 0.0;
        for set in orders::sets_between(order) {
            let (rows, row_bytes) = self.size(set)?;
            rows_between = rows_between.saturating_add(rows.thousandths());
            bytes_between += rows.value() * row_bytes;
        }
        // Doubles that are not negative are in the order of their bits. Without the last bits, sums that differ only
        // by rounding tie, so that the written order wins.
        let rounded_bits = (bytes_between.to_bits() + (1 << 19)) >> 20;
        Ok(if self.context.workload.is_estimated() { rounded_bits.into() } else { rows_between })
    }

    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = match &self.source {
            Source::Statistics(estimator) => estimator.warnings.clone(),
            Source::Rows(counter) if counter.has_estimated() => vec![
                "Counting some steps exactly needs too much work, as it can where conditions form a cycle. Those are \
                 estimates, marked ≈."
                    .to_owned(),
            ],
            Source::Rows(_) => Vec::new(),
        };
        warnings.extend(self.chain.warnings.iter().cloned());
        warnings
    }
}
