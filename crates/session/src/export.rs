//! A join's result as CSV, in batches.

use joinlens_core::{Code, Error, JoinView, Lineage, Result, Value};
use joinlens_files::write_csv_row;
use serde::{Deserialize, Serialize};

use crate::scene::without;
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
    pub fn export(&mut self, request: &ExportRequest) -> Result<ExportBatch> {
        let ExportRequest { scene, offset } = request;
        let tables = self.side_tables(scene)?;
        let how = scene.join().how;
        #[cfg(feature = "full")]
        if let Some(matches) = self.runner.matches(scene)? {
            let product = crate::picture::product(tables.each_ref(), how)?;
            let rows = matches.rows(how).skip(*offset as usize).take(BATCH_ROWS);
            return batch(request, &product, matches.rows(how).count() as u64, || rows.collect());
        }
        let view = self.joiner.join_scene(scene, tables.each_ref(), how)?.view;
        batch(request, &view, view.rows(), || view.window(*offset, BATCH_ROWS))
    }
}

/// `view` gives the columns and the cells, and `rows` the rows from the request's offset on.
fn batch(
    request: &ExportRequest,
    view: &JoinView,
    row_count: u64,
    rows: impl FnOnce() -> Vec<Lineage>,
) -> Result<ExportBatch> {
    let offset = request.offset;
    let hidden = request.scene.hidden_keys();
    if row_count.saturating_mul(view.columns().len() as u64) > MAX_CELLS {
        let message = "The result is too large to download: the limit is 50 million cells (rows × columns).";
        return Err(Error::new(Code::LimitExceeded, message));
    }
    let mut batch = ExportBatch { text: String::new(), next_offset: offset, row_count };
    if offset == 0 {
        write_csv_row(&mut batch.text, without(&hidden, view.columns()).map(|column| Value::String(&column.name)));
    }
    for row in rows() {
        write_csv_row(&mut batch.text, without(&hidden, view.values(row)));
        batch.next_offset += 1;
        if batch.text.len() > BATCH_BYTES {
            break;
        }
    }
    Ok(batch)
}
