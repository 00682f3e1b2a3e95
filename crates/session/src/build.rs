//! Sheets to tables. A column is read again only if its own cells or type changed, and one changed cell costs one row.

use std::rc::Rc;
use std::sync::Arc;

use joinlens_core::{Code, Column, DataType, Error, Result, Table, Value};
use joinlens_document::{Cell, Sheet};
use joinlens_files::read_cell;

use crate::OPEN_FILES;
use crate::picture::InvalidCells;

/// The tables that were built last, the newest last.
#[derive(Default)]
pub(crate) struct Builder(Vec<Remembered>);

struct Remembered {
    name: String,
    file: Option<String>,
    columns: Vec<Rc<BuiltColumn>>,
}

#[derive(Clone)]
pub(crate) struct BuiltSheet {
    pub table: Table,
    /// The cells behind the sheet's file rows.
    pub file: Option<Table>,
    pub invalid: Vec<InvalidCells>,
}

struct BuiltColumn {
    recipe: Recipe,
    column: Arc<Column>,
    invalid: Option<InvalidCells>,
}

/// Everything that a column's values depend on.
struct Recipe {
    data_type: DataType,
    file_cells: Option<Arc<Column>>,
    pieces: Vec<Piece>,
}

#[derive(Clone, PartialEq)]
enum Piece {
    Typed(Option<Rc<str>>),
    File { first: u32, count: u32 },
}

impl BuiltSheet {
    /// A table that the engine made. To the page it looks like a file.
    #[cfg(feature = "full")]
    pub fn computed(table: Table) -> Self {
        Self { file: Some(table.clone()), table, invalid: Vec::new() }
    }
}

impl Builder {
    pub fn build(&mut self, sheet: &Sheet, file: Option<Table>) -> Result<BuiltSheet> {
        let file_id = sheet.file.as_ref().map(|file| file.id.clone());
        let is_same_table =
            |known: &Remembered| known.file == file_id && (file_id.is_some() || known.name == sheet.name);
        let known = self.0.iter().position(is_same_table).map(|at| self.0.remove(at).columns).unwrap_or_default();
        let mut columns = Vec::new();
        for position in 0..sheet.columns.len() {
            let recipe = Recipe::new(sheet, position, file.as_ref())?;
            let in_place = known.get(position);
            let same = in_place.into_iter().chain(&known).find(|built| built.recipe.is_same(&recipe));
            columns.push(same.cloned().unwrap_or_else(|| Rc::new(recipe.build(in_place.map(Rc::as_ref)))));
        }
        let invalid =
            |(column, built): (u32, &Rc<BuiltColumn>)| Some(InvalidCells { column, ..built.invalid.clone()? });
        let invalid = (0..).zip(&columns).filter_map(invalid).collect();
        let named = sheet.columns.iter().zip(&columns).map(|(column, built)| (&column.name, built.column.clone()));
        let table = Table::new(named)?;
        self.0.drain(..self.0.len().saturating_sub(OPEN_FILES - 1));
        self.0.push(Remembered { name: sheet.name.clone(), file: file_id, columns });
        Ok(BuiltSheet { table, file, invalid })
    }

    /// Lets go of the columns of files that have been closed.
    pub fn retain_files(&mut self, is_open: impl Fn(&str) -> bool) {
        self.0.retain(|known| known.file.as_deref().is_none_or(&is_open));
    }
}

impl Piece {
    fn rows(&self) -> u32 {
        match self {
            Self::Typed(_) => 1,
            Self::File { count, .. } => *count,
        }
    }

    /// So many of its rows, from this offset on.
    fn part(&self, offset: u32, count: u32) -> Self {
        match self {
            Self::Typed(_) => self.clone(),
            Self::File { first, .. } => Self::File { first: first + offset, count },
        }
    }
}

impl Recipe {
    fn new(sheet: &Sheet, position: usize, file: Option<&Table>) -> Result<Self> {
        let changed =
            || Error::new(Code::FileChanged, format!("The file behind {} has changed. Open it again.", sheet.name));
        let column = &sheet.columns[position];
        let file_cells = match (column.file_column, file) {
            (Some(at), Some(file)) => Some(file.columns().get(at as usize).ok_or_else(changed)?.clone()),
            _ => None,
        };
        let mut pieces = Vec::new();
        for run in &sheet.rows {
            let row = run.row(0);
            if row.file_row.is_some_and(|first| first as usize + run.count() as usize > file.map_or(0, Table::rows)) {
                return Err(changed());
            }
            match (row.cell(position), row.file_row, pieces.last_mut()) {
                (Cell::FromFile {}, Some(next), Some(Piece::File { first, count })) if *first + *count == next => {
                    *count += run.count();
                }
                (Cell::FromFile {}, Some(first), _) => pieces.push(Piece::File { first, count: run.count() }),
                (Cell::Text(text), ..) => pieces.push(Piece::Typed(Some(text.clone()))),
                _ => pieces.push(Piece::Typed(None)),
            }
        }
        Ok(Self { data_type: column.data_type, file_cells, pieces })
    }

    fn has_same_source(&self, other: &Self) -> bool {
        self.data_type == other.data_type
            && self.file_cells.as_ref().map(Arc::as_ptr) == other.file_cells.as_ref().map(Arc::as_ptr)
    }

    fn is_same(&self, other: &Self) -> bool {
        self.has_same_source(other) && self.pieces == other.pieces
    }

