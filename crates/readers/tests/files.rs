//! The files that other programs wrote from one table. `tests/files/write.py` has its rows.

use joinlens_core::{Code, DataType, Result};
use joinlens_files::{ImportOptions, Imported, import};
use joinlens_readers::Opened;

const PARQUET: [&str; 4] =
    ["spark-snappy.parquet", "pandas-gzip.parquet", "pandas-zstd-v2.parquet", "duckdb-zstd.parquet"];

fn saved(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../../tests/files/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn read(bytes: Vec<u8>, options: ImportOptions) -> Result<Imported> {
    import(Opened::new(bytes.into(), options.clone())?, options, &Default::default(), &|_| {})
}

fn open(name: &str) -> Imported {
    read(saved(name), ImportOptions::default()).unwrap()
}

fn refusal(bytes: &[u8], options: ImportOptions) -> Option<Code> {
    read(bytes.to_vec(), options).err().map(|error| error.code)
}

/// Each column as `name type: value | value`.
fn columns(file: &Imported) -> Vec<String> {
    let column = |(at, name): (usize, &String)| {
        let value = |text: joinlens_core::Value<'_>| match text.text() {
            Some(text) => joinlens_core::parse(&text, file.types[at]).unwrap().to_string(),
            None => "NULL".to_owned(),
        };
        let values: Vec<String> = file.texts.columns()[at].iter().map(value).collect();
        format!("{name} {}: {}", file.types[at], values.join(" | "))
    };
    file.texts.names().iter().enumerate().map(column).collect()
}

#[test]
fn every_program_saves_the_same_table() {
    let expected = [
        "zip string: 00501 | 00501 | 7",
        "n bigint: 7 | -3 | NULL",
        "x double: 1204.75 | 0.5 | NULL",
        "name string: Möhre, \"roh\" | NA | NULL",
        "day date: 2025-03-25 | 1969-12-31 | NULL",
        "at timestamp: 2025-03-01 10:20:30 | 2024-02-29 00:00:00 | NULL",
        "ok boolean: true | false | NULL",
    ];
    for name in PARQUET.into_iter().chain(["book.xlsx"]) {
        assert_eq!(columns(&open(name)), expected, "{name}");
    }
}

#[test]
fn parquet_keeps_every_digit_and_says_what_it_skips() {
    let file = open("odd.parquet");
    assert_eq!(
        columns(&file)[..3],
        [
            "text string: 1 | ",
            "big decimal(20,0): 18446744073709551615 | 9007199254740993",
            "money decimal(30,2): -0.05 | 12345678901234567890.10",
        ]
    );
    // As timestamps, which hold microseconds, the two would be one key.
    assert_eq!(file.types[3..], [DataType::String]);
    assert_ne!(file.texts.columns()[3].get(0), file.texts.columns()[3].get(1));
    assert_eq!(file.report.notes, ["Nested columns are skipped: tags, point."]);
}

#[test]
fn a_workbook_gives_the_sheet_that_is_asked_for() {
    let sheet = |name: &str| ImportOptions { sheet: Some(name.to_owned()), ..ImportOptions::default() };
    let file = read(saved("book.xlsx"), sheet("Customers")).unwrap();
    assert_eq!(columns(&file), ["customer_id bigint: 101 | 105", "tier string: gold | new"]);
    assert_eq!(file.report.sheets, ["Stock", "Customers"]);
    assert_eq!(refusal(&saved("book.xlsx"), sheet("Other")), Some(Code::InvalidArgument));
}

#[test]
fn text_in_other_encodings_is_decoded() {
    let text = "name\nMöhre\nGemüse für Köche\n";
    let latin: Vec<u8> = text.chars().map(|character| character as u8).collect();
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(refusal(&utf16[..utf16.len() - 1], ImportOptions::default()), Some(Code::MalformedCsvRecord));
    for (bytes, encoding) in [(latin, "windows-1252"), (utf16, "UTF-16LE")] {
        let file = read(bytes, ImportOptions::default()).unwrap();
        assert_eq!(columns(&file), ["name string: Möhre | Gemüse für Köche"]);
        assert_eq!(file.report.options.encoding.as_deref(), Some(encoding));
    }
}

#[test]
fn a_file_that_is_cut_short_is_damaged() {
    for name in PARQUET.into_iter().chain(["odd.parquet", "book.xlsx"]) {
        let bytes = saved(name);
        for length in (4..bytes.len() - 30).step_by(97) {
            assert_eq!(
                refusal(&bytes[..length], ImportOptions::default()),
                Some(Code::FileDamaged),
                "{name}, {length}"
            );
        }
    }
}
