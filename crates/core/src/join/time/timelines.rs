//! Every key's time line, and the totals of a join, which need no answer for any one row.

use std::sync::Arc;

use super::placement::{NO_SPAN, Placement, Span, accumulate};
use super::segments::Segments;
use super::times::{Times, ordinal};
use super::{Bound, Direction, TimeRule};
use crate::join::totals::Totals;
use crate::{Column, Ledger, Side};

#[derive(Debug)]
pub(in crate::join) struct Timelines {
    ledger: Arc<Ledger>,
    times: Arc<Times>,
    /// By key, and then `false` for the keys that only the right table has.
    can_match: Vec<bool>,
    segments: Segments,
}

/// The first and the last time in a period. A row of an as-of join has its own time for both.
type Extent = [i64; 2];

impl Timelines {
    pub fn new(ledger: Arc<Ledger>, times: Arc<Times>) -> (Self, Totals) {
        let can_match: Vec<bool> = ledger.left_keys().map(|key| key.can_match).chain([false]).collect();
        let mut timelines = Self { ledger, times, can_match, segments: Segments::default() };
        let periods = timelines.clustered(timelines.times.side().other(), |row, key| timelines.extent(row, key));
        let is_as_of = timelines.is_as_of();
        timelines.segments = Segments::new(timelines.can_match.len(), periods.iter().flatten(), |[first, last]| {
            [Some(first), if is_as_of { None } else { last.checked_add(1) }]
        });
        let totals = timelines.totals(&periods);
        (timelines, totals)
    }

    /// Where each row lies.
    pub fn placement(&self) -> Placement {
        let side = self.times.side();
        let nowhere = self.segments.len() as u32;
        let segment = |(row, &key)| self.time(row).map_or(nowhere, |time| self.segments.find(key, time));
        let span = |(row, &key)| self.extent(row, key).map_or(NO_SPAN, |extent| self.span(key, extent));
        let [times, periods] = [side, side.other()].map(|side| self.ledger.key_ids(side).iter().enumerate());
        Placement::new(side, times.map(segment).collect(), nowhere, periods.map(span).collect())
    }

    fn totals(&self, periods: &[Vec<(u32, Extent)>]) -> Totals {
        let side = self.times.side();
        let mut times_before = vec![0; self.segments.len() + 1];
        for cluster in self.clustered(side, |row, _| self.time(row)) {
            for (key, time) in cluster {
                times_before[self.segments.find(key, time) as usize + 1] += 1;
            }
        }
        accumulate(&mut times_before);

        let mut totals = Totals::new(&self.ledger);
        let mut periods_over = vec![0_u32; self.segments.len() + 1];
        for cluster in periods {
            for &(key, extent) in cluster {
                let [first, end] = self.span(key, extent).map(|segment| segment as usize);
                periods_over[first] = periods_over[first].wrapping_add(1);
                periods_over[end] = periods_over[end].wrapping_sub(1);
                totals.add(side.other(), key, 1, times_before[end] - times_before[first]);
            }
        }
        accumulate(&mut periods_over);
        for key in 0..self.can_match.len() as u32 {
            let [first, end] = self.segments.of_key(key).map(|segment| segment as usize);
            for segment in first..end {
                totals.add(side, key, times_before[segment + 1] - times_before[segment], periods_over[segment]);
            }
        }
        totals
    }

    /// A value of each row that has one, with its key, in clusters of neighbouring keys. All that one cluster reads
    /// and writes lies close together, and so stays in the processor's cache however many keys there are.
    fn clustered<T>(&self, side: Side, value: impl Fn(usize, u32) -> Option<T>) -> Vec<Vec<(u32, T)>> {
        const CLUSTERS: usize = 256;
        let keys = self.ledger.key_ids(side);
        let shift = self.can_match.len().div_ceil(CLUSTERS).next_power_of_two().ilog2();
        let mut sizes = [0; CLUSTERS];
        for &key in keys {
            sizes[(key >> shift) as usize % CLUSTERS] += 1;
        }
        let mut clusters: Vec<Vec<(u32, T)>> = sizes.into_iter().map(Vec::with_capacity).collect();
        for (row, &key) in keys.iter().enumerate() {
            if let Some(value) = value(row, key) {
                clusters[(key >> shift) as usize].push((key, value));
            }
        }
        clusters
    }

    fn is_as_of(&self) -> bool {
        matches!(self.times.condition.rule, TimeRule::AsOf { .. })
    }

    /// Looking forward is looking backward on a time line whose bits are flipped.
    #[inline(always)]
    fn directed(&self, time: i64) -> i64 {
        match self.times.condition.rule {
            TimeRule::AsOf { direction: Direction::Forward, .. } => !time,
            _ => time,
        }
    }

    #[inline(always)]
    fn time(&self, row: usize) -> Option<i64> {
        Some(self.directed(ordinal(&self.times.condition.at, row)?))
    }

    /// `None` for a row that no time can match.
    #[inline(always)]
    fn extent(&self, row: usize, key: u32) -> Option<Extent> {
        let outermost = |bound: &Option<Bound<Arc<Column>>>, open: i64, inward: i64| {
            let Some(bound) = bound else { return Some(open) };
            match ordinal(&bound.column, row) {
                None => bound.null_is_open.then_some(open),
                Some(time) if bound.included => Some(time),
                Some(time) => time.checked_add(inward),
            }
        };
        let [first, last] = match &self.times.condition.rule {
            TimeRule::Within { from, to } => [outermost(from, i64::MIN, 1)?, outermost(to, i64::MAX, -1)?],
            TimeRule::AsOf { column, .. } => [self.directed(ordinal(column, row)?); 2],
        };
        (first <= last && self.can_match[key as usize]).then_some([first, last])
    }

    #[inline(always)]
    fn span(&self, key: u32, [first, last]: Extent) -> Span {
        let start = self.segments.find(key, first);
        [start, 1 + if first == last { start } else { self.segments.find(key, last) }]
    }
}
