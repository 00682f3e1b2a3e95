//! The site owns the scenario. The panels hold a copy, and send their edits to it.

use std::rc::Rc;

use joinlens_scenario::Scenario;
use joinlens_ui::client::json;
use joinlens_ui::site::PanelEdit;
use js_sys::Promise;
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// See `www/js/panel-loader.ts`.
    #[derive(Clone, PartialEq)]
    pub type Host;
    #[wasm_bindgen(method, getter)]
    fn scenario(this: &Host) -> String;
    #[wasm_bindgen(method, setter)]
    fn set_onshow(this: &Host, listener: &Closure<dyn Fn(String)>);
    #[wasm_bindgen(method)]
    fn edit(this: &Host, edit: &str);
    #[wasm_bindgen(method)]
    pub fn editor(
        this: &Host,
        parent: &Element,
        onchange: &Closure<dyn Fn(String)>,
        onrun: &Closure<dyn Fn()>,
    ) -> Promise;
}

/// An edit changes the copy at once. The site's answer comes later, and never while newer edits are on their way.
#[hook]
pub fn use_scenario(host: &Host) -> Option<(Rc<Scenario>, Callback<PanelEdit>)> {
    let read = |json: String| Scenario::from_json(json.as_bytes()).ok().map(Rc::new);
    let (latest, redraw) = (use_mut_ref(|| read(host.scenario())), use_force_update());
    use_effect_with(host.clone(), {
        let (latest, redraw) = (latest.clone(), redraw.clone());
        move |host| {
            let listener = Closure::new(move |json| {
                latest.replace(read(json));
                redraw.force_update();
            });
            host.set_onshow(&listener);
            move || drop(listener)
        }
    });
    let scenario = latest.borrow().clone();
    let onedit = use_callback(host.clone(), move |edit: PanelEdit, host| {
        let edited = latest.borrow().as_ref().and_then(|scenario| scenario.edited(&edit.to_edit()).ok());
        if let Some(edited) = edited {
            latest.replace(Some(Rc::new(edited)));
            redraw.force_update();
            host.edit(&json(&edit));
        }
    });
    scenario.zip(Some(onedit))
}
