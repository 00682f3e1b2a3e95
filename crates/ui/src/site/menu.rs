//! The menu of examples and saved work.

use std::rc::Rc;

use gloo::utils::document;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::address;
use super::drafts::Draft;
use super::examples::{EXAMPLES, Example};
use super::workspace::Workspace;
use crate::share::archive;
use crate::widgets::{CLOSE_ICON, icon};
use crate::words::{counted, join_title};

#[derive(Properties, PartialEq)]
pub struct MenuProps {
    pub workspace: Rc<Workspace>,
}

/// How far the deleting of a draft has come.
#[derive(Clone, Copy, PartialEq)]
enum Deletion {
    NotAsked,
    Asked,
    /// It can be brought back until the menu is opened again.
    Done,
}

type Listed = Vec<(Draft, Deletion)>;

pub fn menu_button(onclick: Option<Callback<MouseEvent>>) -> Html {
    html! { <button class="quiet" popovertarget="examples" {onclick}>{ "Examples" }{ icon("M4 6l4 4 4-4") }</button> }
}

#[component]
pub fn Menu(MenuProps { workspace }: &MenuProps) -> Html {
    let listed = use_state(|| None::<Listed>);
    let refresh = {
        let workspace = workspace.clone();
        let listed = listed.setter();
        move |_| {
            listed.set(Some(
                workspace.drafts.borrow().list().into_iter().map(|draft| (draft, Deletion::NotAsked)).collect(),
            ))
        }
    };
    let example = |example: &'static Example| {
        let open = Callback::from(|_| address::go(&format!("example/{}", example.name)));
        html! { <li>{ entry(example.title, example.hint, Some(open)) }</li> }
    };
    let work = |all: &Listed| {
        let item = |(position, (draft, deletion)): (usize, &(Draft, Deletion))| {
            let all = all.clone();
            let listed = listed.setter();
            let advance = Callback::from(move |deletion| {
                let mut all = all.clone();
                all[position].1 = deletion;
                listed.set(Some(all));
            });
            saved_item(workspace, draft, *deletion, advance)
        };
        all.iter().enumerate().map(item).collect::<Html>()
    };
    html! {
        <>
            { menu_button(Some(refresh.into())) }
            <div id="examples" class="popover menu" popover="auto">
                if let Some(listed) = &*listed {
                    <h2>{ "Examples" }</h2>
                    <ul>{ EXAMPLES.iter().map(example).collect::<Html>() }</ul>
                    if !listed.is_empty() { <h2>{ "Your work, saved in this browser" }</h2><ul>{ work(listed) }</ul> }
                    <label class="button quiet">
                        <input class="unseen" type="file" accept={archive::EXTENSION} />
                        { "Open a saved document" }
                    </label>
                }
            </div>
        </>
    }
}

fn entry(title: &str, hint: &str, onclick: Option<Callback<MouseEvent>>) -> Html {
    html! {
        <button
            class="entry"
            popovertarget="examples"
            popovertargetaction="hide"
            disabled={onclick.is_none()}
            {onclick}
        >
            <b>{ title }</b>
            { " " }
            <span>{ hint }</span>
        </button>
    }
}

fn saved_item(workspace: &Rc<Workspace>, draft: &Draft, deletion: Deletion, advance: Callback<Deletion>) -> Html {
    let is_on_show = workspace.current().is_some_and(|current| current.home.id.as_ref() == Some(&draft.id));
    let (title, hint, open) = match draft.opening() {
        Err(error) => ("Cannot be opened".to_owned(), error.message, None),
        Ok(opening) => {
            let title = opening.document.title();
            let what = match &opening.document.query().joins[..] {
                [only] => join_title(only),
                joins => counted(joins.len(), "join"),
            };
            let when = match draft.started() {
                _ if is_on_show => "open now".to_owned(),
                Some(millis) => {
                    js_sys::Date::new(&millis.into()).to_locale_string("default", &JsValue::UNDEFINED).into()
                }
                None => "from the lab".to_owned(),
            };
            let workspace = workspace.clone();
            let open = Callback::from(move |_| {
                if !is_on_show {
                    workspace.open_saved(opening.clone())
                }
            });
            (title, format!("{what}; {when}"), Some(open))
        }
    };
    let to = |next: Deletion| {
        let workspace = workspace.clone();
        let draft = draft.clone();
        advance.reform(move |_: MouseEvent| {
            match (deletion, next) {
                (_, Deletion::Done) => workspace.drafts.borrow_mut().delete(&draft.id),
                (Deletion::Done, _) => workspace.drafts.borrow_mut().restore(&draft),
                _ => {}
            }
            next
        })
    };
    // This button stays where × was and never deletes, so a double click cannot.
    let last_button = match deletion {
        Deletion::NotAsked => html! {
            <button class="quiet" aria-label={format!("Delete {title}")} onclick={to(Deletion::Asked)}>
                { icon(CLOSE_ICON) }
            </button>
        },
        Deletion::Asked => html! { <button onclick={to(Deletion::NotAsked)}>{ "Keep" }</button> },
        Deletion::Done => html! { <button onclick={to(Deletion::NotAsked)}>{ "Bring back" }</button> },
    };
    let open = open.filter(|_| deletion != Deletion::Done);
    html! {
        <li key={draft.id.clone()}>
            { entry(&title, if deletion == Deletion::Done { "Deleted" } else { &hint }, open) }
            if deletion == Deletion::Asked { <button class="danger" onclick={to(Deletion::Done)}>{ "Delete" }</button> }
            if !is_on_show { { last_button } }
        </li>
    }
}

fn open_menu() -> Option<HtmlElement> {
    Some(document().query_selector("#examples:popover-open").ok()??.unchecked_into())
}

pub fn close() {
    if let Some(menu) = open_menu() {
        let _ = menu.hide_popover();
    }
}

pub fn close_when_left(focus: &Event) {
    let target = focus.target_dyn_into::<Element>();
    if target.is_some_and(|target| matches!(target.closest("#examples, [popovertarget=examples]"), Ok(None))) {
        close();
    }
}

/// Arrows walk the open menu.
pub fn walk(key: &KeyboardEvent) -> Option<()> {
    let found = open_menu()?.query_selector_all(".entry:enabled").ok()?;
    let entries: Vec<HtmlElement> =
        (0..found.length()).filter_map(|at| Some(found.get(at)?.unchecked_into())).collect();
    let has_focus =
        |entry: &HtmlElement| entry.parent_element().is_some_and(|item| item.matches(":focus-within") == Ok(true));
    let current = entries.iter().position(has_focus);
    let last = entries.len().checked_sub(1)?;
    let next = match key.key().as_str() {
        "ArrowDown" => current.filter(|&at| at < last).map_or(0, |at| at + 1),
        "ArrowUp" => current.and_then(|at| at.checked_sub(1)).unwrap_or(last),
        "Home" => 0,
        "End" => last,
        _ => return None,
    };
    key.prevent_default();
    entries[next].focus().ok()
}
