//! The page's URL.

use gloo::utils::{history, window};
use joinlens_core::{Code, Error, Result};
use joinlens_document::{Scenario, is_link};
use wasm_bindgen::JsValue;

use super::examples::{EXAMPLES, Example};

const EXAMPLE: &str = "#/example/";

pub fn fragment() -> String {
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

/// The scenario in the address, if it is a share link or names an example.
pub fn linked_scenario() -> Option<Result<Scenario>> {
    let fragment = fragment();
    if is_link(&fragment) {
        return Some(Scenario::from_link(&fragment));
    }
    let name = fragment.strip_prefix(EXAMPLE)?.trim_end_matches('/');
    let example = EXAMPLES.iter().find(|example| example.name.eq_ignore_ascii_case(name));
    Some(example.map(Example::scenario).ok_or_else(|| Error::new(Code::InvalidArgument, "No example has that name.")))
}

/// An untouched example is not saved; its address brings it back.
pub fn go_to(example: &Example) {
    let _ = window().location().set_hash(&[EXAMPLE, example.name].concat());
}

/// Once the page shows something other than the link, a reload must bring that back, not the link.
pub fn forget_link() {
    let address = window().location().href().unwrap_or_default();
    let _ = history().replace_state_with_url(&JsValue::NULL, "", address.split('#').next());
}
