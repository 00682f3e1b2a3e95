#![cfg(feature = "full")]

mod common;

use std::fmt::Write;

use common::{all, findings, joined};
use joinlens_core::Side;
use joinlens_diagnose::{Kind, Severity};
use joinlens_engine::findings::Previewer;
use joinlens_engine::page::{Page, Part, PictureRequest, Scene};
use joinlens_scenario::{Edit, Prepare, Scenario};
use wasm_bindgen_test::wasm_bindgen_test;

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_dedicated_worker);

/// `findings.txt` is read by people: it is every sentence and every fix, with the counts that the fix gives.
#[wasm_bindgen_test(unsupported = test)]
fn what_is_said_of_each_troubled_join() {
    let mut said = String::new();
    for (name, scenario) in all() {
        writeln!(said, "# {name}").unwrap();
        for finding in findings(&scenario) {
            writeln!(said, "{:?} {:?}: {}", finding.severity, finding.kind, finding.message).unwrap();
            for fix in finding.fixes {
                let after = Previewer::default()
                    .preview(&mut Page::default(), &Scene { join: fix.step, ..Scene::of(&scenario) })
                    .unwrap();
                writeln!(
                    said,
                    "  {} → {} rows, {} unmatched, {} multiplied",
                    fix.label, after.rows, after.unmatched, after.multiplied
                )
                .unwrap();
            }
        }
    }
    assert!(said == include_str!("findings.txt"), "It is now:\n{said}");
}

fn alarms(scenario: &Scenario) -> Vec<Kind> {
    findings(scenario).iter().filter(|finding| finding.severity != Severity::Fact).map(|finding| finding.kind).collect()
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
    assert_eq!(alarms(&joined("k\n123456789.5\n0.25", "k\n123456788.5\n0.26", "k", "left")), []);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_hot_key_is_given_its_share() {
    let found = findings(&joined(&format!("k\n{}b\nc\nd\ne", "a\n".repeat(36)), "k\na\nb\nc\nd\ne", "k", "inner"));
    assert!(found[0].message.starts_with("“a” is a hot key: it gives 36 × 1 = 36 rows, 90% of the result."));
}

#[wasm_bindgen_test(unsupported = test)]
fn the_latest_row_keeps_ties_and_its_place_in_the_source() {
    let scenario = joined("k\n1\n2", "k,version,plan\n1,1,a\n1,2,b\n2,1,c\n2,1,d", "k", "inner");
    let mut join = Box::new(scenario.join().clone());
    join.prepare[Side::Right].push(Prepare::Latest("version".into(), vec!["k".into()]));
    let fixed = scenario.edited(&Edit::SetJoin(join)).unwrap();
    let picture = Page::default()
        .picture(&PictureRequest { scene: Scene::of(&fixed), source_offsets: [0, 0], result_offset: 0 })
        .unwrap();
    assert_eq!(picture.sources[1].rows[0].part, Part::Repeat);
    assert_eq!(
        picture.outcome.unwrap().rows.iter().map(|row| row.lineage.right.unwrap()).collect::<Vec<_>>(),
        [1, 2, 3]
    );
    assert_eq!(alarms(&fixed), [Kind::ConflictingDuplicates]);
    assert_eq!(Scenario::from_json(fixed.to_json().as_bytes()), Ok(fixed));
}

#[wasm_bindgen_test(unsupported = test)]
fn every_fix_of_any_tables_can_be_counted() {
    let mut random = fastrand::Rng::with_seed(1);
    let kinds: [&[&str]; 5] = [
        &["a", "A ", "N/A", "", "07", "7", "7.0"],
        &["0", "1", "-1", ""],
        &["0.3", "0.30000000000000004", "NaN"],
        &["2025-01-02", "1/2/25", "2025-02-01"],
        &["true", "false", ""],
    ];
    let mut fixes = 0;
    for _ in 0..400 {
        let [left, right] = ["k,total,day", "k,valid_from,is_current,day"].map(|header| {
            let columns: Vec<_> = header.split(',').map(|_| random.choice(kinds).unwrap()).collect();
            let mut row =
                |_| columns.iter().map(|values| *random.choice(*values).unwrap()).collect::<Vec<_>>().join(",");
            format!("{header}\n{}", (0..5).map(&mut row).collect::<Vec<_>>().join("\n"))
        });
        let scenario = joined(&left, &right, "k", random.choice(["inner", "left", "right", "anti"]).unwrap());
        for fix in findings(&scenario).into_iter().flat_map(|finding| finding.fixes) {
            let preview =
                Previewer::default().preview(&mut Page::default(), &Scene { join: fix.step, ..Scene::of(&scenario) });
            assert!(preview.is_ok(), "{}: {preview:?}\n{left}\n{right}", fix.label);
            fixes += 1;
        }
    }
    assert!(fixes > 400);
}
