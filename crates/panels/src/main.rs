//! The panels under the playground. `www/js/panel-loader.ts` loads this module after the first result.

mod code;
mod findings;
mod host;
mod toolbar;

use std::rc::Rc;

use code::CodePanel;
use findings::Findings;
use host::{Host, use_scenario};
use joinlens_ui::client::{Client, Connection, FileStore};
use wasm_bindgen::prelude::*;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
struct PanelsProps {
    client: Rc<Client>,
    host: Host,
}

#[component]
fn Panels(PanelsProps { client, host }: &PanelsProps) -> Html {
    let Some((scenario, onedit)) = use_scenario(host) else { return Html::default() };
    html! {
        <>
            <Findings scenario={scenario.clone()} onedit={onedit.clone()} client={client.clone()} />
            <CodePanel {scenario} {onedit} client={client.clone()} host={host.clone()} />
        </>
    }
}

#[wasm_bindgen(js_name = mountPanels)]
pub fn mount_panels(root: web_sys::Element, connection: Connection, files: FileStore, host: Host) {
    let client = Rc::new(Client::new(connection, files));
    yew::Renderer::<Panels>::with_root_and_props(root, PanelsProps { client, host }).render();
}

fn main() {}
