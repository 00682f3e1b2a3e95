//! Text from the clipboard that no program printed: a spreadsheet's cells, or CSV.

use crate::ImportOptions;
use crate::header::is_value;

const SAMPLED_LINES: usize = 60;

/// A table found in pasted text.
#[derive(Debug, Clone, PartialEq)]
pub struct PastedTable {
    /// What the text round it calls it.
    pub name: Option<String>,
    /// With `options`, what [`CsvReader`](crate::CsvReader) reads to give the table.
    pub csv: String,
    pub options: ImportOptions,
    pub notes: Vec<String>,
}

/// The table in text where [`find_tables`](crate::find_tables) finds none: a spreadsheet's block or column, or CSV.
pub fn pasted_table(text: &str) -> PastedTable {
    let is_csv = !text.contains('\t') && [',', ';', '|'].into_iter().any(|delimiter| is_delimited(text, delimiter));
    let csv = if is_csv { text.to_owned() } else { block_as_text(&read_pasted(text)) };
    let options = ImportOptions { delimiter: (!is_csv).then_some('\t'), ..ImportOptions::default() };
    PastedTable { name: None, csv, options, notes: Vec::new() }
}

/// Whether the text is CSV, and not one column whose cells hold the delimiter.
fn is_delimited(text: &str, delimiter: char) -> bool {
    // Outside quotes: a spreadsheet quotes a cell with a line break, and CSV one with the delimiter.
    let bare = text.split('"').step_by(2).take(100 * SAMPLED_LINES).collect::<Vec<_>>().join("\"");
    let lines: Vec<&str> = bare.lines().filter(|line| !line.trim().is_empty()).take(SAMPLED_LINES).collect();
    let Some(start) = lines.iter().position(|line| line.contains(delimiter)) else { return false };
    let first = lines[start];
    let below = &lines[start + 1..];
    let has_value = |line: &str| line.split(delimiter).any(|field| is_value(field.trim()));
    let has_names = !has_value(first) && below.iter().any(|line| has_value(line));
    // A column's own name has no delimiter, and neither has a title above a header.
    if (start > 0 && !has_names) || 2 * below.iter().filter(|line| line.contains(delimiter)).count() < below.len() {
        return false;
    }
    // People put a space after a comma, as in `Last, First`, and programs do not.
    let is_spaced = |line: &&str| line.split(delimiter).skip(1).all(|field| field.starts_with(' '));
    if delimiter == ',' && lines.iter().all(is_spaced) {
        let is_identifiers =
            first.split(delimiter).all(|name| !name.trim().contains(|own: char| own == ' ' || own.is_uppercase()));
        return has_names || (is_identifiers && !has_value(first)) || bare.contains(", \"");
    }
    let is_amount = |line: &&str| {
        is_value(line)
            && line.split(',').skip(1).all(|group| group.split('.').next().is_some_and(|digits| digits.len() == 3))
    };
    delimiter != ',' || !lines.iter().all(is_amount)
}

/// The cells that a spreadsheet put on the clipboard. Rows may differ in length; an empty cell is `None`.
///
/// This is not CSV: spreadsheets quote only the cells that hold a tab or a line break, and leave `"Big" Al` as it is.
pub fn read_pasted(text: &str) -> Vec<Vec<Option<String>>> {
    let mut rest = text.trim_start_matches('\u{feff}');
    let mut rows = Vec::new();
    let mut row = Vec::new();
    while !rest.is_empty() || !row.is_empty() {
        let (cell, after) = quoted(rest).unwrap_or_else(|| {
            let (cell, after) = rest.split_at(rest.find(ENDS).unwrap_or(rest.len()));
            ((!cell.is_empty()).then(|| cell.to_owned()), after)
        });
        row.push(cell);
        if !after.starts_with('\t') {
            rows.push(std::mem::take(&mut row));
        }
        rest = after.strip_prefix("\r\n").or(after.get(1..)).unwrap_or_default();
    }
    rows
}

const ENDS: [char; 3] = ['\t', '\r', '\n'];

/// The cell and what follows it, if the text starts with one that is properly quoted.
fn quoted(text: &str) -> Option<(Option<String>, &str)> {
    let inner = text.strip_prefix('"')?;
    let mut end = 0;
    loop {
        end += inner[end..].find('"')?;
        let after = &inner[end + 1..];
        if !after.starts_with('"') {
            // With both a tab and a line break between them, the quotes belong to cells in different rows.
            let spans_rows = inner[..end].contains('\t') && inner[..end].contains('\n');
            return ((after.is_empty() || after.starts_with(ENDS)) && !spans_rows)
                .then(|| (Some(inner[..end].replace("\"\"", "\"")), after));
        }
        end += 2;
    }
}

/// A block as a file that [`CsvReader`](crate::CsvReader) reads, so that a pasted table follows a file's rules.
pub fn block_as_text(block: &[Vec<Option<String>>]) -> String {
    let mut text = String::new();
    let width = block.iter().map(Vec::len).max().unwrap_or(0);
    for row in block {
        for at in 0..width.min(crate::MAX_COLUMNS + 2) {
            text += if at > 0 { "\t" } else { "" };
            if let Some(Some(cell)) = row.get(at) {
                crate::write_exact_field(&mut text, cell);
            }
        }
        text.push('\n');
    }
    text
}
