//! The site's shell round the playground: the header, links, autosave and the theme.

mod address;
mod drafts;
mod examples;
mod menu;
mod panels;
mod storage;
mod theme;

use std::cell::RefCell;
use std::rc::Rc;

use drafts::{Draft, Drafts, file_ids};
pub use examples::EXAMPLES;
use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::future::TimeoutFuture;
use gloo::utils::window;
use joinlens_core::Error;
use joinlens_document::{Action, History, Scenario};
use menu::Menu;
pub use panels::{PanelEdit, Panels};
use theme::ThemeButton;
use wasm_bindgen::JsCast;
use yew::platform::spawn_local;
use yew::prelude::*;

use crate::client::{Client, unique_id};
use crate::playground::Playground;
use crate::store::{Store, handle_undo_keys};
use crate::widgets::Notice;

const NOT_SAVED: &str = "Your work is not being saved: this browser's storage is full or blocked. Your tables stay \
    here until you close the tab. Share makes a link that keeps them.";
const FILE_NOT_KEPT: &str = "This browser's storage is full or blocked, so it has not kept your file. It works now, \
    but must be opened again after a reload.";

#[derive(Properties, PartialEq)]
pub struct SiteProps {
    pub client: Rc<Client>,
    pub panels: Panels,
}

#[component]
pub fn Site(SiteProps { client, panels }: &SiteProps) -> Html {
    let drafts = use_mut_ref(Drafts::default);
    let start = use_memo((), |()| first_document(&mut drafts.borrow_mut()));
    let store = use_reducer(|| Store(start.0.clone()));
    let (notice, saved) = (use_state_eq(|| start.1.clone()), use_state_eq(|| true));
    let dispatch = use_callback(store.dispatcher(), |action, store| store.dispatch(action));

    let screen = use_state_eq(address::screen);
    // The address of the document on show, while that is an untouched link or example.
    let link = use_state_eq(|| None::<AttrValue>);

    panels::use_panels(panels, &store);
    use_effect_with((store.document().clone(), store.scenario().clone()), {
        let (store, drafts, saved, link) = (store.clone(), drafts.clone(), saved.setter(), link.setter());
        move |(_, scenario)| {
            saved.set(drafts.borrow_mut().save(&store));
            let is_linked = address::linked_scenario().map(|linked| linked.as_ref() == Ok(scenario));
            link.set((is_linked == Some(true)).then(|| address::fragment().into()));
            if is_linked == Some(false) {
                address::forget_link();
            }
        }
    });
    use_effect_with(file_ids(store.scenario()), {
        let (client, notice) = (client.clone(), notice.setter());
        // The rows of a small file are in the scenario itself.
        let is_needed = store.scenario().tables().iter().any(|sheet| sheet.file.is_some());
        move |ids| {
            let ids = ids.clone();
            spawn_local(async move {
                for id in ids {
                    if !client.persist(&id).await && is_needed {
                        notice.set(Some(FILE_NOT_KEPT.to_owned()));
                    }
                }
            });
        }
    });
    use_effect_with((), {
        let (client, drafts) = (client.clone(), drafts.clone());
        move |()| spawn_local(delete_unused_files(client, drafts))
    });
    use_effect_with(link.is_some(), {
        let (drafts, dispatch, notice, screen) = (drafts.clone(), dispatch.clone(), notice.setter(), screen.setter());
        move |&shows_link| {
            let follow = follow_address(shows_link, drafts, dispatch.clone(), notice);
            let listeners = listen(dispatch, follow, screen);
            move || drop(listeners)
        }
    });

    let (owner, scenario) = (panels.clone(), store.scenario().clone());
    // The dialog must not miss the last keystroke.
    let share = move |_| owner.show(&scenario.to_json());
    let tab = |(at, (route, title)): (usize, (&'static str, &str))| {
        let href = (*link).clone().filter(|_| at == 0).unwrap_or(route.into());
        html! { <a {href} aria-current={(at == *screen).then_some("page")}>{ title }</a> }
    };
    html! {
        <>
            <header class="top">
                <h1><img src="icon.svg" alt="" width="24" height="24" />{ "JoinLens" }</h1>
                <nav aria-label="Screens">{ address::SCREENS.into_iter().enumerate().map(tab).collect::<Html>() }</nav>
                if *screen == 0 {
                    <Menu {drafts} document={store.document().clone()} {dispatch} />
                    <button class="quiet" popovertarget="share" onclick={share}>{ "Share" }</button>
                }
                <ThemeButton />
            </header>
            if *screen == 0 {
                <main>
                    if let Some(message) = (*notice).clone() {
                        <Notice {message} ondismiss={move |()| notice.set(None)} />
                    }
                    if !*saved {
                        <Notice message={NOT_SAVED} />
                    }
                    <Playground {store} client={client.clone()} />
                </main>
            }
        </>
    }
}

fn open_new(scenario: Scenario) -> Action {
    Action::Open { document: unique_id().into(), scenario: Rc::new(scenario) }
}

fn link_problem(error: &Error) -> String {
    format!("The link was not opened. {} Your own tables are untouched.", error.message)
}

/// The link in the address, else the last saved work, else the first example; and why an earlier choice failed.
fn first_document(drafts: &mut Drafts) -> (History, Option<String>) {
    let fresh = |scenario| History::new(unique_id().into(), Rc::new(scenario));
    let mut problem = None;
    match address::linked_scenario() {
        Some(Ok(scenario)) => return (fresh(scenario), None),
        Some(Err(error)) => problem = Some(link_problem(&error)),
        None => {}
    }
    match Draft::current().map(|draft| (draft.scenario(), draft)) {
        Some((Ok(scenario), draft)) => return (History::new(drafts.adopt(&draft), Rc::new(scenario)), problem),
        Some((Err(error), _)) => {
            problem = Some(format!("Your saved work was not opened, and is kept as it is. {}", error.message))
        }
        None => {}
    }
    (fresh(EXAMPLES[0].scenario()), problem)
}

async fn delete_unused_files(client: Rc<Client>, drafts: Rc<RefCell<Drafts>>) {
    // Reading all saved work must not delay the first result.
    TimeoutFuture::new(2000).await;
    let in_use = drafts.borrow().files_in_use();
    if let Some(ids) = in_use {
        client.keep_only(ids).await;
    }
}

/// Opens a link in the address. Going back from one gives what a reload would.
fn follow_address(
    shows_link: bool,
    drafts: Rc<RefCell<Drafts>>,
    dispatch: Callback<Action>,
    notice: UseStateSetter<Option<String>>,
) -> impl FnMut(&Event) {
    move |_| match address::linked_scenario() {
        Some(Ok(scenario)) => {
            notice.set(None);
            dispatch.emit(open_new(scenario));
        }
        Some(Err(error)) => {
            notice.set(Some(link_problem(&error)));
            address::forget_link();
        }
        None if shows_link && address::screen() == 0 => {
            let (history, problem) = first_document(&mut drafts.borrow_mut());
            notice.set(problem);
            dispatch.emit(Action::Open { document: history.document().clone(), scenario: history.scenario().clone() });
        }
        None => {}
    }
}

fn listen(
    dispatch: Callback<Action>,
    mut follow: impl FnMut(&Event) + 'static,
    screen: UseStateSetter<usize>,
) -> [EventListener; 4] {
    let on = |name: &'static str, handle: Box<dyn FnMut(&Event)>| {
        EventListener::new_with_options(&window(), name, EventListenerOptions::enable_prevent_default(), handle)
    };
    // A file dropped beside the tables would otherwise replace the page.
    let stay = |event: &Event| event.prevent_default();
    [
        on(
            "hashchange",
            Box::new(move |event| {
                follow(event);
                screen.set(address::screen());
            }),
        ),
        on(
            "keydown",
            Box::new(move |event| {
                event
                    .dyn_ref()
                    .filter(|_| address::screen() == 0)
                    .into_iter()
                    .for_each(|key| handle_undo_keys(key, &dispatch))
            }),
        ),
        on("dragover", Box::new(stay)),
        on("drop", Box::new(stay)),
    ]
}
