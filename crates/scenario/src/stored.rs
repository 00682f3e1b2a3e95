//! The scenario as JSON. Whatever is read is checked here, so that the rest may index freely.

use std::rc::Rc;

use joinlens_core::{Code, Error, Result, Table};
use joinlens_files::MAX_COLUMNS;
use serde::{Deserialize, Serialize};

use crate::scenario::Programs;
use crate::sheet_edit::MAX_TYPED_CELLS;
use crate::{Cell, Run, Scenario, Sheet, Step};

pub(crate) const MAX_STEPS: usize = 100;
const VERSION: u32 = 1;

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

/// Unknown fields are refused: a scenario opens whole or not at all.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    version: u32,
    tables: Vec<Rc<Sheet>>,
    from: String,
    steps: Vec<Step>,
    #[serde(default, skip_serializing_if = "Programs::is_empty")]
    code: Programs,
}

impl Scenario {
    pub fn to_json(&self) -> String {
        let Self { tables, from, steps, code } = self.clone();
        serde_json::to_string(&Stored { version: VERSION, tables, from, steps, code })
            .expect("a scenario is plain data")
    }

    pub fn from_json(json: &[u8]) -> Result<Self> {
        check_version(json)?;
        let Stored { tables, from, steps, code, .. } = serde_json::from_slice(json).map_err(unreadable)?;
        let scenario = Self { tables, from, steps, code };
        scenario.check()?;
        Ok(scenario)
    }

    fn check(&self) -> Result<()> {
        if self.steps.len() != 1 {
            return Err(Error::new(Code::Unsupported, "The playground shows scenarios of exactly one join."));
        }
        let has_table = |name: &String| self.tables.iter().any(|sheet| sheet.name == *name);
        require(has_table(&self.from) && has_table(&self.join().table), "it joins a table that it does not hold")?;
        require(self.tables.len().max(self.join().on.len()) <= MAX_COLUMNS, "it has too many tables or keys")?;
        require(self.join().prepare.iter().all(|steps| steps.len() <= MAX_STEPS), "it has too many steps")?;
        for (position, sheet) in self.tables.iter().enumerate() {
            require(self.table_named(&sheet.name) == Some(position), "two tables have one name")?;
            check_sheet(sheet)?;
        }
        Ok(())
    }
}

pub(crate) fn unreadable(error: serde_json::Error) -> Error {
    damaged(&error.to_string())
}

pub(crate) fn check_version(json: &[u8]) -> Result<()> {
    if serde_json::from_slice::<Versioned>(json).map_err(unreadable)?.version > VERSION {
        Err(too_new())
    } else {
        Ok(())
    }
}

pub(crate) fn check_sheet(sheet: &Sheet) -> Result<()> {
    let width = sheet.columns.len();
    require((1..=MAX_COLUMNS).contains(&width), "a table has no columns, or too many")?;
    let distinct_names = (0..width).all(|at| sheet.column_named(&sheet.columns[at].name) == Some(at));
    require(distinct_names, "two columns have one name")?;
    let well_formed = sheet.rows.iter().all(|run| match run {
        Run::Typed(cells) => cells.len() == width && !cells.contains(&Cell::FromFile {}),
        Run::Edited { cells, .. } => sheet.file.is_some() && cells.len() == width,
        Run::File { file_row, count } => sheet.file.is_some() && *count > 0 && file_row.checked_add(*count).is_some(),
    });
    require(well_formed, "a row does not fit its table")?;
    let rows: u64 = sheet.rows.iter().map(|run| u64::from(run.count())).sum();
    require(
        rows <= Table::MAX_ROWS as u64 && sheet.typed_rows() * width <= MAX_TYPED_CELLS,
        "a table has too many rows",
    )
}

fn require(holds: bool, problem: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(damaged(problem)) }
}

fn damaged(problem: &str) -> Error {
    Error::new(Code::DamagedDocument, format!("The scenario is damaged: {problem}."))
}

pub(crate) fn too_new() -> Error {
    Error::new(Code::Unsupported, "It was made by a newer JoinLens. Reload the page to get the latest.")
}
