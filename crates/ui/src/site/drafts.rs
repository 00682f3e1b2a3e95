//! Autosave. Each edited document has its own entry in storage, so opening another one overwrites nothing.

use std::rc::Rc;

use joinlens_core::Result;
use joinlens_document::{Document, VersionLine};

use super::storage;
use crate::client::unique_id;

const PREFIX: &str = "joinlens.scenario.";
/// The id of a draft with a fixed place, such as an edited example of the lab, starts with this.
pub const FIXED: &str = "chain.";
const OF_LESSON: &str = "chain.lesson.";
const CURRENT: &str = "joinlens.current";

/// A saved document, in any format that was ever released.
#[derive(Clone, PartialEq)]
pub struct Draft {
    pub id: String,
    json: String,
}

/// Where a document came from, and where its edits go.
#[derive(Clone, Default)]
pub struct Home {
    /// With none, its first edit gets it one.
    pub id: Option<String>,
    /// What this tab last read from there, or wrote or tried to write.
    json: Option<String>,
    /// Whether storage refused that. It can still be opened until the tab closes.
    is_refused: bool,
    /// For an untouched link or example, which is not saved: the address that brings it back.
    pub address: Option<String>,
}

/// A document that is about to be opened.
#[derive(Clone)]
pub struct Opening {
    pub document: Rc<Document>,
    pub home: Home,
}

/// This tab's documents, each as it was last opened or saved.
#[derive(Default)]
pub struct Drafts(Vec<(VersionLine, Opening)>);

fn key(id: &str) -> String {
    if id.starts_with(FIXED) { format!("joinlens.{id}") } else { format!("{PREFIX}{id}") }
}

fn id_of(key: &str) -> Option<&str> {
    key.strip_prefix(PREFIX).or(key.strip_prefix("joinlens.").filter(|id| id.starts_with(FIXED)))
}

impl Draft {
    pub fn read(id: &str) -> Option<Self> {
        Some(Self { id: id.to_owned(), json: storage::read(&key(id))? })
    }

    /// The one that was last on show in this tab, and the one with rows that was last worked on in any.
    pub fn recent() -> impl Iterator<Item = Self> {
        // A first visit is spared the wait for this tab's storage.
        let own = (!storage::is_empty()).then(|| storage::of_this_tab()?.get_item(CURRENT).ok()?).flatten();
        own.into_iter().chain(storage::read(CURRENT)).filter_map(|id| Self::read(&id))
    }

    pub fn opening(&self) -> Result<Opening> {
        let is_refused = Self::read(&self.id).as_ref() != Some(self);
        let home = Home { id: Some(self.id.clone()), json: Some(self.json.clone()), is_refused, address: None };
        Ok(Opening { document: Document::from_json(self.json.as_bytes())?.into(), home })
    }

    /// When it was first saved, in milliseconds since 1970. One with a fixed place does not say.
    pub fn started(&self) -> Option<f64> {
        Some(self.id.split('-').next()?.parse::<u64>().ok()? as f64)
    }
}

impl Home {
    pub fn at_address(address: &str) -> Self {
        Self { address: Some(address.to_owned()), ..Self::default() }
    }

    /// A fixed place that holds nothing yet.
    pub fn reserved(id: &str) -> Self {
        Self { id: Some(id.to_owned()), ..Self::default() }
    }

    pub fn is_saved(&self) -> bool {
        self.json.is_some()
    }

    /// What another tab has written there since.
    fn overwritten_by(&self) -> Option<Draft> {
        Draft::read(self.id.as_ref()?).filter(|now| !self.is_refused && Some(&now.json) != self.json.as_ref())
    }
}

impl Opening {
    /// If another tab has changed the draft since, this version is kept beside that one.
    fn write(&mut self) {
        let own = self.home.id.clone().filter(|_| self.home.overwritten_by().is_none());
        let id = own.unwrap_or_else(unique_id);
        let json = self.document.to_json();
        let is_refused = !storage::write(&key(&id), &json);
        self.home = Home { id: Some(id), json: Some(json), is_refused, address: None };
    }

    /// So that a reload of this tab brings it back.
    fn mark_in_tab(&self) {
        if let (Some(id), Some(tab)) = (&self.home.id, storage::of_this_tab()) {
            let _ = tab.set_item(CURRENT, id);
        }
    }

    fn mark_as_current(&self) {
        self.mark_in_tab();
        // A new tab opens on the playground, which is not where the lab's own documents belong.
        let fits = !self.document.is_estimated() && !self.home.is_refused;
        if let Some(id) = self.home.id.as_ref().filter(|id| fits && !id.starts_with(FIXED)) {
            storage::write(CURRENT, id);
        }
    }
}

