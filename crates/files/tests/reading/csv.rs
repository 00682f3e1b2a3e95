use joinlens_core::{DataType, Error, Table, Value};
use joinlens_files::{CsvReader, MAX_BYTES, infer_type, read_cell, read_pasted};

fn read(bytes: impl AsRef<[u8]>) -> Result<Table, Error> {
    read_in_chunks(bytes.as_ref(), usize::MAX)
}

fn read_in_chunks(bytes: &[u8], size: usize) -> Result<Table, Error> {
    let mut reader = CsvReader::new(bytes.len() as u64, Default::default(), None)?;
    bytes.chunks(size).try_for_each(|chunk| reader.push(chunk))?;
    Ok(reader.finish()?.texts)
}

fn cells(table: &Table) -> Vec<Vec<Option<String>>> {
    (0..table.rows()).map(|row| table.columns().iter().map(|column| column.get(row).text()).collect()).collect()
}

fn shown(rows: &[Vec<Option<String>>]) -> String {
    let row =
        |row: &Vec<Option<String>>| row.iter().map(|cell| cell.as_deref().unwrap_or("∅")).collect::<Vec<_>>().join("|");
    rows.iter().map(row).collect::<Vec<_>>().join("/")
}

#[test]
fn every_way_of_saving_gives_the_same_table() {
    for text in [
        "id,name\n1,Ari\n2,Bo\n",
        "id,name\r\n1,Ari\r\n2,Bo",
        "id,name\r1,Ari\r2,Bo\r",
        "\u{feff}\"id\",\"name\"\n\"1\",\"Ari\"\n\"2\",\"Bo\"",
        "\n id , name\n\n1,Ari\n  \n2,Bo\n\n\n",
        "id;name\n1;Ari\n2;Bo\n",
        "id\tname\n1\tAri\n2\tBo\n",
        "id|name\n1|Ari\n2|Bo\n",
    ] {
        let table = read(text).unwrap();
        assert_eq!(
            (table.names().join(","), shown(&cells(&table))),
            ("id,name".into(), "1|Ari/2|Bo".into()),
            "{text:?}"
        );
    }
}

#[test]
fn only_an_unquoted_empty_cell_is_null() {
    assert_eq!(shown(&cells(&read("a,b,c\n,\"\", x \nNA,NULL,").unwrap())), "∅|| x /NA|NULL|∅");
    assert_eq!(shown(&cells(&read("k\r\n1\r\n\r\n2\r\n\r\n").unwrap())), "1/∅/2");
}

#[test]
fn header_names_are_made_distinct() {
    assert_eq!(read("id,,ID,id_2,id\n1,2,3,4,5").unwrap().names(), ["id", "_c1", "ID_3", "id_2", "id_4"]);
}

#[test]
fn a_broken_file_names_its_line() {
    for (bytes, line, words) in [
        (&b"a,b\n1,2\n3,4,5,6\n"[..], 3, "has 4 fields, but the header has 2"),
        (b"a,b\r\n\"x\r\ny\",2\r\n\r\n3\r\n", 5, "has 1 field,"),
        (b"a,b\r1,2\r3\r", 3, "has 1 field,"),
        (b"a,b\n1,\"Ari\n2,Bo\n", 2, "not closed"),
        (b"a,b\n1,\"Ari\n2,\"Bo\"\n", 2, "not closed"),
        (b"a,b\n1,\"Ari\"\"", 2, "not closed"),
        (b"a,b\n1,\"Ari\" B\n", 2, "after its closing quote"),
        (b"a,b\n1,\xc3\xa9\n2,M\xf6hre\n", 3, "not UTF-8"),
    ] {
        let error = read(bytes).unwrap_err();
        assert_eq!(error.line, Some(line), "{error}");
        assert!(error.message.starts_with(&format!("Line {line} ")) && error.message.contains(words), "{error}");
    }
}

#[test]
fn other_files_and_huge_ones_are_refused() {
    assert!(read("").unwrap_err().message.contains("empty"));
    for bytes in [&b"PK\x03\x04"[..], b"\xff\xfea\0", b"a,b\n1,M\xf6hre\n"] {
        assert_eq!(read(bytes).unwrap_err().code, "NEEDS_READER");
    }
    assert_eq!(read("a,".repeat(1001)).unwrap_err().code, "LIMIT_EXCEEDED");
    assert_eq!(CsvReader::new(MAX_BYTES + 1, Default::default(), None).err().unwrap().code, "LIMIT_EXCEEDED");
}

