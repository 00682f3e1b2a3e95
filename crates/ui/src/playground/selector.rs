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
    chosen: Rc<RefCell<Chosen>>,
    pub changed: Signal,
}

#[derive(Clone, Default)]
pub struct Chosen {
    pub rows: Option<Rc<Selection>>,
    /// What the table of keys is filtered to. Picking a key there leaves it alone, so that the next can be picked.
    pub keys: Option<Rc<Selection>>,
    /// It counts the choices, so that making the same one again scrolls to its rows again.
    pub number: u32,
}

impl PartialEq for Selector {
    fn eq(&self, other: &Self) -> bool {
        self.changed == other.changed
    }
}

impl Selector {
    /// Filters the tables to these rows, and scrolls them into view.
    pub fn select(&self, selection: Selection) {
        let selection = Some(Rc::new(selection));
        self.choose(selection.clone(), selection);
    }

    /// For a key that is picked among the keys. Picking it again takes that back.
    pub fn pick(&self, key: Vec<Option<String>>) {
        let Chosen { rows, keys, .. } = self.chosen();
        let picked = Some(Rc::new(Selection::Keys(vec![key])));
        self.choose(if rows == picked { keys.clone() } else { picked }, keys);
    }

    pub fn clear(&self) {
        self.choose(None, None);
    }

    /// Clears it within a render, which is about to show that anyway.
    pub(super) fn forget(&self) {
        let mut chosen = self.chosen.borrow_mut();
        *chosen = Chosen { number: chosen.number, ..Chosen::default() };
    }

    pub(super) fn chosen(&self) -> Chosen {
        self.chosen.borrow().clone()
    }

    /// A count that leads to its rows, and back from them.
    pub(super) fn button(&self, selection: Selection, text: String) -> Html {
        let is_chosen = self.chosen().rows.as_deref() == Some(&selection);
        let selector = self.clone();
        let onclick = move |_| if is_chosen { selector.clear() } else { selector.select(selection.clone()) };
        html! {
            <button class="count" title="Show these rows" aria-pressed={is_chosen.to_string()} {onclick}>
                { text }
            </button>
        }
    }

    fn choose(&self, rows: Option<Rc<Selection>>, keys: Option<Rc<Selection>>) {
        self.chosen.replace_with(|before| Chosen { rows, keys, number: before.number + 1 });
        self.changed.emit();
    }
}

impl Chosen {
    pub fn is_key(&self, key: &[Option<String>]) -> bool {
        matches!(self.rows.as_deref(), Some(Selection::Keys(keys)) if keys.len() == 1 && keys[0] == key)
    }
}

/// A selector that lasts as long as the component.
#[hook]
pub fn use_selector() -> Selector {
    Selector::clone(&use_memo((), |()| Selector::default()))
}
