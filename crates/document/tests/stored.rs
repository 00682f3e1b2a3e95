//! The files in `tests/stored` are what users have saved. They never change, and must always open whole.

use base64::Engine;
use joinlens_core::Side;
use joinlens_scenario::{Chain, Edit, Scenario, SheetEdit};
use serde_json::Value;

const VERSION_1: &str = include_str!("../../../tests/stored/version-1.json");
const LINK_1: &str = include_str!("../../../tests/stored/link-1.txt");

#[test]
fn version_1_opens_whole() {
    let scenario = Scenario::from_json(VERSION_1.as_bytes()).unwrap();
    let [ours, theirs] = [&scenario.to_json(), VERSION_1].map(|json| serde_json::from_str::<Value>(json).unwrap());
    assert_eq!(ours, theirs);
    assert_eq!(scenario.sheet(Side::Left).row_count(), 4);
    assert_eq!(Scenario::from_link(LINK_1.trim()), Ok(scenario));
}

#[test]
fn a_link_holds_a_small_scenario_whole() {
    let link = Scenario::opening().to_link().unwrap();
    assert_eq!(link.left_out, [""; 0]);
    assert_eq!(Scenario::from_link(&link.fragment), Ok(Scenario::opening()));
}

#[test]
fn a_link_names_the_tables_that_it_leaves_out() {
    let link = Scenario::from_json(VERSION_1.as_bytes()).unwrap().to_link().unwrap();
    assert_eq!(link.left_out, ["flights"]);
    let shared = Scenario::from_link(&link.fragment).unwrap();
    assert_eq!((shared.tables().len(), shared.sheet(Side::Left).left_out), (2, Some(4)));

    let mut rng = fastrand::Rng::with_seed(1);
    let block = (0..3000).map(|_| vec![Some(rng.u64(..).to_string())]).collect();
    let large =
        Scenario::opening().edited(&Edit::Sheet(Side::Right, SheetEdit::Paste { row: 0, column: 0, block })).unwrap();
    let link = large.to_link().unwrap();
    assert_eq!(link.left_out, ["customers"]);
    assert_eq!(Scenario::from_link(&link.fragment).unwrap().sheet(Side::Left), Scenario::opening().sheet(Side::Left));
}

#[test]
fn a_cut_or_changed_link_never_opens_as_something_else() {
    let link = Scenario::opening().to_link().unwrap().fragment;
    for at in 0..link.len() {
        assert_eq!(Scenario::from_link(&link[..at]).unwrap_err().code, "DAMAGED_LINK", "cut at {at}");
        let changed = format!("{}A{}", &link[..at], &link[at + 1..]);
        assert!(
            Scenario::from_link(&changed).ok().is_none_or(|scenario| scenario == Scenario::opening()),
            "changed at {at}"
        );
    }
}

#[test]
fn oversized_and_newer_links_say_so() {
    let bomb = miniz_oxide::deflate::compress_to_vec_zlib(&vec![b' '; 5 << 20], 1);
    let bomb = format!("#/s/1/{}", base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(bomb));
    assert_eq!(Scenario::from_link(&bomb).unwrap_err().code, "LIMIT_EXCEEDED");
    assert_eq!(Scenario::from_link(&format!("#/s/1/{}", "A".repeat(2 << 20))).unwrap_err().code, "LIMIT_EXCEEDED");
    assert!(Scenario::from_link("#/s/2/abc").unwrap_err().message.contains("newer"));
    assert!(Scenario::from_json(br#"{"version":999,"new":1}"#).unwrap_err().message.contains("newer"));
}

#[test]
fn an_inconsistent_scenario_is_refused() {
    for (from, to) in [
        (r#""from": "flights""#, r#""from": "nothing""#),
        (r#""name": "weather""#, r#""name": "FLIGHTS""#),
        (r#""name": "built""#, r#""name": "Tail""#),
        (r#"["N1", null]"#, r#"["N1"]"#),
        (r#"["N1", null]"#, r#"["N1", {}]"#),
        (r#"[null, null]"#, r#"{ "fileRow": 0, "count": 1 }"#),
        (r#""count": 2"#, r#""count": 4294967295"#),
        ("decimal(10,2)", "decimal(99,2)"),
        (r#""leftOut""#, r#""unknown""#),
    ] {
        let json = VERSION_1.replace(from, to);
        assert_eq!(Scenario::from_json(json.as_bytes()).unwrap_err().code, "DAMAGED_SCENARIO", "{to}");
    }
}

#[test]
fn chain_version_1_opens_whole() {
    let chain = Chain::from_json(include_bytes!("../../../tests/stored/chain-1.json")).unwrap();
    let [_, sessions, users] = &chain.members[..] else { panic!("it has three tables") };
    assert!(sessions.filter_first && sessions.filter == "duration > 5" && users.broadcast && users.only_tests);
    assert_eq!(chain.aside[0].name(), "tags");
    assert_eq!(
        (sessions.size.unwrap().bytes, users.on[0].keys.unwrap().share, chain.switches.threshold),
        (5e11, 0.1, -1.0)
    );
    assert_eq!(Chain::from_json(chain.to_json().as_bytes()), Ok(chain));
}
