//! What a CSV file of ours says beyond its cells, in ways that other programs ignore.
//!
//! Both count only in a file that starts with a byte order mark and whose header ends in CR LF.
//!
//! - A **guard** is the apostrophe before text that a spreadsheet would run as a formula. Reading takes it off.
//! - A **mark** is a pair of needless quotes round a column's name, where another name has none. That column is text,
//!   whatever its cells look like.

use joinlens_core::{Column, DataType, Value};

pub(super) const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The marks of a file that may have guards.
#[derive(Debug, Clone)]
pub(crate) struct Marks {
    /// For each field of the header.
    pub is_text: Vec<bool>,
}

impl Marks {
    /// From a file's first bytes. `None` if it is not written as ours are.
    pub fn of(head: &[u8]) -> Option<Self> {
        let head = head.strip_prefix(BYTE_ORDER_MARK.as_bytes())?;
        let line = head.split(|&byte| byte == b'\n').next()?.strip_suffix(b"\r")?;
        let mut is_quoted = false;
        let fields: Vec<&[u8]> = line
            .split(|&byte| {
                is_quoted ^= byte == b'"';
                byte == b',' && !is_quoted
            })
            .collect();
        let is_bare = |field: &&[u8]| !field.is_empty() && !field.iter().any(|byte| b"\";\t|".contains(byte));
        let is_marked = |field: &&[u8]| match field {
            [b'"', name @ .., b'"'] => is_bare(&name) && !name.contains(&b',') && !matches!(name[0], b'\'' | b' '),
            _ => false,
        };
        let has_bare_name = fields.iter().any(is_bare);
        Some(Self { is_text: fields.iter().map(|field| has_bare_name && is_marked(field)).collect() })
    }

    pub fn any(&self) -> bool {
        self.is_text.contains(&true)
    }

    /// A text without its guard.
    pub fn unguarded(text: &str) -> &str {
        text.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(text)
    }

    /// The column without its guards, if it has any.
    pub fn unguard(column: &Column) -> Option<Column> {
        let (all, _) = column.text_parts().filter(|(all, _)| all.contains('\''))?;
        let cells = column.iter().map(|cell| cell.as_str().map_or(cell, |text| Value::String(Self::unguarded(text))));
        let unguarded = Column::from_values(DataType::String, cells);
        (unguarded.text_parts()?.0.len() < all.len()).then_some(unguarded)
    }
}

/// Text that already looks guarded gets one more apostrophe, so that taking one off gives it back.
pub(super) fn needs_guard(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    let is_negative_number = || text.starts_with('-') && text.parse::<f64>().is_ok_and(f64::is_finite);
    (text.starts_with(['\t', '\r', '\n']) || text.trim_start().starts_with(['=', '+', '-', '@'])) && !is_negative_number()
}
