//! Autosave. Each edited document has its own entry, so opening another one overwrites nothing.

use std::rc::Rc;

use joinlens_core::Result;
use joinlens_document::{History, Run, Scenario, Sheet};

use super::storage;
use crate::client::unique_id;

const PREFIX: &str = "joinlens.scenario.";
const CURRENT: &str = "joinlens.current";

/// A saved document.
#[derive(Clone, PartialEq)]
pub struct Draft {
    pub id: String,
    json: String,
}

impl Draft {
    pub fn scenario(&self) -> Result<Scenario> {
        Scenario::from_json(self.json.as_bytes())
    }

    /// When it was first saved, in milliseconds since 1970.
    pub fn started(&self) -> f64 {
        self.id.split('-').next().and_then(|millis| millis.parse::<u64>().ok()).unwrap_or_default() as f64
    }

    fn read(id: &str) -> Option<Self> {
        Some(Self { id: id.to_owned(), json: storage::read(&format!("{PREFIX}{id}"))? })
    }

    /// The one that was last worked on in this tab, or else in any.
    pub fn current() -> Option<Self> {
        // A first visit is spared the wait for this tab's storage.
        if storage::is_empty() {
            return None;
        }
        let own = storage::of_this_tab().and_then(|tab| Self::read(&tab.get_item(CURRENT).ok()??));
        own.or_else(|| Self::read(&storage::read(CURRENT)?))
    }
}

/// This tab's documents.
#[derive(Default)]
pub struct Drafts(Vec<Document>);

struct Document {
    name: Rc<str>,
    /// As it was last read or saved.
    draft: Draft,
    /// Whether storage refused that. It can still be opened until the tab closes.
    unsaved: bool,
    /// The tables of that version. None before this tab's first save.
    tables: Vec<Rc<Sheet>>,
    /// Whether they may hold typing that no other draft has.
    has_typing: bool,
}

impl Document {
    /// Whether a file takes the place of typing. Undo does not outlast a reload, so the old draft must then stay.
    fn loses_typing_to(&self, tables: &[Rc<Sheet>]) -> bool {
        let is_lost = |sheet: &Rc<Sheet>| !tables.contains(sheet) && !matches!(sheet.rows[..], [Run::File { .. }]);
        self.has_typing && has_new_file(tables, &self.tables) && self.tables.iter().any(is_lost)
    }
}

fn has_new_file(tables: &[Rc<Sheet>], before: &[Rc<Sheet>]) -> bool {
    tables.iter().any(|sheet| sheet.source.is_some() && before.iter().all(|old| old.source != sheet.source))
}

impl Drafts {
    /// A name for a document that continues this draft.
    pub fn adopt(&mut self, draft: &Draft) -> Rc<str> {
        let name: Rc<str> = unique_id().into();
        let unsaved = Draft::read(&draft.id).as_ref() != Some(draft);
        self.0.push(Document {
            name: name.clone(),
            draft: draft.clone(),
            unsaved,
            tables: Vec::new(),
            has_typing: true,
        });
        name
    }

    /// Saves the document on show, unless it is an untouched example or link. Returns false if storage refused.
    pub fn save(&mut self, history: &History) -> bool {
        let before =
            self.0.iter().position(|document| document.name == *history.document()).map(|at| self.0.remove(at));
        if before.is_none() && !history.is_edited() {
            return true;
        }
        let tables = history.scenario().tables();
        let before = before.filter(|before| !before.loses_typing_to(tables));
        let (old, had_typing) = before.as_ref().map_or((&[][..], false), |before| (&before.tables, before.has_typing));
        let has_typing = had_typing || tables != old && !has_new_file(tables, old);
        // If another tab has changed the draft since, this version is kept beside that one.
        let is_ours =
            |before: &Document| before.unsaved || Draft::read(&before.draft.id).is_none_or(|now| now == before.draft);
        let id = before.filter(is_ours).map_or_else(unique_id, |before| before.draft.id);
        let draft = Draft { id, json: history.scenario().to_json() };
        let saved = storage::write(&format!("{PREFIX}{}", draft.id), &draft.json) && storage::write(CURRENT, &draft.id);
        let _ = storage::of_this_tab().map(|tab| tab.set_item(CURRENT, &draft.id));
        self.0.retain(|other| !(other.unsaved && other.draft.id == draft.id));
        self.0.push(Document {
            name: history.document().clone(),
            draft,
            unsaved: !saved,
            tables: tables.to_vec(),
            has_typing,
        });
        saved
    }

    pub fn id_of(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|document| *document.name == *name).map(|document| document.draft.id.as_str())
    }

    /// The newest first.
    pub fn list(&self) -> Vec<Draft> {
        let keys = storage::keys().unwrap_or_default();
        let stored = keys.iter().filter_map(|key| Draft::read(key.strip_prefix(PREFIX)?));
        let unsaved = self.0.iter().filter(|document| document.unsaved).map(|document| document.draft.clone());
        let mut list = Vec::<Draft>::new();
        for draft in unsaved.chain(stored) {
            if let Err(at) = list.binary_search_by(|other| draft.id.cmp(&other.id)) {
                list.insert(at, draft);
            }
        }
        list
    }

    pub fn delete(&mut self, id: &str) {
        storage::remove(&format!("{PREFIX}{id}"));
        self.0.retain(|document| document.draft.id != id);
    }

    /// The files that saved work refers to, or `None` if some of that work cannot be read.
    pub fn files_in_use(&self) -> Option<Vec<String>> {
        storage::keys()?;
        self.list().iter().try_fold(Vec::new(), |mut ids, draft| {
            ids.extend(file_ids(&draft.scenario().ok()?));
            Some(ids)
        })
    }
}

pub fn file_ids(scenario: &Scenario) -> Vec<String> {
    scenario
        .tables()
        .iter()
        .filter_map(|sheet| {
            sheet.file.as_ref().map(|file| &file.id).or(sheet.source.as_ref().map(|source| &source.id)).cloned()
        })
        .collect()
}
