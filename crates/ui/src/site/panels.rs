//! The way to the panels under the playground, which are a module of their own.

use std::cell::Cell;
use std::rc::Rc;

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use gloo::utils::window;
use joinlens_scenario::{Action, Edit, JoinStep, Language, Scenario};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use yew::prelude::*;

use crate::client::parsed;
use crate::store::Store;

/// While a cell is typed in, the panels wait this long, so that they never cost a keystroke its frame.
const TYPING_PAUSE_MILLIS: u32 = 100;

#[wasm_bindgen]
extern "C" {
    /// See `www/js/panel-loader.ts`.
    #[derive(Clone, PartialEq)]
    pub type Panels;
    #[wasm_bindgen(method)]
    pub fn show(this: &Panels, scenario: &str);
    #[wasm_bindgen(method, setter)]
    fn set_onedit(this: &Panels, listener: &Closure<dyn Fn(String)>);
}

/// What the panels may change.
#[derive(Serialize, Deserialize)]
pub enum PanelEdit {
    Code(Language, Option<String>),
    Join(Box<JoinStep>),
    /// Another scenario, as JSON.
    Open(String),
}

impl PanelEdit {
    /// What the site will make of it.
    pub fn applied(&self, scenario: &Scenario) -> Option<Scenario> {
        match self {
            Self::Code(language, text) => Some(scenario.with_code(*language, text.as_deref().map(Into::into))),
            Self::Join(join) => scenario.with_join(join).ok(),
            Self::Open(_) => None,
        }
    }

    /// Takes edits as JSON.
    pub fn listener(store: UseReducerDispatcher<Store>) -> Closure<dyn Fn(String)> {
        Closure::new(move |edit: String| {
            let action = parsed(&edit).ok().and_then(|edit| match edit {
                PanelEdit::Open(json) => Scenario::from_json(json.as_bytes()).ok().map(super::open_new),
                PanelEdit::Code(_, Some(_)) => edit.to_edit().map(Action::Type),
                _ => Some(Action::Edit(vec![edit.to_edit()?])),
            });
            action.into_iter().for_each(|action| store.dispatch(action));
        })
    }

    fn to_edit(&self) -> Option<Edit> {
        match self {
            Self::Code(language, text) => Some(Edit::SetCode(*language, text.as_deref().map(Into::into))),
            Self::Join(join) => Some(Edit::SetJoin(join.clone())),
            Self::Open(_) => None,
        }
    }
}

#[hook]
pub fn use_panels(panels: &Panels, store: &UseReducerHandle<Store>) {
    use_effect_with(panels.clone(), {
        let store = store.dispatcher();
        move |panels| {
            let listener = PanelEdit::listener(store);
            panels.set_onedit(&listener);
            move || drop(listener)
        }
    });
    let (panels, wait) = (panels.clone(), if store.is_typing() { TYPING_PAUSE_MILLIS } else { 1 });
    use_effect_with(store.scenario().clone(), move |scenario| {
        let due = Cell::new(Some(scenario.clone()));
        let show = Rc::new(move || due.take().into_iter().for_each(|scenario| panels.show(&scenario.to_json())));
        let at_once = show.clone();
        // A click on Run must not miss the last keystroke.
        let waiting =
            (EventListener::new(&window(), "pointerdown", move |_| at_once()), Timeout::new(wait, move || show()));
        move || drop(waiting)
    });
}
