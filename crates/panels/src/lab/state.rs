//! The lab's chain with its undo and its autosave, and the engine's report on it.

use std::rc::Rc;

use gloo::events::EventListener;
use gloo::utils::window;
use joinlens_core::Result;
use joinlens_engine::page::LabReport;
use joinlens_scenario::Chain;
use joinlens_ui::client::{Client, Progress};
use yew::platform::spawn_local;
use yew::prelude::*;

use crate::host::Host;

const MAX_UNDO: usize = 200;
const NOT_SAVED: &str = "This chain is not being saved: the browser's storage is full or blocked.";
const OVERTAKEN: &str = "Another tab has changed this chain, which is shown now. Make your change again.";
/// The name of another tab's changes.
const ELSEWHERE: &str = "another tab";

/// Changes the chain as it is at that moment.
#[derive(Clone, PartialEq)]
pub struct Editor(Callback<(String, Change)>);
type Change = Box<dyn FnOnce(&mut Chain) -> Result<()>>;

impl Editor {
    /// Changes that follow each other under one name are undone together.
    pub fn apply(&self, name: &str, change: impl FnOnce(&mut Chain) -> Result<()> + 'static) {
        self.0.emit((name.to_owned(), Box::new(change)));
    }

    pub fn on<T: 'static>(&self, change: impl Fn(&mut Chain, T) + 'static) -> Callback<T> {
        self.while_at(String::new(), change)
    }

    pub fn while_at<T: 'static>(&self, name: String, change: impl Fn(&mut Chain, T) + 'static) -> Callback<T> {
        let (editor, change) = (self.clone(), Rc::new(change));
        Callback::from(move |value| {
            let change = change.clone();
            editor.apply(&name, move |chain| {
                change(chain, value);
                Ok(())
            });
        })
    }

    pub fn reorder(&self, order: Vec<usize>) {
        self.apply("", move |chain| chain.reordered(&order).map(|reordered| *chain = reordered));
    }

    pub fn refuse(&self, error: joinlens_core::Error) {
        self.apply("", |_| Err(error));
    }
}

pub struct Edited {
    pub chain: Rc<Chain>,
    pub editor: Editor,
    pub undo: Option<Callback<()>>,
    /// Why the last change was refused, or not saved.
    pub problem: UseStateHandle<Option<String>>,
}

#[hook]
pub fn use_chain(host: &Host, key: String, start: &Rc<Chain>) -> Edited {
    // What storage held when this tab last read or wrote it.
    let known = use_mut_ref(|| host.read(&key));
    let stored = use_memo((), |()| known.borrow().as_ref().map(|json| Chain::from_json(json.as_bytes()).map(Rc::new)));
    let unread = (*stored).as_ref().and_then(|stored| stored.as_ref().err());
    let problem = use_state_eq(|| {
        unread.map(|error| format!("Your saved chain was not opened, and is kept as it is. {}", error.message))
    });
    // Each version, with the name of the change that made it.
    let versions =
        use_mut_ref(|| vec![(String::new(), (*stored).clone().and_then(Result::ok).unwrap_or_else(|| start.clone()))]);
    let (redraw, may_save) = (use_force_update(), unread.is_none());
    let chain = versions.borrow().last().map_or_else(|| start.clone(), |(_, chain)| chain.clone());
    // Takes what another tab has saved since, as a change that can be undone. Returns whether there was any.
    let catch_up = {
        let (host, key, known, versions, redraw) =
            (host.clone(), key.clone(), known.clone(), versions.clone(), redraw.clone());
        Callback::from(move |()| {
            let now = host.read(&key).filter(|now| known.borrow().as_ref() != Some(now));
            let Some(Ok(chain)) = now.as_ref().map(|json| Chain::from_json(json.as_bytes())) else { return false };
            known.replace(now);
            add_version(&mut versions.borrow_mut(), ELSEWHERE.to_owned(), Rc::new(chain));
            redraw.force_update();
            true
        })
    };
    use_effect_with((), {
        let catch_up = catch_up.clone();
        move |()| {
            let listener = EventListener::new(&window(), "storage", move |_| _ = catch_up.emit(()));
            move || drop(listener)
        }
    });
    let save = {
        let (host, problem) = (host.clone(), problem.setter());
        Callback::from(move |chain: Rc<Chain>| {
            let json = may_save.then(|| chain.to_json());
            problem.set((!json.as_ref().is_some_and(|json| host.write(&key, json))).then(|| NOT_SAVED.to_owned()));
            known.replace_with(|known| json.or(known.take()));
            redraw.force_update();
        })
    };
    let undo = (versions.borrow().len() > 1).then(|| {
        let (versions, save) = (versions.clone(), save.clone());
        Callback::from(move |()| {
            let mut all = versions.borrow_mut();
            let kept = all.len().saturating_sub(1).max(1);
            all.truncate(kept);
            let chain = all[kept - 1].1.clone();
            drop(all);
            save.emit(chain);
        })
    });
    let refuse = problem.setter();
    let editor = use_callback((), move |(name, change): (String, Change), ()| {
        // A page that was frozen has missed its events.
        if catch_up.emit(()) {
            return refuse.set(Some(OVERTAKEN.to_owned()));
        }
        let (_, before) = versions.borrow().last().cloned().expect("the first version stays");
        let mut chain = Chain::clone(&before);
        match change(&mut chain) {
            Err(error) => refuse.set(Some(error.message)),
            Ok(()) if chain == *before => {}
            Ok(()) => {
                let chain = Rc::new(chain);
                add_version(&mut versions.borrow_mut(), name, chain.clone());
                save.emit(chain);
            }
        }
    });
    Edited { chain, editor: Editor(editor), undo, problem }
}

fn add_version(all: &mut Vec<(String, Rc<Chain>)>, name: String, chain: Rc<Chain>) {
    if !name.is_empty() && all.last().is_some_and(|(last, _)| *last == name) {
        all.pop();
    } else if all.len() > MAX_UNDO {
        all.remove(0);
    }
    all.push((name, chain));
}

/// A report with the chain that it answers, which may be a moment behind.
pub struct Reported {
    pub chain: Rc<Chain>,
    pub report: Result<LabReport>,
}

/// One request is with the worker at a time, and only the newest follows it.
#[hook]
pub fn use_report(client: &Rc<Client>, chain: &Rc<Chain>, attempt: u32) -> (Option<Rc<Reported>>, Option<Progress>) {
    let (reported, progress, queue) = (use_state(|| None), use_state(|| None), use_mut_ref(|| (None, false)));
    let (client, show, advance) = (client.clone(), reported.setter(), progress.setter());
    use_effect_with((without_code(chain), attempt), move |(chain, _)| {
        if queue.replace((Some(chain.clone()), true)).1 {
            return;
        }
        spawn_local(async move {
            let next = || queue.borrow_mut().0.take();
            let report = advance.clone();
            let report = Callback::from(move |now| report.set(Some(now)));
            while let Some(chain) = next() {
                let report = client.call_with_files("lab", &chain, &chain.sheets(), &report).await;
                show.set(Some(Rc::new(Reported { chain, report })));
                advance.set(None);
            }
            queue.borrow_mut().1 = false;
        });
    });
    ((*reported).clone(), (*progress).clone())
}

pub fn without_code(chain: &Chain) -> Rc<Chain> {
    let mut bare = Chain::new(chain.members.clone());
    bare.switches = chain.switches;
    Rc::new(bare)
}
