use serde::{Deserialize, Serialize};

use crate::{Change, ColumnRef, Expr};

/// What rows go through before or after a join. The table itself stays as it is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub enum Step {
    Filter(Expr),
    Distinct,
    /// Replaces the columns of this name, or else comes last.
    Compute {
        column: String,
        value: Expr,
    },
    /// Changes a column's values in the result too. A [`Key`](crate::Key) has changes that serve only for matching.
    Clean {
        column: String,
        change: Change,
    },
    Rename {
        column: String,
        to: String,
    },
    /// For each key, the rows with the greatest value in `by`. Rows that tie all stay.
    Latest {
        by: String,
        keys: Vec<String>,
    },
    /// One row for each key, with the number of its rows under the name `count`, and the sums of some columns.
    Aggregate {
        keys: Vec<String>,
        count: String,
        sums: Vec<String>,
        /// A sum is named by this and its column's name.
        #[serde(default, skip_serializing_if = "String::is_empty")]
        prefix: String,
    },
    Select(Vec<ColumnRef>),
}

impl Step {
    pub const SUM_PREFIX: &str = "sum_";

    pub fn clean(column: &str, change: Change) -> Self {
        Self::Clean { column: column.to_owned(), change }
    }

    /// An aggregate whose columns say that they are sums.
    pub fn aggregate(keys: Vec<String>, count: String, sums: Vec<String>) -> Self {
        Self::Aggregate { keys, count, sums, prefix: Self::SUM_PREFIX.to_owned() }
    }

    /// The names of the columns that it adds or replaces.
    pub fn makes(&self) -> Vec<String> {
        match self {
            Self::Compute { column: name, .. } | Self::Clean { column: name, .. } | Self::Rename { to: name, .. } => {
                vec![name.clone()]
            }
            Self::Aggregate { count, sums, prefix, .. } => {
                [count.clone()].into_iter().chain(sums.iter().map(|name| format!("{prefix}{name}"))).collect()
            }
            Self::Filter(_) | Self::Distinct | Self::Latest { .. } | Self::Select(_) => Vec::new(),
        }
    }

    /// The columns that it needs. Those in SQL text are not known.
    pub fn reads(&self) -> Vec<ColumnRef> {
        match self {
            Self::Distinct | Self::Rename { .. } => Vec::new(),
            Self::Filter(expr) | Self::Compute { value: expr, .. } => expr.columns().into_iter().cloned().collect(),
            Self::Clean { column, .. } => vec![ColumnRef::bare(column)],
            Self::Latest { by, keys } => keys.iter().chain([by]).map(|name| ColumnRef::bare(name)).collect(),
            Self::Aggregate { keys, sums, .. } => keys.iter().chain(sums).map(|name| ColumnRef::bare(name)).collect(),
            Self::Select(columns) => columns.clone(),
        }
    }

    /// Whether it holds SQL as a person typed it.
    pub fn has_sql(&self) -> bool {
        fn is_in(expr: &Expr) -> bool {
            matches!(expr, Expr::Sql(_)) || expr.args().iter().any(is_in)
        }
        matches!(self, Self::Filter(expr) | Self::Compute { value: expr, .. } if is_in(expr))
    }

    /// The names of the columns that it reads or replaces.
    pub fn names_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Distinct => Vec::new(),
            Self::Filter(condition) => condition.columns_mut().into_iter().map(|column| &mut column.name).collect(),
            Self::Compute { column, value } => {
                value.columns_mut().into_iter().map(|read| &mut read.name).chain([column]).collect()
            }
            Self::Clean { column, .. } | Self::Rename { column, .. } => vec![column],
            Self::Latest { by, keys } => keys.iter_mut().chain([by]).collect(),
            Self::Aggregate { keys, sums, .. } => keys.iter_mut().chain(sums).collect(),
            Self::Select(columns) => columns.iter_mut().map(|column| &mut column.name).collect(),
        }
    }

    /// The columns in it that can name their input.
    pub fn columns_mut(&mut self) -> Vec<&mut ColumnRef> {
        match self {
            Self::Filter(expr) | Self::Compute { value: expr, .. } => expr.columns_mut(),
            Self::Select(columns) => columns.iter_mut().collect(),
            Self::Distinct
            | Self::Clean { .. }
            | Self::Rename { .. }
            | Self::Latest { .. }
            | Self::Aggregate { .. } => Vec::new(),
        }
    }
}
