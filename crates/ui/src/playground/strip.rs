//! The choice of a join, which appears from the second join on.

use joinlens_query::{Join, Query};
use yew::prelude::*;

use crate::words::join_name;

pub fn strip(query: &Query, selected: usize, onselect: Callback<usize>) -> Html {
    let item = |(position, join): (usize, &Join)| {
        html! {
            <li>
                <button aria-pressed={(position == selected).to_string()} onclick={onselect.reform(move |_| position)}>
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
            </ol>
        }
    }
}
