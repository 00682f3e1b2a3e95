use std::sync::Arc;

use joinlens_core::{Column, DataType, Table};
use serde::{Deserialize, Serialize};

/// How a file is read. What is left out is guessed.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct ImportOptions {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delimiter: Option<char>,
    /// A label of the Encoding Standard, such as `windows-1252`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoding: Option<String>,
    /// Counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub header_line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sheet: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decimal: Option<DecimalMark>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dates: Option<DateOrder>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum DecimalMark {
    #[serde(rename = ".")]
    Point,
    #[serde(rename = ",")]
    Comma,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// What `joinlens-readers` tells of a file that it has turned into UTF-8 CSV.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Conversion {
    pub encoding: Option<String>,
    /// A workbook's sheets, and the one that was read.
    pub sheets: Vec<String>,
    pub sheet: Option<String>,
    /// Where the file declares its columns, nothing is guessed but a type that is `None`.
    pub types: Option<Vec<Option<DataType>>>,
    pub notes: Vec<String>,
}

/// What was guessed in reading a file, and what could not be.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct ImportReport {
    /// With the guessed layout filled in, so that they always give the same rows.
    pub options: ImportOptions,
    pub sheets: Vec<String>,
    pub notes: Vec<String>,
    /// About columns that stay text until `options` has the answer.
    pub decimal_question: Option<String>,
    pub dates_question: Option<String>,
}

/// A file that has been read.
pub struct Imported {
    /// Every cell as text, or NULL; but a column of whole numbers that print as they were written is `bigint`.
    /// Numbers and dates are in Spark's spelling.
    pub texts: Table,
    /// The columns whose values were read in finding their types.
    pub values: Vec<Option<Arc<Column>>>,
    pub types: Vec<DataType>,
    pub report: ImportReport,
}
