/// The cells that a spreadsheet put on the clipboard. Rows may differ in length; an empty cell is `None`.
///
/// This is not CSV: spreadsheets quote only the cells that hold a tab or a line break, and leave `"Big" Al` as it is.
pub fn read_pasted(text: &str) -> Vec<Vec<Option<String>>> {
    let (mut rest, mut rows, mut row) = (text.trim_start_matches('\u{feff}'), Vec::new(), Vec::new());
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
    let (inner, mut end) = (text.strip_prefix('"')?, 0);
    loop {
        end += inner[end..].find('"')?;
        let after = &inner[end + 1..];
        if !after.starts_with('"') {
            return (after.is_empty() || after.starts_with(ENDS))
                .then(|| (Some(inner[..end].replace("\"\"", "\"")), after));
        }
        end += 2;
    }
}

/// A block as a file that [`CsvReader`](crate::CsvReader) reads, so that a pasted table follows a file's rules.
pub fn block_as_text(block: &[Vec<Option<String>>]) -> String {
    let (mut text, width) = (String::new(), block.iter().map(Vec::len).max().unwrap_or(0));
    for row in block {
        for at in 0..width.min(crate::MAX_COLUMNS + 2) {
            text += if at > 0 { "\t" } else { "" };
            row.get(at).into_iter().flatten().for_each(|cell| crate::write_exact_field(&mut text, cell));
        }
        text.push('\n');
    }
    text
}
