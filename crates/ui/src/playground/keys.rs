//! The controls for the join's keys.

use joinlens_core::{JoinType, Side, same_name};
use joinlens_scenario::{Edit, Scenario};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::shown::Shown;
use crate::widgets::{CLOSE_ICON, Select, icon};

type Pair = [String; 2];

pub fn key_controls(scenario: &Scenario, shown: Option<&Shown>, edit: &Callback<Edit>) -> Html {
    let keys = &scenario.join().on;
    let set_aside = scenario.join().how == JoinType::Cross;
    let set_keys = |keys: Vec<Pair>| {
        edit.reform(move |event: MouseEvent| {
            keep_focus(&event);
            Edit::SetKeys(keys.clone())
        })
    };
    let names = |side: Side| scenario.sheet(side).columns.iter().map(|column| column.name.clone());

    let key = |(at, pair): (usize, &Pair)| {
        let select = |side: Side| {
            let (keys, other) = (keys.clone(), scenario.sheet(side.other()).clone());
            let onchange = edit.reform(move |name: String| {
                let mut keys = keys.clone();
                // A key that had one name on both sides keeps that, where the other table allows it.
                let follows = side == Side::Left && same_name(&keys[at][0], &keys[at][1]);
                if let Some(twin) = other.column_named(&name).filter(|_| follows) {
                    keys[at][side.other()] = other.columns[twin].name.clone();
                }
                keys[at][side] = name;
                Edit::SetKeys(keys)
            });
            let missing = scenario.sheet(side).column_named(&pair[side]).is_none();
            html! {
                <span class={classes!("choice", missing.then_some("missing"))}>
                    <Select label={format!("{} key {}", ["Left", "Right"][side], at + 1)} value={pair[side].clone()}
                        options={names(side).collect::<Vec<_>>()} disabled={set_aside} {onchange} />
                </span>
            }
        };
        let mut without = keys.clone();
        without.remove(at);
        html! {
            <span class="key">
                <span class="word">{ if at == 0 { "on" } else { "and" } }</span>
                { select(Side::Left) }
                <span class="word">{ if scenario.join().null_safe { "<=>" } else { "=" } }</span>
                { select(Side::Right) }
                <button class="quiet" aria-label={format!("Remove key {}", at + 1)} title="Remove this key"
                    disabled={set_aside} onclick={set_keys(without)}>{ icon(CLOSE_ICON) }</button>
            </span>
        }
    };

    let suggested = shown.iter().flat_map(|shown| &shown.picture.suggestions).map(|suggestion| &suggestion.columns);
    let unused: Vec<&Pair> = suggested.filter(|pair| !keys.contains(pair)).collect();
    let added = unused.first().map(|&pair| pair.clone()).or_else(|| free_pair(scenario));
    let suggestion = |pair: &Pair| {
        let label = if pair[0] == pair[1] { pair[0].clone() } else { pair.join(" = ") };
        html! {
            <button class="suggestion" aria-label={format!("Join on {label}")} title="Join on this instead"
                onclick={set_keys(vec![pair.clone()])}>{ label.clone() }</button>
        }
    };
    html! {
        <div class="keys" role="group" aria-label="Keys">
            { keys.iter().enumerate().map(key).collect::<Html>() }
            <button class="quiet" aria-label="Add key" disabled={set_aside || added.is_none()} onclick={set_keys([&keys[..], added.as_slice()].concat())}>{ "+ Key" }</button>
            if set_aside {
                <span class="word">{ "A cross join uses no keys" }</span>
            } else if !unused.is_empty() {
                <span class="word">{ "Suggested:" }</span>
                { unused.iter().copied().map(suggestion).collect::<Html>() }
            }
        </div>
    }
}

/// A pair that is no key yet; if it can be, of one type, and of columns that no key uses.
fn free_pair(scenario: &Scenario) -> Option<Pair> {
    let ([left, right], mut best) = (Side::BOTH.map(|side| scenario.sheet(side)), None);
    for a in &left.columns {
        for b in &right.columns {
            let used = scenario.join().on.iter().map(|key| u8::from(key[0] == a.name) + u8::from(key[1] == b.name));
            let used = used.max().unwrap_or(0);
            let flaws = used + 2 * u8::from(a.data_type != b.data_type);
            if used < 2 && best.as_ref().is_none_or(|(least, _)| flaws < *least) {
                best = Some((flaws, [a.name.clone(), b.name.clone()]));
            }
        }
        if let Some((0, _)) = best {
            break;
        }
    }
    best.map(|(_, pair)| pair)
}

/// The pressed button may be about to go; the one that adds a key never does.
fn keep_focus(event: &MouseEvent) -> Option<()> {
    let keys = event.target_dyn_into::<Element>()?.closest(".keys").ok()??;
    keys.query_selector("[aria-label='Add key']").ok()??.unchecked_into::<HtmlElement>().focus().ok()
}
