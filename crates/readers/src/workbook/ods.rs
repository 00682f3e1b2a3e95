//! OpenDocument spreadsheets.

use std::collections::HashMap;
use std::io::{BufRead, BufReader};

use calamine::{DataRef, Ods, OdsError, Reader};
use joinlens_core::Result;
use joinlens_files::{MAX_COLUMNS, too_many_cells};

use super::cells::{self, Kind};
use super::layout::{Layout, Position};
use super::package::part;
use super::xml::{Attributes, Node, walk};
use super::{Sheet, Tab, Workbook, encrypted, unreadable};
use crate::archive::Zip;
use crate::file::Stored;
use crate::refusal;

pub(super) struct Book {
    values: Ods<BufReader<Stored>>,
    archive: Zip,
}

impl Book {
    pub fn open(stored: &Stored, archive: Zip) -> Result<Self> {
        match Ods::new(stored.buffered()) {
            Ok(values) => Ok(Self { values, archive }),
            Err(OdsError::Password) => Err(encrypted()),
            Err(OdsError::InvalidMime(_)) => Err(refusal("This is an OpenDocument file, but not a spreadsheet.")),
            Err(OdsError::CellLimitExceeded { .. }) => Err(too_many_cells()),
            Err(error) => Err(unreadable(error)),
        }
    }
}

impl Workbook for Book {
    fn tabs(&mut self) -> Vec<Tab> {
        Tab::with_cells(&mut self.values)
    }

    fn read(&mut self, name: &str, sheet: &mut Sheet) -> Result<()> {
        let Scan { layout, codes, .. } = Scan::of(part(&mut self.archive, "content.xml")?, name)?;
        sheet.layout = layout;
        let range = self.values.worksheet_range(name).map_err(unreadable)?;
        for (position, value) in cells::of_range(&range) {
            match (&value, codes.get(&position)) {
                (DataRef::Float(_), Some(code)) => sheet.push(position, Kind::Text, code)?,
                _ => sheet.push_value(position, &value, None)?,
            }
        }
        Ok(())
    }
}

/// A pass over one sheet. A row, a column or a cell may stand for several that are alike.
#[derive(Default)]
struct Scan {
    layout: Layout,
    /// The numbers that are shown as codes. The file holds the text that each cell shows, so no format is needed.
    codes: HashMap<Position, String>,
    described_columns: u32,
    next: Position,
    rows: u32,
    columns: u32,
    /// The current cell's number as it is stored, and as it is shown.
    number: Option<String>,
    shown: String,
}

impl Scan {
    fn of(content: impl BufRead, name: &str) -> Result<Self> {
        let mut scan = Self::default();
        let mut is_inside = false;
        walk(content, |node| {
            match node {
                Node::Open("table", table) => is_inside = table.text("name").as_deref() == Some(name),
                Node::Close("table") => is_inside = false,
                _ if is_inside => scan.take(node),
                _ => {}
            }
            Ok(())
        })?;
        Ok(scan)
    }

    fn take(&mut self, node: Node<'_>) {
        let count = |tag: &Attributes<'_>, name| tag.number::<u32>(name).unwrap_or(1).max(1);
        let is_hidden = |tag: &Attributes<'_>| tag.text("visibility").is_some_and(|state| state != "visible");
        match node {
            Node::Open("table-column", column) => {
                let first = self.described_columns;
                self.described_columns = first.saturating_add(count(&column, "number-columns-repeated"));
                if is_hidden(&column) {
                    self.layout.hidden_columns.push(first..=self.described_columns - 1);
                }
            }
            Node::Open("table-row", row) => {
                self.rows = count(&row, "number-rows-repeated");
                if is_hidden(&row) {
                    self.layout.hidden_rows.push(self.next.0..=self.next.0.saturating_add(self.rows - 1));
                }
            }
            Node::Close("table-row") => self.next = (self.next.0.saturating_add(self.rows), 0),
            Node::Open("table-cell" | "covered-table-cell", cell) => {
                self.columns = count(&cell, "number-columns-repeated");
                self.number = cell.text("value");
                self.shown.clear();
                self.layout.span(
                    self.next,
                    count(&cell, "number-rows-spanned"),
                    count(&cell, "number-columns-spanned"),
                );
                if cell.text("formula").is_some() && cell.text("value-type").is_none() {
                    self.layout.uncalculated.push(self.next);
                }
            }
            // LibreOffice gives a formula whose result is "" no type, but a paragraph.
            Node::Open("p", _) => _ = self.layout.uncalculated.pop_if(|position| *position == self.next),
            Node::Close("annotation") => self.shown.clear(),
            Node::Text(text) if self.number.is_some() => self.shown.push_str(text),
            Node::Close("table-cell" | "covered-table-cell") => self.close_cell(),
            _ => {}
        }
    }

    fn close_cell(&mut self) {
        let (top, left) = self.next;
        self.next.1 = left.saturating_add(self.columns);
        if self.number.take().is_some_and(|number| is_code(self.shown.trim(), &number)) {
            for row in top..top.saturating_add(self.rows).min(1 << 20) {
                for column in left..self.next.1.min(MAX_COLUMNS as u32) {
                    self.codes.insert((row, column), self.shown.trim().to_owned());
                }
            }
        }
    }
}

/// Whether a whole number is shown with leading zeros, or with dashes among its digits.
fn is_code(shown: &str, number: &str) -> bool {
    let digits: String = shown.chars().filter(char::is_ascii_digit).collect();
    let has_dash = shown.trim_matches(|character: char| !character.is_ascii_digit()).contains('-');
    let is_padded = digits.len() > 1 && digits.starts_with('0') && !shown.contains(['.', ',']);
    (has_dash || is_padded) && digits.parse::<f64>().ok() == number.trim_start_matches('-').parse().ok()
}
