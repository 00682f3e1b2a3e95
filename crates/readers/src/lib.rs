//! Turns the files that need a heavy library into UTF-8 CSV, which `joinlens-files` then reads like any other.
//! Parquet has types of its own, and goes straight into columns.
//!
//! It is a wasm module of its own. Most visitors never fetch it, and a damaged file that crashes one of its libraries
//! takes no table with it.

mod archive;
mod file;
mod folder;
mod opened;
mod parquet;
mod text;
mod workbook;

use std::io::Read;

use joinlens_core::{Code, Error, Result};
use joinlens_files::{Conversion, ImportOptions, MAX_BYTES};

pub use archive::{Unpacked, unpack};
pub use file::{File, Stored};
pub use opened::Opened;
use text::Text;

const MAX_UNPACKED_BYTES: u64 = 1 << 30;

/// A file as UTF-8 CSV. It is an iterator over the chunks of the text, most of which are made as they are asked for.
pub struct Converted {
    pub conversion: Conversion,
    /// About how many bytes the chunks hold, and never more than `CsvReader` takes.
    pub size: u64,
    chunks: Box<dyn Iterator<Item = Result<String>>>,
}

impl Converted {
    fn new(conversion: Conversion, size: u64, chunks: impl Iterator<Item = Result<String>> + 'static) -> Self {
        Self { conversion, size: size.min(MAX_BYTES), chunks: Box::new(chunks) }
    }

    fn whole((text, conversion): (String, Conversion)) -> Self {
        Self::new(conversion, text.len() as u64, [Ok(text)].into_iter())
    }
}

impl Iterator for Converted {
    type Item = Result<String>;

    fn next(&mut self) -> Option<Result<String>> {
        self.chunks.next()
    }
}

/// Converts one file that [`unpack`] gave, unless it is Parquet.
pub fn convert(file: File, options: &ImportOptions) -> Result<Converted> {
    let bytes = || {
        let mut bytes = Vec::new();
        file.stored()?.read_to_end(&mut bytes).map_err(|error| damaged("file", error))?;
        Ok(bytes)
    };
    match file.head()?[..] {
        [b'P', b'K', 3, 4, ..] => workbook::convert(&bytes()?, options.sheet.as_deref()).map(Converted::whole),
        [b'P', b'A', b'R', b'E', ..] => Err(refusal("The Parquet file is encrypted.")),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => Err(refusal(
            "This is an encrypted workbook, or one in the old .xls format. Save it as .xlsx with no password.",
        )),
        _ => convert_text(Text::open(file, options)?),
    }
}

fn convert_text(text: Text) -> Result<Converted> {
    let start = text.chunks().next().transpose()?.unwrap_or_default();
    if start.chars().take(1024).any(|character| character.is_ascii_control() && !character.is_ascii_whitespace()) {
        return Err(refusal(
            "This is a binary file, or UTF-16 with no byte order mark. JoinLens reads CSV, TSV, xlsx and Parquet.",
        ));
    }
    let conversion = Conversion {
        encoding: Some(text.encoding.name().to_owned()),
        offers: text.offer.iter().cloned().collect(),
        ..Conversion::default()
    };
    Ok(Converted::new(conversion, text.size, text.chunks()))
}

fn refusal(message: impl Into<String>) -> Error {
    Error::new(Code::Unsupported, message)
}

fn damaged(what: &str, cause: impl std::fmt::Display) -> Error {
    Error::new(Code::FileDamaged, format!("The {what} is damaged or truncated ({cause})."))
}

fn check_unpacked(bytes: u64) -> Result<()> {
    if bytes <= MAX_UNPACKED_BYTES {
        Ok(())
    } else {
        Err(Error::new(Code::LimitExceeded, "The file unpacks to more than 1 GiB, which is the limit."))
    }
}
