//! The wasm module of the site, and of an element that shows findings, code, the lab or a lesson.

use joinlens_ui::client::{Client, Connection, FileStore};
use joinlens_ui::element::{Lens, LensHost};
use joinlens_ui::services::Parts;
use joinlens_ui::{panels, site};
use wasm_bindgen::prelude::*;
use web_sys::Element;

#[wasm_bindgen(js_name = createLens)]
pub fn create_lens(host: LensHost) -> Lens {
    Lens::new(host, Some(panels::draw))
}

#[wasm_bindgen]
pub struct Site(site::Site);

#[wasm_bindgen]
impl Site {
    #[wasm_bindgen(constructor)]
    pub fn new(root: Element, connection: Connection, files: FileStore, parts: Parts) -> Self {
        Self(site::Site::mount(root, Client::new(connection, files), parts))
    }

    #[wasm_bindgen(js_name = noteNewRelease)]
    pub fn note_new_release(&self) {
        self.0.note_new_release();
    }
}

fn main() {}
