//! Tables printed one cell to a line: `show(vertical=True)`, psql's `\x` and MySQL's `\G`.

use super::grid::{BLANK_NULLS, Grid, SQL_NULLS};

/// What stands between a name and its value, if this line starts a record.
fn separator(line: &str) -> Option<char> {
    let line = line.trim();
    if line.starts_with("-RECORD ") || line.starts_with("-[ RECORD ") {
        Some('|')
    } else if line.starts_with("***") && line.contains(". row ***") {
        Some(':')
    } else {
        None
    }
}

/// The table that starts at the first line, and how many lines it takes.
pub(super) fn read(lines: &[&str]) -> Option<(Grid, usize)> {
    let mark = separator(lines.first()?)?;
    let nulls = if lines[0].contains('[') { BLANK_NULLS } else { SQL_NULLS };
    let mut grid = Grid { nulls, ..Grid::default() };
    let mut at = 0;
    while lines.get(at).is_some_and(|line| separator(line) == Some(mark)) {
        let mut names = Vec::new();
        let mut row: Vec<String> = Vec::new();
        at += 1;
        while let Some((name, value)) = lines.get(at).and_then(|line| line.split_once(mark)) {
            match row.last_mut() {
                // psql marks a cell that goes on in the next line with `+`.
                Some(cell) if name.trim().is_empty() => {
                    *cell = format!("{}\n{}", cell.trim_end_matches(['+', ' ']), value.trim())
                }
                _ => {
                    names.push(name.trim().to_owned());
                    row.push(value.trim().to_owned());
                }
            }
            at += 1;
        }
        if grid.rows.is_empty() {
            grid.names = names.clone();
        }
        if names.starts_with(&grid.names) {
            row.truncate(grid.names.len());
            grid.rows.push(row);
        } else {
            grid.notes.push("A record whose names differ from those of the first is skipped.".to_owned());
        }
    }
    grid.lacks_rows = lines.get(at).is_some_and(|line| line.contains("only showing top"));
    (!grid.names.is_empty()).then_some((grid, at))
}
