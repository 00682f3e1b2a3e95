//! Puts a table through its steps, by running the very code that the page writes for them.

use std::rc::Rc;

use joinlens_core::{Result, Side, Table};
use joinlens_scenario::Prepare;

pub(crate) struct Prepared {
    pub table: Table,
    /// The source row of each row, in rising order. Rows that were merged go by their first.
    pub source_rows: Vec<u32>,
}

#[derive(Default)]
pub(crate) struct Preparer([Option<Remembered>; 2]);

/// A source, its steps, and what they gave.
type Remembered = (Table, Vec<Prepare>, Rc<Prepared>);

impl Preparer {
    pub fn prepare(&mut self, side: Side, table: &Table, steps: &[Prepare]) -> Result<Option<Rc<Prepared>>> {
        let known = self.0[side].take().filter(|(source, own, _)| source.is_same(table) && own == steps);
        if steps.is_empty() {
            return Ok(None);
        }
        let prepared = known.map_or_else(|| run(table, steps).map(Rc::new), |(.., prepared)| Ok(prepared))?;
        self.0[side] = Some((table.clone(), steps.to_vec(), prepared.clone()));
        Ok(Some(prepared))
    }
}

#[cfg(feature = "full")]
fn run(table: &Table, steps: &[Prepare]) -> Result<Prepared> {
    use joinlens_core::{Column, Error, Value};

    const ROW: &str = "joinlens_source_row";
    let failed = |error: Error| Error {
        message: format!("A step before the join failed; remove it, or mend the table. {}", error.message),
        line: None,
        column: None,
        ..error
    };
    let columns = table.names().iter().map(String::as_str).zip(table.columns().iter().cloned());
    let input = Table::new(columns.chain([(ROW, Column::bigints(0..table.rows() as i64).into())]))?;
    let code = joinlens_codegen::preparation(steps, ROW);
    let result = joinlens_lang::last_table(&code, joinlens_lang::Language::PySpark, &[("input".to_owned(), input)])
        .map_err(failed)?;
    let numbers = result.columns()[result.resolve(ROW).map_err(failed)?].iter();
    Ok(Prepared {
        source_rows: numbers.map(|number| if let Value::BigInt(row) = number { row as u32 } else { 0 }).collect(),
        table: Table::new(
            result.names().iter().zip(result.columns().iter().cloned()).filter(|(name, _)| *name != ROW),
        )?,
    })
}

#[cfg(not(feature = "full"))]
fn run(_: &Table, _: &[Prepare]) -> Result<Prepared> {
    Err(joinlens_core::Error::new(joinlens_core::Code::Unsupported, "Steps before the join need the full engine."))
}
