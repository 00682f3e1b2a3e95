//! The offer of a small example, for a join whose tables do not fit in a link.

use std::rc::Rc;

use joinlens_core::{Code, Error, Result, listed};
use joinlens_document::{Cell, Document, Row, Sheet};
use joinlens_session::audit::AuditRequest;
use joinlens_session::runs::{JoinRef, Program};
use joinlens_session::{Example, ExampleRequest, Scene};
use yew::prelude::*;

use super::links;
use crate::client::{Client, explain, use_latest};
use crate::services::View;
use crate::widgets::cell_text;
use crate::widgets::fields::switch;

const MASKED: &str = "Words, numbers and dates are made up. The names of tables and columns stay, and so do \
    punctuation, true and false, placeholders and the order of the values.";
const UNMASKED: &str = "These are your real values.";

#[derive(Properties, PartialEq)]
pub struct SmallExampleProps {
    pub client: Rc<Client>,
    pub document: Rc<Document>,
    /// The selected join of the document's query.
    pub join: usize,
    /// The page's address, up to its `#`.
    pub page: String,
}

/// The rows are shown above their link, so that nobody shares what they have not seen.
#[component]
pub fn SmallExample(SmallExampleProps { client, document, join, page }: &SmallExampleProps) -> Html {
    let is_masked = use_state_eq(|| true);
    let scene = use_scene(client, document, *join);
    let request = scene.clone().and_then(Result::ok).map(|scene| ExampleRequest { scene, is_masked: *is_masked });
    let latest = use_latest(client, request);
    let content = match (&scene, latest.current()) {
        (Some(Err(error)), _) | (_, Some(Err(error))) => html! { <p class="warning">{ explain(error) }</p> },
        (_, None) => html! { <p role="status">{ "Choosing rows…" }</p> },
        (_, Some(Ok(example))) => html! {
            <>
                { example.document.tables().iter().map(table).collect::<Html>() }
                <p>{ what_it_shows(example) }</p>
                { links(&example.document.to_link(false), page, View::Playground) }
            </>
        },
    };
    let mask = is_masked.setter();
    html! {
        <>
            { switch("Mask the values", *is_masked, Callback::from(move |on| mask.set(on))) }
            <p class={classes!((!*is_masked).then_some("warning"))}>{ if *is_masked { MASKED } else { UNMASKED } }</p>
            { content }
        </>
    }
}

/// The selected join, or where a program is on show, its worst. `None` until that is known.
#[hook]
fn use_scene(client: &Rc<Client>, document: &Document, join: usize) -> Option<Result<Scene>> {
    let program = document.audited().map(|(language, code)| Program::in_document(document, code.clone(), language));
    let audit = use_latest(client, program.as_ref().map(|_| AuditRequest::of(document)));
    let counted = audit.current().and_then(|audit| audit.as_ref().ok());
    let position = counted.and_then(|audit| Some(audit.joins.get(audit.worst().unwrap_or(0))?.position));
    let worst =
        use_latest(client, program.clone().zip(position).map(|(program, position)| JoinRef { program, position }));
    match audit.current() {
        _ if program.is_none() => Some(Ok(super::scene_of(document, join))),
        Some(Err(error)) => Some(Err(error.clone())),
        Some(Ok(_)) if position.is_none() => Some(Err(Error::new(Code::Unsupported, "The program has no join."))),
        _ => worst.current().cloned(),
    }
}

fn what_it_shows(Example { kept, lost, .. }: &Example) -> String {
    let sentence = |start: &str, titles: &[String]| {
        let list = listed(titles.iter().map(|title| format!("“{title}”")));
        (!titles.is_empty()).then(|| format!("{start} {list}."))
    };
    let sentences = [sentence("It shows", kept), sentence("It does not show", lost)];
    sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn table(sheet: &Rc<Sheet>) -> Html {
    let row = |row: Row<'_>| {
        let cell = |at: usize| {
            let text = if let Cell::Text(text) = row.cell(at) { Some(&**text) } else { None };
            html! { <td>{ cell_text(text) }</td> }
        };
        html! { <tr>{ (0..sheet.columns.len()).map(cell).collect::<Html>() }</tr> }
    };
    let headings = sheet.columns.iter().map(|column| html! { <th scope="col">{ &column.name }</th> });
    html! {
        <div class="example" tabindex="0" role="group" aria-label={format!("The example's rows of {}", sheet.name)}>
            <table>
                <caption>{ &sheet.name }</caption>
                <thead><tr>{ headings.collect::<Html>() }</tr></thead>
                <tbody>{ sheet.rows_from(0).map(row).collect::<Html>() }</tbody>
            </table>
        </div>
    }
}
