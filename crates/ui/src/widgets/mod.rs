//! Small parts that know nothing of joins.

mod clipboard;
mod columns;
pub mod fields;
mod name_input;
mod notice;
mod save;
mod scroller;
mod select;
mod text;
pub mod toolbar;

pub use clipboard::{copy, pasted_text, read_clipboard, try_copy};
pub use columns::{COLUMN_PIXELS, ColumnWindow};
pub use name_input::NameInput;
pub use notice::{Notice, ProgressBar};
pub use save::save_file;
pub use scroller::{RowWindow, Scroller};
pub use select::Select;
pub use text::cell_text;
use yew::prelude::*;

/// A 16 × 16 line drawing that says nothing to screen readers.
pub fn icon(path: &'static str) -> Html {
    html! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d={path} /></svg> }
}

pub const CLOSE_ICON: &str = "M4 4l8 8M12 4l-8 8";
