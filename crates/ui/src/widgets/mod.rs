//! Small parts that know nothing of joins.

mod clipboard;
mod name_input;
mod notice;
mod scroller;
mod select;
mod text;

use std::task::{Context, Waker};

pub use clipboard::copy;
pub use name_input::NameInput;
pub use notice::{Notice, ProgressBar};
pub use scroller::{RowWindow, Scroller};
pub use select::Select;
pub use text::cell_text;
use yew::prelude::*;

/// A 16 × 16 line drawing that says nothing to screen readers.
pub fn icon(path: &'static str) -> Html {
    html! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d={path} /></svg> }
}

/// Draws pending changes and runs their effects now. After a slow render Yew would first let waiting keys through,
/// and they would go to whatever had the focus before.
pub fn render_now() {
    let _ = std::pin::pin!(yew::scheduler::flush()).poll(&mut Context::from_waker(Waker::noop()));
}

pub const CLOSE_ICON: &str = "M4 4l8 8M12 4l-8 8";
