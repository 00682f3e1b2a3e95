//! A step's tables and their join.

use std::rc::Rc;

use joinlens_core::{Error, JoinType, Result};
use joinlens_document::{Document, Edit, Sheet};
use joinlens_query::{ColumnRef, Join, Key, Query, Switches};

use super::blocks::{Block, Section, malformed};

const HOW_TO_WRITE_A_JOIN: &str =
    "Write a table's name first, and then lines such as “inner join customers on customer_id”.";

/// The tables so far, visible and further. A step keeps those of the steps before it.
#[derive(Default)]
pub struct Tables([Vec<Rc<Sheet>>; 2]);

impl Tables {
    pub fn define(&mut self, name: &str, is_further: bool, section: &Section) -> Result<()> {
        let [(line, Block::Table(rows))] = &section.blocks[..] else {
            return Err(malformed(section.line, "One table, and nothing else, follows this heading."));
        };
        let cells = rows.iter().map(|row| {
            row.iter().map(|text| Some(text.as_str()).filter(|text| *text != "NULL").map(str::to_owned)).collect()
        });
        let sheet =
            Sheet::from_cells(name, &cells.collect::<Vec<_>>()).map_err(|error| malformed(*line, error.message))?;
        self.0[usize::from(is_further)].push(Rc::new(sheet));
        Ok(())
    }

    fn get(&self, name: &str, is_further: bool) -> Option<Rc<Sheet>> {
        self.0[usize::from(is_further)].iter().rfind(|sheet| sheet.name == name).cloned()
    }

    /// From lines such as `orders` and `left join customers on customer_id`.
    pub fn document(&self, lines: &[String], first_line: u32) -> Result<Document> {
        let mut switches = Switches::default();
        let mut sheets: Vec<Rc<Sheet>> = Vec::new();
        let mut query = None::<Query>;
        for (line, text) in (first_line..).zip(lines) {
            let words: Vec<&str> = text.split([' ', ',']).filter(|word| !word.is_empty()).collect();
            match (&words[..], &mut query) {
                (["broadcast", "threshold", "off"], _) => switches.threshold = -1.0,
                ([name], None) => {
                    sheets.push(self.visible(name, line)?);
                    query = Some(Query::of(name));
                }
                ([how, "join", name, "on", columns @ ..], Some(query)) if !columns.is_empty() => {
                    let how: JoinType = how.parse().map_err(|error: Error| malformed(line, error.message))?;
                    let sheet = self.visible(name, line)?;
                    let keys = columns.iter().map(|column| shared_key(&sheets, &sheet, column, line));
                    query.push(Join::new(name, how, keys.collect::<Result<_>>()?));
                    sheets.push(sheet);
                }
                _ => return Err(malformed(line, HOW_TO_WRITE_A_JOIN)),
            }
        }
        Document::new(sheets, query.ok_or_else(|| malformed(first_line, HOW_TO_WRITE_A_JOIN))?)
            .and_then(|document| document.edited(&Edit::SetSwitches(switches)))
            .map_err(|error| malformed(first_line, error.message))
    }

    fn visible(&self, name: &str, line: u32) -> Result<Rc<Sheet>> {
        let missing = || malformed(line, format!("There is no “### Table {name}” in this step or an earlier one."));
        self.get(name, false).ok_or_else(missing)
    }

    /// With the columns and types of the visible tables.
    pub fn further(&self, document: &Document, line: u32) -> Result<Vec<Rc<Sheet>>> {
        let further = |visible: &Rc<Sheet>| {
            let names = |sheet: &Sheet| sheet.columns.iter().map(|column| column.name.clone()).collect::<Vec<_>>();
            let found = self.get(&visible.name, true).filter(|sheet| names(sheet) == names(visible));
            let message =
                format!("This step needs “### Further {}”, with the columns of the visible table.", visible.name);
            let rows = found.ok_or_else(|| malformed(line, message))?.rows.clone();
            Ok(Rc::new(Sheet { rows, ..Sheet::clone(visible) }))
        };
        document.tables().iter().map(further).collect()
    }
}

/// The key between a table and the first earlier one that has the column.
fn shared_key(earlier: &[Rc<Sheet>], own: &Sheet, column: &str, line: u32) -> Result<Key> {
    if own.column_named(column).is_none() {
        return Err(malformed(line, format!("{} has no column {column}.", own.name)));
    }
    let holder = earlier.iter().find(|sheet| sheet.column_named(column).is_some());
    let missing = || malformed(line, format!("No table before {} has the column {column}.", own.name));
    Ok(Key::new(ColumnRef::of(&holder.ok_or_else(missing)?.name, column), column))
}
