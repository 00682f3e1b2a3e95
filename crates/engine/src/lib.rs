//! Requests in, answers out, and no join logic of its own.
//!
//! [`protocol`] is what the page asks, in JSON. With the feature `full`, `Engine` answers that and the JS API.

#[cfg(feature = "full")]
pub mod bindings;
#[cfg(feature = "full")]
mod dispatch;
#[cfg(feature = "full")]
mod export;
pub mod protocol;
#[cfg(feature = "full")]
mod readers;

#[cfg(feature = "full")]
pub use dispatch::Engine;
#[cfg(feature = "full")]
pub use export::Exporting;
