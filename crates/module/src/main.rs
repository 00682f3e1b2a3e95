//! The full engine as a wasm module. It does nothing until it is asked.

pub use joinlens_engine::bindings::*;

fn main() {}
