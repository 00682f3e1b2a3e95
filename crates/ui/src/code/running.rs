//! Runs code in the full engine: first for its output, then for the row counts of its steps.

use std::rc::Rc;

use joinlens_core::{Error, Result};
use joinlens_session::picture::{RunReport, RunRequest, Stages};
use crate::client::{Client, unique_id};
use yew::platform::spawn_local;
use yew::prelude::*;

#[derive(Clone)]
pub struct Run {
    pub request: Rc<RunRequest>,
    /// It fails if the engine does; the program's own error is in the report.
    pub report: Rc<Result<RunReport>>,
    pub stages: Option<Rc<Stages>>,
}

impl Run {
    pub fn error(&self) -> Option<&Error> {
        (*self.report).as_ref().ok()?.error.as_ref()
    }
}

pub struct Runner {
    pub run: Option<Run>,
    pub is_busy: bool,
    /// Whether the code or the tables have changed since the run.
    pub is_stale: bool,
    pub start: Callback<()>,
    pub stop: Callback<()>,
}

/// The request has no id yet.
#[hook]
pub fn use_runner(client: &Rc<Client>, request: RunRequest) -> Runner {
    let (run, busy, newest) = (use_state(|| None::<Run>), use_state_eq(|| false), use_mut_ref(|| None::<String>));
    let is_stale =
        run.as_ref().is_some_and(|run| RunRequest { id: String::new(), ..RunRequest::clone(&run.request) } != request);
    let start = {
        let (client, run, busy) = (client.clone(), run.setter(), busy.setter());
        move |()| {
            let request = Rc::new(RunRequest { id: unique_id(), ..request.clone() });
            let (client, run, busy, newest) = (client.clone(), run.clone(), busy.clone(), newest.clone());
            newest.replace(Some(request.id.clone()));
            busy.set(true);
            spawn_local(async move {
                let (is_newest, quiet) = (|| newest.borrow().as_ref() == Some(&request.id), Callback::noop());
                let report = Rc::new(client.call_with_files("run", &request, &request.sheets, &quiet).await);
                let mut done = Run { request: request.clone(), report, stages: None };
                if is_newest() && done.report.is_ok() {
                    run.set(Some(done.clone()));
                    done.stages = client.call_with_files("stages", &request.id, &[], &quiet).await.ok();
                }
                if is_newest() {
                    run.set(Some(done));
                    busy.set(false);
                }
            });
        }
    };
    let client = client.clone();
    Runner {
        run: (*run).clone(),
        is_busy: *busy,
        is_stale,
        start: start.into(),
        stop: Callback::from(move |()| client.cancel()),
    }
}
