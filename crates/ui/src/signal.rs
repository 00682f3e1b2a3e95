//! Tells listeners that state which is kept outside Yew has changed.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use yew::prelude::*;

#[derive(Clone, Default)]
pub struct Signal(Rc<RefCell<Vec<Listener>>>);

type Listener = Weak<dyn Fn()>;

/// Its listener is called for as long as this is kept.
pub struct Subscription {
    _listener: Rc<dyn Fn()>,
}

impl PartialEq for Signal {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Signal {
    pub fn subscribe(&self, listener: impl Fn() + 'static) -> Subscription {
        let listener: Rc<dyn Fn()> = Rc::new(listener);
        self.0.borrow_mut().push(Rc::downgrade(&listener));
        Subscription { _listener: listener }
    }

    /// Calls the listeners in the order in which they subscribed. They may emit again.
    pub fn emit(&self) {
        self.0.borrow_mut().retain(|listener| listener.strong_count() > 0);
        let listeners = self.0.borrow().clone();
        for listener in listeners.iter().filter_map(Weak::upgrade) {
            listener();
        }
    }
}

/// Draws the component again at each signal. It subscribes while it renders, so it misses none before its effects run.
#[hook]
pub fn use_signal(signal: &Signal) {
    let redraw = use_force_update();
    use_memo(signal.clone(), move |signal| signal.subscribe(move || redraw.force_update()));
}
