//! For tables that fit no browser: the Spark job that counts their keys, and what its profile shows.

mod job;
mod report;

use std::rc::Rc;

use job::Job;
use joinlens_profile::Profile;
use joinlens_document::Scenario;
use crate::widgets::Notice;
use report::Report;
use yew::prelude::*;

use crate::host::Host;

const STORAGE_KEY: &str = "profile";

#[derive(Properties, PartialEq)]
pub struct ProfileScreenProps {
    /// The playground's, whose names the job starts with.
    pub scenario: Rc<Scenario>,
    pub dropped: Option<String>,
    pub host: Host,
}

#[component]
pub fn ProfileScreen(ProfileScreenProps { scenario, dropped, host }: &ProfileScreenProps) -> Html {
    let opened = use_memo(dropped.clone(), |dropped| {
        let problem =
            dropped.as_ref().and_then(|text| Profile::read(text).map(|_| host.write(STORAGE_KEY, text)).err());
        let stored = host.read(STORAGE_KEY).map(|text| Profile::read(&text).map(Rc::new));
        (problem.or_else(|| stored.clone()?.err()), stored.and_then(Result::ok))
    });
    html! {
        <div class="lab cluster">
            <header>
                <div class="summary">
                    <h2 class="headline">{ "Tables too large for a browser" }</h2>
                    <p class="sentence">{ "Run a small job on your cluster, and drop the file that it writes here. It counts each key, and never builds the join." }</p>
                </div>
                <label class="button primary end"><input class="unseen" type="file" accept=".json,.csv" />{ "Open a profile" }</label>
            </header>
            if let Some(error) = &opened.0 { <Notice message={error.message.clone()} /> }
            if let Some(profile) = opened.1.clone() { <Report {profile} host={host.clone()} /> }
            <Job scenario={scenario.clone()} host={host.clone()} />
        </div>
    }
}
