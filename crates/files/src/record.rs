//! Cuts one record out of delimited text, under one way of quoting.
//!
//! CSV libraries settle on one way before they start, and forgive what does not fit it. Here a record that does not
//! fit says so, and [`Scanner`](crate::scanner::Scanner) tries another way.

use std::ops::Range;

use crate::{MAX_COLUMNS, Quotes};

/// How a file writes its fields.
#[derive(Clone, Copy)]
pub(crate) struct Dialect {
    pub delimiter: u8,
    pub quotes: Quotes,
    pub spaces: Spaces,
}

/// What the spaces at the start of a field are.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Spaces {
    Text,
    /// Padding if a quoted cell follows, and otherwise text.
    PaddingBeforeQuotes,
    Padding,
}

#[derive(Clone)]
struct Field {
    text: Range<usize>,
    is_quoted: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Record {
    /// Where it starts, from 1.
    pub line: u32,
    /// Whether a line break ends it, and not the end of the file.
    pub is_ended: bool,
    /// The cells, each followed by the delimiter.
    text: String,
    fields: Vec<Field>,
    width: usize,
}

/// Why the bytes do not start with a record. The place is a byte's offset and a field's position.
pub(crate) enum Failure {
    Incomplete,
    BadQuote { offset: usize, position: usize },
    NotUtf8 { offset: usize, position: usize },
}

impl Record {
    /// How many fields it has. An empty line has one.
    pub fn width(&self) -> usize {
        self.width
    }

    /// `None` for an empty field without quotes.
    pub fn cells(&self) -> impl DoubleEndedIterator<Item = Option<&str>> + ExactSizeIterator + Clone {
        self.fields
            .iter()
            .map(|field| (field.is_quoted || !field.text.is_empty()).then(|| &self.text[field.text.clone()]))
    }

    /// Every cell without the spaces round it.
    pub fn trimmed(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator + Clone {
        self.cells().map(|cell| cell.unwrap_or_default().trim_ascii())
    }

    pub fn filled(&self) -> impl DoubleEndedIterator<Item = &str> + Clone {
        self.trimmed().filter(|cell| !cell.is_empty())
    }

    /// Its width without the blank fields at its end.
    pub fn filled_width(&self) -> usize {
        self.trimmed().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    pub fn is_blank(&self) -> bool {
        self.filled().next().is_none()
    }

    pub fn is_empty_line(&self) -> bool {
        self.width == 1 && self.cells().all(|cell| cell.is_none())
    }

    pub fn quoted(&self) -> impl Iterator<Item = bool> {
        self.fields.iter().map(|field| field.is_quoted)
    }

    /// The start of its text, for a message.
    pub fn excerpt(&self) -> String {
        let cells: Vec<&str> = self.filled().collect();
        format!("{:.60}", cells.join(", "))
    }

    /// Becomes the record that the bytes start with, and returns its length with its line break.
    pub fn read(&mut self, bytes: &[u8], dialect: Dialect, at_end: bool) -> Result<usize, Failure> {
        let mut text = std::mem::take(&mut self.text).into_bytes();
        text.clear();
        self.fields.clear();
        self.width = 0;
        let mut at = 0;
        let end = loop {
            let start = text.len();
            let (length, is_quoted) = match read_field(&bytes[at..], dialect, &mut text) {
                Some(field) => field,
                None if at_end || has_closed(&bytes[at..], dialect) => {
                    return Err(Failure::BadQuote { offset: at, position: self.width });
                }
                None => return Err(Failure::Incomplete),
            };
            self.add(Field { text: start..text.len(), is_quoted });
            text.push(dialect.delimiter);
            at += length;
            match bytes[at..] {
                [] | [b'\r'] if !at_end => return Err(Failure::Incomplete),
                [] => break at,
                [b'\r', b'\n', ..] => break at + 2,
                [b'\r' | b'\n', ..] => break at + 1,
                _ => at += 1,
            }
        };
        self.is_ended = end > at;
        self.text = String::from_utf8(text).map_err(|error| {
            let valid = error.utf8_error().valid_up_to();
            let position = self.fields.iter().take_while(|field| field.text.end <= valid).count();
            Failure::NotUtf8 {
                offset: str::from_utf8(&bytes[..end]).err().map_or(0, |error| error.valid_up_to()),
                position,
            }
        })?;
        Ok(end)
    }

    /// A line may have any number of delimiters, so far beyond the limit only the last filled field is kept.
    fn add(&mut self, field: Field) {
        self.width += 1;
        if self.fields.len() < 2 * MAX_COLUMNS {
            self.fields.push(field);
        } else if !field.text.is_empty() {
            self.fields[2 * MAX_COLUMNS - 1] = field;
        }
    }
}

pub(crate) fn is_line_break(byte: u8) -> bool {
    matches!(byte, b'\r' | b'\n')
}

fn leading_spaces(bytes: &[u8]) -> usize {
    bytes.iter().take_while(|&&byte| byte == b' ').count()
}

/// Appends the first field's text. Returns its length as written and whether it is quoted, unless it is badly quoted.
fn read_field(bytes: &[u8], dialect: Dialect, text: &mut Vec<u8>) -> Option<(usize, bool)> {
    let ends_field = |byte: u8| byte == dialect.delimiter || is_line_break(byte);
    let spaces = if dialect.spaces == Spaces::Text { 0 } else { leading_spaces(bytes) };
    if dialect.quotes != Quotes::None && bytes.get(spaces) == Some(&b'"') {
        let start = text.len();
        // After spaces a quote may well be text, so it does not reach into other lines.
        let reach = if spaces > 0 { bytes.iter().position(|&byte| is_line_break(byte)) } else { None };
        if let Some(length) = read_quoted(&bytes[spaces..reach.unwrap_or(bytes.len())], dialect.quotes, text) {
            let mut end = spaces + length;
            if dialect.spaces != Spaces::Text {
                end += leading_spaces(&bytes[end..]);
            }
            if bytes.get(end).is_none_or(|&byte| ends_field(byte)) {
                return Some((end, true));
            }
        }
        if spaces == 0 {
            return None;
        }
        text.truncate(start);
    }
    let end = bytes.iter().position(|&byte| ends_field(byte)).unwrap_or(bytes.len());
    text.extend_from_slice(&bytes[if dialect.spaces == Spaces::Padding { spaces } else { 0 }..end]);
    Some((end, false))
}

/// Appends what the opening quote encloses, and returns the length with both quotes.
fn read_quoted(bytes: &[u8], quotes: Quotes, text: &mut Vec<u8>) -> Option<usize> {
    let escape = if quotes == Quotes::Backslash { b'\\' } else { b'"' };
    let mut at = 1;
    loop {
        let plain = bytes[at..].iter().position(|&byte| byte == b'"' || byte == escape)?;
        text.extend_from_slice(&bytes[at..at + plain]);
        at += plain;
        match bytes[at..] {
            [b'"', b'"', ..] | [b'\\', b'"' | b'\\', ..] => {
                text.push(bytes[at + 1]);
                at += 2;
            }
            [b'\\', ..] => {
                text.push(b'\\');
                at += 1;
            }
            _ => return Some(at + 1),
        }
    }
}

/// Whether the quoted field that the bytes start with is closed, so that more bytes cannot mend it.
fn has_closed(bytes: &[u8], dialect: Dialect) -> bool {
    read_quoted(bytes, dialect.quotes, &mut Vec::new()).is_some()
}
