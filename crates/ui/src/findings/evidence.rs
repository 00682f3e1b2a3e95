//! The first rows that a finding is about.

use joinlens_core::Side;
use joinlens_diagnose::Evidence;
use yew::prelude::*;

use crate::widgets::cell_text;

pub fn table(name: &str, side: Side, Evidence { columns, rows }: &Evidence) -> Html {
    let class = |at: usize| columns[at].1.then_some("marked");
    let row = |cells: &Vec<Option<String>>| {
        let cell = |(at, text): (usize, &Option<String>)| {
            html! { <td class={class(at)}>{ cell_text(text.as_deref()) }</td> }
        };
        let cells = cells.iter().enumerate().map(cell);
        html! { <tr>{ cells.collect::<Html>() }</tr> }
    };
    let headings =
        columns.iter().enumerate().map(|(at, (name, _))| html! { <th scope="col" class={class(at)}>{ name }</th> });
    html! {
        if !rows.is_empty() {
            <div tabindex="0" role="group" aria-label={format!("Some {side} rows")}>
                <table>
                    <caption>{ format!("The first of these rows in {name}") }</caption>
                    <thead><tr>{ headings.collect::<Html>() }</tr></thead>
                    <tbody>{ rows.iter().map(row).collect::<Html>() }</tbody>
                </table>
            </div>
        }
    }
}
