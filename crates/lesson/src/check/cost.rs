//! What an answer costs as Spark would run it.

use joinlens_core::Result;
use joinlens_plan::Executor;
use joinlens_planner::spark::{Node, Operator, LogicalPlan, REWRITES, Settings};

use crate::Goal;

const WORK: u64 = 50_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Cost {
    between: i64,
    shuffled: i64,
    broadcast: i64,
    is_reordered: bool,
}

impl Cost {
    /// A lesson's small tables stand for large ones, so only a hint gives a broadcast.
    pub fn of(mut query: LogicalPlan, mut settings: Settings) -> Result<Self> {
        settings.switches.threshold = -1.0;
        let (mut cost, executor) = (Self::default(), Executor::new(WORK));
        for rewrite in &REWRITES {
            let shape = query.shape(&query.root);
            query.rewrite(rewrite, &settings);
            cost.is_reordered |= rewrite.moves_joins && shape != query.shape(&query.root);
        }
        let rows = |node: &Node| executor.count(&query.executable(node)?.0);
        for run in Operator::of(&query, &settings).joins() {
            for (side, input) in run.join.inputs.iter().enumerate() {
                let rows = rows(input)?;
                cost.between += if input.relations().len() > 1 { rows } else { 0 };
                cost.shuffled += if run.shuffles[side] { rows } else { 0 };
                cost.broadcast +=
                    if !run.shuffles[side] && run.planned.built().is_some_and(|built| built as usize == side) {
                        rows
                    } else {
                        0
                    };
            }
        }
        Ok(cost)
    }

    /// Why it misses a goal that `best` meets.
    pub fn shortfall(self, best: Self, goal: Goal) -> Option<String> {
        let more = |what: &str, own: i64, best: i64| {
            (own > best).then(|| format!("The rows are right, but {what} {own} rows, and {best} would do."))
        };
        match goal {
            Goal::FewRowsBetween => more("the joins pass on", self.between, best.between),
            Goal::FewRowsShuffled => {
                more("with automatic broadcasts off the joins shuffle", self.shuffled, best.shuffled)
                    .or_else(|| more("every executor is sent", self.broadcast, best.broadcast))
            }
            Goal::SparkReorders => (!self.is_reordered).then(|| {
                "The rows are right, but Spark runs the joins as they are written. Make it reorder them itself."
                    .to_owned()
            }),
        }
    }

    pub fn summary(self, goal: Goal) -> String {
        match goal {
            Goal::FewRowsBetween => format!(" Rows in between: {}.", self.between),
            Goal::FewRowsShuffled => format!(" Rows that the joins shuffle: {}.", self.shuffled),
            Goal::SparkReorders => " Spark chose the order.".to_owned(),
        }
    }
}
