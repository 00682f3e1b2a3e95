//! The picture of one join: its tables, the lines between them, the result and the keys.

use std::rc::Rc;

use joinlens_core::Side;
use joinlens_query::Query;
use joinlens_session::Scene;
use yew::prelude::*;

use super::download::Download;
use super::light::{Light, Pointer, Spot};
use super::lines;
use super::per_key::PerKey;
use super::result::ResultTable;
use super::shown::{Answer, request_for, use_answer};
use super::source::{Editing, SourceTable};
use crate::client::Client;
use crate::open::Opener;
use crate::store::Store;
use crate::widgets::RowWindow;

#[derive(PartialEq)]
pub enum Purpose {
    /// The join at this position of the store's document.
    Editing { store: Store, join: usize, opener: Opener },
    /// The document's join, with tables that cannot be changed.
    Reading,
    /// A step of a run or of an order.
    Step,
}

pub struct Stage {
    pub answer: Answer,
    /// For the element round it.
    pub classes: Classes,
    pub html: Html,
}

impl Purpose {
    /// The rows so far cannot be edited.
    fn editing(&self, side: Side) -> Option<Editing> {
        let Self::Editing { store, join, opener } = self else { return None };
        Some(Editing {
            store: store.clone(),
            join: *join,
            input: Query::input_at(*join, side)?,
            opener: opener.clone(),
        })
    }
}

#[hook]
pub fn use_stage(client: &Rc<Client>, scene: Scene, purpose: Purpose) -> Stage {
    let firsts = [use_state_eq(|| 0), use_state_eq(|| 0)];
    let result_first = use_state_eq(|| 0);
    let scroll = [use_setter(&firsts[0]), use_setter(&firsts[1])];
    let scroll_result = use_setter(&result_first);
    let hovered = use_state_eq(|| None::<Spot>);
    let focused = use_state_eq(|| None::<Spot>);
    let pointer = Pointer { hover: use_setter(&hovered), focus: use_setter(&focused) };

    // The length of a computed side is not known before its picture is.
    let asked_first = |side: Side| match scene.is_computed(side) {
        true => *firsts[side],
        false => RowWindow::new(*firsts[side], scene.sheets[side].row_count().into()).first,
    };
    let request = request_for(&scene, Side::BOTH.map(asked_first), *result_first);
    let answer = use_answer(client, request, purpose == Purpose::Step);
    let shown = answer.shown.as_ref();
    let outcome = shown.and_then(|shown| shown.outcome());
    let sheets = Side::BOTH
        .map(|side| &shown.filter(|_| scene.is_computed(side)).map_or(&scene, |shown| &shown.scene).sheets[side]);
    let windows = Side::BOTH.map(|side| RowWindow::new(*firsts[side], sheets[side].row_count().into()));
    let result_window = RowWindow::new(*result_first, outcome.map_or(0, |outcome| outcome.row_count));
    use_shrinking(outcome.map(|_| result_window), *result_first, &scroll_result);
    use_shrinking(shown.filter(|_| scene.is_computed(Side::Left)).map(|_| windows[0]), *firsts[0], &scroll[0]);

    let light = shown.and_then(|shown| Light::on(hovered.or(*focused)?, shown));
    let small = shown.filter(|shown| shown.is_small());
    let source = |side: Side| {
        html! {
            <SourceTable
                {side}
                sheet={sheets[side].clone()}
                query={scene.query.clone()}
                shown={shown.cloned()}
                window={windows[side]}
                {light}
                pointer={pointer.clone()}
                editing={purpose.editing(side)}
                onscroll={scroll[side].clone()}
            />
        }
    };
    let [matches, offspring] = small.map_or_else(Default::default, |shown| {
        lines::gutters(shown, [windows[0].rows(), windows[1].rows(), result_window.rows()], light)
    });
    // Of the join as it is now, even while the picture is of an earlier one.
    let download = html! {
        if let Purpose::Editing { .. } = purpose {
            <Download client={client.clone()} scene={scene.clone()} is_possible={outcome.is_some()} />
        }
    };
    let is_large = small.is_none() && (outcome.is_some() || scene.sheets[Side::Left].file.is_some());
    let html = html! {
        <div class="stage">
            { source(Side::Left) }
            <div class="gutter matches">{ matches }</div>
            { source(Side::Right) }
            <div class="gutter offspring">{ offspring }</div>
            if let Some(shown) = small { { lines::flow(shown, light, &pointer) } }
            <ResultTable
                shown={shown.cloned()}
                window={result_window}
                {light}
                pointer={pointer.clone()}
                onscroll={scroll_result}
                tools={download}
            />
            if let Some(shown) = shown.filter(|_| outcome.is_some()) {
                <PerKey shown={shown.clone()} {light} {pointer} />
            }
        </div>
    };
    Stage { classes: classes!("playground", is_large.then_some("large"), light.map(|_| "lighting")), html, answer }
}

/// Rows that have shrunk below the scroll position are asked for again, from where they now end.
#[hook]
fn use_shrinking(window: Option<RowWindow>, asked_first: u64, scroll: &Callback<u64>) {
    let scroll = scroll.clone();
    use_effect_with(window.map(|window| window.first).filter(|&first| first != asked_first), move |first| {
        if let Some(first) = *first {
            scroll.emit(first);
        }
    });
}

/// A state's setter as a callback that stays equal between renders.
#[hook]
fn use_setter<T: 'static>(state: &UseStateHandle<T>) -> Callback<T> {
    let setter = state.setter();
    use_callback((), move |value, ()| setter.set(value))
}
