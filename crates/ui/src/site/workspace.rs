//! Which document is on show, on which screen and under which address.
//!
//! Two things drive it. An address that changes is [followed](Workspace::follow_address), which may open another
//! document. A store that changes is saved, and the address is then made to say what a reload should bring back.

use std::cell::{OnceCell, RefCell};
use std::rc::{Rc, Weak};

use joinlens_core::{Code, Error, JoinType, Result};
use joinlens_document::{Action, Document, Edit, VersionLine};
use joinlens_profile::Profile;
use yew::Callback;

use super::address::{self, Route, Screen};
use super::drafts::{Draft, Drafts, FIXED, Home, Opening};
use super::examples::{EXAMPLES, LabExample};
use super::saving::Saving;
use crate::client::{Client, unique_id};
use crate::services::{Shell, View};
use crate::signal::{Signal, Subscription};
use crate::store::Store;

/// The lab's route for the user's own document, however few its tables.
pub const OWN: &str = "own";
/// The lab's route, and fixed place, for the statistics from profiles.
pub const PROFILE: &str = "profile";
const FILE_NOT_KEPT: &str = "This browser's storage is full or blocked, so it has not kept your file. It works now, \
    but must be opened again after a reload.";

pub struct Workspace {
    pub store: Store,
    pub client: Rc<Client>,
    pub drafts: RefCell<Drafts>,
    pub saving: Saving,
    /// For all that the shell draws, apart from the document.
    pub changed: Signal,
    stored: Signal,
    state: RefCell<State>,
    on_store: OnceCell<(Subscription, Callback<()>)>,
}

struct State {
    screen: Screen,
    /// The address as it was last followed or set.
    fragment: String,
    /// The last document on show that has rows and is none of the lab's own.
    own: Option<Opening>,
    notice: Option<String>,
    dropped_profile: Option<Rc<str>>,
}

impl PartialEq for Workspace {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

fn new_line() -> VersionLine {
    VersionLine { id: unique_id().into(), branch: 0 }
}

/// The name of a fixed place, if that is where a document lives.
fn fixed_place(home: &Home) -> Option<&str> {
    home.id.as_deref()?.strip_prefix(FIXED)
}

impl Workspace {
    pub fn start(client: Rc<Client>) -> Rc<Self> {
        let state = State {
            screen: Screen::Playground,
            fragment: String::new(),
            own: None,
            notice: None,
            dropped_profile: None,
        };
        let workspace = Rc::new(Self {
            store: Store::new("".into(), Document::opening().into()),
            client,
            drafts: RefCell::default(),
            saving: Saving::default(),
            changed: Signal::default(),
            stored: Signal::default(),
            state: RefCell::new(state),
            on_store: OnceCell::new(),
        });
        let with = |act: fn(&Self)| {
            let weak: Weak<Self> = Rc::downgrade(&workspace);
            move || weak.upgrade().map_or((), |workspace| act(&workspace))
        };
        let warn = with(|workspace| workspace.tell(Some(FILE_NOT_KEPT.to_owned())));
        let _ = workspace
            .on_store
            .set((workspace.store.changed.subscribe(with(Self::save)), Callback::from(move |()| warn())));
        workspace.follow_address();
        workspace
    }

    pub fn screen(&self) -> Screen {
        self.state.borrow().screen.clone()
    }

    pub fn notice(&self) -> Option<String> {
        self.state.borrow().notice.clone()
    }

    pub fn dropped_profile(&self) -> Option<Rc<str>> {
        self.state.borrow().dropped_profile.clone()
    }

    /// The document on show, as it was last saved. There is none before the first address has been followed.
    pub fn current(&self) -> Option<Opening> {
        self.drafts.borrow().get(self.store.history().line()).cloned()
    }

    /// What the lab's address says after `order/` for the document on show.
    pub fn lab_route(&self) -> String {
        let current = self.current();
        match current.as_ref().and_then(|current| fixed_place(&current.home)) {
            Some(place) => LabExample::at_place(place).map_or(place, |example| example.name).to_owned(),
            None => OWN.to_owned(),
        }
    }

    pub fn tell(&self, notice: Option<String>) {
        self.state.borrow_mut().notice = notice;
        self.changed.emit();
    }

    pub fn show_profile(&self, text: Rc<str>) {
        self.state.borrow_mut().dropped_profile = Some(text);
        address::go("profile");
        self.changed.emit();
    }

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

    /// Opens a document from Your work, on the screen that fits it.
    pub fn open_saved(&self, opening: Opening) {
        self.state.borrow_mut().screen = Screen::fitting(&opening.document);
        self.show(opening);
        self.changed.emit();
    }

