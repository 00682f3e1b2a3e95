//! The join as one SQL query.

use joinlens_core::{Condition, DataType, JoinType, Side, Value, same_name};
use joinlens_scenario::{JoinStep, Language, Scenario};

use crate::program::Program;
use crate::quote::{identifier, text};
use crate::source::{NOT_WRITTEN_OUT, Source};

pub fn query(scenario: &Scenario, sources: &[Source<'_>]) -> String {
    let (join, (inputs, steps)) = (scenario.join(), prepared(scenario));
    let names = if scenario.is_self_join() { ["l", "r"].map(String::from) } else { inputs.clone() };
    let [left, right] = Side::BOTH.map(|side| input(join, &inputs[side], side, &names[side]));
    let on = match join.key_condition() {
        _ if join.how == JoinType::Cross => String::new(),
        Condition::Always => " ON true".to_owned(),
        Condition::Using(keys) => {
            format!(" USING ({})", keys.iter().map(|key| identifier(key)).collect::<Vec<_>>().join(", "))
        }
        Condition::On(_) => format!(" ON {}", equalities(join, &names)),
    };
    let how = ["INNER", "LEFT", "RIGHT", "FULL OUTER", "LEFT SEMI", "LEFT ANTI", "CROSS"][join.how as usize];
    let large = sources.iter().filter(|source| source.rows.is_none());
    let notes: String =
        large.map(|source| format!("-- {}: {NOT_WRITTEN_OUT}\n", text(&source.sheet.name, Language::Sql))).collect();
    let tables: Vec<String> = sources.iter().filter_map(table).chain(steps).collect();
    format!("{notes}{}SELECT *\nFROM {left}\n{how} JOIN {right}{on}\n", with(&tables))
}

pub fn with(queries: &[String]) -> String {
    if queries.is_empty() { String::new() } else { format!("WITH {}\n", queries.join(",\n")) }
}

/// Each side's name after its steps, and the WITH queries for those.
pub fn prepared(scenario: &Scenario) -> ([String; 2], Vec<String>) {
    let (mut taken, mut all) = (Side::BOTH.map(|side| scenario.sheet(side).name.clone()).to_vec(), Vec::new());
    let inputs = Side::BOTH.map(|side| {
        let sheet = scenario.sheet(side);
        let fresh = || {
            let mut names = [String::new()]
                .into_iter()
                .chain((2..).map(|step| format!("_{step}")))
                .map(|end| format!("{}_fixed{end}", sheet.name));
            taken.extend(names.find(|name| !taken.iter().any(|other| same_name(other, name))));
            identifier(&taken[taken.len() - 1])
        };
        let columns = sheet.columns.iter().map(|column| column.name.clone()).collect();
        let (name, queries) = Program::new(Language::Sql).queries(
            identifier(&sheet.name),
            columns,
            &scenario.join().prepare[side],
            fresh,
        );
        all.extend(queries);
        name
    });
    (inputs, all)
}

pub fn input(join: &JoinStep, table: &str, side: Side, alias: &str) -> String {
    match join.distinct()[side] {
        true => format!("(SELECT DISTINCT * FROM {table}) AS {alias}"),
        false if alias != table => format!("{table} AS {alias}"),
        false => table.to_owned(),
    }
}

pub fn equalities(join: &JoinStep, names: &[String; 2]) -> String {
    let sign = if join.null_safe { " <=> " } else { " = " };
    let equal =
        |pair: &[String; 2]| Side::BOTH.map(|side| format!("{}.{}", names[side], identifier(&pair[side]))).join(sign);
    join.on.iter().map(equal).collect::<Vec<_>>().join(" AND ")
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
