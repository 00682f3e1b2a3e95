//! Names the binary files that are not read, and says what to do with each.

use encoding_rs::{Encoding, UTF_8};
use joinlens_core::Error;

use crate::refusal;

const EXPORT: &str = "Save its table as Parquet or CSV.";
const UNPACK: &str = "Unpack it first; JoinLens opens gzip, zstd and zip.";
const FORMATS: &str = "JoinLens reads CSV, TSV, JSON, Parquet and workbooks.";

/// Where a signature stands, its bytes, what it marks, and the advice.
const SIGNATURES: &[(usize, &[u8], &str, &str)] = &[
    (0, b"%PDF-", "a PDF document", "Copy the table in it and paste that, or export it as CSV."),
    (0, b"PARE", "an encrypted Parquet file", "Save it without encryption."),
    (0, b"Obj\x01", "an Avro file", EXPORT),
    (0, b"ORC", "an ORC file", EXPORT),
    (0, b"ARROW1", "an Arrow (Feather) file", EXPORT),
    (0, b"FEA1", "a Feather file", EXPORT),
    (0, b"SQLite format 3", "an SQLite database", EXPORT),
    (8, b"DUCK", "a DuckDB database", EXPORT),
    (4, b"Standard ", "an Access database", EXPORT),
    (0, b"\x89HDF", "an HDF5 file", EXPORT),
    (0, b"\x93NUMPY", "a NumPy array", EXPORT),
    (0, b"\x80\x04\x95", "a Python pickle", EXPORT),
    (0, b"\x80\x05\x95", "a Python pickle", EXPORT),
    (0, b"X\n\0\0", "an R data file", EXPORT),
    (0, b"RDX", "an R data file", EXPORT),
    (0, b"$FL", "an SPSS file", EXPORT),
    (0, b"<stata_dta>", "a Stata file", EXPORT),
    (12, b"\xc2\xea\x81\x60", "a SAS file", EXPORT),
    (0, b"BZh", "a bzip2 archive", UNPACK),
    (0, b"\xfd7zXZ", "an xz archive", UNPACK),
    (0, b"7z\xbc\xaf", "a 7z archive", UNPACK),
    (0, b"Rar!", "a RAR archive", UNPACK),
    (257, b"ustar", "a tar archive", UNPACK),
    (0, b"\x04\x22\x4d\x18", "an LZ4 archive", UNPACK),
    (4, b"sNaPpY", "a Snappy archive", UNPACK),
    (0, b"crc\0", "Hadoop's checksum of a file", "Open the part files beside it."),
    (0, b"\x89PNG", "a PNG image, which is binary", FORMATS),
    (0, b"\xff\xd8\xff", "a JPEG image, which is binary", FORMATS),
    (0, b"GIF8", "a GIF image, which is binary", FORMATS),
];

/// Whether the start of a file has control characters. Valid UTF-8 may have any but NUL, as in `CsvReader`.
pub(crate) fn is_binary(start: &str, encoding: &'static Encoding) -> bool {
    let is_control = |character: char| character.is_ascii_control() && !character.is_ascii_whitespace();
    start.chars().take(1024).any(|character| character == '\0' || encoding != UTF_8 && is_control(character))
}

pub(crate) fn name(head: &[u8]) -> Error {
    let known =
        SIGNATURES.iter().find(|(at, signature, ..)| head.get(*at..).is_some_and(|rest| rest.starts_with(signature)));
    refusal(match known {
        Some((_, _, what, advice)) => format!("This is {what}. {advice}"),
        None => format!("This is a binary file, or UTF-16 with no byte order mark. {FORMATS}"),
    })
}
