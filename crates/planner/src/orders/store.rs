//! The tables of a workload, and what an input's steps make of them.

use std::cell::RefCell;

use joinlens_core::{Code, Error, JoinType, Result, Table, same_name};
use joinlens_frame::frame::{Frame, Operation};
use joinlens_frame::{Lowering, SqlReader};
use joinlens_plan::{Executor, Place};
use joinlens_query::{Input, Query, Schema};

use super::Chain;
use crate::spark::rejects_nulls;

/// For the steps of one input, or for one count of a query that is more than joins.
pub const QUERY_WORK: u64 = 1_000_000_000;

pub struct Store {
    pub lowering: Lowering,
    /// Advice counts many variants of one query, whose inputs are mostly the same.
    prepared: RefCell<Vec<(Input, Vec<String>, Prepared)>>,
}

/// An input after its steps.
#[derive(Clone)]
pub struct Prepared {
    pub keys: Table,
    /// A table with no key columns cannot say.
    pub rows: u64,
}

/// What an input's late filters do to its join.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum LateFilter {
    /// The same as before the join: there are none, or the join is inner.
    Harmless,
    /// They drop the rows with no match, which makes a left join an inner one.
    RejectsNull,
    /// Rows with no match may pass.
    KeepsNull,
}

impl LateFilter {
    /// How a join acts under them.
    pub fn acts_as(self, how: JoinType) -> JoinType {
        if self == Self::RejectsNull { JoinType::Inner } else { how }
    }
}

impl Store {
    pub fn new(tables: &[(String, Table)], read_sql: SqlReader) -> Result<Self> {
        Ok(Self { lowering: Lowering::new(tables, read_sql)?, prepared: RefCell::default() })
    }

    pub fn schemas(&self) -> &[Schema] {
        self.lowering.schemas()
    }

    fn frame(&self, input: &Input) -> Result<Frame> {
        self.lowering.query(&Query { from: input.clone(), joins: Vec::new() })
    }

    /// With no steps, the key columns are the table's own, not copies.
    pub fn prepared(&self, input: &Input, key_names: &[String]) -> Result<Prepared> {
        let known = self.prepared.borrow();
        if let Some((.., prepared)) = known.iter().find(|(own, names, _)| own == input && names == key_names) {
            return Ok(prepared.clone());
        }
        drop(known);
        let frame = self.frame(input)?;
        let slot = |name: &String| {
            let field = frame.fields.iter().find(|field| same_name(&field.name, name));
            let missing = || Error::new(Code::UnresolvedColumn, format!("{} has no column `{name}`.", input.name()));
            Ok((name.clone(), field.ok_or_else(missing)?.slot))
        };
        let slots = key_names.iter().map(slot).collect::<Result<Vec<_>>>()?;
        let executor = Executor::new(QUERY_WORK);
        let keys = match frame.plan.scanned() {
            Some(table) => Table::new(slots.iter().map(|(name, slot)| (name, table.columns()[*slot].clone())))?,
            None => executor.table(&frame.plan, &slots, usize::MAX).map_err(Error::unplaced)?,
        };
        let rows = match slots.is_empty() {
            true => executor.count(&frame.plan).map_err(Error::unplaced)?.unsigned_abs(),
            false => keys.rows() as u64,
        };
        let prepared = Prepared { keys, rows };
        self.prepared.borrow_mut().push((input.clone(), key_names.to_vec(), prepared.clone()));
        Ok(prepared)
    }

    pub fn late_filter(&self, chain: &Chain<'_>, table: usize) -> Result<LateFilter> {
        let own = &chain.inputs[table];
        if own.late_filters.is_empty() || chain.graph.vertices[table].how != JoinType::Left {
            return Ok(LateFilter::Harmless);
        }
        let frame = self.frame(chain.query.input(table))?;
        let slots: Vec<usize> = (0..frame.plan.width()).collect();
        for condition in &own.late_filters {
            let condition = self.lowering.column(condition, &own.scope)?;
            let filtered = frame.filter(&self.lowering.catalog, &condition, Place::START).map_err(Error::unplaced)?;
            if matches!(&filtered.operation, Operation::Filter { condition, .. } if rejects_nulls(condition, &slots)) {
                return Ok(LateFilter::RejectsNull);
            }
        }
        Ok(LateFilter::KeepsNull)
    }

    pub fn count(&self, query: &Query, executor: &Executor) -> Result<u64> {
        Ok(executor.count(&self.lowering.query(query)?.plan).map_err(Error::unplaced)?.unsigned_abs())
    }
}
