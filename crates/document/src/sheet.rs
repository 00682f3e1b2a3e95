use std::rc::Rc;

use joinlens_core::{DataType, Result, Value, same_name};
use joinlens_files::{ImportOptions, ImportReport, Imported, infer_type};
use joinlens_query::{Schema, TableSize};
use serde::{Deserialize, Serialize};

use crate::Original;
use crate::stored::is_default;

/// A table as the user sees it: text cells under typed columns.
///
/// Its rows are a list of runs. A typed table has only typed rows. A file starts as one run, which edits cut up:
///
/// ```text
/// file rows 0..5 | file row 5, one cell replaced | a typed row | file rows 7..336776
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Sheet {
    pub name: String,
    pub columns: Vec<SheetColumn>,
    pub rows: Vec<Run>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<FileRef>,
    /// How many rows the table had before they were left out of a link.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub left_out: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub original: Option<Original>,
    /// In place of rows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<TableSize>,
    /// Whether it holds typing or pasting that no example, file or earlier saved version has.
    #[serde(default, skip_serializing_if = "is_default")]
    pub modified: bool,
    /// The file that it was opened from, even if its rows are now typed ones.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SheetColumn {
    pub name: String,
    #[serde(rename = "type")]
    pub data_type: DataType,
    /// The file's column behind this one. With none, the file's rows are NULL here.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file_column: Option<u32>,
}

/// How a file was read.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Source {
    pub id: String,
    pub name: String,
    pub report: ImportReport,
}

/// A file that the page keeps beside the document, and the options that give its rows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FileRef {
    pub id: String,
    pub name: String,
    pub options: ImportOptions,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged, rename_all_fields = "camelCase", deny_unknown_fields)]
pub enum Run {
    Typed(Rc<Vec<Cell>>),
    Edited { file_row: u32, cells: Rc<Vec<Cell>> },
    File { file_row: u32, count: u32 },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Cell {
    // The commonest comes first: serde tries them in order, and words an error for each that fails.
    Text(Rc<str>),
    Null,
    /// Whatever the file has in this place.
    FromFile {},
}

/// One row of a sheet.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Row<'a> {
    pub file_row: Option<u32>,
    cells: &'a [Cell],
}

impl<'a> Row<'a> {
    pub fn cell(self, column: usize) -> &'a Cell {
        self.cells.get(column).unwrap_or(&Cell::FromFile {})
    }
}

impl From<Option<&str>> for Cell {
    fn from(text: Option<&str>) -> Self {
        text.map_or(Self::Null, |text| Self::Text(text.into()))
    }
}

impl Run {
    pub fn whole_file(rows: usize) -> Vec<Self> {
        (rows > 0).then_some(Self::File { file_row: 0, count: rows as u32 }).into_iter().collect()
    }

    pub fn count(&self) -> u32 {
        if let Self::File { count, .. } = self { *count } else { 1 }
    }

    /// The row at this offset into the run.
    pub fn row(&self, offset: u32) -> Row<'_> {
        match self {
            Self::Typed(cells) => Row { file_row: None, cells },
            Self::Edited { file_row, cells } => Row { file_row: Some(*file_row), cells },
            Self::File { file_row, .. } => Row { file_row: Some(file_row + offset), cells: &[] },
        }
    }

    pub(crate) fn cells_mut(&mut self) -> Option<&mut Vec<Cell>> {
        match self {
            Self::Typed(cells) | Self::Edited { cells, .. } => Some(Rc::make_mut(cells)),
            Self::File { .. } => None,
        }
    }
}

impl Sheet {
    /// A file with at most so many cells and bytes of text becomes typed rows, which fit in a link.
    const SMALL_FILE: (usize, usize) = (10_000, 100_000);

    pub fn from_file(name: String, file: FileRef, Imported { texts, types, report, .. }: &Imported) -> Self {
        let cells = |position: usize| texts.columns()[position].iter().filter_map(Value::as_str);
        let width = texts.columns().len();
        let small = texts.rows() * width <= Self::SMALL_FILE.0
            && (0..width).flat_map(cells).map(str::len).sum::<usize>() <= Self::SMALL_FILE.1;
        let column = |(position, name): (usize, &String)| SheetColumn {
            name: name.clone(),
            data_type: types[position],
            file_column: (!small).then_some(position as u32),
        };
        let typed = |row| {
            Run::Typed(Rc::new(texts.columns().iter().map(|column| column.get(row).text().as_deref().into()).collect()))
        };
        Self {
            columns: texts.names().iter().enumerate().map(column).collect(),
            rows: if small { (0..texts.rows()).map(typed).collect() } else { Run::whole_file(texts.rows()) },
            source: Some(Source { id: file.id.clone(), name: file.name.clone(), report: report.clone() }),
            file: (!small).then_some(file),
            ..Self::with_columns(&name, [])
        }
    }

    /// With no rows.
    pub fn with_columns<'a>(name: &str, columns: impl IntoIterator<Item = (&'a str, DataType)>) -> Self {
        let column = |(name, data_type): (&str, _)| SheetColumn { name: name.to_owned(), data_type, file_column: None };
        let columns = columns.into_iter().map(column).collect();
        Self {
            name: name.to_owned(),
            columns,
            rows: Vec::new(),
            file: None,
            left_out: None,
            original: None,
            size: None,
            modified: false,
            source: None,
        }
    }

    /// From a header and rows that are as wide. The types are inferred.
    pub fn from_cells(name: &str, cells: &[Vec<Option<String>>]) -> Result<Self> {
        let (header, rows) = cells.split_first().map_or((&[][..], cells), |(header, rows)| (header, rows));
        let typed = |at: usize| {
            (
                header[at].as_deref().unwrap_or_default(),
                infer_type(rows.iter().filter_map(move |row| row[at].as_deref())),
            )
        };
        let row =
            |row: &Vec<Option<String>>| Run::Typed(Rc::new(row.iter().map(|cell| cell.as_deref().into()).collect()));
        let sheet =
            Self { rows: rows.iter().map(row).collect(), ..Self::with_columns(name, (0..header.len()).map(typed)) };
        crate::stored::check_sheet(&sheet).map(|()| sheet)
    }

    pub fn of_schema(schema: &Schema) -> Self {
        Self::with_columns(&schema.name, schema.columns.iter().map(|(name, data_type)| (name.as_str(), *data_type)))
    }

    pub fn schema(&self) -> Schema {
        let columns = self.columns.iter().map(|column| (column.name.clone(), column.data_type));
        Schema { name: self.name.clone(), columns: columns.collect() }
    }

    /// The file that it was opened from.
    pub fn file_id(&self) -> Option<&str> {
        let large = self.file.as_ref().map(|file| file.id.as_str());
        large.or(self.source.as_ref().map(|source| source.id.as_str()))
    }

    pub fn row_count(&self) -> u32 {
        self.rows.iter().map(Run::count).sum()
    }

    /// The rows from `first` on.
    pub fn rows_from(&self, first: u32) -> impl Iterator<Item = Row<'_>> {
        let mut skip = first;
        self.rows.iter().flat_map(move |run| {
            let start = skip.min(run.count());
            skip -= start;
            (start..run.count()).map(|offset| run.row(offset))
        })
    }

    pub fn column_named(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| same_name(&column.name, name))
    }
}
