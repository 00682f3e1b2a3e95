//! What the order lab gets to draw. Only the full engine answers.

use joinlens_scenario::Chain;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LabReport {
    pub warnings: Vec<String>,
    pub order_count: u32,
    /// The best few, and the written one.
    pub orders: Vec<RankedOrder>,
    pub written: Flow,
    pub best: Flow,
    pub advice: Vec<Advice>,
    pub spark: SparkRun,
}

#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct Amount {
    pub rows: f64,
    /// `None` for an estimate or a bound.
    pub exact: Option<u64>,
    /// Whether there are more rows than can be counted.
    pub is_bound: bool,
    /// Always an estimate: the rows, times the mean bytes of a row of each table in them.
    pub bytes: f64,
}

impl Amount {
    pub const NONE: Self = Self { rows: 0.0, exact: Some(0), is_bound: false, bytes: 0.0 };

    pub fn plus(self, other: Self) -> Self {
        let exact = self.exact.zip(other.exact).and_then(|(a, b)| a.checked_add(b));
        Self {
            rows: self.rows + other.rows,
            exact,
            is_bound: self.is_bound || other.is_bound,
            bytes: self.bytes + other.bytes,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RankedOrder {
    pub rank: u32,
    /// By their written positions.
    pub tables: Vec<usize>,
    pub steps: Vec<Amount>,
}

/// One order, with how Spark would carry out each join if it kept that order.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Flow {
    pub tables: Vec<usize>,
    /// Each of them after its filter.
    pub inputs: Vec<Amount>,
    pub steps: Vec<FlowStep>,
    pub shuffled: Amount,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FlowStep {
    pub after: Amount,
    pub strategy: String,
    pub shuffles: [bool; 2],
    pub broadcasts: [bool; 2],
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Advice {
    pub title: String,
    pub message: String,
    /// What is compared, before and after.
    pub measure: String,
    pub amounts: [Amount; 2],
    pub in_bytes: bool,
    /// A button's label, and the chain with the advice taken.
    pub change: Option<(String, Chain)>,
}

/// What Spark makes of the written order.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SparkRun {
    pub stages: Vec<PlanStage>,
    /// In the order in which they run.
    pub joins: Vec<String>,
    pub is_reordered: bool,
    pub shuffled: Amount,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PlanStage {
    pub name: String,
    pub meaning: String,
    pub has_effect: bool,
    /// Whether its plan can be compared with the one before it.
    pub is_logical: bool,
    pub plan: String,
}
