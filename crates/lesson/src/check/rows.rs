//! How two results differ, and the likely cause.

use joinlens_core::{Table, Value, same_name};

use crate::{Feedback, Row};

const SHOWN_ROWS: usize = 8;

/// Numbers of any type compare by their value, to six places.
fn cell(value: Value<'_>) -> Option<String> {
    let text = value.text()?;
    match value {
        Value::Double(_) | Value::Decimal { .. } => {
            text.parse::<f64>().ok().map(|number| ((number * 1e6).round() / 1e6 + 0.0).to_string())
        }
        _ => Some(text),
    }
}

/// Its rows, sorted, with its columns in the order of `names`. Those with other names go by their own order.
pub fn arranged(table: &Table, names: &[String]) -> Option<Vec<Row>> {
    let named: Vec<_> = names.iter().map(|name| table.names().iter().position(|own| same_name(own, name))).collect();
    let mut others = (0..table.names().len()).filter(|at| !named.contains(&Some(*at)));
    let order: Vec<usize> = named
        .iter()
        .map(|at| at.or_else(|| others.next()))
        .collect::<Option<_>>()
        .filter(|_| others.next().is_none())?;
    let mut rows: Vec<Row> =
        (0..table.rows()).map(|row| order.iter().map(|&at| cell(table.columns()[at].get(row))).collect()).collect();
    joinlens_core::sort_by_key(&mut rows, Clone::clone);
    Some(rows)
}

/// The sorted rows that are left when each of `others` cancels one.
fn without(rows: &[Row], others: &[Row]) -> Vec<Row> {
    let mut others = others.iter().peekable();
    let is_left = |row: &&Row| {
        while others.next_if(|other| other < row).is_some() {}
        others.next_if_eq(row).is_none()
    };
    rows.iter().filter(is_left).cloned().collect()
}

/// `None` if they hold the same rows, in any order.
pub fn difference(given: &Table, wanted: &Table) -> Option<Feedback> {
    let names = wanted.names();
    let (Some(given), Some(wanted)) = (arranged(given, names), arranged(wanted, names)) else {
        let message = format!(
            "The result should have the columns {}. Yours has {}. The check reads the last table that you show.",
            names.join(", "),
            given.names().join(", ")
        );
        return Some(Feedback { message, ..Feedback::default() });
    };
    let (mut missing, mut extra) = (without(&wanted, &given), without(&given, &wanted));
    let (has_null, is_in) =
        (|row: &Row| row.contains(&None), |rows: &[Row], row: &Row| rows.binary_search(row).is_ok());
    let cause = match (missing.is_empty(), extra.is_empty()) {
        (true, true) => return None,
        (true, _) if extra.iter().all(|row| is_in(&wanted, row)) => {
            "They are copies: a key repeats on the other side of a join."
        }
        (true, _) if extra.iter().all(has_null) => "They have NULLs: an outer join keeps rows with no match.",
        (true, _) => "A join matches more than it should, or a filter lets too much through.",
        (_, true) if missing.iter().all(|row| is_in(&given, row)) => {
            "They look like rows that you have: a distinct merged rows that are not copies."
        }
        (_, true) if missing.iter().any(has_null) => {
            "Some have NULLs: NULL matches nothing and passes no comparison, so joins and filters drop it."
        }
        (_, true) => "An inner join or a filter drops them.",
        _ => "Values differ: a row was counted twice, left out, or matched to the wrong one.",
    };
    let counts = [(missing.len(), "missing"), (extra.len(), "extra")].into_iter().filter(|(count, _)| *count > 0);
    let counts: Vec<_> = counts
        .map(|(count, word)| format!("{count} {} {word}", if count == 1 { "row is" } else { "rows are" }))
        .collect();
    missing.truncate(SHOWN_ROWS);
    extra.truncate(SHOWN_ROWS);
    Some(Feedback {
        message: format!("{}. {cause}", counts.join(" and ")),
        columns: names.to_vec(),
        missing,
        extra,
        ..Feedback::default()
    })
}
