//! Reads one record after another, counts the lines, and finds out how the file quotes.
//!
//! The first quote within a cell may come anywhere in a file. So a record that does not fit the way of quoting so far
//! is tried in the other ways before it is an error.

use joinlens_core::{Code, Error, Result};

use crate::Quotes;
use crate::record::{Dialect, Failure, Record, is_line_break};

const NOT_UTF8: &str = "is not UTF-8 like the rest. The file may be cut short, or mix two encodings";

pub(crate) struct Scanner {
    pub dialect: Dialect,
    /// Whether the text has shown itself to be UTF-8. Until then, bytes that are not mean another encoding.
    pub is_utf8: bool,
    /// Of the next record.
    pub line: u32,
    /// The first line whose quotes were taken for text.
    pub stray_quote_line: Option<u32>,
    guesses_quotes: bool,
    record: Record,
    other_reading: Record,
}

impl Scanner {
    pub fn new(dialect: Dialect, guesses_quotes: bool, line: u32) -> Self {
        Self {
            dialect,
            is_utf8: false,
            line,
            stray_quote_line: None,
            guesses_quotes,
            record: Record::default(),
            other_reading: Record::default(),
        }
    }

    /// The record that the bytes start with, and its length; `None` if it needs more bytes.
    ///
    /// `width` is how many fields are expected, or 0.
    pub fn next(&mut self, bytes: &[u8], at_end: bool, width: usize) -> Result<Option<(&Record, usize)>> {
        let mut outcome = self.record.read(bytes, self.dialect, at_end);
        let is_doubtful = match outcome {
            Ok(length) => (width > 0 && self.record.width() != width) || self.may_swallow_rows(&bytes[..length]),
            Err(Failure::BadQuote { .. }) => true,
            Err(Failure::Incomplete | Failure::NotUtf8 { .. }) => false,
        };
        if is_doubtful && self.guesses_quotes {
            let own_length = outcome.as_ref().ok().copied();
            if let Some(other) = self.read_otherwise(bytes, own_length, at_end, width) {
                std::mem::swap(&mut self.record, &mut self.other_reading);
                outcome = other;
            }
        }
        let error = |offset, position, problem| broken(self.line + line_breaks(&bytes[..offset]), position, problem);
        let length = match outcome {
            Ok(length) => length,
            Err(Failure::Incomplete) => return Ok(None),
            Err(Failure::NotUtf8 { .. }) if !self.is_utf8 => return Err(needs_reader()),
            Err(Failure::NotUtf8 { offset, position }) => return Err(error(offset, position, NOT_UTF8)),
            Err(Failure::BadQuote { offset, position }) => {
                return Err(error(offset, position, "has a quote that is not closed, or text after its closing quote"));
            }
        };
        self.is_utf8 = self.is_utf8 || !bytes[..length].is_ascii();
        self.record.line = self.line;
        self.line += line_breaks(&bytes[..length]);
        Ok(Some((&self.record, length)))
    }

    /// Much TSV has no quoting at all. Then a cell that starts with a quote runs on to the next quote, over the tabs and
    /// line breaks between. The sign is that each of those lines is a whole row.
    fn may_swallow_rows(&self, written: &[u8]) -> bool {
        let tabs = |line: &[u8]| line.iter().filter(|&&byte| byte == b'\t').count();
        let mut lines = written.split(|&byte| is_line_break(byte)).filter(|line| !line.is_empty());
        self.dialect.delimiter == b'\t'
            && self.record.cells().flatten().any(|cell| cell.contains('\t') && cell.contains(['\r', '\n']))
            && lines.all(|line| tabs(line) + 1 == self.record.width())
    }

    /// Reads the record into `other_reading`, if another way of quoting gives it the right width or might yet.
    fn read_otherwise(
        &mut self,
        bytes: &[u8],
        own_length: Option<usize>,
        at_end: bool,
        width: usize,
    ) -> Option<std::result::Result<usize, Failure>> {
        if own_length.is_some_and(|length| !bytes[..length].contains(&b'"')) {
            return None;
        }
        let escaping = if self.dialect.quotes == Quotes::Backslash { Quotes::Doubled } else { Quotes::Backslash };
        let unquoted = (self.dialect.delimiter == b'\t').then_some(Quotes::None);
        for quotes in [escaping].into_iter().chain(unquoted) {
            let length = match self.other_reading.read(bytes, Dialect { quotes, ..self.dialect }, at_end) {
                Ok(length) if width == 0 || self.other_reading.width() == width => length,
                Err(failure @ (Failure::Incomplete | Failure::NotUtf8 { .. })) => return Some(Err(failure)),
                _ => continue,
            };
            let is_quoted = |cell: &str| cell.len() > 1 && cell.starts_with('"') && cell.ends_with('"');
            match quotes {
                Quotes::Doubled | Quotes::Backslash if !has_backslash_quote(&bytes[..length]) => continue,
                Quotes::Doubled => {}
                Quotes::Backslash => self.dialect.quotes = quotes,
                // A line that quotes its first cell properly has a broken quote, not a stray one.
                Quotes::None if self.other_reading.trimmed().take(1).any(is_quoted) => continue,
                Quotes::None => self.stray_quote_line = self.stray_quote_line.or(Some(self.line)),
            }
            return Some(Ok(length));
        }
        None
    }
}

pub(crate) fn has_backslash_quote(bytes: &[u8]) -> bool {
    bytes.contains(&b'\\') && bytes.windows(2).any(|pair| pair == b"\\\"")
}

/// CRLF is one.
fn line_breaks(bytes: &[u8]) -> u32 {
    let ends_line = |&at: &usize| bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
    (0..bytes.len()).filter(ends_line).count() as u32
}

fn broken(line: u32, position: usize, problem: &str) -> Error {
    Error::new(Code::MalformedCsvRecord, format!("Line {line} {problem}.")).at(line, position as u32 + 1)
}

pub(crate) fn needs_reader() -> Error {
    Error::new(Code::NeedsReader, "This is not delimited UTF-8 text.")
}
