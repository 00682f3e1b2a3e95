use joinlens_core::DataType;
use serde::{Deserialize, Serialize};

use crate::{ColumnRef, Expr};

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
    /// A computed column that the findings offer, and that has a name of its own in the page.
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
    },
    Select(Vec<ColumnRef>),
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

impl Step {
    pub fn clean(column: &str, change: Change) -> Self {
        Self::Clean { column: column.to_owned(), change }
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

impl Change {
    /// The value after the change.
    pub fn applied(&self, value: Expr) -> Expr {
        match self {
            Self::Trim => Expr::call("trim", [value]),
            Self::Lower => Expr::call("lower", [value]),
            Self::Replace(old, new) => Expr::call("replace", [value, Expr::text(old), Expr::text(new)]),
            Self::Round(places) => Expr::call("round", [value, Expr::int((*places).into())]),
            Self::Cast(DataType::String) => Expr::Cast(Box::new(value), DataType::String),
            Self::Cast(to) => Expr::TryCast(Box::new(value), *to),
            Self::NullIf(text) => Expr::call("nullif", [value, Expr::text(text)]),
            // `lpad` alone would cut longer codes short, and make a code of the empty text.
            Self::Pad(width) => {
                let width = Expr::int((*width).into());
                let length = Expr::call("length", [value.clone()]);
                let is_short = Expr::call("between", [length, Expr::int(1), width.clone()]);
                let padded = Expr::call("lpad", [value.clone(), width, Expr::text("0")]);
                Expr::Case(vec![is_short, padded, value])
            }
            Self::Dates(patterns) => {
                let read = |pattern: &String| {
                    let date = Expr::call("try_to_date", [value.clone(), Expr::text(pattern)]);
                    Expr::Cast(Box::new(date), DataType::String)
                };
                Expr::call("coalesce", patterns.iter().map(read).chain([value.clone()]).collect::<Vec<_>>())
            }
        }
    }
}
