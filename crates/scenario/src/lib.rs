//! The scenario: the one value that users edit, undo, save and share.
//!
//! Users store it, so its JSON form is a promise. `docs/formats.md` describes it.

mod chain;
mod edit;
mod history;
mod link;
mod opening;
mod prepare;
mod scenario;
mod sheet;
mod sheet_edit;
mod stored;

pub use chain::{Analysed, Chain, Equality, Graph, KeyStatistics, MAX_TABLES, Member, Size, Switches, TableSet, Tie};
pub use edit::Edit;
pub use history::{Action, History};
pub use joinlens_core::{is_hidden, visible};
pub use link::{Link, is_link};
pub use prepare::{Change, Prepare};
pub use scenario::{Expect, JoinStep, Language, Scenario, Step};
pub use sheet::{Cell, FileRef, Row, Run, Sheet, SheetColumn, Source};
pub use sheet_edit::{Block, SheetEdit};
