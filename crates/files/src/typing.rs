//! Gives a file's columns their types.

use std::sync::Arc;

use joinlens_core::{Column, DataType, Result, Table};

use crate::columns::{Columns, texts};
use crate::digits::short_numbers;
use crate::nulls::Nulls;
use crate::{Conversion, ImportReport, Imported, guards, infer_type, respell};

pub(crate) struct TypedColumn {
    pub name: String,
    /// As [`Imported::texts`] has them.
    pub cells: Arc<Column>,
    pub data_type: DataType,
    /// If they were read in finding the type.
    pub values: Option<Arc<Column>>,
    /// Whether the file says what type it has, so that it is not respelt.
    pub is_declared: bool,
}

impl TypedColumn {
    pub fn new(name: String, cells: Column) -> Self {
        let values = short_numbers(&cells);
        Self::with_values(name, cells, values)
    }

    /// `values` are the cells as short numbers, if they are that.
    fn with_values(name: String, cells: Column, values: Option<Column>) -> Self {
        let cells = Arc::new(cells);
        let values = if cells.data_type() == DataType::String { values.map(Arc::new) } else { Some(cells.clone()) };
        let data_type = values.as_ref().map_or_else(|| infer_type(texts(&cells)), |values| values.data_type());
        Self { name, cells, data_type, values, is_declared: false }
    }

    pub fn set_type(&mut self, data_type: DataType) {
        self.data_type = data_type;
        self.values.take_if(|values| values.data_type() != data_type);
    }
}

pub(crate) fn typed(mut columns: Columns, conversion: &Conversion, mut report: ImportReport) -> Result<Imported> {
    let is_current = !report.options.is_first_edition();
    let has_guards = is_current && !conversion.has_typed_cells();
    if has_guards {
        for heading in columns.0.iter_mut().filter_map(|column| column.heading.as_mut()) {
            *heading = guards::unguarded(heading).unwrap_or(heading).to_owned();
        }
    }
    let mut nulls = Nulls::new(report.options.nulls.clone(), is_current && conversion.types.is_none());
    let mut guarded = Vec::new();
    let mut typed = Vec::new();
    for (name, column) in columns.names().into_iter().zip(columns.0) {
        let mut declared = conversion.declared_type(column.position, &report.options);
        let mut cells = column.cells;
        let mut values = short_numbers(&cells);
        let is_marked = conversion.text_columns.contains(&column.position) && report.options.nulls.is_none();
        if !is_marked && let Some(new) = nulls.replace(&name, &cells, values.is_some()) {
            values = short_numbers(&new);
            cells = new;
        }
        if has_guards
            && values.is_none()
            && let Some(new) = guards::remove(&cells)
        {
            declared = guards::has_text_formulas(&cells).then_some(DataType::String).or(declared);
            guarded.push(name.clone());
            cells = new;
        }
        let mut column = TypedColumn::with_values(name, cells, values);
        if let Some(data_type) = declared {
            column.set_type(data_type);
        }
        column.is_declared = declared.is_some();
        typed.push(column);
    }
    nulls.describe(&mut report);
    if !guarded.is_empty() {
        let names = respell::listed(&guarded);
        report
            .notes
            .push(format!("The marks that keep cells text in a spreadsheet, ' or =\"…\", are taken off in {names}."));
    }
    if !conversion.has_typed_cells() {
        respell::respell(&mut typed, &mut report);
    }
    Ok(Imported {
        values: typed.iter().map(|column| column.values.clone()).collect(),
        types: typed.iter().map(|column| column.data_type).collect(),
        texts: Table::new(typed.into_iter().map(|column| (column.name, column.cells)))?,
        report,
    })
}
