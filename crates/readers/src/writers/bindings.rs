//! The writers' JavaScript face. `www/js/download.ts` is its only caller.

use joinlens_core::{Code, Error, Result};
use joinlens_files::{Format, batch_from_bytes};
use wasm_bindgen::prelude::*;

/// A failure is thrown as JSON.
#[wasm_bindgen]
pub struct Writer {
    format: Format,
    /// The first batch starts it.
    file: Option<super::Writer>,
}

#[wasm_bindgen]
impl Writer {
    #[wasm_bindgen(constructor)]
    pub fn new(format: &str) -> std::result::Result<Self, String> {
        let invalid = |error: serde_json::Error| thrown(Error::new(Code::InvalidArgument, error.to_string()));
        Ok(Self { format: serde_json::from_value(format.into()).map_err(invalid)?, file: None })
    }

    /// Takes a batch as flat bytes, and the rows of the whole table. Returns the file's next bytes.
    pub fn write(&mut self, batch: &[u8], rows: f64) -> std::result::Result<Vec<u8>, String> {
        self.write_batch(batch, rows as u64).map_err(thrown)
    }

    pub fn finish(&mut self) -> std::result::Result<Vec<u8>, String> {
        self.file.as_mut().map_or(Ok(Vec::new()), super::Writer::finish).map_err(thrown)
    }

    fn write_batch(&mut self, batch: &[u8], rows: u64) -> Result<Vec<u8>> {
        let batch = batch_from_bytes(batch)?;
        let file = self.file.take().map_or_else(|| super::Writer::new(self.format, &batch, rows), Ok)?;
        self.file.insert(file).write(&batch)
    }
}

fn thrown(error: Error) -> String {
    serde_json::json!(error).to_string()
}
