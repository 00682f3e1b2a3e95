//! A step's tables and their join.

use std::rc::Rc;

use joinlens_core::{Error, JoinType, Result};
use joinlens_scenario::{Chain, Member, Sheet, Tie};

use super::blocks::{Block, Section, malformed};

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
    pub fn chain(&self, lines: &[String], line: u32) -> Result<Chain> {
        let mut chain = Chain::new(Vec::new());
        for (line, text) in (line..).zip(lines) {
            let located = |error: Error| malformed(line, error.message);
            let (how, name, keys) = match &text.split([' ', ',']).filter(|word| !word.is_empty()).collect::<Vec<_>>()[..]
            {
                ["broadcast", "threshold", "off"] => {
                    chain.switches.threshold = -1.0;
                    continue;
                }
                [name] => (JoinType::Inner, *name, Vec::new()),
                [how, "join", name, "on", keys @ ..] => (how.parse().map_err(located)?, *name, keys.to_vec()),
                _ => {
                    return Err(malformed(
                        line,
                        "Write a table's name first, and then lines such as “inner join customers on customer_id”.",
                    ));
                }
            };
            let sheet = self.get(name, false).ok_or_else(|| {
                malformed(line, format!("There is no “### Table {name}” in this step or an earlier one."))
            })?;
            let tie = |key: &&str| {
                let holder = chain.members.iter().find(|member| member.sheet.column_named(key).is_some());
                let holder =
                    holder.ok_or_else(|| malformed(line, format!("No table before {name} has the column {key}.")))?;
                Ok(Tie { table: holder.name().to_owned(), columns: [*key; 2].map(str::to_owned), keys: None })
            };
            let on = keys.iter().map(tie).collect::<Result<_>>()?;
            chain.members.push(Member { how, on, ..Member::new(sheet) });
        }
        chain.graph().map(|_| chain).map_err(|error| malformed(line, error.message))
    }

    /// With the columns and types of the visible tables.
    pub fn further(&self, chain: &Chain, line: u32) -> Result<Vec<Rc<Sheet>>> {
        let further = |member: &Member| {
            let names = |sheet: &Sheet| sheet.columns.iter().map(|column| column.name.clone()).collect::<Vec<_>>();
            let found = self.get(member.name(), true).filter(|sheet| names(sheet) == names(&member.sheet));
            let message =
                format!("This step needs “### Further {}”, with the columns of the visible table.", member.name());
            Ok(Rc::new(Sheet {
                rows: found.ok_or_else(|| malformed(line, message))?.rows.clone(),
                ..Sheet::clone(&member.sheet)
            }))
        };
        chain.members.iter().map(further).collect()
    }
}
