//! Keeps the answer to a changing request up to date.

use std::rc::Rc;

use joinlens_core::Result;
use joinlens_engine::protocol::Request;
use yew::platform::spawn_local;
use yew::prelude::*;

use super::{Client, Progress};

pub struct Answered<R: Request> {
    pub request: R,
    pub response: Result<R::Response>,
}

pub struct Latest<R: Request> {
    /// It may be the answer to an earlier request.
    pub answered: Option<Rc<Answered<R>>>,
    /// Whether a newer answer is on its way.
    pub is_busy: bool,
    pub progress: Option<Progress>,
    pub retry: Callback<()>,
}

impl<R: Request> Latest<R> {
    /// The answer to the request as it is now.
    pub fn current(&self) -> Option<&Result<R::Response>> {
        self.answered.as_ref().filter(|_| !self.is_busy).map(|answered| &answered.response)
    }
}

struct Queue<R> {
    next: Option<R>,
    is_running: bool,
}

/// At most one request is with the worker. Of those made meanwhile only the newest follows it, so a late answer never
/// replaces a newer one.
#[hook]
pub fn use_latest<R>(client: &Rc<Client>, request: Option<R>) -> Latest<R>
where
    R: Request + Clone + PartialEq + 'static,
{
    let answered = use_state(|| None::<Rc<Answered<R>>>);
    let progress = use_state_eq(|| None);
    let attempt = use_state(|| 0_u32);
    let queue = use_mut_ref(|| Queue { next: None, is_running: false });
    let is_busy = request.is_some() && answered.as_ref().map(|answered| &answered.request) != request.as_ref();
    let is_wanted = request.is_some();

    let client = client.clone();
    let show = answered.setter();
    let advance = progress.setter();
    use_effect_with((request, *attempt), move |(request, _)| {
        queue.borrow_mut().next.clone_from(request);
        if request.is_none() || std::mem::replace(&mut queue.borrow_mut().is_running, true) {
            return;
        }
        spawn_local(async move {
            let report = advance.clone();
            let report = Callback::from(move |now| report.set(Some(now)));
            let next = || queue.borrow_mut().next.take();
            while let Some(request) = next() {
                let response = client.ask_with(&request, &report).await;
                show.set(Some(Rc::new(Answered { request, response })));
                advance.set(None);
            }
            queue.borrow_mut().is_running = false;
        });
    });

    Latest {
        answered: (*answered).clone().filter(|_| is_wanted),
        is_busy,
        progress: (*progress).clone(),
        retry: Callback::from(move |()| {
            answered.set(None);
            attempt.set(*attempt + 1);
        }),
    }
}
