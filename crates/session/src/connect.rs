//! Likely keys between tables that are not joined yet.

use std::rc::Rc;

use joinlens_document::Sheet;
use serde::{Deserialize, Serialize};

/// Asks where the tables after the first `joined` go, and on which keys.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Connect {
    pub tables: Vec<Rc<Sheet>>,
    pub joined: usize,
}

#[cfg(feature = "full")]
impl crate::Session {
    pub fn connect(&mut self, request: &Connect) -> joinlens_core::Result<Vec<joinlens_core::Connection>> {
        self.store.want(&request.tables);
        let mut built = Vec::new();
        for sheet in &request.tables {
            built.push((sheet.name.as_str(), self.build(sheet)?.table));
        }
        let tables: Vec<_> = built.iter().map(|(name, table)| (*name, table)).collect();
        Ok(joinlens_core::connect_tables(&tables, request.joined.min(tables.len())))
    }
}
