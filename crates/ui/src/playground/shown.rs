//! The picture on screen, and how it is kept up to date.

use std::ops::Deref;
use std::rc::Rc;

use joinlens_core::{Code, Error, KeyCount, Result, Side};
use joinlens_engine::page::{
    Outcome, PAIRED_ROWS, Part, Picture, PictureRequest, ResultRow, Scene, SourceRow, WINDOW_ROWS,
};
use yew::platform::spawn_local;
use yew::prelude::*;

use crate::client::{Client, Progress};
use crate::widgets::RowWindow;

/// Windows start at multiples of this, with as much again before and after, so most scrolling asks for nothing.
const STRIDE: u64 = WINDOW_ROWS as u64 / 3;
/// The most rows on either side, and in the result, that are drawn with lines. All are in the first window.
const SMALL: (u32, u64) = (40, 2 * STRIDE);

/// A picture with the scene that it answers, which may be a moment behind the scenario.
#[derive(Clone)]
pub struct Shown(Rc<Answered>);

pub struct Answered {
    pub scene: Scene,
    pub picture: Picture,
}

impl PartialEq for Shown {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Deref for Shown {
    type Target = Answered;

    fn deref(&self) -> &Answered {
        &self.0
    }
}

impl Shown {
    fn new(request: &PictureRequest, picture: Picture) -> Self {
        Self(Rc::new(Answered { scene: request.scene.clone(), picture }))
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        self.picture.outcome.as_ref().ok()
    }

    pub fn source_row(&self, side: Side, row: u32) -> Option<&SourceRow> {
        let source = &self.picture.sources[side];
        source.rows.get(row.checked_sub(source.offset)? as usize)
    }

    pub fn key_of(&self, side: Side, row: u32) -> Option<KeyCount> {
        if let Part::Keyed(key) = self.source_row(side, row)?.part { Some(key) } else { None }
    }

    /// The first rows of the other side that a source row matches, one bit each.
    pub fn partners(&self, side: Side, row: u32) -> u64 {
        let pairs = self.outcome().into_iter().flat_map(|outcome| &outcome.pairs);
        let key = self.key_of(side, row).filter(|key| key.can_match && self.scene.condition.is_none());
        let by_key = (0..PAIRED_ROWS)
            .filter(|&other| key.zip(self.key_of(side.other(), other)).is_some_and(|(a, b)| a.id == b.id));
        pairs
            .filter(|pair| pair[side] == row)
            .map(|pair| pair[side.other()])
            .chain(by_key)
            .fold(0, |bits, row| bits | 1 << row)
    }

    pub fn result_row(&self, row: u64) -> Option<&ResultRow> {
        let outcome = self.outcome()?;
        outcome.rows.get(usize::try_from(row.checked_sub(outcome.offset)?).ok()?)
    }

    pub fn is_small(&self) -> bool {
        self.scene.sheets.iter().all(|sheet| sheet.row_count() <= SMALL.0)
            && self.outcome().is_some_and(|outcome| outcome.row_count <= SMALL.1)
    }

    /// Whether some left rows reach the result with no right row.
    pub fn keeps_unmatched_left(&self) -> bool {
        self.scene.join.how.keeps_unmatched(Side::Left)
            && self.outcome().is_some_and(|outcome| outcome.sides[Side::Left].unmatched > 0)
    }
}

pub struct Answer {
    pub shown: Option<Shown>,
    /// Whether a newer picture is on its way.
    pub busy: bool,
    pub progress: Option<Progress>,
    pub failure: Option<String>,
    pub retry: Callback<()>,
}

/// At most one request is with the worker. Of those made meanwhile, only the newest follows it.
#[derive(Default)]
struct Queue {
    next: Option<PictureRequest>,
    running: bool,
}

/// Typed tables are answered during the render, so a keystroke and its result are painted together.
#[hook]
pub fn use_answer(client: &Rc<Client>, scene: Scene, windows: [RowWindow; 2], result_first: u64) -> Answer {
    let offset = |first: u64| (first / STRIDE).saturating_sub(1) * STRIDE;
    let request = PictureRequest {
        scene,
        source_offsets: windows.map(|window| offset(window.first) as u32),
        result_offset: offset(result_first),
    };
    let at_once = use_memo(request.clone(), |request| {
        (!request.scene.needs_full_engine())
            .then(|| client.picture_now(request).map(|picture| Shown::new(request, picture)))
    });

    let from_worker = use_state(|| None::<(Scene, Result<Shown>)>);
    let (progress, attempt, queue) = (use_state(|| None), use_state(|| 0_u32), use_mut_ref(Queue::default));
    use_effect_with((request.clone(), *attempt), {
        let (client, from_worker, progress) = (client.clone(), from_worker.setter(), progress.setter());
        move |(request, _)| {
            queue.borrow_mut().next = request.scene.needs_full_engine().then(|| request.clone());
            if !request.scene.needs_full_engine() || std::mem::replace(&mut queue.borrow_mut().running, true) {
                return;
            }
            spawn_local(async move {
                let report = progress.clone();
                let report = Callback::from(move |now| report.set(Some(now)));
                let next = || queue.borrow_mut().next.take();
                while let Some(request) = next() {
                    let shown = client.picture(&request, &report).await.map(|picture| Shown::new(&request, picture));
                    from_worker.set(Some((request.scene, shown)));
                    progress.set(None);
                }
                queue.borrow_mut().running = false;
            });
        }
    });

    let files = |scene: &Scene| scene.sheets.each_ref().map(|sheet| sheet.file.clone());
    let relevant = from_worker.as_ref().filter(|(scene, _)| files(scene) == files(&request.scene));
    let result = (*at_once).as_ref().or(relevant.map(|(_, result)| result));
    Answer {
        shown: result.and_then(|result| result.as_ref().ok()).cloned(),
        busy: at_once.is_none() && relevant.is_none_or(|(scene, _)| *scene != request.scene),
        progress: (*progress).clone(),
        failure: result.and_then(|result| result.as_ref().err()).map(explain),
        retry: Callback::from(move |()| {
            from_worker.set(None);
            attempt.set(*attempt + 1);
        }),
    }
}

/// The engine's failures, as they concern someone whose tables are safe in the page.
pub fn explain(error: &Error) -> String {
    match error.code {
        Code::EngineCrashed => "The engine stopped, perhaps for lack of memory. Your tables are still here.".to_owned(),
        Code::Cancelled => "Cancelled. Your tables are still here.".to_owned(),
        _ => error.message.clone(),
    }
}
