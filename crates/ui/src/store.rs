use std::ops::Deref;
use std::rc::Rc;

use joinlens_scenario::{Action, History};
use yew::prelude::*;

/// The scenario's history, as Yew's reducer.
#[derive(PartialEq)]
pub struct Store(pub History);

impl Deref for Store {
    type Target = History;

    fn deref(&self) -> &History {
        &self.0
    }
}

impl Reducible for Store {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        let mut history = self.0.clone();
        history.apply(action);
        Rc::new(Self(history))
    }
}

/// Handles the undo and redo shortcuts, unless something nearer to the key already has.
pub fn handle_undo_keys(event: &KeyboardEvent, dispatch: &Callback<Action>) {
    if event.default_prevented() || event.alt_key() || !(event.ctrl_key() || event.meta_key()) {
        return;
    }
    let action = match event.key().as_str() {
        "z" | "Z" if !event.shift_key() => Action::Undo,
        "z" | "Z" | "y" | "Y" => Action::Redo,
        _ => return,
    };
    event.prevent_default();
    dispatch.emit(action);
}
