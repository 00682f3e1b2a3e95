//! A document as one file, with the files that its tables were opened from.
//!
//! ```text
//! JoinLens 1 <bytes of the JSON>\n   {"document": …, "files": [[id, bytes], …]}   each file's bytes in turn
//! ```
//!
//! The browser joins and slices Blobs without reading them, so a large file never passes through this page's memory.

use joinlens_core::{Code, Error, Result};
use joinlens_document::Document;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

use crate::client::{Client, json};

pub const EXTENSION: &str = ".joinlens";
const START: &str = "JoinLens 1 ";
/// More than the first line has.
const FIRST_BYTES: f64 = 40.0;
const MAX_JSON_BYTES: f64 = 200e6;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents<D> {
    document: D,
    files: Vec<(String, u64)>,
}

pub async fn write(document: &Document, client: &Client) -> Result<Blob> {
    let parts = js_sys::Array::new();
    let mut files = Vec::new();
    for sheet in document.tables() {
        let Some(id) = sheet.file_id() else { continue };
        let blob = match client.blob(id, &sheet.name).await {
            // A small file's rows are in the document itself.
            Err(_) if sheet.file.is_none() => continue,
            blob => blob?,
        };
        files.push((id.to_owned(), blob.size() as u64));
        parts.push(&blob);
    }
    let contents = json(&Contents { document, files });
    parts.unshift(&format!("{START}{}\n{contents}", contents.len()).into());
    Blob::new_with_blob_sequence(&parts)
        .map_err(|_| Error::new(Code::LimitExceeded, "The browser has no room for the file."))
}

/// The client is given the document's files.
pub async fn read(archive: &Blob, client: &Client) -> Result<Document> {
    let first = text(archive, 0.0, FIRST_BYTES.min(archive.size())).await?;
    let line = first.split_once('\n').map(|(line, _)| line).ok_or_else(damaged)?;
    let Some(length) = line.strip_prefix(START) else {
        let is_newer = line.starts_with("JoinLens ");
        return Err(if is_newer {
            Error::new(Code::Unsupported, "It was made by a newer JoinLens.")
        } else {
            damaged()
        });
    };
    let length =
        length.parse::<u32>().ok().map(f64::from).filter(|&length| length <= MAX_JSON_BYTES).ok_or_else(damaged)?;
    let start = line.len() as f64 + 1.0;
    let contents = text(archive, start, start + length).await?;
    let contents: Contents<&RawValue> = serde_json::from_str(&contents).map_err(|_| damaged())?;
    let document = Document::from_json(contents.document.get().as_bytes())?;

    let mut next = start + length;
    if contents.files.iter().fold(next, |end, &(_, bytes)| end + bytes as f64) != archive.size() {
        return Err(damaged());
    }
    for (id, bytes) in contents.files {
        client.hold(&id, &slice(archive, next, next + bytes as f64)?);
        next += bytes as f64;
    }
    Ok(document)
}

fn slice(blob: &Blob, start: f64, end: f64) -> Result<Blob> {
    blob.slice_with_f64_and_f64(start, end).map_err(|_| damaged())
}

async fn text(blob: &Blob, start: f64, end: f64) -> Result<String> {
    JsFuture::from(slice(blob, start, end)?.text()).await.ok().and_then(|text| text.as_string()).ok_or_else(damaged)
}

fn damaged() -> Error {
    Error::new(Code::FileDamaged, "It is not a JoinLens document, or it was cut short or changed.")
}
