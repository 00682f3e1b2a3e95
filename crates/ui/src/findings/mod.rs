//! Why the join did what it did, and the fixes.

mod expectation;
mod list;
mod study;

use std::rc::Rc;

use expectation::Expectation;
use joinlens_core::Result;
use joinlens_diagnose::{Finding, Severity};
use joinlens_document::{Action, Edit};
use joinlens_query::JoinEdit;
use joinlens_session::Scene;
use list::FindingList;
use study::use_study;
use web_sys::HtmlElement;
use yew::prelude::*;

use crate::client::{Client, explain, is_passing};
use crate::playground::Selector;
use crate::store::{Store, use_document};
use crate::words::counted;

#[derive(Properties, PartialEq)]
pub struct FindingsProps {
    pub store: Store,
    pub client: Rc<Client>,
    /// The position of the selected join.
    pub join: usize,
    pub selector: Selector,
}

#[component]
pub fn Findings(FindingsProps { store, client, join, .. }: &FindingsProps) -> Html {
    let document = use_document(store);
    let join = (*join).min(document.query().joins.len() - 1);
    let scene = Scene::of(&document, join);
    let attempt = use_state(|| 0);
    let heading = use_node_ref();
    let study = use_study(client, store, join, *attempt);
    let is_current = study.as_ref().is_some_and(|study| study.scene == scene);

    let studied = study.as_ref().map(|study| study.scene.clone());
    let fixing = (store.clone(), heading.clone(), join, studied);
    let onfix = use_callback(fixing, |edits: Vec<JoinEdit>, (store, heading, join, studied)| {
        let document = store.document();
        // A fix for an earlier version of the join may not fit this one.
        if *join < document.query().joins.len() && *studied == Some(Scene::of(&document, *join)) {
            // The pressed button is about to go.
            let _ = heading.cast::<HtmlElement>().map(|heading| heading.focus());
            store.dispatch(Action::Edit(Edit::of_join(*join, &edits)));
        }
    });

    // Typed tables are answered too quickly to say so.
    let shown = study.clone().filter(|_| is_current || !scene.has_large_file());
    let findings = shown.as_ref().map(|study| &study.findings);
    let verdicts = study.filter(|_| is_current).map(|study| study.verdicts.clone()).unwrap_or_default();
    let finished = shown.clone().filter(|study| study.findings.is_ok());
    html! {
        <section class="findings card" aria-label="Findings" aria-busy={(!is_current).to_string()}>
            <header>
                <h2 tabindex="-1" ref={heading}>{ "Findings" }</h2>
                <p aria-live="polite">{ status(findings) }</p>
                if matches!(findings, Some(Err(error)) if is_passing(error)) {
                    <button onclick={move |_| attempt.set(*attempt + 1)}>{ "Look again" }</button>
                }
            </header>
            if let Some(study) = finished { <FindingList {study} {onfix} /> }
            <Expectation
                store={store.clone()}
                query={document.query().clone()}
                schemas={document.schemas()}
                {join}
                {verdicts}
            />
        </section>
    }
}

fn status(findings: Option<&Result<Vec<Finding>>>) -> String {
    match findings {
        None => "Looking…".to_owned(),
        Some(Err(error)) => explain(error),
        Some(Ok(findings)) => match findings.iter().filter(|finding| finding.severity != Severity::Fact).count() {
            0 => "Nothing looks wrong with this join.".to_owned(),
            count => format!("{}, by the rows affected. Select one to see its rows.", counted(count, "finding")),
        },
    }
}
