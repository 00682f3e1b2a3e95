//! A file that is open in the readers' wasm module, which this one calls through JavaScript.

use joinlens_core::{Code, Error, Page, Result};
use joinlens_files::{Part, Source};
use wasm_bindgen::prelude::*;

use crate::dispatch::from_json;

type JsResult<T> = std::result::Result<T, JsValue>;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "import('../../www/js/readers.js').OpenedFile")]
    pub type OpenedFile;
    #[wasm_bindgen(method, catch)]
    fn paths(this: &OpenedFile) -> JsResult<Vec<String>>;
    #[wasm_bindgen(method, catch)]
    fn open(this: &OpenedFile, part: usize) -> JsResult<String>;
    #[wasm_bindgen(method, catch)]
    fn text(this: &OpenedFile) -> JsResult<Option<Vec<u8>>>;
    #[wasm_bindgen(method, catch)]
    fn page(this: &OpenedFile, part: usize, column: usize, row: usize) -> JsResult<Vec<u8>>;
    #[wasm_bindgen(method)]
    fn close(this: &OpenedFile);
}

/// Closes the file when the last of its columns is dropped.
pub struct Readers(pub OpenedFile);

impl Source for Readers {
    fn paths(&mut self) -> Result<Vec<String>> {
        self.0.paths().map_err(failure)
    }

    fn open(&mut self, part: usize) -> Result<Part> {
        from_json(&self.0.open(part).map_err(failure)?)
    }

    fn text(&mut self) -> Result<Option<Vec<u8>>> {
        self.0.text().map_err(failure)
    }

    fn page(&mut self, part: usize, column: usize, row: usize) -> Result<Page> {
        Page::from_bytes(&self.0.page(part, column, row).map_err(failure)?)
    }
}

impl Drop for Readers {
    fn drop(&mut self) {
        self.0.close();
    }
}

fn failure(thrown: JsValue) -> Error {
    serde_wasm_bindgen::from_value(thrown).unwrap_or_else(|error| Error::new(Code::FileUnreadable, error.to_string()))
}
