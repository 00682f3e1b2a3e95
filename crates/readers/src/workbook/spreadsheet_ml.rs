//! Excel 2003's XML, which many reporting tools still save as `.xls`.

use std::collections::HashMap;

use calamine::DataRef;
use joinlens_core::Result;
use joinlens_files::ImportOptions;

use super::cells::{Kind, Shown};
use super::layout::Position;
use super::xml::{Attributes, Node, walk};
use super::{Sheet, Tab};

/// A time with no date is stored on this day.
const DAY_ZERO: &str = "1899-12-31T";

#[derive(Default)]
struct Cell {
    style: Option<String>,
    has_formula: bool,
    /// The columns that are merged into it.
    across: u32,
    data_type: Option<String>,
    text: String,
}

#[derive(Default)]
struct Cursor {
    described_columns: u32,
    next: Position,
    cell: Cell,
    in_data: bool,
    in_comment: bool,
}

pub(super) fn read(text: &str, options: &ImportOptions) -> Result<Vec<(Tab, Sheet)>> {
    // The text is decoded already, whatever encoding it declares.
    let body = text.trim_start().strip_prefix("<?xml").and_then(|rest| rest.split_once("?>"));
    let mut sheets: Vec<(Tab, Sheet)> = Vec::new();
    let mut formats = HashMap::new();
    let mut style = None;
    let mut cursor = Cursor::default();
    walk(body.map_or(text, |(_, body)| body).as_bytes(), |node| {
        match (node, sheets.last_mut()) {
            (Node::Open("Style", tag), _) => style = tag.text("ID"),
            (Node::Open("NumberFormat", tag), _) => {
                formats.extend(style.take().zip(tag.text("Format").and_then(|code| Shown::parse(&code))));
            }
            (Node::Open("Worksheet", tag), _) => {
                let name = tag.text("Name").unwrap_or_else(|| format!("Sheet{}", sheets.len() + 1));
                sheets.push((Tab { name, is_default: true }, Sheet::new(options)));
                cursor = Cursor::default();
            }
            (Node::Text("SheetHidden" | "SheetVeryHidden"), Some((tab, _))) if !cursor.in_data => {
                tab.is_default = false
            }
            (node, Some((_, sheet))) => cursor.take(node, sheet, &formats)?,
            (_, None) => {}
        }
        Ok(())
    })?;
    Ok(sheets)
}

impl Cursor {
    fn take(&mut self, node: Node<'_>, sheet: &mut Sheet, formats: &HashMap<String, Shown>) -> Result<()> {
        let index =
            |tag: &Attributes<'_>, next: u32| tag.number::<u32>("Index").map_or(next, |at| at.saturating_sub(1));
        let count = |tag: &Attributes<'_>, name| tag.number::<u32>(name).unwrap_or(0);
        match node {
            Node::Open("Column", tag) => {
                let first = index(&tag, self.described_columns);
                let last = first.saturating_add(count(&tag, "Span"));
                self.described_columns = last.saturating_add(1);
                if tag.is_set("Hidden") {
                    sheet.layout.hidden_columns.push(first..=last);
                }
            }
            Node::Open("Row", tag) => {
                self.next = (index(&tag, self.next.0), 0);
                if tag.is_set("Hidden") {
                    sheet.layout.hidden_rows.push(self.next.0..=self.next.0);
                }
            }
            Node::Close("Row") => self.next.0 = self.next.0.saturating_add(1),
            Node::Open("Cell", tag) => {
                self.next.1 = index(&tag, self.next.1);
                let across = count(&tag, "MergeAcross");
                sheet.layout.span(self.next, count(&tag, "MergeDown").saturating_add(1), across.saturating_add(1));
                let has_formula = tag.text("Formula").is_some();
                self.cell = Cell { style: tag.text("StyleID"), has_formula, across, ..Cell::default() };
            }
            Node::Open("Comment", _) => self.in_comment = true,
            Node::Close("Comment") => self.in_comment = false,
            Node::Open("Data", tag) if !self.in_comment => {
                self.cell.data_type = Some(tag.text("Type").unwrap_or_default());
                self.in_data = true;
            }
            Node::Close("Data") => self.in_data = false,
            Node::Text(text) if self.in_data => self.cell.text.push_str(text),
            Node::Close("Cell") => {
                let shown = self.cell.style.as_ref().and_then(|style| formats.get(style));
                self.cell.write(self.next, shown, sheet)?;
                self.next.1 = self.next.1.saturating_add(self.cell.across).saturating_add(1);
            }
            _ => {}
        }
        Ok(())
    }
}

impl Cell {
    fn write(&self, position: Position, shown: Option<&Shown>, sheet: &mut Sheet) -> Result<()> {
        if self.has_formula && self.data_type.is_none() {
            sheet.layout.uncalculated.push(position);
        }
        let text = self.text.trim();
        match (self.data_type.as_deref(), text.parse::<f64>(), text.strip_prefix(DAY_ZERO)) {
            (Some("Number"), Ok(number), _) => sheet.push_value(position, &DataRef::Float(number), shown),
            (Some("Boolean"), Ok(number), _) => sheet.push_value(position, &DataRef::Bool(number != 0.0), None),
            (Some("DateTime"), _, Some(time)) => sheet.push(position, Kind::Other, time.trim_end_matches(".000")),
            (Some("DateTime"), ..) => sheet.push_value(position, &DataRef::DateTimeIso(text.to_owned()), None),
            (Some("Error"), ..) => sheet.push(position, Kind::Error, text),
            _ => sheet.push(position, Kind::Text, &self.text),
        }
    }
}
