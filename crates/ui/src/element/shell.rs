//! An element's stand-in for the site's address and storage, in memory.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use joinlens_document::Document;
use serde::{Deserialize, Serialize};

use crate::services::{Shell, View};
use crate::signal::Signal;
use crate::site::LabExample;
use crate::store::Store;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Screen {
    Join,
    Lab,
    /// With the lesson and its step.
    Learn(String),
}

pub struct ElementShell {
    pub store: Store,
    /// For the screen.
    pub changed: Signal,
    screen: RefCell<Screen>,
    entries: RefCell<HashMap<String, String>>,
    stored: Signal,
}

impl PartialEq for ElementShell {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl ElementShell {
    pub fn new(document: Rc<Document>) -> Self {
        Self {
            store: Store::new("".into(), document),
            changed: Signal::default(),
            screen: RefCell::new(Screen::Join),
            entries: RefCell::default(),
            stored: Signal::default(),
        }
    }

    pub fn screen(&self) -> Screen {
        self.screen.borrow().clone()
    }

    pub fn show(&self, screen: Screen) {
        self.screen.replace(screen);
        self.changed.emit();
    }
}

impl Shell for ElementShell {
    fn read(&self, key: &str) -> Option<String> {
        self.entries.borrow().get(key).cloned()
    }

    fn write(&self, key: &str, value: &str) -> bool {
        self.entries.borrow_mut().insert(key.to_owned(), value.to_owned());
        self.stored.emit();
        true
    }

    fn stored(&self) -> &Signal {
        &self.stored
    }

    /// A lesson links to other steps and to the lab's examples. The site's other screens are not here.
    fn go(&self, route: &str) {
        match route.split_once('/').unwrap_or((route, "")) {
            ("learn", step) => self.show(Screen::Learn(step.to_owned())),
            ("order", name) => {
                self.open(LabExample::named(name).unwrap_or(&LabExample::ALL[0]).document().into(), View::Lab)
            }
            _ => {}
        }
    }

    fn open(&self, document: Rc<Document>, view: View) {
        self.store.restart(document);
        self.show(if view == View::Lab { Screen::Lab } else { Screen::Join });
    }
}
