//! The orders in which a query's joins give the same rows, and the rows after each step of each.
//!
//! ```text
//! Query ─▶ Chain: its keys, its segments ─▶ Graph: which table can come next
//!             │                                │
//!             └─ a Query in another order      └─ Counter or Estimator: the rows of a set of tables
//! ```
//!
//! A step's rows depend only on the set of tables joined so far, so 40,320 orders need at most 255 counts.

mod chain;
mod count;
mod estimate;
mod graph;
mod reads;
mod reorder;
mod store;
mod tree;

pub(crate) use chain::{Chain, ChainInput, check_size, has_twins};
pub(crate) use count::Counter;
pub(crate) use estimate::{Estimator, stated_distinct};
pub(crate) use graph::TableSet;
use joinlens_core::{Code, Error, JoinType, Result, Table, same_name};
use joinlens_query::{Query, Schema};
pub(crate) use reads::{changes_rows, names_input, reaches_result, reads};
pub(crate) use store::{LateFilter, Store};

/// One order, counted exactly.
#[derive(Debug, Clone, PartialEq)]
pub struct Order {
    /// By their positions in the query.
    pub tables: Vec<usize>,
    /// The rows after each join.
    pub steps: Vec<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Rows {
    Exact(u64),
    /// More than a 64-bit integer holds.
    Beyond,
    Estimate(f64),
}

impl Rows {
    pub fn value(self) -> f64 {
        match self {
            Self::Exact(rows) => rows as f64,
            Self::Beyond => u64::MAX as f64,
            Self::Estimate(rows) => rows,
        }
    }

    /// In thousandths, so that exact counts stay exact and estimates below one row still differ.
    pub fn thousandths(self) -> u128 {
        match self {
            Self::Exact(rows) => u128::from(rows) * 1000,
            Self::Beyond | Self::Estimate(_) => (self.value() * 1000.0) as u128,
        }
    }
}

/// The same query with its inputs in another order, given as their positions; or why that would give other rows.
///
/// The result has the same columns, perhaps in another order. Where joins by name would merge others, a select
/// restores them.
pub fn reordered(query: &Query, schemas: &[Schema], is_estimated: bool, order: &[usize]) -> Result<Query> {
    let chain = Chain::new(query, schemas, is_estimated)?;
    if order.len() != query.input_count() {
        return Err(Error::new(Code::InvalidArgument, "An order names each table once."));
    }
    chain.check_order(order)?;
    Ok(chain.reordered(order))
}

/// The query that gives one step of an order. `order` names the tables up to that step.
///
/// The step's count is that of the result. Its last join has those rows too, unless a step after it drops some.
pub fn reordered_prefix(query: &Query, schemas: &[Schema], is_estimated: bool, order: &[usize]) -> Result<Query> {
    let chain = Chain::new(query, schemas, is_estimated)?;
    chain.check_order(order)?;
    Ok(chain.prefix(order))
}

/// Every valid order, by the least rows in between. It fails where a count would not be exact.
pub fn compare(query: &Query, tables: &[(String, Table)]) -> Result<Vec<Order>> {
    check_comparable(query)?;
    let store = Store::new(tables, |_, _| Err(Error::new(Code::Unsupported, "Orders are compared without SQL.")))?;
    let chain = Chain::new(query, store.schemas(), false)?;
    let counter = Counter::new(&chain, &store)?;
    let exact = |set| match counter.rows(set)? {
        Rows::Exact(rows) => Ok(rows),
        Rows::Beyond => {
            Err(Error::new(Code::LimitExceeded, "A step of some order has more rows than a 64-bit integer holds."))
        }
        Rows::Estimate(_) => Err(Error::new(
            Code::LimitExceeded,
            "The conditions form a cycle, and counting it exactly needs more work than the limit allows.",
        )),
    };
    let ranked =
        ranked(&chain, |order| sets_between(order).map(|set| exact(set).map(u128::from)).sum::<Result<u128>>())?;
    let counted = |tables: Vec<usize>| Ok(Order { steps: sets(&tables).map(exact).collect::<Result<_>>()?, tables });
    ranked.into_iter().map(counted).collect()
}

/// `compareOrders` takes distinct tables, connected by inner, left, semi and anti joins.
fn check_comparable(query: &Query) -> Result<()> {
    check_size(query)?;
    for (earlier, join) in query.joins.iter().enumerate() {
        let name = &join.right.table;
        if query.inputs().take(earlier + 1).any(|input| same_name(&input.table, name)) {
            let message = format!("{name} is in the chain twice. Load it again under another name.");
            return Err(Error::new(Code::InvalidArgument, message));
        }
        if matches!(join.how, JoinType::Right | JoinType::Full) {
            let message = format!("A chain has inner, left, semi and anti joins, and {name} has another.");
            return Err(Error::new(Code::Unsupported, message));
        }
        if !join.uses_keys() {
            let message = format!("{name} is not connected to the tables before it. Give it a key.");
            return Err(Error::new(Code::InvalidArgument, message));
        }
    }
    Ok(())
}

/// The tables of an order after each join.
pub(crate) fn sets(order: &[usize]) -> impl Iterator<Item = TableSet> {
    (2..=order.len()).map(|length| order[..length].iter().copied().collect())
}

/// As [`sets`], without the last, which is the same in every order.
pub(crate) fn sets_between(order: &[usize]) -> impl Iterator<Item = TableSet> {
    sets(&order[..order.len().saturating_sub(1)])
}

/// Every valid order, the cheapest first. Among equals, the one nearest to the written order is first.
pub(crate) fn ranked(chain: &Chain<'_>, cost: impl Fn(&[usize]) -> Result<u128>) -> Result<Vec<Vec<usize>>> {
    let costed = chain.graph.orders().into_iter().map(|order| Ok((cost(&order)?, order)));
    let mut costed = costed.collect::<Result<Vec<_>>>()?;
    joinlens_core::sort_by_key(&mut costed, |(cost, _)| *cost);
    Ok(costed.into_iter().map(|(_, order)| order).collect())
}
