//! Asks the full engine about a join, in small requests, so that the playground's own can go between them.

use std::rc::Rc;

use gloo::timers::future::TimeoutFuture;
use joinlens_core::{Code, Error, Result};
use joinlens_diagnose::{CHECKS, Finding, Verdict, rank};
use joinlens_document::{Document, Edit};
use joinlens_engine::protocol::{Check, Judge, Request, TryFix};
use joinlens_query::{Expect, JoinEdit};
use joinlens_session::Scene;
use joinlens_session::report::Preview;
use yew::platform::spawn_local;
use yew::prelude::*;

use super::Fixing;
use crate::client::Client;

/// A join is studied only once the user has left it alone this long.
const PAUSE_MILLIS: u32 = 100;
/// For large files, and after a keystroke: the study must not cost the next one its frame.
const LONG_PAUSE_MILLIS: u32 = 400;

#[derive(Clone, PartialEq)]
pub struct Study {
    pub scene: Scene,
    pub findings: Result<Vec<Finding>>,
    pub verdicts: Vec<Verdict>,
    /// Of the join as it is, and then after each fix, as they arrive.
    previews: Vec<(Vec<JoinEdit>, Result<Preview>)>,
}

impl Study {
    pub fn preview(&self, edits: &[JoinEdit]) -> Option<&Result<Preview>> {
        self.previews.iter().find(|(own, _)| own == edits).map(|(_, preview)| preview)
    }
}

struct Work {
    client: Rc<Client>,
    /// The document, and the position of the scene's join in it.
    place: Option<(Rc<Document>, usize)>,
    scene: Scene,
    /// It has another owner for as long as the scene is the one on show.
    interest: Rc<()>,
}

impl Work {
    fn is_wanted(&self) -> bool {
        Rc::strong_count(&self.interest) > 1
    }

    async fn ask<R: Request>(&self, request: R) -> Result<R::Response> {
        if !self.is_wanted() {
            return Err(Error::new(Code::Cancelled, "Cancelled."));
        }
        self.client.ask(&request).await
    }

    async fn findings(&self) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        for number in 0..CHECKS {
            findings.extend(self.ask(Check { scene: self.scene.clone(), number }).await?);
        }
        rank(&mut findings);
        Ok(findings)
    }

    /// Of the very document that the fix's button would make.
    async fn preview(&self, edits: &[JoinEdit]) -> Result<Preview> {
        let (document, join) =
            self.place.as_ref().ok_or_else(|| Error::new(Code::Unsupported, "This join is code."))?;
        let start = Document::clone(document);
        let fixed = Edit::of_join(*join, edits).iter().try_fold(start, |document, edit| document.edited(edit))?;
        self.ask(TryFix(Scene::of(&fixed, *join))).await
    }

    async fn run(self, is_typing: bool, show: UseStateSetter<Option<Rc<Study>>>) {
        let waits_long = is_typing || self.scene.has_large_file();
        TimeoutFuture::new(if waits_long { LONG_PAUSE_MILLIS } else { PAUSE_MILLIS }).await;
        let findings = self.findings().await;
        let mut verdicts = Vec::new();
        if self.scene.join().expect != Expect::default() {
            verdicts = self.ask(Judge(self.scene.clone())).await.unwrap_or_default();
        }
        let fixes = findings.iter().flatten().flat_map(|finding| &finding.fixes).map(|fix| fix.edits.clone());
        let trials: Vec<Vec<JoinEdit>> = [Vec::new()].into_iter().chain(fixes).collect();
        let mut study = Study { scene: self.scene.clone(), findings, verdicts, previews: Vec::new() };
        for edits in trials {
            let preview = self.preview(&edits).await;
            study.previews.push((edits, preview));
            if !self.is_wanted() {
                return;
            }
            show.set(Some(Rc::new(study.clone())));
        }
    }
}

/// The latest study, which may be of an earlier scene. Each change of `attempt` starts it again.
#[hook]
pub fn use_study(client: &Rc<Client>, scene: &Scene, fixing: Option<&Fixing>, attempt: u32) -> Option<Rc<Study>> {
    let study = use_state(|| None);
    let client = client.clone();
    let place = fixing.map(|fixing| (fixing.document(), fixing.join));
    let is_typing = fixing.is_some_and(|fixing| fixing.store.history().is_typing());
    let show = study.setter();
    use_effect_with((scene.clone(), attempt, place.is_some()), move |(scene, ..)| {
        let interest = Rc::new(());
        spawn_local(Work { client, place, scene: scene.clone(), interest: interest.clone() }.run(is_typing, show));
        move || drop(interest)
    });
    (*study).clone()
}
