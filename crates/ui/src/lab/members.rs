//! The chain's tables, which can be moved, changed and added to.

use std::rc::Rc;

use joinlens_core::{DataType, JoinType};
use joinlens_document::{Chain, Member, Sheet};
use crate::client::Client;
use crate::widgets::{CLOSE_ICON, icon};
use crate::words::join_name;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use super::rows::AddFiles;
use super::state::Editor;
use super::{colour, statistics};
use crate::widgets::fields::{Entry, choice, switch};

#[derive(Properties, PartialEq)]
pub struct MembersProps {
    pub chain: Rc<Chain>,
    pub editor: Editor,
    pub client: Rc<Client>,
}

#[component]
pub fn Members(MembersProps { chain, editor, client }: &MembersProps) -> Html {
    let (dragged, moved, list) = (use_state_eq(|| None::<usize>), use_mut_ref(|| None::<String>), use_node_ref());
    // The focus follows a table to its new place.
    use_effect_with(chain.clone(), {
        let (moved, list) = (moved.clone(), list.clone());
        move |chain| {
            let handle = || {
                list.cast::<HtmlElement>()?
                    .query_selector(&format!("li:nth-child({}) .handle", chain.position(&moved.take()?)? + 1))
                    .ok()?
            };
            handle().into_iter().for_each(|handle| drop(handle.unchecked_into::<HtmlElement>().focus()));
        }
    });
    let count = chain.members.len();
    let shift = {
        let (chain, editor) = (chain.clone(), editor.clone());
        Callback::from(move |(from, to): (usize, usize)| {
            if to < count && from != to {
                let mut order: Vec<usize> = (0..count).filter(|&table| table != from).collect();
                order.insert(to, from);
                moved.replace(chain.reordered(&order).ok().map(|_| chain.members[from].name().to_owned()));
                editor.reorder(order);
            }
        })
    };
    let card = |(at, member): (usize, &Member)| {
        let (name, keyed, dropped) = (member.name(), shift.clone(), shift.clone());
        let (start, end, held) = (dragged.setter(), dragged.setter(), *dragged);
        let onkeydown = move |event: KeyboardEvent| {
            if let Some(down) = ["ArrowUp", "ArrowDown"].iter().position(|key| *key == event.key()) {
                event.prevent_default();
                keyed.emit((at, (at + 2 * down).wrapping_sub(1)));
            }
        };
        let arrow = |word: &str, path, to: usize| {
            html! { <button class="quiet" aria-label={format!("Move {name} {word}")} disabled={to >= count} onclick={shift.reform(move |_| (at, to))}>{ icon(path) }</button> }
        };
        let ondragstart = move |event: DragEvent| {
            event.data_transfer().into_iter().for_each(|data| drop(data.set_data("application/x-table", "")));
            start.set(Some(at));
        };
        html! {
            <li class={classes!(colour(chain, at), (held == Some(at)).then_some("held"))} ondragover={|event: DragEvent| event.prevent_default()}
                ondrop={move |_| held.into_iter().for_each(|from| dropped.emit((from, at)))}>
                <header>
                    <span class="button quiet handle" role="button" tabindex="0" draggable="true" aria-label={format!("Move {name} with the arrow keys")} title="Drag, or use the arrow keys"
                        {onkeydown} {ondragstart} ondragend={move |_| end.set(None)}>{ icon("M3 5h10M3 8h10M3 11h10") }</span>
                    <Entry label={format!("Name of table {}", at + 1)} value={name.to_owned()} onchange={rename(editor, at)} />
                    { arrow("up", "M4 10l4-4 4 4", at.wrapping_sub(1)) }
                    { arrow("down", "M4 6l4 4 4-4", at + 1) }
                    <button class="quiet" aria-label={format!("Remove {name}")} disabled={count <= 2} onclick={editor.on(move |chain, _| chain.remove(at))}>{ icon(CLOSE_ICON) }</button>
                </header>
                if at > 0 { { keys(chain, at, editor) } }
                { options(member, at, editor) }
                { statistics::sliders(chain, at, editor) }
            </li>
        }
    };
    let add = {
        let editor = editor.clone();
        move |_| {
            editor.apply("", |chain| {
                let key = chain.members[0].sheet.columns[0].clone();
                chain.add(&Sheet::with_columns("lookup", [(&*key.name, key.data_type), ("label", DataType::String)]))
            });
        }
    };
    html! {
        <section class="card members" aria-label="The chain">
            <header><h2>{ "The chain" }</h2><p>{ "in the written order" }</p></header>
            <ol ref={list}>{ chain.members.iter().enumerate().map(card).collect::<Html>() }</ol>
            <footer>
                <button onclick={add}>{ "Add a table" }</button>
                if !chain.is_estimated() { <AddFiles editor={editor.clone()} client={client.clone()} /> }
            </footer>
            if chain.is_estimated() { { statistics::formula() } }
        </section>
    }
}

