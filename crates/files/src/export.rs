use std::fmt::Write;

use joinlens_core::Value;

/// Appends one CSV line. NULL is an empty field and the empty string is `""`, as the reader takes them.
///
/// Text that a spreadsheet would run as a formula gets an apostrophe in front.
pub fn write_csv_row<'a>(out: &mut String, values: impl IntoIterator<Item = Value<'a>>) {
    for (position, value) in values.into_iter().enumerate() {
        if position > 0 {
            out.push(',');
        }
        match value {
            Value::Null => {}
            Value::String(text) => write_text(out, text),
            // A spreadsheet takes the minus of anything but a plain number for a formula.
            Value::Double(f64::NEG_INFINITY) => write_text(out, "-Infinity"),
            other => write!(out, "{other}").expect("writing to a String succeeds"),
        }
    }
    out.push_str("\r\n");
}

fn write_text(out: &mut String, text: &str) {
    let negative_number = text.starts_with('-') && text.parse::<f64>().is_ok_and(f64::is_finite);
    let formula = !negative_number
        && (text.starts_with(['\t', '\r', '\n']) || text.trim_start().starts_with(['=', '+', '-', '@']));
    // Semicolons and tabs too: in some locales a spreadsheet would start a new cell there.
    let quoted = formula || text.is_empty() || text.contains([',', '"', '\r', '\n', ';', '\t']);
    if quoted {
        out.push_str(if formula { "\"'" } else { "\"" });
        out.push_str(&text.replace('"', "\"\""));
        out.push('"');
    } else {
        out.push_str(text);
    }
}

/// Appends a field for our own reader, which gets back exactly this text.
pub fn write_exact_field(out: &mut String, text: &str) {
    if text.is_empty() || text.contains([',', '"', '\r', '\n', ';', '\t', '|']) {
        out.extend(["\"", &text.replace('"', "\"\""), "\""]);
    } else {
        out.push_str(text);
    }
}
