//! The playground: two tables, the join's controls, and the picture of what it does.

mod controls;
mod download;
mod keys;
mod light;
mod lines;
mod open_files;
mod per_key;
mod result;
mod shown;
mod source;
mod summary;

use std::rc::Rc;

use controls::Controls;
use joinlens_core::Side;
use joinlens_engine::page::Scene;
use joinlens_scenario::Action;
use light::{Light, Pointer, Spot};
use per_key::PerKey;
use result::ResultTable;
use source::SourceTable;
use summary::Summary;
use yew::prelude::*;

use crate::client::Client;
use crate::store::{Store, handle_undo_keys};
use crate::widgets::{Notice, ProgressBar, RowWindow};

#[derive(Properties, PartialEq)]
pub struct PlaygroundProps {
    pub store: UseReducerHandle<Store>,
    pub client: Rc<Client>,
}

#[component]
pub fn Playground(PlaygroundProps { store, client }: &PlaygroundProps) -> Html {
    let scenario = store.scenario();
    let dispatch = use_callback(store.dispatcher(), |action, store| store.dispatch(action));
    let firsts = [use_state_eq(|| 0), use_state_eq(|| 0)];
    let result_first = use_state_eq(|| 0);
    let scroll = [use_setter(&firsts[0]), use_setter(&firsts[1])];
    let scroll_result = use_setter(&result_first);
    let (hovered, focused) = (use_state_eq(|| None::<Spot>), use_state_eq(|| None::<Spot>));
    let pointer = Pointer { hover: use_setter(&hovered), focus: use_setter(&focused) };

    let windows = Side::BOTH.map(|side| RowWindow::new(*firsts[side], scenario.sheet(side).row_count().into()));
    let answer = shown::use_answer(client, Scene::of(scenario), windows, *result_first);
    let opener = open_files::use_opener(client, scenario, &dispatch);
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
            <SourceTable {side} sheet={scenario.sheet(side).clone()} join={scenario.join().clone()}
                shown={shown.cloned()} window={windows[side]} {light} pointer={pointer.clone()}
                dispatch={dispatch.clone()} onscroll={scroll[side].clone()} onreplace={opener.open.clone()} />
        }
    };
    let [matches, offspring] = small.map_or_else(Default::default, |shown| {
        lines::gutters(shown, [windows[0].rows(), windows[1].rows(), result_window.rows()], light)
    });
    let cancel = {
        let client = client.clone();
        Callback::from(move |()| client.cancel())
    };
    let onkeydown = {
        let dispatch = dispatch.clone();
        move |event: KeyboardEvent| handle_undo_keys(&event, &dispatch)
    };
    let large = scenario.sheet(Side::Left).file.is_some() || outcome.is_some() && small.is_none();

    html! {
        <div class={classes!("playground", large.then_some("large"), store.is_typing().then_some("typing"), light.map(|_| "lighting"))} {onkeydown}>
            <Controls scenario={scenario.clone()} shown={shown.cloned()} dispatch={dispatch.clone()}
                can_undo={store.can_undo()} can_redo={store.can_redo()} />
            <Summary shown={shown.cloned()} busy={answer.busy} />
            <div class="toasts">
                if let Some(progress) = opener.progress.clone().or(answer.progress.clone()) {
                    <ProgressBar {progress} oncancel={cancel} />
                }
                if let Some(refusal) = store.refusal() {
                    <Notice message={refusal.message.clone()} ondismiss={dispatch.reform(|()| Action::DismissRefusal)} />
                }
                if let Some(message) = opener.failure.clone() {
                    <Notice {message} ondismiss={opener.dismiss.clone()} />
                }
                if let Some(message) = answer.failure.clone() {
                    <Notice {message}><button onclick={answer.retry.reform(|_| ())}>{ "Try again" }</button></Notice>
                }
            </div>
            <div class="stage">
                { source(Side::Left) }
                <div class="gutter matches">{ matches }</div>
                { source(Side::Right) }
                <div class="gutter offspring">{ offspring }</div>
                if let Some(shown) = small {
                    { lines::flow(shown, light, &pointer) }
                }
                <ResultTable shown={shown.cloned()} window={result_window} {light} pointer={pointer.clone()}
                    onscroll={scroll_result} client={client.clone()} />
                if let Some(shown) = shown.filter(|_| outcome.is_some()) {
                    <PerKey shown={shown.clone()} {light} {pointer} />
                }
            </div>
        </div>
    }
}

/// A state's setter as a callback that stays equal between renders.
#[hook]
fn use_setter<T: 'static>(state: &UseStateHandle<T>) -> Callback<T> {
    let setter = state.setter();
    use_callback((), move |value, ()| setter.set(value))
}
