use std::io::{BufRead, BufReader};

use calamine::{Dimensions, Reader, Style, Xlsx, XlsxError};
use joinlens_core::{DataType, Result};

use super::cells::{self, Shown};
use super::layout::{Layout, Position, position_of};
use super::package::{part, related};
use super::xml::{Attributes, Node, walk};
use super::{Sheet, Tab, Workbook, unreadable};
use crate::archive::Zip;
use crate::file::Stored;
use crate::writers::workbook::TYPES_PROPERTY;

pub(super) struct Book {
    values: Xlsx<BufReader<Stored>>,
    archive: Zip,
}

impl Book {
    pub fn open(stored: &Stored, archive: Zip) -> Result<Self> {
        Ok(Self { values: Xlsx::new(stored.buffered()).map_err(unreadable)?, archive })
    }

    fn has_cells(&mut self, name: &str) -> std::result::Result<bool, XlsxError> {
        let mut reader = self.values.worksheet_cells_reader(name)?;
        while let Some(cell) = reader.next_cell()? {
            if !cells::is_empty(cell.get_value()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The columns' types, if we wrote the workbook.
    fn own_types(&mut self) -> Option<Vec<DataType>> {
        let mut listed = String::new();
        let mut is_ours = false;
        let properties = part(&mut self.archive, "docProps/custom.xml").ok()?;
        let read = walk(properties, |node| {
            match node {
                Node::Open("property", property) => {
                    is_ours = property.text("name").is_some_and(|name| name.starts_with(TYPES_PROPERTY));
                }
                Node::Text(text) if is_ours => listed.push_str(text.trim()),
                _ => {}
            }
            Ok(())
        });
        read.ok()?;
        listed.split_terminator(';').map(|name| name.parse().ok()).collect()
    }

    fn layout(&mut self, name: &str) -> Result<Layout> {
        let is_workbook =
            |link: &Attributes<'_>| link.text("Type").is_some_and(|kind| kind.ends_with("/officeDocument"));
        let workbook = related(&mut self.archive, "", is_workbook)?;
        let mut id = None;
        let mut awaits_calculation = false;
        walk(part(&mut self.archive, &workbook)?, |node| {
            match node {
                Node::Open("sheet", sheet) if sheet.text("name").as_deref() == Some(name) => id = sheet.text("id"),
                Node::Open("calcPr", settings) => awaits_calculation = settings.is_set("fullCalcOnLoad"),
                _ => {}
            }
            Ok(())
        })?;
        let path = related(&mut self.archive, &workbook, |link| link.text("Id") == id)?;
        let mut layout = read_layout(part(&mut self.archive, &path)?)?;
        if !awaits_calculation {
            layout.placeholders.clear();
        }
        Ok(layout)
    }
}

impl Workbook for Book {
    fn tabs(&mut self) -> Vec<Tab> {
        let mut tabs = Tab::worksheets(self.values.sheets_metadata());
        // A damaged sheet is listed, and fails when it is read.
        tabs.retain(|tab| self.has_cells(&tab.name).unwrap_or(true));
        tabs
    }

    fn read(&mut self, name: &str, sheet: &mut Sheet) -> Result<()> {
        if sheet.needs_layout() {
            sheet.layout = self.layout(name)?;
            sheet.own_types = self.own_types().unwrap_or_default();
        }
        let mut reader = self.values.worksheet_cells_reader(name).map_err(unreadable)?;
        let shown = |style: &Style| Shown::parse(&style.number_format.as_ref()?.format_code);
        let formats: Vec<Option<Shown>> = reader.styles().iter().map(shown).collect();
        while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(unreadable)? {
            sheet.push_value(cell.get_position(), cell.get_value(), formats.get(style).and_then(Option::as_ref))?;
        }
        Ok(())
    }
}

fn read_layout(worksheet: impl BufRead) -> Result<Layout> {
    let mut layout = Layout::default();
    let mut next: Position = (0, 0);
    // The tag of the current cell. Few cells have a formula, so its attributes are only read for those.
    let mut cell = None;
    let mut has_formula = false;
    let mut value = None::<String>;
    let mut has_results = false;
    walk(worksheet, |node| {
        match node {
            Node::Open("col", columns) if columns.is_set("hidden") || columns.number("width") == Some(0.0) => {
                let bound = |name| columns.number::<u32>(name).unwrap_or(1).saturating_sub(1);
                layout.hidden_columns.push(bound("min")..=bound("max"));
            }
            Node::Open("row", row) => {
                next = (row.number::<u32>("r").map_or(next.0, |number| number.saturating_sub(1)), 0);
                if row.is_set("hidden") {
                    layout.hidden_rows.push(next.0..=next.0);
                }
            }
            Node::Close("row") => next.0 = next.0.saturating_add(1),
            Node::Open("c", attributes) => {
                cell = Some(attributes.kept());
                has_formula = false;
                value = None;
            }
            Node::Open("f", _) => has_formula = true,
            Node::Open("v" | "is", _) if has_formula => value = Some(String::new()),
            Node::Text(text) => {
                if let Some(value) = &mut value {
                    value.push_str(text.trim());
                }
            }
            Node::Close("c") => {
                if has_formula && let Some(cell) = &cell {
                    let position = cell.text("r").and_then(|name| position_of(&name)).unwrap_or(next);
                    let gives_text = cell.text("t").as_deref() == Some("str");
                    match value.take().as_deref() {
                        Some("") if gives_text => has_results = true,
                        None | Some("") => layout.uncalculated.push(position),
                        Some("0") => layout.placeholders.push(position),
                        Some(_) => has_results = true,
                    }
                }
                next.1 = next.1.saturating_add(1);
            }
            Node::Open("mergeCell", merged) => {
                layout.merged.extend(merged.text("ref").and_then(|name| range_of(&name)))
            }
            _ => {}
        }
        Ok(())
    })?;
    if has_results {
        layout.placeholders.clear();
    }
    Ok(layout)
}

fn range_of(name: &str) -> Option<Dimensions> {
    let (start, end) = name.split_once(':')?;
    Some(Dimensions::new(position_of(start)?, position_of(end)?))
}
