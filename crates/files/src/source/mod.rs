//! Reads a table from `joinlens-readers`: one file, or the parts of a folder.
//!
//! The readers are another wasm module, and [`Source`] is all that is asked of them. A part comes as UTF-8 CSV, a chunk
//! at a time, or as typed columns whose pages are asked for whenever they are needed, long after the table is open.

mod columns;
mod names;
mod partitions;
mod stack;
mod texts;

use std::sync::Arc;

use joinlens_core::{Code, DataType, Error, Page, PageCache, Result};
use serde::{Deserialize, Serialize};

use crate::{Conversion, ImportOptions, Imported, MAX_CELLS};

/// As many as one column of a text file may have. A join holds each side's key in memory.
const MAX_ROWS: usize = MAX_CELLS;

/// A file or folder that the readers have open.
pub trait Source {
    /// The paths of the parts that are not empty, in order. A lone file's path is the empty text.
    fn paths(&mut self) -> Result<Vec<String>>;
    /// Starts on a part, from its beginning.
    fn open(&mut self, part: usize) -> Result<Part>;
    /// The next chunk of the text that was opened last.
    fn text(&mut self) -> Result<Option<Vec<u8>>>;
    /// The page that holds a row, of a part that was opened as columns.
    fn page(&mut self, part: usize, column: usize, row: usize) -> Result<Page>;
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Part {
    /// With about how many bytes it has.
    Text {
        size: u64,
        conversion: Conversion,
    },
    Columns(Schema),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Schema {
    pub columns: Vec<(String, DataType)>,
    pub rows: usize,
    pub notes: Vec<String>,
}

/// Reads text at once, and leaves the columns of a large typed table in the source. `progress` goes from 0 to 1.
pub fn import(
    mut source: impl Source + 'static,
    options: ImportOptions,
    cache: &Arc<PageCache>,
    progress: &dyn Fn(f64),
) -> Result<Imported> {
    let paths = source.paths()?;
    let first = source.open(0).map_err(|error| in_part(&paths[0], error))?;
    match first {
        Part::Text { size, conversion } => {
            let opened = Some((size, conversion));
            texts::Texts { source: &mut source, paths: &paths, progress, opened }.import(&options)
        }
        Part::Columns(schema) => columns::import(Box::new(source), schema, paths, options, cache, progress),
    }
}

pub fn check_rows(rows: u64) -> Result<usize> {
    if rows <= MAX_ROWS as u64 {
        return Ok(rows as usize);
    }
    let message = format!("The table has more than {} million rows, which is the limit.", MAX_ROWS / 1_000_000);
    Err(Error::new(Code::LimitExceeded, message))
}

/// Says which of a folder's files an error is about.
pub fn in_part(path: &str, error: Error) -> Error {
    if path.is_empty() { error } else { Error { message: format!("{path}: {}", error.message), ..error } }
}

fn mixed_formats(parquet: &str, other: &str) -> Error {
    let message = format!("The files are not one table: {parquet} is Parquet, and {other} is not.");
    Error::new(Code::DifferingSchemas, message)
}
