//! Version 1 of the chain, which the order lab and the lessons saved.

use joinlens_core::{JoinType, Result, free_name};
use joinlens_query::{ColumnRef, Expr, Join, Key, KeyStatistics, Query, Step, Switches, TableSize};
use serde::Deserialize;

use super::{damaged, migrated_sheet};
use crate::document::Programs;
use crate::{Document, Sheet};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Chain {
    #[serde(rename = "version")]
    _version: u32,
    members: Vec<Member>,
    #[serde(default)]
    aside: Vec<Member>,
    #[serde(default)]
    switches: Switches,
    #[serde(default)]
    code: Programs,
}

/// A table, and how it is joined to those before it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Member {
    sheet: Sheet,
    size: Option<TableSize>,
    #[serde(default)]
    how: JoinType,
    #[serde(default)]
    on: Vec<Tie>,
    /// In SQL. It applies before the join, except to a left-joined table, unless `filter_first` says so.
    #[serde(default)]
    filter: String,
    #[serde(default)]
    filter_first: bool,
    #[serde(default)]
    broadcast: bool,
    #[serde(default)]
    only_tests: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Tie {
    table: String,
    columns: [String; 2],
    keys: Option<KeyStatistics>,
}

impl Chain {
    pub fn migrated(self) -> Result<Document> {
        let mut document = Document::unchecked(Vec::new(), Query::of(""));
        let mut joins: Vec<Join> = self.members.into_iter().map(|member| member.moved_into(&mut document)).collect();
        if joins.len() < 2 {
            return Err(damaged("it has fewer than two tables"));
        }
        let Join { right: mut from, mut then, .. } = joins.remove(0);
        from.steps.append(&mut then);
        let aside = self.aside.into_iter().map(|member| member.moved_into(&mut document)).collect();
        let query = Query { from, joins }.into();
        Ok(Document { query, aside, switches: self.switches, programs: self.code, ..document })
    }
}

impl Member {
    /// Adds its table to the document. One that was set aside may have had the name of a later member.
    fn moved_into(self, document: &mut Document) -> Join {
        let name = free_name(&self.sheet.name, |name| document.table_named(name).is_some());
        document.tables.push(migrated_sheet(Sheet { name: name.clone(), size: self.size, ..self.sheet }));
        let key = |Tie { table, columns: [left, right], keys }| Key {
            changes: Default::default(),
            left: ColumnRef::of(&table, &left),
            right,
            statistics: keys,
        };
        let mut join = Join::new(&name, self.how, self.on.into_iter().map(key).collect());
        join.right.broadcast = self.broadcast;
        join.only_tests = self.only_tests;
        if !self.filter.trim().is_empty() {
            let is_late = self.how == JoinType::Left && !self.filter_first;
            let steps = if is_late { &mut join.then } else { &mut join.right.steps };
            steps.push(Step::Filter(Expr::Sql(self.filter.trim().to_owned())));
        }
        join
    }
}
