//! What code calls a query's tables and inputs.

use joinlens_core::{free_name, same_name};
use joinlens_query::{ColumnRef, Input, Query};

use crate::quote::{column_name, is_plain, variable};

/// The parts of a name like `shop.sales`, which is a table in a schema. Any other name is one part, dots and all.
pub fn parts(table: &str) -> Vec<&str> {
    if table.split('.').all(is_plain) { table.split('.').collect() } else { vec![table] }
}

pub fn last_part(table: &str) -> &str {
    parts(table).pop().unwrap_or(table)
}

/// A table's name, with each part quoted by `quote`.
pub fn table_name(table: &str, quote: fn(&str) -> String) -> String {
    parts(table).into_iter().map(quote).collect::<Vec<_>>().join(".")
}

/// The tables that a query reads, each once.
pub fn tables(query: &Query) -> Vec<&str> {
    let mut tables: Vec<&str> = Vec::new();
    for input in query.inputs() {
        if !tables.iter().any(|table| same_name(table, &input.table)) {
            tables.push(&input.table);
        }
    }
    tables
}

/// The alias in code of each input of a query.
pub struct Aliases(Vec<(String, String)>);

impl Aliases {
    pub fn of(query: &Query) -> Self {
        let mut aliases = Self(Vec::new());
        for input in query.inputs() {
            let is_anothers = |name: &str| query.inputs().any(|other| other != input && same_name(other.name(), name));
            let alias = free_name(&wanted_alias(input), |name| aliases.has(name) || is_anothers(name));
            aliases.0.push((input.name().to_owned(), alias));
        }
        aliases
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|(_, alias)| same_name(alias, name))
    }

    /// An input that the query lacks keeps its name.
    pub fn get<'a>(&'a self, input: &'a str) -> &'a str {
        self.0.iter().find(|(name, _)| same_name(name, input)).map_or(input, |(_, alias)| alias)
    }

    /// A column as `col` takes it, after its input's alias if it names an input.
    pub fn column_name(&self, column: &ColumnRef) -> String {
        match &column.input {
            Some(input) => format!("{}.{}", column_name(self.get(input)), column_name(&column.name)),
            None => column_name(&column.name),
        }
    }
}

fn wanted_alias(input: &Input) -> String {
    let name = last_part(input.name());
    // SQL's hint names the input inside a comment, which an odd name could end.
    if name.is_empty() || (input.broadcast && !is_plain(name)) { variable(name, &[]) } else { name.to_owned() }
}
