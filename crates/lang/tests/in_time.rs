//! Joins in time against real Spark's recordings, and the executor's matching of periods against its plain one.

#![cfg(not(target_arch = "wasm32"))]

mod common;

use common::{cases, contents, in_time, lowered};
use joinlens_core::{Join, JoinType, Side};
use joinlens_lang::{Language, answer, run};

fn sorted_lines(text: &str) -> Vec<&str> {
    let mut lines: Vec<&str> = text.lines().collect();
    lines.sort_unstable();
    lines
}

#[test]
fn generated_code_gives_the_lowerings_rows_on_spark() {
    let recordings = [
        include_str!("../../../tests/spark/recorded/time.pyspark.txt"),
        include_str!("../../../tests/spark/recorded/time.scala.txt"),
        include_str!("../../../tests/spark/recorded/time.sql.txt"),
    ];
    let samples = in_time::samples();
    for (language, recording) in Language::ALL.into_iter().zip(recordings) {
        assert_eq!(cases(recording).len(), samples.len(), "run `cargo xtask spark`");
        for (sample, case) in samples.iter().zip(cases(recording)) {
            assert_eq!(sample.code(language), case.code, "run `cargo xtask spark`");
            let rows = [("t".to_owned(), lowered(&sample.query, &sample.tables).unwrap())];
            for ours in [run("t.show()", Language::PySpark, &rows), run(case.code, language, &[])] {
                assert_eq!(case.answer.map(sorted_lines), Ok(sorted_lines(&ours.output)), "{}", case.code);
            }
        }
    }
}

#[test]
fn guards_fail_on_spark_where_rows_are_multiplied_or_lost() {
    let recordings = [
        include_str!("../../../tests/spark/recorded/guards-in-time.pyspark.txt"),
        include_str!("../../../tests/spark/recorded/guards-in-time.scala.txt"),
        include_str!("../../../tests/spark/recorded/guards-in-time.sql.txt"),
    ];
    let tables = in_time::tables();
    let queries = in_time::guarded();
    for (language, recording) in Language::ALL.into_iter().zip(recordings) {
        assert_eq!(cases(recording).len(), queries.len(), "run `cargo xtask spark`");
        for (query, case) in queries.iter().zip(cases(recording)) {
            assert_eq!(in_time::guard_code(query, language), case.code, "run `cargo xtask spark`");
            let own = &query.joins[0];
            let [left, right] = [&query.from, &own.right].map(|input| &tables[usize::from(input.table == "history")].1);
            let join =
                Join::new(left, right, &own.key_condition()).unwrap().in_time(&own.time_condition().unwrap()).unwrap();
            let breaks = |side: Side| {
                (own.expect.wants_unique(side) && join.side(side.other()).matched_many > 0)
                    || (own.expect.wants_all(side) && join.side(side).unmatched > 0)
            };
            let is_our_failure =
                |error: &str| ["overlap", "tie", "Several", "lost"].iter().any(|word| error.contains(word));
            let expected = if Side::BOTH.into_iter().any(breaks) { Err(true) } else { Ok(()) };
            assert_eq!(case.answer.map(drop).map_err(is_our_failure), expected, "{}", case.code);
        }
    }
}

#[test]
fn every_spelling_of_a_period_gives_the_rows_of_trying_each_pair() {
    let tables = in_time::tables();
    let conditions = [
        "sold BETWEEN valid_from AND valid_to",
        "valid_from < sold AND valid_to > sold",
        "sold >= valid_from AND sold < coalesce(valid_to, DATE '2025-02-01')",
        "sold >= valid_from AND (sold <= valid_to OR valid_to IS NULL)",
        "(valid_from IS NULL OR sold >= valid_from) AND (valid_to IS NULL OR sold < valid_to)",
        "(sold IS NULL OR sold >= valid_from) AND s.id != h.id",
        "cast(sold AS date) BETWEEN valid_from AND valid_to AND s.id > 1 AND h.id < 3",
        "sold < valid_to AND sold IS NOT NULL",
    ];
    let words = ["INNER", "LEFT", "RIGHT", "FULL", "LEFT SEMI", "LEFT ANTI"];
    for (condition, key) in
        conditions.into_iter().flat_map(|condition| [(condition, ""), (condition, "s.id = h.id AND ")])
    {
        for (how, words) in JoinType::ALL.into_iter().zip(words) {
            for [left, right] in [["sales s", "history h"], ["history h", "sales s"]] {
                let rows = |list: &str, on: &str| {
                    let code = format!("SELECT {list} FROM {left} {words} JOIN {right} ON {key}{on}");
                    contents(&answer(&code, Language::Sql, &tables).unwrap().table)
                };
                // The executor finds no period inside a function.
                let hidden = format!("coalesce({condition}, false)");
                for list in ["*", "count(*)"] {
                    assert_eq!(rows(list, condition), rows(list, &hidden), "{left} {how:?} {key}{condition}");
                }
            }
        }
    }
}

#[test]
fn billions_of_pairs_in_periods_are_counted() {
    let code = "SELECT count(*) FROM range(50000) t JOIN range(50000) p ON t.id BETWEEN p.id - 50000 AND p.id + 50000";
    let counted = answer(code, Language::Sql, &[]).unwrap().table;
    assert_eq!(counted.columns()[0].get(0).to_string(), "2500000000");
}
