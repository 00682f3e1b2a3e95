//! The chain's tables, which can be moved, changed and added to.

use std::rc::Rc;

use joinlens_core::{DataType, JoinType};
use joinlens_document::{Document, Edit, Sheet};
use joinlens_query::{Expr, JoinEdit, Query, Step, Timing};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use super::add_files::AddFiles;
use super::{colour, filters, reorder, statistics};
use crate::client::Client;
use crate::playground::{TimeControls, input_steps, later_steps};
use crate::store::{Store, use_document};
use crate::widgets::fields::{Entry, choice, switch};
use crate::widgets::{CLOSE_ICON, icon};
use crate::words::join_name;

#[derive(Properties, PartialEq)]
pub struct InputsProps {
    pub store: Store,
    pub client: Rc<Client>,
}

#[component]
pub fn Inputs(InputsProps { store, client }: &InputsProps) -> Html {
    let document = use_document(store);
    let query = document.query();
    let dragged = use_state_eq(|| None::<usize>);
    let list = use_node_ref();
    let onmove = use_moving(store, &list);
    let card = |at: usize| {
        let held = *dragged;
        let ondrop = onmove.filter_reform(move |_: DragEvent| Some((held?, at)));
        html! {
            <li
                class={classes!(colour(query, at), (held == Some(at)).then_some("held"))}
                ondragover={|event: DragEvent| event.prevent_default()}
                ondrop={move |event| _ = ondrop.emit(event)}
            >
                { heading(store, query, at, &onmove, &dragged.setter()) }
                if at > 0 { { keys(store, &document, at - 1) } }
                { options(store, query, at) }
                { other_steps(store, &document, at) }
                { statistics::sliders(store, &document, at) }
            </li>
        }
    };
    let key = document.sheet(0).columns[0].clone();
    let add = store.on_edit(move |_| {
        let columns = [(&*key.name, key.data_type), ("label", DataType::String)];
        Edit::AddTables(vec![Rc::new(Sheet::with_columns("lookup", columns))])
    });
    html! {
        <section class="card members" aria-label="The chain">
            <header><h2>{ "The chain" }</h2><p>{ "in the written order" }</p></header>
            <ol ref={list}>{ (0..query.input_count()).map(card).collect::<Html>() }</ol>
            <footer>
                <button onclick={add}>{ "Add a table" }</button>
                if !document.is_estimated() { <AddFiles store={store.clone()} client={client.clone()} /> }
            </footer>
            if document.is_estimated() { { statistics::formula() } }
        </section>
    }
}

/// Moves a table from one place to another. The focus follows it.
#[hook]
fn use_moving(store: &Store, list: &NodeRef) -> Callback<(usize, usize)> {
    let moved_to = use_mut_ref(|| None::<usize>);
    let list = list.clone();
    let waiting = moved_to.clone();
    use_effect(move || {
        let handle = || {
            let selector = format!("li:nth-child({}) .handle", waiting.take()? + 1);
            list.cast::<HtmlElement>()?.query_selector(&selector).ok()?
        };
        if let Some(handle) = handle() {
            let _ = handle.unchecked_into::<HtmlElement>().focus();
        }
    });
    let store = store.clone();
    Callback::from(move |(from, to): (usize, usize)| {
        let count = store.document().query().input_count();
        if from.max(to) < count && from != to {
            let mut order: Vec<usize> = (0..count).filter(|&input| input != from).collect();
            order.insert(to, from);
            moved_to.replace(reorder(&store, &order).then_some(to));
        }
    })
}

fn heading(
    store: &Store,
    query: &Query,
    at: usize,
    onmove: &Callback<(usize, usize)>,
    drag: &UseStateSetter<Option<usize>>,
) -> Html {
    let name = query.input(at).name();
    let above = at.checked_sub(1);
    let below = Some(at + 1).filter(|&next| next < query.input_count());
    let keyed = onmove.clone();
    let onkeydown = move |event: KeyboardEvent| {
        let to = match event.key().as_str() {
            "ArrowUp" => above,
            "ArrowDown" => below,
            _ => return,
        };
        event.prevent_default();
        if let Some(to) = to {
            keyed.emit((at, to));
        }
    };
    let arrow = |word: &str, path, to: Option<usize>| {
        html! {
            <button
                class="quiet"
                aria-label={format!("Move {name} {word}")}
                disabled={to.is_none()}
                onclick={to.map(|to| onmove.reform(move |_| (at, to)))}
            >
                { icon(path) }
            </button>
        }
    };
    let start = drag.clone();
    let ondragstart = move |event: DragEvent| {
        // Firefox drags nothing that has no data.
        let _ = event.data_transfer().map(|data| data.set_data("application/x-table", ""));
        start.set(Some(at));
    };
    let end = drag.clone();
    let rename = store.on_edit(move |name: String| Edit::RenameTable(at, name.trim().to_owned()));
    let table = query.input(at).table.clone();
    html! {
        <header>
            <span
                class="button quiet handle"
                role="button"
                tabindex="0"
                draggable="true"
                title="Drag, or use the arrow keys"
                aria-label={format!("Move {name} with the arrow keys")}
                {onkeydown}
                {ondragstart}
                ondragend={move |_| end.set(None)}
            >
                { icon("M3 5h10M3 8h10M3 11h10") }
            </span>
            <Entry label={format!("Name of table {}", at + 1)} value={table} onchange={rename} />
            { arrow("up", "M4 10l4-4 4 4", above) }
            { arrow("down", "M4 6l4 4 4-4", below) }
            <button
                class="quiet"
                aria-label={format!("Remove {name}")}
                disabled={query.joins.len() == 1}
                onclick={store.on_edit(move |_| Edit::RemoveInput(at))}
            >
                { icon(CLOSE_ICON) }
            </button>
        </header>
    }
}

