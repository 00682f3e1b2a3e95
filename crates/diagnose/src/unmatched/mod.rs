//! Rows that find no match. A cause is named where one is found, and the loss itself where none is.

mod common;
mod dropped;
pub mod near;
mod wrong_key;

pub use dropped::{fate_of_unmatched, is_many, keep_them};
use joinlens_core::{JoinType, KeyCount, Side, Value, counted};

use crate::columns::is_placeholder_word;
use crate::finding::{Finding, Kind, Severity};
use crate::subject::Subject;

pub fn findings(subject: &Subject<'_>) -> Vec<Finding> {
    let misses = near::near_misses(subject);
    let explained = Side::BOTH.map(|side| misses.iter().map(|miss| miss.rows[side]).sum::<u64>());
    let mut findings: Vec<Finding> = misses.into_iter().map(|miss| miss.finding).collect();
    // Another key would be judged without the rest of the condition.
    let wrong_key = if subject.matching.is_narrowed() { None } else { wrong_key::finding(subject, explained) };
    if subject.ledger.rows(JoinType::Inner) == 0 {
        if findings.is_empty() {
            findings.extend(dropped::no_match(subject));
        }
    } else if wrong_key.is_none() {
        findings.extend(dropped::findings(subject, explained));
    }
    findings.extend(wrong_key);
    if !findings.iter().any(|finding| finding.kind == Kind::DroppedRows && finding.severity != Severity::Fact) {
        findings.extend(placeholder_finding(subject));
    }
    findings
}

/// The unmatched keys of a side that stand for "no value", and a sentence on them.
fn placeholders(subject: &Subject<'_>, side: Side) -> Option<(Vec<KeyCount>, String)> {
    let stands_in = |&key: &KeyCount| match subject.single(key) {
        Some(Value::String(text)) => is_placeholder_word(text),
        Some(Value::Int(-1) | Value::BigInt(-1)) => true,
        _ => false,
    };
    let keys: Vec<KeyCount> = subject.unmatched_keys(side).filter(stands_in).collect();
    let rows: u64 = keys.iter().map(|key| u64::from(key.rows[side])).sum();
    let looks = if keys.len() == 1 { "looks like a placeholder" } else { "look like placeholders" };
    let sentence = format!("{} in {} {looks} for a missing key.", subject.keys_text(&keys), counted(rows, "row"));
    (rows > 0).then_some((keys, sentence))
}

fn placeholder_finding(subject: &Subject<'_>) -> Option<Finding> {
    let (keys, sentence) = placeholders(subject, Side::Left)?;
    let message = format!("{sentence} It is not NULL, and matches nothing in {}.", subject.names[Side::Right]);
    let rows = keys.iter().map(|key| u64::from(key.rows[Side::Left])).sum();
    Some(subject.about_keys(&keys, Finding::new(Kind::NullKeys, Severity::Warning, rows, message)))
}
