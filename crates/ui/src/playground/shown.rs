//! The picture on screen, and how it is kept up to date.

use std::ops::Deref;
use std::rc::Rc;

use joinlens_core::{KeyCount, Result, Side};
use joinlens_document::Sheet;
use joinlens_session::Scene;
use joinlens_session::picture::{Outcome, Picture, PictureRequest, ResultRow, Viewport, WINDOW_ROWS};
use yew::prelude::*;

use super::browsing::Place;
use crate::client::{Client, Progress, explain, use_latest};
use crate::widgets::{ColumnWindow, RowWindow};

/// Windows start at multiples of this, with as much again before and after, so most scrolling asks for nothing.
const STRIDE: u64 = WINDOW_ROWS as u64 / 3;
/// The most rows on either side, and in the result, that are drawn with lines. All are in the first window.
const SMALL_SIDE: u32 = 40;
const SMALL_RESULT: u64 = 2 * STRIDE;

/// A picture with the scene that it answers, which may be a moment behind the document.
#[derive(Clone)]
pub struct Shown(Rc<Pictured>);

pub struct Pictured {
    /// With the rows of any side that the engine computed.
    pub scene: Scene,
    pub picture: Picture,
    /// Whether it is a step that was opened beside the selected join, and needs other names for its parts.
    pub is_step: bool,
}

impl PartialEq for Shown {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Deref for Shown {
    type Target = Pictured;

    fn deref(&self) -> &Pictured {
        &self.0
    }
}

impl Shown {
    fn new(scene: &Scene, picture: Picture, is_step: bool) -> Self {
        let sheets =
            Side::BOTH.map(|side| picture.sources[side].computed.as_ref().unwrap_or(&scene.sheets[side]).clone());
        Self(Rc::new(Pictured { scene: Scene { sheets, ..scene.clone() }, picture, is_step }))
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        self.picture.outcome.as_ref().ok()
    }

    pub fn key_of(&self, side: Side, row: u32) -> Option<KeyCount> {
        self.picture.key_of(side, row)
    }

    pub fn result_row(&self, row: u64) -> Option<&ResultRow> {
        let outcome = self.outcome()?;
        outcome.rows.get(usize::try_from(row.checked_sub(outcome.offset)?).ok()?)
    }

    /// How many of a side's rows are listed, unless that is all of them in their order. `sheet` may be newer than the
    /// picture: the rows that have been added or deleted since were in the list.
    pub fn listed(&self, side: Side, sheet: &Sheet) -> Option<u32> {
        let listed = self.picture.sources[side].listed?;
        Some((listed + sheet.row_count()).saturating_sub(self.scene.sheets[side].row_count()))
    }

    /// Whether more than the keys decides what matches.
    pub fn is_narrowed(&self) -> bool {
        self.outcome().is_some_and(|outcome| outcome.pairs.is_some())
    }

    pub fn is_small(&self) -> bool {
        self.scene.sheets.iter().all(|sheet| sheet.row_count() <= SMALL_SIDE)
            && self.outcome().is_some_and(|outcome| outcome.row_count <= SMALL_RESULT)
    }

    /// Whether some left rows reach the result with no right row.
    pub fn keeps_unmatched_left(&self) -> bool {
        self.scene.join().how.keeps_unmatched(Side::Left)
            && self.outcome().is_some_and(|outcome| outcome.sides[Side::Left].unmatched > 0)
    }
}

pub struct Answer {
    pub shown: Option<Shown>,
    /// Whether a picture of a newer scene is on its way.
    pub is_busy: bool,
    /// Whether rows that are filtered, sorted or searched otherwise are on their way.
    pub is_listing: bool,
    pub progress: Option<Progress>,
    pub failure: Option<String>,
    pub retry: Callback<()>,
}

/// The request whose windows hold the rows on screen.
pub fn request_for(scene: &Scene, [left, right, result, keys]: &[Place; 4]) -> PictureRequest {
    let viewport = |place: &Place, first: u64| Viewport {
        listing: place.listing.clone(),
        offset: (first / STRIDE).saturating_sub(1) * STRIDE,
        columns: ColumnWindow::asked(place.first_column),
    };
    let source = |side: Side, place: &Place| match scene.is_computed(side) {
        // Its length is not known before its picture is.
        true => viewport(place, place.first_row),
        false => viewport(place, RowWindow::new(place.first_row, scene.sheets[side].row_count().into()).first),
    };
    PictureRequest {
        scene: scene.clone(),
        sources: [source(Side::Left, left), source(Side::Right, right)],
        result: viewport(result, result.first_row),
        keys: Some(viewport(keys, keys.first_row)),
    }
}

/// Typed tables are answered during the render, so a keystroke and its result are painted together.
#[hook]
pub fn use_answer(client: &Rc<Client>, request: PictureRequest, is_step: bool) -> Answer {
    let needs_engine = request.needs_full_engine();
    let latest = use_latest(client, needs_engine.then(|| request.clone()));
    let answered =
        latest.answered.clone().filter(|answered| is_of_same_tables(&answered.request.scene, &request.scene));
    // Typed tables go to the engine to be sorted or searched. Until it answers, their last picture stands in.
    let last_own = use_mut_ref(|| None::<Shown>);
    let stand_in = last_own.borrow().clone().filter(|_| answered.is_none() && !request.scene.needs_full_engine());
    let pictured =
        answered.as_ref().map(|answered| &answered.request.scene).or(stand_in.as_ref().map(|own| &own.scene));
    let is_busy = needs_engine && pictured != Some(&request.scene);
    let is_listing = needs_engine && answered.as_ref().is_none_or(|answered| !lists_alike(&answered.request, &request));
    // The memo keeps the answer alive, so no later one can have its address.
    let source = ((!needs_engine).then_some(request), answered.as_ref().map(Rc::as_ptr));
    let drawn = use_memo(source, |(own, _)| {
        let shown: Option<Result<Shown>> = match (own, &answered) {
            (Some(request), _) => Some(client.picture_now(request).map(|own| Shown::new(&request.scene, own, is_step))),
            (None, Some(answered)) => {
                Some(answered.response.clone().map(|picture| Shown::new(&answered.request.scene, picture, is_step)))
            }
            (None, None) => None,
        };
        (shown, answered)
    });
    let shown = drawn.0.clone().and_then(Result::ok);
    if !needs_engine {
        last_own.replace(shown.clone());
    }
    Answer {
        shown: shown.or(stand_in),
        is_busy,
        is_listing,
        progress: latest.progress,
        failure: drawn.0.as_ref().and_then(|shown| shown.as_ref().err()).map(explain),
        retry: latest.retry,
    }
}

fn lists_alike(old: &PictureRequest, new: &PictureRequest) -> bool {
    let mut pairs =
        old.viewports().map(|viewport| &viewport.listing).zip(new.viewports().map(|viewport| &viewport.listing));
    pairs.all(|(old, new)| old.selection == new.selection && old.arrangement == new.arrangement)
}

/// Whether a picture of the one can stand in while that of the other is on its way.
fn is_of_same_tables(old: &Scene, new: &Scene) -> bool {
    Side::BOTH
        .into_iter()
        .all(|side| old.sheets[side].file == new.sheets[side].file && old.is_computed(side) == new.is_computed(side))
        && (!new.is_computed(Side::Left) || old.sheets[Side::Right].name == new.sheets[Side::Right].name)
}
