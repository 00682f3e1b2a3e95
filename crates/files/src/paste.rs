use joinlens_core::Result;

use crate::fields::{Field, Fields};

/// The cells that a spreadsheet put on the clipboard. Rows may differ in length; an empty cell is `None`.
pub fn read_pasted(text: &str) -> Result<Vec<Vec<Option<String>>>> {
    let mut rows: Vec<Vec<Option<String>>> = Vec::new();
    let mut take = |field: Field<'_>| {
        rows.extend((0..field.blank_lines).map(|_| vec![None]));
        let cell = field.text.map(str::to_owned);
        match rows.last_mut() {
            Some(row) if field.position > 0 => row.push(cell),
            _ => rows.push(vec![cell]),
        }
        Ok(())
    };
    let mut fields = Fields::new(b'\t');
    fields.push(text.trim_start_matches('\u{feff}').as_bytes(), &mut take)?;
    fields.push(&[], &mut take)?;
    Ok(rows)
}
