//! What the page shows of an opener.

use std::rc::Rc;

use yew::prelude::*;

use super::{Batch, Message, Opener, Target};
use crate::client::Client;
use crate::signal::use_signal;
use crate::store::Store;
use crate::widgets::{Notice, ProgressBar, icon};

/// The given opener, or else one of the component's own. The component is drawn again when that changes.
#[hook]
pub fn use_opener(given: Option<&Opener>, client: &Rc<Client>, store: &Store) -> Opener {
    let own =
        use_memo((client.clone(), store.clone()), |(client, store)| Opener::new(client.clone(), store.clone(), None));
    let opener = given.unwrap_or(&own).clone();
    use_signal(&opener.changed);
    opener
}

#[derive(Properties, PartialEq)]
pub struct OpenerNoticesProps {
    pub opener: Opener,
}

#[component]
pub fn OpenerNotices(OpenerNoticesProps { opener }: &OpenerNoticesProps) -> Html {
    use_signal(&opener.changed);
    let state = opener.state.borrow();
    let choice = |(label, batch): &(String, Batch)| {
        let opener = opener.clone();
        let batch = batch.clone();
        html! { <button onclick={move |_| opener.open(batch.target, batch.tables.clone())}>{ label }</button> }
    };
    let notice = |(at, Message { text, choices }): (usize, &Message)| {
        let opener = opener.clone();
        let ondismiss =
            move |()| opener.update(|state| drop(state.messages.drain(at..state.messages.len().min(at + 1))));
        html! { <Notice message={text.clone()} {ondismiss}>{ choices.iter().map(choice).collect::<Html>() }</Notice> }
    };
    let client = opener.client.clone();
    html! {
        <>
            if let Some(progress) = state.progress.clone() {
                <ProgressBar {progress} oncancel={move |()| client.cancel()} />
            }
            { state.messages.iter().enumerate().map(notice).collect::<Html>() }
        </>
    }
}

/// `text` is shown, and `label` is what a screen reader says.
pub fn folder_button(opener: &Opener, target: Target, label: String, text: &'static str) -> Html {
    html! {
        <label class="button quiet" title="Open a folder of part files as one table">
            { icon("M2 4h4l1.5 1.5H14V13H2z") }
            { text }
            <input
                class="unseen"
                type="file"
                webkitdirectory=true
                aria-label={label}
                onchange={opener.on_pick(target)}
            />
        </label>
    }
}
