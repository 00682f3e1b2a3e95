//! A table as a DataFrame in PySpark or Scala.

use joinlens_core::{DataType, Value};
use joinlens_scenario::Language::{self, PySpark};

use crate::program::Program;
use crate::quote::{column_name, schema_name, text};
use crate::source::Source;

const LONGEST_TUPLE: usize = 22;

impl Program {
    pub fn table(&mut self, source: &Source<'_>) -> String {
        let (language, columns) = (self.language, &source.sheet.columns);
        let Some(rows) = &source.rows else {
            return format!("spark.table({})", text(&schema_name(&source.sheet.name), language));
        };
        let as_text: Vec<bool> =
            (0..columns.len()).map(|at| source.column(at).any(|value| needs_cast(value, language))).collect();
        let has_null = |at: usize| source.column(at).any(|value| value == Value::Null);
        // Scala's tuples take their types from their values.
        let in_tuples = language == PySpark
            || (columns.len() <= LONGEST_TUPLE
                && (0..columns.len()).all(|at| source.column(at).any(|value| value != Value::Null)));
        let is_optional = |at: usize| {
            language != PySpark
                && in_tuples
                && !as_text[at]
                && columns[at].data_type != DataType::String
                && has_null(at)
        };
        let optional: Vec<bool> = (0..columns.len()).map(is_optional).collect();

        let mut lines = String::new();
        for row in rows {
            let cell = |(at, &value): (usize, &Value<'_>)| match value {
                Value::Null => if language == PySpark || optional[at] { "None" } else { "null" }.to_owned(),
                _ if as_text[at] => text(&value.to_string(), language),
                _ if optional[at] => format!("Some({})", self.literal(value)),
                _ => self.literal(value),
            };
            let cells = row.iter().enumerate().map(cell).collect::<Vec<_>>().join(", ");
            lines += &match (language, in_tuples, row.len()) {
                (PySpark, _, 1) => format!("        ({cells},),\n"),
                (PySpark, ..) => format!("        ({cells}),\n"),
                (_, true, 1) => format!("  {cells},\n"),
                (_, true, _) => format!("  ({cells}),\n"),
                (_, false, _) => format!("  Row({cells}),\n"),
            };
        }
        let declared = columns.iter().zip(&as_text).map(|(column, &as_text)| {
            format!("{} {}", schema_name(&column.name), if as_text { DataType::String } else { column.data_type })
        });
        let schema = text(&declared.collect::<Vec<_>>().join(", "), language);
        let mut code = if language == PySpark {
            format!("spark.createDataFrame(\n    [\n{lines}    ],\n    {schema},\n)").replace("[\n    ]", "[]")
        } else if in_tuples {
            self.import("import spark.implicits._");
            let names: Vec<_> = columns.iter().map(|column| text(&column.name, language)).collect();
            format!("Seq(\n{}\n).toDF({})", lines.trim_end_matches([',', '\n']), names.join(", "))
        } else {
            self.import("import org.apache.spark.sql.Row");
            self.import("import org.apache.spark.sql.types.StructType");
            let rows = format!("Seq[Row](\n{}\n)", lines.trim_end_matches([',', '\n'])).replace("(\n\n)", "()");
            format!("spark.createDataFrame(spark.sparkContext.parallelize({rows}), StructType.fromDDL({schema}))")
        };
        for (column, _) in columns.iter().zip(as_text).filter(|(_, as_text)| *as_text) {
            let (name, old) = (text(&column.name, language), self.col(&column_name(&column.name)));
            code += &format!(".withColumn({name}, {old}.cast(\"{}\"))", column.data_type);
        }
        code
    }

    fn literal(&mut self, value: Value<'_>) -> String {
        let is_python = self.language == PySpark;
        match value {
            Value::String(content) => text(content, self.language),
            Value::BigInt(number) if !is_python => format!("{number}L"),
            Value::Boolean(truth) if is_python => if truth { "True" } else { "False" }.to_owned(),
            Value::Double(number) if number.is_finite() => format!("{number:?}"),
            Value::Double(number) if is_python => format!("float(\"{}\")", number.to_string().to_lowercase()),
            Value::Double(f64::INFINITY) => "Double.PositiveInfinity".to_owned(),
            Value::Double(f64::NEG_INFINITY) => "Double.NegativeInfinity".to_owned(),
            Value::Double(_) => "Double.NaN".to_owned(),
            Value::Decimal { .. } => {
                self.import("from decimal import Decimal");
                format!("Decimal(\"{value}\")")
            }
            Value::Date(_) => {
                self.import("from datetime import date");
                format!(
                    "date({})",
                    value
                        .to_string()
                        .split('-')
                        .map(|part| part.trim_start_matches('0'))
                        .collect::<Vec<_>>()
                        .join(", ")
                )
            }
            _ => value.to_string(),
        }
    }
}

/// Whether a value is written as text and cast. The languages' own times depend on the machine's zone, their early
/// dates on a calendar, and Scala's decimals lose their type.
fn needs_cast(value: Value<'_>, language: Language) -> bool {
    const YEARS_1583_TO_9998: std::ops::Range<i32> = -141_349..2_932_532;
    match value {
        Value::Date(days) => language != PySpark || !YEARS_1583_TO_9998.contains(&days),
        Value::Decimal { .. } => language != PySpark,
        other => matches!(other, Value::Timestamp(_)),
    }
}
