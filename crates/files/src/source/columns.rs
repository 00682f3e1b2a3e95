//! Parts that have typed columns, as one table whose columns stay in them.

use std::cell::RefCell;
use std::sync::Arc;

use joinlens_core::{Code, Column, DataType, Error, Page, PageCache, Result, Table, widen_value};
use send_wrapper::SendWrapper;

use super::{Part, Schema, Source, check_rows, in_part, mixed_formats, names, partitions};
use crate::columns::column_names;
use crate::{ImportOptions, ImportReport, Imported, MAX_COLUMNS, too_many_columns};

/// A table of no more cells is read at once, which finds any damage at once and lets go of its file.
const SMALL_CELLS: u64 = 100_000;
/// Of a column that has one value throughout a part.
const CONSTANT_PAGE_ROWS: usize = 16 << 10;

struct Parts {
    /// Columns may be shared between threads, but these are only ever read by the one that opened them.
    source: SendWrapper<RefCell<Box<dyn Source>>>,
    paths: Vec<String>,
    /// Each part's first row, and then the number of rows.
    starts: Vec<usize>,
}

/// Where a column's values are.
enum Origin {
    /// Its position in each part that has it.
    Stored { data_type: DataType, positions: Vec<Option<usize>> },
    /// Its value in each part.
    Partition(Column),
}

pub fn import(
    mut source: Box<dyn Source>,
    first: Schema,
    paths: Vec<String>,
    options: ImportOptions,
    cache: &Arc<PageCache>,
    progress: &dyn Fn(f64),
) -> Result<Imported> {
    let mut schemas = vec![first];
    for (part, path) in paths.iter().enumerate().skip(1) {
        progress(part as f64 / paths.len() as f64);
        match source.open(part).map_err(|error| in_part(path, error))? {
            Part::Columns(schema) => schemas.push(schema),
            Part::Text { .. } => return Err(mixed_formats(&paths[0], path)),
        }
    }
    let mut starts = vec![0];
    let mut rows = 0;
    for schema in &schemas {
        rows = check_rows(rows as u64 + schema.rows as u64)?;
        starts.push(rows);
    }
    let (names, origins, notes) = layout(&paths, &schemas)?;

    let is_small = rows as u64 * names.len() as u64 <= SMALL_CELLS;
    let parts = Arc::new(Parts { source: SendWrapper::new(RefCell::new(source)), paths, starts });
    let column = |origin: Origin| {
        let parts = parts.clone();
        let column = Arc::new(Column::deferred(origin.data_type(), rows, cache, move |row| parts.page(&origin, row)));
        if is_small { column.try_whole() } else { Ok(column) }
    };
    let columns = origins.into_iter().map(column).collect::<Result<Vec<_>>>()?;
    // The other options are about text, and would show controls that do nothing.
    let options =
        ImportOptions { edition: options.edition.or(Some(crate::options::EDITION)), ..ImportOptions::default() };
    Ok(Imported {
        types: columns.iter().map(|column| column.data_type()).collect(),
        texts: Table::new(names.into_iter().zip(columns))?,
        values: Vec::new(),
        report: ImportReport { options, notes, ..ImportReport::default() },
    })
}

/// The table's names, where each column is, and the notes.
fn layout(paths: &[String], schemas: &[Schema]) -> Result<(Vec<String>, Vec<Origin>, Vec<String>)> {
    let names_of =
        |schema: &Schema| column_names(&schema.columns.iter().map(|(name, _)| Some(name.clone())).collect::<Vec<_>>());
    let merged = names::merge(paths, &schemas.iter().map(names_of).collect::<Vec<_>>(), false)?;
    let mut notes = merged.notes;
    for note in schemas.iter().flat_map(|schema| &schema.notes) {
        if !notes.contains(note) {
            notes.push(note.clone());
        }
    }
    let mut names = merged.names;
    let mut origins = Vec::new();
    for (column, name) in names.iter().enumerate() {
        let positions: Vec<_> = merged.positions.iter().map(|own| own[column]).collect();
        let types =
            schemas.iter().zip(&positions).map(|(schema, at)| at.map_or(DataType::Void, |at| schema.columns[at].1));
        origins.push(Origin::Stored { data_type: shared_type(name, paths.iter().zip(types))?, positions });
    }
    for partition in partitions::of(paths)? {
        partitions::place(&mut names, &mut origins, &partition.name, Origin::Partition(partition.values));
        notes.extend(partition.note);
    }
    if names.len() > MAX_COLUMNS { Err(too_many_columns()) } else { Ok((names, origins, notes)) }
}

/// The type that holds a column's values from every part exactly.
fn shared_type<'a>(name: &str, types: impl Iterator<Item = (&'a String, DataType)>) -> Result<DataType> {
    use DataType::*;
    let mut types = types.filter(|&(_, data_type)| data_type != Void);
    let Some((first_path, first)) = types.next() else { return Ok(String) };
    types.try_fold(first, |shared, (path, own)| match (shared, own) {
        _ if shared == own => Ok(shared),
        (Int, BigInt) | (BigInt, Int) => Ok(BigInt),
        _ => {
            let message = format!(
                "The files are not one table, since their schemas differ: \
                 `{name}` is {first} in {first_path}, and {own} in {path}."
            );
            Err(Error::new(Code::DifferingSchemas, message))
        }
    })
}

impl Origin {
    fn data_type(&self) -> DataType {
        match self {
            Self::Stored { data_type, .. } => *data_type,
            Self::Partition(values) => values.data_type(),
        }
    }
}

impl Parts {
    fn page(&self, origin: &Origin, row: usize) -> Result<Page> {
        let part = self.starts.partition_point(|&start| start <= row) - 1;
        let start = self.starts[part];
        let constant = |values: &Column, at: u32| {
            let first = row - (row - start) % CONSTANT_PAGE_ROWS;
            let rows = CONSTANT_PAGE_ROWS.min(self.starts[part + 1] - first);
            Ok(Page { first, values: Arc::new(values.take(&vec![at; rows])) })
        };
        let (data_type, positions) = match origin {
            Origin::Partition(values) => return constant(values, part as u32),
            Origin::Stored { data_type, positions } => (*data_type, positions),
        };
        let Some(column) = positions[part] else { return constant(&Column::new(data_type), Column::NO_ROW) };
        let page = self.source.borrow_mut().page(part, column, row - start);
        let Page { first, mut values } = page.map_err(|error| in_part(&self.paths[part], error))?;
        if values.data_type() != data_type {
            let widened = values.iter().map(|value| widen_value(value, data_type)).collect::<Result<Vec<_>>>()?;
            values = Arc::new(Column::from_values(data_type, widened));
        }
        Ok(Page { first: start + first, values })
    }
}
