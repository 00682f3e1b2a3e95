//! One key's bars, marks and dots, at the positions that [`Periods`] gives.

use joinlens_core::{Column, DataType, Period, Periods, SeamKind, Side, Times, name_words, same_name, visible};

use super::axis::Axis;
use super::{Bar, Dot, Lane, Mark, SMALL_TABLE};
use crate::joiner::Joined;
use crate::picture::KeyLine;

const MAX_BARS: usize = SMALL_TABLE;
const MAX_DOTS: usize = 60;
const MAX_TRACKS: usize = 6;
/// So many periods are shown before a long key's first fault.
const LEAD: usize = 3;

pub(super) struct LaneBuilder<'a> {
    joined: &'a Joined,
    periods: &'a Periods,
    times: &'a Times,
    /// The times of the dots, as they are written.
    written: &'a Column,
    labels: Option<&'a Column>,
    is_as_of: bool,
    pub axis: Axis,
}

impl<'a> LaneBuilder<'a> {
    pub fn new(joined: &'a Joined, join: &joinlens_query::Join, periods: &'a Periods) -> Option<Self> {
        let condition = join.time_condition()?;
        let side = condition.side();
        let [rows, lookup] = [side, side.other()].map(|side| joined.inputs[side].table());
        let is_read = |name: &str| {
            let keys = join.on.iter().map(|key| key.name(side.other()));
            keys.chain(condition.columns().skip(1).map(|(_, name)| name)).any(|own| same_name(own, name))
        };
        let others = lookup.names().iter().zip(lookup.columns()).filter(|(name, _)| !is_read(name));
        let says_little = |(name, column): &(&String, &std::sync::Arc<Column>)| {
            let is_id = name_words(name).last().is_some_and(|word| ["id", "key", "sk"].contains(&word.as_str()));
            is_id || matches!(column.data_type(), DataType::Boolean | DataType::Date | DataType::Timestamp)
        };
        Some(Self {
            joined,
            periods,
            times: joined.view.join().times()?,
            written: &rows.columns()[rows.resolve(&condition.at).ok()?],
            labels: others.min_by_key(says_little).map(|(_, column)| &**column),
            is_as_of: matches!(condition.rule, joinlens_core::TimeRule::AsOf { .. }),
            axis: Axis::default(),
        })
    }

    /// `rows` are those of the key that have a time to look up.
    pub fn lane(&mut self, key: KeyLine, rows: &[u32]) -> Lane {
        let periods = self.periods;
        let side = self.times.side();
        let join = self.joined.view.join();
        let is_faulty = |row: u32| join.matches(side, row) != 1;
        let all = periods.of_key(key.count.id);
        let first_fault = rows.iter().filter(|&&row| is_faulty(row)).find_map(|&row| self.times.at(row));
        let fault_at = match first_fault {
            Some(time) => all.partition_point(|period| period.first <= time),
            None => periods.seams(all).position(|seam| seam.kind != SeamKind::Flush).unwrap_or(0),
        };
        let start = fault_at.saturating_sub(LEAD).min(all.len().saturating_sub(MAX_BARS));
        let end = all.len().min(start + MAX_BARS);

        let flawed = periods.flawed().iter().map(|(period, _)| period).filter(|period| period.key == key.count.id);
        let drawn = all[start..end].iter().map(|period| (period, false)).chain(flawed.map(|period| (period, true)));
        let mut tracks = Vec::new();
        let bars = drawn.take(2 * MAX_BARS).filter_map(|(period, is_flawed)| {
            let track = free_track(&mut tracks, period)?;
            Some(self.bar(period, track, is_flawed))
        });
        let bars = bars.collect();

        // From the key's first period on, since one that starts before the window may reach into it.
        let seams = periods.seams(&all[..end]).skip(start);
        let marks = seams.filter(|seam| seam.kind != SeamKind::Flush && !periods.is_hairline(seam));
        let marks =
            marks.map(|seam| Mark { kind: seam.kind, span: self.span(seam.stretch()), words: periods.place_of(&seam) });
        let marks = marks.collect();

        let earliest = if start == 0 { i64::MIN } else { all[start].first };
        let latest = all.get(end).map_or(i64::MAX, |next| next.first.saturating_sub(1).max(all[end - 1].first));
        let timed = rows.iter().filter_map(|&row| Some((row, self.times.at(row)?)));
        let in_view = timed.filter(|(_, time)| (earliest..=latest).contains(time));
        let faulty = in_view.clone().filter(|&(row, _)| is_faulty(row));
        let mut shown: Vec<_> = faulty.chain(in_view.filter(|&(row, _)| !is_faulty(row))).take(MAX_DOTS).collect();
        joinlens_core::sort_by_key(&mut shown, |&(_, time)| time);
        let dots = shown.into_iter().map(|(row, time)| self.dot(side, row, time)).collect();
        Lane { key, bars, dots, marks }
    }

    /// A day that is included is covered to its end.
    fn span(&self, [first, last]: [i64; 2]) -> [f64; 2] {
        [first, last.saturating_add(1)].map(|time| self.periods.position(time))
    }

    fn bar(&mut self, period: &Period, track: u32, is_flawed: bool) -> Bar {
        let side = self.times.side().other();
        let span = self.span([period.first, period.last]);
        let [start, end] = self.periods.written(period.row);
        let text = |bound: &Option<String>| bound.as_deref().map_or("NULL".to_owned(), visible);
        let words = if self.is_as_of { text(&start) } else { format!("{} to {}", text(&start), text(&end)) };
        let [from, to] = self.times.bounds(period.row);
        if let Some(from) = from {
            self.axis.include_bound(self.periods.position(from), start.as_deref());
        }
        if let Some(to) = to {
            self.axis
                .include_bound(if to == period.last { span[1] } else { self.periods.position(to) }, end.as_deref());
        }
        let label = self.labels.and_then(|labels| labels.get(period.row as usize).text());
        Bar {
            row: self.joined.inputs[side].source_row(period.row),
            key: self.joined.view.join().key_of(side, period.row),
            span,
            track,
            label: label.as_deref().map(visible).unwrap_or_default(),
            period: words,
            is_flawed,
        }
    }

    fn dot(&mut self, side: Side, row: u32, time: i64) -> Dot {
        let [start, end] = self.span([time, time]);
        let place = start.midpoint(end);
        let time = visible(&self.written.get(row as usize).to_string());
        self.axis.include(place, &time);
        Dot {
            row: self.joined.inputs[side].source_row(row),
            key: self.joined.view.join().key_of(side, row),
            place,
            time,
        }
    }
}

/// The first track on which a period overlaps nothing. Each track is the last time that is taken on it.
fn free_track(tracks: &mut Vec<i64>, period: &Period) -> Option<u32> {
    let track = tracks.iter().position(|&taken| taken < period.first).unwrap_or(tracks.len());
    if track == MAX_TRACKS {
        return None;
    }
    tracks.resize(tracks.len().max(track + 1), 0);
    tracks[track] = period.last;
    Some(track as u32)
}
