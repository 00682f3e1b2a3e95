//! Any table on show, or a query's result, handed out in batches so that it is never in memory whole.

#[cfg(feature = "full")]
mod batches;

use std::rc::Rc;

use joinlens_document::Sheet;
use joinlens_files::Format;
use serde::{Deserialize, Serialize};

use crate::picture::{Listed, Listing};
use crate::runs::Program;
use crate::{Dataset, Scene};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ExportRequest {
    pub rows: Exported,
    pub format: Format,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Exported {
    /// One table of a join's picture, as it is listed.
    Table { scene: Scene, table: Listed, listing: Box<Listing> },
    /// A query's result, after its last steps.
    Query(Dataset),
    /// The last result of a program.
    Run(Program),
}

impl Exported {
    /// The document's tables that it is made from.
    pub fn tables(&self) -> Vec<Rc<Sheet>> {
        match self {
            Self::Table { scene, .. } => scene.tables(),
            Self::Query(dataset) => dataset.tables.clone(),
            Self::Run(program) => program.tables.clone(),
        }
    }
}
