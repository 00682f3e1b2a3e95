//! The document: the one value that users edit, undo, save and share.
//!
//! The playground, the order lab, a lesson's step, an element and a link are views of one. Users store it, so its JSON
//! form is a promise; `docs/formats.md` describes it.

mod document;
mod edit;
mod history;
mod left_out;
mod link;
mod opening;
mod sheet;
mod sheet_edit;
mod stored;

pub use document::{Document, Total};
pub use edit::Edit;
pub use history::{Action, History, VersionLine};
pub use left_out::Original;
pub use link::{Link, is_link};
pub use sheet::{Cell, FileRef, Row, Run, Sheet, SheetColumn, Source};
pub use sheet_edit::{Block, SheetEdit};
