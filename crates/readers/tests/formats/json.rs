use super::*;

#[test]
fn lines_arrays_and_wrapped_arrays_are_one_table() {
    let first = r#"{"id": 1, "name": "tea, \"green\"\u00e9"}"#;
    let second = r#"{"late": true, "id": 2}"#;
    let expected = ["id bigint: 1 | 2", "name string: tea, \"green\"é | NULL", "late boolean: NULL | true"];
    for json in [
        format!("{first}\n{second}\n"),
        format!("\u{feff}{first}\r\n\r\n{second}"),
        format!("[{first},{second}]"),
        format!("\n[\n  {first},\n  {second}\n]\n"),
        format!(r#"{{"count": 2, "data": [{first}, {second}]}}"#),
        format!(r#"{{"teas": [{first}, {second}]}}"#),
    ] {
        assert_eq!(columns(&open(&json)), expected, "{json}");
    }
    let utf16: Vec<u8> = format!("\u{feff}[{first},{second}]").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(columns(&open(utf16)), expected);
    assert!(open(format!(r#"{{"teas": [{first}]}}"#)).report.notes[0].contains("array “teas”"));
}

#[test]
fn values_keep_their_types_and_digits() {
    let file = open(
        r#"{"zip":"007","code":"12","word":"NULL","big":9007199254740993,"huge":18446744073709551616,"x":1.10,"e":12E3,"any":1.50}
           {"zip":"","code":"13","word":"\\N","big":-1,"huge":1,"x":1.1,"e":5,"any":"1,5","none":null}"#,
    );
    let expected = [
        "zip string: 007 | ",
        "code string: 12 | 13",
        "word string: NULL | \\N",
        "big bigint: 9007199254740993 | -1",
        "huge decimal(20,0): 18446744073709551616 | 1",
        "x double: 1.1 | 1.1",
        "e double: 12000.0 | 5.0",
        "any string: 1.50 | 1,5",
        "none string: NULL | NULL",
    ];
    assert_eq!(columns(&file), expected);
    assert_eq!(file.report.notes, ["Columns that mix strings, numbers or booleans are text: any."]);
}

#[test]
fn what_spark_writes_is_read() {
    let file = open(concat!(
        r#"{"day":"2025-03-25","at":"2025-03-01T10:20:30.000Z","x":1.0E10}"#,
        "\n{}\n",
        r#"{"x":"NaN"}"#,
        "\n"
    ));
    let expected = [
        "day date: 2025-03-25 | NULL | NULL",
        "at timestamp: 2025-03-01 10:20:30 | NULL | NULL",
        "x double: 1.0E10 | NULL | NaN",
    ];
    assert_eq!(columns(&file), expected);
    assert_eq!(columns(&open("{}\n{\"k\":1}\n{}\n")), ["k bigint: NULL | 1 | NULL"]);
}

#[test]
fn nested_values_are_text_and_named() {
    let file = open(r#"{"id": 1, "items": [ {"a": "x \" y"} ], "point": {"x": 1}}"#);
    assert_eq!(columns(&file)[1..], [r#"items string: [{"a":"x \" y"}]"#, r#"point string: {"x":1}"#]);
    assert_eq!(file.report.notes, ["Nested values are kept as JSON text: items, point."]);
}

#[test]
fn a_chunk_may_end_anywhere_in_an_object() {
    let object = r#"{"a":-1.5e3,"é":"\u00e9","c":true}"#;
    for cut in [1, 6, 8, 10, 14, 21, 31] {
        let start = r#"{"long":""#;
        let json = format!("{start}{}\"}}\n{object}", "x".repeat((1 << 20) - cut - start.len() - 3));
        let mut converted = convert(json.into_bytes().into(), &ImportOptions::default()).unwrap();
        assert_eq!(converted.next(), Some(Ok("long,a,é,c\n".to_owned())));
    }
}

#[test]
fn bad_json_names_its_line_and_cause() {
    assert_refused("{\"a\":1}\n{\"a\":2}\n{\"a\":", Code::FileDamaged, "Line 3 is not valid JSON");
    assert_refused("{\"a\":1}\n{\"a\":x}\n{\"a\":3}", Code::FileDamaged, "Line 2 is not valid JSON");
    assert_refused("{\"a\":1}\nend", Code::FileDamaged, "Line 2");
    assert_refused("[{\"a\":1},\n{\"a\":2}", Code::FileDamaged, "cut short");
    assert_refused("{'a': 1}", Code::FileDamaged, "key must be a string");
    assert_refused("[1, 2]", Code::Unsupported, "other than an object");
    assert_refused("[[\"a\"], [1]]", Code::Unsupported, "other than an object");
    assert_refused("[]", Code::Unsupported, "no columns");
    assert_refused(r#"{"a":{"0":1},"b":{"0":2}}"#, Code::Unsupported, "orient");
    let wide: String = (0..1001).map(|key| format!("{{\"k{key}\":1}}\n")).collect();
    assert_refused(wide, Code::LimitExceeded, "1000 columns");
}
