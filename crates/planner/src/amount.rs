use serde::{Deserialize, Serialize};

/// Some rows, and their bytes.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct Amount {
    pub rows: f64,
    /// `None` for an estimate or a bound.
    pub exact: Option<u64>,
    /// Whether there are more rows than can be counted.
    pub is_bound: bool,
    /// Always an estimate: the rows, times the mean bytes of the columns that are still needed.
    pub bytes: f64,
}

impl Amount {
    pub const NONE: Self = Self { rows: 0.0, exact: Some(0), is_bound: false, bytes: 0.0 };

    /// So many counted rows, each of so many bytes.
    pub fn counted(rows: u64, row_bytes: f64) -> Self {
        Self { rows: rows as f64, exact: Some(rows), is_bound: false, bytes: rows as f64 * row_bytes }
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            rows: self.rows + other.rows,
            exact: self.exact.zip(other.exact).and_then(|(a, b)| a.checked_add(b)),
            is_bound: self.is_bound || other.is_bound,
            bytes: self.bytes + other.bytes,
        }
    }
}
