use joinlens_lesson::Node;
use yew::prelude::*;

use crate::host::Host;

pub fn prose(host: &Host, nodes: &[Node]) -> Html {
    let node = |node: &Node| match node {
        Node::Text(text) => Html::from(text),
        Node::Element(name, inner) => html! { <@{name.clone()}>{ prose(host, inner) }</@> },
        Node::Link(address, inner) => match address.strip_prefix("#/") {
            Some(route) => host.link(route.to_owned(), "", false, prose(host, inner)),
            None => html! { <a href={address.clone()} target="_blank" rel="noreferrer">{ prose(host, inner) }</a> },
        },
    };
    nodes.iter().map(node).collect()
}