fn rename(editor: &Editor, at: usize) -> Callback<String> {
    let editor = editor.clone();
    Callback::from(move |name: String| {
        editor.apply("", move |chain| {
            chain.replace(at, Rc::new(Sheet { name: name.trim().to_owned(), ..Sheet::clone(&chain.members[at].sheet) }))
        });
    })
}

fn keys(chain: &Chain, at: usize, editor: &Editor) -> Html {
    let (member, name) = (&chain.members[at], chain.members[at].name());
    let columns = |member: &Member| {
        member.sheet.columns.iter().map(|column| (member.name().to_owned(), column.name.clone())).collect::<Vec<_>>()
    };
    let earlier: Vec<_> =
        chain.members[..at].iter().filter(|member| member.how.pairs_rows()).flat_map(columns).collect();
    let key = |(position, tie): (usize, &joinlens_document::Tie)| {
        let (others, own) = (earlier.clone(), columns(member));
        html! {
            <span class="key">
                { choice(format!("Earlier column of key {} of {name}", position + 1), format!("{}.{}", tie.table, tie.columns[0]),
                    others.iter().map(|(table, column)| format!("{table}.{column}")).collect(),
                    editor.on(move |chain, chosen: usize| {
                        let tie = &mut chain.members[at].on[position];
                        (tie.table, tie.columns[0]) = others[chosen].clone();
                    })) }
                { "=" }
                { choice(format!("Own column of key {} of {name}", position + 1), tie.columns[1].clone(), own.iter().map(|(_, column)| column.clone()).collect(),
                    editor.on(move |chain, chosen: usize| chain.members[at].on[position].columns[1].clone_from(&own[chosen].1))) }
                if member.on.len() > 1 {
                    <button class="quiet" aria-label={format!("Remove key {} of {name}", position + 1)} onclick={editor.on(move |chain, _| drop(chain.members[at].on.remove(position)))}>{ icon(CLOSE_ICON) }</button>
                }
            </span>
        }
    };
    let title = |how| format!("{} join", join_name(how));
    let add = editor.on(move |chain, _| {
        let tie = chain.likely_tie(at, false);
        chain.members[at].on.extend(tie);
    });
    html! {
        <div class="line">
            { choice(format!("Join type of {name}"), title(member.how), Chain::JOIN_TYPES.map(title).into(), editor.on(move |chain, how: usize| chain.members[at].how = Chain::JOIN_TYPES[how])) }
            <button class="quiet" aria-label={format!("Add a key to {name}")} onclick={add}>{ "+ key" }</button>
            { member.on.iter().enumerate().map(key).collect::<Html>() }
        </div>
    }
}

fn options(member: &Member, at: usize, editor: &Editor) -> Html {
    html! {
        <div class="line" role="group" aria-label={format!("Options of {}", member.name())}>
            <Entry label={format!("Filter of {}", member.name())} value={member.filter.clone()} placeholder="Filter, in SQL"
                onchange={editor.on(move |chain, filter| chain.members[at].filter = filter)} />
            { switch("Broadcast", member.broadcast, editor.on(move |chain, on| chain.members[at].broadcast = on)) }
            if member.how == JoinType::Left && member.has_filter() {
                { switch("Filter before the join", member.filter_first, editor.on(move |chain, on| chain.members[at].filter_first = on)) }
            }
            if member.how == JoinType::Inner && at > 0 {
                { switch("No column needed", member.only_tests, editor.on(move |chain, on| chain.members[at].only_tests = on)) }
            }
        </div>
    }
}
