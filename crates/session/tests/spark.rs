//! Replays the answers that `cargo xtask spark` recorded from real Spark.

use joinlens_core::{Value, parse};
use joinlens_session::Session;
use joinlens_session::named::{JoinSpec, KeySpec, LoadColumns, TextColumn};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

type Rows = Vec<Vec<Option<String>>>;

fn cases<T: DeserializeOwned>(json: &str) -> Vec<T> {
    #[derive(Deserialize)]
    struct Recording<T> {
        cases: Vec<T>,
    }
    let cases = serde_json::from_str::<Recording<T>>(json).unwrap().cases;
    assert!(cases.len() > 100);
    cases
}

#[derive(Deserialize)]
struct Cast {
    text: String,
    r#type: String,
    spark: Option<String>,
}

#[wasm_bindgen_test(unsupported = test)]
fn casts_agree_with_spark() {
    for Cast { text, r#type, spark } in cases(include_str!("../../../tests/spark/recorded/casts.json")) {
        let ours = parse(&text, r#type.parse().unwrap());
        assert_ne!(ours, Err(joinlens_core::ParseFailure::Unsupported), "{text:?} as {type}");
        assert_eq!(ours.ok().and_then(Value::text), spark, "{text:?} as {type}");
    }
}

#[derive(Debug, Deserialize)]
struct Input {
    columns: Vec<(String, String)>,
    rows: Rows,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(untagged)]
enum Answer {
    Table { columns: Vec<(String, String)>, rows: Rows },
    Error { error: String },
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct JoinCase {
    left: Input,
    right: Input,
    how: String,
    using: Option<Vec<KeySpec>>,
    on: Option<Vec<KeySpec>>,
    null_safe: Option<bool>,
    distinct_left: Option<bool>,
    distinct_right: Option<bool>,
    spark: Answer,
}

fn our_answer(case: &JoinCase) -> Answer {
    let mut session = Session::default();
    for (name, input) in [("l", &case.left), ("r", &case.right)] {
        let columns = input.columns.iter().enumerate().map(|(at, (name, data_type))| TextColumn {
            name: name.clone(),
            data_type: data_type.parse().unwrap(),
            cells: input.rows.iter().map(|row| row[at].clone()).collect(),
        });
        session.load_columns(LoadColumns { name: name.into(), types: vec![], columns: columns.collect() }).unwrap();
    }
    let view = session.view(&JoinSpec {
        left: "l".into(),
        right: "r".into(),
        on: case.using.clone().or(case.on.clone()),
        how: Some(case.how.clone()),
        null_safe: case.null_safe,
        distinct_left: case.distinct_left,
        distinct_right: case.distinct_right,
        ..JoinSpec::default()
    });
    match view {
        Err(error) => Answer::Error { error: error.code.to_string() },
        Ok(view) => Answer::Table {
            columns: view.columns().iter().map(|column| (column.name.clone(), column.data_type.to_string())).collect(),
            rows: view
                .window(0, 1000)
                .into_iter()
                .map(|row| view.values(row).into_iter().map(Value::text).collect())
                .collect(),
        },
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn joins_agree_with_spark() {
    let mut disagreements = vec![];
    for mut case in cases::<JoinCase>(include_str!("../../../tests/spark/recorded/joins.json")) {
        let mut ours = our_answer(&case);
        for answer in [&mut ours, &mut case.spark] {
            if let Answer::Table { rows, .. } = answer {
                rows.sort();
            }
        }
        if ours != case.spark {
            disagreements.push(format!("{case:?}\n  ours: {ours:?}"));
        }
    }
    assert!(disagreements.is_empty(), "{} differ:\n{}", disagreements.len(), disagreements.join("\n"));
}
