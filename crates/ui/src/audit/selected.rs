//! One join of a program: its picture, findings and guard, and its fixes where the program can become the query.

use std::rc::Rc;

use joinlens_core::{Code, Error, Result, Side};
use joinlens_document::{Action, Document, Edit};
use joinlens_engine::protocol::Raise;
use joinlens_query::{Expect, JoinEdit, Query, Schema};
use joinlens_session::Scene;
use joinlens_session::runs::{JoinRef, Program};
use yew::prelude::*;

use crate::client::{Client, explain, use_latest};
use crate::playground::{Viewer, use_selector};
use crate::store::Store;
use crate::widgets::Notice;

/// What a guard calls the sides of a join that no query has.
const SIDES: [&str; 2] = ["left_side", "right_side"];

/// The document with the program's joins as its query.
#[derive(Clone, PartialEq)]
pub struct Raised(Rc<Document>);

impl Raised {
    /// Puts the joins into the controls, with these further edits.
    pub fn on_adopt(&self, store: &Store) -> Callback<Vec<Edit>> {
        let adoption = [Edit::SetQuery(self.0.query().clone()), Edit::EndAudit];
        store.on_action(move |more: Vec<Edit>| Action::Edit([&adoption[..], &more].concat()))
    }

    /// A fix names columns as the scene does, so the query must call them the same.
    fn has_columns_of(&self, scene: &Scene, join: usize) -> bool {
        let scopes = [self.0.left_scope(join), self.0.right_scope(join)];
        Side::BOTH.into_iter().all(|side| {
            let labels = scopes[side].labels();
            scene.sheets[side].columns.iter().all(|column| labels.contains(&column.name))
        })
    }
}

/// `None` until it is known whether the program's `joins` can be a query's.
#[hook]
pub fn use_raised(
    client: &Rc<Client>,
    document: &Document,
    program: Option<&Program>,
    joins: usize,
) -> Option<Result<Raised>> {
    let program = program.filter(|_| joins > 0).cloned();
    let request = program.map(|program| Raise { program, switches: document.switches(), only_joins: true });
    let latest = use_latest(client, request);
    Some(latest.current()?.clone().and_then(|(query, _)| {
        if query.joins.len() != joins {
            return Err(Error::new(Code::Unsupported, "Its joins are not one chain."));
        }
        Ok(Raised(document.edited(&Edit::SetQuery(query.into()))?.into()))
    }))
}

#[derive(Properties, PartialEq)]
pub struct SelectedJoinProps {
    pub store: Store,
    pub client: Rc<Client>,
    pub join: JoinRef,
    /// In the strip, and so in the raised query.
    pub position: usize,
    pub raised: Option<Result<Raised>>,
}

#[component]
pub fn SelectedJoin(SelectedJoinProps { store, client, join, position, raised }: &SelectedJoinProps) -> Html {
    let latest = use_latest(client, Some(join.clone()));
    let selector = use_selector();
    let scene = match latest.current() {
        None => return html! { <p class="headline" role="status">{ "Reading its two sides…" }</p> },
        Some(Err(error)) => return html! { <Notice message={explain(error)} /> },
        Some(Ok(scene)) => scene,
    };
    html! { <Viewer scene={scene.clone()} client={client.clone()} {selector} is_selected=true /> }
}
