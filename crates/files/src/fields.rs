//! Splits delimited text into fields. `csv_core` forgives everything; this adds the places and the complaints.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};
use joinlens_core::{Code, Error, Result};

const NOT_UTF8: &str = "is not UTF-8 like the rest. The file may be cut short, or mix two encodings";

pub(crate) struct Field<'a> {
    /// `None` for an empty field without quotes.
    pub text: Option<&'a str>,
    /// The field's place in its record, from 0.
    pub position: usize,
    pub ends_record: bool,
    /// Where the record starts, from 1.
    pub line: u32,
    /// Empty lines just before this field.
    pub blank_lines: u32,
}

pub(crate) struct Fields {
    pub delimiter: u8,
    /// Whether the text has shown itself to be UTF-8. Until then, bytes that are not mean another encoding.
    pub is_utf8: bool,
    reader: Reader,
    /// The bytes of a field that began in an earlier chunk.
    carried: Vec<u8>,
    text: Vec<u8>,
    text_len: usize,
    position: usize,
    record_line: u32,
    lines: LineCounter,
}

impl Fields {
    pub fn new(delimiter: u8, line: u32) -> Self {
        Self {
            delimiter,
            is_utf8: false,
            reader: ReaderBuilder::new().delimiter(delimiter).build(),
            carried: Vec::new(),
            text: vec![0; 1024],
            text_len: 0,
            position: 0,
            record_line: line,
            lines: LineCounter { line, after_carriage_return: false },
        }
    }

    /// Whether all that it was given is whole lines, with no blank one at their end.
    pub fn is_between_records(&self) -> bool {
        self.position == 0 && self.carried == if self.lines.after_carriage_return { &b"\n"[..] } else { b"" }
    }

    /// Between records: counts lines that were read in another way.
    pub fn skip_lines(&mut self, lines: usize) {
        self.lines.advance(&std::mem::take(&mut self.carried));
        self.lines.line += lines as u32;
    }

    /// Hands over each field that ends in this chunk. At the end of the input, the chunk is empty.
    pub fn push(
        &mut self,
        mut chunk: &[u8],
        at_end: bool,
        mut take: impl FnMut(Field<'_>) -> Result<()>,
    ) -> Result<()> {
        while at_end || !chunk.is_empty() {
            let (result, read, written) = self.reader.read_field(chunk, &mut self.text[self.text_len..]);
            let raw;
            (raw, chunk) = chunk.split_at(read);
            self.text_len += written;
            match result {
                ReadFieldResult::End => break,
                ReadFieldResult::InputEmpty => self.carried.extend_from_slice(raw),
                ReadFieldResult::OutputFull => {
                    self.carried.extend_from_slice(raw);
                    self.text.resize(self.text.len() * 2, 0);
                }
                ReadFieldResult::Field { record_end } if self.carried.is_empty() => {
                    take(self.field(raw, record_end, at_end)?)?;
                }
                ReadFieldResult::Field { record_end } => {
                    let mut whole = std::mem::take(&mut self.carried);
                    whole.extend_from_slice(raw);
                    take(self.field(&whole, record_end, at_end)?)?;
                }
            }
        }
        Ok(())
    }

    /// `raw` is the field as written, with the line breaks before it and the byte that ended it.
    fn field(&mut self, mut raw: &[u8], ends_record: bool, at_end: bool) -> Result<Field<'_>> {
        let (position, line_before) = (self.position, self.lines.line);
        if position == 0 {
            let breaks;
            (breaks, raw) = raw.split_at(raw.iter().take_while(|byte| matches!(byte, b'\r' | b'\n')).count());
            self.lines.advance(breaks);
            self.record_line = self.lines.line;
        }
        let line = self.lines.line;
        let broken = |problem: &str| broken(line, position, problem);
        self.lines.advance(raw);
        self.position = if ends_record { 0 } else { position + 1 };

        let text = &self.text[..std::mem::take(&mut self.text_len)];
        let text = str::from_utf8(text).map_err(|_| if self.is_utf8 { broken(NOT_UTF8) } else { needs_reader() })?;
        self.is_utf8 = self.is_utf8 || !text.is_ascii();
        let written = &raw[..raw.len().saturating_sub(usize::from(!at_end))];
        let quoted = written.starts_with(b"\"");
        if quoted && !is_well_quoted(written, text) {
            return Err(broken("has a quote that is not closed, or text after its closing quote"));
        }
        Ok(Field {
            text: (quoted || !text.is_empty()).then_some(text),
            position,
            ends_record,
            line: self.record_line,
            blank_lines: line - line_before,
        })
    }
}

/// Quoting adds a quote at each end, doubles those inside, and does nothing else.
fn is_well_quoted(written: &[u8], text: &str) -> bool {
    let inner_quotes = text.bytes().filter(|&byte| byte == b'"').count();
    written.ends_with(b"\"") && written.len() == text.len() + inner_quotes + 2
}

pub(crate) fn broken(line: u32, position: usize, problem: &str) -> Error {
    Error::new(Code::MalformedCsvRecord, format!("Line {line} {problem}.")).at(line, position as u32 + 1)
}

pub(crate) fn needs_reader() -> Error {
    Error::new(Code::NeedsReader, "This is not delimited UTF-8 text.")
}

struct LineCounter {
    line: u32,
    after_carriage_return: bool,
}

impl LineCounter {
    fn advance(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.line += u32::from(byte == b'\r' || (byte == b'\n' && !self.after_carriage_return));
            self.after_carriage_return = byte == b'\r';
        }
    }
}
