//! The page's wasm module. `www/js/ui.d.ts` has its JavaScript face.

use std::rc::Rc;

use joinlens_core::Error;
use joinlens_scenario::Scenario;
use joinlens_ui::client::{Client, Connection, FileStore, parsed};
use joinlens_ui::site::{Panels, Site, SiteProps};
use joinlens_ui::view::{Content, Listener, View, ViewProps};
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::{AppHandle, Renderer};

#[wasm_bindgen(js_name = mountSite)]
pub fn mount_site(root: Element, connection: Connection, files: FileStore, panels: Panels) {
    let client = Rc::new(Client::new(connection, files));
    Renderer::<Site>::with_root_and_props(root, SiteProps { client, panels }).render();
}

/// The playground or a picture, inside an element, the lab or a lesson. It goes when this is freed.
#[wasm_bindgen]
pub struct Mount {
    app: Option<AppHandle<View>>,
    props: ViewProps,
}

#[wasm_bindgen]
impl Mount {
    #[wasm_bindgen(constructor)]
    pub fn new(root: Element, connection: Connection, files: FileStore, listener: Listener) -> Self {
        let props =
            ViewProps { client: Rc::new(Client::new(connection, files)), listener, content: None, readonly: false };
        Self { app: Some(Renderer::<View>::with_root_and_props(root, props.clone()).render()), props }
    }

    pub fn show(&mut self, json: &str, is_scene: bool, readonly: bool) -> Result<(), String> {
        let content = match is_scene {
            true => parsed(json).map(Content::Scene),
            false => Scenario::from_json(json.as_bytes()).map(|scenario| Content::Scenario(Rc::new(scenario))),
        };
        self.props.content = Some(Rc::new(content.map_err(message)?));
        self.props.readonly = readonly;
        self.app.iter_mut().for_each(|app| app.update(self.props.clone()));
        Ok(())
    }
}

impl Drop for Mount {
    fn drop(&mut self) {
        self.app.take().into_iter().for_each(AppHandle::destroy);
    }
}

#[wasm_bindgen(js_name = openLink)]
pub fn open_link(fragment: &str) -> Result<String, String> {
    Scenario::from_link(fragment).map(|scenario| scenario.to_json()).map_err(message)
}

/// The cells come as a JSON list.
#[wasm_bindgen(js_name = inferType)]
pub fn infer_type(cells: &str) -> String {
    let cells: Vec<Option<String>> = parsed(cells).unwrap_or_default();
    joinlens_files::infer_type(cells.iter().filter_map(Option::as_deref)).to_string()
}

fn message(error: Error) -> String {
    error.message
}

fn main() {}
