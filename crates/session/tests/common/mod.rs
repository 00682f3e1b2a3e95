//! Small joins that went wrong: those in `tests/cases`, and one for each cause that they lack.

use std::rc::Rc;

use joinlens_core::Side;
use joinlens_diagnose::{CHECKS, Finding, rank};
use joinlens_engine::findings::check;
use joinlens_engine::page::{OpenFile, Page, Scene};
use joinlens_files::CsvReader;
use joinlens_scenario::{Edit, Scenario};

pub fn joined(left: &str, right: &str, key: &str, how: &str) -> Scenario {
    let replace = |side: Side| {
        let text = [left, right][side];
        let mut reader = CsvReader::new(0, Default::default(), None).unwrap();
        reader.push(text.as_bytes()).unwrap();
        let file = OpenFile { id: "1".into(), name: ["facts.csv", "lookup.csv"][side].into() };
        Edit::ReplaceTable(side, Rc::new(Page::default().open_file(file, reader.finish().unwrap())))
    };
    let keys = key.split_terminator(',').map(|key| [key.to_owned(), key.to_owned()]).collect();
    let edits = [replace(Side::Left), replace(Side::Right), Edit::SetKeys(keys), Edit::SetHow(how.parse().unwrap())];
    edits.iter().fold(Scenario::opening(), |scenario, edit| scenario.edited(edit).unwrap())
}

pub fn findings(scenario: &Scenario) -> Vec<Finding> {
    let (mut page, scene) = (Page::default(), Scene::of(scenario));
    let mut found: Vec<_> = (0..CHECKS).flat_map(|number| check(&mut page, &scene, number).unwrap()).collect();
    rank(&mut found);
    found
}

macro_rules! case {
    ($name:literal, $key:literal, $how:literal) => {{
        let left = include_str!(concat!("../../../../tests/cases/", $name, "/left.csv"));
        ($name, joined(left, include_str!(concat!("../../../../tests/cases/", $name, "/right.csv")), $key, $how))
    }};
}

pub fn all() -> Vec<(&'static str, Scenario)> {
    vec![
        ("opening", Scenario::opening()),
        case!("accidental-cross-join", "currency", "inner"),
        case!("ambiguous-column", "id", "inner"),
        case!("date-spellings", "day", "inner"),
        case!("duplicate-lookup-rows", "sku", "left"),
        case!("float-drift-vlookup", "gap", "left"),
        case!("inflated-sum-fan-out", "booking_id", "inner"),
        case!("leading-zeros-lost", "zip", "inner"),
        case!("nan-keys", "ratio", "inner"),
        case!("non-breaking-space", "country", "inner"),
        case!("not-in-with-null", "device_id", "anti"),
        case!("scd2-history-lookup", "team_id", "left"),
        case!("trailing-spaces", "depot", "full"),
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
