//! The tables in memory: the page's large files, which can be read again, and the JS API's, which cannot.

use std::rc::Rc;

use joinlens_core::{Code, Error, Result, Table, same_name};
use joinlens_document::{FileRef, Sheet};
use joinlens_query::MAX_INPUTS;

/// A query's files, and one that is about to replace any.
pub const OPEN_FILES: usize = MAX_INPUTS + 1;
/// Beyond this, the files that the last request did not use are closed when another is opened.
const IDLE_FILE_BYTES: usize = 64 << 20;

#[derive(Default)]
pub(crate) struct TableStore {
    /// By id, the most recently used last.
    files: Vec<(String, Table)>,
    /// The files of the last request.
    wanted: Vec<String>,
    named: Vec<(String, Table)>,
    padded: Vec<PaddedCells>,
    /// The bytes of the largest named table that has replaced another.
    largest_replacement: usize,
}

#[cfg_attr(not(feature = "full"), expect(dead_code, reason = "only findings read it"))]
/// The cells of a named table's column of numbers that were written as `3.10` is. Its text is not kept.
pub(crate) struct PaddedCells {
    pub table: String,
    pub column: String,
    pub cells: Vec<String>,
}

fn bytes(table: &Table) -> usize {
    table.columns().iter().map(|column| column.bytes()).sum()
}

impl TableStore {
    pub fn insert_file(&mut self, id: String, table: Table) {
        self.files.retain(|(own, table)| *own != id && (self.wanted.contains(own) || bytes(table) <= IDLE_FILE_BYTES));
        self.files.drain(..self.files.len().saturating_sub(OPEN_FILES - 1));
        self.files.push((id, table));
    }

    pub fn has_file(&self, id: &str) -> bool {
        self.files.iter().any(|(own, _)| own == id)
    }

    pub fn want<'a>(&mut self, sheets: impl IntoIterator<Item = &'a Rc<Sheet>>) {
        self.wanted = sheets.into_iter().filter_map(|sheet| Some(sheet.file.as_ref()?.id.clone())).collect();
    }

    pub fn file(&mut self, file: &FileRef) -> Result<Table> {
        let not_open = || Error::new(Code::FileNotOpen, format!("{} is not open.", file.name));
        let position = self.files.iter().position(|(id, _)| *id == file.id).ok_or_else(not_open)?;
        let table = self.files[position].1.clone();
        self.files[position..].rotate_left(1);
        Ok(table)
    }

    #[cfg(feature = "full")]
    pub fn all_named(&self) -> &[(String, Table)] {
        &self.named
    }

    pub fn named(&mut self, name: &str) -> Result<&mut Table> {
        let missing = || Error::new(Code::TableOrViewNotFound, format!("No table named `{name}` has been loaded."));
        self.named.iter_mut().find(|(own, _)| same_name(own, name)).map(|(_, table)| table).ok_or_else(missing)
    }

    #[cfg(feature = "full")]
    pub fn padded_cells(&self, table: &str, column: &str) -> Vec<String> {
        let found =
            self.padded.iter().find(|padded| same_name(&padded.table, table) && same_name(&padded.column, column));
        found.map(|padded| padded.cells.clone()).unwrap_or_default()
    }

    pub fn insert_named(&mut self, name: String, table: Table, padded: Vec<PaddedCells>) {
        self.padded.retain(|known| !same_name(&known.table, &name));
        self.padded.extend(padded);
        if self.named(&name).is_ok() {
            self.make_slack(bytes(&table));
        }
        self.named.retain(|(own, _)| !same_name(own, &name));
        self.named.push((name, table));
    }

    /// The holes that replaced tables leave never fit the next ones exactly, so wasm's memory would creep up for some
    /// more loads. This takes that room once. Its pages cost nothing until they are used.
    fn make_slack(&mut self, table_bytes: usize) {
        if table_bytes > self.largest_replacement {
            self.largest_replacement = table_bytes;
            let mut slack = Vec::<u8>::new();
            let _ = std::hint::black_box(slack.try_reserve_exact(table_bytes).map(|()| &slack));
        }
    }
}
