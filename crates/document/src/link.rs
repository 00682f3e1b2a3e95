use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use joinlens_core::{Code, Error, Result};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use crate::document::Programs;
use crate::stored::too_new;
use crate::{Document, Sheet};

const ROUTE: &str = "#/s/";
const ENCODING: &str = "1";
/// Chat and mail programs cut links, so ours stay short.
const MAX_WRITTEN: usize = 16_000;
const MAX_READ: usize = 1 << 20;
const MAX_JSON: usize = 4 << 20;

/// A document as a URL fragment, which browsers never send to a server.
#[derive(Debug, Clone, PartialEq)]
pub struct Link {
    /// From the `#` on.
    pub fragment: String,
    /// All that it holds. A table that was too large has its columns and no rows.
    pub document: Document,
}

/// Whether a URL fragment claims to hold a document.
pub fn is_link(fragment: &str) -> bool {
    fragment.starts_with(ROUTE)
}

impl Document {
    /// A link to the query and its tables. Others stay out of it: nobody expects to share what they can't see.
    pub fn to_link(&self, with_code: bool) -> Result<Link> {
        let mut shared = Self { tables: self.sheets_in(&self.query), aside: Vec::new(), ..self.clone() };
        shared.total = shared.total().cloned();
        if !with_code {
            shared.programs = Programs::default();
        }
        for sheet in shared.tables.iter_mut().filter(|sheet| sheet.file.is_some()) {
            Rc::make_mut(sheet).leave_rows_out();
        }
        loop {
            let document = shared.without_sources();
            let json = document.to_json();
            if json.len() <= MAX_JSON {
                let payload = URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(json.as_bytes(), 9));
                if payload.len() <= MAX_WRITTEN {
                    return Ok(Link { fragment: format!("{ROUTE}{ENCODING}/{payload}"), document });
                }
            }
            let with_rows = shared.tables.iter_mut().filter(|sheet| !sheet.rows.is_empty());
            let largest = with_rows.max_by_key(|sheet| serde_json::to_string(&sheet.rows).map_or(0, |json| json.len()));
            let message = "Even with no rows, the code, the note and the column names are too long for a link.";
            Rc::make_mut(largest.ok_or(Error::new(Code::LimitExceeded, message))?).leave_rows_out();
        }
    }

    /// A file's name, and what was skipped in it, are nobody else's business.
    fn without_sources(&self) -> Self {
        let bare = |sheet: &Rc<Sheet>| Rc::new(Sheet { source: None, modified: false, ..Sheet::clone(sheet) });
        Self { tables: self.tables.iter().map(bare).collect(), ..self.clone() }
    }

    pub fn from_link(fragment: &str) -> Result<Self> {
        let damaged =
            || Error::new(Code::DamagedLink, "The link is damaged; it may have been cut short when it was copied.");
        let oversized =
            || Error::new(Code::LimitExceeded, "The link is too large: it holds more than JoinLens ever writes.");
        if fragment.len() > MAX_READ {
            return Err(oversized());
        }
        let (encoding, payload) =
            fragment.strip_prefix(ROUTE).and_then(|rest| rest.split_once('/')).ok_or_else(damaged)?;
        if encoding != ENCODING {
            return Err(if encoding.parse::<u32>().is_ok() { too_new() } else { damaged() });
        }
        let compressed = URL_SAFE_NO_PAD.decode(payload).map_err(|_| damaged())?;
        let json = decompress_to_vec_zlib_with_limit(&compressed, MAX_JSON)
            .map_err(|error| if error.status == TINFLStatus::HasMoreOutput { oversized() } else { damaged() })?;
        Self::from_json(&json)
    }
}
