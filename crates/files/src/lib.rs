//! Bytes to tables and back.
//!
//! Reading has two stages, so that a column can be given another type later without losing anything: a reader
//! gives every cell as text, and [`infer_type`] and [`read_cell`] turn text into values.

mod cell;
mod csv;
mod export;
mod fields;
mod infer;
mod paste;

pub use cell::{is_missing, read_cell, read_column};
pub use csv::{CsvFile, CsvReader, MAX_BYTES, MAX_COLUMNS, column_names};
pub use export::write_csv_row;
pub use infer::infer_type;
pub use paste::read_pasted;
