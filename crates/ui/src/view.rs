//! The playground with no site round it. Its owner, in JavaScript, gives it a scenario and hears of each change.

use std::rc::Rc;

use joinlens_core::Side;
use joinlens_engine::page::Scene;
use joinlens_scenario::{Action, History, Scenario};
use wasm_bindgen::prelude::*;
use yew::prelude::*;

use crate::client::{Client, json};
use crate::playground::{Playground, Shown, Viewer};
use crate::site::PanelEdit;
use crate::store::Store;

#[wasm_bindgen]
extern "C" {
    /// See `www/js/ui.d.ts`.
    #[derive(Clone, PartialEq)]
    pub type Listener;
    #[wasm_bindgen(method)]
    fn changed(this: &Listener, scenario: &str);
    #[wasm_bindgen(method)]
    fn counted(this: &Listener, report: &str);
    #[wasm_bindgen(method, setter)]
    fn set_onedit(this: &Listener, listener: &Closure<dyn Fn(String)>);
}

pub enum Content {
    Scenario(Rc<Scenario>),
    Scene(Scene),
}

#[derive(Clone, Properties)]
pub struct ViewProps {
    pub client: Rc<Client>,
    pub listener: Listener,
    pub content: Option<Rc<Content>>,
    pub readonly: bool,
}

impl PartialEq for ViewProps {
    /// Content that is given again starts afresh, even if it is what was first given.
    fn eq(&self, other: &Self) -> bool {
        self.content.as_ref().map(Rc::as_ptr) == other.content.as_ref().map(Rc::as_ptr)
    }
}

#[component]
pub fn View(props: &ViewProps) -> Html {
    match props.content.as_deref() {
        None => Html::default(),
        Some(Content::Scene(scene)) => html! { <Viewer scene={scene.clone()} client={props.client.clone()} /> },
        Some(Content::Scenario(_)) => html! { <Owned ..props.clone() /> },
    }
}

#[component]
fn Owned(ViewProps { client, listener, content, readonly }: &ViewProps) -> Html {
    let Some(Content::Scenario(given)) = content.as_deref() else { unreachable!("the view checks this") };
    let (store, started) =
        (use_reducer(|| Store(History::new("".into(), given.clone()))), use_mut_ref(|| given.clone()));
    if !Rc::ptr_eq(&started.replace(given.clone()), given) {
        store.dispatch(Action::Restart(given.clone()));
    }
    let (owner, is_touched) = (listener.clone(), store.can_undo() || store.can_redo());
    use_effect_with(store.scenario().clone(), move |scenario| {
        if is_touched {
            owner.changed(&scenario.to_json());
        }
    });
    let dispatcher = store.dispatcher();
    use_effect_with(listener.clone(), move |owner| {
        let listener = PanelEdit::listener(dispatcher);
        owner.set_onedit(&listener);
        move || drop(listener)
    });
    let onshown = use_callback(listener.clone(), |shown: Shown, owner| {
        report(&shown).iter().for_each(|report| owner.counted(report))
    });
    html! { <Playground {store} client={client.clone()} readonly={*readonly} {onshown} /> }
}

/// As `www/js/element/report.ts` reads it: lists of texts, which keep the counts exact.
fn report(shown: &Shown) -> Option<String> {
    let (outcome, how) = (shown.outcome()?, shown.scene.join.how);
    let texts = |counts: &[u64]| counts.iter().map(|count| Some(count.to_string())).collect::<Vec<_>>();
    let mut lists = vec![vec![Some(outcome.row_count.to_string()), Some(outcome.relationship.to_string())]];
    for (side, counts) in Side::BOTH.into_iter().zip(outcome.sides) {
        lists.push(texts(&[counts.rows, counts.unmatched, counts.fate(how, side).multiplied, counts.null_keys]));
    }
    for key in &outcome.keys {
        lists.push(texts(&[key.count.rows[0].into(), key.count.rows[1].into(), key.count.output(how)]));
        lists.push(key.values.clone());
    }
    Some(json(&lists))
}
