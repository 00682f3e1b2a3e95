//! The timeline of a join in time: a lane for each of some keys, with its periods as bars and its rows as dots.

mod axis;
mod lane;

use std::rc::Rc;

use joinlens_core::{JoinView, KeyCount, Periods, SeamKind, Selection, Side};
use lane::LaneBuilder;
use serde::{Deserialize, Serialize};

use super::{KeyLine, Outcome, PictureRequest};
use crate::joiner::Joined;

/// Tables with no more rows than this have a lane for every key.
const SMALL_TABLE: usize = 40;
/// The lanes of larger ones.
const LANES: usize = 6;

/// All lanes share one axis. A place on it runs from 0 to 1, and only what goes on beyond the axis has 0 or 1.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Timeline {
    /// The side whose rows are the dots.
    pub side: Side,
    pub lanes: Vec<Lane>,
    /// Some of the times that the tables have, well apart and in order.
    pub ticks: Vec<(f64, String)>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Lane {
    pub key: KeyLine,
    /// A key with very many rows has only some, from just before its first fault.
    pub bars: Vec<Bar>,
    pub dots: Vec<Dot>,
    pub marks: Vec<Mark>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Bar {
    /// Its number in the sheet.
    pub row: u32,
    pub key: KeyCount,
    pub span: [f64; 2],
    /// Bars that overlap lie on different tracks.
    pub track: u32,
    /// The row's first value that the condition does not read.
    pub label: String,
    /// Its start and end as they are written.
    pub period: String,
    /// It ends before it starts, or has a NULL that matches nothing.
    pub is_flawed: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Dot {
    /// Its number in the sheet.
    pub row: u32,
    pub key: KeyCount,
    pub place: f64,
    pub time: String,
}

/// An overlap, a tie or a gap.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub kind: SeamKind,
    pub span: [f64; 2],
    /// Such as "from 2025-03-01 to 2025-04-30".
    pub words: String,
}

/// Remembers the last timeline, so that scrolling does not sort a key's periods again.
#[derive(Default)]
pub(crate) struct TimelineCache(Option<(Rc<JoinView>, Rc<Timeline>)>);

impl TimelineCache {
    /// `None` unless the join is in time.
    pub fn timeline(&mut self, request: &PictureRequest, joined: Option<(&Joined, &Outcome)>) -> Option<Rc<Timeline>> {
        let known = self.0.take();
        let (joined, outcome) = joined?;
        joined.view.join().times()?;
        let keys = shown_keys(request, joined, outcome);
        let timeline = match known {
            Some((view, timeline))
                if Rc::ptr_eq(&view, &joined.view) && timeline.lanes.iter().map(|lane| &lane.key).eq(&keys) =>
            {
                timeline
            }
            _ => Rc::new(timeline(request, joined, keys)?),
        };
        Some(self.0.insert((joined.view.clone(), timeline)).1.clone())
    }
}

/// Of small tables, all keys in their own order, so that no lane moves while a date is typed. Of larger ones, the key
/// that is picked, or else the first in the table of keys.
fn shown_keys(request: &PictureRequest, joined: &Joined, outcome: &Outcome) -> Vec<KeyLine> {
    if joined.inputs.iter().all(|input| input.table().rows() <= SMALL_TABLE) {
        let mut keys = outcome.keys.clone();
        joinlens_core::sort_by_key(&mut keys, |line| line.count.id);
        return keys;
    }
    let listed = outcome.key_window.as_ref().map_or(&outcome.keys, |window| &window.keys);
    let is_picked = |line: &&KeyLine| matches!(request.result.listing.selection.as_deref(), Some(Selection::Keys(keys)) if *keys == [line.values.clone()]);
    match listed.iter().find(is_picked) {
        Some(picked) => vec![picked.clone()],
        None => listed.iter().take(LANES).cloned().collect(),
    }
}

fn timeline(request: &PictureRequest, joined: &Joined, keys: Vec<KeyLine>) -> Option<Timeline> {
    let join = joined.view.join();
    let condition = request.scene.join().time_condition()?;
    let side = condition.side();
    let ids: Vec<u32> = keys.iter().map(|line| line.count.id).collect();
    let periods = Periods::new(join, &condition, &|key| ids.contains(&key))?;
    let mut rows = vec![Vec::new(); ids.len()];
    for row in 0..join.table(side).rows() as u32 {
        let key = join.ledger().key_of(side, row).id;
        if let Some(lane) = ids.iter().position(|&own| own == key) {
            rows[lane].push(row);
        }
    }
    let mut builder = LaneBuilder::new(joined, request.scene.join(), &periods)?;
    let mut lanes: Vec<Lane> = keys.into_iter().zip(rows).map(|(key, rows)| builder.lane(key, &rows)).collect();
    let ticks = builder.axis.fit(&mut lanes);
    Some(Timeline { side, lanes, ticks })
}
