use std::sync::Arc;

use joinlens_core::{Code, Column, DataType, Error, Result, Table, Value};

use crate::digits::short_numbers;
use crate::fields::{Fields, needs_reader};
use crate::plain::Run;
use crate::records::{MAX_COLUMNS, Records, too_many_columns};
use crate::{Conversion, ImportOptions, ImportReport, Imported, infer_type, layout, respell, sniff};

/// The largest file. With the limit on cells, it keeps a table well inside wasm's 4 GiB.
pub const MAX_BYTES: u64 = 512 << 20;
/// How much is read before the layout is guessed.
const HEAD_BYTES: usize = 64 << 10;
const SHORT_RUN_BYTES: usize = 2 << 10;

/// Reads UTF-8 CSV with a header, a chunk at a time.
pub struct CsvReader {
    report: ImportReport,
    conversion: Option<Conversion>,
    head: Vec<u8>,
    fields: Option<Fields>,
    records: Records,
    /// Whether an option, a conversion or a byte order mark says that the file is UTF-8.
    declares_utf8: bool,
    /// Scratch space for a [`Run`].
    ends: Vec<u32>,
    unread: u64,
}

impl CsvReader {
    /// `bytes` is the size of the whole file, before any conversion.
    pub fn new(bytes: u64, options: ImportOptions, conversion: Option<Conversion>) -> Result<Self> {
        if bytes > MAX_BYTES {
            let message =
                format!("The file has {} MiB; the limit is {} MiB.", bytes.div_ceil(1 << 20), MAX_BYTES >> 20);
            return Err(Error::new(Code::LimitExceeded, message));
        }
        if options.delimiter.is_some_and(|mark| !mark.is_ascii() || matches!(mark, '"' | '\r' | '\n')) {
            return Err(Error::new(
                Code::InvalidArgument,
                "A delimiter is one ASCII character, not a quote or a line break.",
            ));
        }
        let declares_utf8 =
            conversion.is_some() || options.encoding.as_ref().is_some_and(|label| label.eq_ignore_ascii_case("UTF-8"));
        if !declares_utf8 && options.encoding.is_some() {
            return Err(needs_reader());
        }
        let report = ImportReport { options, ..ImportReport::default() };
        Ok(Self {
            report,
            conversion,
            head: Vec::new(),
            fields: None,
            records: Records::default(),
            declares_utf8,

            ends: Vec::new(),
            unread: bytes,
        })
    }

    /// Reads the next bytes of the file.
    pub fn push(&mut self, chunk: &[u8]) -> Result<()> {
        if self.fields.is_some() {
            return if chunk.is_empty() { Ok(()) } else { self.read_fields(chunk) };
        }
        self.head.extend_from_slice(chunk);
        if self.head.len() < HEAD_BYTES { Ok(()) } else { self.read_head() }
    }

    /// Ends the file.
    pub fn finish(mut self) -> Result<Imported> {
        if self.fields.is_none() {
            self.read_head()?;
        }
        self.read_fields(&[])?;
        let (mut report, conversion) = (self.report, self.conversion.unwrap_or_default());
        if self.records.empty_rows > 0 {
            report.notes.push(format!("Rows with no values are skipped: {}.", self.records.empty_rows));
        }
        let positions = self.records.used_positions();
        let (names, mut columns) = self.records.finish();
        match columns.len() {
            0 => {
                return Err(Error::new(
                    Code::MalformedCsvRecord,
                    "The file is empty. It needs at least a header line.",
                ));
            }
            width if width > MAX_COLUMNS => return Err(too_many_columns()),
            _ => {}
        }
        report.notes.extend_from_slice(&conversion.notes);
        report.offers.extend_from_slice(&conversion.offers);
        let read = |column: &Arc<Column>| {
            short_numbers(column)
                .map(Arc::new)
                .or_else(|| Some(column.clone()).filter(|column| column.data_type() != DataType::String))
        };
        let (written, mut values): (Vec<_>, Vec<_>) =
            columns.iter().map(|column| (Arc::downgrade(column), read(column))).unzip();
        let type_of = |at: usize| {
            conversion
                .declared_type(positions[at], &report.options)
                .or(values[at].as_ref().map(|values| values.data_type()))
                .unwrap_or_else(|| infer_type(columns[at].iter().filter_map(Value::as_str)))
        };
        let mut types: Vec<DataType> = (0..columns.len()).map(type_of).collect();
        if !conversion.has_typed_cells() {
            respell::respell(&names, &mut columns, &mut types, &mut report);
        }
        for (at, values) in values.iter_mut().enumerate() {
            values
                .take_if(|values| values.data_type() != types[at] || written[at].as_ptr() != Arc::as_ptr(&columns[at]));
        }
        Ok(Imported { texts: Table::new(names.into_iter().zip(columns))?, values, types, report })
    }

