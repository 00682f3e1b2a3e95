#![cfg(feature = "full")]

mod common;

use common::{all, findings, joined};
use joinlens_core::Side;
use joinlens_diagnose::{Kind, Severity};
use joinlens_document::{Document, Edit};
use joinlens_query::{JoinEdit, Step};
use joinlens_session::picture::{Part, PictureRequest};
use joinlens_session::{Scene, Session};
use wasm_bindgen_test::wasm_bindgen_test;

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_dedicated_worker);

/// `findings.txt` is read by people: it is every sentence and every fix, with the counts that the fix gives.
#[wasm_bindgen_test(unsupported = test)]
fn what_is_said_of_each_troubled_join() {
    let said: String = all().iter().map(|(name, document)| format!("# {name}\n{}", common::said(document))).collect();
    assert!(said == include_str!("findings.txt"), "It is now:\n{said}");
}

fn alarms(document: &Document) -> Vec<Kind> {
    findings(document, 0)
        .iter()
        .filter(|finding| finding.severity != Severity::Fact)
        .map(|finding| finding.kind)
        .collect()
}

#[wasm_bindgen_test(unsupported = test)]
fn a_healthy_join_raises_no_alarm() {
    let (people, orders) =
        ("id,name\n0,Ari\n1,Bo\n2,Cy", "order_id,id,total,day\n7,0,2.5,2025-01-01\n8,0,3,2025-01-02\n9,1,4,2025-01-01");
    for how in ["inner", "left", "right", "full", "semi", "anti"] {
        assert_eq!(alarms(&joined(people, orders, "id", how)), [], "one-to-many, {how}");
        assert_eq!(alarms(&joined(orders, people, "id", how)), [], "many-to-one, {how}");
    }
    assert_eq!(alarms(&joined("k,n\na1,1\nb,2", "k\na01\nb", "k", "left")), []);
    assert_eq!(alarms(&joined("k\n123456789.5\n0.25", "k\n123456788.5\n0.26", "k", "left")), [Kind::NoMatch]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_hot_key_is_given_its_share() {
    let found = findings(&joined(&format!("k\n{}b\nc\nd\ne", "a\n".repeat(36)), "k\na\nb\nc\nd\ne", "k", "inner"), 0);
    assert!(found[0].message.starts_with("“a” is a hot key: it gives 36 × 1 = 36 rows, 90% of the result."));
}

#[wasm_bindgen_test(unsupported = test)]
fn the_latest_row_keeps_ties_and_its_place_in_the_source() {
    let document = joined("k\n1\n2", "k,version,plan\n1,1,a\n1,2,b\n2,1,c\n2,1,d", "k", "inner");
    let latest = Step::Latest { by: "version".into(), keys: vec!["k".into()] };
    let fixed = document.edited(&Edit::Join(0, JoinEdit::AddStep(Side::Right, latest))).unwrap();
    let picture = Session::default().picture(&PictureRequest::of(Scene::of(&fixed, 0))).unwrap();
    assert_eq!(picture.sources[1].rows[0].part, Part::Removed);
    assert_eq!(
        picture.outcome.unwrap().rows.iter().map(|row| row.lineage.right.unwrap()).collect::<Vec<_>>(),
        [1, 2, 3]
    );
    assert_eq!(alarms(&fixed), [Kind::ConflictingDuplicates]);
    assert_eq!(Document::from_json(fixed.to_json().as_bytes()), Ok(fixed));
}
