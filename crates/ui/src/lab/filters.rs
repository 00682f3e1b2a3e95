//! The field in which a table's filter is typed.

use std::rc::Rc;

use joinlens_codegen::sql_text;
use joinlens_core::JoinType;
use joinlens_document::{Action, Document, Edit};
use joinlens_engine::protocol::ReadFilter;
use joinlens_query::{Expr, InputFilter, Query, Timing};
use yew::prelude::*;

use crate::client::{Client, use_latest};
use crate::store::Store;
use crate::widgets::fields::{Entry, switch};

/// What is typed goes into the document as text at once, so that a mistake in it loses nothing.
pub fn field(store: &Store, query: &Query, input: usize) -> Html {
    let name = query.input(input).name();
    let filter = query.filter_of(input);
    let is_left_joined = query.join_of(input).is_some_and(|join| join.how == JoinType::Left);
    let usual = if is_left_joined { Timing::AfterJoin } else { Timing::BeforeJoin };
    let timing = filter.as_ref().map_or(usual, |filter| filter.timing);
    let onchange = store.on_edit(move |text: String| {
        let filter = InputFilter { condition: Expr::Sql(text.trim().to_owned()), timing };
        Edit::SetFilter(input, (!text.trim().is_empty()).then_some(filter))
    });
    let value = filter.as_ref().map(|filter| sql_text(&filter.condition, name)).unwrap_or_default();
    let timing_switch = |InputFilter { condition, timing }: InputFilter| {
        let onchange = store.on_edit(move |is_before| {
            let timing = if is_before { Timing::BeforeJoin } else { Timing::AfterJoin };
            Edit::SetFilter(input, Some(InputFilter { condition: condition.clone(), timing }))
        });
        switch("Filter before the join", timing == Timing::BeforeJoin, onchange)
    };
    html! {
        <>
            <Entry label={format!("Filter of {name}")} {value} placeholder="Filter, in SQL" {onchange} />
            { filter.filter(|filter| is_left_joined || filter.timing == Timing::AfterJoin).map(timing_switch) }
        </>
    }
}

/// Has the engine read the filters that are still text, so that code can name each column's table.
#[hook]
pub fn use_filter_reading(store: &Store, client: &Rc<Client>) {
    // Text that cannot be read stays as it is, and must not hold up the others.
    let unreadable = use_state(Vec::<ReadFilter>::new);
    let waiting = unread(&store.document()).into_iter().find(|request| !unreadable.contains(request));
    let latest = use_latest(client, waiting.clone());
    let store = store.clone();
    use_effect_with(waiting.zip(latest.current().cloned()), move |answer| match answer {
        Some((request, Ok(condition))) => amend(&store, request, condition.clone()),
        Some((request, Err(_))) => unreadable.set([&unreadable[..], std::slice::from_ref(request)].concat()),
        None => {}
    });
}

fn unread(document: &Document) -> Vec<ReadFilter> {
    let request = |input: usize| {
        let mut without = Query::clone(document.query());
        let Expr::Sql(text) = without.filter_of(input)?.condition else { return None };
        without.set_filter(input, None);
        Some(ReadFilter { text, input: without.input(input).clone(), schema: document.sheet(input).schema() })
    };
    (0..document.query().input_count()).filter_map(request).collect()
}

fn amend(store: &Store, request: &ReadFilter, condition: Expr) {
    let document = store.document();
    let input = document.query().position(request.input.name()).filter(|_| unread(&document).contains(request));
    if let Some((input, filter)) = input.and_then(|input| Some((input, document.query().filter_of(input)?))) {
        store.dispatch(Action::Amend(Edit::SetFilter(input, Some(InputFilter { condition, ..filter }))));
    }
}
