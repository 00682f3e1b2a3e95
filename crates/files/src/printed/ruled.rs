//! Tables with a rule under the header.
//!
//! ```text
//! +---+----+   ┌───────┬─────────┐    id | name    | id | name |    id  name
//! | id|name|   │  id   │  name   │   ----+------   |----|------|    --  ----
//! +---+----+   │ int32 │ varchar │     1 | Ari     | 1  | Ari  |    1   Ari
//! |  1| Ari|   ├───────┼─────────┤   (1 row)
//! +---+----+   │     1 │ Ari     │
//! ```

use super::grid::{Grid, places, text_at};
use super::{footer_count, tidy};

const BARS: [char; 5] = ['|', '│', '┆', '║', '┃'];
const DASHES: [char; 6] = ['-', '=', '─', '═', '━', '╌'];
/// Polars wraps long names.
const MAX_HEADER_LINES: usize = 8;

pub(super) fn starts_frame(character: char) -> bool {
    matches!(character, '+' | '|' | '\u{2500}'..='\u{257f}')
}

fn is_rule(line: &str) -> bool {
    line.contains(DASHES) && line.chars().all(|own| starts_frame(own) || "-=: ".contains(own))
}

/// A rule that cannot be a row of dashes.
fn is_border(line: &str) -> bool {
    is_rule(line) && !line.trim_start().starts_with(BARS)
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// With a border on every side: Spark, MySQL, DuckDB and Polars.
    Framed,
    Psql,
    Markdown,
    /// With spaces between the columns: SQLite and SQL Server.
    Spaced,
}

/// The rule under the header, which shows where the columns are.
struct Rule {
    style: Style,
    /// Where each column starts and ends.
    spans: Vec<(usize, usize)>,
}

impl Rule {
    fn new(line: &str, has_top: bool) -> Self {
        let marks = line.trim();
        let style =
            if has_top || marks.starts_with(|first| starts_frame(first) && first != '|' && !DASHES.contains(&first)) {
                Style::Framed
            } else if marks.contains('|') {
                Style::Markdown
            } else if marks.contains(' ') {
                Style::Spaced
            } else {
                Style::Psql
            };
        let mut spans: Vec<(usize, usize)> = Vec::new();
        for (at, mark) in line.chars().enumerate() {
            if DASHES.contains(&mark) || mark == ':' {
                match spans.last_mut() {
                    Some((_, end)) if *end == at => *end += 1,
                    _ => spans.push((at, at + 1)),
                }
            }
        }
        Self { style, spans }
    }

    /// A line's cells with their padding, if there is one for each column.
    fn cells(&self, line: &str) -> Option<Vec<String>> {
        if self.style != Style::Spaced {
            let mut cells = between_bars(line, self.style);
            if self.style == Style::Markdown && cells.len() < self.spans.len() {
                cells.resize(self.spans.len(), String::new());
            }
            if cells.len() == self.spans.len() {
                return Some(cells);
            }
        }
        self.aligned_cells(line)
    }

    /// For a line whose cells hold bars, or that has none.
    fn aligned_cells(&self, line: &str) -> Option<Vec<String>> {
        let line = places(line.trim_end());
        let is_gap = |at: usize| match self.style {
            Style::Spaced => line.get(at).is_none_or(|&place| place == ' '),
            _ => line.get(at).is_some_and(|place| BARS.contains(place)),
        };
        let (&(_, last_end), inner) = self.spans.split_last()?;
        let fits = inner.iter().all(|&(_, end)| is_gap(end)) && line.len() <= last_end + 2;
        fits.then(|| self.spans.iter().map(|&(start, end)| text_at(&line, start, end)).collect())
    }

    fn is_row(&self, line: &str) -> bool {
        match self.style {
            Style::Framed => line.trim_start().starts_with(BARS),
            Style::Markdown => line.contains('|'),
            Style::Psql => self.spans.len() == 1 || line.contains(BARS),
            Style::Spaced => !line.trim().is_empty() && !line.starts_with("```") && self.aligned_cells(line).is_some(),
        }
    }
}

fn between_bars(line: &str, style: Style) -> Vec<String> {
    let mut line = line;
    if style != Style::Psql {
        line = line.trim();
        line = line.strip_prefix(BARS).unwrap_or(line);
        line = if line.ends_with("\\|") && style == Style::Markdown {
            line
        } else {
            line.strip_suffix(BARS).unwrap_or(line)
        };
    }
    // Where a box is drawn with its own characters, `|` is text.
    let bars = if line.contains(&BARS[1..]) { &BARS[1..] } else { &BARS[..] };
    let mut cells: Vec<String> = Vec::new();
    for piece in line.split(bars) {
        match cells.last_mut() {
            Some(last) if style == Style::Markdown && last.ends_with('\\') => {
                last.pop();
                last.extend(["|", piece]);
            }
            _ => cells.push(piece.to_owned()),
        }
    }
    cells
}

