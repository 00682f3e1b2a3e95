//! The marks that CSV writers put on text so that a spreadsheet leaves it alone: `="00123"` and `'+4915`.

use joinlens_core::Column;

use crate::columns::{has_byte, replaced, texts};

fn formula_text(cell: &str) -> Option<&str> {
    cell.strip_prefix("=\"")?.strip_suffix('"').filter(|text| !text.contains('"'))
}

/// Text that already looks guarded counts too, so that taking one apostrophe off gives it back.
fn is_formula(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    text.starts_with(['\t', '\r', '\n']) || text.trim_start().starts_with(['=', '+', '-', '@'])
}

/// Whether a text needs an apostrophe in front, lest a spreadsheet run it.
pub(crate) fn needs_guard(text: &str) -> bool {
    let is_negative_number = || text.starts_with('-') && text.parse::<f64>().is_ok_and(f64::is_finite);
    is_formula(text) && !is_negative_number()
}

/// The text of a cell that has such a mark.
pub(crate) fn unguarded(cell: &str) -> Option<&str> {
    let Some(text) = cell.strip_prefix('\'') else { return formula_text(cell) };
    // In `'-'` the apostrophes are quotes.
    let is_quoted = text.find('\'') == Some(text.len().wrapping_sub(1));
    (is_formula(text) && !is_quoted).then_some(text)
}

/// The column without the marks, if it has any.
pub(crate) fn remove(column: &Column) -> Option<Column> {
    let has_marks = has_byte(column, |byte| (byte == b'"') | (byte == b'\''))
        && texts(column).any(|cell| unguarded(cell).is_some());
    has_marks.then(|| replaced(column, |cell| unguarded(cell).or(Some(cell))))
}

/// Whether a cell says that the column is text, whatever it looks like.
pub(crate) fn has_text_formulas(column: &Column) -> bool {
    texts(column).any(|cell| formula_text(cell).is_some())
}
