//! The profiles that the job wrote on real Spark. `cargo xtask spark` records them again.

mod common;

use joinlens_core::{Column, Condition, DataType, Join, JoinType, Side, Table, Value, parse};
use joinlens_planner::orders::Estimator;
use joinlens_profile::{Profile, grouped};
use serde_json::{Value as Json, from_value};

const STORED: &str = include_str!("../../../tests/stored/profile-1.json");

fn cases() -> Vec<(Json, Profile)> {
    let recording: Json = serde_json::from_str(include_str!("../../../tests/spark/recorded/profiles.json")).unwrap();
    let case = |case: &Json| {
        assert_eq!(serde_json::json!(common::jobs(case)), case["jobs"], "run `cargo xtask spark`");
        (case.clone(), Profile::read(&case["profile"].to_string()).unwrap())
    };
    recording["cases"].as_array().unwrap().iter().map(case).collect()
}

fn table(spec: &Json) -> Table {
    let (columns, rows): (Vec<[String; 2]>, Vec<Vec<Option<String>>>) =
        (from_value(spec["columns"].clone()).unwrap(), from_value(spec["rows"].clone()).unwrap());
    let column = |(at, [name, data_type]): (usize, [String; 2])| {
        let data_type: DataType = data_type.parse().unwrap();
        (
            name,
            Column::from_values(
                data_type,
                rows.iter().map(|row| row[at].as_deref().map_or(Value::Null, |text| parse(text, data_type).unwrap())),
            ),
        )
    };
    Table::new(columns.into_iter().enumerate().map(column)).unwrap()
}

#[test]
fn a_profiles_report_equals_ours_from_the_same_rows() {
    let small: Vec<_> = cases().into_iter().filter(|(case, _)| case["left"].is_object()).collect();
    assert!(small.len() >= 25);
    for (case, profile) in small {
        let on = Condition::on(profile.on.iter().map(|[left, right]| (left, right)), profile.null_safe);
        let join = Join::new(&table(&case["left"]), &table(&case["right"]), &on).unwrap();
        let ledger = join.ledger();
        assert_eq!(
            (profile.relationship(), profile.key_count()),
            (ledger.relationship(), ledger.keys().len() as u128),
            "{case}"
        );
        for side in Side::BOTH {
            let (theirs, ours) = (profile.side(side), ledger.side(side));
            assert_eq!(
                [theirs.rows, theirs.unmatched, theirs.matched_many, theirs.null_keys],
                [ours.rows, ours.unmatched, ours.matched_many, ours.null_keys].map(u128::from),
                "{case}"
            );
        }
        for &how in &JoinType::ALL[..6] {
            assert_eq!(profile.rows(how), ledger.rows(how).into(), "{case}");
            let ours = ledger.largest_keys(how, 20).into_iter().map(|key| u128::from(key.output(how)));
            assert!(
                profile.keys(how).iter().take(20).map(|&(_, rows)| rows).eq(ours)
                    || (profile.key_count() > 100 && !how.pairs_rows()),
                "{case}"
            );
        }
    }
}

#[test]
fn on_fifty_million_rows_it_gives_the_sizes_of_sparks_own_joins() {
    let (case, profile) = cases().into_iter().find(|(case, _)| case["counts"].is_object()).unwrap();
    assert_eq!((profile.side(Side::Left).rows, &case["executors"]), (50_000_000, &Json::from(2)));
    for (how, rows) in case["counts"].as_object().unwrap() {
        assert_eq!(profile.rows(how.parse().unwrap()).to_string(), rows.to_string());
    }
    assert_eq!(
        profile.findings().iter().map(|finding| finding.title).collect::<Vec<_>>(),
        ["A hot key", "Many-to-many", "NULL keys"]
    );
}

#[test]
fn a_private_profile_has_no_key_values() {
    let (case, profile) = cases().into_iter().find(|(case, _)| case["private"] == true).unwrap();
    assert!(!case["profile"].to_string().contains("secret") && case["left"].to_string().contains("secret"));
    assert_eq!(profile.keys(JoinType::Inner)[0].0.label(), "(left out)");
}

#[test]
fn a_stored_profile_opens_and_a_damaged_one_does_not() {
    let profile = Profile::read(STORED).unwrap();
    assert_eq!(grouped(profile.rows(JoinType::Cross) * 10_u128.pow(9) + 7), "50,000,200,000,000,000,000,007");
    let mut other = profile.clone();
    (other.tables[1], other.bytes) = (format!("elsewhere.{}", profile.tables[1]), [None; 2]);
    let (first, both) = (profile.chain(None), other.chain(Some(profile.chain(None))));
    assert_eq!(both.graph().unwrap().orders().len(), 4);
    assert_eq!(both.members[0].size.unwrap().bytes.round(), first.members[0].size.unwrap().bytes.round());
    let by_spark = format!("profile\n\"{}\"\n", STORED.replace('\n', "").replace("{ ", "{").replace('"', "\\\""));
    assert_eq!(Profile::read(&by_spark).as_ref(), Ok(&profile));
    assert_eq!(Profile::read(&by_spark[..by_spark.len() / 2]).unwrap_err().code, "DAMAGED_PROFILE");
    assert_eq!(
        Profile::read(&format!(
            "profile\r\n\"{}\"\r\n",
            STORED.replace('\n', "").replace("{ ", "{").replace('"', "\"\"")
        )),
        Ok(profile)
    );

    for (damaged, words) in [
        (STORED[..STORED.len() / 2].to_owned(), "cut short"),
        (STORED.replacen("\"pairs\": \"", "\"pairs\": \"9", 1), "contradict"),
        (STORED.replacen("\"keys\": \"", "\"keys\": \"-", 1), "whole number"),
        (STORED.replace("\"joinlensProfile\": 1", "\"joinlensProfile\": 2"), "newer"),
        ("[1, 2]".to_owned(), "not a JoinLens profile"),
    ] {
        assert!(Profile::read(&damaged).unwrap_err().message.contains(words), "{words}");
    }
    // Whatever a wrong digit leaves readable must not overflow.
    for (at, _) in STORED.match_indices("\": \"").chain(STORED.match_indices("[\"")) {
        let digit = at + STORED[at..].find(|character: char| character.is_ascii_digit()).unwrap_or(0);
        let wrong = format!("{}99999999999999999999{}", &STORED[..digit], &STORED[digit..]);
        assert!(Profile::read(&wrong).map_or(true, |profile| profile.findings().len() < 9));
    }
}

#[test]
fn the_lab_estimates_the_size_that_the_profile_counted() {
    for (case, profile) in cases() {
        let (chain, exact) = (profile.chain(None), profile.rows(JoinType::Inner) as f64);
        let graph = chain.graph().unwrap();
        let estimator = Estimator::new(&chain, &graph, &graph.hows).unwrap();
        assert!((estimator.rows(0b11) - exact).abs() <= exact * 1e-9 && estimator.warnings.is_empty(), "{case}");
    }
}

#[test]
fn only_plain_whole_numbers_go_without_quotes() {
    let mut key = Profile::read(STORED).unwrap().keys(JoinType::Inner)[0].0.clone();
    key.key = Some([Some("-7"), Some("007"), Some("a"), None].map(|text| text.map(str::to_owned)).into());
    assert_eq!(key.label(), "-7, “007”, “a”, NULL");
}
