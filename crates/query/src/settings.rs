//! What stands beside a query: its language, Spark's switches, and the size of a table that has no rows.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    PySpark,
    Scala,
    Sql,
}

impl Language {
    pub const ALL: [Self; 3] = [Self::PySpark, Self::Scala, Self::Sql];

    pub fn title(self) -> &'static str {
        match self {
            Self::PySpark => "PySpark",
            Self::Scala => "Scala",
            Self::Sql => "SQL",
        }
    }
}

/// One value for each language, in the order of [`Language::ALL`].
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct PerLanguage<T>(pub [T; 3]);

impl<T> PerLanguage<T> {
    pub fn get(&self, language: Language) -> &T {
        match (language, &self.0) {
            (Language::PySpark, [own, _, _]) | (Language::Scala, [_, own, _]) | (Language::Sql, [_, _, own]) => own,
        }
    }

    pub fn get_mut(&mut self, language: Language) -> &mut T {
        match (language, &mut self.0) {
            (Language::PySpark, [own, _, _]) | (Language::Scala, [_, own, _]) | (Language::Sql, [_, _, own]) => own,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TableSize {
    pub rows: f64,
    pub bytes: f64,
    /// The share of rows that pass the table's filters.
    pub kept: f64,
}

/// The settings of Spark that decide its plan.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Switches {
    /// In bytes; -1 turns it off.
    pub threshold: f64,
    pub cbo: bool,
    pub join_reorder: bool,
    pub analysed: Analysed,
    pub adaptive: bool,
}

/// What `ANALYZE TABLE` has stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Analysed {
    #[default]
    Nothing,
    Table,
    Columns,
}

impl Default for Switches {
    fn default() -> Self {
        Self { threshold: 10_485_760.0, cbo: false, join_reorder: false, analysed: Analysed::Nothing, adaptive: true }
    }
}
