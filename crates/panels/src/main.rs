//! All that loads after the first result: the panels under the playground, and the screens that take its place.
//! `www/js/panel-loader.ts` loads this module.

mod code;
mod fields;
mod findings;
mod host;
mod lab;
mod learn;
mod profile;
mod share;
mod toolbar;
mod view;

use std::rc::Rc;

use code::CodePanel;
use findings::Findings;
use host::{Host, Services, use_scenario};
use joinlens_codegen::generate;
use joinlens_scenario::Language;
use joinlens_ui::client::{Client, Connection, FileStore};
use joinlens_ui::site::PanelEdit;
use lab::Lab;
use learn::Learn;
use profile::ProfileScreen;
use share::Share;
use wasm_bindgen::prelude::*;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
struct PanelsProps {
    services: Services,
}

#[component]
fn Panels(PanelsProps { services }: &PanelsProps) -> Html {
    let (route, (scenario, onedit)) = (services.host.route(), use_scenario(&services.host));
    let write = use_callback(scenario.clone(), |language, scenario| {
        scenario.as_ref().map(|scenario| generate(scenario, language)).unwrap_or_default()
    });
    let (screen, rest) = route.split_once('/').unwrap_or((&route, ""));
    let share = services.host.dialog().zip(scenario.clone());
    let share = share
        .map(|(dialog, scenario)| create_portal(html! { <Share {scenario} services={services.clone()} /> }, dialog));
    let screen = match (screen, scenario) {
        ("profile", Some(scenario)) => {
            html! { <ProfileScreen {scenario} dropped={services.host.dropped()} host={services.host.clone()} /> }
        }
        ("learn", _) => html! { <Learn route={rest.to_owned()} services={services.clone()} /> },
        ("order", scenario) => {
            html! { <Lab key={rest} name={rest.to_owned()} {scenario} services={services.clone()} /> }
        }
        (_, Some(scenario)) => html! {
            <>
                if services.host.shows("findings") { <Findings scenario={scenario.clone()} onedit={onedit.clone()} client={services.client.clone()} /> }
                if services.host.shows("code") {
                    <CodePanel sheets={scenario.tables().to_vec()} {write} own={Language::ALL.map(|language| scenario.code(language).cloned())}
                        oncode={onedit.reform(|(language, text)| PanelEdit::Code(language, text))} services={services.clone()} />
                }
            </>
        },
        _ => Html::default(),
    };
    html! { <>{ [screen].into_iter().collect::<Html>() }{ share }</> }
}

/// The panels go when this is freed.
#[wasm_bindgen]
pub struct Mounted(Option<AppHandle<Panels>>);

impl Drop for Mounted {
    fn drop(&mut self) {
        self.0.take().into_iter().for_each(AppHandle::destroy);
    }
}

#[wasm_bindgen(js_name = mountPanels)]
pub fn mount_panels(root: web_sys::Element, connection: Connection, files: FileStore, host: Host) -> Mounted {
    let services = Services { client: Rc::new(Client::new(connection, files)), host };
    Mounted(Some(yew::Renderer::<Panels>::with_root_and_props(root, PanelsProps { services }).render()))
}

fn main() {}
