use std::rc::Rc;

use joinlens_core::{Error, Result};
use joinlens_document::{Action, Document, Edit, Sheet};
use web_sys::{File, HtmlInputElement};
use yew::platform::spawn_local;
use yew::prelude::*;

use crate::client::{Client, Progress, explain};
use crate::playground::files_of;
use crate::store::Store;
use crate::widgets::ProgressBar;

#[derive(Properties, PartialEq)]
pub struct AddFilesProps {
    pub store: Store,
    pub client: Rc<Client>,
}

#[component]
pub fn AddFiles(AddFilesProps { store, client }: &AddFilesProps) -> Html {
    let progress = use_state(|| None);
    let store = store.clone();
    let reader = client.clone();
    let advance = progress.setter();
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        spawn_local(add(files_of(input.files(), |file| file), store.clone(), reader.clone(), advance.clone()));
        input.set_value("");
    };
    let client = client.clone();
    html! {
        <>
            <label class="button"><input class="unseen" type="file" multiple=true {onchange} />{ "Add files" }</label>
            if let Some(progress) = (*progress).clone() {
                <ProgressBar {progress} oncancel={move |()| client.cancel()} />
            }
        </>
    }
}

/// The files before one that fails are still added.
async fn add(files: Vec<File>, store: Store, client: Rc<Client>, advance: UseStateSetter<Option<Progress>>) {
    let id = store.id();
    let report = advance.clone();
    let report = Callback::from(move |now| report.set(Some(now)));
    let mut sheets = Vec::new();
    let mut failure = None;
    for file in files {
        match client.open(file.name(), &file, &Default::default(), &report).await {
            Ok(sheet) => sheets.push(Rc::new(sheet)),
            Err(error) => {
                failure =
                    Some(Error { message: format!("{} was not opened. {}", file.name(), explain(&error)), ..error });
                break;
            }
        }
    }
    match addition(&store.document(), sheets) {
        Ok(edit) => store.dispatch(Action::Late { id, edits: vec![edit] }),
        Err(error) => store.refuse(error),
    }
    if let Some(error) = failure {
        store.refuse(error);
    }
    advance.set(None);
}

fn addition(document: &Document, sheets: Vec<Rc<Sheet>>) -> Result<Edit> {
    // The page's opening tables are nobody's work, and only stand in for these.
    if sheets.len() > 1 && !document.holds_work() && document.tables() == Document::opening().tables() {
        return Ok(Edit::Become(Document::of_tables(&sheets)?.into()));
    }
    Ok(Edit::AddTables(sheets))
}
