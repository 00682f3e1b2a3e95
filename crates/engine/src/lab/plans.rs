//! The lab's chain through the model of Spark's planner, by way of its own code.

use joinlens_codegen::chain_code;
use joinlens_core::{Result, Side};
use joinlens_lang::{Language, planned};
use joinlens_plan::Executor;
use joinlens_planner::orders::{self, Rows};
use joinlens_planner::spark::{JoinRun, Node, Operator, Query, REWRITES, Settings, Strategy};
use joinlens_scenario::{Chain, TableSet};

use super::{Lab, Sizer};
use crate::page::{Amount, Flow, FlowStep, PlanStage, SparkRun};

const SHUFFLE_COUNT_WORK: u64 = 50_000_000;

/// A join's strategy, and the side that it broadcasts.
fn as_run(run: &JoinRun<'_>) -> (&'static str, Option<Side>) {
    match (run.switched, run.planned) {
        (Some(side), _) => ("BroadcastHashJoin, by AQE", Some(side)),
        (_, Strategy::BroadcastHash(side) | Strategy::NestedLoop(side)) => (run.planned.name(), Some(side)),
        _ => (run.planned.name(), None),
    }
}

impl Lab<'_> {
    fn planned(&self, chain: &Chain) -> Result<(Query, Settings)> {
        planned(
            &chain_code(chain, Language::PySpark, false),
            Language::PySpark,
            &self.world.tables,
            &self.world.statistics,
        )
    }

    fn amount_of(&mut self, query: &Query, node: &Node) -> Result<Amount> {
        let set: TableSet = node
            .relations()
            .iter()
            .filter_map(|&relation| self.chain.position(&query.relations[relation].name))
            .map(|at| 1 << at)
            .sum();
        // Spark drops NULL keys before a shuffle, and carries filters across keys.
        let is_thinned = self.chain.members.iter().any(|member| member.has_filter())
            || self.tables.iter().flat_map(|table| table.columns()).any(|column| column.has_nulls());
        let count = || Executor::new(SHUFFLE_COUNT_WORK).count(&query.executable(node)?.0);
        let rows = match self.sizer {
            Sizer::Data(_) if is_thinned => count()
                .map(|rows| Rows::Exact(rows.unsigned_abs()))
                .or_else(|_| self.rows(set).map(|rows| Rows::Estimate(rows.value())))?,
            _ => self.rows(set)?,
        };
        Ok(self.sized(rows, set))
    }

    /// The joins after adaptive execution, and all that they shuffle.
    fn run<'q>(&mut self, query: &'q Query, settings: &Settings) -> Result<(Vec<JoinRun<'q>>, Amount)> {
        let (mut runs, mut total) = (Operator::of(query, settings).joins(), Amount::NONE);
        for run in runs.iter_mut().filter(|run| run.shuffles.contains(&true)) {
            let sides = [self.amount_of(query, &run.join.inputs[0])?, self.amount_of(query, &run.join.inputs[1])?];
            run.adapt(settings, sides.map(|side| side.bytes));
            for side in
                sides.into_iter().zip(run.shuffles).filter_map(|(side, is_shuffled)| is_shuffled.then_some(side))
            {
                total = total.plus(side);
            }
        }
        Ok((runs, total))
    }

    /// `chain` is the lab's own, perhaps with other hints.
    pub(super) fn flow(&mut self, chain: &Chain, order: &[usize]) -> Result<Flow> {
        let (mut query, settings) = self.planned(&chain.reordered(order)?)?;
        REWRITES.iter().filter(|rewrite| !rewrite.moves_joins).for_each(|rewrite| query.rewrite(rewrite, &settings));
        let (runs, shuffled) = self.run(&query, &settings)?;
        let step = |(set, run): (TableSet, &JoinRun<'_>)| {
            let (strategy, broadcast) = as_run(run);
            Ok(FlowStep {
                after: self.amount(set)?,
                strategy: strategy.to_owned(),
                shuffles: run.shuffles,
                broadcasts: Side::BOTH.map(|side| broadcast == Some(side)),
            })
        };
        let steps = orders::sets(order).zip(&runs).map(step).collect::<Result<_>>()?;
        Ok(Flow {
            tables: order.to_vec(),
            inputs: order.iter().map(|table| self.amount(1 << table)).collect::<Result<_>>()?,
            steps,
            shuffled,
        })
    }

    pub(super) fn spark(&mut self) -> Result<SparkRun> {
        let (mut query, settings) = self.planned(self.chain)?;
        let stage = |name: &str, meaning: &str, has_effect, plan| PlanStage {
            name: name.to_owned(),
            meaning: meaning.to_owned(),
            has_effect,
            is_logical: false,
            plan,
        };
        let (mut stages, mut is_reordered) = (
            vec![stage(
                "As written",
                "The logical plan of your code. It runs from the deepest join up.",
                true,
                query.outline(&query.root),
            )],
            false,
        );
        for rewrite in &REWRITES {
            let shape = query.shape(&query.root);
            query.rewrite(rewrite, &settings);
            is_reordered |= rewrite.moves_joins && shape != query.shape(&query.root);
            let plan = query.outline(&query.root);
            stages.push(PlanStage {
                is_logical: true,
                ..stage(rewrite.name, rewrite.meaning, plan != stages[stages.len() - 1].plan, plan)
            });
        }
        let (runs, shuffled) = self.run(&query, &settings)?;
        let describe = |run: &JoinRun<'_>, (strategy, broadcast): (&str, Option<Side>)| {
            let sides = run.join.inputs.each_ref().map(|input| query.shape(input));
            format!(
                "{strategy} of {} and {}{}",
                sides[0],
                sides[1],
                broadcast.map_or_else(String::new, |side| format!(", broadcasting {}", sides[side]))
            )
        };
        let numbered = |lines: Vec<String>| {
            (1..).zip(lines).map(|(number, line)| format!("{number}. {line}\n")).collect::<String>()
        };
        let joins: Vec<String> = runs.iter().map(|run| describe(run, as_run(run))).collect();
        stages.extend([
            stage(
                "Broadcast or sort-merge",
                "A side with a hint, or whose estimated bytes are within the threshold, is sent whole to every executor. Otherwise both sides are shuffled and sorted.",
                true,
                numbered(runs.iter().map(|run| describe(run, (run.planned.name(), run.planned.built()))).collect()),
            ),
            stage(
                "Exchanges",
                "A side is shuffled unless it is already partitioned by exactly the join's keys. This is what explain() prints.",
                true,
                Operator::of(&query, &settings).explain(&query, &settings, false),
            ),
            stage(
                "Adaptive execution",
                "Once a side's shuffle is written, Spark sees its true size and may broadcast it after all. What was written stays paid, and the order never changes.",
                runs.iter().any(|run| run.switched.is_some()),
                numbered(joins.clone()),
            ),
        ]);
        Ok(SparkRun { stages, joins, is_reordered, shuffled })
    }
}
