//! The rows after each step of every valid order. They depend only on the set of tables joined so far.

mod estimate;
mod tree;

pub use estimate::Estimator;
use joinlens_core::{Code, JoinType, Result, Table, common_type};
use joinlens_plan::{Comparison, Executor, Expr, JoinKind, Op, Place, Plan};
use joinlens_scenario::{Equality, Graph, TableSet};
use tree::Trees;

/// For all sets whose condition has a cycle, together.
const CYCLIC_WORK: u64 = 300_000_000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Rows {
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
}

pub struct Order {
    /// By their written positions.
    pub tables: Vec<usize>,
    /// After each join.
    pub steps: Vec<Rows>,
}

/// The sets of an order's tables, after each join.
pub fn sets(order: &[usize]) -> impl Iterator<Item = TableSet> {
    (2..=order.len()).map(|length| order[..length].iter().fold(0, |set, table| set | 1 << table))
}

/// Every valid order, by the least sum of its steps. Among equals, the one nearest to the written order is first.
pub fn ranked(graph: &Graph, mut rows: impl FnMut(TableSet) -> Result<Rows>) -> Result<Vec<Order>> {
    let (mut known, mut orders) = (vec![None; 1 << graph.len()], Vec::new());
    for tables in graph.orders() {
        let mut step = |set: TableSet| {
            Ok(*match &mut known[set as usize] {
                Some(rows) => rows,
                unknown => unknown.insert(rows(set)?),
            })
        };
        orders.push(Order { steps: sets(&tables).map(&mut step).collect::<Result<_>>()?, tables });
    }
    // In thousandths, so that estimates below one row still differ. The last step is the same in all.
    let weight = |rows: &Rows| {
        if let Rows::Exact(rows) = rows { u128::from(*rows) * 1000 } else { (rows.value() * 1000.0) as u128 }
    };
    joinlens_core::sort_by_key(&mut orders, |order| {
        order.steps[..order.steps.len() - 1].iter().map(weight).fold(0, u128::saturating_add)
    });
    Ok(orders)
}

/// Counts the join of any set of tables without building it.
pub struct Counter<'a> {
    graph: &'a Graph,
    tables: &'a [Table],
    /// As they act, which for a left join under a filter may be inner.
    hows: &'a [JoinType],
    trees: Trees<'a>,
    executor: Executor,
}

impl<'a> Counter<'a> {
    pub fn new(graph: &'a Graph, tables: &'a [Table], hows: &'a [JoinType]) -> Self {
        Self { graph, tables, hows, trees: Trees::new(graph, tables, hows), executor: Executor::new(CYCLIC_WORK) }
    }

    /// A set that no valid order has is given as no rows.
    pub fn rows(&mut self, set: TableSet) -> Result<Rows> {
        if set.is_power_of_two() {
            return Ok(Rows::Exact(self.tables[set.ilog2() as usize].rows() as u64));
        }
        let steps = self.graph.steps(set).unwrap_or_default();
        if let Some(rows) = self.trees.count(&steps)? {
            return Ok(if rows == u64::MAX { Rows::Beyond } else { Rows::Exact(rows) });
        }
        match self.executor.count(&self.plan(&steps)?) {
            Err(error) if matches!(error.code, Code::LimitExceeded | Code::ArithmeticOverflow) => {
                self.estimate(&steps).map(Rows::Estimate)
            }
            counted => counted.map(|rows| Rows::Exact(rows.unsigned_abs())),
        }
    }

    fn plan(&self, steps: &[(usize, Vec<Equality>)]) -> Result<Plan> {
        let (mut plan, mut starts) = (None::<Plan>, vec![0; self.tables.len()]);
        for (table, ties) in steps {
            starts[*table] = plan.as_ref().map_or(0, Plan::width);
            let equal = |pair: &Equality| {
                let types = pair.map(|(table, column)| self.tables[table].columns()[column].data_type());
                let common = common_type(types[0], types[1]).unwrap_or(types[0]);
                let operand = |(&(table, column), own)| {
                    let slot = Expr::new(Op::Slot(starts[table] + column), Vec::new(), own, Place::START);
                    if own == common {
                        slot
                    } else {
                        Expr::new(Op::Cast { lenient: false }, vec![slot], common, Place::START)
                    }
                };
                Expr::new(
                    Op::Compare(Comparison::Equal),
                    pair.iter().zip(types).map(operand).collect(),
                    joinlens_core::DataType::Boolean,
                    Place::START,
                )
            };
            let right = Plan::scan(self.tables[*table].clone())?;
            plan = Some(plan.map_or(Ok(right.clone()), |left| {
                left.join(&right, JoinKind::Rows(self.hows[*table]), ties.iter().map(equal).collect())
            })?);
        }
        plan.map_or_else(|| Plan::range(0, 0, 1), Ok)
    }

    /// As if each pair of tables matched without regard to the others.
    fn estimate(&mut self, steps: &[(usize, Vec<Equality>)]) -> Result<f64> {
        let mut total = 1.0;
        for (table, ties) in steps {
            let (mut matches, mut share) = (self.tables[*table].rows() as f64, 1.0);
            for other in (0..self.tables.len()).filter(|&other| ties.iter().any(|tie| tie[0].0 == other)) {
                let (pairs, matched) =
                    self.trees.pair_counts(ties.iter().copied().filter(|tie| tie[0].0 == other).collect())?;
                let rows = [other, *table].map(|table| self.tables[table].rows().max(1) as f64);
                (matches, share) = (matches * pairs as f64 / rows[0] / rows[1], share * matched as f64 / rows[0]);
            }
            total *= estimate::growth(self.hows[*table], matches, share);
        }
        Ok(total)
    }
}
