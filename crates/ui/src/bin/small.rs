//! The wasm module of an element that shows only the playground.

use joinlens_ui::element::{Lens, LensHost};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = createLens)]
pub fn create_lens(host: LensHost) -> Lens {
    Lens::new(host, None)
}

fn main() {}
