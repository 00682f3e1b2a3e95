//! A table whose rows did not fit in a link, and how the receiver's copy of its file fills it again.

use std::rc::Rc;

use joinlens_files::ImportOptions;
use serde::{Deserialize, Serialize};

use crate::{Cell, Run, Sheet, SheetColumn};

/// What the receiver needs to get the sender's rows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Original {
    /// How the sender's file was read.
    pub options: ImportOptions,
    /// If so, no file gives the sender's rows.
    pub has_edited_rows: bool,
}

impl Sheet {
    pub(crate) fn leave_rows_out(&mut self) {
        let read_options = self.source.as_ref().map(|source| &source.report.options);
        let options = self.file.as_ref().map(|file| &file.options).or(read_options).cloned().unwrap_or_default();
        let has_edited_rows = match self.file {
            Some(_) => !matches!(self.rows[..], [Run::File { file_row: 0, .. }]),
            None => self.modified,
        };
        self.original = Some(Original { options, has_edited_rows });
        self.left_out = Some(self.row_count());
        self.rows.clear();
        self.file = None;
    }

    pub fn is_filled_by(&self, file: &Self) -> bool {
        self.filled_from(file).is_some()
    }

    /// A file's rows under this table's own columns and types, if this table was left out and that is its file.
    pub(crate) fn filled_from(&self, file: &Self) -> Option<Self> {
        let has_same_rows = self.left_out? == file.row_count();
        let knows_places = self.columns.iter().any(|column| column.file_column.is_some());
        // `Some(None)` is a column that the sender added.
        let place = |(position, column): (usize, &SheetColumn)| match column.file_column {
            Some(place) if has_same_rows => {
                Some(Some(place as usize)).filter(|_| (place as usize) < file.columns.len())
            }
            None if knows_places => Some(None),
            _ => {
                let is_renamed = has_same_rows && file.columns.len() == self.columns.len();
                file.column_named(&column.name).or(is_renamed.then_some(position)).map(Some)
            }
        };
        let places: Vec<Option<usize>> = self.columns.iter().enumerate().map(place).collect::<Option<_>>()?;
        // A file with the same columns in another order goes by their names.
        let by_name: Option<Vec<_>> =
            self.columns.iter().map(|column| file.column_named(&column.name).map(Some)).collect();
        let places = by_name.unwrap_or(places);

        let column = |(column, place): (&SheetColumn, &Option<usize>)| SheetColumn {
            file_column: place.and_then(|place| file.columns[place].file_column),
            ..column.clone()
        };
        let row = |run: &Run| match run {
            Run::Typed(cells) => Run::Typed(Rc::new(
                places.iter().map(|place| place.map_or(Cell::Null, |at| cells[at].clone())).collect(),
            )),
            other => other.clone(),
        };
        Some(Self {
            columns: self.columns.iter().zip(&places).map(column).collect(),
            rows: file.rows.iter().map(row).collect(),
            ..file.clone()
        })
    }
}
