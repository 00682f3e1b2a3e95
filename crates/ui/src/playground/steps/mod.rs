//! The steps before and after a join, and the changes to its keys. Each can be edited or taken out.

mod fields;
mod labels;

use joinlens_core::Side;
use joinlens_document::{Action, Document, Edit};
use joinlens_query::{Change, JoinEdit, Key, Query, Scope, Step};
use yew::prelude::*;

use crate::store::Store;
use crate::widgets::{CLOSE_ICON, icon};

/// The steps of an input, with their positions. Without the store and the input's position they can only be read.
pub fn input_steps(steps: &[(usize, &Step)], name: &str, editing: Option<(&Store, usize)>) -> Html {
    let chip = |&(position, step): &(usize, &Step)| {
        let label = labels::of_step(step, name);
        let Some((store, input)) = editing else { return html! { <Chip {label} /> } };
        let (join, side) = Query::place_of(input);
        let onchange = store.on_edit(move |step| Edit::Join(join, JoinEdit::SetStep(side, position, step)));
        let onremove = store.on_edit(move |()| Edit::Join(join, JoinEdit::RemoveStep(side, position)));
        let fields = step_fields(store, step, name, onchange, move |query| {
            let mut from = query.inputs().nth(input)?.clone();
            from.steps.truncate(position);
            Some(Query { from, joins: Vec::new() })
        });
        html! { <Chip {label} {fields} {onremove} /> }
    };
    titled("Before the join:", steps.iter().map(chip).collect())
}

/// How a join's keys are cleaned, and what follows the join from the step at `first` on.
pub fn later_steps(store: &Store, document: &Document, join: usize, first: usize) -> Html {
    let own = &document.query().joins[join];
    let chip = |(position, step): (usize, &Step)| {
        let onchange = store.on_edit(move |step| Edit::SetLaterStep { join, position, step });
        let onremove = store.on_edit(move |()| Edit::RemoveLaterStep { join, step: position });
        let fields = step_fields(store, step, "", onchange, move |query| {
            let mut before = query.clone();
            before.joins.truncate(join + 1);
            before.joins.get_mut(join)?.then.truncate(position);
            Some(before)
        });
        html! { <Chip label={labels::of_step(step, "")} {fields} {onremove} /> }
    };
    let changes = own.on.iter().enumerate().flat_map(|(position, key)| key_chips(store, join, position, key));
    html! {
        <>
            { titled("For matching only:", changes.collect()) }
            { titled("After the join:", own.then.iter().enumerate().skip(first).map(chip).collect()) }
        </>
    }
}

/// `before` makes the query whose result the step gets.
fn step_fields(
    store: &Store,
    step: &Step,
    input: &str,
    onchange: Callback<Step>,
    before: impl Fn(&Query) -> Option<Query> + 'static,
) -> Option<Callback<(), Html>> {
    let store = store.clone();
    let own = step.clone();
    let input = input.to_owned();
    let draw = move |()| {
        let document = store.document();
        let scope = before(document.query()).map(|query| Scope::of_query(&query, &document.schemas()));
        fields::of_step(&own, &input, &scope.unwrap_or_default(), &onchange)
    };
    (*step != Step::Distinct).then(|| Callback::from(draw))
}

/// Changes that both sides have in the same place are one chip, so that they stay alike.
fn key_chips(store: &Store, join: usize, position: usize, key: &Key) -> Vec<Html> {
    let [left, right] = &key.changes;
    let shared = left.iter().rev().zip(right.iter().rev()).take_while(|(left, right)| left == right).count();
    let own = Side::BOTH.map(|side| key.changes[side].len() - shared);
    let chip = |places: Vec<(Side, usize)>| {
        let (side, at) = places[0];
        let change = key.changes[side][at].clone();
        let column = match places.len() {
            1 => format!("the {side} {}", key.name(side)),
            _ if key.left.name == key.right => key.right.clone(),
            _ => format!("{} and {}", key.left.name, key.right),
        };
        let label = labels::of_change(&change, &column);
        let changes = key.changes.clone();
        let replace = store.on_action(move |new: Option<Change>| {
            let edit = |&(side, at): &(Side, usize)| {
                let mut changes = changes[side].clone();
                changes.splice(at..=at, new.clone());
                Edit::Join(join, JoinEdit::SetChanges(position, side, changes))
            };
            Action::Edit(places.iter().map(edit).collect())
        });
        let onremove = replace.reform(|()| None);
        let has_parts = !labels::parts(&change).is_empty();
        let fields = has_parts.then(|| Callback::from(move |()| fields::of_change(&change, &replace.reform(Some))));
        html! { <Chip {label} {fields} {onremove} /> }
    };
    let of_one_side = Side::BOTH.into_iter().flat_map(|side| (0..own[side]).map(move |at| vec![(side, at)]));
    let of_both = (0..shared).map(|at| Side::BOTH.map(|side| (side, own[side] + at)).to_vec());
    of_one_side.chain(of_both).map(chip).collect()
}

fn titled(title: &str, chips: Vec<Html>) -> Html {
    html! {
        if !chips.is_empty() { <div class="prepared"><p>{ title }</p>{ chips.into_iter().collect::<Html>() }</div> }
    }
}

#[derive(Properties, PartialEq)]
struct ChipProps {
    label: String,
    /// Draws the controls that edit it. A wide table has many, so that waits until they are wanted.
    #[prop_or_default]
    fields: Option<Callback<(), Html>>,
    #[prop_or_default]
    onremove: Option<Callback<()>>,
}

#[component]
fn Chip(ChipProps { label, fields, onremove }: &ChipProps) -> Html {
    let is_open = use_state_eq(|| false);
    let toggle = is_open.clone();
    html! {
        <>
            <span class="pill">
                if fields.is_some() {
                    <button
                        title="Edit this step"
                        aria-expanded={is_open.to_string()}
                        onclick={move |_| toggle.set(!*toggle)}
                    >
                        { label }
                    </button>
                } else {
                    <span>{ label }</span>
                }
                if let Some(onremove) = onremove {
                    <button
                        aria-label={format!("Remove the step: {label}")}
                        title="Remove this step"
                        onclick={onremove.reform(|_| ())}
                    >
                        { icon(CLOSE_ICON) }
                    </button>
                }
            </span>
            if let Some(fields) = fields.as_ref().filter(|_| *is_open) {
                <div class="step-fields" role="group" aria-label="The step's parts">{ fields.emit(()) }</div>
            }
        </>
    }
}
