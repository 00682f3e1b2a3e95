//! What a link gives away.

use base64::Engine;
use joinlens_document::{Document, Edit, Sheet};
use joinlens_query::{Language, Query};

/// Everything that can be read out of the link.
fn inflated(document: &Document, with_code: bool) -> String {
    let fragment = document.to_link(with_code).unwrap().fragment;
    let compressed = base64::engine::general_purpose::URL_SAFE_NO_PAD.decode(&fragment["#/s/1/".len()..]).unwrap();
    String::from_utf8(miniz_oxide::inflate::decompress_to_vec_zlib(&compressed).unwrap()).unwrap()
}

fn table(name: &str, cell: &str) -> Sheet {
    Sheet::from_cells(name, &[vec![Some("customer_id".into())], vec![Some(cell.into())]]).unwrap()
}

#[test]
fn a_link_without_code_holds_no_code() {
    for language in Language::ALL {
        let document = Document::opening().edited(&Edit::SetCode(language, Some("secret".into()))).unwrap();
        assert!(inflated(&document, true).contains("secret"));
        assert!(!inflated(&document, false).contains("secret"));
    }
}

#[test]
fn no_link_holds_rows_of_a_table_that_is_out_of_sight() {
    let private = Document::opening().edited(&Edit::ReplaceTable(1, table("private", "secret").into())).unwrap();
    assert!(inflated(&private, true).contains("secret"));
    let public = || table("public", "1").into();
    let without = Query::pair(["orders", "public"], Default::default(), &[]);
    for edits in [
        vec![Edit::ReplaceTable(1, public())],
        vec![Edit::ReplaceTable(1, table("private", "1").into())],
        vec![Edit::Reread(1, public())],
        vec![Edit::SetSelfJoin(true)],
        vec![Edit::SetSelfJoin(true), Edit::ReplaceTable(1, public())],
        vec![Edit::AddTables(vec![public()]), Edit::RemoveInput(1)],
        vec![Edit::AddTables(vec![public()]), Edit::SetQuery(without.into())],
    ] {
        let document = edits.iter().fold(private.clone(), |document, edit| document.edited(edit).unwrap());
        assert!(!inflated(&document, true).contains("secret"), "{edits:?}");
    }
}

#[test]
fn a_link_holds_no_files_name_id_or_report() {
    let document = Document::from_json(include_bytes!("../../../tests/stored/version-1.json")).unwrap();
    let json = inflated(&document, true);
    for private in ["flights.csv", "1798758000000-1", "A note.", "9.50"] {
        assert!(document.to_json().contains(private) && !json.contains(private), "{private}");
    }
}
