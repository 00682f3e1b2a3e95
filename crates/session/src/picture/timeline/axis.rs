//! The stretch of time that a timeline shows, and its labels.

use joinlens_core::sort_places;

use super::Lane;

/// Room at each end, through which open periods run on.
const MARGIN: f64 = 0.05;
/// The least distance between two labels.
const TICK_DISTANCE: f64 = 0.2;
/// How people write "for ever". One such bound would squeeze all real ones into a point.
const FAR_AWAY: [&str; 8] = ["9999", "2999-", "3000-", "2099-", "2100-", "0001-", "1753-", "1900-01-01"];

/// Gathers the positions that must be on the axis, each with its text.
#[derive(Default)]
pub(super) struct Axis(Vec<(f64, String)>);

impl Axis {
    pub fn include(&mut self, position: f64, text: &str) {
        if position.is_finite() {
            self.0.push((position, text.to_owned()));
        }
    }

    pub fn include_bound(&mut self, position: f64, text: Option<&str>) {
        if let Some(text) = text.filter(|text| !FAR_AWAY.iter().any(|start| text.starts_with(start))) {
            self.include(position, text);
        }
    }

    /// Turns the lanes' positions into places on the axis, and returns its ticks.
    pub fn fit(self, lanes: &mut [Lane]) -> Vec<(f64, String)> {
        let mut times = self.0;
        let positions: Vec<f64> = times.iter().map(|(position, _)| *position).collect();
        sort_places(&mut times, &|a, b| positions[a].total_cmp(&positions[b]));
        let [low, high] = [times.first(), times.last()].map(|time| time.map_or(0.0, |(position, _)| *position));
        // A single time stands in the middle.
        let [low, high] = if low < high { [low, high] } else { [low - 1.0, high + 1.0] };
        let place = |position: f64| match MARGIN + (1.0 - 2.0 * MARGIN) * (position - low) / (high - low) {
            // Spark puts NaN after every number.
            place if place.is_nan() => 1.0,
            place => place.clamp(0.0, 1.0),
        };
        for lane in lanes {
            let spans =
                lane.bars.iter_mut().map(|bar| &mut bar.span).chain(lane.marks.iter_mut().map(|mark| &mut mark.span));
            for position in spans.flatten().chain(lane.dots.iter_mut().map(|dot| &mut dot.place)) {
                *position = place(*position);
            }
        }
        let mut ticks: Vec<(f64, String)> = Vec::new();
        let count = times.len();
        for (number, (position, text)) in (1..).zip(times) {
            let own = place(position);
            let has_room = ticks.last().is_none_or(|(before, _)| own - before >= TICK_DISTANCE);
            if has_room && (number == count || place(high) - own >= TICK_DISTANCE) {
                ticks.push((own, text));
            }
        }
        ticks
    }
}
