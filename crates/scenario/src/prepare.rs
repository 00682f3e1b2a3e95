//! Steps that a table goes through before the join. Its own rows stay as they are.

use joinlens_core::{DataType, visible};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub enum Prepare {
    Clean(String, Change),
    /// The rows with this value in the column, or with NULL.
    Keep(String, Option<String>),
    /// For each key, the rows with the greatest value in the column. Rows that tie all stay.
    Latest(String, Vec<String>),
    /// One row for each key, with the number of its rows under the name, and the sums of some columns.
    Aggregate(String, Vec<String>, Vec<String>),
    Rename(String, String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub enum Change {
    Trim,
    Lower,
    Replace(String, String),
    /// With zeros, if it is shorter.
    Pad(u8),
    Round(u8),
    /// What does not fit becomes NULL.
    Cast(DataType),
    /// Text that one of Spark's patterns reads becomes `yyyy-MM-dd`.
    Dates(Vec<String>),
    NullIf(String),
}

impl Prepare {
    /// The names of all columns that it reads.
    pub fn columns_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Clean(column, _) | Self::Keep(column, _) | Self::Rename(column, _) => vec![column],
            Self::Latest(column, keys) => keys.iter_mut().chain([column]).collect(),
            Self::Aggregate(_, keys, sums) => keys.iter_mut().chain(sums).collect(),
        }
    }

    pub fn label(&self) -> String {
        match self {
            Self::Clean(column, Change::Trim) => format!("trim {column}"),
            Self::Clean(column, Change::Lower) => format!("lower-case {column}"),
            Self::Clean(column, Change::Replace(old, _)) => format!("replace “{}” in {column}", visible(old)),
            Self::Clean(column, Change::Pad(width)) => format!("pad {column} to {width}"),
            Self::Clean(column, Change::Round(places)) => format!("round {column} to {places}"),
            Self::Clean(column, Change::Cast(to)) => format!("{column} as {to}"),
            Self::Clean(column, Change::Dates(_)) => format!("read {column} as dates"),
            Self::Clean(column, Change::NullIf(value)) => format!("“{}” in {column} as NULL", visible(value)),
            Self::Keep(column, value) => {
                format!("only where {column} is {}", value.as_deref().map_or("NULL".into(), visible))
            }
            Self::Latest(column, _) => format!("latest by {column}"),
            Self::Aggregate(..) => "one row per key".to_owned(),
            Self::Rename(old, new) => format!("{old} as {new}"),
        }
    }
}
