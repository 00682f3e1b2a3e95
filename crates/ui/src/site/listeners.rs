//! The window's events. They are heard for as long as the page lives.

use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use gloo::timers::future::TimeoutFuture;
use gloo::utils::window;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{BeforeUnloadEvent, DragEvent, Event, File, HtmlInputElement, KeyboardEvent};
use yew::TargetCast;
use yew::platform::spawn_local;

use super::address::Screen;
use super::drafts::{Home, Opening};
use super::menu;
use super::workspace::Workspace;
use crate::share::archive;

/// More than any profile has.
const PROFILE_BYTES: f64 = 4_194_304.0;
/// Reading all saved work must not delay the first result.
const TIDY_AFTER_MILLIS: u32 = 2000;

pub fn listen(workspace: &Rc<Workspace>) {
    let on = |name: &'static str, phase, handle: fn(&Rc<Workspace>, &Event)| {
        let workspace = workspace.clone();
        let options = EventListenerOptions { phase, passive: false };
        EventListener::new_with_options(&window(), name, options, move |event| handle(&workspace, event)).forget();
    };
    on("hashchange", EventListenerPhase::Bubble, |workspace, _| workspace.follow_address());
    on("keydown", EventListenerPhase::Bubble, on_key);
    on("focusin", EventListenerPhase::Bubble, |_, event| menu::close_when_left(event));
    on("storage", EventListenerPhase::Bubble, |workspace, _| workspace.heed_other_tabs());
    // A page that was frozen has missed what other tabs stored.
    on("visibilitychange", EventListenerPhase::Bubble, |workspace, _| workspace.heed_other_tabs());
    on("beforeunload", EventListenerPhase::Bubble, ask_before_losing_work);
    on("drop", EventListenerPhase::Capture, take_own_file);
    on("change", EventListenerPhase::Capture, take_own_file);
    // A file dropped beside the tables would otherwise replace the page.
    on("dragover", EventListenerPhase::Bubble, |_, event| event.prevent_default());
    on("drop", EventListenerPhase::Bubble, |_, event| event.prevent_default());
    spawn_local(delete_unused_files(workspace.clone()));
}

fn on_key(workspace: &Rc<Workspace>, event: &Event) {
    let Some(key) = event.dyn_ref::<KeyboardEvent>() else { return };
    menu::walk(key);
    if matches!(workspace.screen(), Screen::Playground | Screen::Lab) {
        workspace.store.handle_undo_keys(key);
    }
}

fn ask_before_losing_work(workspace: &Rc<Workspace>, event: &Event) {
    if workspace.drafts.borrow().has_refused() || workspace.saving.has_unsaved() {
        event.prevent_default();
        // Older browsers ask only for this.
        event.unchecked_ref::<BeforeUnloadEvent>().set_return_value("Your work is not saved.");
    }
}

/// A saved document or a profile is no table, so it opens wherever it lands.
fn take_own_file(workspace: &Rc<Workspace>, event: &Event) {
    let input = event.target_dyn_into::<HtmlInputElement>().filter(|_| event.type_() == "change");
    let dropped = event.dyn_ref::<DragEvent>().and_then(|drop| drop.data_transfer()?.files());
    let Some(file) = dropped.or_else(|| input.as_ref()?.files()).and_then(|files| files.get(0)) else { return };
    let name = file.name().to_lowercase();
    if name.ends_with(archive::EXTENSION) || input.as_ref().is_some_and(|input| input.accept() == archive::EXTENSION) {
        spawn_local(open_archive(workspace.clone(), file));
    } else if name.ends_with(".json") || workspace.screen() == Screen::Cluster {
        spawn_local(open_profile(workspace.clone(), file));
    } else {
        return;
    }
    event.prevent_default();
    event.stop_propagation();
    // So that picking the same file again is a change.
    if let Some(input) = input {
        input.set_value("");
    }
}

async fn open_archive(workspace: Rc<Workspace>, file: File) {
    menu::close();
    match archive::read(&file, &workspace.client).await {
        Ok(document) => {
            let screen = Screen::fitting(&document);
            workspace.open_at_once(Opening { document: document.into(), home: Home::default() }, screen);
        }
        Err(error) => workspace.tell(Some(format!("{} was not opened. {}", file.name(), error.message))),
    }
}

async fn open_profile(workspace: Rc<Workspace>, file: File) {
    let read = async { JsFuture::from(file.slice_with_f64_and_f64(0.0, PROFILE_BYTES)?.text()).await };
    let text = read.await.ok().and_then(|text| text.as_string());
    workspace.show_profile(text.unwrap_or_default().into());
}

async fn delete_unused_files(workspace: Rc<Workspace>) {
    TimeoutFuture::new(TIDY_AFTER_MILLIS).await;
    let in_use = workspace.drafts.borrow().files_in_use();
    if let Some(ids) = in_use {
        workspace.client.keep_only(ids).await;
    }
}
