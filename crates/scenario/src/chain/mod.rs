//! The order lab's state: a chain of joins. Users store it, so its JSON form is a promise too.

mod edit;
mod graph;

use std::rc::Rc;

pub use graph::{Equality, Graph, TableSet};
use joinlens_core::{Code, Error, JoinType, Result, same_name};
pub use joinlens_query::{Analysed, Switches};
use serde::{Deserialize, Serialize};

use crate::scenario::Programs;
use crate::stored::{check_sheet, check_version, unreadable};
use crate::{Language, Sheet};

pub const MAX_TABLES: usize = 8;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Chain {
    version: u32,
    /// In the written order.
    pub members: Vec<Member>,
    /// Tables that code left out of the chain, which can be added again.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aside: Vec<Member>,
    #[serde(default)]
    pub switches: Switches,
    #[serde(default, skip_serializing_if = "Programs::is_empty")]
    code: Programs,
}

/// A table, and how it is joined to those before it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Member {
    pub sheet: Rc<Sheet>,
    /// In place of rows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<Size>,
    #[serde(default)]
    pub how: JoinType,
    #[serde(default)]
    pub on: Vec<Tie>,
    /// In SQL. It applies before the join, except to a left-joined table, unless `filter_first` says so.
    #[serde(default)]
    pub filter: String,
    #[serde(default)]
    pub filter_first: bool,
    #[serde(default)]
    pub broadcast: bool,
    /// Whether the query needs none of its columns.
    #[serde(default)]
    pub only_tests: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Size {
    pub rows: f64,
    pub bytes: f64,
    /// The share of rows that pass the filter.
    pub kept: f64,
}

/// A column of an earlier table that equals one of this table's.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tie {
    pub table: String,
    /// The earlier table's, then this one's.
    pub columns: [String; 2],
    /// For statistics only: each side's distinct keys, and the share of the earlier table's rows that match.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub keys: Option<KeyStatistics>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KeyStatistics {
    pub distinct: [f64; 2],
    pub share: f64,
}

impl Member {
    pub fn new(sheet: Rc<Sheet>) -> Self {
        Self {
            sheet,
            size: None,
            how: JoinType::Inner,
            on: Vec::new(),
            filter: String::new(),
            filter_first: false,
            broadcast: false,
            only_tests: false,
        }
    }

    pub fn name(&self) -> &str {
        &self.sheet.name
    }

    pub fn has_filter(&self) -> bool {
        !self.filter.trim().is_empty()
    }

    /// Whether its filter is a WHERE after a left join.
    pub fn filters_late(&self) -> bool {
        self.has_filter() && self.how == JoinType::Left && !self.filter_first
    }
}

fn refusal(message: String) -> Error {
    Error::new(Code::InvalidArgument, message)
}

impl Chain {
    pub const JOIN_TYPES: [JoinType; 4] = [JoinType::Inner, JoinType::Left, JoinType::Semi, JoinType::Anti];

    pub fn new(members: Vec<Member>) -> Self {
        Self { version: 1, members, aside: Vec::new(), switches: Switches::default(), code: Programs::default() }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a chain is plain data")
    }

    pub fn from_json(json: &[u8]) -> Result<Self> {
        check_version(json)?;
        let chain: Self = serde_json::from_slice(json).map_err(unreadable)?;
        chain.members.iter().chain(&chain.aside).try_for_each(|member| check_sheet(&member.sheet))?;
        if chain.members.len() > MAX_TABLES || chain.members.len() < 2 {
            chain.graph()?;
        }
        Ok(chain)
    }

    pub fn code(&self, language: Language) -> Option<&Rc<str>> {
        self.code.get(language)
    }

    pub fn set_code(&mut self, language: Language, text: Option<Rc<str>>) {
        self.code.set(language, text);
    }

    pub fn sheets(&self) -> Vec<Rc<Sheet>> {
        self.members.iter().map(|member| member.sheet.clone()).collect()
    }

    pub fn is_estimated(&self) -> bool {
        self.members.iter().any(|member| member.size.is_some())
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.members.iter().position(|member| same_name(member.name(), name))
    }

