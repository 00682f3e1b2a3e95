//! The readers' JavaScript face. `www/js/readers.ts` is its only caller.

use std::io::{self, Read, Seek, SeekFrom};

use joinlens_core::{Code, Error};
use joinlens_files::Source;
use joinlens_readers::File;
use wasm_bindgen::prelude::*;

/// A failure is thrown as JSON.
type JsResult<T> = Result<T, String>;

fn thrown(error: Error) -> String {
    serde_json::json!(error).to_string()
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "import('../../www/js/bytes.js').Bytes")]
    pub type Bytes;
    #[wasm_bindgen(method, getter)]
    fn size(this: &Bytes) -> f64;
    #[wasm_bindgen(method, catch, js_name = readInto)]
    fn read_into(this: &Bytes, target: &mut [u8], start: f64) -> Result<(), JsValue>;
}

struct Reader {
    bytes: Bytes,
    position: u64,
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = (self.bytes.size() as u64).saturating_sub(self.position).min(buffer.len() as u64);
        let read = self.bytes.read_into(&mut buffer[..length as usize], self.position as f64);
        read.map_err(|_| io::Error::other("it may have been moved or changed"))?;
        self.position += length;
        Ok(length as usize)
    }
}

impl Seek for Reader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        // `File` keeps its own positions.
        let SeekFrom::Start(position) = to else { return Err(io::ErrorKind::Unsupported.into()) };
        self.position = position;
        Ok(position)
    }
}

/// The methods of [`Source`], for the engine's module.
#[wasm_bindgen]
pub struct Opened(joinlens_readers::Opened);

#[wasm_bindgen]
impl Opened {
    /// The options are JSON.
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: Bytes, options: &str) -> JsResult<Self> {
        let invalid = |error: serde_json::Error| thrown(Error::new(Code::InvalidArgument, error.to_string()));
        let options = serde_json::from_str(options).map_err(invalid)?;
        let size = bytes.size() as u64;
        joinlens_readers::Opened::new(File::new(Reader { bytes, position: 0 }, size), options).map(Self).map_err(thrown)
    }

    pub fn paths(&mut self) -> JsResult<Vec<String>> {
        self.0.paths().map_err(thrown)
    }

    /// As JSON.
    pub fn open(&mut self, part: usize) -> JsResult<String> {
        Ok(serde_json::json!(self.0.open(part).map_err(thrown)?).to_string())
    }

    pub fn text(&mut self) -> JsResult<Option<Vec<u8>>> {
        self.0.text().map_err(thrown)
    }

    /// As flat bytes.
    pub fn page(&mut self, part: usize, column: usize, row: usize) -> JsResult<Vec<u8>> {
        Ok(self.0.page(part, column, row).map_err(thrown)?.to_bytes())
    }
}

fn main() {}
