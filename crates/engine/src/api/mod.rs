//! Named tables, and joins between them.

#[cfg(feature = "full")]
pub mod orders;
mod wire;

use std::rc::Rc;
use std::sync::Arc;

use joinlens_core::{
    Code, Column, Condition, DataType, Error, JoinType, JoinView, Result, Side, Table, Value, same_name,
};
use joinlens_files::{Imported, read_cell, read_column};
use joinlens_scenario::JoinStep;
pub use wire::*;

use crate::joiner::Joiner;

const REPORTED_KEYS: usize = 100;
const MAX_WINDOW_CELLS: u64 = 10_000_000;

/// The loaded tables. A request that fails changes none of them.
#[derive(Default)]
pub struct Catalog {
    tables: Vec<(String, Table)>,
    joiner: Joiner,
    /// The bytes of the largest table that has replaced another.
    largest_replacement: usize,
}

impl Catalog {
    pub fn load(&mut self, request: Load, Imported { texts, values, types, report }: Imported) -> Result<Loaded> {
        let notes = report.notes.into_iter().chain(report.decimal_question).chain(report.dates_question).collect();
        Ok(Loaded { notes, sheets: report.sheets, ..self.store(request, texts, values, &types)? })
    }

    pub fn load_columns(&mut self, request: LoadColumns) -> Result<Loaded> {
        let LoadColumns { name, types, columns } = request;
        let texts = columns.iter().map(|column| {
            let cells = column.cells.iter().map(|cell| cell.as_deref().map_or(Value::Null, Value::String));
            (&column.name, Column::from_values(DataType::String, cells))
        });
        self.store(
            Load { name, types },
            Table::new(texts)?,
            Vec::new(),
            &columns.iter().map(|column| column.data_type).collect::<Vec<_>>(),
        )
    }

    fn store(
        &mut self,
        load: Load,
        texts: Table,
        mut values: Vec<Option<Arc<Column>>>,
        own_types: &[DataType],
    ) -> Result<Loaded> {
        let mut given = vec![None; texts.columns().len()];
        for (name, data_type) in &load.types {
            given[texts.resolve(name)?] = Some(data_type.parse()?);
        }
        // Taken apart, so that each column's text is freed as soon as it has been read.
        let (names, columns) = (texts.names().to_vec(), texts.columns().to_vec());
        drop(texts);
        let typed = columns.into_iter().enumerate().map(|(position, column)| {
            let data_type = given[position].unwrap_or(own_types[position]);
            let known =
                values.get_mut(position).and_then(Option::take).filter(|values| values.data_type() == data_type);
            read_column(&names[position], known.unwrap_or(column), data_type)
        });
        let table = Table::new(names.iter().zip(typed.collect::<Result<Vec<_>>>()?))?;

        let describe = |(name, column): (String, &Arc<Column>)| LoadedColumn { name, data_type: column.data_type() };
        let loaded = Loaded {
            rows: table.rows() as u32,
            columns: names.into_iter().zip(table.columns()).map(describe).collect(),
            ..Loaded::default()
        };
        if self.position(&load.name).is_ok() {
            // What it remembers would keep the old table in memory.
            self.joiner = Joiner::default();
            self.make_slack(table.columns().iter().map(|column| column.bytes()).sum());
        }
        self.tables.retain(|(name, _)| !same_name(name, &load.name));
        self.tables.push((load.name, table));
        Ok(loaded)
    }

    /// The holes that replaced tables leave never fit the next ones exactly, so wasm's memory would creep up for some
    /// more loads. This takes that room once. Its pages cost nothing until they are used.
    fn make_slack(&mut self, table_bytes: usize) {
        if table_bytes > self.largest_replacement {
            self.largest_replacement = table_bytes;
            let mut slack = Vec::<u8>::new();
            let _ = std::hint::black_box(slack.try_reserve_exact(table_bytes).map(|()| &slack));
        }
    }

    pub fn edit(&mut self, request: &EditRow) -> Result<()> {
        let position = self.position(&request.table)?;
        let table = &self.tables[position].1;
        let row = request.row as usize;
        if row >= table.rows() {
            let message = format!("`{}` has {} rows, counted from 0, so no row {row}.", request.table, table.rows());
            return Err(Error::new(Code::InvalidArgument, message));
        }
        let mut columns = table.columns().to_vec();
        for (name, text) in &request.values {
            let column = &mut columns[table.resolve(name)?];
            let data_type = column.data_type();
            let read = |text| read_cell(text, data_type).map_err(|failure| failure.error(text, data_type));
            *column = Arc::new(column.with_value(row, text.as_deref().map_or(Ok(Value::Null), read)?));
        }
        self.tables[position].1 = Table::new(table.names().iter().zip(columns))?;
        Ok(())
    }

