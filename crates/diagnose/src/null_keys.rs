//! Rows that miss for a NULL key.

use joinlens_core::{DataType, JoinType, RowKind, Side, Value};
use joinlens_query::JoinEdit;

use crate::finding::{Finding, Fix, Kind, Severity};
use crate::rules::null_keys_message;
use crate::subject::Subject;

pub fn finding(subject: &Subject<'_>) -> Option<Finding> {
    let nulls = Side::BOTH.map(|side| subject.ledger.side(side).null_keys);
    let mut message = null_keys_message(subject.names, nulls, subject.join.null_safe)?;
    message += match (nulls[0], subject.how.keeps_unmatched(Side::Left)) {
        (0, _) => ".",
        (_, true) => ", so the left ones are kept without a match.",
        (_, false) => ", so the left ones are dropped.",
    };
    if subject.how == JoinType::Anti && nulls[1] > 0 && !subject.matching.is_narrowed() {
        message += " NOT IN would give no rows at all, because of the NULL on the right.";
    }
    let is_nan = |value: Value<'_>| matches!(value, Value::Double(number) if number.is_nan());
    let has_nan = |part: usize| subject.ledger.left_keys().any(|key| is_nan(subject.ledger.key_value(key, part)));
    if subject.parts_of_type(DataType::Double).any(has_nan) {
        message += " NaN is not NULL: it matches NaN.";
    }
    let is_expected = subject.is_hierarchy() && subject.how.keeps_unmatched(Side::Left);
    let severity = if is_expected { Severity::Fact } else { Severity::Warning };
    let fix = (nulls[0] > 0 && nulls[1] > 0).then(|| Fix::new("Let NULL match NULL", [JoinEdit::SetNullSafe(true)]));
    let side = if nulls[Side::Left] > 0 { Side::Left } else { Side::Right };
    Some(Finding {
        evidence: subject.key_evidence(|key| key.has_null),
        rows: vec![subject.rows_of_kind(side, RowKind::NullKey)],
        fixes: fix.into_iter().collect(),
        ..Finding::new(Kind::NullKeys, severity, nulls[0] + nulls[1], message)
    })
}
