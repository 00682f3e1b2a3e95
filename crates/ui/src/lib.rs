//! Draws and dispatches. Components work in a shadow root under a strict CSP: only [`site`] touches the
//! document, the URL or storage.

pub mod client;
pub mod playground;
pub mod site;
pub mod store;
pub mod view;
pub mod widgets;
pub mod words;
