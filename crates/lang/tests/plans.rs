//! Replays the plans that real Spark printed, and the rows that it shuffled.

#![cfg(not(target_arch = "wasm32"))]

use joinlens_core::Table;
use joinlens_lang::{Language, last_table, planned, run_with_statistics};
use joinlens_plan::Executor;
use joinlens_planner::Amount;
use joinlens_planner::spark::{Node, Statistics};
use serde_json::Value;

struct Recording {
    tables: Vec<(String, Table)>,
    statistics: Vec<(String, Statistics)>,
    cases: Vec<Value>,
}

fn recording() -> Recording {
    let all: Value = serde_json::from_str(include_str!("../../../tests/spark/recorded/plans.json")).unwrap();
    let (sources, cases): (Vec<_>, Vec<_>) =
        all["cases"].as_array().unwrap().iter().cloned().partition(|case| case["table"].is_string());
    let source = |case: &Value| {
        let (name, table) = (
            case["table"].as_str().unwrap().to_owned(),
            last_table(&format!("t = {}", case["code"].as_str().unwrap()), Language::PySpark, &[]).unwrap(),
        );
        let statistics = Statistics {
            rows: table.rows() as f64,
            bytes: case["bytes"].as_f64().unwrap(),
            columns: Some(Statistics::measured(&table)),
        };
        ((name.clone(), table), (name, statistics))
    };
    let (tables, statistics) = sources.iter().map(source).unzip();
    Recording { tables, statistics, cases }
}

/// Without the numbers of attributes, and the marks of code generation.
fn plain(line: &str) -> String {
    let mut parts = line.split('#');
    let first = parts.next().unwrap().to_owned();
    let line = parts
        .fold(first, |line, part| line + part.trim_start_matches(|c: char| c.is_ascii_digit()).trim_start_matches('L'));
    line.split_once("*(").map_or(line.clone(), |(start, rest)| start.to_owned() + rest.split_once(") ").unwrap().1)
}

/// Joins with their keys and build sides, exchanges, sorts and scans, each before its inputs.
fn skeleton<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<String> {
    let operators = lines.map(|line| plain(line).trim_start_matches([' ', ':', '+', '-']).to_owned());
    let kept =
        operators.filter(|line| !["Project", "Filter", "ColumnarToRow"].iter().any(|name| line.starts_with(name)));
    kept.map(|line| if line.starts_with("BroadcastExchange Hashed") { "BroadcastExchange".to_owned() } else { line })
        .collect()
}

#[test]
fn join_order_strategies_build_sides_and_exchanges_are_sparks() {
    let Recording { tables, statistics, cases } = recording();
    let mut wrong = Vec::new();
    for case in &cases {
        let code = case["code"].as_str().unwrap();
        let run = run_with_statistics(code, Language::PySpark, &tables, &statistics);
        let theirs: Vec<&str> = case["tree"].as_array().unwrap().iter().map(|line| line.as_str().unwrap()).collect();
        let ours: Vec<&str> = run.output.lines().skip(1).take_while(|line| !line.is_empty()).collect();
        let is_same = match theirs[0].starts_with("AdaptiveSparkPlan") {
            true => ours.iter().map(|line| plain(line)).eq(theirs.iter().map(|line| plain(line))),
            false => skeleton(ours.iter().copied()) == skeleton(theirs.iter().copied()),
        };
        if !is_same {
            wrong.push(format!("{code}\n{:?}\n{}\nSpark:\n{}", run.error, ours.join("\n"), theirs.join("\n")));
        }
    }
    assert!(cases.len() >= 120);
    assert!(wrong.is_empty(), "{} differ:\n\n{}", wrong.len(), wrong.join("\n\n"));
}

#[test]
fn the_rows_shuffled_are_sparks() {
    let Recording { tables, statistics, cases } = recording();
    let measured: Vec<_> =
        cases.iter().filter_map(|case| Some((case["code"].as_str()?, case["shuffled"].as_u64()?))).collect();
    let shuffled = |code: &str| {
        let (plan, settings) = planned(code, Language::PySpark, &tables, &statistics).unwrap();
        let plan = plan.optimised(&settings);
        let size_of = |side: &Node| {
            Ok(Amount::counted(plan.count(side, &Executor::new(u64::MAX))?, 8.0 * side.output().len() as f64))
        };
        plan.execute(&settings, size_of).unwrap().shuffled.exact.unwrap()
    };
    let wrong: Vec<_> = measured
        .iter()
        .map(|&(code, theirs)| (code, shuffled(code), theirs))
        .filter(|(_, ours, theirs)| ours != theirs)
        .collect();
    assert!(measured.len() >= 60);
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn settings_and_refusals() {
    let Recording { tables, statistics, .. } = recording();
    let run = |code: &str, language| {
        let run = run_with_statistics(code, language, &tables, &statistics);
        run.error.map_or(run.output, |error| error.code.to_string())
    };
    let python = |code| run(code, Language::PySpark);
    assert_eq!(
        python(
            "print(spark.conf.get('spark.sql.cbo.enabled'), spark.conf.get('spark.sql.autoBroadcastJoinThreshold'))"
        ),
        "false 10485760b\n"
    );
    assert_eq!(
        python("spark.conf.set('spark.sql.cbo.enabled', True)\nprint(spark.conf.get('spark.sql.cbo.enabled'))"),
        "true\n"
    );
    assert_eq!(python("spark.conf.set('spark.sql.cbo.enabled', 'maybe')"), "INVALID_CONF_VALUE.TYPE_MISMATCH");
    for refused in [
        "spark.conf.set('spark.sql.ansi.enabled', False)",
        "events.explain(True)",
        "events.groupBy('user_id').count().explain()",
        "events.repartition(2).explain()",
    ] {
        assert_eq!(python(refused), "UNSUPPORTED", "{refused}");
    }
    let sql = "SET spark.sql.autoBroadcastJoinThreshold = -1; EXPLAIN SELECT /*+ BROADCAST(e) */ * FROM events e JOIN sessions USING (session_id)";
    assert!(run(sql, Language::Sql).contains("Inner, BuildLeft"));
    assert!(
        run("events.join(sessions.hint(\"merge\"), \"session_id\").explain(\"formatted\")", Language::Scala)
            .contains("SortMergeJoin Inner (9)")
    );
}
