use encoding_rs::{Encoding, GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

use super::*;

const POLISH: &str = "Łódź | Kraków | Białystok | Częstochowa | Świnoujście";

/// A column of these cells.
fn encoded(cells: &str, encoding: &'static Encoding) -> Vec<u8> {
    let rows: String = cells.split(" | ").map(|cell| format!("{cell},1\n")).collect();
    encoding.encode(&format!("name,n\n{rows}")).0.into_owned()
}

#[test]
fn a_pound_sign_is_one_in_a_western_region_or_none() {
    let cells = "Gift card £5 | Gift card £10";
    for options in [r#"{"region": "GB"}"#, r#"{"region": "US"}"#, r#"{"region": "419"}"#, r#"{"region": "É."}"#, "{}"]
    {
        let file = open_with(encoded(cells, WINDOWS_1252), options);
        assert_eq!(columns(&file)[0], format!("name string: {cells}"), "{options}");
    }
}

#[test]
fn the_region_decides_and_the_other_reading_is_offered() {
    let bytes = encoded(POLISH, WINDOWS_1250);
    let at_home = open_with(&bytes, r#"{"region": "PL"}"#);
    assert_eq!(columns(&at_home)[0], format!("name string: {POLISH}"));
    assert_eq!(at_home.report.offers, []);
    let abroad = open_with(&bytes, r#"{"region": "GB"}"#);
    assert_eq!(columns(&accept(&bytes, &abroad, "windows-1250 would give “Łódź”")), columns(&at_home));
}

#[test]
fn other_scripts_are_found_in_any_region() {
    for (cells, encoding) in [
        ("Москва | Санкт-Петербург | Новосибирск", WINDOWS_1251),
        ("東京都のりんご | 大阪府のみかん", SHIFT_JIS),
        ("北京市的苹果 | 上海市的香蕉 | 广州市", GBK),
    ] {
        assert_eq!(columns(&open(encoded(cells, encoding)))[0], format!("name string: {cells}"));
    }
}

#[test]
fn the_first_edition_takes_no_hint() {
    let file = open_with(encoded(POLISH, WINDOWS_1250), r#"{"region": "GB", "edition": 1}"#);
    assert_eq!(file.report.options.encoding.as_deref(), Some("windows-1250"));
}

#[test]
fn text_comes_in_chunks_and_a_late_accent_is_found() {
    let text = format!("name\n{}Gemüse für Köche\n", "some plain words\n".repeat(150_000));
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let chunks = |bytes: &[u8]| convert(bytes.to_vec().into(), &ImportOptions::default())?.collect::<Result<Vec<_>>>();
    for bytes in [&WINDOWS_1252.encode(&text).0[..], &utf16] {
        let chunks = chunks(bytes).unwrap();
        assert!(chunks.len() > 2 && chunks.concat() == text);
    }
    assert_eq!(chunks(&utf16[..utf16.len() - 1]).unwrap_err().line, Some(150_002));
}
