#![cfg(all(target_arch = "wasm32", feature = "full"))]

use joinlens_engine::bindings::Engine;
use js_sys::{JSON, Reflect};
use wasm_bindgen::JsValue;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

fn call(engine: &mut Engine, method: &str, json: &str) -> Result<JsValue, JsValue> {
    engine.call(JSON::parse(&format!(r#"{{"{method}":{json}}}"#)).unwrap())
}

fn load(engine: &mut Engine, csv: &str) -> Result<JsValue, JsValue> {
    engine.start_file(csv.len() as f64, "{}")?;
    engine.feed(csv.as_bytes())?;
    engine.end_file()?;
    call(engine, "load", r#"{"name":"t","types":[]}"#)
}

fn at(value: &JsValue, path: &str) -> JsValue {
    path.split('.').fold(value.clone(), |value, name| Reflect::get(&value, &name.into()).unwrap())
}

#[wasm_bindgen_test]
fn counts_past_32_bits_cross_as_bigints() {
    let mut engine = Engine::new();
    load(&mut engine, &format!("k\n{}", "7\n".repeat(70_000))).unwrap();
    let report = call(&mut engine, "join", r#"{"left":"t","right":"t","on":["k"]}"#).unwrap();
    for path in ["totals.rows", "counts.2"] {
        assert_eq!(at(&report, path), JsValue::from(4_900_000_000_u64));
    }

    let last =
        call(&mut engine, "rows", r#"{"spec":{"left":"t","right":"t","on":["k"]},"offset":4899999999,"limit":5}"#)
            .unwrap();
    assert_eq!((at(&last, "rows.length"), at(&last, "rows.0.0")), (JsValue::from(1), JsValue::from(7_i64)));
}

#[wasm_bindgen_test]
fn a_failure_is_plain_data_and_keeps_the_table() {
    let mut engine = Engine::new();
    load(&mut engine, "k,v\n1,\n").unwrap();
    let failure = load(&mut engine, "k,v\n1,2\n3\n").unwrap_err();
    assert_eq!((at(&failure, "code"), at(&failure, "line")), ("RAGGED_LINE".into(), 3.into()));

    let rows =
        call(&mut engine, "rows", r#"{"spec":{"left":"t","right":"t","on":["k"]},"offset":0,"limit":5}"#).unwrap();
    assert!(at(&rows, "rows.0.1").is_null());
}
