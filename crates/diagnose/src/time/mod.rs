//! Joins on a period or as of a time: what is wrong with the periods, and which rows that costs.
//!
//! Only the periods of keys that both tables have are studied, as only matching keys count towards a relationship.

mod gaps;
mod history;
mod inverted;
mod overlaps;

use std::cmp::Reverse;
use std::ops::Deref;

pub use history::{better_join, suggested};
use joinlens_core::{Join, KeyCount, Periods, Seam, SeamKind, Side, TimeCondition, Times, counted, sort_by_key};
use joinlens_query::JoinEdit;

use crate::finding::{Finding, Fix};
use crate::subject::Subject;

/// A join in time. Its **rows** have a time each, and look for the **periods** of the other side.
struct Timed<'a> {
    subject: &'a Subject<'a>,
    condition: TimeCondition,
    times: &'a Times,
    periods: Periods,
    /// The side of the rows.
    side: Side,
}

impl<'a> Deref for Timed<'a> {
    type Target = Subject<'a>;

    fn deref(&self) -> &Subject<'a> {
        self.subject
    }
}

/// A row with a time, whose key has periods.
struct TimedRow {
    row: u32,
    key: u32,
    time: Option<i64>,
    matches: u32,
}

pub fn findings(subject: &Subject<'_>) -> Vec<Finding> {
    let Some(timed) = Timed::new(subject) else { return Vec::new() };
    let inverted = inverted::finding(&timed);
    let explained = inverted.as_ref().map_or(0, |finding| finding.affected);
    overlaps::findings(&timed).into_iter().chain(gaps::finding(&timed, explained)).chain(inverted).collect()
}

impl<'a> Timed<'a> {
    fn new(subject: &'a Subject<'a>) -> Option<Self> {
        let condition = subject.join.time_condition()?;
        let times = subject.matching.times()?;
        let is_matched: Vec<bool> = subject.ledger.left_keys().map(|key| key.matches(Side::Left) > 0).collect();
        let periods = Periods::new(subject.matching, &condition, &|key| is_matched.get(key as usize) == Some(&true))?;
        Some(Self { subject, side: condition.side(), condition, times, periods })
    }

    fn lookup(&self) -> &str {
        self.names[self.side.other()]
    }

    fn seams(&self, kind: SeamKind) -> Vec<Seam> {
        self.periods.seams(self.periods.all()).filter(|seam| seam.kind == kind).collect()
    }

    /// Those whose number of matches passes a test.
    fn timed_rows(&self, test: impl Fn(u32) -> bool) -> impl Iterator<Item = TimedRow> {
        self.rows_matching(self.side, test).filter_map(move |row| {
            let matches = self.matching.matches(self.side, row);
            let key = self.ledger.key_of(self.side, row);
            (key.matches(self.side) > 0).then(|| TimedRow { row, key: key.id, time: self.times.at(row), matches })
        })
    }

    /// "3 rows of orders fall".
    fn rows_that(&self, count: usize, [one, many]: [&str; 2]) -> String {
        format!("{} of {} {}", counted(count, "row"), self.names[self.side], if count == 1 { one } else { many })
    }

    /// The keys of these rows, those with the most first, and then the other keys that are named.
    fn keys_by_cost(&self, rows: &[TimedRow], others: impl IntoIterator<Item = u32>) -> Vec<KeyCount> {
        let mut costs = vec![None::<u32>; self.ledger.left_keys().len()];
        for key in others {
            costs[key as usize] = Some(0);
        }
        for row in rows {
            *costs[row.key as usize].get_or_insert(0) += 1;
        }
        let mut keys: Vec<KeyCount> = self.ledger.left_keys().filter(|key| costs[key.id as usize].is_some()).collect();
        sort_by_key(&mut keys, |key| Reverse(costs[key.id as usize]));
        keys
    }

    /// Gives a finding these rows and periods as its evidence, and the way to the rows of its keys.
    fn about(&self, keys: &[KeyCount], rows: &[TimedRow], periods: &[u32], mut finding: Finding) -> Finding {
        let other = self.side.other();
        finding.evidence[self.side] =
            self.evidence(self.side, rows.iter().map(|own| own.row), &self.time_columns(self.side));
        finding.evidence[other] = self.evidence(other, periods.iter().copied(), &self.time_columns(other));
        if finding.rows.is_empty() && self.join.uses_keys() {
            finding.rows.push(self.rows_of_keys(keys));
        }
        finding
    }

    /// The same join with another condition in time.
    fn tried(&self, condition: &TimeCondition) -> Option<Join> {
        self.matching.clone().in_time(condition).ok()
    }
}

fn set_time(label: impl Into<String>, condition: TimeCondition) -> Fix {
    Fix::new(label, [JoinEdit::SetTime(Some(condition))])
}

/// The rows of the first few seams' periods, each once.
fn rows_at<'a>(seams: impl IntoIterator<Item = &'a Seam>) -> Vec<u32> {
    let mut rows = Vec::new();
    for row in seams.into_iter().take(12).flat_map(|seam| [seam.earlier.row, seam.later.row]) {
        if !rows.contains(&row) {
            rows.push(row);
        }
    }
    rows
}
