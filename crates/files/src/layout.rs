//! Finds the delimiter and the header in the start of a file.

use std::cmp::Reverse;

use crate::ImportOptions;
use crate::fields::Fields;

const SAMPLED_RECORDS: usize = 60;
const MAX_TITLE_RECORDS: usize = 20;

#[derive(Default)]
struct Record {
    line: u32,
    cells: Vec<String>,
}

impl Record {
    fn filled(&self) -> impl Iterator<Item = &str> {
        let is_comment = self.cells[0].starts_with("# ") && self.cells[0].len() > 2;
        self.cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty()).take(if is_comment {
            1
        } else {
            usize::MAX
        })
    }

    fn indent(&self) -> usize {
        self.cells.iter().take_while(|cell| cell.trim().is_empty()).count()
    }

    fn has_values(&self) -> bool {
        self.filled().any(is_value)
    }
}

/// A number or a date, which a header seldom holds.
fn is_value(cell: &str) -> bool {
    cell.contains(|character: char| character.is_ascii_digit()) && !cell.contains(char::is_alphabetic)
}

/// The text from a line on, counted from 1.
pub(crate) fn from_line(mut text: &[u8], line: u32) -> &[u8] {
    for _ in 1..line {
        let Some(end) = text.iter().position(|byte| matches!(byte, b'\r' | b'\n')) else { return &[] };
        text = text[end..].strip_prefix(b"\r\n").unwrap_or(&text[end + 1..]);
    }
    text
}

/// The delimiter, and the header's line.
pub(crate) fn find(head: &[u8], options: &ImportOptions) -> (u8, u32) {
    // Excel's own way to name the delimiter.
    let (named, first_line) = match head {
        [b's', b'e', b'p', b'=', mark @ (b',' | b';' | b'\t' | b'|'), b'\r' | b'\n', ..] => (Some(*mark), 2),
        _ => (None, 1),
    };
    let (given, start) =
        (options.delimiter.map(|mark| mark as u8).or(named), options.header_line.unwrap_or(first_line));
    let rate = |delimiter: u8| {
        let records = sample(from_line(head, start), delimiter, start);
        let header = if options.header_line.is_some() { 0 } else { header_of(&records) };
        let width = records.get(header).map_or(0, |header| header.cells.len());
        let even = records[header..].iter().filter(|record| record.cells.len() == width).count() * 4
            / records[header..].len().max(1);
        ((width > 1, even, Reverse(header), width), delimiter, records.get(header).map_or(start, |header| header.line))
    };
    // The comma wins among equals.
    let best = given.map_or(b"|;\t,".to_vec(), |mark| vec![mark]).into_iter().map(rate).max_by_key(|rated| rated.0);
    best.map_or((b',', start), |(_, delimiter, line)| (delimiter, line))
}

/// The first records that are not blank, up to any that cannot be read.
fn sample(text: &[u8], delimiter: u8, line: u32) -> Vec<Record> {
    let (mut fields, mut records, mut record) = (Fields::new(delimiter, line), Vec::new(), Record::default());
    let _ = [text, &[]].into_iter().try_for_each(|chunk| {
        fields.push(chunk, chunk.is_empty(), |field| {
            if records.len() < SAMPLED_RECORDS {
                record.line = field.line;
                record.cells.push(field.text.unwrap_or_default().to_owned());
                records.extend(
                    field
                        .ends_record
                        .then(|| std::mem::take(&mut record))
                        .filter(|record| record.filled().next().is_some()),
                );
            }
            Ok(())
        })
    });
    records
}

/// Titles have fewer cells than the header under them. A first record that could be the header itself is.
fn header_of(records: &[Record]) -> usize {
    let is_header = |&at: &usize| {
        let (titles, header) = (&records[..at], &records[at]);
        let (filled, last) = (header.filled().count(), &titles[at - 1]);
        let is_title = |title: &Record| {
            let own = title.filled().count();
            own < filled
                && title.indent() <= header.indent()
                && (title.cells.len() != header.cells.len() || 2 * own <= filled)
        };
        let has_values_below =
            records[at + 1..].iter().take(3).any(|row| row.has_values() && row.cells.len() == header.cells.len());
        let is_set_apart = header.line > last.line + 1
            || (last.filled().count() == 1 && last.filled().all(|title| title.contains(' ')));
        let starts_with_a_name = !header.filled().take(1).any(is_value);
        titles.iter().all(is_title)
            && if header.has_values() {
                is_set_apart && starts_with_a_name && has_values_below
            } else {
                is_set_apart || has_values_below
            }
    };
    (1..records.len().min(MAX_TITLE_RECORDS)).find(is_header).unwrap_or(0)
}
