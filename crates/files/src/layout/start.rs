//! Finds the record that a table starts with, under titles or a preamble.

use crate::header::{has_header, is_surely_header, is_value};
use crate::nulls;
use crate::record::Record;

const MAX_TITLE_RECORDS: usize = 20;
const MAX_PREAMBLE_RECORDS: usize = 40;

pub(super) fn as_block(records: &[Record]) -> Vec<Vec<Option<String>>> {
    records.iter().map(|record| record.cells().map(|cell| cell.map(str::to_owned)).collect()).collect()
}

/// A comment is one cell, whatever commas it has.
fn filled(record: &Record) -> impl Iterator<Item = &str> {
    let is_comment = record.cells().next().flatten().is_some_and(|first| first.starts_with("# ") && first.len() > 2);
    record.trimmed().map(str::trim).filter(|cell| !cell.is_empty()).take(if is_comment { 1 } else { usize::MAX })
}

fn indent(record: &Record) -> usize {
    record.trimmed().take_while(|cell| cell.trim().is_empty()).count()
}

fn is_figure(cell: &str) -> bool {
    cell.contains(|character: char| character.is_ascii_digit()) && !cell.contains(char::is_alphabetic)
}

fn has_figures(record: &Record) -> bool {
    filled(record).any(is_figure)
}

/// Titles have fewer cells than the header under them. A first record that could be the header itself is.
///
/// This is the whole rule of the first edition, so what it gives must not change.
pub(super) fn after_titles(records: &[Record]) -> usize {
    let is_header = |&at: &usize| {
        let header = &records[at];
        let last = &records[at - 1];
        let names = filled(header).count();
        let is_title = |title: &Record| {
            let own = filled(title).count();
            own < names && indent(title) <= indent(header) && (title.width() != header.width() || 2 * own <= names)
        };
        let has_figures_below =
            records[at + 1..].iter().take(3).any(|row| has_figures(row) && row.width() == header.width());
        let is_set_apart =
            header.line > last.line + 1 || (filled(last).count() == 1 && filled(last).all(|title| title.contains(' ')));
        let starts_with_a_name = !filled(header).take(1).any(is_figure);
        records[..at].iter().all(is_title)
            && if has_figures(header) {
                is_set_apart && starts_with_a_name && has_figures_below
            } else {
                is_set_apart || has_figures_below
            }
    };
    (1..records.len().min(MAX_TITLE_RECORDS)).find(is_header).unwrap_or(0)
}

/// A preamble, such as a bank's lines about the account, may be as wide as the table. A blank line ends it.
pub(super) fn after_preamble(records: &[Record], follows_blank: &[bool]) -> usize {
    let mut start = after_titles(records);
    // A sentence with commas under a narrow table is no header.
    let has_rows = records.iter().skip(start + 1).any(|row| row.width() == records[start].width());
    if !has_rows && is_surely_header(&as_block(&records[..start])) {
        start = 0;
    }
    for block in (1..records.len().min(MAX_PREAMBLE_RECORDS)).filter(|&at| follows_blank[at]) {
        let end = (block + 1..records.len()).find(|&at| follows_blank[at]).unwrap_or(records.len());
        let header = block + after_titles(&records[block..end]);
        if block > start && is_preamble(&records[start..block], &records[header..end]) {
            start = header;
        }
    }
    // Comments need neither a blank line nor figures under them.
    let comments =
        records.iter().take_while(|record| record.trimmed().next().is_some_and(|first| first.starts_with('#'))).count();
    let is_below_comments = records
        .get(comments)
        .is_some_and(|first| first.width() > 1 && records[..comments].iter().all(|comment| comment.width() == 1));
    if is_below_comments { start.max(comments) } else { start }
}

/// Whether the lines `above` only introduce the `table`, and are not its first rows or a table with a footer.
fn is_preamble(above: &[Record], table: &[Record]) -> bool {
    let [header, first_row, ..] = table else { return false };
    let names = header.filled().count();
    if names < 2 || first_row.width() < 2 || above[0].trimmed().eq(header.trimmed()) {
        return false;
    }
    let block = as_block(table);
    let is_narrower = above.iter().all(|line| filled(line).count() < names);
    if !has_header(&block) {
        return above.iter().all(|line| line.width() == 1 && !has_figures_only(line));
    }
    if header.filled().any(nulls::is_usual) {
        return false;
    }
    let starts_with_label = |line: &Record| !line.filled().take(1).any(is_value);
    let is_labelled = above.iter().all(starts_with_label);
    let lines = as_block(above);
    if is_surely_header(&block) {
        let is_table = above.len() > 2 && is_surely_header(&lines);
        (is_narrower && (!is_table || table.len() >= above.len()))
            || (is_labelled && !is_table && (above[0].width() == header.width() || !is_surely_header(&lines)))
    } else {
        // Names above words can only be told from a row by what is above them.
        let has_colons = above.iter().all(|line| line.filled().take(1).any(|label| label.ends_with(':')));
        let is_words = !header.filled().any(is_value);
        let starts_with_data = has_figures(&above[0]) && !is_surely_header(&lines);
        is_words
            && is_labelled
            && (has_colons
                || starts_with_data
                || (is_narrower && above[0].width() < header.width() && !is_surely_header(&lines)))
    }
}

fn has_figures_only(line: &Record) -> bool {
    line.filled().all(is_value)
}
