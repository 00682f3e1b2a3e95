use std::sync::Arc;

use joinlens_core::{Column, DataType, Table};
use serde::{Deserialize, Serialize};

/// The newest rules for reading. The first had no guesses but the delimiter, titles, and local numbers and dates.
pub(crate) const EDITION: u8 = 2;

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
    /// Whether the table's first line holds the names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub header: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quotes: Option<Quotes>,
    /// Words that are NULL in every column, in place of the usual ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nulls: Option<Vec<String>>,
    /// Whether totals, repeated headers, a footer and rows with no values stay among the rows.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub keep_all_rows: bool,
    /// Whether a line with too many or too few fields is skipped, and not an error.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub skip_ragged: bool,
    /// Whether every cell of a workbook's merged range gets the range's value.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub fill_merged: bool,
    /// Whether a workbook's hidden columns are read.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub hidden_columns: bool,
    /// The user's country, such as `GB`, which helps to guess a legacy encoding.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub region: Option<String>,
    /// The rules that the file is read by. A saved table keeps its own, so that it keeps its rows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edition: Option<u8>,
}

impl ImportOptions {
    /// Whether the file is read as it was for version 1 of the stored formats.
    pub fn is_first_edition(&self) -> bool {
        self.edition == Some(1)
    }

    pub(crate) fn guesses_quotes(&self) -> bool {
        self.quotes.is_none() && !self.is_first_edition()
    }
}

/// Something that the user should know of a file, with the other ways to read it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Offer {
    pub message: String,
    pub choices: Vec<Choice>,
}

/// A button that reads the file again.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Choice {
    pub label: String,
    /// The options that change. See [`ImportOptions::with`].
    pub options: ImportOptions,
}

impl ImportOptions {
    /// These options, but for those that `changes` sets.
    pub fn with(&self, changes: &Self) -> Self {
        let own = self.clone();
        let new = changes.clone();
        Self {
            delimiter: new.delimiter.or(own.delimiter),
            encoding: new.encoding.or(own.encoding),
            header_line: new.header_line.or(own.header_line),
            sheet: new.sheet.or(own.sheet),
            decimal: new.decimal.or(own.decimal),
            dates: new.dates.or(own.dates),
            header: new.header.or(own.header),
            quotes: new.quotes.or(own.quotes),
            nulls: new.nulls.or(own.nulls),
            keep_all_rows: new.keep_all_rows || own.keep_all_rows,
            skip_ragged: new.skip_ragged || own.skip_ragged,
            fill_merged: new.fill_merged || own.fill_merged,
            hidden_columns: new.hidden_columns || own.hidden_columns,
            region: new.region.or(own.region),
            edition: new.edition.or(own.edition),
        }
    }
}

/// How a quote within a quoted cell is written.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Quotes {
    Doubled,
    Backslash,
    /// No cell is quoted, so every quote is text.
    None,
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
    /// Where each cell has a type, but the header has yet to be found, as in a workbook. For each column, it is the
    /// last line with a text cell that looks like another value, such as `1.10`; 0 for none.
    pub last_text_lines: Option<Vec<u32>>,
    /// The positions of the columns that a CSV file of ours marks as text.
    #[serde(skip)]
    pub text_columns: Vec<usize>,
    pub notes: Vec<String>,
    pub offers: Vec<Offer>,
}

impl Conversion {
    /// Whether numbers and dates are in Spark's spelling already, so that whatever is spelt otherwise is text.
    pub fn has_typed_cells(&self) -> bool {
        self.types.is_some() || self.last_text_lines.is_some()
    }

    /// The type that the file gives the column at this position in its lines. `options` has the header's line.
    pub fn declared_type(&self, position: usize, options: &ImportOptions) -> Option<DataType> {
        if self.text_columns.contains(&position) {
            return Some(DataType::String);
        }
        if let Some(types) = &self.types {
            return *types.get(position)?;
        }
        let first_row = options.header_line.unwrap_or(1).saturating_add((options.header != Some(false)).into());
        (*self.last_text_lines.as_ref()?.get(position)? >= first_row).then_some(DataType::String)
    }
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
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub offers: Vec<Offer>,
}

impl ImportReport {
    /// Names rows that were set aside, with a way to bring them back.
    pub(crate) fn offer_all_rows(&mut self, message: String) {
        let options = ImportOptions { keep_all_rows: true, ..ImportOptions::default() };
        self.offers.push(Offer { message, choices: vec![Choice { label: "Keep all rows".to_owned(), options }] });
    }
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
