//! The playground inside a panel. The page's own module draws it, so that its code is shipped once.

use std::rc::Rc;

use joinlens_core::Side;
use joinlens_scenario::Scenario;
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::prelude::*;

use crate::host::Host;

#[wasm_bindgen]
extern "C" {
    /// See `www/js/ui.d.ts`.
    pub type Mount;
    #[wasm_bindgen(method, catch)]
    fn show(this: &Mount, json: &str, is_scene: bool, readonly: bool) -> Result<(), JsValue>;
    #[wasm_bindgen(method)]
    fn free(this: &Mount);
}

/// Shows the JSON anew each time that `version` changes.
#[hook]
pub fn use_view(
    host: &Host,
    version: u32,
    json: impl FnOnce() -> String + 'static,
    is_scene: bool,
    onchange: Callback<String>,
) -> Html {
    let (root, mount, latest) = (use_node_ref(), use_mut_ref(|| None::<Mount>), use_mut_ref(Callback::noop));
    latest.replace(onchange);
    use_effect_with(host.clone(), {
        let (root, mount) = (root.clone(), mount.clone());
        move |host| {
            let listener = Closure::new(move |json| latest.borrow().clone().emit(json));
            mount.replace(root.cast::<Element>().map(|root| host.mount(&root, &listener)));
            move || drop((mount.take().map(|mount| mount.free()), listener))
        }
    });
    use_effect_with(version, move |_| drop(mount.borrow().as_ref().map(|mount| mount.show(&json(), is_scene, false))));
    html! { <div ref={root} /> }
}

#[derive(Properties, PartialEq)]
pub struct PairProps {
    pub scenario: Rc<Scenario>,
    pub onchange: Callback<Rc<Scenario>>,
    pub host: Host,
}

/// The playground for a scenario that is kept here. It starts afresh only if the change was not its own.
#[component]
pub fn Pair(PairProps { scenario, onchange, host }: &PairProps) -> Html {
    let shown = use_mut_ref(|| (0, scenario.clone()));
    let (mut version, known) = shown.borrow().clone();
    if Side::BOTH.into_iter().any(|side| scenario.sheet(side) != known.sheet(side)) || scenario.join() != known.join() {
        version += 1;
        shown.replace((version, scenario.clone()));
    }
    let (onchange, scenario) = (onchange.clone(), scenario.clone());
    let onchange = Callback::from(move |json: String| {
        if let Ok(scenario) = Scenario::from_json(json.as_bytes()).map(Rc::new) {
            shown.borrow_mut().1 = scenario.clone();
            onchange.emit(scenario);
        }
    });
    use_view(host, version, move || scenario.to_json(), false, onchange)
}
