use joinlens_lesson::Node;
use yew::prelude::*;

use crate::services::Services;

pub fn prose(services: &Services, nodes: &[Node]) -> Html {
    let node = |node: &Node| match node {
        Node::Text(text) => Html::from(text),
        Node::Element(name, inner) => html! { <@{name.clone()}>{ prose(services, inner) }</@> },
        Node::Link(address, inner) => match address.strip_prefix("#/") {
            Some(route) => services.link(route.to_owned(), "", false, prose(services, inner)),
            None => html! { <a href={address.clone()} target="_blank" rel="noreferrer">{ prose(services, inner) }</a> },
        },
    };
    nodes.iter().map(node).collect()
}
