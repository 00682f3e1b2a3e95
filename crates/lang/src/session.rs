//! What one run of a program has: its views, its output and its allowance of work.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use joinlens_core::{Code, Error, Result, Table, same_name};
use joinlens_plan::{Executor, Place};
use joinlens_planner::spark::Statistics;

use crate::conf::Conf;
use crate::frame::{Field, Frame, Step};
use crate::problem::{did_you_mean, quoted};
use crate::show::{self, Layout};

/// In the executor's units. Names, texts and lists are charged too, which bounds their memory.
const WORK: u64 = 1_000_000_000;
const MAX_OUTPUT_BYTES: usize = 4 << 20;

pub struct Session {
    pub executor: Executor,
    /// The tables that were there before the program.
    pub loaded: RefCell<Vec<(String, Frame)>>,
    views: RefCell<Vec<(String, Frame)>>,
    pub output: RefCell<String>,
    /// The frames whose rows were asked for, in order.
    pub used: RefCell<Vec<Frame>>,
    /// By the frame's id.
    pub names: RefCell<HashMap<u64, String>>,
    pub last_named: RefCell<Option<Frame>>,
    pub last_shown: RefCell<Option<Frame>>,
    /// The columns of the queries round the subquery that is being read.
    pub outer: RefCell<Vec<Field>>,
    pub conf: RefCell<Conf>,
    pub has_cache: Cell<bool>,
    /// For tables whose size is stated, not measured.
    pub statistics: Vec<(String, Statistics)>,
    /// Whether `show` and `count` only say which frame is meant.
    pub only_plans: bool,
}

fn too_long() -> Error {
    Error::new(Code::LimitExceeded, "The output is over the limit of 4 MiB. Show fewer rows.")
}

impl Session {
    pub fn new() -> Self {
        Self {
            executor: Executor::new(WORK),
            loaded: RefCell::default(),
            views: RefCell::default(),
            output: RefCell::default(),
            used: RefCell::default(),
            names: RefCell::default(),
            last_named: RefCell::default(),
            last_shown: RefCell::default(),
            outer: RefCell::default(),
            conf: RefCell::default(),
            has_cache: Cell::default(),
            statistics: Vec::new(),
            only_plans: false,
        }
    }

    /// Makes a table a view, and a variable.
    pub fn load(&self, name: &str, table: &Table) -> Result<()> {
        let frame = Frame::table(name, table)?;
        self.loaded.borrow_mut().push((name.to_owned(), frame.alias(name, Place::START)?));
        self.define(name, frame);
        Ok(())
    }

    /// Records the variable that a frame was first given to.
    pub fn named(&self, name: &str, frame: &Frame) {
        self.names.borrow_mut().entry(frame.id()).or_insert_with(|| name.chars().take(100).collect());
        self.last_named.replace(Some(frame.clone()));
    }

    pub fn spend(&self, work: usize) -> Result<()> {
        self.executor.spend(work, 0)
    }

    pub fn define(&self, name: &str, frame: Frame) {
        let mut views = self.views.borrow_mut();
        views.retain(|(known, _)| !same_name(known, name));
        views.push((name.to_owned(), frame));
    }

    /// Defines a view that must not exist yet.
    pub fn define_new(&self, name: &str, frame: Frame, place: Place) -> Result<()> {
        if self.views.borrow().iter().any(|(known, _)| same_name(known, name)) {
            return Err(place.error(
                Code::TempTableOrViewAlreadyExists,
                format!("`{name}` exists already. Replace it, or choose another name."),
            ));
        }
        self.define(name, frame);
        Ok(())
    }

    pub fn table(&self, name: &str, place: Place) -> Result<Frame> {
        let views = self.views.borrow();
        self.spend(views.len() * 10)?;
        let names = || views.iter().map(|(name, _)| name.as_str());
        let (_, frame) = views.iter().find(|(known, _)| same_name(known, name)).ok_or_else(|| {
            let known = if views.is_empty() {
                "None is loaded.".to_owned()
            } else {
                format!("The tables are {}.", quoted(names()))
            };
            place.error(
                Code::TableOrViewNotFound,
                format!("No table or view is named `{name}`.{} {known}", did_you_mean(name, names())),
            )
        })?;
        frame.alias(name, place)
    }

    pub fn print(&self, text: &str) -> Result<()> {
        let mut output = self.output.borrow_mut();
        if output.len() + text.len() > MAX_OUTPUT_BYTES {
            return Err(too_long());
        }
        output.push_str(text);
        Ok(())
    }

    pub fn stated(&self, table: &str) -> Option<&Statistics> {
        self.statistics.iter().find(|(name, _)| same_name(name, table)).map(|(_, statistics)| statistics)
    }

    /// Records that a frame's rows are asked for.
    fn start(&self, frame: &Frame) -> Result<()> {
        let has_no_rows = |frame: &Frame| match (&frame.step, frame.plan.scanned()) {
            (Step::Table(name), Some(table)) => {
                self.stated(name).is_some_and(|stated| stated.rows != table.rows() as f64)
            }
            _ => false,
        };
        if frame.any(&mut |frame| has_no_rows(frame)) {
            return Err(Error::new(
                Code::Unsupported,
                "These tables are statistics and have no rows. Use explain() to see the plan.",
            ));
        }
        self.used.borrow_mut().push(frame.clone());
        self.spend(frame.steps() * 100)
    }

    pub fn count(&self, frame: &Frame) -> Result<i64> {
        if self.only_plans {
            self.last_named.replace(Some(frame.clone()));
            return Ok(0);
        }
        self.start(frame)?;
        self.executor.count(&frame.plan)
    }

    /// The first rows, and how many they are: a table with no columns cannot say.
    pub fn take(&self, frame: &Frame, limit: usize) -> Result<(Table, usize)> {
        self.start(frame)?;
        let table = self.executor.table(&frame.plan, &frame.columns(), limit)?;
        let rows = if frame.fields.is_empty() {
            self.executor.count(&frame.plan.limit(0, limit as u64)?)? as usize
        } else {
            table.rows()
        };
        Ok((table, rows))
    }

    pub fn show(&self, frame: &Frame, layout: Layout) -> Result<()> {
        if self.only_plans {
            return self.count(frame).map(drop);
        }
        self.last_shown.replace(Some(frame.clone()));
        let most = MAX_OUTPUT_BYTES / (frame.fields.len() + 1);
        let (table, rows) = self.take(frame, layout.rows.min(most) + 1)?;
        self.print(&show::table(&table, rows, layout, MAX_OUTPUT_BYTES).ok_or_else(too_long)?)
    }
}
