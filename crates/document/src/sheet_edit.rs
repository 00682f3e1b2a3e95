use std::rc::Rc;

use joinlens_core::{Code, DataType, Error, Result};
use joinlens_files::{MAX_COLUMNS, infer_type};

use crate::{Cell, Run, Sheet, SheetColumn};

/// Typed cells are read again on the page's own thread at each keystroke, and autosaved as text.
pub(crate) const MAX_TYPED_CELLS: usize = 100_000;

/// Rows of cells; `None` is NULL.
pub type Block = Vec<Vec<Option<String>>>;

/// A change to one table. One that points outside the table changes nothing.
#[derive(Debug, Clone, PartialEq)]
pub enum SheetEdit {
    SetCell {
        row: u32,
        column: usize,
        text: Option<String>,
    },
    /// Writes a block with its corner here, adding the rows and columns that it needs.
    Paste {
        row: u32,
        column: usize,
        block: Block,
    },
    AddRow,
    DuplicateRow(u32),
    DeleteRow(u32),
    AddColumn,
    RenameColumn(usize, String),
    RetypeColumn(usize, DataType),
    DeleteColumn(usize),
}

impl Sheet {
    pub(crate) fn apply(&mut self, edit: &SheetEdit) -> Result<()> {
        let height = self.row_count();
        let width = self.columns.len();
        match *edit {
            SheetEdit::SetCell { row, column, ref text } if row < height && column < width => {
                self.write(row, column, &[vec![text.clone()]]);
            }
            SheetEdit::Paste { row, column, ref block } if row <= height && column < width => {
                self.paste(row, column, block)?;
            }
            SheetEdit::AddRow => self.write(height, 0, &[vec![]]),
            SheetEdit::DuplicateRow(row) if row < height => {
                let at = self.isolate(row, 1);
                self.rows.insert(at, self.rows[at].clone());
            }
            SheetEdit::DeleteRow(row) if row < height => {
                let at = self.isolate(row, 1);
                self.rows.remove(at);
            }
            SheetEdit::AddColumn => self.widen(width + 1, |_| DataType::String)?,
            SheetEdit::RenameColumn(column, ref name) if column < width => {
                check_name(name, self.column_named(name).is_some_and(|other| other != column), "column")?;
                self.columns[column].name = name.clone();
            }
            SheetEdit::RetypeColumn(column, data_type) if column < width => self.columns[column].data_type = data_type,
            SheetEdit::DeleteColumn(column) if column < width && width > 1 => {
                self.columns.remove(column);
                self.rows.iter_mut().filter_map(Run::cells_mut).for_each(|cells| drop(cells.remove(column)));
            }
            _ => {}
        }
        if !self.rows.is_empty() {
            self.left_out = None;
            self.original = None;
        }
        check_typed_size(self.typed_rows(), self.columns.len())
    }

    pub(crate) fn typed_rows(&self) -> usize {
        self.rows.iter().filter(|run| !matches!(run, Run::File { .. })).count()
    }

    fn paste(&mut self, row: u32, column: usize, mut block: &[Vec<Option<String>>]) -> Result<()> {
        // A block copied with this table's own header.
        if let [first, rest @ ..] = block
            && first.len() > 1
            && (column..)
                .zip(first)
                .all(|(at, cell)| cell.as_deref().and_then(|name| self.column_named(name)) == Some(at))
        {
            block = rest;
        }
        let width = column + block.iter().map(Vec::len).max().unwrap_or(0);
        check_typed_size(block.len(), width.max(self.columns.len()))?;
        self.widen(width, |at| infer_type(block.iter().filter_map(|cells| cells.get(at - column)?.as_deref())))?;
        self.write(row, column, block);
        Ok(())
    }

    fn widen(&mut self, width: usize, type_at: impl Fn(usize) -> DataType) -> Result<()> {
        if width > MAX_COLUMNS {
            return Err(Error::new(Code::LimitExceeded, format!("A table has at most {MAX_COLUMNS} columns.")));
        }
        for at in self.columns.len()..width {
            let name =
                (at + 1..).map(|number| format!("column{number}")).find(|name| self.column_named(name).is_none());
            self.columns.push(SheetColumn {
                name: name.unwrap_or_default(),
                data_type: type_at(at),
                file_column: None,
            });
            self.rows.iter_mut().filter_map(Run::cells_mut).for_each(|cells| cells.push(Cell::Null));
        }
        Ok(())
    }

    fn write(&mut self, row: u32, column: usize, block: &[Vec<Option<String>>]) {
        let width = self.columns.len();
        let first = self.isolate(row, block.len() as u32);
        for (at, texts) in (first..).zip(block) {
            match self.rows.get(at) {
                None => self.rows.push(Run::Typed(Rc::new(vec![Cell::Null; width]))),
                Some(&Run::File { file_row, .. }) => {
                    self.rows[at] = Run::Edited { file_row, cells: Rc::new(vec![Cell::FromFile {}; width]) };
                }
                Some(_) => {}
            }
            for (cell, text) in self.rows[at].cells_mut().into_iter().flatten().skip(column).zip(texts) {
                *cell = text.as_deref().into();
            }
        }
    }

    /// Gives each of `count` rows from `first` on a run of its own, and returns the first one's place.
    fn isolate(&mut self, first: u32, count: u32) -> usize {
        let mut runs = Vec::with_capacity(self.rows.len() + 2);
        let mut start = 0;
        let mut place = None;
        for run in self.rows.drain(..) {
            let length = run.count();
            let [from, to] = [first, first + count].map(|row| row.saturating_sub(start).min(length));
            if from < to {
                place.get_or_insert(runs.len() + usize::from(from > 0));
            }
            if let Run::File { file_row, .. } = run {
                let pieces = [(0, from)].into_iter().chain((from..to).map(|row| (row, 1))).chain([(to, length - to)]);
                let piece = |(offset, count)| (count > 0).then_some(Run::File { file_row: file_row + offset, count });
                runs.extend(pieces.filter_map(piece));
            } else {
                runs.push(run);
            }
            start += length;
        }
        self.rows = runs;
        place.unwrap_or(self.rows.len())
    }
}

fn check_typed_size(rows: usize, columns: usize) -> Result<()> {
    if rows.saturating_mul(columns) <= MAX_TYPED_CELLS {
        return Ok(());
    }
    let message = "A table holds at most 100,000 typed or pasted cells. Save it as CSV and open the file.";
    Err(Error::new(Code::LimitExceeded, message))
}

pub(crate) fn check_name(name: &str, taken: bool, what: &str) -> Result<()> {
    match (name.trim().is_empty(), taken) {
        (true, _) => Err(Error::new(Code::InvalidName, format!("A {what} needs a name."))),
        (_, true) => Err(Error::new(Code::InvalidName, format!("Another {what} is named “{name}”."))),
        _ => Ok(()),
    }
}
