use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use joinlens_core::{Code, Error, Result};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use crate::stored::too_new;
use crate::{Scenario, Sheet};

const ROUTE: &str = "#/s/";
const ENCODING: &str = "1";
/// Chat and mail programs cut links, so ours stay short.
const MAX_WRITTEN: usize = 16_000;
const MAX_READ: usize = 1 << 20;
const MAX_JSON: usize = 4 << 20;

/// A scenario as a URL fragment, which browsers never send to a server.
#[derive(Debug, Clone, PartialEq)]
pub struct Link {
    /// From the `#` on.
    pub fragment: String,
    /// The tables that were too large: the link holds their columns and no rows.
    pub left_out: Vec<String>,
}

/// Whether a URL fragment claims to hold a scenario.
pub fn is_link(fragment: &str) -> bool {
    fragment.starts_with(ROUTE)
}

impl Scenario {
    /// A link to the two tables on show. Others stay out of it: nobody expects to share what they can't see.
    pub fn to_link(&self) -> Result<Link> {
        let mut shared = self.clone();
        shared.tables.retain(|sheet| sheet.name == self.from || sheet.name == self.join().table);
        shared.tables.iter_mut().filter(|sheet| sheet.file.is_some()).for_each(leave_rows_out);
        shared.tables.iter_mut().for_each(|sheet| Rc::make_mut(sheet).source = None);
        loop {
            let json = shared.to_json();
            if json.len() <= MAX_JSON {
                let payload = URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(json.as_bytes(), 9));
                if payload.len() <= MAX_WRITTEN {
                    let left_out = shared.tables.iter().filter(|sheet| sheet.left_out.is_some());
                    let left_out = left_out.map(|sheet| sheet.name.clone()).collect();
                    return Ok(Link { fragment: format!("{ROUTE}{ENCODING}/{payload}"), left_out });
                }
            }
            let with_rows = shared.tables.iter_mut().filter(|sheet| !sheet.rows.is_empty());
            let largest = with_rows.max_by_key(|sheet| serde_json::to_string(&sheet.rows).map_or(0, |json| json.len()));
            leave_rows_out(largest.ok_or(Error::new(
                Code::LimitExceeded,
                "Even with no rows, the code and the column names are too long for a link.",
            ))?);
        }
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

fn leave_rows_out(sheet: &mut Rc<Sheet>) {
    let sheet = Rc::make_mut(sheet);
    sheet.left_out = Some(sheet.row_count());
    sheet.rows.clear();
    sheet.file = None;
    sheet.columns.iter_mut().for_each(|column| column.file_column = None);
}
