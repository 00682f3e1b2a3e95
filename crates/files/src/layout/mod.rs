//! Finds the delimiter, the quoting and the header in the start of a file.

mod start;

use std::cmp::Reverse;

use crate::header::{has_header, is_value};
use crate::odd_lines::{Holds, column_contents};
use crate::record::{Dialect, Record, Spaces, is_line_break};
use crate::scanner::{Scanner, has_backslash_quote};
use crate::{ImportOptions, Quotes};

const SAMPLED_RECORDS: usize = 60;

pub(crate) struct Layout {
    pub dialect: Dialect,
    /// The table's first line, from 1.
    pub line: u32,
    pub has_header: bool,
    /// Whether the table's first cell is a number or a date.
    pub starts_with_values: bool,
    /// Whether the rows have a first field that the header has no name for, as R writes them.
    pub has_row_names: bool,
    pub holds: Vec<Holds>,
    /// Whether the file's first lines are records of one width, and of several fields.
    pub is_even: bool,
}

impl Layout {
    /// For the CSV that a reader of another format wrote.
    pub fn declared() -> Self {
        let dialect = Dialect { delimiter: b',', quotes: Quotes::Doubled, spaces: Spaces::Text };
        Self {
            dialect,
            line: 1,
            has_header: true,
            starts_with_values: false,
            has_row_names: false,
            holds: Vec::new(),
            is_even: true,
        }
    }

    pub fn find(head: &[u8], options: &ImportOptions) -> Self {
        // Excel's own way to name the delimiter.
        let (named, first_line) = match head {
            [b's', b'e', b'p', b'=', mark @ (b',' | b';' | b'\t' | b'|'), b'\r' | b'\n', ..] => (Some(*mark), 2),
            _ => (None, 1),
        };
        let line = options.header_line.unwrap_or(first_line);
        let text = from_line(head, line);
        let sampled = |delimiter: u8| Sample::new(text, line, delimiter, options);
        let sample = match options.delimiter.map(|mark| mark as u8).or(named) {
            Some(delimiter) => sampled(delimiter),
            None => {
                // The comma wins among equals.
                let others = b"|;\t".map(sampled).into_iter();
                let best = others.chain([sampled(b',')]).max_by_key(|sample| sample.rating(options));
                let spaced = Some(sampled(b' ')).filter(|sample| !options.is_first_edition() && sample.is_from_r());
                spaced.or(best).expect("there are delimiters")
            }
        };
        sample.into_layout(head, line, options)
    }
}

/// The text from a line on, counted from 1.
pub(crate) fn from_line(mut text: &[u8], line: u32) -> &[u8] {
    for _ in 1..line {
        let Some(end) = text.iter().position(|&byte| is_line_break(byte)) else { return &[] };
        text = text[end..].strip_prefix(b"\r\n").unwrap_or(&text[end + 1..]);
    }
    text
}

/// A file's first records that are not blank, up to any that cannot be read, under one delimiter.
struct Sample {
    dialect: Dialect,
    records: Vec<Record>,
    /// The table's first record.
    start: usize,
}

impl Sample {
    fn new(text: &[u8], line: u32, delimiter: u8, options: &ImportOptions) -> Self {
        let spaces =
            if options.is_first_edition() || delimiter == b' ' { Spaces::Text } else { Spaces::PaddingBeforeQuotes };
        let dialect = Dialect { delimiter, quotes: options.quotes.unwrap_or(Quotes::Doubled), spaces };
        let mut scanner = Scanner::new(dialect, options.guesses_quotes(), line);
        let (records, follows_blank) = read_records(text, &mut scanner, SAMPLED_RECORDS);
        let start = match options.header_line {
            Some(_) => 0,
            None if options.is_first_edition() => start::after_titles(&records),
            None => start::after_preamble(&records, &follows_blank),
        };
        Self { dialect, records, start }
    }

    fn table(&self) -> &[Record] {
        &self.records[self.start..]
    }

    fn width(&self) -> usize {
        self.table().first().map_or(0, Record::width)
    }

    /// How many quarters of the table's records are as wide as its first.
    fn evenness(&self) -> usize {
        let width = self.width();
        4 * self.table().iter().filter(|record| record.width() == width).count() / self.table().len().max(1)
    }

    fn rating(&self, options: &ImportOptions) -> impl Ord + use<> {
        let is_current = !options.is_first_edition();
        let evenness = if is_current && self.has_row_names() { 4 } else { self.evenness() };
        // With no header, the commas in `1;2,5` are as even as the semicolons.
        let starts_with_values = self.table().first().is_some_and(|first| first.filled().any(is_value));
        let has_decimal_commas = is_current && self.dialect.delimiter != b',' && starts_with_values;
        (self.width() > 1, evenness, Reverse(self.start), has_decimal_commas, self.width())
    }

