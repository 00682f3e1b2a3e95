//! The picture of a step of a run or of an order.

use std::rc::Rc;

use joinlens_core::Result;
use joinlens_session::Scene;
use web_sys::HtmlElement;
use yew::prelude::*;

use crate::client::{Client, explain};
use crate::playground::Viewer;
use crate::widgets::{CLOSE_ICON, Notice, icon};

#[derive(Properties, PartialEq)]
pub struct StepViewProps {
    /// `None` while it is on its way.
    pub scene: Option<Result<Scene>>,
    pub client: Rc<Client>,
    pub onclose: Callback<()>,
}

#[component]
pub fn StepView(StepViewProps { scene, client, onclose }: &StepViewProps) -> Html {
    let section = use_node_ref();
    let target = section.clone();
    use_effect_with(scene.clone(), move |_| {
        if let Some(section) = target.cast::<HtmlElement>() {
            section.scroll_into_view();
        }
    });
    let content = match scene {
        None => html! { <p role="status">{ "Reading its two sides…" }</p> },
        Some(Err(error)) => html! { <Notice message={explain(error)} /> },
        Some(Ok(scene)) => html! { <Viewer scene={scene.clone()} client={client.clone()} /> },
    };
    html! {
        <section class="stage-join" aria-label="The selected join" ref={section}>
            <header>
                <h2>{ "The selected join" }</h2>
                <button class="quiet end" onclick={onclose.reform(|_| ())}>{ icon(CLOSE_ICON) }{ "Close" }</button>
            </header>
            <div>{ content }</div>
        </section>
    }
}
