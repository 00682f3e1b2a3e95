//! A join's result as CSV, in batches.

use joinlens_core::{Code, Error, Result, Value};
use joinlens_files::write_csv_row;
use serde::{Deserialize, Serialize};

use crate::{Scene, Session};

const MAX_CELLS: u64 = 50_000_000;
const BATCH_ROWS: usize = 10_000;
const BATCH_BYTES: usize = 256 << 10;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ExportRequest {
    pub scene: Scene,
    pub offset: u64,
}

/// Some lines of the result; the first batch starts with the header.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ExportBatch {
    pub text: String,
    pub next_offset: u64,
    pub row_count: u64,
}

impl Session {
    pub fn export(&mut self, ExportRequest { scene, offset }: &ExportRequest) -> Result<ExportBatch> {
        let tables = self.side_tables(scene)?;
        let view = self.joiner.join_scene(scene, tables.each_ref(), scene.join().how)?.view;
        if view.rows().saturating_mul(view.columns().len() as u64) > MAX_CELLS {
            let message = "The result is too large to download: the limit is 50 million cells (rows × columns).";
            return Err(Error::new(Code::LimitExceeded, message));
        }
        let mut batch = ExportBatch { text: String::new(), next_offset: *offset, row_count: view.rows() };
        if *offset == 0 {
            write_csv_row(&mut batch.text, view.columns().iter().map(|column| Value::String(&column.name)));
        }
        for row in view.window(*offset, BATCH_ROWS) {
            write_csv_row(&mut batch.text, view.values(row));
            batch.next_offset += 1;
            if batch.text.len() > BATCH_BYTES {
                break;
            }
        }
        Ok(batch)
    }
}
