//! A step's tables and their join.

use std::rc::Rc;

use joinlens_core::{Error, JoinType, Result, Side, TimeCondition};
use joinlens_document::{Document, Edit, Sheet};
use joinlens_query::{ColumnRef, Join, Key, Query, Switches, read_as_of, read_within};

use super::blocks::{Block, Section, malformed};

const HOW_TO_WRITE_A_JOIN: &str =
    "Write a table's name first, and then lines such as “inner join customers on customer_id”.";
const HOW_TO_WRITE_A_TIME: &str = "Write “within valid_from <= day < valid_to” or “as of traded_at >= quoted_at”.";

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
                (["within", ..] | ["as", "of", ..], Some(query)) => {
                    let time = in_time(&sheets, text, line)?;
                    query.joins.last_mut().ok_or_else(|| malformed(line, HOW_TO_WRITE_A_JOIN))?.time = Some(time);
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
    require_column(own, column, line)?;
    Ok(Key::new(earlier_column(earlier, own, column, line)?, column))
}

/// The condition in time of the last table's join, from a line that starts with `within` or `as of`.
fn in_time(sheets: &[Rc<Sheet>], text: &str, line: u32) -> Result<TimeCondition<ColumnRef>> {
    let time = match text.strip_prefix("within") {
        Some(period) => read_within(period),
        None => text.strip_prefix("as of").and_then(read_as_of),
    };
    let (Some(time), Some((own, earlier))) = (time, sheets.split_last()) else {
        return Err(malformed(line, HOW_TO_WRITE_A_TIME));
    };
    let at = earlier_column(earlier, own, &time.at, line)?;
    time.columns().skip(1).try_for_each(|(_, column)| require_column(own, column, line))?;
    Ok(time.map(|side, column| if side == Side::Left { at.clone() } else { ColumnRef::bare(column) }))
}

fn require_column(sheet: &Sheet, column: &str, line: u32) -> Result<()> {
    let missing = || malformed(line, format!("{} has no column {column}.", sheet.name));
    sheet.column_named(column).map(|_| ()).ok_or_else(missing)
}

fn earlier_column(earlier: &[Rc<Sheet>], own: &Sheet, column: &str, line: u32) -> Result<ColumnRef> {
    let holder = earlier.iter().find(|sheet| sheet.column_named(column).is_some());
    let missing = || malformed(line, format!("No table before {} has the column {column}.", own.name));
    Ok(ColumnRef::of(&holder.ok_or_else(missing)?.name, column))
}
