//! One sheet's cells, and the CSV that they become.

mod unseen;

use std::ops::Range;

use calamine::DataRef;
use joinlens_core::{DataType, Result};
use joinlens_files::{
    Conversion, DecimalMark, ImportOptions, MAX_CELLS, MAX_COLUMNS, infer_type, read_cell, too_many_cells,
    too_many_columns, write_exact_field,
};

use super::cells::{self, Kind, Shown};
use super::layout::{Layout, Position};
use super::unreadable;
use crate::check_unpacked;
use crate::text::count_lines;

/// More than any program allows.
const MAX_ROW: u32 = 1 << 24;

#[derive(Clone)]
struct Cell {
    position: Position,
    kind: Kind,
    /// Within the sheet's `texts`.
    text: Range<u32>,
}

pub(super) struct Sheet {
    pub layout: Layout,
    /// Of a workbook that we wrote. It may have been edited since.
    pub own_types: Vec<DataType>,
    cells: Vec<Cell>,
    texts: String,
    is_first_edition: bool,
}

impl Sheet {
    pub fn new(options: &ImportOptions) -> Self {
        Self {
            layout: Layout::default(),
            own_types: Vec::new(),
            cells: Vec::new(),
            texts: String::new(),
            is_first_edition: options.is_first_edition(),
        }
    }

    pub fn cell_count(&self) -> usize {
        self.cells.len()
    }

    pub fn needs_layout(&self) -> bool {
        !self.is_first_edition
    }

    pub fn push_value(&mut self, position: Position, value: &DataRef<'_>, shown: Option<&Shown>) -> Result<()> {
        if self.is_first_edition {
            return self.push(position, Kind::Untyped, &cells::read_first_edition(value));
        }
        let (kind, text) = cells::read(value, shown);
        self.push(position, kind, &text)
    }

    pub fn push(&mut self, position: Position, kind: Kind, text: &str) -> Result<()> {
        // We write empty text as a blank cell, and NULL as none.
        if text.is_empty() && self.own_types.get(position.1 as usize) != Some(&DataType::String) {
            return Ok(());
        }
        if position.0 > MAX_ROW {
            return Err(unreadable("a cell lies outside the sheet"));
        }
        let start = self.texts.len();
        check_unpacked((start + text.len()) as u64)?;
        self.texts.push_str(text);
        self.cells.push(Cell { position, kind, text: start as u32..self.texts.len() as u32 });
        Ok(())
    }

    pub fn finish(mut self, options: &ImportOptions) -> Result<(String, Conversion)> {
        let mut conversion = Conversion::default();
        self.sort();
        if !self.is_first_edition {
            self.settle_merged(options.fill_merged, &mut conversion)?;
            let left_out = self.settle_hidden(options.hidden_columns, &mut conversion)?;
            self.name_gaps(&mut conversion.notes);
            for cell in &mut self.cells {
                cell.position.1 -= left_out.range(..cell.position.1).count() as u32;
            }
        }
        if !self.fits_own_types() {
            self.own_types.clear();
            self.cells.retain(|cell| !cell.text.is_empty());
        }
        let (text, last_text_lines) = self.write(options.decimal)?;
        if !self.own_types.is_empty() {
            conversion.types = Some(self.own_types.into_iter().map(Some).collect());
            return Ok((text, conversion));
        }
        // Naming a decimal mark or an order of dates asks for text cells to be read as they are in a text file.
        let reads_text = options.decimal.is_some() || options.dates.is_some();
        let is_typed = self.cells.iter().all(|cell| cell.kind != Kind::Untyped);
        conversion.last_text_lines = (is_typed && !reads_text).then_some(last_text_lines);
        Ok((text, conversion))
    }

    fn fits_own_types(&self) -> bool {
        let fits = |cell: &Cell| match self.own_types.get(cell.position.1 as usize) {
            None => false,
            Some(_) if cell.position.0 == 0 => true,
            Some(DataType::String) => cell.kind == Kind::Text || cell.text.is_empty(),
            Some(&data_type) => read_cell(self.text(cell), data_type).is_ok(),
        };
        self.row(0).len() == self.own_types.len() && self.cells.iter().all(fits)
    }

    /// Of two cells at one position, the later stays.
    fn sort(&mut self) {
        if !self.cells.is_sorted_by(|cell, next| cell.position < next.position) {
            self.cells.reverse();
            self.cells.sort_by_key(|cell| cell.position);
            self.cells.dedup_by_key(|cell| cell.position);
        }
    }

    fn text(&self, cell: &Cell) -> &str {
        &self.texts[cell.text.start as usize..cell.text.end as usize]
    }

    fn rows(&self) -> impl Iterator<Item = &[Cell]> + Clone {
        self.cells.chunk_by(|cell, next| cell.position.0 == next.position.0)
    }

    fn row(&self, row: u32) -> &[Cell] {
        let rest = &self.cells[self.cells.partition_point(|cell| cell.position.0 < row)..];
        &rest[..rest.partition_point(|cell| cell.position.0 == row)]
    }

    fn cell(&self, position: Position) -> Option<&Cell> {
        self.cells.get(self.cells.binary_search_by_key(&position, |cell| cell.position).ok()?)
    }

    fn last_column(&self) -> u32 {
        self.cells.iter().map(|cell| cell.position.1).max().unwrap_or(0)
    }

    /// One line for each row, so that lines keep the sheet's numbers; and [`Conversion::last_text_lines`].
    fn write(&self, decimal: Option<DecimalMark>) -> Result<(String, Vec<u32>)> {
        let last_column = self.last_column() as usize;
        if last_column >= MAX_COLUMNS {
            return Err(too_many_columns());
        }
        if self.rows().count().saturating_mul(last_column + 1) > MAX_CELLS {
            return Err(too_many_cells());
        }
        let mut csv = String::with_capacity(self.texts.len() + self.cells.len());
        let mut last_text_lines = vec![0; last_column + 1];
        let mut next_row = 0;
        let mut line = 1;
        for cells in self.rows() {
            let blank_rows = cells[0].position.0 - next_row;
            let blank_line = ",".repeat(self.own_types.len().saturating_sub(1)) + "\n";
            csv.extend(std::iter::repeat_n(&*blank_line, blank_rows as usize));
            next_row += blank_rows + 1;
            line += blank_rows;
            let start = csv.len();
            let mut at = 0;
            for cell in cells {
                let column = cell.position.1 as usize;
                let text = self.text(cell);
                csv.extend(std::iter::repeat_n(',', column - at));
                at = column;
                match cell.kind {
                    Kind::Error => {}
                    Kind::Number if decimal == Some(DecimalMark::Comma) => {
                        write_exact_field(&mut csv, &text.replace('.', ","));
                    }
                    Kind::Text | Kind::Number | Kind::Other | Kind::Untyped => write_exact_field(&mut csv, text),
                }
                if cell.kind == Kind::Text && infer_type([text].into_iter()) != DataType::String {
                    last_text_lines[column] = line;
                }
            }
            csv.extend(std::iter::repeat_n(',', last_column - at));
            csv.push('\n');
            line += count_lines(&csv[start..]);
            check_unpacked(csv.len() as u64)?;
        }
        Ok((csv, last_text_lines))
    }
}
