//! The choice of a join, which appears from the second join on.

use joinlens_query::Join;
use yew::prelude::*;

use crate::store::{Store, use_document};
use crate::words::join_name;

#[derive(Properties, PartialEq)]
pub struct StripProps {
    pub store: Store,
    pub selected: usize,
    pub onselect: Callback<usize>,
    /// After the last join.
    #[prop_or_default]
    pub end: Html,
}

#[component]
pub fn Strip(StripProps { store, selected, onselect, end }: &StripProps) -> Html {
    let document = use_document(store);
    let query = document.query();
    let item = |(position, join): (usize, &Join)| {
        html! {
            <li>
                <button
                    aria-pressed={(position == *selected).to_string()}
                    onclick={onselect.reform(move |_| position)}
                >
                    <span class="word">{ format!("{} join ", join_name(join.how)) }</span>
                    <b>{ join.right.name() }</b>
                </button>
            </li>
        }
    };
    html! {
        if query.joins.len() > 1 {
            <ol class="join-strip" aria-label="Joins">
                <li><b>{ query.from.name() }</b></li>
                { query.joins.iter().enumerate().map(item).collect::<Html>() }
                <li>{ end.clone() }</li>
            </ol>
        }
    }
}
