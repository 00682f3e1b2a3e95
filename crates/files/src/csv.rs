use std::sync::Arc;

use hashbrown::HashSet;
use joinlens_core::{Column, DataType, Error, Result, Table, Value};

use crate::fields::{Field, Fields, broken};

/// The largest file. With the limit on cells, it keeps a table well inside wasm's 4 GiB.
pub const MAX_BYTES: u64 = 512 << 20;
/// The most columns in a table.
pub const MAX_COLUMNS: usize = 1000;
const MAX_CELLS: usize = 100_000_000;
/// How much is read before the delimiter is chosen.
const HEAD_BYTES: usize = 64 << 10;

/// A file that has been read.
pub struct CsvFile {
    /// Every cell as text, or NULL.
    pub texts: Table,
    /// The delimiter that was given or found.
    pub delimiter: char,
}

/// Reads UTF-8 CSV with a header, a chunk at a time.
pub struct CsvReader {
    delimiter: Option<u8>,
    head: Vec<u8>,
    fields: Option<Fields>,
    records: Records,
}

impl CsvReader {
    /// `bytes` is the size of the whole file. With no delimiter given, the header line decides.
    pub fn new(bytes: u64, delimiter: Option<char>) -> Result<Self> {
        if bytes > MAX_BYTES {
            let message =
                format!("The file has {} MiB; the limit is {} MiB.", bytes.div_ceil(1 << 20), MAX_BYTES >> 20);
            return Err(Error::new("LIMIT_EXCEEDED", message));
        }
        if delimiter.is_some_and(|mark| !mark.is_ascii() || matches!(mark, '"' | '\r' | '\n')) {
            return Err(Error::new(
                "INVALID_ARGUMENT",
                "A delimiter is one ASCII character, not a quote or a line break.",
            ));
        }
        Ok(Self {
            delimiter: delimiter.map(|mark| mark as u8),
            head: Vec::new(),
            fields: None,
            records: Records::default(),
        })
    }

    /// Reads the next bytes of the file.
    pub fn push(&mut self, chunk: &[u8]) -> Result<()> {
        match &mut self.fields {
            Some(_) if chunk.is_empty() => Ok(()),
            Some(fields) => fields.push(chunk, |field| self.records.take(field)),
            None => {
                self.head.extend_from_slice(chunk);
                if self.head.len() < HEAD_BYTES { Ok(()) } else { self.read_head() }
            }
        }
    }

    /// Ends the file.
    pub fn finish(mut self) -> Result<CsvFile> {
        if self.fields.is_none() {
            self.read_head()?;
        }
        if let Some(fields) = &mut self.fields {
            fields.push(&[], |field| self.records.take(field))?;
        }
        let Records { header, columns, .. } = self.records;
        if columns.is_empty() {
            return Err(Error::new("MALFORMED_CSV_RECORD", "The file is empty. It needs at least a header line."));
        }
        let columns = columns.into_iter().map(|mut column| {
            column.shrink_to_fit();
            Arc::new(column)
        });
        let texts = Table::new(column_names(&header).into_iter().zip(columns))?;
        Ok(CsvFile { texts, delimiter: self.delimiter.unwrap_or(b',').into() })
    }

    fn read_head(&mut self) -> Result<()> {
        let head = std::mem::take(&mut self.head);
        refuse_other_formats(&head)?;
        let mut text = &head[..];
        while let Some(rest) = text.strip_prefix("\u{feff}".as_bytes()) {
            text = rest;
        }
        self.fields = Some(Fields::new(*self.delimiter.get_or_insert_with(|| header_delimiter(text))));
        self.push(text)
    }
}

fn refuse_other_formats(head: &[u8]) -> Result<()> {
    let format = match head {
        [b'P', b'K', 3, 4, ..] => "a workbook or a zip archive",
        [b'P', b'A', b'R', b'1', 0x15, ..] => "a Parquet file",
        [0x1f, 0x8b, ..] => "a gzip archive",
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => "UTF-16 text",
        _ if head.iter().take(1024).any(|&byte| byte == 0) => "a binary file",
        _ => return Ok(()),
    };
    Err(Error::new(
        "UNSUPPORTED",
        format!("This is {format}. JoinLens reads UTF-8 CSV: save the table as “CSV UTF-8”."),
    ))
}

/// The commonest delimiter outside quotes in the first line; the comma among equals.
fn header_delimiter(text: &[u8]) -> u8 {
    let unquoted = text.split(|&byte| byte == b'"').step_by(2).flatten();
    let is_break = |byte: &&u8| matches!(byte, b'\r' | b'\n');
    let skipped = text.iter().take_while(is_break).count();
    let header = unquoted.skip(skipped).take_while(|byte| !is_break(byte));
    let count = |mark: &u8| header.clone().filter(|&byte| byte == mark).count();
    [b'|', b';', b'\t', b','].into_iter().max_by_key(count).unwrap_or(b',')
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

#[derive(Default)]
struct Records {
    header: Vec<Option<String>>,
    /// Empty until the header has been read.
    columns: Vec<Column>,
    cells: usize,
}

impl Records {
    fn take(&mut self, field: Field<'_>) -> Result<()> {
        if self.columns.is_empty() {
            return self.take_header(field);
        }
        let (width, found) = (self.columns.len(), field.position + 1);
        if field.ends_record && found != width {
            if found == 1 && field.text.is_none_or(|text| text.trim_ascii().is_empty()) {
                return Ok(());
            }
            let fields = if found == 1 { "field" } else { "fields" };
            let problem = format!("has {found} {fields}, but the header has {width}");
            return Err(broken(field.line, width.min(found), &problem));
        }
        // With one column, an empty line is how a NULL is written.
        let nulls = if width == 1 { field.blank_lines as usize } else { 0 };
        self.cells += nulls + 1;
        if self.cells > MAX_CELLS {
            let message =
                format!("The file has more than {} million cells, which is the limit.", MAX_CELLS / 1_000_000);
            return Err(Error::new("LIMIT_EXCEEDED", message));
        }
        if let Some(column) = self.columns.get_mut(field.position) {
            (0..nulls).for_each(|_| column.push(Value::Null));
            column.push(field.text.map_or(Value::Null, Value::String));
        }
        Ok(())
    }

    fn take_header(&mut self, field: Field<'_>) -> Result<()> {
        if field.position == MAX_COLUMNS {
            let message = format!("The file has more than {MAX_COLUMNS} columns, which is the limit.");
            return Err(Error::new("LIMIT_EXCEEDED", message));
        }
        self.header.push(field.text.map(str::to_owned));
        if field.ends_record {
            self.columns = vec![Column::new(DataType::String); self.header.len()];
        }
        Ok(())
    }
}
