//! Collects a file's fields into columns.

use std::sync::Arc;

use hashbrown::HashSet;
use joinlens_core::{Code, Column, Error, Result};

use crate::fields::{Field, broken};
use crate::growing::Growing;
use crate::plain::Run;

/// The most columns in a table.
pub const MAX_COLUMNS: usize = 1000;
pub const MAX_CELLS: usize = 100_000_000;

#[derive(Default)]
pub(crate) struct Records {
    /// Whether a row of only empty cells is a row.
    pub keeps_empty_rows: bool,
    pub empty_rows: usize,
    header: Vec<Option<String>>,
    /// Empty until the header has been read.
    columns: Vec<Growing>,
    cells: usize,
    /// The record's empty fields so far, while it has no other. They wait, in case it is blank.
    waiting: Vec<Option<String>>,
    has_content: bool,
    is_too_wide: bool,
    bytes_read: u64,
    has_room: bool,
    numbers: Vec<i64>,
}

impl Records {
    /// 0 until the header has been read.
    pub fn width(&self) -> usize {
        self.columns.len()
    }

    pub fn take_run(&mut self, run: &Run<'_>) -> Result<()> {
        self.cells += run.rows() * self.width();
        if self.cells > MAX_CELLS {
            return Err(too_many_cells());
        }
        self.columns
            .iter_mut()
            .enumerate()
            .for_each(|(position, column)| column.extend(run, position, &mut self.numbers));
        Ok(())
    }

    /// After a thirtieth of the file, it makes room for the rest.
    pub fn note_progress(&mut self, read: u64, unread: u64) {
        self.bytes_read += read;
        if !self.has_room && self.bytes_read * 30 > unread && self.cells > 0 {
            let times = (1.02 * unread as f64 / self.bytes_read as f64).min(MAX_CELLS as f64 / self.cells as f64);
            self.columns.iter_mut().for_each(|column| column.expect(times));
            self.has_room = true;
        }
    }

    pub fn take(&mut self, field: Field<'_>) -> Result<()> {
        if self.columns.is_empty() {
            return self.take_header(field);
        }
        let (width, found) = (self.columns.len(), field.position + 1);
        if field.position == 0 {
            self.has_content = self.keeps_empty_rows || width == 1;
            self.is_too_wide = false;
        }
        let is_blank = field.text.is_none_or(|text| text.trim_ascii().is_empty());
        if !self.has_content && is_blank {
            self.waiting.extend((found <= width).then(|| field.text.map(str::to_owned)));
            if field.ends_record {
                self.empty_rows += usize::from(found > 1);
                self.waiting.clear();
            }
            return Ok(());
        }
        self.has_content = true;
        self.is_too_wide |= found > width && !is_blank;
        if field.ends_record && (found < width || self.is_too_wide) {
            let fields = if found == 1 { "field" } else { "fields" };
            return Err(broken(
                field.line,
                width.min(found),
                &format!("has {found} {fields}, but the header has {width}"),
            ));
        }
        // With one column, an empty line is how a NULL is written.
        let nulls = if width == 1 { field.blank_lines as usize } else { 0 };
        self.cells += nulls + self.waiting.len() + 1;
        if self.cells > MAX_CELLS {
            return Err(too_many_cells());
        }
        for (column, text) in self.columns.iter_mut().zip(self.waiting.drain(..)) {
            column.push(text.as_deref());
        }
        if let Some(column) = self.columns.get_mut(field.position) {
            (0..nulls).for_each(|_| column.push(None));
            column.push(field.text);
        }
        Ok(())
    }

    fn take_header(&mut self, field: Field<'_>) -> Result<()> {
        if field.position >= MAX_COLUMNS && (field.text.is_some() || field.position > MAX_COLUMNS) {
            return Err(too_many_columns());
        }
        self.header.push(field.text.map(str::to_owned));
        if field.ends_record {
            self.columns = vec![Growing::new(); self.header.len()];
        }
        Ok(())
    }

    /// Where in a record the columns stand that have a name or a value.
    pub fn used_positions(&self) -> Vec<usize> {
        (0..self.width()).filter(|&at| self.header[at].is_some() || self.columns[at].has_values()).collect()
    }

    /// The names and the columns that are used.
    pub fn finish(self) -> (Vec<String>, Vec<Arc<Column>>) {
        let used = self.used_positions();
        let all = self.header.into_iter().zip(self.columns).enumerate();
        let (header, columns): (Vec<_>, Vec<_>) = all.filter(|(at, _)| used.contains(at)).map(|(_, pair)| pair).unzip();
        (column_names(&header), columns.into_iter().map(|column| Arc::new(column.finish())).collect())
    }
}

pub fn too_many_cells() -> Error {
    Error::new(
        Code::LimitExceeded,
        format!("The file has more than {} million cells, which is the limit.", MAX_CELLS / 1_000_000),
    )
}

pub fn too_many_columns() -> Error {
    Error::new(Code::LimitExceeded, format!("The file has more than {MAX_COLUMNS} columns, which is the limit."))
}

/// Header cells as names that can be told apart: trimmed, `_c2` for an empty one, `id_2` for a second `id`.
pub fn column_names(header: &[Option<String>]) -> Vec<String> {
    let trimmed = header.iter().map(|cell| cell.as_deref().unwrap_or_default().trim());
    let written: HashSet<String> = trimmed.clone().map(str::to_lowercase).collect();
    let mut taken = HashSet::new();
    let name = |(position, cell): (usize, &str)| {
        let base = if cell.is_empty() { format!("_c{position}") } else { cell.to_owned() };
        let (mut name, mut copy) = (base.clone(), 1);
        while (name != cell && written.contains(&name.to_lowercase())) || !taken.insert(name.to_lowercase()) {
            copy += 1;
            name = format!("{base}_{copy}");
        }
        name
    };
    trimmed.enumerate().map(name).collect()
}
