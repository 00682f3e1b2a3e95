//! What the code for an as-of join calls its helpers.
//!
//! Spark has no such join by default, and a join on `<=` would build every earlier pair. So the code stacks the keys
//! and times of both sides and sorts them once. A running maximum then gives each time its nearest, and the join itself
//! is one on equal keys:
//!
//! ```text
//! time          9:00  9:01  9:05  9:07
//! is_candidate  true  false true  false
//! nearest       9:00  9:00  9:05  9:05
//! ```

use joinlens_core::{Direction, free_name, same_name};
use joinlens_query::{Join, Query, Schema, Step};

pub const COMMENT: &str = "The nearest time for each key and time, from one sort of both sides";

/// The helper's columns. No column of the query has one of these names.
pub struct Nearest {
    pub keys: Vec<String>,
    pub time: String,
    pub is_candidate: String,
    pub nearest: String,
}

impl Nearest {
    pub fn new(join: &Join, query: &Query, schemas: &[Schema]) -> Self {
        let name = |wanted: &str| free_name(wanted, |name| is_column(query, schemas, name));
        let key = |number| if join.on.len() == 1 { name("asof_key") } else { name(&format!("asof_key{number}")) };
        Self {
            keys: (1..=join.on.len()).map(key).collect(),
            time: name("asof_time"),
            is_candidate: name("is_candidate"),
            nearest: name("asof_nearest"),
        }
    }

    /// What a row is looked up by.
    pub fn keys_and_time(&self) -> Vec<String> {
        self.keys.iter().chain([&self.time]).cloned().collect()
    }
}

/// The running aggregate that gives the nearest time.
pub fn extreme(direction: Direction) -> &'static str {
    match direction {
        Direction::Backward => "max",
        Direction::Forward => "min",
    }
}

/// Whether a column has this name anywhere in the query.
pub fn is_column(query: &Query, schemas: &[Schema], name: &str) -> bool {
    let stored = schemas.iter().flat_map(|schema| &schema.columns).map(|(name, _)| name);
    stored.cloned().chain(query.steps().flat_map(Step::makes)).any(|known| same_name(&known, name))
}