impl Drafts {
    pub fn track(&mut self, line: VersionLine, opening: Opening) {
        self.0.push((line, opening));
    }

    pub fn get(&self, line: &VersionLine) -> Option<&Opening> {
        self.0.iter().find(|(own, _)| own == line).map(|(_, opening)| opening)
    }

    fn get_mut(&mut self, line: &VersionLine) -> Option<&mut Opening> {
        self.0.iter_mut().find(|(own, _)| own == line).map(|(_, opening)| opening)
    }

    /// Saves the document on show, unless it is an untouched example or link. A new line gets a draft of its own.
    pub fn save(&mut self, line: &VersionLine, document: &Rc<Document>) {
        match self.get_mut(line) {
            Some(known) if known.document == *document => {}
            Some(known) => {
                known.document = document.clone();
                known.write();
            }
            None => self.keep(line.clone(), Opening { document: document.clone(), home: Home::default() }),
        }
        if let Some(saved) = self.get(line).filter(|opening| opening.home.is_saved()) {
            saved.mark_as_current();
        }
    }

    /// Saves a document at once.
    pub fn keep(&mut self, line: VersionLine, mut opening: Opening) {
        opening.write();
        self.track(line, opening);
    }

    /// Takes what another tab has saved in this line's place as the line's own, and returns it.
    pub fn catch_up(&mut self, line: &VersionLine) -> Option<Rc<Document>> {
        let known = self.get_mut(line)?;
        *known = known.home.overwritten_by()?.opening().ok()?;
        Some(known.document.clone())
    }

    /// If another tab has saved in this line's place, saves the line's own version beside that.
    pub fn step_aside(&mut self, line: &VersionLine) {
        if let Some(known) =
            self.get_mut(line).filter(|known| known.home.is_saved() && known.home.overwritten_by().is_some())
        {
            known.write();
            known.mark_in_tab();
        }
    }

    /// Moves a draft out of its fixed place, to be one among the user's work. Returns it.
    pub fn shelve(&mut self, id: &str) -> Option<Draft> {
        let moved = Draft { id: unique_id(), json: Draft::read(id)?.json };
        // Its old place makes room for it.
        storage::remove(&key(id));
        self.restore(&moved);
        for (_, opening) in self.0.iter_mut().filter(|(_, opening)| opening.home.id.as_deref() == Some(id)) {
            opening.home.id = Some(moved.id.clone());
        }
        Some(moved)
    }

    /// Writes a draft as it is. If storage refuses, it is kept until the tab closes.
    pub fn restore(&mut self, draft: &Draft) {
        if !storage::write(&key(&draft.id), &draft.json)
            && let Ok(opening) = draft.opening()
        {
            self.track(VersionLine { id: unique_id().into(), branch: 0 }, opening);
        }
    }

    pub fn delete(&mut self, id: &str) {
        storage::remove(&key(id));
        for (_, opening) in self.0.iter_mut().filter(|(_, opening)| opening.home.id.as_deref() == Some(id)) {
            opening.home = Home::default();
        }
    }

    /// Whether closing the tab would lose any work.
    pub fn has_refused(&self) -> bool {
        self.refused().next().is_some()
    }

    /// Of several tries at one draft, only the last counts.
    fn refused(&self) -> impl Iterator<Item = Draft> {
        let is_last =
            |position: usize, id: &Option<String>| self.0[position + 1..].iter().all(|(_, later)| later.home.id != *id);
        let homes = self.0.iter().map(|(_, opening)| &opening.home).enumerate();
        homes
            .filter(move |(position, home)| home.is_refused && is_last(*position, &home.id))
            .filter_map(|(_, home)| Some(Draft { id: home.id.clone()?, json: home.json.clone()? }))
    }

    /// The user's work, the newest first.
    pub fn list(&self) -> Vec<Draft> {
        let mut list = self.all();
        list.retain(|draft| !draft.id.starts_with(OF_LESSON));
        list.sort_by_key(|draft| std::cmp::Reverse(draft.started().map(|millis| millis as u64)));
        list
    }

    fn all(&self) -> Vec<Draft> {
        let mut all: Vec<Draft> = self.refused().collect();
        for key in storage::keys().unwrap_or_default() {
            let stored = id_of(&key).filter(|id| all.iter().all(|draft| draft.id != *id)).and_then(Draft::read);
            all.extend(stored);
        }
        all
    }

    /// The files that saved work refers to, or `None` if some of that work cannot be read.
    pub fn files_in_use(&self) -> Option<Vec<String>> {
        storage::keys()?;
        let documents = self.all().into_iter().map(|draft| Document::from_json(draft.json.as_bytes()).ok());
        Some(documents.collect::<Option<Vec<_>>>()?.iter().flat_map(Document::file_ids).collect())
    }
}
