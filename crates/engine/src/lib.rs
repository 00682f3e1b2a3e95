//! Converts and forwards: requests in, answers out, and no join logic of its own.
//!
//! [`api`] serves the JS API, whose tables are loaded by name. [`page`] serves the playground, which sends its
//! scenario with every request. Both count through one [`joiner::Joiner`].

pub mod api;
#[cfg(feature = "full")]
pub mod bindings;
#[cfg(feature = "full")]
pub mod code;
#[cfg(feature = "full")]
pub mod drawing;
#[cfg(feature = "full")]
pub mod findings;
mod joiner;
#[cfg(feature = "full")]
pub mod lab;
pub mod page;
mod preparer;