#[test]
fn inference_never_changes_a_key() {
    for (texts, expected) in [
        (&["1", "-20", " 3 ", "NA", ""][..], "bigint"),
        (&["9223372036854775807", "-9223372036854775808"], "bigint"),
        (&["9223372036854775808", "1"], "decimal(19,0)"),
        (&["123456789012345678901234567890123456789"], "string"),
        (&["1", "007"], "string"),
        (&["1.5", "00.5"], "string"),
        (&["+4915112345678"], "string"),
        (&["89.5", "149", ".5", "1e-05", "1.0E7", "NaN", "-inf"], "double"),
        (&["1.50", "2.25", "3.5", "2", "2.0"], "double"),
        (&["0.30000000000000004", "0.10000000000000001"], "double"),
        (&["9007199254740993", "0.5"], "decimal(17,1)"),
        (&["0.12345678901234567890123"], "decimal(24,23)"),
        (&["9007199254740993", "NaN"], "string"),
        (&["1e-400"], "string"),
        (&["1.5e999"], "string"),
        (&["1.1", "1.9", "1.10"], "string"),
        (&["12E3", "1234"], "string"),
        (&["1d", "2f"], "string"),
        (&["1.", "2."], "string"),
        (&["NA", "US"], "string"),
        (&["NA"], "string"),
        (&["Nan"], "string"),
        (&["TRUE", "false", "NA"], "boolean"),
        (&["Y", "N"], "string"),
        (&["2025-03-01", "NA"], "date"),
        (&["2025-03-01", "2025-02-30"], "string"),
        (&["2025-03-01", "3/2/25"], "string"),
        (&["2013-01-01T10:00:00Z", "2013-01-01 10:00"], "timestamp"),
        (&["2013-01-01 10:00:00.123456789"], "string"),
    ] {
        assert_eq!(infer_type(texts.iter().copied()).to_string(), expected, "{texts:?}");
    }
}

#[test]
fn a_decimal_cell_is_never_rounded() {
    let money = DataType::decimal(5, 2).unwrap();
    let fits = |text| read_cell(text, money).is_ok();
    assert!(["1.5", "1.500", "0.000", "150e-2", "100e-4", "1e2"].into_iter().all(fits));
    assert!(!["1.005", "1e-3", "1000"].into_iter().any(fits));
}

#[test]
fn a_paste_keeps_empty_lines_and_ragged_rows() {
    assert_eq!(shown(&read_pasted("1\t\"a\nb\"\r\n\r\n2\t\t5\" disk\r\n")), "1|a\nb/∅/2|∅|5\" disk");
    assert_eq!(shown(&read_pasted("\"Big\" Al\t\"a\t\"\"b\"\n\"open\t")), "\"Big\" Al|a\t\"b/\"open|∅");
}

#[test]
fn what_is_written_reads_back_in_chunks_of_any_size() {
    let mut rng = fastrand::Rng::with_seed(1);
    let long = "x".repeat(3000);
    let mut cell = || {
        let pieces = ["a", "é", "😀", ",", "\"", "b\n", "c\r\n", " ", &long];
        (rng.u8(..5) > 0).then(|| (0..rng.usize(..4)).map(|_| rng.choice(pieces).unwrap()).collect::<String>())
    };
    let rows: Vec<Vec<_>> = (0..300).map(|_| vec![cell(), cell(), Some("c".to_owned()), cell()]).collect();
    let column = |at: usize| {
        let cells = rows.iter().map(|row| row[at].as_deref().map_or(Value::Null, Value::String));
        (["a", "b", "c", "d"][at], joinlens_core::Column::from_values(DataType::String, cells))
    };
    let text =
        "a,b,c,d\n".to_owned() + &joinlens_files::CsvWriter::default().write(&Table::new((0..4).map(column)).unwrap());
    assert!(text.len() > 200_000);
    for size in [1, 2, 7, 4096, usize::MAX] {
        assert_eq!(cells(&read_in_chunks(text.as_bytes(), size).unwrap()), rows, "chunks of {size}");
    }
}

#[test]
fn any_bytes_give_an_error_or_cells_that_fit_their_inferred_type() {
    let mut rng = fastrand::Rng::with_seed(2);
    let pieces: &[&[u8]] = &[
        b",",
        b"\n",
        b"\r",
        b"\"",
        b"1",
        b"0",
        b".",
        b"e",
        b"-",
        b"NA",
        b" ",
        b"\xc3",
        b"\xef\xbb\xbf",
        b"99999999999",
    ];
    let mut numbers = 0;
    for _ in 0..50_000 {
        let bytes: Vec<u8> = (0..rng.usize(..12)).flat_map(|_| rng.choice(pieces).unwrap().to_vec()).collect();
        let _ = read_pasted(&String::from_utf8_lossy(&bytes));
        for column in read(&bytes).iter().flat_map(Table::columns) {
            let texts: Vec<_> = column.iter().filter_map(Value::text).collect();
            let data_type = infer_type(texts.iter().map(String::as_str));
            assert!(texts.iter().all(|text| read_cell(text, data_type).is_ok()), "{texts:?} as {data_type}");
            numbers += usize::from(data_type.is_numeric());
        }
    }
    assert!(numbers > 500);
}
