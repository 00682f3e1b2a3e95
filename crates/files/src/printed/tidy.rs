//! Turns the padded cells of a ruled table into values, by the habits of the program that printed it.

use super::grid::{BLANK_NULLS, Grid, SQL_NULLS, places};

const MARKDOWN_NULLS: &[&str] = &["", "NULL", "null", "nan", "NaT", "<NA>"];

pub(super) fn spaced(grid: &mut Grid) {
    trim_cells(grid);
    grid.nulls = BLANK_NULLS;
}

fn trim_cells(grid: &mut Grid) {
    for cell in grid.rows.iter_mut().flatten() {
        *cell = cell.trim_matches(' ').to_owned();
    }
}

/// Joins each row that `continues` to the one before it. Returns whether there was any.
fn join_lines(grid: &mut Grid, continues: impl Fn(&[String], &[String]) -> bool, join: fn(&mut String, &str)) -> bool {
    let lines = std::mem::take(&mut grid.rows);
    let count = lines.len();
    for line in lines {
        match grid.rows.last_mut() {
            Some(row) if continues(row, &line) => row.iter_mut().zip(&line).for_each(|(cell, more)| join(cell, more)),
            _ => grid.rows.push(line),
        }
    }
    grid.rows.len() < count
}

pub(super) fn framed(grid: &mut Grid, header: &[String], types: &[String]) {
    grid.nulls = SQL_NULLS;
    // Spark pads on one side only, so spaces on the other are part of the value, and may be why a key does not match.
    let is_exact =
        grid.rows.iter().all(|row| row.iter().zip(header).all(|(cell, name)| places(cell).len() == places(name).len()));
    let pads_left =
        is_exact && header.iter().any(|name| name.starts_with(' ')) && !header.iter().any(|name| name.ends_with(' '));
    let pads_right =
        is_exact && header.iter().any(|name| name.ends_with(' ')) && !header.iter().any(|name| name.starts_with(' '));
    for cell in grid.rows.iter_mut().flatten() {
        let start = if pads_right { cell.as_str() } else { cell.trim_start_matches(' ') };
        *cell = if pads_left { start } else { start.trim_end_matches(' ') }.to_owned();
    }
    // Only text can be empty, so a gap under another type means that the row above goes on.
    let is_never_empty =
        |name: &String| !matches!(name.as_str(), "str" | "varchar" | "cat" | "enum" | "blob" | "…" | "...");
    let continues = |_: &[String], line: &[String]| {
        line.iter().zip(types).any(|(cell, name)| cell.is_empty() && is_never_empty(name))
    };
    let join = |cell: &mut String, more: &str| {
        if !more.is_empty() {
            cell.extend([" ", more]);
        }
    };
    if join_lines(grid, continues, join) {
        grid.notes.push("Cells that were printed on several lines are joined with spaces.".to_owned());
    }
}

/// psql puts `+` in the last place of a cell that goes on in the next line.
pub(super) fn psql(grid: &mut Grid, spans: &[(usize, usize)]) {
    grid.nulls = BLANK_NULLS;
    for row in &mut grid.rows {
        for (cell, (start, end)) in row.iter_mut().zip(spans) {
            *cell = match cell.strip_suffix(['+', '↵']) {
                Some(line) if places(cell).len() == end - start => format!("{}\n", line.trim_matches(' ')),
                _ => cell.trim_matches(' ').to_owned(),
            };
        }
    }
    join_lines(grid, |row, _| row.iter().any(|cell| cell.ends_with('\n')), String::push_str);
}

pub(super) fn markdown(grid: &mut Grid) {
    trim_cells(grid);
    grid.nulls = MARKDOWN_NULLS;
    grid.may_have_totals = true;
    for cell in grid.rows.iter_mut().flatten().chain(&mut grid.names) {
        for mark in ["**", "`"] {
            if let Some(inner) = cell.strip_prefix(mark).and_then(|rest| rest.strip_suffix(mark))
                && inner.contains(char::is_alphanumeric)
                && !inner.contains(mark)
            {
                *cell = inner.to_owned();
            }
        }
    }
    // Polars has its types between two rules.
    if grid
        .rows
        .get(1)
        .is_some_and(|row| row.iter().all(|cell| cell.len() >= 5 && cell.bytes().all(|byte| byte == b'-')))
    {
        grid.rows.drain(..2);
    }
}

/// `to_markdown` prints the index as a first column with no name.
pub(super) fn drop_pandas_index(grid: &mut Grid) {
    let is_index =
        grid.names.len() > 1 && grid.names[0].is_empty() && grid.rows.iter().all(|row| row[0].parse::<u64>().is_ok());
    if is_index {
        grid.remove_column(0);
        grid.nulls = &["", "NaN", "nan", "None", "NaT", "<NA>"];
        grid.notes.push(super::pandas::INDEX_NOTE.to_owned());
    }
}
