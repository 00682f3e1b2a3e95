//! What the join does to the sums of the left table's measures.

use joinlens_core::{Column, JoinType, Side, Value, same_name, with_thousands};
use joinlens_query::{JoinEdit, Step};

use crate::columns::is_measure;
use crate::finding::{Finding, Fix, Kind, Severity};
use crate::subject::Subject;

const MAX_MEASURES: usize = 3;
const MOST_PLACES: u8 = 6;

fn measures(subject: &Subject<'_>, side: Side) -> Vec<usize> {
    subject
        .others(side)
        .into_iter()
        .filter(|&at| is_measure(subject.name(side, at), subject.column(side, at)))
        .collect()
}

pub fn aggregate_first(subject: &Subject<'_>) -> Fix {
    let is_free = |name: &String| !subject.tables[0].names().iter().any(|left| same_name(left, name));
    let sums = measures(subject, Side::Right)
        .into_iter()
        .map(|at| subject.name(Side::Right, at).clone())
        .filter(is_free)
        .collect();
    let step = Step::Aggregate {
        keys: subject.key_names(Side::Right),
        count: format!("{}_rows", subject.names[1]),
        sums,
        prefix: String::new(),
    };
    Fix::on_right(format!("Aggregate {} to one row per key first", subject.names[1]), step)
}

/// The places after the point that a column's sums are shown with. Doubles are rounded to them.
fn places(column: &Column) -> u8 {
    let own = |value| match value {
        Value::Decimal { scale, .. } => scale,
        Value::Double(number) if number.is_finite() => {
            let is_whole = |places: &u8| {
                (number * 10_f64.powi((*places).into())).round() / 10_f64.powi((*places).into()) == number
            };
            (0..MOST_PLACES).find(is_whole).unwrap_or(MOST_PLACES)
        }
        _ => 0,
    };
    column.iter().map(own).max().unwrap_or(0)
}

/// The sum before, what repeats add, and what dropped rows take, in units of the last place. `None` past 38 digits.
fn sums(column: &Column, copies: &[u32], places: u8) -> Option<[i128; 3]> {
    let mut totals = [0_i128; 3];
    let unit = 10_f64.powi(places.into());
    for (value, &copies) in column.iter().zip(copies) {
        let units = match value {
            Value::Int(number) => number.into(),
            Value::BigInt(number) => number.into(),
            Value::Decimal { unscaled, .. } => unscaled,
            Value::Double(number) => Some((number * unit).round()).filter(|units| units.abs() < 1e30)? as i128,
            _ => continue,
        };
        totals[0] = totals[0].checked_add(units)?;
        match copies {
            0 => totals[2] = totals[2].checked_sub(units)?,
            1 => {}
            _ => totals[1] = totals[1].checked_add(units.checked_mul((copies - 1).into())?)?,
        }
    }
    Some(totals)
}

pub fn findings(subject: &Subject<'_>) -> Vec<Finding> {
    let fate = subject.ledger.side(Side::Left).fate(subject.how, Side::Left);
    if !subject.how.pairs_rows() || fate.multiplied + fate.dropped == 0 {
        return Vec::new();
    }
    let copies_of = |key: joinlens_core::KeyCount| subject.how.copies(Side::Left, key.matches(Side::Left));
    let copies: Vec<u32> =
        (0..subject.tables[0].rows() as u32).map(|row| copies_of(subject.ledger.key_of(Side::Left, row))).collect();
    let mut columns = measures(subject, Side::Left);
    // Money first.
    joinlens_core::sort_by_key(&mut columns, |&at| {
        matches!(
            subject.column(Side::Left, at).data_type(),
            joinlens_core::DataType::Int | joinlens_core::DataType::BigInt
        )
    });
    let change = |&at: &usize| {
        let column = subject.column(Side::Left, at);
        let name = subject.name(Side::Left, at);
        let scale = places(column);
        let [before, added, removed] = sums(column, &copies, scale)?;
        let shown = |unscaled: i128| with_thousands(Value::Decimal { unscaled, scale }.to_string());
        let parts = [("repeats", added), ("dropped rows", removed)].into_iter().filter(|(_, amount)| *amount != 0);
        let parts: Vec<_> = parts
            .map(|(cause, amount)| format!("{}{} from {cause}", if amount > 0 { "+" } else { "" }, shown(amount)))
            .collect();
        let after = before.checked_add(added)?.checked_add(removed)?;
        (!parts.is_empty()).then(|| {
            (
                at,
                added != 0,
                format!("The sum of {name} goes from {} to {}: {}.", shown(before), shown(after), parts.join(" and ")),
            )
        })
    };
    let changes: Vec<_> = columns.iter().filter_map(change).take(MAX_MEASURES).collect();
    if changes.is_empty() {
        return Vec::new();
    }
    let is_inflated = changes.iter().any(|change| change.1);
    let marked = changes.iter().map(|change| change.0).collect::<Vec<_>>();
    let message = changes.into_iter().map(|change| change.2).collect::<Vec<_>>().join(" ");
    let (severity, affected) =
        if is_inflated { (Severity::Warning, fate.multiplied) } else { (Severity::Fact, fate.dropped) };
    let mut finding = Finding::new(Kind::ChangedTotal, severity, affected, message);
    finding.evidence[0] =
        subject.evidence(Side::Left, subject.rows_where(Side::Left, |key| copies_of(key) != 1), &marked);
    let keeping = if subject.how == JoinType::Right { JoinType::Full } else { JoinType::Left };
    let fix = if is_inflated {
        let mut fix = aggregate_first(subject);
        if fate.dropped > 0 {
            fix.edits.push(JoinEdit::SetHow(keeping));
            fix.label += ", and keep the rows with no match";
        }
        fix
    } else {
        Fix::new("Keep the rows that have no match", [JoinEdit::SetHow(keeping)])
    };
    finding.fixes.push(fix);
    finding.caution =
        is_inflated.then(|| "SUM(DISTINCT …) is no fix: it also merges equal amounts of different rows.".to_owned());
    vec![finding]
}
