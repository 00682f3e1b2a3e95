use std::rc::Rc;

use joinlens_core::JoinType;
use joinlens_engine::page::Scene;
use yew::prelude::*;

use super::stage::{Stage, use_stage};
use super::summary::Summary;
use crate::client::Client;
use crate::widgets::Notice;
use crate::words::{join_name, number};

#[derive(Properties, PartialEq)]
pub struct ViewerProps {
    pub scene: Scene,
    pub client: Rc<Client>,
}

/// The playground's picture of a join that cannot be edited.
#[component]
pub fn Viewer(ViewerProps { scene, client }: &ViewerProps) -> Html {
    let Stage { answer, classes, html } = use_stage(client, scene.clone(), None);
    let sizes = answer.shown.iter().flat_map(|shown| JoinType::ALL.into_iter().zip(&shown.picture.sizes));
    let size = |(how, size): (JoinType, &Option<u64>)| {
        Some(html! { <li>{ join_name(how) }{ " " }<b>{ number((*size)?) }</b></li> })
    };
    html! {
        <div class={classes}>
            <Summary shown={answer.shown.clone()} busy={answer.busy} />
            <ul class="sizes" aria-label="Rows by join type">{ sizes.filter_map(size).collect::<Html>() }</ul>
            if let Some(message) = answer.failure.clone() { <Notice {message} /> }
            { html }
        </div>
    }
}
