//! The controls for the join's keys.

use std::rc::Rc;

use joinlens_core::{JoinType, Side, listed, same_name};
use joinlens_document::Edit;
use joinlens_query::{JoinEdit, Query, Schema, Scope};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use crate::store::Store;
use crate::widgets::{CLOSE_ICON, Select, icon};

/// A left and a right column, by their labels.
type Pair = [String; 2];

/// No cell is among these, so typing in one seldom draws the keys again.
#[derive(Properties, PartialEq)]
pub struct KeyControlsProps {
    pub store: Store,
    pub position: usize,
    pub query: Rc<Query>,
    pub schemas: Vec<Schema>,
    pub suggestions: Vec<Vec<Pair>>,
}

#[component]
pub fn KeyControls(KeyControlsProps { store, position, query, schemas, suggestions }: &KeyControlsProps) -> Html {
    let position = *position;
    let join = &query.joins[position];
    let scopes = [Scope::of_query(&query.before(position), schemas), Scope::of_input(&join.right, schemas)];
    let labels = scopes.each_ref().map(Scope::labels);
    let keys: Vec<Pair> = join.on.iter().map(|key| [scopes[0].label_of(&key.left), key.right.clone()]).collect();
    let is_cross = join.how == JoinType::Cross;
    let onchange = store.on_edit(move |keys| Edit::Join(position, JoinEdit::SetKeys(keys)));
    let set_keys = |keys: Vec<Pair>| {
        onchange.reform(move |event: MouseEvent| {
            keep_focus(&event);
            keys.clone()
        })
    };

    let select = |at: usize, side: Side| {
        let label = format!("{} key {}", ["Left", "Right"][side], at + 1);
        let value = keys[at][side].clone();
        let is_missing = scopes[side].find(&scopes[side].labelled(&value)).is_none();
        let old = keys.clone();
        let right_labels = labels[Side::Right].clone();
        let onchange = onchange.reform(move |label| with_column(&old, at, side, label, &right_labels));
        html! {
            <span class={classes!("choice", is_missing.then_some("missing"))}>
                <Select {label} {value} options={labels[side].clone()} disabled={is_cross} {onchange} />
            </span>
        }
    };
    let key = |at: usize| {
        let mut without = keys.clone();
        without.remove(at);
        html! {
            <span class="key">
                <span class="word">{ if at == 0 { "on" } else { "and" } }</span>
                { select(at, Side::Left) }
                <span class="word">{ if join.null_safe { "<=>" } else { "=" } }</span>
                { select(at, Side::Right) }
                <button
                    class="quiet"
                    aria-label={format!("Remove key {}", at + 1)}
                    title="Remove this key"
                    disabled={is_cross}
                    onclick={set_keys(without)}
                >
                    { icon(CLOSE_ICON) }
                </button>
            </span>
        }
    };

    let is_new = |pair: &&Pair| !keys.contains(pair);
    let unused: Vec<&Vec<Pair>> = suggestions.iter().filter(|on| on.iter().any(|pair| is_new(&pair))).collect();
    let add = {
        let suggested = suggestions.iter().flatten().find(is_new).cloned();
        let store = store.clone();
        let keys = keys.clone();
        onchange.reform(move |_| {
            let added = suggested.clone().or_else(|| store.document().unused_key(position));
            keys.iter().cloned().chain(added).collect()
        })
    };
    let can_add = !is_cross && keys.len() < labels[0].len() * labels[1].len();
    let suggestion = |on: &Vec<Pair>| {
        let label = listed(on.iter().map(|pair| if pair[0] == pair[1] { pair[0].clone() } else { pair.join(" = ") }));
        html! {
            <button
                class="suggestion"
                aria-label={format!("Join on {label}")}
                title="Join on this instead"
                onclick={set_keys(on.clone())}
            >
                { label.clone() }
            </button>
        }
    };
    html! {
        <div class="keys" role="group" aria-label="Keys">
            { (0..keys.len()).map(key).collect::<Html>() }
            <button class="quiet" aria-label="Add key" disabled={!can_add} onclick={add}>{ "+ Key" }</button>
            if is_cross {
                <span class="word">{ "A cross join uses no keys" }</span>
            } else if !unused.is_empty() {
                <span class="word">{ "Suggested:" }</span>
                { unused.iter().copied().map(suggestion).collect::<Html>() }
            }
        </div>
    }
}

/// A key that had one name on both sides keeps that, where the right table allows it.
fn with_column(keys: &[Pair], at: usize, side: Side, label: String, right_labels: &[String]) -> Vec<Pair> {
    let mut keys = keys.to_vec();
    if side == Side::Left
        && same_name(&keys[at][Side::Left], &keys[at][Side::Right])
        && let Some(twin) = right_labels.iter().find(|own| same_name(own, &label))
    {
        keys[at][Side::Right].clone_from(twin);
    }
    keys[at][side] = label;
    keys
}

/// The pressed button may be about to go; the one that adds a key never does.
fn keep_focus(event: &MouseEvent) -> Option<()> {
    let keys = event.target_dyn_into::<Element>()?.closest(".keys").ok()??;
    keys.query_selector("[aria-label='Add key']").ok()??.unchecked_into::<HtmlElement>().focus().ok()
}
