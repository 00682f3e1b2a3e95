//! Where each row lies among the segments. Counts follow from that at once, and one row's partners on demand.

use std::sync::OnceLock;

use crate::Side;

/// The first segment that a period covers, and the one after its last.
pub(super) type Span = [u32; 2];

pub(super) const NO_SPAN: Span = [0, 0];

#[derive(Debug)]
pub(in crate::join) struct Placement {
    /// The side with the times. The other has the periods.
    side: Side,
    /// The segment of each time. A NULL is in one more, `nowhere`, which no period covers.
    segments: Vec<u32>,
    nowhere: u32,
    spans: Vec<Span>,
    /// The right rows, arranged for finding a left row's partners. Counting needs neither.
    periods: OnceLock<PeriodIndex>,
    times: OnceLock<BySegment>,
}

impl Placement {
    pub(super) fn new(side: Side, segments: Vec<u32>, nowhere: u32, spans: Vec<Span>) -> Self {
        Self { side, segments, nowhere, spans, periods: OnceLock::new(), times: OnceLock::new() }
    }

    /// The same, where only the marked rows of one side match.
    pub fn among(&self, side: Side, marks: &[bool]) -> Self {
        let mut among = Self::new(self.side, self.segments.clone(), self.nowhere, self.spans.clone());
        for row in (0..marks.len()).filter(|&row| !marks[row]) {
            if side == self.side {
                among.segments[row] = self.nowhere;
            } else {
                among.spans[row] = NO_SPAN;
            }
        }
        among
    }

    /// The matches of each left row and of each right row.
    pub fn counts(&self) -> [Vec<u32>; 2] {
        let periods_over = self.over_segments(|_| 1);
        let times_before = rows_before(self.segments.iter().copied(), self.nowhere);
        let of_times = self.segments.iter().map(|&segment| periods_over[segment as usize]).collect();
        let of_period = |&[first, end]: &Span| times_before[end as usize] - times_before[first as usize];
        let of_periods = self.spans.iter().map(of_period).collect();
        if self.side == Side::Left { [of_times, of_periods] } else { [of_periods, of_times] }
    }

    pub fn is_pair(&self, rows: [u32; 2]) -> bool {
        let [first, end] = self.spans[rows[self.side.other()] as usize];
        (first..end).contains(&self.segments[rows[self.side] as usize])
    }

    /// The right rows that match a left row, which has so many matches, in order.
    pub fn partners(&self, row: u32, matches: u32) -> Vec<u32> {
        let mut partners = Vec::with_capacity(matches as usize);
        if self.side == Side::Left {
            let index = self.periods.get_or_init(|| PeriodIndex::new(self));
            let segment = self.segments[row as usize];
            if matches == 1 {
                partners.push(index.row_sums[segment as usize]);
            } else {
                index.collect(1, index.latest_ends.len() / 2, segment, &mut partners);
            }
        } else {
            let times = self.times.get_or_init(|| BySegment::new(self.segments.iter().copied(), self.nowhere));
            let [first, end] = self.spans[row as usize].map(|segment| times.before[segment as usize] as usize);
            partners.extend(&times.rows[first..end]);
        }
        partners.sort_unstable();
        partners
    }

    /// For each segment, the wrapping sum of a value of each period that covers it.
    fn over_segments(&self, value: impl Fn(u32) -> u32) -> Vec<u32> {
        let mut sums = vec![0_u32; self.nowhere as usize + 1];
        for (row, &[first, end]) in (0..).zip(&self.spans) {
            sums[first as usize] = sums[first as usize].wrapping_add(value(row));
            sums[end as usize] = sums[end as usize].wrapping_sub(value(row));
        }
        accumulate(&mut sums);
        sums
    }
}

pub(super) fn accumulate(numbers: &mut [u32]) {
    let mut sum = 0_u32;
    for number in numbers {
        sum = sum.wrapping_add(*number);
        *number = sum;
    }
}

/// For each segment up to `last` and the one after, how many rows are in earlier ones.
fn rows_before(segments: impl Iterator<Item = u32>, last: u32) -> Vec<u32> {
    let mut before = vec![0; last as usize + 2];
    for segment in segments {
        before[segment as usize + 1] += 1;
    }
    accumulate(&mut before);
    before
}

/// Rows in the order of a segment that each has.
#[derive(Debug)]
struct BySegment {
    rows: Vec<u32>,
    before: Vec<u32>,
}

impl BySegment {
    fn new(segments: impl ExactSizeIterator<Item = u32> + Clone, last: u32) -> Self {
        let before = rows_before(segments.clone(), last);
        let mut places = before.clone();
        let mut rows = vec![0; segments.len()];
        for (row, segment) in (0..).zip(segments) {
            rows[places[segment as usize] as usize] = row;
            places[segment as usize] += 1;
        }
        Self { rows, before }
    }
}

/// Finds the periods that cover a segment, in time that grows with their number and not with the table.
#[derive(Debug)]
struct PeriodIndex {
    /// The sum of the rows that cover each segment. Where only one does, this is it.
    row_sums: Vec<u32>,
    by_start: BySegment,
    /// A binary tree over `by_start`, with the root at 1. Each node has the latest end beneath it.
    latest_ends: Vec<u32>,
}

impl PeriodIndex {
    fn new(placement: &Placement) -> Self {
        let by_start = BySegment::new(placement.spans.iter().map(|&[first, _]| first), placement.nowhere);
        let leaves = by_start.rows.len().next_power_of_two();
        let mut latest_ends = vec![0; 2 * leaves];
        for (leaf, &row) in latest_ends[leaves..].iter_mut().zip(&by_start.rows) {
            *leaf = placement.spans[row as usize][1];
        }
        for node in (1..leaves).rev() {
            latest_ends[node] = latest_ends[2 * node].max(latest_ends[2 * node + 1]);
        }
        Self { row_sums: placement.over_segments(|row| row), by_start, latest_ends }
    }

    /// Adds the periods under a node with so many leaves that start at or before the segment, and end after it.
    fn collect(&self, node: usize, leaves: usize, segment: u32, found: &mut Vec<u32>) {
        let first_leaf = node * leaves - self.latest_ends.len() / 2;
        if self.latest_ends[node] <= segment || first_leaf >= self.by_start.before[segment as usize + 1] as usize {
            return;
        }
        if leaves == 1 {
            found.push(self.by_start.rows[first_leaf]);
        } else {
            self.collect(2 * node, leaves / 2, segment, found);
            self.collect(2 * node + 1, leaves / 2, segment, found);
        }
    }
}
