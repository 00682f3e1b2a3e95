//! Sheets to tables. A column is read again only if its own cells or type changed.

use std::rc::Rc;
use std::sync::Arc;

use joinlens_core::{Code, Column, DataType, Error, Result, Table, Value};
use joinlens_files::read_cell;
use joinlens_scenario::{Cell, Sheet};

use super::Misfits;

#[derive(Default)]
pub(super) struct Builder {
    columns: Vec<Rc<BuiltColumn>>,
}

#[derive(Clone)]
pub(super) struct BuiltSheet {
    pub table: Table,
    pub misfits: Vec<Misfits>,
}

struct BuiltColumn {
    recipe: Recipe,
    column: Arc<Column>,
    misfits: Option<Misfits>,
}

/// Everything that a column's values depend on.
struct Recipe {
    data_type: DataType,
    file_texts: Option<Arc<Column>>,
    pieces: Vec<Piece>,
}

#[derive(PartialEq)]
enum Piece {
    Typed(Option<Rc<str>>),
    File { first: u32, count: u32 },
}

impl Builder {
    /// Each sheet comes with the text of its file, if it has one.
    pub fn build(&mut self, sheets: &[(&Sheet, Option<&Table>)]) -> Result<Vec<BuiltSheet>> {
        let mut used = Vec::new();
        let tables = sheets.iter().map(|&(sheet, file)| {
            let first = used.len();
            for position in 0..sheet.columns.len() {
                let recipe = Recipe::new(sheet, position, file)?;
                let known = used.iter().chain(&self.columns).find(|built| built.recipe.is_same(&recipe)).cloned();
                used.push(known.unwrap_or_else(|| Rc::new(recipe.build())));
            }
            let built = &used[first..];
            let misfits =
                (0..).zip(built).filter_map(|(column, built)| Some(Misfits { column, ..built.misfits.clone()? }));
            let columns = sheet.columns.iter().zip(built).map(|(column, built)| (&column.name, built.column.clone()));
            Ok(BuiltSheet { table: Table::new(columns)?, misfits: misfits.collect() })
        });
        let tables = tables.collect();
        self.columns = used;
        tables
    }
}

impl Recipe {
    fn new(sheet: &Sheet, position: usize, file: Option<&Table>) -> Result<Self> {
        let changed =
            || Error::new(Code::FileChanged, format!("The file behind {} has changed. Open it again.", sheet.name));
        let column = &sheet.columns[position];
        let file_texts = match (column.file_column, file) {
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
        Ok(Self { data_type: column.data_type, file_texts, pieces })
    }

    fn is_same(&self, other: &Self) -> bool {
        self.data_type == other.data_type
            && self.file_texts.as_ref().map(Arc::as_ptr) == other.file_texts.as_ref().map(Arc::as_ptr)
            && self.pieces == other.pieces
    }

    fn build(self) -> BuiltColumn {
        if let Some(texts) = self.file_texts.clone().filter(|texts| texts.data_type() == self.data_type)
            && self.pieces == [Piece::File { first: 0, count: texts.len() as u32 }]
        {
            return BuiltColumn { recipe: self, column: texts, misfits: None };
        }
        let (mut column, mut misfits) = (Column::new(self.data_type), None::<Misfits>);
        let length = |piece: &Piece| if let Piece::File { count, .. } = piece { *count as usize } else { 1 };
        column.reserve(self.pieces.iter().map(length).sum());
        let mut push = |column: &mut Column, text: Option<&str>| {
            let value = text.map_or(Ok(Value::Null), |text| read_cell(text, self.data_type)).unwrap_or_else(|_| {
                let first = || Misfits {
                    column: 0,
                    count: 0,
                    first_row: column.len() as u32,
                    first_text: text.unwrap_or_default().chars().take(60).collect(),
                };
                misfits.get_or_insert_with(first).count += 1;
                Value::Null
            });
            column.push(value);
        };
        for piece in &self.pieces {
            match (piece, &self.file_texts) {
                (Piece::Typed(text), _) => push(&mut column, text.as_deref()),
                (Piece::File { count, .. }, None) => (0..*count).for_each(|_| column.push(Value::Null)),
                (&Piece::File { first, count }, Some(texts)) if texts.data_type() == self.data_type => {
                    column.extend_from(texts, first as usize..(first + count) as usize)
                }
                (&Piece::File { first, count }, Some(texts)) => {
                    (first..first + count).for_each(|row| match texts.get(row as usize) {
                        Value::String(text) => push(&mut column, Some(text)),
                        other => push(&mut column, other.text().as_deref()),
                    })
                }
            }
        }
        BuiltColumn { recipe: self, column: Arc::new(column), misfits }
    }
}