    pub fn join(&mut self, spec: &JoinSpec) -> Result<Report> {
        let view = self.view(spec)?;
        let (ledger, how) = (view.join().ledger(), view.how());
        let [left, right] = Side::BOTH.map(|side| {
            let counts = ledger.side(side);
            let multiplied = counts.fate(how, side).multiplied;
            SideReport { rows: counts.rows, unmatched: counts.unmatched, multiplied, null_keys: counts.null_keys }
        });
        let keys = ledger.largest_keys(how, REPORTED_KEYS).into_iter().map(|key| KeyReport {
            key: ledger.key_values(key).into_iter().map(Scalar::from).collect(),
            left: key.rows[Side::Left].into(),
            right: key.rows[Side::Right].into(),
            rows: key.output(how),
        });
        Ok(Report { rows: view.rows(), relationship: ledger.relationship(), left, right, keys: keys.collect() })
    }

    pub fn rows(&mut self, request: &RowWindow) -> Result<Rows> {
        let view = self.view(&request.spec)?;
        let count = view.rows().saturating_sub(request.offset).min(request.limit);
        if count.saturating_mul(view.columns().len() as u64) > MAX_WINDOW_CELLS {
            let message = "A window holds at most 10,000,000 cells. Ask for fewer rows at a time.";
            return Err(Error::new(Code::LimitExceeded, message));
        }
        let cells = |row| view.values(row).into_iter().map(Scalar::from).collect();
        Ok(Rows {
            columns: view.columns().iter().map(|column| column.name.clone()).collect(),
            rows: view.window(request.offset, count as usize).into_iter().map(cells).collect(),
        })
    }

    #[cfg(feature = "full")]
    pub fn run(&self, program: &Program) -> Result<Printed> {
        let joinlens_lang::Run { output, notes, error, .. } =
            joinlens_lang::run(&program.code, program.language, &self.tables);
        error.map_or(Ok(Printed { output, notes }), Err)
    }

    /// The result of a join between loaded tables.
    pub fn view(&mut self, spec: &JoinSpec) -> Result<Rc<JoinView>> {
        let (tables, step) = self.resolve(spec)?;
        Ok(self.joiner.join(tables.each_ref(), &step, &condition(spec)?, step.how)?.view)
    }

    /// What looks wrong with a join, by the rows affected.
    #[cfg(feature = "full")]
    pub fn diagnose(&mut self, spec: &JoinSpec) -> Result<Vec<FindingReport>> {
        use joinlens_diagnose::{CHECKS, Severity, check, rank};

        let ((tables, step), on) = (self.resolve(spec)?, condition(spec)?);
        let joined = self.joiner.join(tables.each_ref(), &step, &on, step.how);
        let mut findings =
            crate::findings::with_join([&spec.left, &spec.right], &step, tables, joined, |setup, join| {
                Ok((0..CHECKS).map(|number| check(setup, join.clone(), number)).collect::<Result<Vec<_>>>()?.concat())
            })?;
        findings.retain(|finding| finding.severity != Severity::Fact);
        rank(&mut findings);
        Ok(findings
            .into_iter()
            .map(|found| FindingReport { kind: found.kind, severity: found.severity, message: found.message })
            .collect())
    }

    fn resolve(&self, spec: &JoinSpec) -> Result<([Table; 2], JoinStep)> {
        let how = spec.how.as_deref().map_or(Ok(JoinType::Inner), str::parse)?;
        let step = JoinStep {
            // With keys, Spark's cross join is an inner one.
            how: if how == JoinType::Cross && spec.on.is_some() { JoinType::Inner } else { how },
            on: spec.on.iter().flatten().map(|key| key.names().map(str::to_owned)).collect(),
            null_safe: spec.null_safe.unwrap_or_default(),
            distinct_left: spec.distinct_left.unwrap_or_default(),
            distinct_right: spec.distinct_right.unwrap_or_default(),
            ..JoinStep::default()
        };
        Ok(([self.position(&spec.left)?, self.position(&spec.right)?].map(|at| self.tables[at].1.clone()), step))
    }

    fn position(&self, name: &str) -> Result<usize> {
        self.tables
            .iter()
            .position(|(loaded, _)| same_name(loaded, name))
            .ok_or_else(|| Error::new(Code::TableOrViewNotFound, format!("No table named `{name}` has been loaded.")))
    }
}

fn condition(spec: &JoinSpec) -> Result<Condition> {
    let Some(keys) = &spec.on else { return Ok(Condition::Always) };
    if keys.is_empty() {
        return Err(Error::new(
            Code::InvalidArgument,
            "`on` is empty. Name a key, or leave `on` out to pair all rows.",
        ));
    }
    let pairs = keys.iter().map(|key| <(&str, &str)>::from(key.names()));
    let null_safe = spec.null_safe.unwrap_or_default();
    // Spark has no null-safe join by name.
    let by_name = !null_safe && keys.iter().all(|key| matches!(key, Key::Name(_)));
    Ok(if by_name { Condition::using(pairs.map(|(name, _)| name)) } else { Condition::on(pairs, null_safe) })
}
