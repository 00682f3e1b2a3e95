use std::sync::Arc;

use crate::{Code, Column, Error, Result};

/// Named columns of one length. Cloning shares the columns.
///
/// As in Spark, names may repeat and are looked up ignoring case.
///
/// ```
/// use joinlens_core::{Column, Table};
///
/// let table = Table::new([("id", Column::bigints([1, 2])), ("name", Column::strings(["Ari", "Bo"]))])?;
/// assert_eq!(table.rows(), 2);
/// assert_eq!(table.resolve("NAME")?, 1);
/// # Ok::<(), joinlens_core::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Table {
    names: Vec<String>,
    columns: Vec<Arc<Column>>,
    rows: usize,
}

impl Table {
    /// Row numbers are 32 bits wide, so the size of any two-table join fits a `u64`.
    pub const MAX_ROWS: usize = i32::MAX as usize;

    /// Fails if the columns differ in length or exceed [`Table::MAX_ROWS`].
    pub fn new<N: Into<String>, C: Into<Arc<Column>>>(columns: impl IntoIterator<Item = (N, C)>) -> Result<Self> {
        let (names, columns): (Vec<String>, Vec<Arc<Column>>) =
            columns.into_iter().map(|(name, column)| (name.into(), column.into())).unzip();
        let rows = columns.first().map_or(0, |column| column.len());
        if columns.iter().any(|column| column.len() != rows) {
            return Err(Error::new(Code::InvalidArgument, "The columns of a table must have the same length."));
        }
        if rows > Self::MAX_ROWS {
            return Err(Error::new(Code::LimitExceeded, format!("A table holds at most {} rows.", Self::MAX_ROWS)));
        }
        Ok(Self { names, columns, rows })
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The columns' names, in order.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The columns, in order.
    pub fn columns(&self) -> &[Arc<Column>] {
        &self.columns
    }

    /// Whether both are made of the very same columns under the same names. No value is compared.
    pub fn is_same(&self, other: &Self) -> bool {
        self.names == other.names && same_columns(&self.columns, &other.columns)
    }

    /// The position of the one column with this name.
    pub fn resolve(&self, name: &str) -> Result<usize> {
        let mut found = self.positions(name);
        match (found.next(), found.next()) {
            (Some(position), None) => Ok(position),
            (Some(_), Some(_)) => {
                Err(Error::new(Code::AmbiguousReference, format!("More than one column is named `{name}`.")))
            }
            (None, _) => Err(Error::new(
                Code::UnresolvedColumn,
                format!("No column is named `{name}`. The columns are {}.", self.quoted_names()),
            )),
        }
    }

    pub(crate) fn positions<'a>(&'a self, name: &'a str) -> impl Iterator<Item = usize> + 'a {
        (0..self.names.len()).filter(move |&position| same_name(&self.names[position], name))
    }

    pub(crate) fn quoted_names(&self) -> String {
        format!("`{}`", self.names.join("`, `"))
    }

    pub(crate) fn with_columns(&self, columns: Vec<Arc<Column>>) -> Self {
        Self { names: self.names.clone(), rows: columns.first().map_or(0, |column| column.len()), columns }
    }
}

/// Whether Spark takes two names for the same column.
pub fn same_name(a: &str, b: &str) -> bool {
    a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}

pub(crate) fn same_columns(a: &[Arc<Column>], b: &[Arc<Column>]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| Arc::ptr_eq(a, b))
}
