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
    /// Whether it stands in place of the playground, and not beside it.
    #[prop_or_default]
    pub is_selected: bool,
    #[prop_or_default]
    pub selector: Option<super::Selector>,
    /// Stands between the summary and the tables.
    #[prop_or_default]
    pub findings: Html,
}

/// The playground's picture of a join that cannot be edited.
#[component]
pub fn Viewer(ViewerProps { scene, client, is_selected, selector, findings }: &ViewerProps) -> Html {
    let purpose = if *is_selected { Purpose::Reading } else { Purpose::Step };
    let own_selector = super::use_selector();
    let selector = selector.clone().unwrap_or(own_selector);
    let Stage { answer, classes, html } = use_stage(client, scene.clone(), purpose, &selector);
    let sizes = answer.shown.iter().flat_map(|shown| &shown.picture.sizes);
    let size = |&(how, rows): &(JoinType, u64)| html! { <li>{ join_name(how) }{ " " }<b>{ number(rows) }</b></li> };
    html! {
        <div class={classes}>
            <Summary shown={answer.shown.clone()} busy={answer.is_busy} {selector} />
            <ul class="sizes" aria-label="Rows by join type">{ sizes.map(size).collect::<Html>() }</ul>
            { findings.clone() }
            if let Some(message) = answer.failure.clone() { <Notice {message} /> }
            { html }
        </div>
    }
}
