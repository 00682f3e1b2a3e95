//! The page's wasm module. `www/js/site.ts` loads it and calls [`mount_site`].

use std::rc::Rc;

use joinlens_ui::client::{Client, Connection, FileStore};
use joinlens_ui::site::{Panels, Site, SiteProps};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = mountSite)]
pub fn mount_site(root: web_sys::Element, connection: Connection, files: FileStore, panels: Panels) {
    let client = Rc::new(Client::new(connection, files));
    yew::Renderer::<Site>::with_root_and_props(root, SiteProps { client, panels }).render();
}

fn main() {}
