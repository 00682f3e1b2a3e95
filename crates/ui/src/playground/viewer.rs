use std::rc::Rc;

use joinlens_core::JoinType;
use joinlens_session::Scene;
use yew::prelude::*;

use super::stage::{Purpose, Stage, use_stage};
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
    let Stage { answer, classes, html } = use_stage(client, scene.clone(), Purpose::Step);
    let sizes = answer.shown.iter().flat_map(|shown| &shown.picture.sizes);
    let size = |&(how, rows): &(JoinType, u64)| html! { <li>{ join_name(how) }{ " " }<b>{ number(rows) }</b></li> };
    html! {
        <div class={classes}>
            <Summary shown={answer.shown.clone()} busy={answer.is_busy} />
            <ul class="sizes" aria-label="Rows by join type">{ sizes.map(size).collect::<Html>() }</ul>
            if let Some(message) = answer.failure.clone() { <Notice {message} /> }
            { html }
        </div>
    }
}
