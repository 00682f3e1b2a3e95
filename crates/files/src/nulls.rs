//! The words that stand for NULL.

/// Whether programs write this for a missing number or date.
pub(crate) fn is_usual(text: &str) -> bool {
    matches!(
        text,
        "" | "NA"
            | "NULL"
            | "null"
            | "Null"
            | "\\N"
            | "#N/A"
            | "N/A"
            | "n/a"
            | "None"
            | "<NA>"
            | "NaT"
            | "(null)"
            | "[NULL]"
    )
}
