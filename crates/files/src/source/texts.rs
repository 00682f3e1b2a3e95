//! Reads the parts that come as text, and finds out which of them have a header.

use joinlens_core::{Code, DataType, Error, Result};

use super::{Part, Source, in_part, mixed_formats, names, stack};
use crate::csv::Cells;
use crate::digits::short_numbers;
use crate::{Conversion, CsvReader, ImportOptions, Imported, MAX_BYTES, MAX_CELLS, too_many_cells};

pub struct Texts<'a> {
    pub source: &'a mut dyn Source,
    pub paths: &'a [String],
    pub progress: &'a dyn Fn(f64),
    /// The size and conversion of the first part, until it is read. Opening a workbook again would take long.
    pub opened: Option<(u64, Conversion)>,
}

impl Texts<'_> {
    pub fn import(mut self, options: &ImportOptions) -> Result<Imported> {
        if self.paths == [""] {
            return self.read(0, options)?.finish();
        }
        let mut parts = self.all_parts(options)?;
        if options.header.is_none() && self.has_no_headers(&parts) {
            parts.clear();
            parts = self.all_parts(&ImportOptions { header: Some(false), ..options.clone() })?;
        }
        self.lend_names(&mut parts);
        stack::stacked(self.paths, parts, options)
    }

    fn read(&mut self, part: usize, options: &ImportOptions) -> Result<CsvReader> {
        let (size, conversion) = match self.opened.take() {
            Some(opened) => opened,
            None => match self.source.open(part)? {
                Part::Text { size, conversion } => (size, conversion),
                Part::Columns(_) => return Err(mixed_formats("it", &self.paths[0])),
            },
        };
        let mut reader = CsvReader::new(size, options.clone(), Some(conversion))?;
        let mut read = 0;
        while let Some(chunk) = self.source.text()? {
            reader.push(&chunk)?;
            read += chunk.len();
            let share = (read as f64 / size.max(1) as f64).min(1.0);
            (self.progress)((part as f64 + share) / self.paths.len() as f64);
        }
        Ok(reader)
    }

    fn cells(&mut self, part: usize, options: &ImportOptions) -> Result<Cells> {
        self.read(part, options).and_then(CsvReader::cells).map_err(|error| in_part(&self.paths[part], error))
    }

    /// The first part decides the delimiter, and that there is no header.
    fn all_parts(&mut self, options: &ImportOptions) -> Result<Vec<Cells>> {
        let first = self.cells(0, options)?;
        let names = first.columns.names();
        let mut options = ImportOptions { delimiter: first.report.options.delimiter, ..options.clone() };
        if !first.has_header() {
            options.header = Some(false);
        }
        let mut size = Size::default();
        size.add(&first)?;
        let mut parts = vec![first];
        for part in 1..self.paths.len() {
            let mut cells = self.cells(part, &options)?;
            if options.header.is_none() && !cells.has_header() && starts_with(&cells, &names) {
                cells = self.cells(part, &ImportOptions { header: Some(true), ..options.clone() })?;
            }
            size.add(&cells)?;
            parts.push(cells);
        }
        Ok(parts)
    }

    /// Spark and Hive write a header in every part or in none, so first lines that differ are rows, even if all words.
    fn has_no_headers(&self, parts: &[Cells]) -> bool {
        let names = parts[0].columns.names();
        let is_part = |path: &String| {
            let name = path.rsplit('/').next().unwrap_or_default();
            name.starts_with("part-") || name.starts_with("0000")
        };
        let is_alike = |part: &Cells| part.report.options.delimiter.is_some() && part.columns.0.len() == names.len();
        let is_unnamed = |part: &Cells| 2 * names::missing_from(&names, &part.columns.names()).len() > names.len();
        let has_numbers = parts[0]
            .columns
            .0
            .iter()
            .any(|column| column.cells.data_type() != DataType::String || short_numbers(&column.cells).is_some());
        // Words above numbers are a header.
        let could_be_row = parts[0].has_header() && (parts[0].columns.rows() == 0 || !has_numbers);
        could_be_row && self.paths.iter().all(is_part) && parts.iter().all(is_alike) && parts.iter().any(is_unnamed)
    }

    /// A file that was cut into pieces has its header in the first.
    fn lend_names(&self, parts: &mut [Cells]) {
        let [first, later @ ..] = parts else { return };
        let names = first.columns.names();
        let needs_names = |part: &&mut Cells| !part.has_header() && part.columns.0.len() == names.len();
        for part in later.iter_mut().filter(|part| first.has_header() && needs_names(part)) {
            for (column, name) in part.columns.0.iter_mut().zip(&names) {
                column.heading = Some(name.clone());
            }
            part.report.offers.retain(|offer| offer.choices.iter().all(|choice| choice.options.header.is_none()));
            part.report.notes.push(format!("It has no header, and takes the names of {}.", self.paths[0]));
        }
    }
}

impl Cells {
    fn has_header(&self) -> bool {
        self.report.options.header != Some(false)
    }
}

fn starts_with(part: &Cells, names: &[String]) -> bool {
    let first_row = part.columns.0.iter().map(|column| column.cells.iter().next().and_then(|cell| cell.text()));
    first_row.map(|cell| cell.unwrap_or_default().trim().to_owned()).eq(names.iter().cloned())
}

/// A folder has the limits of one file.
#[derive(Default)]
struct Size {
    cells: usize,
    bytes: u64,
}

impl Size {
    fn add(&mut self, part: &Cells) -> Result<()> {
        self.cells += part.columns.rows() * part.columns.0.len();
        self.bytes += part.bytes;
        if self.bytes > MAX_BYTES {
            let message = format!("The files hold more than {} MiB of text, which is the limit.", MAX_BYTES >> 20);
            return Err(Error::new(Code::LimitExceeded, message));
        }
        if self.cells > MAX_CELLS { Err(too_many_cells()) } else { Ok(()) }
    }
}