    fn has_row_names(&self) -> bool {
        let [header, rows @ ..] = self.table() else { return false };
        // The last may be cut off by the end of the sample.
        let rows = &rows[..rows.len() - usize::from(rows.len() > 10)];
        let is_wider = rows.iter().all(|row| row.width() == header.width() + 1)
            && rows.iter().any(|row| row.filled_width() > header.width());
        let is_quoted =
            header.quoted().all(|is_quoted| is_quoted) && rows.iter().all(|row| row.quoted().next() == Some(true));
        let counts_rows = rows
            .iter()
            .zip(1..)
            .all(|(row, number)| row.trimmed().next().and_then(|name| name.parse().ok()) == Some(number));
        // Commas in cells that lack their quotes also make rows wider than the header.
        let is_numbered = match self.dialect.delimiter {
            b'\t' => counts_rows && rows.len() > 1,
            b' ' => counts_rows && rows.len() > 1 && header.width() > 1,
            _ => false,
        };
        is_wider && (is_quoted || is_numbered)
    }

    /// For spaces as the delimiter, which only R's `write.table` is taken to use.
    fn is_from_r(&self) -> bool {
        let has_quoted_names = self.width() > 1 && self.records[0].quoted().all(|is_quoted| is_quoted);
        let has_other_delimiter = || self.records[0].filled().any(|name| name.contains([',', ';', '\t', '|']));
        self.start == 0 && (has_quoted_names || (self.has_row_names() && !has_other_delimiter()))
    }

    /// Whether a space follows every delimiter, in the header too.
    fn is_padded(&self) -> bool {
        let is_padded = |record: &Record| {
            let mut later = record.cells().zip(record.quoted()).skip(1);
            later.all(|(cell, is_quoted)| is_quoted || cell.is_none_or(|cell| cell.starts_with(' ')))
        };
        let has_padding = |record: &Record| {
            record.cells().zip(record.quoted()).skip(1).any(|(cell, is_quoted)| !is_quoted && cell.is_some())
        };
        self.table().first().is_some_and(has_padding) && self.table().iter().all(is_padded)
    }

    fn into_layout(self, head: &[u8], first_line: u32, options: &ImportOptions) -> Layout {
        let is_current = !options.is_first_edition();
        let line = self.table().first().map_or(first_line, |first| first.line);
        let has_row_names = is_current && options.header != Some(false) && self.has_row_names();
        let is_named = !is_current || has_row_names || options.header_line.is_some();
        let has_header = options.header.unwrap_or_else(|| is_named || has_header(&start::as_block(self.table())));
        let rows = self.table().get(usize::from(has_header)..).unwrap_or_default();
        let holds = column_contents(rows, self.width() + usize::from(has_row_names));

        let mut dialect = self.dialect;
        if dialect.spaces != Spaces::Text && options.sheet.is_none() && dialect.delimiter != b'\t' && self.is_padded() {
            dialect.spaces = Spaces::Padding;
        }
        // Cells above the first `\"` may have `\\`, so it is worth knowing of one from the start.
        if options.guesses_quotes() && has_backslash_quote(head) {
            let mut scanner = Scanner::new(dialect, true, line);
            read_records(from_line(head, line), &mut scanner, usize::MAX);
            dialect = scanner.dialect;
        }
        let is_even = self.start == 0 && self.width() > 1 && self.evenness() == 4;
        let starts_with_values = self.table().first().is_some_and(|first| first.trimmed().take(1).any(is_value));
        Layout { dialect, line, has_header, starts_with_values, has_row_names, holds, is_even }
    }
}

/// The first records that are not blank, and for each whether a blank one is above it.
fn read_records(mut text: &[u8], scanner: &mut Scanner, limit: usize) -> (Vec<Record>, Vec<bool>) {
    let mut records: Vec<Record> = Vec::new();
    let mut follows_blank = Vec::new();
    let mut is_after_blank = false;
    while !text.is_empty() && records.len() < limit {
        let Ok(Some((record, length))) = scanner.next(text, true, 0) else { break };
        let is_blank = record.trimmed().all(|cell| cell.trim().is_empty());
        if !is_blank {
            records.push(record.clone());
            follows_blank.push(is_after_blank);
        }
        is_after_blank = is_blank;
        text = &text[length..];
    }
    (records, follows_blank)
}
