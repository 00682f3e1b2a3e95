//! The site or the element that the panels stand in. It owns the scenario, the route and storage.

use std::rc::Rc;

use joinlens_scenario::{Language, Scenario};
use joinlens_ui::client::{Client, json, parsed};
use joinlens_ui::site::PanelEdit;
use js_sys::Promise;
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::prelude::*;

use crate::view::Mount;

#[wasm_bindgen]
extern "C" {
    /// See `www/js/panel-loader.ts`.
    #[derive(Clone, PartialEq)]
    pub type Host;
    #[wasm_bindgen(method, getter)]
    fn scenario(this: &Host) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn route(this: &Host) -> String;
    #[wasm_bindgen(method, setter)]
    fn set_onshow(this: &Host, listener: &Closure<dyn Fn(String)>);
    #[wasm_bindgen(method)]
    pub fn edit(this: &Host, edit: &str);
    #[wasm_bindgen(method)]
    pub fn go(this: &Host, route: &str);
    #[wasm_bindgen(method)]
    pub fn read(this: &Host, key: &str) -> Option<String>;
    /// Returns whether it was stored.
    #[wasm_bindgen(method)]
    pub fn write(this: &Host, key: &str, value: &str) -> bool;
    #[wasm_bindgen(method)]
    pub fn shows(this: &Host, part: &str) -> bool;
    /// The text of the last JSON file that was dropped or picked anywhere on the page.
    #[wasm_bindgen(method, getter)]
    pub fn dropped(this: &Host) -> Option<String>;
    /// The Share dialog, while it is open.
    #[wasm_bindgen(method, getter)]
    pub fn dialog(this: &Host) -> Option<Element>;
    /// Of a file beside the page; for none, of the page.
    #[wasm_bindgen(method)]
    pub fn address(this: &Host, file: &str) -> String;
    #[wasm_bindgen(method)]
    pub fn download(this: &Host, name: &str, text: &str);
    /// A lesson's JSON; for no name, that of their list.
    #[wasm_bindgen(method)]
    pub fn lesson(this: &Host, name: &str) -> Promise;
    #[wasm_bindgen(method)]
    pub fn mount(this: &Host, root: &Element, onchange: &Closure<dyn Fn(String)>) -> Mount;
    #[wasm_bindgen(method)]
    pub fn editor(
        this: &Host,
        parent: &Element,
        onchange: &Closure<dyn Fn(String)>,
        onrun: &Closure<dyn Fn()>,
    ) -> Promise;
}

/// What every screen is given.
#[derive(Clone, PartialEq)]
pub struct Services {
    pub client: Rc<Client>,
    pub host: Host,
}

impl Host {
    pub fn link(&self, route: String, class: &'static str, is_current: bool, content: Html) -> Html {
        let (host, href) = (self.clone(), format!("#/{route}"));
        let onclick = move |event: MouseEvent| {
            if !(event.ctrl_key() || event.meta_key() || event.shift_key()) {
                event.prevent_default();
                host.go(&route);
            }
        };
        html! { <a {href} {class} aria-current={is_current.then_some("page")} {onclick}>{ content }</a> }
    }
}

/// The language that was chosen last, on any screen.
#[hook]
pub fn use_language(host: &Host) -> (Option<Language>, Callback<Language>) {
    let (redraw, stored) = (use_force_update(), host.read("language").and_then(|stored| parsed(&stored).ok()));
    let choose = use_callback(host.clone(), move |language, host| {
        host.write("language", &json(&language));
        redraw.force_update();
    });
    (stored, choose)
}

/// An edit changes the copy at once. The site's answer comes later, and never while newer edits are on their way.
/// A new route draws again too.
#[hook]
pub fn use_scenario(host: &Host) -> (Option<Rc<Scenario>>, Callback<PanelEdit>) {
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
        let edited = latest.borrow().as_ref().and_then(|scenario| edit.applied(scenario));
        if let Some(edited) = edited {
            latest.replace(Some(Rc::new(edited)));
            redraw.force_update();
            host.edit(&json(&edit));
        }
    });
    (scenario, onedit)
}
