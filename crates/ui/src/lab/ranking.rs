//! The advice, and all orders by their size.

use joinlens_session::picture::{Advice, LabReport, RankedOrder};
use joinlens_document::Chain;
use crate::words::{counted, number};
use yew::prelude::*;

use super::amounts::{both, unbroken};
use super::colour;
use super::flow::in_between;
use super::state::Editor;

pub fn advice(report: &LabReport, editor: Option<&Editor>) -> Html {
    let item = |advice: &Advice| {
        let [before, after] = advice.amounts.map(|amount| both(amount, advice.in_bytes)[0].clone());
        let button = advice.change.clone().map(|(label, changed)| {
            html! { <button onclick={editor.map(|editor| editor.on(move |chain, _| chain.members.clone_from(&changed.members)))}>{ label }</button> }
        });
        html! {
            <li class="finding">
                <p><b>{ &advice.title }{ ". " }</b>{ &advice.message }</p>
                <p class="change"><span><span class="word">{ &advice.measure }{ ": " }</span><b>{ unbroken(&format!("{before} → {after}")) }</b></span>{ " " }{ button }</p>
            </li>
        }
    };
    html! {
        if !report.advice.is_empty() {
            <section class="card" aria-label="Advice">
                <header><h2>{ "Advice" }</h2></header>
                <ul>{ report.advice.iter().map(item).collect::<Html>() }</ul>
            </section>
        }
    }
}

pub fn orders(chain: &Chain, report: &LabReport, editor: Option<&Editor>) -> Html {
    let in_bytes = chain.is_estimated();
    let between = |order: &RankedOrder| in_between(order.steps.iter().copied());
    let most = report.orders.iter().map(|order| between(order).rows).fold(f64::MIN_POSITIVE, f64::max);
    let item = |order: &RankedOrder| {
        let names: Vec<&str> = order.tables.iter().map(|&table| chain.members[table].name()).collect();
        let table = |(at, &table): (usize, &usize)| {
            html! { <>if at > 0 { { " › " } }<b class={classes!("table", colour(chain, table))}>{ names[at] }</b></> }
        };
        let steps: Vec<String> = order.steps.iter().map(|&step| both(step, in_bytes)[0].clone()).collect();
        let (tables, editor) = (order.tables.clone(), editor.cloned());
        html! {
            <li>
                <span class="word">{ number(order.rank) }{ " " }</span>
                <p>{ order.tables.iter().enumerate().map(table).collect::<Html>() }<span class="word">{ " " }{ unbroken(&steps.join(", then ")) }</span></p>
                <svg class="bar" viewBox="0 0 100 1" preserveAspectRatio="none" aria-hidden="true">
                    <rect width={((between(order).rows / most * 100.0).ceil() as u32).to_string()} height="1" />
                </svg>
                if order.tables.is_sorted() {
                    <span class="word">{ " as written" }</span>
                } else {
                    <button aria-label={format!("Adopt {}", names.join(", "))} onclick={move |_| editor.iter().for_each(|editor| editor.reorder(tables.clone()))}>{ "Adopt" }</button>
                }
            </li>
        }
    };
    let shown = if report.orders.len() < report.order_count as usize { "; here are the best, and yours" } else { "" };
    html! {
        <section class="card ranking" aria-label="All orders">
            <header><h2>{ "All orders" }</h2><p>{ format!("{} with the same result, by rows in between{shown}", counted(report.order_count, "order")) }</p></header>
            <ol>{ report.orders.iter().map(item).collect::<Html>() }</ol>
        </section>
    }
}
