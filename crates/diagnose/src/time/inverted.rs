//! Periods that end before they start, and so hold nothing.

use joinlens_core::{Flaw, Period, TimeRule, counted};

use super::{Timed, TimedRow, set_time};
use crate::finding::{Finding, Kind, Severity};

pub fn finding(timed: &Timed<'_>) -> Option<Finding> {
    let flawed = timed.periods.flawed().iter();
    let inverted: Vec<Period> = flawed.filter(|(_, flaw)| *flaw == Flaw::Inverted).map(|&(period, _)| period).collect();
    let [start, end] = timed.periods.written(inverted.first()?.row);
    let lost = rows_between_the_ends(timed, inverted.clone());
    let keys = timed.keys_by_cost(&lost, inverted.iter().map(|period| period.key));
    let message = format!(
        "{} in {} {}{}{} {} to {}. Such a period matches nothing{}.",
        counted(inverted.len(), "period"),
        timed.lookup(),
        if inverted.len() == 1 { "ends before it starts" } else { "end before they start" },
        timed.for_keys(&keys),
        if inverted.len() == 1 { ":" } else { ", such as" },
        start?,
        end?,
        match lost.len() {
            0 => String::new(),
            rows => format!(", and {} between the two with no match", timed.rows_that(rows, ["lies", "lie"])),
        }
    );
    let severity = if lost.is_empty() { Severity::Warning } else { Severity::Problem };
    let mut finding = Finding::new(Kind::InvertedPeriods, severity, lost.len() as u64, message);

    // With no period that runs forwards, it is the columns that are mixed up.
    let runs_forwards =
        |period: &Period| matches!(timed.times.bounds(period.row), [Some(start), Some(end)] if start < end);
    let mut condition = timed.condition.clone();
    if let TimeRule::Within { from: Some(from), to: Some(to) } = &mut condition.rule
        && !timed.periods.all().iter().any(runs_forwards)
    {
        std::mem::swap(&mut from.column, &mut to.column);
        finding.fixes.push(set_time(format!("Let the periods run from {} to {}", from.column, to.column), condition));
    }
    let periods: Vec<u32> = inverted.iter().map(|period| period.row).collect();
    Some(timed.about(&keys, &lost, &periods, finding))
}

/// The rows with no match that one of these periods would hold, were it the right way round.
fn rows_between_the_ends(timed: &Timed<'_>, mut periods: Vec<Period>) -> Vec<TimedRow> {
    periods.sort_unstable();
    // Each then reaches as far as any of its key that starts before it.
    for at in 1..periods.len() {
        if periods[at].key == periods[at - 1].key {
            periods[at].last = periods[at].last.max(periods[at - 1].last);
        }
    }
    let is_held = |row: &TimedRow| {
        let started =
            &periods[..periods.partition_point(|period| (period.key, Some(period.first)) <= (row.key, row.time))];
        started.last().is_some_and(|period| period.key == row.key && Some(period.last) >= row.time)
    };
    timed.timed_rows(|matches| matches == 0).filter(is_held).collect()
}
