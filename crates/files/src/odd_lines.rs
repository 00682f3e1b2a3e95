//! Tells what a line is that does not look like the rows: a row that leaves off fields, a total, or a footer.

use crate::header::is_value;
use crate::record::Record;
use crate::{nulls, printed, totals};

const MAX_FOOTER_LINES: usize = 30;
/// The words that a remark under a table starts with.
const OPENERS: [&str; 22] = [
    "source",
    "sources",
    "note",
    "notes",
    "footnotes",
    "quelle",
    "fuente",
    "fonte",
    "bron",
    "generated",
    "exported",
    "printed",
    "created",
    "downloaded",
    "extracted",
    "updated",
    "copyright",
    "disclaimer",
    "report",
    "data",
    "last",
    "end",
];

/// What a column holds in the file's first rows.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Holds {
    /// Numbers or dates.
    Values,
    Words,
    Unknown,
}

/// What each column holds, by the rows that have all their fields.
pub(crate) fn column_contents(rows: &[Record], width: usize) -> Vec<Holds> {
    // The number of cells that are words, and of those that are values.
    let mut counts = vec![(0, 0); width];
    for row in rows.iter().filter(|row| row.width() >= width && !is_total(row) && !is_remark(row)) {
        for ((words, values), cell) in counts.iter_mut().zip(row.trimmed()) {
            if is_value(cell) {
                *values += 1;
            } else if !nulls::is_usual(cell) {
                *words += 1;
            }
        }
    }
    let holds = |counts| match counts {
        (0, 1..) => Holds::Values,
        (1.., 0) => Holds::Words,
        _ => Holds::Unknown,
    };
    counts.into_iter().map(holds).collect()
}

/// Whether the cells stand in their own columns, and have not slipped because a field before them is missing.
pub(crate) fn fits(record: &Record, holds: &[Holds]) -> bool {
    let is_word = |cell: &str| !is_value(cell) && !nulls::is_usual(cell);
    let has_word_among_values = record.trimmed().zip(holds).any(|(cell, &own)| own == Holds::Values && is_word(cell));
    let has_slipped = record.width() < holds.len()
        && holds[record.width() - 1] == Holds::Words
        && holds.last() == Some(&Holds::Values)
        && record.trimmed().next_back().is_some_and(is_value);
    !has_word_among_values && !has_slipped
}

/// Whether a short record's last number could as well belong to a later column.
pub(crate) fn may_lack_another(record: &Record, holds: &[Holds]) -> bool {
    holds.get(record.width() - 1..).is_some_and(|rest| rest.iter().all(|&own| own == Holds::Values))
}

/// Whether a record has only figures, and a label such as `Total` at one end.
pub(crate) fn is_total(record: &Record) -> bool {
    let mut words = record.filled().filter(|cell| !is_value(cell) && cell.contains(char::is_alphabetic));
    let (Some(label), None) = (words.next(), words.next()) else { return false };
    let is_at_an_end = record.filled().next() == Some(label) || record.trimmed().next() == Some("");
    is_at_an_end && totals::is_label(label) && record.filled().any(is_value)
}

fn first_word(text: &str) -> String {
    text.chars().take_while(|own| own.is_alphabetic()).collect::<String>().to_lowercase()
}

/// Whether it is worded as only a remark is: `(3 rows)`, `3 rows selected.` or `Source: …`.
fn is_remark(record: &Record) -> bool {
    let Some(first) = record.filled().next() else { return false };
    let mut words = first.trim_start_matches('(').split(' ');
    let counts_rows = words.next().is_some_and(|count| count.parse::<u64>().is_ok())
        && words.next().is_some_and(|noun| ["row", "record"].iter().any(|own| noun.to_lowercase().starts_with(own)));
    let is_alone = record.filled().count() == 1;
    let is_labelled =
        first.split_once(':').is_some_and(|(label, _)| label.len() < 25 && OPENERS.contains(&&*first_word(label)));
    is_labelled || (is_alone && (counts_rows || printed::footer_count(first).is_some() || first.starts_with('©')))
}

/// `is_set_apart` is whether a blank line or a remark stands between it and the rows.
fn is_footer_line(record: &Record, width: usize, holds: &[Holds], is_set_apart: bool) -> bool {
    let first = record.filled().next().unwrap_or_default();
    // `Source: ONS, 2024` may happen to have the table's width, but a row that starts so has cells of its own.
    let is_prose = record.cells().skip(1).flatten().all(|cell| cell.is_empty() || cell.starts_with(' '));
    let fits = fits(record, holds);
    if is_remark(record) && (is_prose || !fits || is_set_apart || record.width() != width) {
        return true;
    }
    if width == 1 || is_value(first) {
        return false;
    }
    let is_sentence = first.contains(' ') && is_prose;
    let is_marked =
        first.starts_with(['#', '*', '-', '=', '_']) || (first.contains(' ') && OPENERS.contains(&&*first_word(first)));
    if record.width() == width {
        // A spreadsheet pads its footer to the table's width.
        let is_long = first.split(' ').count() > 3 || first.contains(':');
        let is_sparse = record.filled().count() < width.min(3);
        if fits {
            is_set_apart && is_sentence && (is_long || is_marked)
        } else {
            is_sentence || (is_set_apart && is_sparse)
        }
    } else {
        is_set_apart || ((is_sentence || record.width() == 1) && (is_marked || !fits))
    }
}

/// Where the footer starts among a file's last records; their number if there is none.
pub(crate) fn footer_start(records: &[Record], width: usize, holds: &[Holds]) -> usize {
    let filled: Vec<usize> = (0..records.len()).filter(|&at| !records[at].is_blank()).collect();
    let is_footer = |&start: &usize| {
        let mut is_set_apart = start > 0 && records[start - 1].is_blank();
        records[start..].iter().filter(|record| !record.is_blank()).all(|record| {
            let is_footer_line = is_footer_line(record, width, holds, is_set_apart);
            is_set_apart |= is_remark(record);
            is_footer_line
        })
    };
    let earliest = filled.len().saturating_sub(MAX_FOOTER_LINES);
    match filled[earliest..].iter().copied().find(is_footer) {
        // If there is no row above them, such lines are the rows.
        Some(start) if start != filled[earliest] || records[start].width() < width => start,
        _ => records.len(),
    }
}
