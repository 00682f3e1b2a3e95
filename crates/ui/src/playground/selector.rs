//! The way for a count, a key or a finding to filter the playground's tables.

use std::cell::RefCell;
use std::rc::Rc;

use joinlens_core::Selection;
use yew::prelude::*;

use crate::signal::Signal;

/// Holds which rows of the selected join are on show. Whoever makes one gives it to the `Playground`, and to the panels
/// that lead to rows.
#[derive(Clone, Default)]
pub struct Selector {
    selection: Rc<RefCell<Option<Rc<Selection>>>>,
    pub changed: Signal,
}

impl PartialEq for Selector {
    fn eq(&self, other: &Self) -> bool {
        self.changed == other.changed
    }
}

impl Selector {
    /// Filters the tables to these rows, and scrolls them into view.
    pub fn select(&self, selection: Selection) {
        self.selection.replace(Some(Rc::new(selection)));
        self.changed.emit();
    }

    pub fn clear(&self) {
        if self.selection.take().is_some() {
            self.changed.emit();
        }
    }

    pub fn selection(&self) -> Option<Rc<Selection>> {
        self.selection.borrow().clone()
    }
}

/// A selector that lasts as long as the component.
#[hook]
pub fn use_selector() -> Selector {
    Selector::clone(&use_memo((), |()| Selector::default()))
}
