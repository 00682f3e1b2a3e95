//! Turns the files that need a heavy library into UTF-8 CSV, which `joinlens-files` then reads like any other.
//!
//! It is a wasm module of its own. Most visitors never fetch it, and a damaged file that crashes one of its libraries
//! takes no table with it.

mod parquet;
mod workbook;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use joinlens_core::{Code, Error, Result};
use joinlens_files::{Conversion, ImportOptions};

const MAX_UNPACKED_BYTES: u64 = 1 << 30;
const SAMPLED_BYTES: usize = 1 << 20;

pub fn convert(bytes: Vec<u8>, options: &ImportOptions) -> Result<(String, Conversion)> {
    match &bytes[..] {
        [b'P', b'K', 3, 4, ..] => workbook::convert(&bytes, options.sheet.as_deref()),
        [b'P', b'A', b'R', b'1', ..] => parquet::convert(bytes),
        [b'P', b'A', b'R', b'E', ..] => Err(refusal("The Parquet file is encrypted.")),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => Err(refusal(
            "This is an encrypted workbook, or one in the old .xls format. Save it as .xlsx with no password.",
        )),
        [0x1f, 0x8b, ..] => Err(refusal("This is a gzip archive. Unpack it first.")),
        _ => decode(&bytes, options.encoding.as_deref()),
    }
}

fn decode(bytes: &[u8], label: Option<&str>) -> Result<(String, Conversion)> {
    let guess = || {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        let start = Encoding::ascii_valid_up_to(bytes).saturating_sub(64);
        detector.feed(&bytes[start..bytes.len().min(start + SAMPLED_BYTES)], false);
        Ok(detector.guess(None, Utf8Detection::Deny))
    };
    let named = |label: &str| {
        Encoding::for_label_no_replacement(label.as_bytes())
            .ok_or_else(|| Error::new(Code::InvalidArgument, format!("“{label}” is not an encoding.")))
    };
    let (text, encoding, is_damaged) = label.map_or_else(guess, named)?.decode(bytes);
    if text.chars().take(1024).any(|character| character.is_ascii_control() && !character.is_ascii_whitespace()) {
        return Err(refusal(
            "This is a binary file, or UTF-16 with no byte order mark. JoinLens reads CSV, TSV, xlsx and Parquet.",
        ));
    }
    if is_damaged {
        let line = text.split('\u{fffd}').next().unwrap_or_default().matches('\n').count() as u32 + 1;
        return Err(Error::new(
            Code::MalformedCsvRecord,
            format!("Line {line} is not valid {}. The file may be cut short.", encoding.name()),
        )
        .at(line, 1));
    }
    Ok((text.into_owned(), Conversion { encoding: Some(encoding.name().to_owned()), ..Conversion::default() }))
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
