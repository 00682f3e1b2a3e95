//! All keys as a table, faults first, for a join that is too large to read whole.

use joinlens_session::picture::{KeyFate, KeyLine, KeyWindow, key_fate_words, key_headings};
use yew::prelude::*;

use super::light::{Light, Pointer, Spot};
use super::per_key::section_label;
use super::read_grid::{GridRow, Heading, ReadGrid};
use super::selector::Selector;
use super::shown::Shown;
use super::table::TableView;
use crate::signal::use_signal;
use crate::widgets::cell_text;
use crate::words::number;

/// After the parts of the key come three counts, and then the fate.
const COUNTS: usize = 3;

#[derive(Properties, PartialEq)]
pub struct KeyTableProps {
    pub shown: Shown,
    pub view: TableView,
    pub light: Option<Light>,
    pub pointer: Pointer,
    pub selector: Selector,
    /// The buttons in its header.
    pub tools: Html,
}

#[component]
pub fn KeyTable(props: &KeyTableProps) -> Html {
    let KeyTableProps { shown, view, pointer, .. } = props;
    use_signal(&props.selector.changed);
    let Some(outcome) = shown.outcome() else { return Html::default() };
    let all = key_headings(&shown.scene);
    let counts = all.len() - COUNTS - 1..all.len() - 1;
    let heading = |at: usize| Heading { name: all[at].clone(), is_numeric: counts.contains(&at), ..Heading::default() };
    let headings: Vec<_> = view.columns.drawn().map(heading).collect();
    let line_at = |at: u64| {
        let KeyWindow { offset, keys, .. } = outcome.key_window.as_ref()?;
        keys.get(usize::try_from(at.checked_sub(*offset)?).ok()?)
    };
    let rows: Vec<_> =
        view.rows.rows().map(|at| line_at(at).map(|line| row(props, line)).unwrap_or_default()).collect();
    let order = if view.listing.arrangement.sort.is_none() { ", faults first" } else { "" };
    html! {
        <section class="key-table card" part="keys" aria-label={section_label(shown)}>
            <header>
                <h2>{ "Per key" }</h2>
                <p>{ view.count(outcome.key_count.into(), "key") }{ order }</p>
                { view.search_field("Search the keys".to_owned()) }
                { props.tools.clone() }
            </header>
            <ReadGrid
                label="All keys"
                view={view.clone()}
                {headings}
                {rows}
                has_position=false
                pointer={pointer.clone()}
            />
        </section>
    }
}

fn row(props: &KeyTableProps, KeyLine { count: key, tally, values }: &KeyLine) -> GridRow {
    let how = props.shown.scene.join().how;
    let text = |content: Html| html! { <span class="text">{ content }</span> };
    let parts = values.iter().map(|value| (classes!("part"), text(cell_text(value.as_deref()))));
    let counts = [key.rows[0].into(), key.rows[1].into(), tally.output(how)];
    let counts = counts.map(|count: u64| (classes!("numeric"), text(number(count).into())));
    let is_fault = KeyFate::of(*tally, how).is_fault();
    let fate = (classes!("fate", is_fault.then_some("fault")), text(key_fate_words(*tally, how).into()));
    let drawn = props.view.columns.drawn();
    let selector = props.selector.clone();
    let picked = values.clone();
    GridRow {
        identity: None,
        class: classes!(props.light.is_some_and(|light| light.has_key(*key)).then_some("lit")),
        spot: Some(Spot::Key(key.id)),
        is_picked: selector.chosen().is_key(values),
        onpick: Some(Callback::from(move |()| selector.pick(picked.clone()))),
        cells: parts.chain(counts).chain([fate]).skip(drawn.start).take(drawn.len()).collect(),
    }
}
