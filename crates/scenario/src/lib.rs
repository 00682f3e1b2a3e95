//! The scenario: the one value that users edit, undo, save and share.
//!
//! Users store it, so its JSON form is a promise. `docs/formats.md` describes it.

mod edit;
mod history;
mod link;
mod scenario;
mod sheet;
mod sheet_edit;
mod stored;

pub use edit::Edit;
pub use history::{Action, History};
pub use link::{Link, is_link};
pub use scenario::{JoinStep, Language, Scenario, Step};
pub use sheet::{Cell, FileRef, Row, Run, Sheet, SheetColumn};
pub use sheet_edit::{Block, SheetEdit};
