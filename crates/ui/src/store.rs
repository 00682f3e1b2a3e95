//! The document with its history. It is reduced, and saved, within the event that changes it; Yew only draws it.

use std::cell::{Ref, RefCell};
use std::rc::Rc;

use joinlens_core::Error;
use joinlens_document::{Action, Document, Edit, History};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use crate::client::unique_id;
use crate::signal::{Signal, use_signal};

/// Fields whose text is their own until it is entered. The browser or the editor undoes typing there.
const OWN_UNDO: &str = ":is(input, textarea):not([type=checkbox], [type=radio], [type=range], [data-live]), .editor";

#[derive(Clone)]
pub struct Store {
    history: Rc<RefCell<History>>,
    pub changed: Signal,
}

impl PartialEq for Store {
    fn eq(&self, other: &Self) -> bool {
        self.changed == other.changed
    }
}

impl Store {
    pub fn new(id: Rc<str>, document: Rc<Document>) -> Self {
        Self { history: Rc::new(RefCell::new(History::new(id, document))), changed: Signal::default() }
    }

    pub fn history(&self) -> Ref<'_, History> {
        self.history.borrow()
    }

    pub fn document(&self) -> Rc<Document> {
        self.history().document().clone()
    }

    /// Of the document on show.
    pub fn id(&self) -> Rc<str> {
        self.history().line().id.clone()
    }

    pub fn dispatch(&self, action: Action) {
        self.history.borrow_mut().apply(action);
        self.changed.emit();
    }

    pub fn edit(&self, edit: Edit) {
        self.dispatch(Action::Edit(vec![edit]));
    }

    pub fn refuse(&self, error: Error) {
        self.dispatch(Action::Refuse(error));
    }

    /// Another document, with nothing to undo.
    pub fn restart(&self, document: Rc<Document>) {
        self.dispatch(Action::Restart { id: unique_id().into(), document });
    }

    pub fn on_action<T>(&self, action: impl Fn(T) -> Action + 'static) -> Callback<T> {
        let store = self.clone();
        Callback::from(move |value| store.dispatch(action(value)))
    }

    pub fn on_edit<T>(&self, edit: impl Fn(T) -> Edit + 'static) -> Callback<T> {
        self.on_action(move |value| Action::Edit(vec![edit(value)]))
    }

    pub fn on_typing<T>(&self, edit: impl Fn(T) -> Edit + 'static) -> Callback<T> {
        self.on_action(move |value| Action::Type(edit(value)))
    }

    /// Handles the undo and redo shortcuts, unless they are meant for something nearer to the key.
    pub fn handle_undo_keys(&self, event: &KeyboardEvent) {
        if event.default_prevented() || event.alt_key() || !(event.ctrl_key() || event.meta_key()) {
            return;
        }
        let action = match event.key().as_str() {
            "z" | "Z" if !event.shift_key() => Action::Undo,
            "z" | "Z" | "y" | "Y" => Action::Redo,
            _ => return,
        };
        let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
        if target.is_some_and(|target| matches!(target.closest(OWN_UNDO), Ok(Some(_)))) {
            return;
        }
        event.prevent_default();
        self.dispatch(action);
    }
}

/// The document as it is now. The component is drawn again whenever the store changes.
#[hook]
pub fn use_document(store: &Store) -> Rc<Document> {
    use_signal(&store.changed);
    store.document()
}
