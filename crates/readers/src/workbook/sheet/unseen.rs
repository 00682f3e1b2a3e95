//! Where a sheet's cells are not what a spreadsheet program shows: merged, hidden or never calculated.

use std::collections::BTreeSet;

use calamine::Dimensions;
use joinlens_core::Result;
use joinlens_files::{Choice, Conversion, ImportOptions, MAX_CELLS, Offer, too_many_cells};

use super::{Cell, Sheet};
use crate::workbook::cells::Kind;
use crate::workbook::layout::{Layout, Position, cell_name, column_name, range_name};
use crate::{listed, refusal};

impl Sheet {
    /// The columns as the user knows them: `C (salary)`. The first row that is mostly full serves as the header.
    fn column_names(&self, columns: &BTreeSet<u32>) -> String {
        let widest = self.rows().map(<[Cell]>::len).max().unwrap_or(0);
        let header = self.rows().find(|row| 2 * row.len() > widest).unwrap_or_default();
        let is_header = header.iter().all(|cell| matches!(cell.kind, Kind::Text | Kind::Untyped));
        listed(columns.iter().map(|&column| match header.iter().find(|cell| cell.position.1 == column) {
            Some(cell) if is_header => format!("{} ({:.40})", column_name(column), self.text(cell)),
            _ => column_name(column),
        }))
    }

    pub(super) fn settle_merged(&mut self, fills: bool, conversion: &mut Conversion) -> Result<()> {
        let last_row = self.cells.last().map_or(0, |cell| cell.position.0);
        let last_column = self.last_column();
        let mut ranges = Vec::new();
        self.layout.merged.sort_by_key(|range| range.start);
        for range in &self.layout.merged {
            let Some(first) = self.cell(range.start) else { continue };
            let end = (range.end.0.min(last_row), range.end.1.min(last_column));
            // A title across the table is no value of its columns.
            let is_title = end.1 > range.start.1 && self.row(range.start.0).len() == 1;
            if end.0 >= range.start.0 && end.1 >= range.start.1 && end != range.start && !is_title {
                ranges.push((Dimensions::new(range.start, end), first.clone()));
            }
        }
        if ranges.is_empty() {
            return Ok(());
        }
        let columns = self.column_names(&ranges.iter().map(|(range, _)| range.start.1).collect());
        let named = format!("column {columns}: {}", listed(ranges.iter().map(|(range, _)| range_name(range))));
        if !fills {
            conversion.offers.push(offer(
                format!("Cells are merged in {named}. The first of each range has the value, and the rest are NULL."),
                "Fill merged cells",
                ImportOptions { fill_merged: true, ..ImportOptions::default() },
            ));
            return Ok(());
        }
        if ranges.iter().map(|(range, _)| range.len()).sum::<u64>() > MAX_CELLS as u64 {
            return Err(too_many_cells());
        }
        for (Dimensions { start, end }, first) in ranges {
            for row in start.0..=end.0 {
                self.cells.extend((start.1..=end.1).map(|column| Cell { position: (row, column), ..first.clone() }));
            }
        }
        self.sort();
        conversion.notes.push(format!("Merged cells are filled in {named}."));
        Ok(())
    }

    /// Gives the columns that it has emptied.
    pub(super) fn settle_hidden(&mut self, keeps: bool, conversion: &mut Conversion) -> Result<BTreeSet<u32>> {
        let mut hidden = BTreeSet::new();
        if !self.layout.hidden_columns.is_empty() {
            hidden.extend(self.cells.iter().map(|cell| cell.position.1));
            hidden.retain(|column| self.layout.hidden_columns.iter().any(|range| range.contains(column)));
        }
        if hidden.is_empty() {
            return Ok(hidden);
        }
        let named = self.column_names(&hidden);
        if keeps {
            conversion.notes.push(format!("Hidden columns are read: {named}."));
            return Ok(BTreeSet::new());
        }
        self.cells.retain(|cell| !hidden.contains(&cell.position.1));
        self.layout.uncalculated.retain(|position| !hidden.contains(&position.1));
        if self.cells.is_empty() {
            return Err(refusal("Every column of the sheet is hidden. Show them in the workbook first."));
        }
        conversion.offers.push(offer(
            format!("Hidden columns are left out: {named}."),
            "Read hidden columns",
            ImportOptions { hidden_columns: true, ..ImportOptions::default() },
        ));
        Ok(hidden)
    }

    /// Names the formulas with no value, the errors and the hidden rows.
    pub(super) fn name_gaps(&self, notes: &mut Vec<String>) {
        const ADVICE: &str = "Open the workbook in a spreadsheet program and save it to calculate them.";
        let Layout { uncalculated, placeholders, hidden_rows, .. } = &self.layout;
        let names = |positions: &[Position]| listed(positions.iter().copied().map(cell_name));
        if !uncalculated.is_empty() {
            notes.push(format!("Formulas that were saved with no value are NULL: {}. {ADVICE}", names(uncalculated)));
        }
        if !placeholders.is_empty() {
            notes.push(format!("Formulas hold 0, and may never have had a value: {}. {ADVICE}", names(placeholders)));
        }
        let errors = self.cells.iter().filter(|cell| cell.kind == Kind::Error);
        let errors = listed(errors.map(|cell| format!("{} ({:.20})", cell_name(cell.position), self.text(cell))));
        if !errors.is_empty() {
            notes.push(format!("Cells that hold an error are NULL: {errors}."));
        }
        let is_hidden = |row: u32| {
            let next = hidden_rows.get(hidden_rows.partition_point(|range| *range.end() < row));
            next.is_some_and(|range| range.contains(&row))
        };
        let rows = self.rows().map(|row| row[0].position.0).filter(|&row| is_hidden(row));
        let rows = listed(rows.map(|row| (row + 1).to_string()));
        if !rows.is_empty() {
            notes.push(format!("Rows that the sheet hides or filters out are read too: {rows}."));
        }
    }
}

fn offer(message: String, label: &str, options: ImportOptions) -> Offer {
    Offer { message, choices: vec![Choice { label: label.to_owned(), options }] }
}
