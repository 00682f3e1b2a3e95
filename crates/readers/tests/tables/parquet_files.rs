use std::cell::Cell;
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::rc::Rc;
use std::sync::Arc;

use flate2::write::GzEncoder;
use joinlens_core::{Code, PageCache, Value};
use joinlens_files::{ImportOptions, import};
use joinlens_readers::{File, Opened};

use crate::{columns, parquet, read, read_with, saved, sparks_answers};

fn open(name: &str) -> joinlens_files::Imported {
    read(saved(&format!("parquet/{name}.parquet"))).unwrap()
}

#[test]
fn every_codec_and_encoding_gives_the_same_values() {
    let expected = |kind: &str, row: i64| match kind {
        _ if row % 7 == 3 => None,
        "number" => Some(((row % 50 - 9) << (row / 100 * 33)).to_string()),
        "text" => Some("é".repeat(row as usize % 5) + &"x".repeat(if row == 99 { 130 } else { 0 })),
        _ => Some((row % 3 == 0).to_string()),
    };
    for table in [open("pages-1").texts, open("pages-2").texts] {
        assert_eq!(table.columns().len(), 15);
        for (name, column) in table.names().iter().zip(table.columns()) {
            let kind = name.split('_').next().unwrap();
            let values: Vec<_> = column.iter().map(Value::text).collect();
            assert_eq!(values, (0..150).map(|row| expected(kind, row)).collect::<Vec<_>>(), "{name}");
        }
    }
}

#[test]
fn values_are_what_their_writer_meant() {
    assert_eq!(
        columns(&open("values")),
        [
            "float double: 0.1 | -Infinity",
            "half double: 1.5 | 0.0999755859375",
            "u8 int: 255 | 0",
            "u32 bigint: 4294967295 | 0",
            "cents decimal(9,2): -12.34 | NULL",
            "long string: -1.0000000000000000000000000000000000000001 | NULL",
            "millis timestamp: 1969-12-31 23:59:59.999 | 1970-01-01 00:00:00",
            "time string: 00:00:01.5 | 00:00:00",
            "bytes string: 00ff | ",
            "nothing string: NULL | NULL",
        ]
    );
    assert_eq!(
        columns(&open("int96")),
        [
            "fine string: 1970-01-01 00:00:00.000000001 | 1969-12-31 23:59:59.999999999",
            "whole timestamp: 1970-01-01 00:00:00.000001 | 1969-12-31 23:59:59.999999",
        ]
    );
}

#[test]
fn old_and_infinite_days_are_what_spark_reads() {
    for name in ["legacy-int96", "legacy-micros", "corrected-int96", "infinite"] {
        let file = open(name);
        assert_eq!(serde_json::json!(columns(&file)), sparks_answers()["files"][name], "{name}");
        assert_eq!(file.report.notes, [""; 0]);
    }
}

#[test]
fn old_times_from_another_zone_are_named() {
    let file = open("legacy-paris");
    assert_eq!(columns(&file)[0], sparks_answers()["files"]["legacy-paris"][0]);
    let [note] = &file.report.notes[..] else { panic!("{:?}", file.report.notes) };
    assert!(note.contains("`moment`") && note.contains("Europe/Paris"), "{note}");
}

#[test]
fn stored_work_keeps_the_cells_that_it_had() {
    let first_edition = |name: &str| {
        let options = ImportOptions { edition: Some(1), ..ImportOptions::default() };
        columns(&read_with(saved(&format!("parquet/{name}.parquet")), options).unwrap())
    };
    let values = first_edition("values");
    assert_eq!(values[..2], ["float double: 0.10000000149011612 | -Infinity", "half string: 003e | 662e"]);
    assert_eq!(values[2..], columns(&open("values"))[2..]);
    assert!(first_edition("legacy-micros")[0].starts_with("day date: 0000-12-30 | "));
}

#[test]
fn parquet_is_read_inside_an_archive_and_text_that_starts_like_it_is_text() {
    let mut packed = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(&parquet(&["id"], &[7])).unwrap();
    assert_eq!(columns(&read(packed.finish().unwrap()).unwrap()), ["id bigint: 7"]);
    assert_eq!(columns(&read(b"PAR1,PAR2\n1,2\n".into()).unwrap()), ["PAR1 bigint: 1", "PAR2 bigint: 2"]);
}

#[test]
fn a_file_with_no_rows_keeps_its_columns_and_names_are_told_apart() {
    assert_eq!(columns(&read(parquet(&["id", "ID"], &[])).unwrap()), ["id bigint: ", "ID_2 bigint: "]);
}

/// Counts the bytes that are read.
struct Counted(Cursor<Vec<u8>>, Rc<Cell<usize>>);

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.set(self.1.get() + buffer.len());
        self.0.read(buffer)
    }
}

impl Seek for Counted {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

#[test]
fn only_the_needed_columns_and_row_groups_are_read() {
    let values: Vec<i64> = (0..120_000).collect();
    let bytes = parquet(&["a", "b", "c", "d"], &values);
    let size = bytes.len();
    let bytes_read = Rc::new(Cell::new(0));
    let file = File::new(Counted(Cursor::new(bytes), bytes_read.clone()), size as u64);
    let cache = Arc::new(PageCache::new(0));
    let opened = Opened::new(file, ImportOptions::default()).unwrap();
    let table = import(opened, ImportOptions::default(), &cache, &|_| {}).unwrap().texts;
    assert!(bytes_read.take() < size / 20);

    assert!(table.columns()[1].whole().iter().eq(values.iter().map(|&value| Value::BigInt(value))));
    assert!(bytes_read.take() < size / 3);
    for row in [119_999, 100_000, 110_000] {
        assert_eq!(table.columns()[2].get(row), Value::BigInt(row as i64));
    }
    assert!(bytes_read.take() < size / 6);
    assert_eq!(cache.end_request(), Ok(()));
}

#[test]
fn a_damaged_page_of_a_small_file_stops_the_import() {
    let mut bytes = parquet(&["id"], &[1, 2, 3]);
    bytes[4..12].fill(0xff);
    assert_eq!(read(bytes).err().unwrap().code, Code::FileDamaged);
}

#[test]
fn the_type_of_a_column_of_nulls_crosses_between_the_modules() {
    let sent = serde_json::to_string(&joinlens_core::DataType::Void).unwrap();
    assert_eq!(serde_json::from_str::<joinlens_core::DataType>(&sent).unwrap(), joinlens_core::DataType::Void);
}
