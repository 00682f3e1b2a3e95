//! The page's URL.

use gloo::utils::{history, window};
use joinlens_core::Result;
use joinlens_scenario::{Scenario, is_link};
use wasm_bindgen::JsValue;

use super::examples::{EXAMPLES, Example};

const EXAMPLE: &str = "#/example/";

fn fragment() -> String {
    window().location().hash().unwrap_or_default()
}

/// Each screen's route and title. All but the first are drawn by the panels.
pub const SCREENS: [(&str, &str); 4] =
    [("#/", "Playground"), ("#/order", "Join order"), ("#/learn", "Learn"), ("#/profile", "Cluster")];

pub fn screen() -> usize {
    let is_shown = |(route, _): &(&str, &str)| {
        fragment().strip_prefix(route).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    SCREENS.iter().position(is_shown).unwrap_or(0)
}

fn set_fragment(fragment: &str) {
    let address = window().location().href().unwrap_or_default();
    let address = [address.split('#').next().unwrap_or_default(), fragment].concat();
    let _ = history().replace_state_with_url(&JsValue::NULL, "", Some(&address));
}

/// The scenario in the address, if it is a share link or names an example.
pub fn linked_scenario() -> Option<Result<Scenario>> {
    let fragment = fragment();
    let example = EXAMPLES.iter().find(|example| fragment.strip_prefix(EXAMPLE) == Some(example.name));
    if is_link(&fragment) {
        Some(Scenario::from_link(&fragment))
    } else {
        example.map(|example| Ok(example.scenario()))
    }
}

/// An untouched example is not saved, so the address brings it back after a reload.
pub fn show_example(example: &Example) {
    set_fragment(&[EXAMPLE, example.name].concat());
}

/// Once the page shows something other than the link, a reload must bring that back, not the link.
pub fn forget_link() {
    set_fragment("");
}
