//! How a CSV file of ours says that a column is text, whatever its cells look like.
//!
//! The **mark** is a pair of needless quotes round its name, which other programs ignore. It counts only in a file that
//! starts with a byte order mark, and whose header ends in CR LF and has some name with no quotes.

pub(super) const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The positions of the marked columns, from a file's first bytes.
pub(crate) fn marked_columns(head: &[u8]) -> Vec<usize> {
    let line = head.strip_prefix(BYTE_ORDER_MARK.as_bytes()).and_then(|head| head.split(|&byte| byte == b'\n').next());
    let Some(line) = line.and_then(|line| line.strip_suffix(b"\r")) else { return Vec::new() };
    let mut is_quoted = false;
    let is_delimiter = |&byte: &u8| {
        is_quoted ^= byte == b'"';
        byte == b',' && !is_quoted
    };
    let fields: Vec<&[u8]> = line.split(is_delimiter).collect();
    // Some programs quote a name for its spaces or accents, and many quote every name.
    let is_word =
        |name: &[u8]| !name.is_empty() && name.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
    if fields.iter().all(|field| field.is_empty() || field.contains(&b'"')) {
        return Vec::new();
    }
    (0..fields.len()).filter(|&at| matches!(fields[at], [b'"', name @ .., b'"'] if is_word(name))).collect()
}
