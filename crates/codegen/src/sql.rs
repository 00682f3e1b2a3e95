//! The join as one SQL query.

use joinlens_core::{Condition, DataType, JoinType, Side, Value};
use joinlens_scenario::{JoinStep, Language};

use crate::frames::NOT_WRITTEN_OUT;
use crate::quote::{identifier, text};
use crate::source::Source;

pub fn query(join: &JoinStep, sources: &[Source<'_>]) -> String {
    let is_self_join = sources.len() == 1;
    let source = |side: Side| &sources[side as usize % sources.len()];
    let names = Side::BOTH
        .map(|side| if is_self_join { ["l", "r"][side].to_owned() } else { identifier(&source(side).sheet.name) });
    let [left, right] = Side::BOTH.map(|side| {
        let table = identifier(&source(side).sheet.name);
        let input = match join.distinct()[side] {
            true => format!("(SELECT DISTINCT * FROM {table}) AS {}", names[side]),
            false if is_self_join => format!("{table} AS {}", names[side]),
            false => table,
        };
        (input, if source(side).rows.is_none() { format!(" -- {NOT_WRITTEN_OUT}") } else { String::new() })
    });
    let on = match join.key_condition() {
        _ if join.how == JoinType::Cross => String::new(),
        Condition::Always => " ON true".to_owned(),
        Condition::Using(keys) => {
            format!(" USING ({})", keys.iter().map(|key| identifier(key)).collect::<Vec<_>>().join(", "))
        }
        Condition::On(_) => {
            let sign = if join.null_safe { " <=> " } else { " = " };
            let equal = |pair: &[String; 2]| {
                Side::BOTH.map(|side| format!("{}.{}", names[side], identifier(&pair[side]))).join(sign)
            };
            format!(" ON {}", join.on.iter().map(equal).collect::<Vec<_>>().join(" AND "))
        }
    };
    let how = ["INNER", "LEFT", "RIGHT", "FULL OUTER", "LEFT SEMI", "LEFT ANTI", "CROSS"][join.how as usize];
    let tables: Vec<String> = sources.iter().filter_map(table).collect();
    let with = if tables.is_empty() { String::new() } else { format!("WITH {}\n", tables.join(",\n")) };
    format!("{with}SELECT *\nFROM {}{}\n{how} JOIN {}{on}{}\n", left.0, left.1, right.0, right.1)
}

fn table(source: &Source<'_>) -> Option<String> {
    let (rows, columns) = (source.rows.as_ref()?, &source.sheet.columns);
    let is_typed: Vec<bool> =
        (0..columns.len()).map(|at| source.column(at).any(|value| value != Value::Null)).collect();
    let row = |row: &[Value<'_>]| {
        let cell = |at: usize| {
            if row[at] == Value::Null && is_typed[at] {
                "NULL".to_owned()
            } else {
                literal(row[at], columns[at].data_type)
            }
        };
        (0..columns.len()).map(cell).collect::<Vec<_>>().join(", ")
    };
    let body = match rows.is_empty() {
        true => format!("SELECT {} WHERE false", row(&vec![Value::Null; columns.len()])),
        false => format!(
            "VALUES\n{}",
            rows.iter().map(|cells| format!("    ({})", row(cells))).collect::<Vec<_>>().join(",\n")
        ),
    };
    let names: Vec<_> = columns.iter().map(|column| identifier(&column.name)).collect();
    Some(format!("{} ({}) AS (\n  {body}\n)", identifier(&source.sheet.name), names.join(", ")))
}

fn literal(value: Value<'_>, data_type: DataType) -> String {
    let type_name = data_type.to_string().to_uppercase();
    match value {
        Value::String(content) => text(content, Language::Sql),
        Value::BigInt(number) => format!("{number}L"),
        Value::Double(number) if number.is_finite() => format!("{number:?}D"),
        Value::Date(_) | Value::Timestamp(_) => format!("{type_name} '{value}'"),
        Value::Double(_) => format!("CAST('{value}' AS {type_name})"),
        Value::Null | Value::Decimal { .. } => format!("CAST({value} AS {type_name})"),
        Value::Int(_) | Value::Boolean(_) => value.to_string(),
    }
}
