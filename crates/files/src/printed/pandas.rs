//! Frames as pandas prints them. They have no rules, so the alignment is all that tells them from prose.
//!
//! ```text
//!    order id     name      v        The index is on the left, under no name.
//! 0         1  Ari Lee   1.50        Every other cell ends where its name ends.
//! 1         2      NaN -20.25
//! ```

use super::grid::{Grid, PANDAS_NULLS, text_at};

pub(super) const INDEX_NOTE: &str = "The frame's index is left out.";

/// The frame that starts at the first line, and how many lines it takes.
pub(super) fn read(lines: &[&str]) -> Option<(Grid, usize)> {
    if let ["Empty DataFrame", columns, ..] = lines {
        let names = columns.strip_prefix("Columns: [")?.strip_suffix(']')?.split(", ").map(str::to_owned).collect();
        return Some((Grid { names, ..Grid::default() }, 2));
    }
    let (mut grid, mut length, index_columns) = read_block(lines)?;
    // A wide frame is wrapped into blocks. All but the last have a backslash at the end of an early line.
    let mut start = 0;
    while lines[start..length].iter().take(3).any(|line| line.trim_end().ends_with(" \\")) {
        start = length + 1;
        let block = lines.get(start..).and_then(read_block).filter(|(block, ..)| block.rows.len() == grid.rows.len());
        let Some((block, block_length, _)) = block else {
            grid.notes.push("Columns were left out when the table was printed.".to_owned());
            break;
        };
        grid.names.extend(block.names.into_iter().skip(index_columns));
        for (row, more) in grid.rows.iter_mut().zip(block.rows) {
            row.extend(more.into_iter().skip(index_columns));
        }
        length = start + block_length;
    }
    // An index with a name was a column once, and is often the key.
    if grid.names[0].is_empty() {
        grid.remove_column(0);
        grid.notes.push(INDEX_NOTE.to_owned());
    }
    grid.nulls = PANDAS_NULLS;
    Some((grid, length))
}

fn content(line: &str) -> &str {
    let line = line.trim_end();
    line.strip_suffix(" \\").unwrap_or(line).trim_end()
}

/// pandas counts every character as one place.
fn places(line: &str) -> Vec<char> {
    content(line).chars().collect()
}

fn indent(line: &[char]) -> usize {
    line.iter().take_while(|&&place| place == ' ').count()
}

fn is_blank_at(line: &[char], at: usize) -> bool {
    line.get(at).is_none_or(|&place| place == ' ')
}

fn starts_with_number(line: &str) -> bool {
    line.split_whitespace().next().is_some_and(|label| label == ".." || label == "..." || label.parse::<u64>().is_ok())
}

/// The block, its lines, and how many of its columns are the index.
fn read_block(lines: &[&str]) -> Option<(Grid, usize, usize)> {
    let [header, second, ..] = lines else { return None };
    if header.trim().is_empty() || header.contains('\t') || second.contains('\t') || !second.contains(' ') {
        return None;
    }
    read_aligned(lines).or_else(|| read_words(lines))
}

