//! Answers the order lab.

mod advice;
mod from_code;
mod plans;
mod world;

pub use from_code::chain_from_code;
use joinlens_core::{Code, Error, JoinType, Result, Table};
use joinlens_lang::{Language, last_table};
use joinlens_planner::orders::{self, Counter, Estimator, Rows};
use joinlens_scenario::{Chain, Graph, Member, TableSet};
pub use world::World;

use crate::page::{Amount, LabReport, Page, RankedOrder};

const LISTED_ORDERS: usize = 24;

/// A chain, ready to be measured.
struct Lab<'a> {
    chain: &'a Chain,
    graph: &'a Graph,
    world: &'a World,
    /// After their filters.
    tables: &'a [Table],
    /// As they act: a left join under a filter that rejects NULL is an inner one.
    hows: &'a [JoinType],
    sizer: Sizer<'a>,
    known: Vec<Option<Rows>>,
}

enum Sizer<'a> {
    Data(Box<Counter<'a>>),
    Statistics(Estimator<'a>),
}

pub fn report(page: &mut Page, chain: &Chain) -> Result<LabReport> {
    let (graph, world) = (chain.graph()?, World::of(page, chain)?);
    let (tables, hows): (Vec<_>, Vec<_>) = chain
        .members
        .iter()
        .zip(&world.tables)
        .map(|(member, (_, table))| filtered(member, table))
        .collect::<Result<_>>()?;
    let mut lab = Lab::new(chain, &graph, &world, &tables, &hows)?;
    let ranked = orders::ranked(&graph, |set| lab.rows(set))?;
    let written = ranked.iter().position(|order| order.tables.is_sorted()).unwrap_or(0);
    let mut listed = Vec::new();
    for (rank, order) in ranked.iter().enumerate().filter(|&(rank, _)| rank < LISTED_ORDERS || rank == written) {
        let steps = orders::sets(&order.tables).map(|set| lab.amount(set)).collect::<Result<_>>()?;
        listed.push(RankedOrder { rank: rank as u32 + 1, tables: order.tables.clone(), steps });
    }
    let warnings = match &lab.sizer {
        Sizer::Statistics(estimator) => estimator.warnings.clone(),
        Sizer::Data(_) if lab.known.iter().any(|rows| matches!(rows, Some(Rows::Estimate(_)))) => {
            vec!["The conditions form a cycle, and counting some steps exactly needs too much work. Those are estimates, marked ≈.".to_owned()]
        }
        Sizer::Data(_) => Vec::new(),
    };
    let (written, best) = (lab.flow(chain, &ranked[written].tables)?, lab.flow(chain, &ranked[0].tables)?);
    Ok(LabReport {
        warnings,
        order_count: ranked.len() as u32,
        orders: listed,
        advice: lab.advice(&written, &best)?,
        spark: lab.spark()?,
        written,
        best,
    })
}

/// A table after its filter, and how its join then acts.
fn filtered(member: &Member, table: &Table) -> Result<(Table, JoinType)> {
    if !member.has_filter() {
        return Ok((table.clone(), member.how));
    }
    let run = |input: &str| {
        let code = format!("result = {input}.filter({})", joinlens_codegen::python_text(&member.filter));
        let failed = |error: Error| Error {
            message: format!("In the filter of {}: {}", member.name(), error.message),
            line: None,
            column: None,
            ..error
        };
        last_table(&code, Language::PySpark, &[("input".to_owned(), table.clone())]).map_err(failed)
    };
    let rows = run("input")?;
    if !member.filters_late() {
        return Ok((rows, member.how));
    }
    if run("spark.range(1).select().join(input.limit(0), lit(True), 'left')")?.rows() > 0 {
        let message = format!(
            "The filter of {} keeps rows with no match, which the lab does not count. Use an anti join, or filter before the join.",
            member.name()
        );
        return Err(Error::new(Code::Unsupported, message));
    }
    Ok((rows, JoinType::Inner))
}

impl<'a> Lab<'a> {
    fn new(
        chain: &'a Chain,
        graph: &'a Graph,
        world: &'a World,
        tables: &'a [Table],
        hows: &'a [JoinType],
    ) -> Result<Self> {
        let sizer = match chain.is_estimated() {
            true => Sizer::Statistics(Estimator::new(chain, graph, hows)?),
            false => Sizer::Data(Box::new(Counter::new(graph, tables, hows))),
        };
        Ok(Self { chain, graph, world, tables, hows, sizer, known: vec![None; 1 << graph.len()] })
    }

    fn everything(&self) -> TableSet {
        (1 << self.graph.len()) - 1
    }

    fn rows(&mut self, set: TableSet) -> Result<Rows> {
        let rows = match (self.known[set as usize], &mut self.sizer) {
            (Some(rows), _) => rows,
            (_, Sizer::Data(counter)) => counter.rows(set)?,
            (_, Sizer::Statistics(estimator)) => Rows::Estimate(estimator.rows(set)),
        };
        Ok(*self.known[set as usize].insert(rows))
    }

    fn amount(&mut self, set: TableSet) -> Result<Amount> {
        self.rows(set).map(|rows| self.sized(rows, set))
    }

    /// These rows, with the columns of these tables.
    fn sized(&self, rows: Rows, set: TableSet) -> Amount {
        let adds_columns =
            |&table: &usize| set >> table & 1 == 1 && (self.hows[table].pairs_rows() || set.is_power_of_two());
        let row_bytes: f64 = (0..self.graph.len())
            .filter(adds_columns)
            .map(|table| &self.world.statistics[table].1)
            .map(|known| known.bytes / known.rows.max(1.0))
            .sum();
        Amount {
            rows: rows.value(),
            exact: if let Rows::Exact(rows) = rows { Some(rows) } else { None },
            is_bound: rows == Rows::Beyond,
            bytes: rows.value() * row_bytes,
        }
    }
}
