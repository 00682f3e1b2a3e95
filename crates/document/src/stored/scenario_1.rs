//! Version 1 of the scenario: tables, and one join of two of them.

use joinlens_core::{Code, Error, JoinType, Result, Side};
use joinlens_query::{Change, Expect, Expr, Query, Step};
use serde::Deserialize;

use super::migrated_sheet;
use crate::document::Programs;
use crate::{Document, Sheet};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    #[serde(rename = "version")]
    _version: u32,
    tables: Vec<Sheet>,
    from: String,
    steps: Vec<OuterStep>,
    #[serde(default)]
    code: Programs,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum OuterStep {
    Join(JoinStep),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct JoinStep {
    table: String,
    how: JoinType,
    on: Vec<[String; 2]>,
    #[serde(default)]
    null_safe: bool,
    #[serde(default)]
    distinct_left: bool,
    #[serde(default)]
    distinct_right: bool,
    /// Each side's steps, which come before its distinct.
    #[serde(default)]
    prepare: [Vec<Prepare>; 2],
    #[serde(default)]
    expect: Expect,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
enum Prepare {
    Clean(String, Change),
    Keep(String, Option<String>),
    Latest(String, Vec<String>),
    Aggregate(String, Vec<String>, Vec<String>),
    Rename(String, String),
}

impl From<Prepare> for Step {
    fn from(old: Prepare) -> Self {
        match old {
            Prepare::Clean(column, change) => Self::Clean { column, change },
            Prepare::Keep(column, text) => Self::Filter(Expr::column_is(&column, text.as_deref())),
            Prepare::Latest(by, keys) => Self::Latest { by, keys },
            Prepare::Aggregate(count, keys, sums) => Self::Aggregate { keys, count, sums, prefix: String::new() },
            Prepare::Rename(column, to) => Self::Rename { column, to },
        }
    }
}

impl Scenario {
    pub fn migrated(self) -> Result<Document> {
        let [OuterStep::Join(old)] = &self.steps[..] else {
            return Err(Error::new(Code::Unsupported, "A scenario of version 1 has exactly one join."));
        };
        let mut query = Query::pair([&self.from, &old.table], old.how, &old.on);
        query.joins[0].null_safe = old.null_safe;
        query.joins[0].expect = old.expect;
        for (side, is_distinct) in [(Side::Left, old.distinct_left), (Side::Right, old.distinct_right)] {
            let steps = old.prepare[side].iter().cloned().map(Step::from);
            query.steps_before_mut(0, side).extend(steps.chain(is_distinct.then_some(Step::Distinct)));
        }
        let tables = self.tables.into_iter().map(migrated_sheet).collect();
        Ok(Document { programs: self.code, ..Document::unchecked(tables, query) })
    }
}
