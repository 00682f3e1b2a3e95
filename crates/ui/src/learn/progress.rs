//! A learner's progress. It is read afresh for each use, because another tab may have written since.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use joinlens_lesson::{Progress, StepProgress};
use joinlens_query::Language;

use crate::client::{json, parsed};
use crate::services::Shell;

/// `None` if what is stored cannot be read, and so must not be overwritten.
pub fn stored_progress(shell: &dyn Shell, lesson: &str) -> Option<Progress> {
    let stored = shell.read(&format!("lesson.{lesson}"));
    stored.map_or(Some(Progress::default()), |json| parsed(&json).ok().filter(Progress::is_readable))
}

/// The progress in one lesson.
pub struct Record {
    shell: Rc<dyn Shell>,
    lesson: String,
    /// In place of stored progress that cannot be read.
    fallback: RefCell<Progress>,
    pub is_saved: Cell<bool>,
}

/// One step of it.
#[derive(Clone)]
pub struct StepRecord {
    pub record: Rc<Record>,
    /// Counted from 0.
    pub step: usize,
}

impl PartialEq for StepRecord {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.record, &other.record) && self.step == other.step
    }
}

impl Record {
    pub fn new(shell: Rc<dyn Shell>, lesson: &str) -> Self {
        Self { shell, lesson: lesson.to_owned(), fallback: RefCell::default(), is_saved: Cell::new(true) }
    }

    pub fn progress(&self) -> Progress {
        stored_progress(&*self.shell, &self.lesson).unwrap_or_else(|| self.fallback.borrow().clone())
    }
}

impl StepRecord {
    /// Its part of the keys in storage.
    pub fn name(&self) -> String {
        format!("{}.{}", self.record.lesson, self.step + 1)
    }

    pub fn get(&self) -> StepProgress {
        self.record.progress().step(self.step)
    }

    pub fn update(&self, change: impl FnOnce(&mut StepProgress)) {
        let Record { shell, lesson, fallback, is_saved } = &*self.record;
        let mut progress = self.record.progress();
        change(progress.step_mut(self.step));
        if stored_progress(&**shell, lesson).is_some() {
            is_saved.set(shell.write(&format!("lesson.{lesson}"), &json(&progress)));
        } else {
            is_saved.set(false);
            fallback.replace(progress);
            shell.stored().emit();
        }
    }

    pub fn draft(&self, language: Language) -> Option<Rc<str>> {
        self.get().drafts.get(language).clone()
    }

    pub fn set_draft(&self, language: Language, text: Option<Rc<str>>) {
        self.update(|progress| *progress.drafts.get_mut(language) = text);
    }

    /// The learner's code that Reset, the solution or another tab replaced.
    pub fn earlier_draft(&self, language: Language) -> Option<Rc<str>> {
        self.record.shell.read(&self.earlier_key(language)).filter(|text| !text.is_empty()).map(Into::into)
    }

    pub fn set_earlier_draft(&self, language: Language, text: Option<&str>) {
        self.record.shell.write(&self.earlier_key(language), text.unwrap_or_default());
    }

    fn earlier_key(&self, language: Language) -> String {
        format!("replaced.{}.{}", self.name(), language.title().to_lowercase())
    }
}
