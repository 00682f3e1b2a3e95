//! What was stored or shared gives the counts that it gave.
#![cfg(feature = "full")]

mod common;

use std::rc::Rc;

use common::{edited, opened, outcome};
use joinlens_core::{Code, DataType, Side};
use joinlens_document::{Document, Edit, Sheet, SheetEdit};
use joinlens_files::CsvReader;
use joinlens_query::{Change, JoinEdit, Step};
use joinlens_session::{Dataset, OpenFile, Scene, Session};

fn counts(session: &mut Session, document: &Document) -> Vec<u64> {
    let count = |join| outcome(session, Scene::of(document, join)).unwrap().row_count;
    (0..document.query().joins.len()).map(count).collect()
}

#[test]
fn each_example_of_version_1_gives_the_counts_of_todays() {
    let examples: [(&str, &[u64]); 12] = [
        ("exact-duplicates", &[7]),
        ("null-keys", &[6]),
        ("half-a-key", &[10]),
        ("hidden-spaces", &[4]),
        ("text-and-numbers", &[3]),
        ("self-join", &[5]),
        ("versions", &[8]),
        ("inflated-sum", &[6]),
        ("lost-zeros", &[2]),
        ("events", &[12, 2]),
        ("projects", &[4, 8]),
        ("terabytes", &[0, 0]),
    ];
    for (name, expected) in examples {
        let [old, new] = ["tests/stored/examples-1", "www/examples"]
            .map(|folder| Document::from_json(&std::fs::read(format!("../../{folder}/{name}.json")).unwrap()).unwrap());
        assert_eq!([&old, &new].map(|document| counts(&mut Session::default(), document)), [expected; 2], "{name}");
        let [before, now] = [&old, &new].map(|document| Session::default().lab(&Dataset::of(document)).unwrap());
        assert_eq!(before, now, "{name}");
        assert!(!new.holds_work(), "{name}");
    }
}

/// Too large to be typed rows. Half of its codes need trimming, and no `old` one matches.
fn sales_csv() -> String {
    let row = |n: usize| format!("x,{}c{},{n}\n", " ".repeat(n % 2), n % 5);
    "old,code,n\n".to_owned() + &(0..4000).map(row).collect::<String>()
}

/// Small enough to be typed rows, and too random for a link.
fn lookup_csv() -> String {
    let mut rng = fastrand::Rng::with_seed(1);
    "code,noise\n".to_owned() + &(0..3000).map(|n| format!("C{n},{}\n", rng.u64(..))).collect::<String>()
}

fn files(session: &mut Session, names: [&str; 2]) -> [Rc<Sheet>; 2] {
    [opened(session, names[0], &sales_csv()), opened(session, names[1], &lookup_csv())]
}

#[test]
fn a_link_without_its_tables_gives_the_senders_count_once_the_files_are_opened() {
    let rename = |column, name: &str| Edit::Sheet(0, SheetEdit::RenameColumn(column, name.into()));
    let fixes = [
        JoinEdit::SetKeys(vec![["code".into(), "code".into()]]),
        JoinEdit::AddStep(Side::Left, Step::clean("code", Change::Trim)),
        JoinEdit::AddStep(Side::Right, Step::clean("code", Change::Lower)),
    ];
    for column_edits in [
        vec![],
        vec![rename(1, "product"), Edit::Sheet(0, SheetEdit::RetypeColumn(2, DataType::Double))],
        vec![Edit::Sheet(0, SheetEdit::DeleteColumn(0)), rename(0, "old")],
        vec![Edit::Sheet(0, SheetEdit::AddColumn), Edit::RenameTable(0, "mine".into())],
        vec![Edit::Sheet(1, SheetEdit::RenameColumn(0, "id".into()))],
    ] {
        let mut sender = Session::default();
        let document = Document::of_tables(&files(&mut sender, ["sales", "lookup"])).unwrap();
        let sent = edited(&edited(&document, &Edit::of_join(0, &fixes)), &column_edits);
        let seen = outcome(&mut sender, Scene::of(&sent, 0)).unwrap();
        assert_eq!(seen.row_count, 4000);

        let mut receiver = Session::default();
        let received = Document::from_link(&sent.to_link(false).unwrap().fragment).unwrap();
        assert!(received.tables().iter().all(|sheet| sheet.left_out.is_some()));
        assert_eq!(outcome(&mut receiver, Scene::of(&received, 0)).unwrap_err().code, Code::TableLeftOut);
        let [sales, lookup] = files(&mut receiver, ["sales (1)", "download"]);
        let filled = edited(&received, &[Edit::ReplaceTable(0, sales), Edit::ReplaceTable(1, lookup)]);
        assert_eq!(filled.query(), sent.query(), "{column_edits:?}");
        assert!(outcome(&mut receiver, Scene::of(&filled, 0)).unwrap() == seen, "{column_edits:?}");
    }
}

#[test]
fn a_saved_file_keeps_its_rows_and_edits_where_the_guesses_have_changed() {
    // Today its first line would be a row, and its last would be set aside.
    let csv = "K0,1\n".to_owned() + &(1..=6000).map(|n| format!("K{n},1\n")).collect::<String>() + "Total,6000\n";
    let options = r#"{"delimiter": ",", "encoding": "UTF-8", "headerLine": 1}"#;
    let saved = format!(
        r#"{{"version": 1, "from": "big", "steps": [{{"join": {{"table": "wanted", "how": "inner", "on": [["K0", "k"]]}}}}],
        "tables": [
          {{"name": "big", "file": {{"id": "1", "name": "big.csv", "options": {options}}},
           "columns": [{{"name": "K0", "type": "string", "fileColumn": 0}}],
           "rows": [{{"fileRow": 0, "cells": ["edited"]}}, {{"fileRow": 1, "count": 6000}}]}},
          {{"name": "wanted", "columns": [{{"name": "k", "type": "string"}}], "rows": [["edited"], ["K2"], ["Total"]]}}]}}"#
    );
    let document = Document::from_json(saved.as_bytes()).unwrap();
    let document = Document::from_json(document.to_json().as_bytes()).unwrap();
    let mut reader = CsvReader::new(0, document.sheet(0).file.clone().unwrap().options, None).unwrap();
    reader.push(csv.as_bytes()).unwrap();
    let mut session = Session::default();
    session.open_file(OpenFile { id: "1".into(), name: "big.csv".into() }, reader.finish().unwrap());
    assert_eq!(counts(&mut session, &document), [3]);
}
