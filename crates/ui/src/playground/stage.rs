//! The picture of one join: its tables, the lines between them, the result and the keys.

use std::rc::Rc;

use joinlens_core::Side;
use joinlens_engine::page::Scene;
use yew::prelude::*;

use super::light::{Light, Pointer, Spot};
use super::lines;
use super::per_key::PerKey;
use super::result::ResultTable;
use super::shown::{Answer, use_answer};
use super::source::{Editing, SourceTable};
use crate::client::Client;
use crate::widgets::RowWindow;

pub struct Stage {
    pub answer: Answer,
    /// For the element round it.
    pub classes: Classes,
    pub html: Html,
}

/// With no `editing`, the tables can only be read.
#[hook]
pub fn use_stage(client: &Rc<Client>, scene: Scene, editing: Option<Editing>) -> Stage {
    let firsts = [use_state_eq(|| 0), use_state_eq(|| 0)];
    let result_first = use_state_eq(|| 0);
    let scroll = [use_setter(&firsts[0]), use_setter(&firsts[1])];
    let scroll_result = use_setter(&result_first);
    let (hovered, focused) = (use_state_eq(|| None::<Spot>), use_state_eq(|| None::<Spot>));
    let pointer = Pointer { hover: use_setter(&hovered), focus: use_setter(&focused) };

    let windows = Side::BOTH.map(|side| RowWindow::new(*firsts[side], scene.sheets[side].row_count().into()));
    let answer = use_answer(client, scene.clone(), windows, *result_first);
    let shown = answer.shown.as_ref();
    let outcome = shown.and_then(|shown| shown.outcome());
    let result_window = RowWindow::new(*result_first, outcome.map_or(0, |outcome| outcome.row_count));
    // A result that has shrunk below the scroll position is asked for again, from where it now ends.
    use_effect_with(outcome.map(|_| result_window.first).filter(|&first| first != *result_first), {
        let scroll_result = scroll_result.clone();
        move |first| first.iter().for_each(|&first| scroll_result.emit(first))
    });

    let light = shown.and_then(|shown| Light::on(hovered.or(*focused)?, shown));
    let small = shown.filter(|shown| shown.is_small());
    let source = |side: Side| {
        html! {
            <SourceTable {side} sheet={scene.sheets[side].clone()} join={scene.join.clone()} shown={shown.cloned()}
                window={windows[side]} {light} pointer={pointer.clone()} editing={editing.clone()} onscroll={scroll[side].clone()} />
        }
    };
    let [matches, offspring] = small.map_or_else(Default::default, |shown| {
        lines::gutters(shown, [windows[0].rows(), windows[1].rows(), result_window.rows()], light)
    });
    let large = small.is_none() && (outcome.is_some() || scene.sheets[Side::Left].file.is_some());
    let html = html! {
        <div class="stage">
            { source(Side::Left) }
            <div class="gutter matches">{ matches }</div>
            { source(Side::Right) }
            <div class="gutter offspring">{ offspring }</div>
            if let Some(shown) = small {
                { lines::flow(shown, light, &pointer) }
            }
            <ResultTable shown={shown.cloned()} window={result_window} {light} pointer={pointer.clone()}
                onscroll={scroll_result} client={editing.as_ref().map(|_| client.clone())} />
            if let Some(shown) = shown.filter(|_| outcome.is_some()) {
                <PerKey shown={shown.clone()} {light} {pointer} />
            }
        </div>
    };
    Stage { classes: classes!("playground", large.then_some("large"), light.map(|_| "lighting")), html, answer }
}

/// A state's setter as a callback that stays equal between renders.
#[hook]
fn use_setter<T: 'static>(state: &UseStateHandle<T>) -> Callback<T> {
    let setter = state.setter();
    use_callback((), move |value, ()| setter.set(value))
}
