//! Folders named `key=value` as columns, unescaped and typed as Spark does.

use joinlens_core::{Code, Column, DataType, Error, Result, Value, common_type, parse, same_name};
use percent_encoding::percent_decode_str;

use super::names::quoted;

const NULL: &str = "__HIVE_DEFAULT_PARTITION__";

pub struct Partition {
    pub name: String,
    /// One for each part.
    pub values: Column,
    pub note: Option<String>,
}

pub fn of(paths: &[String]) -> Result<Vec<Partition>> {
    let folders: Vec<Vec<(String, &str)>> = paths.iter().map(|path| keys_and_values(path)).collect();
    let names = |part: usize| folders[part].iter().map(|(name, _)| name.clone()).collect::<Vec<_>>();
    let first = names(0);
    for part in 1..paths.len() {
        let own = names(part);
        if own.len() != first.len() || !own.iter().zip(&first).all(|(own, first)| same_name(own, first)) {
            let keys = |names: &[String]| if names.is_empty() { "nothing".to_owned() } else { quoted(names) };
            let message = format!(
                "The files are not one table: {} is partitioned by {}, and {} by {}.",
                paths[0],
                keys(&first),
                paths[part],
                keys(&own)
            );
            return Err(Error::new(Code::Unsupported, message));
        }
    }
    let partition = |(at, name): (usize, String)| Partition::new(name, folders.iter().map(|folder| folder[at].1));
    Ok(first.into_iter().enumerate().map(partition).collect())
}

fn keys_and_values(path: &str) -> Vec<(String, &str)> {
    let folders = path.rsplit_once('/').map_or("", |(folders, _)| folders);
    let pairs = folders.split('/').filter_map(|folder| folder.split_once('=')).filter(|(key, _)| !key.is_empty());
    pairs.map(|(key, value)| (unescaped(key), value)).collect()
}

/// Each escape is one character to Spark, which escapes only ASCII. Other writers escape the bytes of UTF-8.
fn unescaped(text: &str) -> String {
    let bytes = percent_decode_str(text);
    bytes.clone().decode_utf8().map_or_else(|_| text.to_owned(), String::from)
}

impl Partition {
    fn new<'a>(name: String, written: impl Iterator<Item = &'a str>) -> Self {
        let texts: Vec<Option<String>> = written.map(|text| (text != NULL).then(|| unescaped(text))).collect();
        let data_type = texts.iter().flatten().map(|text| type_of(text)).reduce(wider).unwrap_or(DataType::String);
        let values = texts.iter().map(|text| text.as_deref().and_then(|text| parse(text, data_type).ok()));
        let values = Column::from_values(data_type, values.map(|value| value.unwrap_or(Value::Null)));
        let has_zeros = |text: &&String| matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]) && data_type.is_numeric();
        let note = texts.iter().flatten().find(has_zeros).map(|text| {
            format!("`{name}` comes from folder names, and is a number as in Spark: {text} loses its leading zeros.")
        });
        Self { name, values, note }
    }
}

fn type_of(text: &str) -> DataType {
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    let is_shaped = |shape: &str| {
        let fits = |(byte, wanted): (u8, u8)| if wanted == b'0' { byte.is_ascii_digit() } else { byte == wanted };
        text.len() == shape.len() && text.bytes().zip(shape.bytes()).all(fits)
    };
    let guess = if text.parse::<i32>().is_ok() {
        DataType::Int
    } else if text.parse::<i64>().is_ok() {
        DataType::BigInt
    } else if digits.bytes().all(|byte| byte.is_ascii_digit()) {
        DataType::decimal(digits.trim_start_matches('0').len(), 0).unwrap_or(DataType::Double)
    } else if is_shaped("0000-00-00") {
        DataType::Date
    } else if is_shaped("0000-00-00 00:00:00") || is_shaped("0000-00-00 00:00:00.0") {
        DataType::Timestamp
    } else if matches!(digits, "NaN" | "Infinity") || digits.starts_with(|first: char| !first.is_alphabetic()) {
        DataType::Double
    } else {
        DataType::String
    };
    if parse(text, guess).is_ok() { guess } else { DataType::String }
}

/// Spark takes text wherever a double would lose digits.
fn wider(a: DataType, b: DataType) -> DataType {
    use DataType::*;
    match (a, b) {
        (String, _) | (_, String) | (Double, BigInt | Decimal { .. }) | (BigInt | Decimal { .. }, Double) => String,
        _ => common_type(a, b).unwrap_or(String),
    }
}

/// Where a partition goes among a table's columns: in place of its namesake, as in Spark, or else last.
pub fn place<T>(names: &mut Vec<String>, columns: &mut Vec<T>, name: &str, column: T) {
    match super::names::position(names, name) {
        Some(at) => columns[at] = column,
        None => {
            names.push(name.to_owned());
            columns.push(column);
        }
    }
}
