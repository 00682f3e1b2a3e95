//! From an address to its document, and back.

use joinlens_core::{Code, Error, Result};
use joinlens_document::Document;

use super::{OWN, PROFILE, Workspace, fixed_place};
use crate::site::address::{self, Route, Screen};
use crate::site::drafts::{Draft, FIXED, Home, Opening};
use crate::site::examples::{EXAMPLES, LabExample};

impl Workspace {
    pub fn follow_address(&self) {
        let fragment = address::fragment();
        let before = std::mem::replace(&mut self.state.borrow_mut().fragment, fragment.clone());
        let current = self.current();
        let is_on_show =
            |address: &str| current.as_ref().is_some_and(|own| own.home.address.as_deref() == Some(address));
        let (screen, opening) = match Route::of(&fragment) {
            Route::Link | Route::Example(_) if is_on_show(&fragment) => (Screen::fitting(&self.store.document()), None),
            Route::Link | Route::Example(_) => self.for_link(&fragment),
            // Going back from a link gives what a reload would.
            Route::Playground if is_on_show(&before) && self.screen() == Screen::Playground => {
                (Screen::Playground, Some(self.saved_work()))
            }
            Route::Playground if self.store.document().is_estimated() => (Screen::Playground, Some(self.own_work())),
            Route::Playground => (Screen::Playground, None),
            Route::Lab(name) => (Screen::Lab, self.for_lab(&name)),
            Route::Learn(rest) => (Screen::Learn(rest), None),
            Route::Cluster => (Screen::Cluster, None),
        };
        self.state.borrow_mut().screen = screen;
        match opening.or_else(|| current.is_none().then(|| self.saved_work())) {
            Some(opening) => self.show(opening),
            None => self.update_address(),
        }
        self.changed.emit();
    }

    pub(super) fn update_address(&self) {
        let document = self.store.document();
        // Undo can bring back a document that only the lab can show.
        if self.screen() == Screen::Playground && document.is_estimated() {
            self.state.borrow_mut().screen = Screen::Lab;
            self.changed.emit();
        }
        let now = address::fragment();
        let link = self
            .current()
            .and_then(|current| current.home.address)
            .filter(|_| self.screen() == Screen::fitting(&document));
        let wanted = match (self.screen(), link) {
            (Screen::Learn(_) | Screen::Cluster, _) => return,
            (_, Some(link)) => link,
            (Screen::Playground, None) if Route::of(&now) == Route::Playground => now.clone(),
            (Screen::Playground, None) => String::new(),
            (Screen::Lab, None) => self.lab_address(&document),
        };
        if wanted != now {
            address::replace(&wanted);
        }
        self.state.borrow_mut().fragment = wanted;
    }

    /// As exact as it can be, so that Back finds this document again.
    fn lab_address(&self, document: &Document) -> String {
        match self.lab_route().as_str() {
            OWN if document.is_estimated() => "#/order".to_owned(),
            name => format!("#/order/{name}"),
        }
    }

    fn for_link(&self, fragment: &str) -> (Screen, Option<Opening>) {
        match linked_document(fragment) {
            Ok(document) => {
                self.state.borrow_mut().notice = None;
                (
                    Screen::fitting(&document),
                    Some(Opening { document: document.into(), home: Home::at_address(fragment) }),
                )
            }
            Err(error) => {
                let notice = format!("The link was not opened. {} Your own tables are untouched.", error.message);
                self.state.borrow_mut().notice = Some(notice);
                (Screen::Playground, None)
            }
        }
    }

    /// `None` where the document on show is the one that the lab's address asks for.
    fn for_lab(&self, name: &str) -> Option<Opening> {
        let current = self.current();
        if current.is_some() && name == self.lab_route() && name != OWN {
            return None;
        }
        if let Some(example) = LabExample::named(name) {
            return Some(self.at_fixed_place(example));
        }
        let id = format!("{FIXED}{name}");
        let saved = match name {
            PROFILE => Draft::read(&id),
            // Version 1 kept the user's own chain, and one from a lesson, in a fixed place.
            OWN | "lesson" => self.drafts.borrow_mut().shelve(&id),
            _ => None,
        };
        if let Some(opening) = saved.and_then(|draft| self.readable(&draft)) {
            return Some(opening);
        }
        match (name, current) {
            (OWN, Some(current)) if !current.document.is_estimated() && fixed_place(&current.home).is_none() => None,
            (OWN, _) => Some(self.own_work()),
            (_, Some(current)) if Screen::fitting(&current.document) == Screen::Lab => None,
            (_, current) => {
                let recent =
                    Draft::recent().next().filter(|_| current.is_none()).and_then(|draft| draft.opening().ok());
                let recent = recent.filter(|opening| Screen::fitting(&opening.document) == Screen::Lab);
                Some(recent.unwrap_or_else(|| self.at_fixed_place(&LabExample::ALL[0])))
            }
        }
    }

    /// An example of the lab, with the user's edits if it has any.
    pub(super) fn at_fixed_place(&self, example: &LabExample) -> Opening {
        let edited = Draft::read(&example.id()).and_then(|draft| self.readable(&draft));
        edited.unwrap_or_else(|| Opening { document: example.document().into(), home: Home::reserved(&example.id()) })
    }

    /// What the playground showed before the lab went to a document of its own.
    fn own_work(&self) -> Opening {
        let own = self.state.borrow().own.clone();
        let Some(own) = own else {
            return self.saved_where(|opening| fixed_place(&opening.home).is_none());
        };
        // Storage may have another tab's later version, unless it refused this tab's.
        if self.drafts.borrow().has_refused() {
            return own;
        }
        let saved = own.home.id.as_deref().and_then(Draft::read);
        saved.and_then(|draft| draft.opening().ok()).unwrap_or(own)
    }

    fn saved_work(&self) -> Opening {
        self.saved_where(|_| true)
    }

    /// The last saved document with rows, or else the first example.
    fn saved_where(&self, is_wanted: impl Fn(&Opening) -> bool) -> Opening {
        let mut saved = Draft::recent().map_while(|draft| self.readable(&draft));
        let found = saved.find(|opening| !opening.document.is_estimated() && is_wanted(opening));
        found.unwrap_or_else(|| Opening { document: Document::opening().into(), home: Home::default() })
    }

    fn readable(&self, draft: &Draft) -> Option<Opening> {
        let tell = |error: &Error| {
            let notice = format!("Your saved work was not opened, and is kept as it is. {}", error.message);
            self.state.borrow_mut().notice = Some(notice);
        };
        draft.opening().inspect_err(tell).ok()
    }
}

fn linked_document(fragment: &str) -> Result<Document> {
    let Route::Example(name) = Route::of(fragment) else { return Document::from_link(fragment) };
    let example = EXAMPLES.iter().find(|example| example.name.eq_ignore_ascii_case(&name));
    example
        .map(|example| example.document())
        .ok_or_else(|| Error::new(Code::InvalidArgument, "No example has that name."))
}
