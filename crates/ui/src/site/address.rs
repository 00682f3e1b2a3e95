//! The page's URL.

use gloo::utils::{history, window};
use joinlens_core::Result;
use joinlens_scenario::{Scenario, is_link};
use wasm_bindgen::JsValue;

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

fn without_fragment() -> String {
    window().location().href().unwrap_or_default().split('#').next().unwrap_or_default().to_owned()
}

/// The scenario in the address, if it is a share link.
pub fn linked_scenario() -> Option<Result<Scenario>> {
    Some(fragment()).filter(|fragment| is_link(fragment)).map(|fragment| Scenario::from_link(&fragment))
}

/// Once the page shows something other than the link, a reload must bring that back, not the link.
pub fn forget_link() {
    if is_link(&fragment()) {
        let _ = history().replace_state_with_url(&JsValue::NULL, "", Some(&without_fragment()));
    }
}
