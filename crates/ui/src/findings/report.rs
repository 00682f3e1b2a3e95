//! The button that copies the report of every join.

use std::rc::Rc;

use joinlens_session::TicketRequest;
use yew::platform::spawn_local;
use yew::prelude::*;

use crate::client::{Client, explain};
use crate::store::{Store, use_document};
use crate::widgets::{save_file, try_copy};

#[derive(Properties, PartialEq)]
pub struct CopyReportProps {
    pub store: Store,
    pub client: Rc<Client>,
}

#[component]
pub fn CopyReport(CopyReportProps { store, client }: &CopyReportProps) -> Html {
    let document = use_document(store);
    // What is said holds only for the document that it is about.
    let status = use_state(|| None);
    let said = status.as_ref().filter(|(about, _)| Rc::ptr_eq(about, &document)).map(|(_, words)| String::clone(words));
    let client = client.clone();
    let onclick = move |_| {
        let request = TicketRequest::of(&document);
        let client = client.clone();
        let about = document.clone();
        let status = status.setter();
        status.set(Some((about.clone(), "Writing…".to_owned())));
        spawn_local(async move { status.set(Some((about, deliver(&client, &request).await))) });
    };
    html! {
        <>
            <button class="quiet" title="Every join's counts and findings, as Markdown" {onclick}>
                { "Copy report" }
            </button>
            <span class="word" aria-live="polite">{ said }</span>
        </>
    }
}

async fn deliver(client: &Client, request: &TicketRequest) -> String {
    match client.ask(request).await {
        Err(error) => explain(&error),
        Ok(text) if try_copy(&text).await => "Copied.".to_owned(),
        // Some browsers allow the clipboard only in the moment of the click.
        Ok(text) => {
            save_file("join-report.md", gloo::file::Blob::new(text.as_str()).into());
            "The browser refused the clipboard, so it is saved as a file.".to_owned()
        }
    }
}
