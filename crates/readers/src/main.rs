//! The readers' JavaScript face. `www/js/host.ts` is its only caller.

use joinlens_core::{Code, Error};
use joinlens_files::{Conversion, ImportOptions};
use joinlens_readers::Unpacked;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Converted {
    text: String,
    conversion: String,
}

#[wasm_bindgen]
impl Converted {
    /// The options, the conversion and a thrown error are all JSON.
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: Vec<u8>, options: &str) -> Result<Self, String> {
        let options =
            serde_json::from_str(options).map_err(|error| Error::new(Code::InvalidArgument, error.to_string()));
        match options.and_then(|options| convert(bytes, &options)) {
            Ok((text, conversion)) => Ok(Self { text, conversion: serde_json::json!(conversion).to_string() }),
            Err(error) => Err(serde_json::json!(error).to_string()),
        }
    }

    pub fn conversion(&self) -> String {
        self.conversion.clone()
    }

    pub fn size(&self) -> usize {
        self.text.len()
    }

    pub fn slice(&self, start: usize, end: usize) -> Vec<u8> {
        self.text.as_bytes().get(start..end.min(self.text.len())).unwrap_or_default().to_vec()
    }
}

fn convert(bytes: Vec<u8>, options: &ImportOptions) -> Result<(String, Conversion), Error> {
    let Unpacked::File(file) = joinlens_readers::unpack(bytes.into())? else {
        return Err(Error::new(Code::Unsupported, "The zip archive holds several files. Unpack it first."));
    };
    let converted = joinlens_readers::convert(file, options)?;
    let conversion = converted.conversion.clone();
    Ok((converted.collect::<Result<_, _>>()?, conversion))
}

fn main() {}
