//! Writes xlsx and Parquet a batch of rows at a time, and gives out the file's bytes as they are made.

#[cfg(target_arch = "wasm32")]
mod bindings;
mod parquet;
pub(crate) mod workbook;

use std::io::{self, Write};
use std::sync::{Arc, Mutex, PoisonError};

use joinlens_core::{Code, Error, Result, Table};
use joinlens_files::Format;

use self::parquet::ParquetWriter;
use self::workbook::WorkbookWriter;

pub struct Writer {
    output: Output,
    file: Box<dyn FileWriter>,
}

trait FileWriter {
    fn write(&mut self, batch: &Table) -> Result<()>;
    fn finish(&mut self) -> Result<()>;
}

impl Writer {
    /// For a table of so many rows, with the columns of `batch`. It writes none of that batch's rows.
    pub fn new(format: Format, batch: &Table, rows: u64) -> Result<Self> {
        let output = Output::default();
        let file: Box<dyn FileWriter> = match format {
            Format::Xlsx => Box::new(WorkbookWriter::new(output.clone(), batch, rows)?),
            Format::Parquet => Box::new(ParquetWriter::new(output.clone(), batch)?),
            Format::Csv => return Err(Error::new(Code::InvalidArgument, "The engine writes CSV itself.")),
        };
        Ok(Self { output, file })
    }

    /// Returns the file's next bytes, which may be none.
    pub fn write(&mut self, batch: &Table) -> Result<Vec<u8>> {
        self.file.write(batch)?;
        Ok(self.output.take())
    }

    /// Returns the file's last bytes.
    pub fn finish(&mut self) -> Result<Vec<u8>> {
        self.file.finish()?;
        Ok(self.output.take())
    }
}

/// The bytes that a library has written and we have yet to give out.
#[derive(Clone, Default)]
struct Output(Arc<Mutex<Vec<u8>>>);

impl Output {
    fn take(&self) -> Vec<u8> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn unwritable(cause: impl std::fmt::Display) -> Error {
    Error::new(Code::LimitExceeded, format!("The file could not be written ({cause})."))
}
