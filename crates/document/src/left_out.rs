//! A table whose rows did not fit in a link, and how the receiver's copy of its file fills it again.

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
            None => self.modified || self.source.is_none(),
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
        let places = self.places_in(file)?;
        let column = |(column, place): (&SheetColumn, &Option<usize>)| SheetColumn {
            file_column: place.and_then(|place| file.columns[place].file_column),
            ..column.clone()
        };
        let mut rows = file.rows.clone();
        for cells in rows.iter_mut().filter_map(Run::cells_mut) {
            *cells = places.iter().map(|place| place.map_or(Cell::Null, |at| cells[at].clone())).collect();
        }
        Some(Self { columns: self.columns.iter().zip(&places).map(column).collect(), rows, ..file.clone() })
    }

    /// Where the file has each of this table's columns. One that the sender added has no place.
    fn places_in(&self, file: &Self) -> Option<Vec<Option<usize>>> {
        let has_same_rows = self.left_out? == file.row_count();
        let has_same_width = self.columns.len() == file.columns.len();
        let by_name = |column: &SheetColumn| file.column_named(&column.name).map(Some);
        let all_by_name: Option<Vec<_>> = self.columns.iter().map(by_name).collect();
        // The same columns in any order go by their names.
        if has_same_width && all_by_name.is_some() {
            return all_by_name;
        }
        // The sender may have renamed columns, even to the name of one that they deleted.
        let knows_places = self.columns.iter().any(|column| column.file_column.is_some());
        let place = |(position, column): (usize, &SheetColumn)| match column.file_column.map(|place| place as usize) {
            Some(place) if has_same_rows => (place < file.columns.len()).then_some(Some(place)),
            None if knows_places => Some(None),
            _ => by_name(column).or((has_same_rows && has_same_width).then_some(Some(position))),
        };
        self.columns.iter().enumerate().map(place).collect::<Option<_>>().or(all_by_name)
    }
}