    /// The row in which it differs from an earlier recipe, and what it has there, if there is exactly one such row.
    fn only_change(&self, before: &Self) -> Option<(usize, Piece)> {
        let mut lists = [&self.pieces[..], &before.pieces[..]];
        let mut offsets = [0; 2];
        let mut row = 0;
        let mut change = None;
        while let [[now, ..], [then, ..]] = lists {
            let count = (now.rows() - offsets[0]).min(then.rows() - offsets[1]);
            let part = now.part(offsets[0], count);
            if part != then.part(offsets[1], count) && (count > 1 || change.replace((row, part)).is_some()) {
                return None;
            }
            row += count as usize;
            for (list, offset) in lists.iter_mut().zip(&mut offsets) {
                *offset += count;
                if *offset == list[0].rows() {
                    *list = &list[1..];
                    *offset = 0;
                }
            }
        }
        change.filter(|_| lists.iter().all(|list| list.is_empty()))
    }

    fn build(self, before: Option<&BuiltColumn>) -> BuiltColumn {
        if let Some(column) = before.and_then(|before| self.with_one_change(before)) {
            return BuiltColumn { recipe: self, column: Arc::new(column), invalid: None };
        }
        if let Some(cells) = self.file_cells.clone().filter(|cells| cells.data_type() == self.data_type)
            && self.pieces == [Piece::File { first: 0, count: cells.len() as u32 }]
        {
            return BuiltColumn { recipe: self, column: cells, invalid: None };
        }
        let (column, invalid) = match &self.file_cells {
            Some(cells) if cells.is_deferred() && cells.data_type() == self.data_type => self.splice(cells),
            _ => self.read(&self.pieces),
        };
        BuiltColumn { recipe: self, column: Arc::new(column), invalid }
    }

    /// The core knows which row of such a column is new, and pairs only that one again.
    fn with_one_change(&self, before: &BuiltColumn) -> Option<Column> {
        let is_in_file = before.column.is_deferred() && !before.column.is_at_hand();
        if before.invalid.is_some() || is_in_file || !self.has_same_source(&before.recipe) {
            return None;
        }
        let (row, piece) = self.only_change(&before.recipe)?;
        let (cell, invalid) = self.read(&[piece]);
        invalid.is_none().then(|| before.column.with_value(row, cell.get(0)))
    }

    /// Leaves the file's rows in the file, so that deleting a row does not decode every column.
    fn splice(&self, cells: &Arc<Column>) -> (Column, Option<InvalidCells>) {
        let mut runs = Vec::new();
        let mut invalid = None::<InvalidCells>;
        let mut row = 0;
        for piece in &self.pieces {
            runs.push(match *piece {
                Piece::File { first, count } => (cells.clone(), first as usize..(first + count) as usize),
                Piece::Typed(_) => {
                    let (cell, own) = self.read(std::slice::from_ref(piece));
                    if let Some(own) = own {
                        invalid.get_or_insert(InvalidCells { count: 0, first_row: row, ..own }).count += 1;
                    }
                    (Arc::new(cell), 0..1)
                }
            });
            row += piece.rows();
        }
        (Column::spliced(self.data_type, runs), invalid)
    }

    fn read(&self, pieces: &[Piece]) -> (Column, Option<InvalidCells>) {
        let mut column = Column::new(self.data_type);
        let mut invalid = None::<InvalidCells>;
        let column_rows = pieces.iter().map(|piece| piece.rows() as usize).sum();
        column.reserve(column_rows);
        let mut push = |column: &mut Column, text: Option<&str>| {
            let value = text.map_or(Ok(Value::Null), |text| read_cell(text, self.data_type)).unwrap_or_else(|_| {
                let first = || InvalidCells {
                    column: 0,
                    count: 0,
                    first_row: column.len() as u32,
                    first_text: text.unwrap_or_default().chars().take(60).collect(),
                };
                invalid.get_or_insert_with(first).count += 1;
                Value::Null
            });
            column.push(value);
        };
        let needs_casts = |cells: &Column| cells.data_type() != self.data_type && column_rows > 1;
        let cells =
            self.file_cells.as_ref().map(|cells| if needs_casts(cells) { cells.whole() } else { cells.clone() });
        for piece in pieces {
            match (piece, &cells) {
                (Piece::Typed(text), _) => push(&mut column, text.as_deref()),
                (Piece::File { count, .. }, None) => (0..*count).for_each(|_| column.push(Value::Null)),
                (&Piece::File { first, count }, Some(cells)) if cells.data_type() == self.data_type => {
                    column.extend_from(cells, first as usize..(first + count) as usize)
                }
                (&Piece::File { first, count }, Some(cells)) => {
                    (first..first + count).for_each(|row| match cells.get(row as usize) {
                        Value::String(text) => push(&mut column, Some(text)),
                        other => push(&mut column, other.text().as_deref()),
                    })
                }
            }
        }
        (column, invalid)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn recipe(pieces: &[Piece]) -> Recipe {
        Recipe { data_type: DataType::BigInt, file_cells: None, pieces: pieces.to_vec() }
    }

    #[test]
    fn one_edited_cell_of_a_file_is_found_and_no_other_change() {
        let file = |first, count| Piece::File { first, count };
        let typed = |text: &str| Piece::Typed(Some(text.into()));
        let whole = recipe(&[file(0, 9)]);
        let edited = recipe(&[file(0, 4), typed("7"), file(5, 4)]);
        assert!(edited.only_change(&whole) == Some((4, typed("7"))));
        assert!(whole.only_change(&edited) == Some((4, file(4, 1))));
        for other in [&[typed("1"), file(1, 7), typed("2")][..], &[file(0, 4), file(5, 4)], &[file(0, 9), typed("1")]] {
            assert!(recipe(other).only_change(&whole).is_none());
        }
    }
}
