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
mod stage;
mod summary;
mod viewer;

use std::rc::Rc;

use controls::Controls;
use joinlens_engine::page::Scene;
use joinlens_scenario::Action;
pub use open_files::files_of;
pub use shown::{Shown, explain};
use source::Editing;
use stage::{Stage, use_stage};
use summary::Summary;
pub use viewer::Viewer;
use yew::prelude::*;

use crate::client::Client;
use crate::store::{Store, handle_undo_keys};
use crate::widgets::{Notice, ProgressBar};

#[derive(Properties, PartialEq)]
pub struct PlaygroundProps {
    pub store: UseReducerHandle<Store>,
    pub client: Rc<Client>,
    /// The join can still be changed.
    #[prop_or_default]
    pub readonly: bool,
    /// For each new count.
    #[prop_or_default]
    pub onshown: Callback<Shown>,
}

#[component]
pub fn Playground(PlaygroundProps { store, client, readonly, onshown }: &PlaygroundProps) -> Html {
    let scenario = store.scenario();
    let dispatch = use_callback(store.dispatcher(), |action, store| store.dispatch(action));
    let opener = open_files::use_opener(client, store, &dispatch);
    let editing = Editing { dispatch: dispatch.clone(), onreplace: opener.open.clone() };
    let Stage { answer, classes, html } = use_stage(client, Scene::of(scenario), Some(editing).filter(|_| !readonly));
    let shown = answer.shown.as_ref();
    // Between the two files of a pair, the keys need not exist.
    let is_opening = opener.progress.is_some();
    let (onshown, latest) = (onshown.clone(), answer.shown.clone());
    use_effect_with(shown.map(|shown| shown.scene.clone()), move |_| {
        latest.into_iter().for_each(|shown| onshown.emit(shown))
    });
    let cancel = {
        let client = client.clone();
        Callback::from(move |()| client.cancel())
    };
    let onkeydown = {
        let dispatch = dispatch.clone();
        move |event: KeyboardEvent| handle_undo_keys(&event, &dispatch)
    };

    html! {
        <div class={classes!(classes, store.is_typing().then_some("typing"))} {onkeydown} ondrop={Some(opener.ondrop.clone()).filter(|_| !readonly)}>
            <Controls scenario={scenario.clone()} shown={shown.cloned()} dispatch={dispatch.clone()}
                can_undo={store.can_undo()} can_redo={store.can_redo()} />
            <Summary shown={shown.filter(|shown| !is_opening || shown.outcome().is_some()).cloned()} busy={answer.busy || is_opening} />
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
            { html }
        </div>
    }
}
