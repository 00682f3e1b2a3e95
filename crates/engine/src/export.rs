//! Turns the batches of an export into bytes.

use joinlens_core::{Result, Table};
use joinlens_files::{CsvWriter, Format, Written, batch_to_bytes};
use joinlens_session::ExportRequest;

use crate::Engine;
use crate::dispatch::from_json;

/// How far an export has come.
#[derive(Debug, Clone, Copy)]
pub struct Exporting {
    pub rows_done: u64,
    pub rows: u64,
}

impl Engine {
    /// The request is JSON. `sink` takes the lines of a CSV file, or for another format flat batches for its writer.
    pub fn export(&mut self, request: &str, sink: &mut dyn FnMut(&[u8], Exporting) -> Result<()>) -> Result<Written> {
        let request: ExportRequest = from_json(request)?;
        let mut csv = CsvWriter::default();
        let mut rows_done = 0;
        let exported = self.session.export(&request, &mut |batch: &Table, rows| {
            let bytes = match request.format {
                Format::Csv => csv.write(batch).into_bytes(),
                Format::Xlsx | Format::Parquet => batch_to_bytes(batch),
            };
            rows_done += batch.rows() as u64;
            sink(&bytes, Exporting { rows_done, rows })
        });
        self.checked(exported)?;
        Ok(csv.finish())
    }
}
