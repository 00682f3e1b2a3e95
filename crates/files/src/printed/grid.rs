//! A printed table's cells, and what the printing left out.

use crate::{ImportOptions, PastedTable, write_exact_field};

pub(super) const SQL_NULLS: &[&str] = &["NULL", "null"];
/// For programs that print nothing for NULL.
pub(super) const BLANK_NULLS: &[&str] = &["", "NULL", "null", "(null)", "[NULL]"];
pub(super) const PANDAS_NULLS: &[&str] = &["NaN", "nan", "None", "NaT", "<NA>"];

#[derive(Default)]
pub(super) struct Grid {
    pub names: Vec<String>,
    /// Each as long as `names`.
    pub rows: Vec<Vec<String>>,
    pub nulls: &'static [&'static str],
    pub lacks_rows: bool,
    /// Whether a person may have written it, with a row of totals.
    pub may_have_totals: bool,
    pub notes: Vec<String>,
}

fn is_ellipsis(cell: &str) -> bool {
    matches!(cell, "..." | ".." | "…" | "·" | "⋮")
}

impl Grid {
    pub fn remove_column(&mut self, at: usize) {
        for row in self.rows.iter_mut().chain([&mut self.names]) {
            row.remove(at);
        }
    }

    pub fn into_table(mut self, name: Option<String>) -> PastedTable {
        let printed_rows = self.rows.len();
        self.rows.retain(|row| {
            !(row.iter().any(|cell| is_ellipsis(cell)) && row.iter().all(|cell| cell.is_empty() || is_ellipsis(cell)))
        });
        if self.lacks_rows || self.rows.len() < printed_rows {
            self.notes.push(format!(
                "Rows were left out when the table was printed. It has only the {} shown.",
                self.rows.len()
            ));
        }
        if let Some(at) = self.names.iter().position(|name| is_ellipsis(name)) {
            self.remove_column(at);
            self.notes.push("Columns were left out when the table was printed.".to_owned());
        }
        let is_cut = |cell: &str| !is_ellipsis(cell) && (cell.ends_with("...") || cell.ends_with('…'));
        let cut: Vec<&str> = (0..self.names.len())
            .filter(|&at| self.rows.iter().any(|row| is_cut(&row[at])))
            .map(|at| self.names[at].as_str())
            .collect();
        if !cut.is_empty() {
            let names = cut.join(", ");
            self.notes.push(format!(
                "Cells in {names} were cut with “...” when printed, so they may not match as the whole values do."
            ));
        }
        let options = ImportOptions {
            delimiter: Some(','),
            header_line: Some(1),
            header: Some(true),
            keep_all_rows: !self.may_have_totals,
            ..ImportOptions::default()
        };
        PastedTable { name, csv: self.csv(), options, notes: self.notes }
    }

    fn csv(&self) -> String {
        let mut csv = String::new();
        write_row(&mut csv, &self.names, &[]);
        for row in &self.rows {
            write_row(&mut csv, row, self.nulls);
        }
        csv
    }
}

fn write_row(csv: &mut String, row: &[String], nulls: &[&str]) {
    for (at, cell) in row.iter().enumerate() {
        if at > 0 {
            csv.push(',');
        }
        if !nulls.contains(&cell.as_str()) {
            write_exact_field(csv, cell);
        }
    }
    csv.push('\n');
}

/// A line as a terminal shows it: one item for each place, so an East Asian character is followed by a filler.
pub(super) fn places(line: &str) -> Vec<char> {
    let mut places = Vec::new();
    for character in line.chars() {
        places.push(character);
        if joinlens_core::is_wide(character) {
            places.push('\0');
        }
    }
    places
}

/// The text in these places, as far as the line goes.
pub(super) fn text_at(places: &[char], start: usize, end: usize) -> String {
    places.iter().take(end).skip(start).filter(|&&place| place != '\0').collect()
}
