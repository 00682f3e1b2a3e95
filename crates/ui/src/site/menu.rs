//! The menu of examples and saved work.

use std::cell::RefCell;
use std::rc::Rc;

use joinlens_core::Side;
use joinlens_document::Action;
use wasm_bindgen::JsValue;
use yew::prelude::*;

use super::address;
use super::drafts::{Draft, Drafts};
use super::examples::{EXAMPLES, Example};
use crate::widgets::{CLOSE_ICON, icon};
use crate::words::join_title;

#[derive(Properties)]
pub struct MenuProps {
    pub drafts: Rc<RefCell<Drafts>>,
    pub document: Rc<str>,
    pub dispatch: Callback<Action>,
}

impl PartialEq for MenuProps {
    fn eq(&self, other: &Self) -> bool {
        self.document == other.document
    }
}

#[component]
pub fn Menu(MenuProps { drafts, document, dispatch }: &MenuProps) -> Html {
    let (listed, doomed) = (use_state(|| None::<Vec<Draft>>), use_state(|| None::<String>));
    let refresh = {
        let (drafts, listed, doomed) = (drafts.clone(), listed.setter(), doomed.setter());
        Callback::from(move |()| {
            listed.set(Some(drafts.borrow().list()));
            doomed.set(None);
        })
    };
    let entry = |title: String, hint: String, onclick: Option<Callback<MouseEvent>>| {
        html! {
            <button class="entry" popovertarget="examples" popovertargetaction="hide" disabled={onclick.is_none()} {onclick}>
                <b>{ title }</b>{ " " }<span>{ hint }</span>
            </button>
        }
    };
    let example = |example: &'static Example| {
        let open = Callback::from(|_| address::go_to(example));
        html! { <li>{ entry(example.title.to_owned(), example.hint.to_owned(), Some(open)) }</li> }
    };
    let draft = |draft: &Draft| {
        let on_show = drafts.borrow().id_of(document) == Some(&draft.id);
        let date = js_sys::Date::new(&draft.started().into()).to_locale_string("default", &JsValue::UNDEFINED);
        let (title, hint, open) = match draft.scenario() {
            Err(error) => ("Cannot be opened".to_owned(), error.message, None),
            Ok(scenario) => {
                let title = Side::BOTH.map(|side| scenario.sheet(side).name.as_str()).join(" and ");
                let hint = format!(
                    "{}; {}",
                    join_title(scenario.join()),
                    if on_show { "open now".into() } else { String::from(date) }
                );
                let (drafts, draft, scenario) = (drafts.clone(), draft.clone(), Rc::new(scenario));
                let open =
                    move |_| Action::Open { document: drafts.borrow_mut().adopt(&draft), scenario: scenario.clone() };
                (title, hint, Some(if on_show { Callback::noop() } else { dispatch.reform(open) }))
            }
        };
        // Deleting cannot be undone, so it takes two clicks.
        let confirming = doomed.as_ref() == Some(&draft.id);
        let delete = {
            let (drafts, id, doomed, refresh) = (drafts.clone(), draft.id.clone(), doomed.setter(), refresh.clone());
            move |_| {
                if confirming {
                    drafts.borrow_mut().delete(&id);
                    refresh.emit(());
                } else {
                    doomed.set(Some(id.clone()));
                }
            }
        };
        html! {
            <li key={draft.id.clone()}>
                { entry(title.clone(), hint, open) }
                if !on_show {
                    <button class={if confirming { "danger" } else { "quiet" }} aria-label={(!confirming).then(|| format!("Delete {title}"))} onclick={delete}>
                        { if confirming { "Delete for good".into() } else { icon(CLOSE_ICON) } }
                    </button>
                }
            </li>
        }
    };
    html! {
        <>
            <button class="quiet" popovertarget="examples" onclick={refresh.reform(|_| ())}>{ "Examples" }{ icon("M4 6l4 4 4-4") }</button>
            <div id="examples" class="popover menu" popover="auto">
                if listed.is_some() {
                    <h2>{ "Examples" }</h2>
                    <ul>{ EXAMPLES.iter().map(example).collect::<Html>() }</ul>
                }
                if let Some(listed) = listed.as_ref().filter(|listed| !listed.is_empty()) {
                    <h2>{ "Your work, saved in this browser" }</h2>
                    <ul>{ listed.iter().map(draft).collect::<Html>() }</ul>
                }
            </div>
        </>
    }
}
