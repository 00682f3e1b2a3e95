//! What stands under the playground, and what only the whole build has.

use yew::prelude::*;

use crate::audit::counted_strip;
use crate::code::CodePanel;
use crate::findings::Findings;
use crate::lab::Lab;
use crate::learn::Learn;
use crate::playground::{Selector, StripProps};
use crate::services::{Services, View};
use crate::store::Store;

/// A part of an element that the small build lacks.
#[derive(Clone, PartialEq)]
pub enum Panel {
    /// Of the join at this position.
    Findings(usize, Selector),
    Code,
    /// With its figures.
    Strip(StripProps),
    /// With the buttons of its header.
    Lab(Html),
    /// With what follows `learn/` in its route.
    Learn(String),
}

/// Only the whole build refers to this, so the linker leaves all that it draws out of the small one.
pub fn draw(panel: Panel, store: &Store, services: &Services) -> Html {
    let store = store.clone();
    let services = services.clone();
    match panel {
        Panel::Findings(join, selector) => html! { <Findings {store} {join} {selector} client={services.client} /> },
        Panel::Code => html! { <CodePanel {store} {services} view={View::Playground} /> },
        Panel::Strip(strip) => counted_strip(&services.client).emit(strip),
        Panel::Lab(header) => html! { <Lab {store} {services} {header} /> },
        Panel::Learn(route) => html! { <Learn {route} {services} /> },
    }
}
