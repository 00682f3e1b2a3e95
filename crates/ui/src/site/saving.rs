//! What the browser keeps beside the drafts: files, and the panels' own entries.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use joinlens_document::Document;
use js_sys::Promise;
use wasm_bindgen::prelude::*;
use yew::Callback;
use yew::platform::spawn_local;

use super::storage;
use crate::client::Client;

#[wasm_bindgen]
extern "C" {
    // Caught, because pages served over plain HTTP have no storage manager.
    #[wasm_bindgen(catch, js_namespace = ["navigator", "storage"], js_name = persist)]
    fn ask_not_to_be_evicted() -> Result<Promise, JsValue>;
}

#[derive(Default)]
pub struct Saving {
    /// The entries that storage refused. They last until the tab closes.
    refused: RefCell<HashMap<String, String>>,
    /// The files that the browser has been asked to keep.
    files: RefCell<HashSet<String>>,
    /// How many of those it is still writing.
    writing: Rc<Cell<usize>>,
    has_asked: Cell<bool>,
}

impl Saving {
    pub fn read(&self, key: &str) -> Option<String> {
        self.refused.borrow().get(key).cloned().or_else(|| storage::read(&format!("joinlens.{key}")))
    }

    pub fn write(&self, key: &str, value: &str) -> bool {
        let is_stored = storage::write(&format!("joinlens.{key}"), value);
        if is_stored {
            self.refused.borrow_mut().remove(key);
        } else {
            self.refused.borrow_mut().insert(key.to_owned(), value.to_owned());
        }
        is_stored
    }

    /// Whether closing the tab would lose more than the choice of a language.
    pub fn has_unsaved(&self) -> bool {
        self.writing.get() > 0 || self.refused.borrow().keys().any(|key| key != crate::services::LANGUAGE_KEY)
    }

    /// Browsers delete a site's storage when the disk fills up, unless they are asked not to. Some then ask the user.
    pub fn protect(&self) {
        if !self.has_asked.replace(true) {
            let _ = ask_not_to_be_evicted();
        }
    }

    /// `onrefused` is called for a file that the document cannot do without.
    pub fn keep_files(&self, document: &Document, client: &Rc<Client>, onrefused: &Callback<()>) {
        for sheet in document.tables() {
            let Some(id) = sheet.file_id().filter(|id| !self.files.borrow().contains(*id)) else { continue };
            let id = id.to_owned();
            self.files.borrow_mut().insert(id.clone());
            // The rows of a small file are in the document itself.
            let is_needed = sheet.file.is_some();
            let client = client.clone();
            let onrefused = onrefused.clone();
            let writing = self.writing.clone();
            writing.set(writing.get() + usize::from(is_needed));
            spawn_local(async move {
                let is_kept = client.persist(&id).await;
                writing.set(writing.get() - usize::from(is_needed));
                if is_needed && !is_kept {
                    onrefused.emit(());
                }
            });
        }
    }
}
