//! Small joins that went wrong: those in `tests/cases`, and one for each cause that they lack.
#![allow(dead_code, reason = "each test file uses a part of this")]

use std::rc::Rc;

use joinlens_core::Result;
use joinlens_diagnose::{CHECKS, Finding, Fix, rank};
use joinlens_document::{Document, Edit, Sheet};
use joinlens_files::{CsvReader, CsvWriter, Format};
use joinlens_query::JoinEdit;
use joinlens_session::picture::{Listed, Listing, Outcome, PictureRequest};
use joinlens_session::report::Preview;
use joinlens_session::{ExportRequest, Exported, OpenFile, Scene, Session};

/// The table of a file with this name and text.
pub fn opened(session: &mut Session, name: &str, csv: &str) -> Rc<Sheet> {
    let mut reader = CsvReader::new(0, Default::default(), None).unwrap();
    reader.push(csv.as_bytes()).unwrap();
    let file = OpenFile { id: name.into(), name: format!("{name}.csv") };
    Rc::new(session.open_file(file, reader.finish().unwrap()))
}

/// Each small table is inner-joined on a likely key.
pub fn of_tables(tables: &[(&str, &str)]) -> Document {
    let sheets: Vec<_> = tables.iter().map(|(name, csv)| opened(&mut Session::default(), name, csv)).collect();
    Document::of_tables(&sheets).unwrap()
}

pub fn edited(document: &Document, edits: &[Edit]) -> Document {
    edits.iter().fold(document.clone(), |document, edit| document.edited(edit).unwrap())
}

pub fn joined(left: &str, right: &str, key: &str, how: &str) -> Document {
    let keys = key.split_terminator(',').map(|key| [key.to_owned(), key.to_owned()]).collect();
    let edits = Edit::of_join(0, &[JoinEdit::SetKeys(keys), JoinEdit::SetHow(how.parse().unwrap())]);
    edited(&of_tables(&[("facts", left), ("lookup", right)]), &edits)
}

pub fn fixed(document: &Document, join: usize, fix: &Fix) -> Document {
    edited(document, &Edit::of_join(join, &fix.edits))
}

pub fn findings(document: &Document, join: usize) -> Vec<Finding> {
    let mut session = Session::default();
    let scene = Scene::of(document, join);
    let mut found: Vec<_> = (0..CHECKS).flat_map(|number| session.check(&scene, number).unwrap()).collect();
    rank(&mut found);
    found
}

/// A line for each finding of the first join, and for each fix with the counts that it gives.
pub fn said(document: &Document) -> String {
    let mut said = String::new();
    for finding in findings(document, 0) {
        said += &format!("{:?} {:?}: {}\n", finding.severity, finding.kind, finding.message);
        for fix in finding.fixes {
            let Preview { rows, unmatched, multiplied } =
                Session::default().preview(&Scene::of(&fixed(document, 0, &fix), 0)).unwrap();
            said += &format!("  {} → {rows} rows, {unmatched} unmatched, {multiplied} multiplied\n", fix.label);
        }
    }
    said
}

pub fn outcome(session: &mut Session, scene: Scene) -> Result<Outcome> {
    session.picture(&PictureRequest::of(scene))?.outcome
}

/// The lines of a download as CSV.
pub fn exported(session: &mut Session, rows: Exported) -> Result<Vec<String>> {
    let mut writer = CsvWriter::default();
    let mut lines = String::new();
    session.export(&ExportRequest { rows, format: Format::Csv }, &mut |batch, _| {
        lines += &writer.write(batch);
        Ok(())
    })?;
    Ok((writer.finish().head + &lines).trim_start_matches('\u{feff}').lines().map(String::from).collect())
}

pub fn exported_result(session: &mut Session, scene: Scene) -> Vec<String> {
    exported(session, Exported::Table { scene, table: Listed::Result, listing: Listing::default().into() }).unwrap()
}

macro_rules! case {
    ($name:literal, $key:literal, $how:literal) => {{
        let left = include_str!(concat!("../../../../tests/cases/", $name, "/left.csv"));
        ($name, joined(left, include_str!(concat!("../../../../tests/cases/", $name, "/right.csv")), $key, $how))
    }};
}

pub fn all() -> Vec<(&'static str, Document)> {
    vec![
        ("opening", Document::opening()),
        case!("accidental-cross-join", "currency", "inner"),
        case!("ambiguous-column", "id", "inner"),
        case!("date-spellings", "day", "inner"),
        case!("duplicate-lookup-rows", "sku", "left"),
        case!("dst-repeated-hour", "station,day,hour", "left"),
        case!("float-drift-vlookup", "gap", "left"),
        case!("inflated-sum-fan-out", "booking_id", "inner"),
        case!("leading-zeros-lost", "zip", "inner"),
        case!("list-in-key-cell", "team", "inner"),
        case!("nan-keys", "ratio", "inner"),
        case!("non-breaking-space", "country", "inner"),
        case!("not-in-with-null", "device_id", "anti"),
        case!("own-id-instead-of-foreign-key", "id", "inner"),
        case!("scientific-notation-ids", "post_id", "inner"),
        case!("scd2-history-lookup", "team_id", "left"),
        case!("trailing-spaces", "depot", "full"),
        case!("version-suffix-on-id", "gene_id", "inner"),
        ("codes read as numbers", joined("clause\n3.10\n3.2", "clause,title\n3.1,Scope\n3.2,Terms", "clause", "inner")),
        (
            "half a key",
            joined("shop,day\nA,mon\nA,tue\nB,mon", "shop,day,staff\nA,mon,2\nA,tue,3\nB,mon,1", "shop", "inner"),
        ),
        ("placeholder", joined("mail\nN/A\nN/A\na\nb", "mail,tier\nN/A,x\nN/A,y\nN/A,z\na,x\nb,y", "mail", "left")),
        (
            "case and form",
            joined("name\nZoe\u{308}\nAL  B\u{200b}\nbo", "name,team\nzoë,x\nAl B,y\nBo,x\nBO,z", "name", "inner"),
        ),
        ("saved as floats", joined("code\n7.0\nx", "code,team\n7,a\nx,b", "code", "inner")),
        ("text against numbers", joined("id\n7\n8", "id,team\n007,a\nnone,b", "id", "inner")),
        ("text against dates", joined("day\n2025-03-02", "day,sky\n3/2/25,sun\n2025-04-01,fog", "day", "inner")),
        ("days against times", joined("at\n2025-03-02 10:00", "at,sky\n2025-03-02,sun", "at", "left")),
        ("flags against numbers", joined("on\ntrue", "on,word\n1,yes\n0,no", "on", "inner")),
        ("open periods", joined("id\n1\n1\n2", "id,plan,end date\n1,a,2024-05-01\n1,b,\n2,a,", "id", "inner")),
    ]
}
