//! The rows of a chain's tables: from files, or typed in the playground's own grid.

use std::rc::Rc;

use joinlens_core::{Code, Error, Side};
use joinlens_document::{Chain, Scenario};
use crate::client::Client;
use crate::playground::{explain, files_of};
use crate::widgets::ProgressBar;
use web_sys::HtmlInputElement;
use yew::platform::spawn_local;
use yew::prelude::*;

use super::state::Editor;
use crate::widgets::fields::choice;
use crate::host::Services;
use crate::view::Pair;

#[derive(Properties, PartialEq)]
pub struct AddFilesProps {
    pub editor: Editor,
    pub client: Rc<Client>,
}

#[component]
pub fn AddFiles(AddFilesProps { editor, client }: &AddFilesProps) -> Html {
    let progress = use_state(|| None);
    let (editor, client, advance, cancel) = (editor.clone(), client.clone(), progress.setter(), client.clone());
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let files = files_of(input.files(), |file| file);
        input.set_value("");
        let (editor, client, advance) = (editor.clone(), client.clone(), advance.clone());
        spawn_local(async move {
            let report = advance.clone();
            let report = Callback::from(move |now| report.set(Some(now)));
            let (mut sheets, mut failure) = (Vec::new(), None);
            for file in files {
                match client.open(file.name(), &file, &Default::default(), &report).await {
                    Ok(sheet) => {
                        // The file is kept before the chain that needs it is saved.
                        if let Some(file) = &sheet.file {
                            client.persist(&file.id).await;
                        }
                        sheets.push(sheet);
                    }
                    Err(error) => {
                        let message = format!("{} was not opened. {}", file.name(), explain(&error));
                        failure = Some(Error { message, ..error });
                        break;
                    }
                }
            }
            editor.apply("", move |chain| {
                // The page's opening tables are nobody's work, and only stand in for these.
                if sheets.len() > 1 && chain.sheets() == Scenario::opening().tables() {
                    chain.members.clear();
                }
                sheets.iter().try_for_each(|sheet| chain.add(sheet))
            });
            failure.into_iter().for_each(|error| editor.refuse(error));
            advance.set(None);
        });
    };
    html! {
        <>
            <label class="button"><input class="unseen" type="file" multiple=true {onchange} />{ "Add files" }</label>
            if let Some(progress) = (*progress).clone() { <ProgressBar {progress} oncancel={move |()| cancel.cancel()} /> }
        </>
    }
}

#[derive(Properties, PartialEq)]
pub struct RowsProps {
    pub chain: Rc<Chain>,
    pub editor: Editor,
    pub services: Services,
}

#[component]
pub fn Rows(RowsProps { chain, editor, services }: &RowsProps) -> Html {
    let Services { client, host } = services;
    let chosen = use_state_eq(|| 1);
    let table = (*chosen).min(chain.members.len() - 1);
    let (parent, scenario) = chain.pair(table);
    let title =
        |table: usize| format!("{} and {}", chain.members[chain.pair(table).0].name(), chain.members[table].name());
    let sources = chain
        .members
        .iter()
        .filter_map(|member| Some((member.sheet.source.as_ref()?.id.clone(), member.sheet.file.is_some())));
    use_effect_with(sources.collect::<Vec<_>>(), {
        let (client, editor) = (client.clone(), editor.clone());
        move |sources| {
            let sources = sources.clone();
            spawn_local(async move {
                for (id, is_needed) in sources {
                    if !client.persist(&id).await && is_needed {
                        editor.refuse(Error::new(Code::FileMissing, "This browser has not kept your file. It works now, but must be opened again after a reload."));
                    }
                }
            });
        }
    });
    let editor = editor.clone();
    let onchange = Callback::from(move |scenario: Rc<Scenario>| {
        editor.apply("rows", move |chain| {
            Side::BOTH
                .into_iter()
                .try_for_each(|side| chain.replace([parent, table][side], scenario.sheet(side).clone()))
        });
    });
    html! {
        <section class="rows-of" aria-label="The rows">
            <header>
                <h2>{ "The rows of" }</h2>
                { choice("Tables on show".to_owned(), title(table), (1..chain.members.len()).map(title).collect(), Callback::from(move |at| chosen.set(at + 1))) }
                <p class="word">{ "Edit them, and the orders follow. Filters are not applied here." }</p>
            </header>
            <Pair scenario={Rc::new(scenario)} {onchange} host={host.clone()} />
        </section>
    }
}
