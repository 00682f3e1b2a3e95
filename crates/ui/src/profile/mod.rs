//! For tables that fit no browser: the Spark job that counts their keys, and what its profile shows.

mod job;
mod report;

use std::rc::Rc;

use crate::widgets::Notice;
use job::Job;
use joinlens_core::{JoinType, Result};
use joinlens_document::{Document, Edit, Sheet};
use joinlens_profile::{Estimated, Profile};
use joinlens_query::{Query, Schema, TableSize};
use report::Report;
use yew::prelude::*;

use crate::services::Services;

const STORAGE_KEY: &str = "profile";

#[derive(Properties, PartialEq)]
pub struct ProfileScreenProps {
    /// The document on show, whose first join the job and the report start from.
    pub document: Rc<Document>,
    /// The text of the last file that was dropped or picked.
    pub dropped: Option<Rc<str>>,
    pub services: Services,
    /// With a profile and the join type that was chosen for it.
    pub onestimate: Callback<(Rc<Profile>, JoinType)>,
}

/// The lab's document for a profile. If `known` has its left table, the right one is added to that.
pub fn estimated(profile: &Profile, how: JoinType, known: Option<&Document>) -> Result<Document> {
    let size = |sheet: &Rc<Sheet>| Some((sheet.schema(), sheet.size?));
    let before = known.map(|known| Estimated {
        query: Query::clone(known.query()),
        tables: known.sheets_in(known.query()).iter().filter_map(size).collect(),
    });
    let Estimated { query, tables } = profile.estimated(before, how);
    let sheet = |(schema, size): (Schema, TableSize)| Rc::new(Sheet { size: Some(size), ..Sheet::of_schema(&schema) });
    let switches = known.map(Document::switches).unwrap_or_default();
    Document::new(tables.into_iter().map(sheet).collect(), query)?.edited(&Edit::SetSwitches(switches))
}

#[component]
pub fn ProfileScreen(ProfileScreenProps { document, dropped, services, onestimate }: &ProfileScreenProps) -> Html {
    let opened = use_memo(dropped.clone(), |dropped| {
        let keep = |text: &Rc<str>| Profile::read(text).map(|_| services.shell.write(STORAGE_KEY, text)).err();
        let problem = dropped.as_ref().and_then(keep);
        let stored = services.shell.read(STORAGE_KEY).map(|text| Profile::read(&text).map(Rc::new));
        (problem.or_else(|| stored.clone()?.err()), stored.and_then(Result::ok))
    });
    let (problem, profile) = &*opened;
    let how = document.query().joins[0].how;
    html! {
        <div class="lab cluster">
            <header>
                <div class="summary">
                    <h2 class="headline">{ "Tables too large for a browser" }</h2>
                    <p class="sentence">
                        { "Run a small job on your cluster, and drop the file that it writes here. " }
                        { "It counts each key, and never builds the join." }
                    </p>
                </div>
                <label class="button primary end">
                    <input class="unseen" type="file" accept=".json,.csv" />
                    { "Open a profile" }
                </label>
            </header>
            if let Some(error) = problem { <Notice message={error.message.clone()} /> }
            if let Some(profile) = profile.clone() { <Report {profile} {how} onestimate={onestimate.clone()} /> }
            <Job query={document.query().clone()} services={services.clone()} />
        </div>
    }
}