fn read_aligned(lines: &[&str]) -> Option<(Grid, usize, usize)> {
    let mut header = places(lines[0]);
    let second = places(lines[1]);
    let has_index_names = !second.is_empty() && second.len() < indent(&header);
    let is_numbered = !has_index_names && starts_with_number(lines[1]);
    // A selection often starts at the first name, without the spaces before it.
    if indent(&header) == 0 && lines[1].trim_start().starts_with("0  ") && !lines[0].contains([',', ';']) {
        header.splice(..0, vec![' '; second.len().saturating_sub(header.len())]);
    }
    let margin = indent(&second);
    if indent(&header) < margin + 2 {
        return None;
    }
    let first_row = 1 + usize::from(has_index_names);
    let as_row = |line: &&str| {
        let row = places(line);
        let is_as_long = row.len() == header.len() || line.chars().count() == header.len();
        (is_as_long && !row.is_empty() && (has_index_names || indent(&row) == margin)).then_some(row)
    };
    let rows: Vec<Vec<char>> = lines[first_row..].iter().map_while(as_row).collect();
    let has_more = is_numbered && lines.get(first_row + rows.len()).is_some_and(|line| starts_with_number(line));
    if has_more || rows.len() < if is_numbered { 1 } else { 2 } {
        return None;
    }

    let is_gap = |at: usize| rows.iter().all(|row| is_blank_at(row, at));
    // Cells hold single spaces too. Between columns there are two, except before a minus or a date.
    let is_wide_gap = |at: usize| {
        let is_apart = |row: &Vec<char>| {
            is_blank_at(row, at + 1) || matches!(row[at + 1..], ['-', ..] | ['0'..='9', _, _, _, '-', ..])
        };
        is_gap(at) && rows.iter().all(is_apart)
    };
    let label_end = if has_index_names { second.len() } else { margin + 1 };
    let index_end = (label_end..indent(&header)).find(|&at| is_wide_gap(at))?;
    let ends_column = |&at: &usize| {
        let ends_name = !is_blank_at(&header, at - 1) && is_blank_at(&header, at);
        let ends_cell = rows.iter().any(|row| !is_blank_at(row, at - 1));
        ends_name && is_gap(at) && (is_blank_at(&header, at + 1) || (ends_cell && is_wide_gap(at)))
    };
    let mut edges = vec![margin];
    if has_index_names {
        let starts_level = |&at: &usize| {
            is_blank_at(&second, at - 1) && !is_blank_at(&second, at) && is_gap(at - 1) && !is_blank_at(&rows[0], at)
        };
        edges.extend((margin + 1..second.len()).filter(starts_level));
    }
    let index_columns = edges.len();
    edges.push(index_end);
    edges.extend((index_end + 1..=header.len()).filter(ends_column));

    let cells = |line: &[char]| -> Vec<String> {
        edges.windows(2).map(|span| text_at(line, span[0], span[1]).trim().to_owned()).collect()
    };
    let mut grid = Grid { names: cells(&header), rows: rows.iter().map(|row| cells(row)).collect(), ..Grid::default() };
    if has_index_names {
        grid.names.splice(..index_columns, cells(&second).into_iter().take(index_columns));
        repeat_outer_labels(&mut grid.rows, index_columns);
    }
    // Two spaces within a name mean that the columns were not aligned after all.
    let is_sound = !grid.names.iter().any(|name| name.contains("  "));
    is_sound.then_some((grid, first_row + rows.len(), index_columns))
}

/// An index of several levels shows an outer label only where it changes.
fn repeat_outer_labels(rows: &mut [Vec<String>], levels: usize) {
    for at in 1..rows.len() {
        let (above, own) = rows.split_at_mut(at);
        for (label, last) in own[0].iter_mut().zip(&above[at - 1]).take(levels - 1) {
            if label.is_empty() {
                label.clone_from(last);
            }
        }
    }
}

/// For a frame that has lost its alignment: rows numbered from 0, with one word more than the header.
fn read_words(lines: &[&str]) -> Option<(Grid, usize, usize)> {
    if !lines[1].trim_start().starts_with("0 ") {
        return None;
    }
    let words = |line: &str, gap: &str| -> Vec<String> {
        content(line).split(gap).map(str::trim).filter(|word| !word.is_empty()).map(str::to_owned).collect()
    };
    let length = 1 + lines[1..].iter().take_while(|line| starts_with_number(line) && !line.contains(" rows")).count();
    if length < 3 || !lines[2].trim_start().starts_with("1 ") {
        return None;
    }
    ["  ", " "].into_iter().find_map(|gap| {
        let mut names = words(lines[0], gap);
        names.insert(0, String::new());
        let rows: Vec<_> = lines[1..length].iter().map(|line| words(line, gap)).collect();
        let fits = names.len() > 2 && rows.iter().all(|row| row.len() == names.len());
        fits.then(|| (Grid { names, rows, ..Grid::default() }, length, 1))
    })
}
