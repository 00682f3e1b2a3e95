//! The steps before and after a join, each of which can be taken out.

use joinlens_core::{listed, visible};
use joinlens_document::{Document, Edit};
use joinlens_query::{Change, Step};
use yew::prelude::*;

use crate::store::Store;
use crate::widgets::{CLOSE_ICON, icon};

/// `steps` come with their positions. With no `onremove` they can only be read.
pub fn step_buttons(title: &str, steps: &[(usize, &Step)], input: &str, onremove: Option<Callback<usize>>) -> Html {
    let button = |&(position, step): &(usize, &Step)| {
        let label = label(step, input);
        html! {
            <button
                aria-label={format!("Remove the step: {label}")}
                title="Remove this step"
                disabled={onremove.is_none()}
                onclick={onremove.as_ref().map(|onremove| onremove.reform(move |_| position))}
            >
                { label.clone() }
                { icon(CLOSE_ICON) }
            </button>
        }
    };
    html! {
        if !steps.is_empty() {
            <div class="prepared"><p>{ title }</p>{ steps.iter().map(button).collect::<Html>() }</div>
        }
    }
}

/// What follows a join, from the step at `first` on.
pub fn later_steps(store: &Store, document: &Document, join: usize, first: usize) -> Html {
    let steps: Vec<_> = document.query().joins[join].then.iter().enumerate().skip(first).collect();
    let onremove = store.on_edit(move |step| Edit::RemoveLaterStep { join, step });
    step_buttons("After the join:", &steps, "", Some(onremove))
}

fn label(step: &Step, input: &str) -> String {
    match step {
        Step::Filter(condition) => format!("only where {}", joinlens_codegen::sql_text(condition, input)),
        Step::Distinct => "distinct".to_owned(),
        Step::Compute { column, value } => format!("{column} = {}", joinlens_codegen::sql_text(value, input)),
        Step::Clean { column, change } => change_label(change, column),
        Step::Rename { column, to } => format!("{column} as {to}"),
        Step::Latest { by, .. } => format!("latest by {by}"),
        Step::Aggregate { .. } => "one row per key".to_owned(),
        Step::Select(columns) => format!("select {}", listed(columns.iter().map(|column| &column.name))),
    }
}

fn change_label(change: &Change, column: &str) -> String {
    match change {
        Change::Trim => format!("trim {column}"),
        Change::Lower => format!("lower-case {column}"),
        Change::Replace(old, _) => format!("replace “{}” in {column}", visible(old)),
        Change::Pad(width) => format!("pad {column} to {width}"),
        Change::Round(places) => format!("round {column} to {places}"),
        Change::Cast(to) => format!("{column} as {to}"),
        Change::Dates(_) => format!("read {column} as dates"),
        Change::NullIf(value) => format!("“{}” in {column} as NULL", visible(value)),
    }
}