/// The table that starts at the first line, and how many lines it takes.
pub(super) fn read(lines: &[&str]) -> Option<(Grid, usize)> {
    let first = *lines.first()?;
    let has_top = is_border(first) && first.trim_start().starts_with(starts_frame);
    let header_start = usize::from(has_top);
    let is_barred = |line: &&&str| line.trim_start().starts_with(BARS);
    let rule_at = if has_top {
        let is_header_line = |line: &&&str| is_barred(line) && (!is_rule(line) || line.contains(" ---"));
        1 + lines[1..].iter().take(MAX_HEADER_LINES).take_while(is_header_line).count()
    } else {
        1
    };
    let rule_line = lines.get(rule_at).filter(|line| is_rule(line))?;
    if rule_at == header_start || is_rule(lines[header_start]) || first.trim().is_empty() {
        return None;
    }
    if !rule_line.contains("--") && !rule_line.trim_start().starts_with(starts_frame) {
        return None;
    }
    // In its ASCII style Polars does not mark the columns under the header.
    let rule = Rule::new(if has_top { first } else { rule_line }, has_top);
    let header: Vec<Vec<String>> =
        lines[header_start..rule_at].iter().map(|line| rule.cells(line)).collect::<Option<_>>()?;
    if !rule.is_row(lines[header_start]) {
        return None;
    }
    let (names, types) = names_and_types(&header);
    let rest = &lines[rule_at + 1..];
    let body = &rest[..body_length(rest, &rule, !types.is_empty())?];

    let mut grid = Grid { names, ..Grid::default() };
    for line in body.iter().filter(|line| rule.style != Style::Framed || !is_border(line)) {
        match rule.cells(line) {
            Some(cells) => grid.rows.push(cells),
            None => grid.notes.push(format!("A line that does not fit the columns is skipped: “{:.60}”.", line.trim())),
        }
    }
    let footer = &rest[body.len()..];
    let count = footer.first().and_then(|line| footer_count(line));
    match rule.style {
        Style::Framed if count.is_some() && header[0][0].starts_with(' ') => tidy::psql(&mut grid, &rule.spans),
        Style::Framed => tidy::framed(&mut grid, &header[0], &types),
        Style::Psql => tidy::psql(&mut grid, &rule.spans),
        Style::Markdown => tidy::markdown(&mut grid),
        Style::Spaced => tidy::spaced(&mut grid),
    }
    tidy::drop_pandas_index(&mut grid);

    let footer_length = footer.iter().take(5).take_while(|line| is_footer(line)).count();
    grid.lacks_rows = footer[..footer_length].iter().any(|line| line.contains("only showing top"))
        || count.is_some_and(|count| count > grid.rows.len());
    Some((grid, rule_at + 1 + body.len() + footer_length))
}

/// Markdown as people type it, with no rule under the header.
pub(super) fn read_unruled(lines: &[&str]) -> Option<(Grid, usize)> {
    let is_row = |line: &&&str| line.trim().starts_with("| ") && line.trim().ends_with(" |") && !is_rule(line);
    let mut rows = lines.iter().take_while(is_row).map(|line| between_bars(line, Style::Markdown));
    let names: Vec<String> = rows.next()?.iter().map(|name| name.trim().to_owned()).collect();
    let mut grid = Grid { rows: rows.collect(), names, ..Grid::default() };
    if grid.rows.is_empty() || grid.rows.iter().any(|row| row.len() != grid.names.len()) {
        return None;
    }
    let length = 1 + grid.rows.len();
    tidy::markdown(&mut grid);
    Some((grid, length))
}

fn is_footer(line: &str) -> bool {
    let is_boxed_count = line.trim_start().starts_with('│') && (line.contains(" rows") || line.contains(" shown)"));
    is_boxed_count
        || line.trim_start().starts_with(['├', '└'])
        || line.contains("only showing top")
        || footer_count(line).is_some()
}

/// How many lines the rows take, with the border under them.
fn body_length(lines: &[&str], rule: &Rule, has_types: bool) -> Option<usize> {
    if rule.style == Style::Psql && rule.spans.len() == 1 {
        // Only its footer tells one column from a heading with a line under it.
        let end = lines.iter().position(|line| footer_count(line).is_some() || is_rule(line))?;
        return (footer_count(lines[end])? == end).then_some(end);
    }
    for (at, line) in lines.iter().enumerate() {
        if rule.style == Style::Framed && is_border(line) {
            // Some tables have a rule between any two rows. DuckDB has one above its count of rows.
            let next = lines.get(at + 1).copied().unwrap_or_default();
            if !rule.is_row(next) || (has_types && is_footer(next)) {
                return Some(at + 1);
            }
        } else if !rule.is_row(line) || footer_count(line).is_some() {
            return (at > 0 || rule.style != Style::Spaced).then_some(at);
        }
    }
    Some(lines.len())
}

/// DuckDB has the types on the header's last line, and Polars has `---` above them.
fn names_and_types(header: &[Vec<String>]) -> (Vec<String>, Vec<String>) {
    let column = |lines: &[Vec<String>], at: usize| {
        let pieces: Vec<&str> = lines.iter().map(|line| line[at].trim()).filter(|piece| !piece.is_empty()).collect();
        pieces.join(" ")
    };
    let mut names = Vec::new();
    let mut types = Vec::new();
    for at in 0..header[0].len() {
        let dashes = header.iter().position(|line| line[at].trim() == "---");
        let name_lines = dashes.unwrap_or(header.len() - 1).max(1);
        names.push(column(&header[..name_lines], at));
        if header.len() > 1 {
            types.push(
                header
                    .iter()
                    .map(|line| line[at].trim())
                    .rfind(|piece| !piece.is_empty())
                    .unwrap_or_default()
                    .to_owned(),
            );
        }
    }
    (names, types)
}