    /// The lab's example as it comes. Its edited form goes to Your work.
    pub fn reset(&self, example: &LabExample) {
        self.drafts.borrow_mut().shelve(&example.id());
        self.show(self.at_fixed_place(example));
    }

    /// Adds a profile to the statistics from earlier ones, whose last version goes to Your work.
    pub fn estimate(&self, profile: &Profile, how: JoinType) {
        let id = format!("{FIXED}{PROFILE}");
        let known = Draft::read(&id).and_then(|draft| draft.opening().ok()).map(|opening| opening.document);
        match crate::profile::estimated(profile, how, known.as_deref()) {
            Ok(document) => {
                if known.as_deref() != Some(&document) {
                    self.drafts.borrow_mut().shelve(&id);
                }
                let home =
                    Draft::read(&id).and_then(|draft| draft.opening().ok()).map_or(Home::reserved(&id), |own| own.home);
                self.open_at_once(Opening { document: document.into(), home }, Screen::Lab);
            }
            Err(error) => self.tell(Some(error.message)),
        }
    }

    /// Saves a document that no address brings back, and goes to it.
    pub fn open_at_once(&self, opening: Opening, screen: Screen) {
        let line = new_line();
        let document = opening.document.clone();
        self.drafts.borrow_mut().keep(line.clone(), opening);
        // The entry of the screen that is left stays for Back, and saving then corrects the new one.
        address::push("");
        self.state.borrow_mut().screen = screen;
        self.store.dispatch(Action::Open { id: line.id, document });
        self.changed.emit();
    }

    /// In the lab, tabs follow each other. In the playground, each keeps its own version.
    pub fn heed_other_tabs(&self) {
        let line = self.store.history().line().clone();
        if self.screen() == Screen::Lab {
            let newer = self.drafts.borrow_mut().catch_up(&line);
            if let Some(document) = newer {
                self.store.dispatch(Action::Type(Edit::Become(document)));
            }
        } else {
            self.drafts.borrow_mut().step_aside(&line);
        }
        self.stored.emit();
    }

    fn show(&self, opening: Opening) {
        let is_first = self.current().is_none();
        let line = new_line();
        let id = line.id.clone();
        let document = opening.document.clone();
        self.drafts.borrow_mut().track(line, opening);
        self.store.dispatch(if is_first { Action::Restart { id, document } } else { Action::Open { id, document } });
    }

    /// Runs within each dispatch, before anything is drawn.
    fn save(&self) {
        let document = self.store.document();
        let was_refused = self.drafts.borrow().has_refused();
        self.drafts.borrow_mut().save(self.store.history().line(), &document);
        let Some(current) = self.current() else { return };
        if let Some((_, onrefused)) = self.on_store.get() {
            self.saving.keep_files(&document, &self.client, onrefused);
        }
        if current.home.is_saved() && (document.holds_work() || !document.file_ids().is_empty()) {
            self.saving.protect();
        }
        if !document.is_estimated() && fixed_place(&current.home).is_none() {
            self.state.borrow_mut().own = Some(current);
        }
        self.update_address();
        if was_refused != self.drafts.borrow().has_refused() {
            self.changed.emit();
        }
    }

    fn update_address(&self) {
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
            (Screen::Lab, None) => self.lab_address(&now, &document),
        };
        if wanted != now {
            address::replace(&wanted);
        }
        self.state.borrow_mut().fragment = wanted;
    }

    /// The plain `#/order` stays wherever it leads to the document on show.
    fn lab_address(&self, now: &str, document: &Document) -> String {
        let route = self.lab_route();
        let is_plain = Route::of(now) == Route::Lab(String::new());
        let fits = Screen::fitting(document) == Screen::Lab;
        match route.as_str() {
            OWN if document.is_estimated() => "#/order".to_owned(),
            name if is_plain && fits && (name == OWN || name == LabExample::ALL[0].name) => now.to_owned(),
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
    fn at_fixed_place(&self, example: &LabExample) -> Opening {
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

impl Shell for Workspace {
    fn read(&self, key: &str) -> Option<String> {
        self.saving.read(key)
    }

    fn write(&self, key: &str, value: &str) -> bool {
        let is_stored = self.saving.write(key, value);
        self.stored.emit();
        is_stored
    }

    fn stored(&self) -> &Signal {
        &self.stored
    }

    fn go(&self, route: &str) {
        address::go(route);
    }

    fn open(&self, document: Rc<Document>, view: View) {
        let screen = if view == View::Lab { Screen::Lab } else { Screen::Playground };
        self.open_at_once(Opening { document, home: Home::default() }, screen);
    }
}
