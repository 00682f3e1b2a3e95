//! Who writes the code: the controls or the user; and the ways from the one to the other.

use std::rc::Rc;

use joinlens_document::{Action, Edit};
use joinlens_engine::protocol::Raise;
use joinlens_query::Language;
use joinlens_session::runs::Program;
use yew::platform::spawn_local;
use yew::prelude::*;

use crate::client::{Client, explain};
use crate::store::Store;

#[derive(Properties, PartialEq)]
pub struct OwnershipProps {
    pub store: Store,
    pub client: Rc<Client>,
    pub language: Language,
    pub own: Option<Rc<str>>,
    /// Whether the controls can be made to follow the user's code.
    pub can_adopt: bool,
    /// Before the controls write the code again.
    pub onreplace: Callback<()>,
}

#[component]
pub fn Ownership(OwnershipProps { store, client, language, own, can_adopt, onreplace }: &OwnershipProps) -> Html {
    let language = *language;
    let asked_about = use_state_eq(|| None::<Rc<str>>);
    if own.is_none() {
        let words = "The controls write this code. Edit it, or paste your own: your tables are there by name. \
            Copy adds the rows of small ones.";
        return html! { <div class="ownership"><p>{ words }</p></div> };
    }
    let is_asking = *asked_about == *own;
    let toggle = {
        let asked_about = asked_about.setter();
        let next = own.clone().filter(|_| !is_asking);
        move |_| asked_about.set(next.clone())
    };
    let onreplace = onreplace.clone();
    let replace = store.on_edit(move |_| {
        asked_about.set(None);
        onreplace.emit(());
        Edit::SetCode(language, None)
    });
    let store = store.clone();
    let client = client.clone();
    let adopt = move |_| spawn_local(adopt(store.clone(), client.clone(), language));
    let (words, button) = match is_asking {
        true => ("Replace your code with what the controls write?", "Keep my code"),
        false => ("This is your code now, so the controls leave it alone.", "Rewrite from the controls"),
    };
    html! {
        <div class="ownership">
            <p aria-live="polite">{ words }</p>
            if *can_adopt && !is_asking { <button onclick={adopt}>{ "Use it as the chain" }</button> }
            <button onclick={toggle}>{ button }</button>
            if is_asking { <button class="danger" onclick={replace}>{ "Replace it" }</button> }
        </div>
    }
}

async fn adopt(store: Store, client: Rc<Client>, language: Language) {
    let id = store.id();
    let document = store.document();
    let Some(code) = document.code(language) else { return };
    let program = Program::in_document(&document, code.clone(), language);
    match client.ask(&Raise { program, switches: document.switches() }).await {
        Ok((query, switches)) => {
            store.dispatch(Action::Late { id, edits: vec![Edit::SetQuery(query.into()), Edit::SetSwitches(switches)] });
        }
        Err(error) => {
            let place = error.line.map(|line| format!(" See line {line}.")).unwrap_or_default();
            let message = format!("The chain is as it was. {}{place}", explain(&error));
            store.refuse(joinlens_core::Error { message, ..error });
        }
    }
}
