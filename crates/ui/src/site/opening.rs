//! The opening picture as HTML. The build puts it into `index.html`, where it shows before any wasm has arrived.

use std::rc::Rc;

use joinlens_document::Document;
use yew::LocalServerRenderer;
use yew::prelude::*;

use super::address::Screen;
use super::menu::menu_button;
use super::theme::{Theme, theme_button};
use super::view::{header, panels_button, share_button};
use crate::client::Client;
use crate::playground::Playground;
use crate::store::Store;

/// Its controls are disabled, since what was typed into them would be lost when the app takes their place.
#[component]
fn Opening() -> Html {
    let store = Store::new("".into(), Document::opening().into());
    let tools = html! { <>{ menu_button(None) }{ share_button() }{ theme_button(Theme::System, None) }</> };
    let client = Rc::new(Client::without_engine());
    html! {
        <fieldset class="opening" disabled=true>
            { header(&Screen::Playground, tools) }
            <main><Playground {store} {client} findings={panels_button(None)} /></main>
        </fieldset>
    }
}

pub fn html() -> String {
    pollster::block_on(LocalServerRenderer::<Opening>::new().hydratable(false).render())
}
