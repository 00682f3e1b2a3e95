//! The way to the panels under the playground, which are a module of their own.

use gloo::timers::callback::Timeout;
use joinlens_scenario::{Action, Edit, JoinStep, Language};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use yew::prelude::*;

use crate::client::parsed;
use crate::store::Store;
use crate::widgets::render_now;

/// While a cell is typed in, the panels wait this long, so that they never cost a keystroke its frame.
const TYPING_PAUSE_MILLIS: u32 = 100;

#[wasm_bindgen]
extern "C" {
    /// See `www/js/panel-loader.ts`.
    #[derive(Clone, PartialEq)]
    pub type Panels;
    #[wasm_bindgen(method)]
    fn show(this: &Panels, scenario: &str);
    #[wasm_bindgen(method, setter)]
    fn set_onedit(this: &Panels, listener: &Closure<dyn Fn(String)>);
}

/// What the panels may change.
#[derive(Serialize, Deserialize)]
pub enum PanelEdit {
    Code(Language, Option<String>),
    Join(Box<JoinStep>),
}

impl PanelEdit {
    pub fn to_edit(&self) -> Edit {
        match self {
            Self::Code(language, text) => Edit::SetCode(*language, text.as_deref().map(Into::into)),
            Self::Join(join) => Edit::SetJoin(join.clone()),
        }
    }
}

#[hook]
pub fn use_panels(panels: &Panels, store: &UseReducerHandle<Store>) {
    use_effect_with(panels.clone(), {
        let store = store.dispatcher();
        move |panels| {
            let listener = Closure::new(move |edit: String| {
                match parsed(&edit) {
                    Ok(typed @ PanelEdit::Code(_, Some(_))) => store.dispatch(Action::Type(typed.to_edit())),
                    other => store.dispatch(Action::Edit(other.iter().map(PanelEdit::to_edit).collect())),
                }
                // This stops the timer, which would send the panels the scenario from before their edit.
                render_now();
            });
            panels.set_onedit(&listener);
            move || drop(listener)
        }
    });
    let (panels, wait) = (panels.clone(), if store.is_typing() { TYPING_PAUSE_MILLIS } else { 0 });
    use_effect_with(store.scenario().clone(), move |scenario| {
        let scenario = scenario.clone();
        let timer = Timeout::new(wait, move || panels.show(&scenario.to_json()));
        move || drop(timer)
    });
}
