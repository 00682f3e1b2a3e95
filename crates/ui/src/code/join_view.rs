//! The picture of a join whose two sides the engine computes.

use std::rc::Rc;

use joinlens_core::Result;
use joinlens_document::Sheet;
use crate::playground::explain;
use crate::widgets::{CLOSE_ICON, Notice, icon};
use web_sys::HtmlElement;
use yew::platform::spawn_local;
use yew::prelude::*;

use crate::host::Services;
use crate::view::use_view;

#[derive(Properties, PartialEq)]
pub struct JoinViewProps {
    /// What gives its scene, and the JSON that this takes.
    pub method: &'static str,
    pub request: String,
    #[prop_or_default]
    pub sheets: Vec<Rc<Sheet>>,
    pub services: Services,
    pub onclose: Callback<()>,
}

#[component]
pub fn JoinView(JoinViewProps { method, request, sheets, services, onclose }: &JoinViewProps) -> Html {
    let (answer, section) = (use_state(|| None::<(String, Result<String>)>), use_node_ref());
    use_effect_with(request.clone(), {
        let (client, answer, method, sheets) = (services.client.clone(), answer.setter(), *method, sheets.clone());
        move |request| {
            let request = request.clone();
            spawn_local(async move {
                let scene = client.ask_with_files(method, &request, &sheets, &Callback::noop()).await;
                answer.set(Some((request, scene)));
            });
        }
    });
    let scene = answer.as_ref().filter(|(own, _)| own == request).map(|(_, scene)| scene);
    let (json, shown) =
        (scene.and_then(|scene| scene.as_ref().ok()).cloned().unwrap_or_default(), use_mut_ref(|| (0, String::new())));
    let version = shown.borrow().0 + u32::from(shown.borrow().1 != json);
    shown.replace((version, json.clone()));
    let view = use_view(&services.host, version, move || json, true, Callback::noop());
    use_effect_with(scene.is_some(), {
        let section = section.clone();
        move |_| section.cast::<HtmlElement>().iter().for_each(|section| section.scroll_into_view())
    });
    html! {
        <section class="stage-join" aria-label="The selected join" ref={section}>
            <header>
                <h2>{ "The selected join" }</h2>
                <button class="quiet end" onclick={onclose.reform(|_| ())}>{ icon(CLOSE_ICON) }{ "Close" }</button>
            </header>
            { match scene {
                None => html! { <p role="status">{ "Reading its two sides…" }</p> },
                Some(Err(error)) => html! { <Notice message={explain(error)} /> },
                Some(Ok(_)) => Html::default(),
            } }
            <div hidden={!matches!(scene, Some(Ok(_)))}>{ view }</div>
        </section>
    }
}
