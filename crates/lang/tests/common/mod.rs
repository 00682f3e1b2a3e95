#![allow(dead_code, reason = "each test file uses its own part")]

pub mod samples;
#[path = "../../../engine/tests/common/mod.rs"]
pub mod troubled;

use joinlens_core::{Column, DataType, Table, Value, parse};

pub struct Case<'a> {
    pub code: &'a str,
    /// What Spark printed, or its error class.
    pub answer: Result<&'a str, &'a str>,
}

pub fn cases(recording: &str) -> Vec<Case<'_>> {
    let case = |text| match str::split_once(text, "\n---- output\n") {
        Some((code, output)) => Case { code, answer: Ok(output) },
        None => text.split_once("\n---- error ").map(|(code, class)| Case { code, answer: Err(class.trim()) }).unwrap(),
    };
    recording.split("==== program\n").skip(1).map(case).collect()
}

/// The tables that the recorded programs use.
pub fn tables() -> Vec<(String, Table)> {
    let specs: serde_json::Map<_, _> =
        serde_json::from_str(include_str!("../../../../tests/spark/tables.json")).unwrap();
    let table = |(name, spec): (String, serde_json::Value)| {
        let columns: Vec<(String, String)> = serde_json::from_value(spec["columns"].clone()).unwrap();
        let rows: Vec<Vec<Option<String>>> = serde_json::from_value(spec["rows"].clone()).unwrap();
        let columns = columns.into_iter().enumerate().map(|(at, (name, data_type))| {
            let data_type: DataType = data_type.parse().unwrap();
            let values =
                rows.iter().map(|row| row[at].as_deref().map_or(Value::Null, |text| parse(text, data_type).unwrap()));
            (name, Column::from_values(data_type, values))
        });
        (name, Table::new(columns).unwrap())
    };
    specs.into_iter().map(table).collect()
}
