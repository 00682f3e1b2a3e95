//! A model of Spark 4's planner for joins of file tables. `docs/join-order.md` says what it leaves out.
//!
//! [`REWRITES`] turn the logical plan into the one that Spark would run; [`Operator::of`] then chooses each join's
//! strategy and adds the exchanges.

mod constraints;
mod execute;
mod explain;
mod from_frame;
mod logical;
mod physical;
mod prune;
mod pushdown;
mod reorder;
mod statistics;
mod text;

pub use execute::Execution;
pub use from_frame::RowsOf;
use joinlens_query::Switches;
pub use logical::{Attribute, Hint, Join, LogicalPlan, Node, Relation};
pub use physical::{JoinRun, Operator, Strategy};
pub(crate) use pushdown::rejects_nulls;
pub use statistics::{ColumnStatistics, Statistics};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Settings {
    /// Its `analysed` is not read here: each relation knows its own.
    pub switches: Switches,
    pub partitions: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { switches: Switches::default(), partitions: 200 }
    }
}

pub struct Rewrite {
    pub name: &'static str,
    pub meaning: &'static str,
    pub moves_joins: bool,
    apply: fn(&LogicalPlan, &Settings) -> Node,
}

/// In Spark's order, as far as that shows.
pub const REWRITES: [Rewrite; 7] = [
    Rewrite {
        name: "Outer join to inner",
        meaning: "A later filter or inner join that rejects NULL would drop the rows that an outer join pads, so Spark does not make them.",
        moves_joins: false,
        apply: |logical, _| pushdown::narrow_outer_joins(logical.root.clone()),
    },
    Rewrite {
        name: "Filter pushdown",
        meaning: "Filters move below joins, but only into a side that the join does not pad with NULLs.",
        moves_joins: false,
        apply: |logical, _| pushdown::push_filters(logical.root.clone()),
    },
    Rewrite {
        name: "Avoiding cross products",
        meaning: "Among inner joins, a table with no condition yet waits for one that connects it. Connected joins keep their order.",
        moves_joins: true,
        apply: |logical, _| reorder::avoid_products(logical.root.clone()),
    },
    Rewrite {
        name: "Semi and anti pushdown",
        meaning: "A semi or anti join moves down like a filter, to the one side that its condition names.",
        moves_joins: true,
        apply: |logical, _| pushdown::push_tests(logical.root.clone()),
    },
    Rewrite {
        name: "Inferred filters",
        meaning: "A key that must match cannot be NULL, and a filter on one side's key holds for the other's.",
        moves_joins: false,
        apply: |logical, _| constraints::infer_filters(logical.root.clone()),
    },
    Rewrite {
        name: "Column pruning",
        meaning: "Columns that nothing reads are dropped early, which makes a side smaller in Spark's estimate.",
        moves_joins: false,
        apply: |logical, _| prune::prune(logical.root.clone()),
    },
    Rewrite {
        name: "Cost-based reordering",
        meaning: "With both flags on and a row count for every table, Spark searches the orders of each run of inner joins. A hint ends the run.",
        moves_joins: true,
        apply: |logical, settings| prune::prune(reorder::by_cost(logical, settings)),
    },
];

impl LogicalPlan {
    /// Says whether that changed the order of the joins.
    pub fn rewrite(&mut self, rewrite: &Rewrite, settings: &Settings) -> bool {
        let shape = self.shape(&self.root);
        self.root = (rewrite.apply)(self, settings);
        rewrite.moves_joins && shape != self.shape(&self.root)
    }

    /// After every rewrite.
    pub fn optimised(mut self, settings: &Settings) -> Self {
        for rewrite in &REWRITES {
            self.rewrite(rewrite, settings);
        }
        self
    }
}