fn keys(store: &Store, document: &Document, position: usize) -> Html {
    let join = &document.query().joins[position];
    let name = join.right.name();
    let left = document.left_scope(position);
    let earlier: Vec<_> = left.columns.iter().chain(&left.hidden).map(|column| column.reference()).collect();
    let own = document.right_scope(position).labels();
    let pairs: Vec<[String; 2]> = join.on.iter().map(|key| [left.label_of(&key.left), key.right.clone()]).collect();
    let edit = store.on_edit(move |edit| Edit::Join(position, edit));
    let change = |at: usize, side: usize, labels: Vec<String>| {
        let pairs = pairs.clone();
        edit.reform(move |chosen: usize| {
            let mut pairs = pairs.clone();
            pairs[at][side].clone_from(&labels[chosen]);
            JoinEdit::SetKeys(pairs)
        })
    };
    let key = |at: usize| {
        let label = |side: &str| format!("{side} column of key {} of {name}", at + 1);
        let mut without = pairs.clone();
        without.remove(at);
        let choose_left = change(at, 0, earlier.iter().map(|column| left.label_of(column)).collect());
        let earlier_names = earlier.iter().map(ToString::to_string).collect();
        html! {
            <span class="key">
                { choice(label("Earlier"), join.on[at].left.to_string(), earlier_names, choose_left) }
                { if join.null_safe { "<=>" } else { "=" } }
                { choice(label("Own"), join.on[at].right.clone(), own.clone(), change(at, 1, own.clone())) }
                if pairs.len() > 1 || join.time.is_some() {
                    <button
                        class="quiet"
                        aria-label={format!("Remove key {} of {name}", at + 1)}
                        onclick={edit.reform(move |_| JoinEdit::SetKeys(without.clone()))}
                    >
                        { icon(CLOSE_ICON) }
                    </button>
                }
            </span>
        }
    };
    let title = |how| format!("{} join", join_name(how));
    let choose_type = edit.reform(|at: usize| JoinEdit::SetHow(JoinType::ALL[at]));
    let add = {
        let document = document.clone();
        let pairs = pairs.clone();
        edit.reform(move |_| JoinEdit::SetKeys(pairs.iter().cloned().chain(document.unused_key(position)).collect()))
    };
    html! {
        <div class="line">
            { choice(format!("Join type of {name}"), title(join.how), JoinType::ALL.map(title).into(), choose_type) }
            if join.how != JoinType::Cross {
                <button class="quiet" aria-label={format!("Add a key to {name}")} onclick={add}>{ "+ key" }</button>
                { (0..pairs.len()).map(key).collect::<Html>() }
            }
            if !document.is_estimated() || join.time.is_some() {
                <TimeControls
                    store={store.clone()}
                    {position}
                    query={document.query().clone()}
                    schemas={document.schemas()}
                    owner={format!(" of {name}")}
                />
            }
        </div>
    }
}

fn options(store: &Store, query: &Query, at: usize) -> Html {
    let input = query.input(at);
    html! {
        <div class="line" role="group" aria-label={format!("Options of {}", input.name())}>
            { filters::field(store, query, at) }
            { switch("Broadcast", input.broadcast, store.on_edit(move |on| Edit::SetBroadcast(at, on))) }
            if let Some(join) = query.join_of(at).filter(|join| join.how == JoinType::Inner) {
                { switch("No column needed", join.only_tests, store.on_edit(move |on| Edit::SetOnlyTests(at - 1, on))) }
            }
        </div>
    }
}

/// The steps of a table and after its join, but for the filter that its field shows.
fn other_steps(store: &Store, document: &Document, at: usize) -> Html {
    let query = document.query();
    let filter = query.filter_of(at);
    let in_field =
        |timing: Timing| filter.clone().filter(|filter| filter.timing == timing).map(|filter| filter.condition);
    let early: Option<Expr> = in_field(Timing::BeforeJoin);
    let mut steps: Vec<_> = query.input(at).steps.iter().enumerate().collect();
    if let Some(shown) = steps.iter().rposition(|(_, step)| early.clone().map(Step::Filter).as_ref() == Some(step)) {
        steps.remove(shown);
    }
    let (join, _) = Query::place_of(at);
    html! {
        <>
            { input_steps(&steps, query.input(at).name(), Some((store, at))) }
            if at > 0 { { later_steps(store, document, join, usize::from(in_field(Timing::AfterJoin).is_some())) } }
        </>
    }
}
