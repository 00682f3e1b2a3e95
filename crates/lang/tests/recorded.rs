//! Replays what real Spark printed. `cargo xtask spark` records it again.

mod common;

use common::{Case, cases, tables};
use joinlens_codegen::{generate, guard};
use joinlens_core::{Column, DataType, Table, Value};
use joinlens_engine::findings::verdicts;
use joinlens_engine::page::{Page, PictureRequest, Scene};
use joinlens_lang::{Language, run};
use joinlens_scenario::Scenario;
use wasm_bindgen_test::wasm_bindgen_test;

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_dedicated_worker);

/// Our codes for what Python or the Scala compiler refuses before Spark sees it.
const LANGUAGE_ERRORS: [&str; 6] =
    ["PARSE_SYNTAX_ERROR", "NAME_ERROR", "TYPE_ERROR", "INDEX_ERROR", "VALUE_ERROR", "ASSERTION_FAILED"];

/// With each table's rows sorted.
fn unordered(output: &str) -> Vec<Vec<&str>> {
    let lines: Vec<&str> = output.split('\n').collect();
    let sorted = |rows: &[_]| {
        let mut rows = rows.to_vec();
        rows.sort_unstable();
        rows
    };
    lines.chunk_by(|a, b| a.starts_with('|') && b.starts_with('|')).map(sorted).collect()
}

/// A program whose every `show` follows a sort is compared line by line.
fn is_sorted(code: &str) -> bool {
    let sorts = [".orderBy(", ".sort(", "ORDER BY"].map(|mark| code.matches(mark).count()).iter().sum::<usize>();
    let windows = ["Window", "OVER"].iter().any(|mark| code.contains(mark));
    !windows && sorts >= code.matches(".show").count().max(code.matches(';').count() + 1)
}

fn disagreement(Case { code, answer }: &Case<'_>, language: Language) -> Option<String> {
    let ours = run(code, language, &tables());
    let agrees = match (answer, &ours.error) {
        (Ok(output), None) => {
            ours.output == *output || (!is_sorted(code) && unordered(&ours.output) == unordered(output))
        }
        (Err("of the language"), Some(error)) => LANGUAGE_ERRORS.contains(&error.code.as_str()),
        (Err(class), Some(error)) => error.code == *class && error.line.is_some(),
        _ => false,
    };
    let ours = ours.error.map_or(ours.output, |error| error.to_string());
    (!agrees).then(|| format!("{code}\n---- Spark\n{}\n---- JoinLens\n{ours}", answer.unwrap_or_else(|class| class)))
}

fn replay(recording: &str, language: Language, least: usize) {
    let cases = cases(recording);
    assert!(cases.len() >= least);
    let differing: Vec<_> = cases.iter().filter_map(|case| disagreement(case, language)).collect();
    assert!(differing.is_empty(), "{} differ:\n====\n{}", differing.len(), differing.join("\n====\n"));
}

macro_rules! recordings {
    ($($test:ident: $file:literal, $language:ident, $least:literal;)*) => {$(
        #[wasm_bindgen_test(unsupported = test)]
        fn $test() {
            replay(include_str!(concat!("../../../tests/spark/recorded/", $file, ".txt")), Language::$language, $least);
        }
    )*};
}

recordings! {
    written_pyspark: "written.pyspark", PySpark, 140;
    written_scala: "written.scala", Scala, 40;
    written_sql: "written.sql", Sql, 80;
    rules_pyspark: "rules.pyspark", PySpark, 500;
    rules_scala: "rules.scala", Scala, 50;
}

/// The code that the page writes today is what Spark ran, and both print the playground's own result.
#[wasm_bindgen_test(unsupported = test)]
fn generated_code_gives_the_playgrounds_result_on_spark() {
    let recordings = [
        include_str!("../../../tests/spark/recorded/generated.pyspark.txt"),
        include_str!("../../../tests/spark/recorded/generated.scala.txt"),
        include_str!("../../../tests/spark/recorded/generated.sql.txt"),
    ];
    let scenarios = common::samples::scenarios();
    for (language, recording) in Language::ALL.into_iter().zip(recordings) {
        replay(recording, language, scenarios.len());
        for (scenario, case) in scenarios.iter().zip(cases(recording)) {
            assert_eq!(generate(scenario, language), case.code, "run `cargo xtask spark`");
            assert_eq!(unordered(case.answer.unwrap()), unordered(&playground_result(scenario)), "{}", case.code);
        }
    }
}

/// On Spark, a guard fails exactly where the page says Fail, and names a key that the page names.
#[wasm_bindgen_test(unsupported = test)]
fn guards_fail_on_spark_as_the_verdicts_do() {
    let recordings = [
        include_str!("../../../tests/spark/recorded/guards.pyspark.txt"),
        include_str!("../../../tests/spark/recorded/guards.scala.txt"),
        include_str!("../../../tests/spark/recorded/guards.sql.txt"),
    ];
    let numbers = |text: &str| {
        text.split(|character: char| !character.is_ascii_digit())
            .filter(|digits| digits.len() > 1)
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    for (language, recording) in Language::ALL.into_iter().zip(recordings) {
        let (scenarios, cases) = (common::samples::guarded(), cases(recording));
        assert_eq!((cases.len(), cases.iter().filter(|case| case.answer.is_ok()).count()), (scenarios.len(), 3));
        for (scenario, case) in scenarios.iter().zip(cases) {
            assert_eq!(guard(scenario, language).unwrap(), case.code, "run `cargo xtask spark`");
            let failed = verdicts(&mut Page::default(), &Scene::of(scenario))
                .unwrap()
                .into_iter()
                .find(|verdict| !verdict.passes);
            assert_eq!(failed.is_some(), case.answer.is_err(), "{}", case.code);
            if let (Some(ours), Err(theirs)) = (failed, case.answer) {
                assert!(
                    !numbers(&ours.message).is_empty() && numbers(&ours.message).iter().all(|key| theirs.contains(key)),
                    "{theirs}"
                );
            }
        }
    }
}

fn playground_result(scenario: &Scenario) -> String {
    let request = PictureRequest { scene: Scene::of(scenario), source_offsets: [0, 0], result_offset: 0 };
    let outcome = Page::default().picture(&request).unwrap().outcome.unwrap();
    let columns = outcome.columns.iter().enumerate().map(|(at, column)| {
        let cells = outcome.rows.iter().map(|row| row.cells[at].as_deref().map_or(Value::Null, Value::String));
        (&column.name, Column::from_values(DataType::String, cells))
    });
    run("t.show()", Language::PySpark, &[("t".to_owned(), Table::new(columns).unwrap())]).output
}

#[wasm_bindgen_test(unsupported = test)]
fn doubles_print_as_in_spark() {
    let recording: serde_json::Value =
        serde_json::from_str(include_str!("../../../tests/spark/recorded/doubles.json")).unwrap();
    let cases: Vec<[String; 2]> = serde_json::from_value(recording["cases"].clone()).unwrap();
    let ours = |number: &str| joinlens_plan::spark_text(Value::Double(number.parse().unwrap()));
    let differing: Vec<_> =
        cases.iter().filter(|[number, printed]| ours(number) != *printed).map(|case| (case, ours(&case[0]))).collect();
    assert!(cases.len() > 1000 && differing.is_empty(), "{differing:?}");
}