    /// An empty chunk ends the file.
    fn read_fields(&mut self, mut chunk: &[u8]) -> Result<()> {
        let Self { fields: Some(fields), records, ends, unread, .. } = self else { return Ok(()) };
        let at_end = chunk.is_empty();
        while at_end || !chunk.is_empty() {
            let mut taken = 0;
            if records.width() > 0 && fields.is_between_records() {
                let run = Run::read(chunk, fields.delimiter, records.width(), ends);
                records.take_run(&run)?;
                fields.skip_lines(run.rows());
                fields.is_utf8 = fields.is_utf8 || !chunk[..run.bytes()].is_ascii();
                taken = run.bytes();
            }
            if taken < SHORT_RUN_BYTES {
                // Where few records are ordinary, looking for them is rare too.
                let from = chunk
                    .len()
                    .min(taken + if taken > 0 || fields.is_between_records() { 4 * SHORT_RUN_BYTES } else { 0 });
                let end = chunk[from..].iter().position(|&byte| byte == b'\n').map_or(chunk.len(), |at| from + at + 1);
                fields.push(&chunk[taken..end], at_end, |field| records.take(field))?;
                taken = end;
            }
            (chunk, *unread) = (&chunk[taken..], unread.saturating_sub(taken as u64));
            records.note_progress(taken as u64, *unread);
            if at_end {
                break;
            }
        }
        Ok(())
    }

    fn read_head(&mut self) -> Result<()> {
        let head = std::mem::take(&mut self.head);
        let mut text = &head[..];
        while let Some(rest) = text.strip_prefix("\u{feff}".as_bytes()) {
            (text, self.declares_utf8) = (rest, true);
        }
        let start = &text[..text.len().min(HEAD_BYTES)];
        if self.conversion.is_none() && sniff::is_for_readers(start, self.declares_utf8, &self.report.options) {
            return Err(needs_reader());
        }

        let (conversion, options) = (self.conversion.clone().unwrap_or_default(), &mut self.report.options);
        let (is_declared, is_text) =
            (conversion.types.is_some(), conversion.types.is_none() && conversion.sheet.is_none());
        let given = ImportOptions { delimiter: if is_text { options.delimiter } else { Some(',') }, ..options.clone() };
        let (delimiter, line) = if is_declared { (b',', 1) } else { layout::find(start, &given) };
        options.delimiter = is_text.then_some(delimiter.into());
        options.encoding = is_text.then(|| conversion.encoding.unwrap_or_else(|| "UTF-8".to_owned()));
        options.header_line = (!is_declared).then_some(line);
        (options.sheet, self.report.sheets) = (conversion.sheet, conversion.sheets);
        let body = layout::from_line(text, line);
        if text[..text.len() - body.len()].iter().any(|byte| !b"\r\n\t ,;|".contains(byte)) {
            self.report.notes.push(format!("The header is line {line}; what stands above it is skipped."));
        }
        self.records.keeps_empty_rows = is_declared;
        let mut fields = Fields::new(delimiter, line);
        fields.is_utf8 = self.declares_utf8;
        self.fields = Some(fields);
        self.push(body)
    }
}