    /// Fails if the chain cannot be run as it is written.
    pub fn graph(&self) -> Result<Graph> {
        if !(2..=MAX_TABLES).contains(&self.members.len()) {
            return Err(Error::new(
                Code::LimitExceeded,
                format!("A chain has 2 to {MAX_TABLES} tables; this one has {}.", self.members.len()),
            ));
        }
        let mut equalities = Vec::new();
        for (own, member) in self.members.iter().enumerate() {
            let name = member.name();
            if self.position(name) != Some(own) {
                return Err(refusal(format!("{name} is in the chain twice. Load it again under another name.")));
            }
            if !Self::JOIN_TYPES.contains(&member.how) || (own == 0 && member.how != JoinType::Inner) {
                return Err(Error::new(
                    Code::Unsupported,
                    format!("A chain has inner, left, semi and anti joins, and {name} has another."),
                ));
            }
            if own > 0 && member.on.is_empty() {
                return Err(refusal(format!("{name} is not connected to the tables before it. Give it a key.")));
            }
            for tie in &member.on {
                let earlier = self
                    .position(&tie.table)
                    .filter(|&earlier| earlier < own && self.members[earlier].how.pairs_rows());
                let earlier = earlier.ok_or_else(|| {
                    refusal(format!("{name} has a key in {}, whose columns are not there at that point.", tie.table))
                })?;
                let column = |table: usize, column: &String| {
                    let missing = || {
                        Error::new(
                            Code::UnresolvedColumn,
                            format!("{} has no column `{column}`.", self.members[table].name()),
                        )
                    };
                    self.members[table].sheet.column_named(column).map(|column| (table, column)).ok_or_else(missing)
                };
                equalities.push([column(earlier, &tie.columns[0])?, column(own, &tie.columns[1])?]);
            }
        }
        let type_of = |(table, column): (usize, usize)| self.members[table].sheet.columns[column].data_type;
        // Statistics say nothing of a pair of tables that is not tied directly.
        let carries = |[a, b]: &Equality| !self.is_estimated() && type_of(*a) == type_of(*b);
        Ok(Graph::new(self.members.iter().map(|member| member.how).collect(), equalities, carries))
    }

    /// The same join in another order, given as positions in this one; or why that would not be the same join.
    pub fn reordered(&self, order: &[usize]) -> Result<Self> {
        let (graph, mut present, mut members) = (self.graph()?, 0, Vec::new());
        for &own in order {
            let (member, name) = (&self.members[own], self.members[own].name());
            let on = graph.ties(present, own).ok_or_else(|| {
                let absent = graph.neighbours(own).filter(|other| present >> other & 1 == 0).map(|other| self.members[other].name());
                let others = absent.collect::<Vec<_>>().join(", ");
                refusal(match (member.how, graph.is_free(own)) {
                    (_, true) => format!("{name} has no key in the tables before it, so that would be a cross product. Its keys are in: {others}."),
                    (JoinType::Inner, _) => format!("{name} depends on a left join, which must come first. Its keys are in: {others}."),
                    (JoinType::Left, _) => format!("{name} is left-joined. Ahead of the table that it is joined to, it would keep other rows. Its keys are in: {others}."),
                    _ => format!("{name} only tests the rows of another table, so it must follow that one: {others}."),
                })
            })?;
            members.push(Member { on: on.into_iter().map(|equality| self.tie(equality)).collect(), ..member.clone() });
            present |= 1 << own;
        }
        Ok(Self { members, ..self.clone() })
    }

    fn tie(&self, [earlier, own]: Equality) -> Tie {
        let columns = [earlier, own].map(|(table, column)| self.members[table].sheet.columns[column].name.clone());
        let tables = [earlier, own].map(|(table, _)| self.members[table].name());
        Tie { table: tables[0].to_owned(), keys: self.key_statistics(tables, &columns), columns }
    }

    /// What the chain says of two columns, in whichever direction it ties them.
    pub fn key_statistics(&self, tables: [&str; 2], columns: &[String; 2]) -> Option<KeyStatistics> {
        let written = |earlier: usize, own: usize| {
            let is_it = |tie: &&Tie| {
                same_name(&tie.table, tables[earlier])
                    && same_name(&tie.columns[0], &columns[earlier])
                    && same_name(&tie.columns[1], &columns[own])
            };
            self.members[self.position(tables[own])?].on.iter().find(is_it)?.keys
        };
        let turned = |KeyStatistics { distinct: [first, second], share }| KeyStatistics {
            distinct: [second, first],
            share: (share * first / second).min(1.0),
        };
        written(0, 1).or_else(|| written(1, 0).map(turned))
    }
}
