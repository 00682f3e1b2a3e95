use std::rc::Rc;

use joinlens_core::{Code, Error};
use joinlens_query::Language;

use crate::{Document, Edit, SheetEdit};

const MAX_UNDO: usize = 500;

/// Everything that can happen to a [`History`].
#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    /// Edits that are made, and undone, together.
    Edit(Vec<Edit>),
    /// One keystroke, or one stop of a slider. Those that follow each other in one place are undone together.
    Type(Edit),
    /// An edit that only says the same in a better form, and so is nothing to undo.
    Amend(Edit),
    /// The edits that a file or a program gives, some time after they were asked for in this document.
    Late {
        id: Rc<str>,
        edits: Vec<Edit>,
    },
    /// Another document. Undo goes back to this one.
    Open {
        id: Rc<str>,
        document: Rc<Document>,
    },
    /// Another document, with nothing to undo.
    Restart {
        id: Rc<str>,
        document: Rc<Document>,
    },
    Undo,
    Redo,
    /// Changes nothing, and says why.
    Refuse(Error),
    DismissRefusal,
}

/// A document with its undo and redo.
#[derive(Debug, Clone, PartialEq)]
pub struct History {
    past: Vec<Version>,
    present: Version,
    future: Vec<Version>,
    typing_in: Option<Place>,
    refusal: Option<Error>,
    branches: u32,
}

/// The versions that are saved in one place, each over the one before.
#[derive(Debug, Clone, PartialEq)]
pub struct VersionLine {
    /// Of the document, for as long as it is open.
    pub id: Rc<str>,
    /// An edit that throws work away starts a new branch, so that the version before it stays saved.
    pub branch: u32,
}

#[derive(Debug, Clone, PartialEq)]
struct Version {
    line: VersionLine,
    document: Rc<Document>,
    is_edited: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Place {
    Cell { input: usize, row: u32, column: usize },
    ColumnName { input: usize, column: usize },
    TableName(usize),
    Size(usize),
    KeyStatistics { join: usize, key: usize },
    Code(Language),
    Name,
    Note,
    AnotherTab,
}

impl Version {
    fn opened(id: Rc<str>, document: Rc<Document>) -> Self {
        Self { line: VersionLine { id, branch: 0 }, document, is_edited: false }
    }
}

impl History {
    pub fn new(id: Rc<str>, document: Rc<Document>) -> Self {
        let present = Version::opened(id, document);
        Self { past: Vec::new(), present, future: Vec::new(), typing_in: None, refusal: None, branches: 0 }
    }

    pub fn document(&self) -> &Rc<Document> {
        &self.present.document
    }

    pub fn line(&self) -> &VersionLine {
        &self.present.line
    }

    /// Whether the document has been edited since it was opened.
    pub fn is_edited(&self) -> bool {
        self.present.is_edited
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
        let last_refusal = self.refusal.take();
        match action {
            Action::Late { id, .. } if id != self.line().id => {
                let message = "That was not finished, because you went on to other tables. Do it again to use it here.";
                self.refusal = Some(Error::new(Code::Cancelled, message));
            }
            Action::Edit(edits) | Action::Late { edits, .. } => self.edit(&edits),
            Action::Type(edit) => self.type_in(edit, was_typing_in),
            Action::Amend(edit) => {
                if let Some(document) = self.changed(self.document().edited(&edit)) {
                    self.present.document = document;
                }
                // The user did not make it, so it neither ends their typing nor hides what they were told.
                self.typing_in = was_typing_in;
                self.refusal = self.refusal.take().or(last_refusal);
            }
            Action::Open { id, document } => self.advance(Version::opened(id, document)),
            Action::Restart { id, document } => *self = Self::new(id, document),
            Action::Undo => self.future.extend(self.past.pop().map(|to| std::mem::replace(&mut self.present, to))),
            Action::Redo => self.past.extend(self.future.pop().map(|to| std::mem::replace(&mut self.present, to))),
            Action::Refuse(error) => self.refusal = Some(error),
            Action::DismissRefusal => {}
        }
    }

    fn edit(&mut self, edits: &[Edit]) {
        let mut start = Document::clone(self.document());
        let loses_work = edits.iter().any(|edit| start.loses_work_to(edit));
        if loses_work {
            start.forget_modifications();
        }
        let edited = edits.iter().try_fold(start, |document, edit| document.edited(edit));
        let Some(document) = self.changed(edited) else { return };
        let mut line = self.line().clone();
        if loses_work {
            self.branches += 1;
            line.branch = self.branches;
        }
        self.advance(Version { line, document, is_edited: true });
    }

    fn type_in(&mut self, edit: Edit, was_typing_in: Option<Place>) {
        let place = Place::of(&edit);
        let continues = place.is_some() && place == was_typing_in;
        let Some(document) = self.changed(self.document().edited(&edit)) else {
            self.typing_in = place.filter(|_| continues);
            return;
        };
        let next = Version { line: self.line().clone(), document, is_edited: true };
        if continues {
            self.present = next;
        } else {
            self.advance(next);
        }
        self.typing_in = place;
    }

    /// The outcome of an edit, unless it was refused or changed nothing.
    fn changed(&mut self, edited: Result<Document, Error>) -> Option<Rc<Document>> {
        match edited {
            Ok(document) => (document != **self.document()).then(|| Rc::new(document)),
            Err(error) => {
                self.refusal = Some(error);
                None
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

impl Place {
    fn of(edit: &Edit) -> Option<Self> {
        match *edit {
            Edit::Sheet(input, SheetEdit::SetCell { row, column, .. }) => Some(Self::Cell { input, row, column }),
            Edit::Sheet(input, SheetEdit::RenameColumn(column, _)) => Some(Self::ColumnName { input, column }),
            Edit::RenameTable(input, _) => Some(Self::TableName(input)),
            Edit::SetSize(input, _) => Some(Self::Size(input)),
            Edit::SetKeyStatistics { join, key, .. } => Some(Self::KeyStatistics { join, key }),
            Edit::SetCode(language, _) => Some(Self::Code(language)),
            Edit::SetName(_) => Some(Self::Name),
            Edit::SetNote(_) => Some(Self::Note),
            Edit::Become(_) => Some(Self::AnotherTab),
            _ => None,
        }
    }
}
