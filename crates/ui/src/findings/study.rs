//! Asks the full engine about a join, in small requests, so that the playground's own can go between them.

use std::rc::Rc;

use gloo::timers::future::TimeoutFuture;
use joinlens_core::{Code, Error, Result};
use joinlens_diagnose::{CHECKS, Finding, Verdict, rank};
use joinlens_session::picture::{Preview, Scene};
use joinlens_document::JoinStep;
use crate::client::Client;
use serde::Serialize;
use serde::de::DeserializeOwned;
use yew::platform::spawn_local;
use yew::prelude::*;

/// A large join is studied only once the user has left it alone this long.
const PAUSE_MILLIS: u32 = 400;

#[derive(Clone, PartialEq)]
pub struct Study {
    pub scene: Scene,
    pub findings: Result<Vec<Finding>>,
    pub verdicts: Vec<Verdict>,
    /// The join as it is, then each fix, as they arrive.
    previews: Vec<(JoinStep, Result<Preview>)>,
}

impl Study {
    pub fn preview(&self, step: &JoinStep) -> Option<&Result<Preview>> {
        self.previews.iter().find(|(own, _)| own == step).map(|(_, preview)| preview)
    }
}

struct Work {
    client: Rc<Client>,
    scene: Scene,
    /// It has another owner for as long as the scene is the one on show.
    interest: Rc<()>,
}

impl Work {
    fn is_wanted(&self) -> bool {
        Rc::strong_count(&self.interest) > 1
    }

    async fn ask<A: DeserializeOwned>(&self, method: &str, request: &impl Serialize) -> Result<A> {
        if !self.is_wanted() {
            return Err(Error::new(Code::Cancelled, "Cancelled."));
        }
        self.client.call_with_files(method, request, &self.scene.sheets, &Callback::noop()).await
    }

    async fn findings(&self) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        for check in 0..CHECKS {
            findings.extend(self.ask::<Vec<Finding>>("check", &(&self.scene, check)).await?);
        }
        rank(&mut findings);
        Ok(findings)
    }

    async fn run(self, show: UseStateSetter<Option<Rc<Study>>>) {
        if self.scene.sheets.iter().any(|sheet| sheet.file.is_some()) {
            TimeoutFuture::new(PAUSE_MILLIS).await;
        }
        let (findings, verdicts) = (self.findings().await, self.ask("verdicts", &self.scene).await.unwrap_or_default());
        let fixes = findings.iter().flatten().flat_map(|finding| &finding.fixes).map(|fix| fix.step.clone());
        let steps: Vec<JoinStep> = [self.scene.join.clone()].into_iter().chain(fixes).collect();
        let mut study = Study { scene: self.scene.clone(), findings, verdicts, previews: Vec::new() };
        for join in steps {
            if study.preview(&join).is_none() {
                let preview = self.ask("preview", &Scene { join: join.clone(), ..self.scene.clone() }).await;
                study.previews.push((join, preview));
            }
            if self.is_wanted() {
                show.set(Some(Rc::new(study.clone())));
            }
        }
    }
}

/// The latest study, which may be of an earlier scene. Each change of `attempt` starts it again.
#[hook]
pub fn use_study(client: &Rc<Client>, scene: &Scene, attempt: u32) -> Option<Rc<Study>> {
    let study = use_state(|| None);
    let (client, show) = (client.clone(), study.setter());
    use_effect_with((scene.clone(), attempt), move |(scene, _)| {
        let interest = Rc::new(());
        spawn_local(Work { client, scene: scene.clone(), interest: interest.clone() }.run(show));
        move || drop(interest)
    });
    (*study).clone()
}
