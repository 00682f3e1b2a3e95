//! The menu that joins one more table.

use std::rc::Rc;

use joinlens_core::DataType;
use joinlens_document::Sheet;
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use crate::open::{Opener, PasteButton, Target, folder_button};
use crate::store::{Store, use_document};

#[derive(Properties, PartialEq)]
pub struct AddJoinProps {
    pub store: Store,
    pub opener: Opener,
}

/// Its content exists only while it is open.
#[component]
pub fn AddJoin(AddJoinProps { store, opener }: &AddJoinProps) -> Html {
    let is_open = use_state_eq(|| false);
    let show = is_open.setter();
    use_effect_with(opener.is_busy(), {
        let show = show.clone();
        move |_| show.set(false)
    });
    let onkeydown = {
        let show = show.clone();
        move |event: KeyboardEvent| {
            if event.key() == "Escape" {
                show.set(false);
            }
        }
    };
    // A file dialog takes the focus to nowhere in the page, and the menu must outlast it.
    let onfocusout = {
        let show = show.clone();
        move |event: FocusEvent| {
            let next = event.related_target().and_then(|target| target.dyn_into::<Element>().ok());
            if next.is_some_and(|next| matches!(next.closest(".add-join"), Ok(None))) {
                show.set(false);
            }
        }
    };
    let onadded = Callback::from(move |()| show.set(false));
    let toggle = is_open.clone();
    html! {
        <div class="add-join" {onkeydown} {onfocusout}>
            <button
                class="quiet"
                aria-label="Add a join"
                aria-expanded={is_open.to_string()}
                onclick={move |_| toggle.set(!*toggle)}
            >
                { "+ Join" }
            </button>
            if *is_open { <Choices store={store.clone()} opener={opener.clone()} {onadded} /> }
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct ChoicesProps {
    store: Store,
    opener: Opener,
    onadded: Callback<()>,
}

#[component]
fn Choices(ChoicesProps { store, opener, onadded }: &ChoicesProps) -> Html {
    let document = use_document(store);
    let choice = |label: String, sheet: Rc<Sheet>| {
        let opener = opener.clone();
        let onclick = onadded.reform(move |_| opener.add_join(sheet.clone()));
        html! { <button class="quiet" {onclick}>{ label }</button> }
    };
    let known = |sheet: &Rc<Sheet>| {
        let is_joined = document.query().inputs().any(|input| input.table == sheet.name);
        choice(format!("{}{}", sheet.name, if is_joined { ", once more" } else { "" }), sheet.clone())
    };
    let empty = Sheet::with_columns("lookup", [("id", DataType::BigInt), ("label", DataType::String)]);
    html! {
        <div class="choices" role="group" aria-label="The table to join">
            <label class="button quiet">
                { "Open files" }
                <input class="unseen" type="file" multiple=true onchange={opener.on_pick(Target::NewJoin)} />
            </label>
            { folder_button(opener, Target::NewJoin, "Open a folder".to_owned(), "Open a folder") }
            <PasteButton opener={opener.clone()} target={Target::NewJoin} label="Paste a table" />
            { choice("An empty table".to_owned(), empty.into()) }
            { document.tables().iter().map(known).collect::<Html>() }
        </div>
    }
}
