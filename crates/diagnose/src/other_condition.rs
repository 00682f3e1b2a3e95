//! A join from code whose condition is neither equal keys alone nor a time. Only its counts can be judged.

use joinlens_core::{JoinType, KeyCount, Relationship, RowKind, Side, counted, grouped};
use joinlens_query::JoinEdit;

use crate::finding::{Finding, Fix, Kind, Severity};
use crate::subject::Subject;
use crate::unmatched::{fate_of_unmatched, is_many};

pub fn findings(subject: &Subject<'_>) -> Vec<Finding> {
    [many_to_many(subject), failing_rows(subject)].into_iter().flatten().collect()
}

/// The controls hold the rest of such a condition as a filter after an inner join, which these edits would break.
pub fn is_sound(fix: &Fix) -> bool {
    !fix.edits.iter().any(|edit| matches!(edit, JoinEdit::SetHow(_) | JoinEdit::AddStep(..)))
}

fn many_to_many(subject: &Subject<'_>) -> Option<Finding> {
    let join = subject.matching;
    if !subject.how.pairs_rows() || join.relationship() != Relationship::ManyToMany {
        return None;
    }
    let keys: Vec<KeyCount> =
        subject.matched_keys().filter(|key| join.tally(key.id).matched_many[Side::Left] > 0).collect();
    let [left, right] = Side::BOTH.map(|side| join.side(side));
    let message = format!(
        "The join is many-to-many{}: {} of {} and {} of {} have several matches. One left row has {}.",
        subject.for_keys(&keys),
        counted(left.matched_many, "row"),
        subject.names[Side::Left],
        counted(right.matched_many, "row"),
        subject.names[Side::Right],
        grouped(left.most_matches.into()),
    );
    let mut finding = Finding::new(Kind::ManyToMany, Severity::Warning, join.rows(JoinType::Inner), message);
    finding.evidence[Side::Left] = subject.evidence(Side::Left, subject.rows_matching(Side::Left, |n| n > 1), &[]);
    finding.rows.push(subject.rows_of_kind(Side::Left, RowKind::MatchedMany));
    Some(finding)
}

/// Left rows whose key is there, but for which the rest of the condition never holds.
fn failing_rows(subject: &Subject<'_>) -> Option<Finding> {
    let join = subject.matching;
    let rows = join.side(Side::Left).unmatched - subject.ledger.side(Side::Left).unmatched;
    if rows == 0 || subject.how == JoinType::Anti {
        return None;
    }
    let keys: Vec<KeyCount> =
        subject.matched_keys().filter(|key| join.tally(key.id).unmatched[Side::Left] > 0).collect();
    let message = format!(
        "{} of {} {} the condition with no row of {}{}, and {}.",
        counted(rows, "row"),
        subject.names[Side::Left],
        if rows == 1 { "meets" } else { "meet" },
        subject.names[Side::Right],
        subject.for_keys(&keys),
        fate_of_unmatched(subject, Side::Left, rows),
    );
    let (kind, severity) = match subject.how {
        _ if join.rows(JoinType::Inner) == 0 => (Kind::NoMatch, Severity::Problem),
        JoinType::Inner if is_many(rows, join.side(Side::Left).rows) => (Kind::DroppedRows, Severity::Warning),
        _ => (Kind::DroppedRows, Severity::Fact),
    };
    let mut finding = Finding::new(kind, severity, rows, message);
    let has_key = |&row: &u32| subject.ledger.key_of(Side::Left, row).matches(Side::Left) > 0;
    let failing = subject.rows_matching(Side::Left, |matches| matches == 0).filter(has_key);
    finding.evidence[Side::Left] = subject.evidence(Side::Left, failing, &[]);
    finding.rows.push(subject.rows_of_kind(Side::Left, RowKind::MatchedByKeyOnly));
    Some(finding)
}
