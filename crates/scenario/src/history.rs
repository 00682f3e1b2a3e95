use std::rc::Rc;

use joinlens_core::{Code, Error, Side};

use crate::{Edit, Language, Scenario, SheetEdit};

const MAX_UNDO: usize = 500;

/// Everything that can happen to a [`History`].
#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    /// Edits that are made, and undone, together.
    Edit(Vec<Edit>),
    /// One keystroke. Those that follow each other in one place are undone together.
    Type(Edit),
    /// The edits that a file gives, some time after it was dropped on this document.
    FileRead {
        document: Rc<str>,
        edits: Vec<Edit>,
    },
    /// Another document, under the name by which it is saved. Undo goes back to this one.
    Open {
        document: Rc<str>,
        scenario: Rc<Scenario>,
    },
    /// Another scenario, with nothing to undo.
    Restart(Rc<Scenario>),
    Undo,
    Redo,
    DismissRefusal,
}

/// A scenario with its undo and redo.
#[derive(Debug, Clone, PartialEq)]
pub struct History {
    past: Vec<Version>,
    present: Version,
    future: Vec<Version>,
    typing_in: Option<Place>,
    refusal: Option<Error>,
}

#[derive(Debug, Clone, PartialEq)]
struct Version {
    document: Rc<str>,
    scenario: Rc<Scenario>,
    edited: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Place {
    Cell(Side, usize, u32),
    ColumnName(Side, usize),
    TableName(Side),
    Code(Language),
}

impl History {
    pub fn new(document: Rc<str>, scenario: Rc<Scenario>) -> Self {
        let present = Version { document, scenario, edited: false };
        Self { past: Vec::new(), present, future: Vec::new(), typing_in: None, refusal: None }
    }

    pub fn scenario(&self) -> &Rc<Scenario> {
        &self.present.scenario
    }

    pub fn document(&self) -> &Rc<str> {
        &self.present.document
    }

    /// Whether the document has been edited since it was opened.
    pub fn is_edited(&self) -> bool {
        self.present.edited
    }

    /// Whether the last action was a keystroke.
    pub fn is_typing(&self) -> bool {
        self.typing_in.is_some()
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    /// Why the last action changed nothing, if it was refused.
    pub fn refusal(&self) -> Option<&Error> {
        self.refusal.as_ref()
    }

    /// The one reducer.
    pub fn apply(&mut self, action: Action) {
        let was_typing_in = self.typing_in.take();
        self.refusal = None;
        match action {
            Action::FileRead { document, .. } if document != *self.document() => {
                let message = "The file was not opened: you went on to other tables while it was being read.";
                self.refusal = Some(Error::new(Code::Cancelled, message));
            }
            Action::Edit(edits) | Action::FileRead { edits, .. } => drop(self.edit(&edits, false)),
            Action::Type(edit) => {
                let place = place_of(&edit);
                let continues = place.is_some() && place == was_typing_in;
                if self.edit(&[edit], continues) || continues {
                    self.typing_in = place;
                }
            }
            Action::Open { document, scenario } => self.advance(Version { document, scenario, edited: false }),
            Action::Restart(scenario) => *self = Self::new(self.document().clone(), scenario),
            Action::Undo => self.future.extend(self.past.pop().map(|to| std::mem::replace(&mut self.present, to))),
            Action::Redo => self.past.extend(self.future.pop().map(|to| std::mem::replace(&mut self.present, to))),
            Action::DismissRefusal => {}
        }
    }

    /// Returns whether anything changed.
    fn edit(&mut self, edits: &[Edit], continues: bool) -> bool {
        match edits.iter().try_fold(Scenario::clone(self.scenario()), |scenario, edit| scenario.edited(edit)) {
            Ok(scenario) if scenario != **self.scenario() => {
                let next = Version { document: self.document().clone(), scenario: Rc::new(scenario), edited: true };
                if continues {
                    self.present = next
                } else {
                    self.advance(next)
                }
                true
            }
            unchanged => {
                self.refusal = unchanged.err();
                false
            }
        }
    }

    fn advance(&mut self, next: Version) {
        if self.past.len() == MAX_UNDO {
            self.past.remove(0);
        }
        self.past.push(std::mem::replace(&mut self.present, next));
        self.future.clear();
    }
}

fn place_of(edit: &Edit) -> Option<Place> {
    match *edit {
        Edit::Sheet(side, SheetEdit::SetCell { row, column, .. }) => Some(Place::Cell(side, column, row)),
        Edit::Sheet(side, SheetEdit::RenameColumn(column, _)) => Some(Place::ColumnName(side, column)),
        Edit::RenameTable(side, _) => Some(Place::TableName(side)),
        Edit::SetCode(language, _) => Some(Place::Code(language)),
        _ => None,
    }
}
