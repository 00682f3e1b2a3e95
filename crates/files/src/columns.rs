//! A file's columns once all its lines are read, before they have types.

use hashbrown::HashSet;
use joinlens_core::{Code, Column, Error, Result, Value};

use crate::growing::Growing;
use crate::{MAX_COLUMNS, too_many_columns};

pub(crate) struct FileColumn {
    /// Where it stands in a line.
    pub position: usize,
    /// Its cell in the header.
    pub heading: Option<String>,
    /// Text, or whole numbers that print as they were written.
    pub cells: Column,
}

pub(crate) struct Columns(pub Vec<FileColumn>);

impl Columns {
    /// Leaves out those that have neither a name nor a value.
    pub fn new(header: Vec<Option<String>>, columns: Vec<Growing>) -> Result<Self> {
        let all = header.into_iter().zip(columns).enumerate();
        let used: Vec<FileColumn> = all
            .filter(|(_, (heading, cells))| heading.is_some() || cells.has_values())
            .map(|(position, (heading, cells))| FileColumn { position, heading, cells: cells.finish() })
            .collect();
        match used.len() {
            0 => Err(Error::new(Code::MalformedCsvRecord, "The file is empty. It needs at least a header line.")),
            width if width > MAX_COLUMNS => Err(too_many_columns()),
            _ => Ok(Self(used)),
        }
    }

    pub fn rows(&self) -> usize {
        self.0[0].cells.len()
    }

    /// `rows` are in order.
    pub fn remove_rows(&mut self, rows: &[usize]) {
        let count = self.rows();
        for FileColumn { cells, .. } in &mut self.0 {
            let mut kept = Column::new(cells.data_type());
            kept.reserve(count - rows.len());
            kept.reserve_text(cells.text_parts().map_or(0, |(text, _)| text.len()));
            let mut start = 0;
            for &end in rows.iter().chain([&count]) {
                kept.extend_from(cells, start..end);
                start = end + 1;
            }
            *cells = kept;
        }
    }

    /// Drops R's row names if they only count the rows, and says what became of them.
    pub fn settle_row_names(&mut self) -> String {
        let counts_rows = self.0[0].cells.iter().zip(1..).all(|(cell, number)| cell == Value::BigInt(number));
        if counts_rows && self.0[0].position == 0 && self.0.len() > 1 {
            self.0.remove(0);
            "The row numbers at the start of each line are left out.".to_owned()
        } else {
            "The header has no name for the first field, as R writes row names. That column is _c0.".to_owned()
        }
    }

    pub fn names(&self) -> Vec<String> {
        column_names(&self.0.iter().map(|column| column.heading.clone()).collect::<Vec<_>>())
    }
}

/// Header cells as names that can be told apart: trimmed, `_c2` for an empty one, `id_2` for a second `id`.
pub(crate) fn column_names(header: &[Option<String>]) -> Vec<String> {
    let trimmed = header.iter().map(|cell| cell.as_deref().unwrap_or_default().trim());
    let written: HashSet<String> = trimmed.clone().map(str::to_lowercase).collect();
    let mut taken = HashSet::new();
    let name = |(position, cell): (usize, &str)| {
        let base = if cell.is_empty() { format!("_c{position}") } else { cell.to_owned() };
        let mut name = base.clone();
        let mut copy = 1;
        while (name != cell && written.contains(&name.to_lowercase())) || !taken.insert(name.to_lowercase()) {
            copy += 1;
            name = format!("{base}_{copy}");
        }
        name
    };
    trimmed.enumerate().map(name).collect()
}

/// The cells of a text column, with the empty string for NULL; none for any other column.
pub(crate) fn texts(column: &Column) -> impl Iterator<Item = &str> + Clone {
    let (text, ends) = column.text_parts().unwrap_or_default();
    ends.iter().scan(0, move |start, &end| Some(&text[std::mem::replace(start, end)..end]))
}

/// Whether any byte in a text column passes the test. It is far faster than a look at each cell.
pub(crate) fn has_byte(column: &Column, test: impl Fn(u8) -> bool) -> bool {
    let (text, _) = column.text_parts().unwrap_or_default();
    text.as_bytes().chunks(4096).any(|chunk| chunk.iter().fold(false, |found, &byte| found | test(byte)))
}

/// A text column with each cell that is not NULL replaced.
pub(crate) fn replaced<'a>(column: &'a Column, mut replace: impl FnMut(&'a str) -> Option<&'a str>) -> Column {
    let mut new = Column::new(column.data_type());
    new.reserve(column.len());
    new.reserve_text(column.text_parts().map_or(0, |(text, _)| text.len()));
    for cell in column.iter() {
        new.push(cell.as_str().and_then(&mut replace).map_or(Value::Null, Value::String));
    }
    new
}
