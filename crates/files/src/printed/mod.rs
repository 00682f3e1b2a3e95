//! Finds the tables that programs print, in any text round them.
//!
//! Each reader is given the lines from some line on, and says whether a table starts there. What they find is a
//! [`Grid`], which becomes CSV, so that a printed table follows a file's rules for types and names.

mod grid;
mod names;
mod pandas;
mod ruled;
mod tidy;
mod vertical;

use std::collections::VecDeque;

use crate::PastedTable;
use grid::Grid;

/// Every printed table in the text: `df.show()`, psql, MySQL, DuckDB, Polars, pandas and Markdown.
///
/// There is none in prose, CSV or TSV.
pub fn find_tables(text: &str) -> Vec<PastedTable> {
    let text = text.trim_start_matches('\u{feff}');
    // Web pages give their runs of spaces as non-breaking ones.
    let text = if text.contains("\u{a0} ") { text.replace('\u{a0}', " ") } else { text.to_owned() };
    let lines: Vec<&str> = text.lines().map(without_comment_mark).collect();
    let is_delimited = lines.first().is_some_and(|line| line.contains([',', ';', '\t']));
    let mut tables = Vec::new();
    let mut names = VecDeque::new();
    let mut last_end = 0;
    let mut in_field = false;
    let mut at = 0;
    while at < lines.len() {
        // A row of dashes further down in a file with bars for delimiters is not a rule.
        let follows_row = at > last_end
            && lines[at].contains('|')
            && lines[at - 1].matches('|').count() == lines[at].matches('|').count();
        let found = if in_field || follows_row { None } else { read_table(&lines[at..]) };
        let Some((grid, length)) = found else {
            in_field = is_delimited && ends_in_quoted_field(lines[at], in_field);
            at += 1;
            continue;
        };
        let own_names = names::find(&lines[last_end..at]);
        if !own_names.is_empty() {
            names = own_names.into();
        }
        tables.push(grid.into_table(names.pop_front().flatten()));
        at += length;
        last_end = at;
    }
    tables
}

/// The table that starts at the first line, and how many lines it takes.
fn read_table(lines: &[&str]) -> Option<(Grid, usize)> {
    vertical::read(lines)
        .or_else(|| ruled::read(lines))
        .or_else(|| ruled::read_unruled(lines))
        .or_else(|| pandas::read(lines))
}

/// People quote a table, or put it in a comment under their code.
fn without_comment_mark(line: &str) -> &str {
    let rest = line.trim_start().trim_start_matches(['#', '/', '>']).trim_start();
    if rest.starts_with(ruled::starts_frame) { rest } else { line }
}

/// Whether a quoted CSV field is open after this line. A table in a cell of a file is only a cell.
fn ends_in_quoted_field(line: &str, mut in_field: bool) -> bool {
    let mut may_open = !line.starts_with("\"\"\"");
    for byte in line.bytes() {
        let closes = in_field && byte == b'"';
        in_field = !closes && (in_field || (may_open && byte == b'"'));
        may_open = closes || matches!(byte, b',' | b';' | b'\t');
    }
    in_field
}

/// The count in a footer such as `(3 rows)`.
pub(crate) fn footer_count(line: &str) -> Option<usize> {
    let (count, word) = line.trim().strip_prefix('(')?.strip_suffix(')')?.split_once(' ')?;
    if word.chars().all(char::is_alphabetic) { count.parse().ok() } else { None }
}
