//! Collects a file's records into columns, and accounts for those that are not rows.

use joinlens_core::{Code, Error, Result, counted, grouped};

use crate::columns::Columns;
use crate::growing::Growing;
use crate::layout::Layout;
use crate::odd_lines::{self, Holds};
use crate::plain::Run;
use crate::record::Record;
use crate::{ImportOptions, ImportReport, totals};

/// The most columns in a table.
pub const MAX_COLUMNS: usize = 1000;
pub const MAX_CELLS: usize = 100_000_000;
const NAMED_LINES: usize = 5;
/// After so many whole rows, a short last line with no line break is taken for a file that was cut off.
const ROWS_BEFORE_CUT: usize = 10;

/// Some of a file's lines: how many, and the first few.
#[derive(Default)]
struct Lines {
    count: usize,
    first: Vec<String>,
}

impl Lines {
    fn add(&mut self, name: impl FnOnce() -> String) {
        self.count += 1;
        if self.count <= NAMED_LINES {
            self.first.push(name());
        }
    }

    fn listed(&self) -> String {
        let others = (self.count > NAMED_LINES).then(|| format!("{} more", grouped((self.count - NAMED_LINES) as u64)));
        joinlens_core::listed(self.first.iter().cloned().chain(others))
    }
}

#[derive(Default)]
pub(crate) struct Records {
    options: ImportOptions,
    /// Whether another format's reader wrote the text, so that every line is a row.
    is_declared: bool,
    has_row_names: bool,
    holds: Vec<Holds>,
    header: Vec<Option<String>>,
    /// Empty until the first record has been read.
    columns: Vec<Growing>,
    rows: usize,
    /// With one column, an empty line is how a NULL is written. They wait, in case no row follows.
    empty_lines: usize,
    empty_rows: usize,
    short_lines: Lines,
    /// A short row that is ragged if it stays the only one.
    doubtful_row: Option<(usize, Error)>,
    ragged_lines: Lines,
    /// Lines that are no rows, and that no option makes rows.
    remarks: Lines,
    footer: Lines,
    bytes_read: u64,
    has_room: bool,
    /// Scratch space.
    numbers: Vec<i64>,
}

impl Records {
    pub fn new(layout: Layout, options: &ImportOptions, is_declared: bool) -> Self {
        let options = ImportOptions { header: Some(layout.has_header), ..options.clone() };
        Self { options, is_declared, has_row_names: layout.has_row_names, holds: layout.holds, ..Self::default() }
    }

    /// 0 until the first record has been read.
    pub fn width(&self) -> usize {
        self.columns.len()
    }

    pub fn is_ready_for_run(&self) -> bool {
        self.width() > 0 && self.empty_lines == 0
    }

    pub fn take_run(&mut self, run: &Run<'_>) -> Result<()> {
        self.count_rows(run.rows())?;
        for (position, column) in self.columns.iter_mut().enumerate() {
            column.extend(run, position, &mut self.numbers);
        }
        Ok(())
    }

    /// After a thirtieth of the file, it makes room for the rest.
    pub fn note_progress(&mut self, read: u64, unread: u64) {
        self.bytes_read += read;
        if !self.has_room && self.bytes_read * 30 > unread && self.rows > 0 {
            let most = MAX_CELLS as f64 / (self.rows * self.width()) as f64;
            let times = (1.02 * unread as f64 / self.bytes_read as f64).min(most);
            self.columns.iter_mut().for_each(|column| column.expect(times));
            self.has_room = true;
        }
    }

    pub fn take(&mut self, record: &Record) -> Result<()> {
        let width = self.width();
        if record.is_empty_line() && !(width == 1 && self.options.keep_all_rows) {
            self.empty_lines += usize::from(width == 1);
            Ok(())
        } else if width == 0 {
            self.take_first(record)
        } else if width > 1 && !self.is_declared && record.is_blank() {
            if self.options.keep_all_rows && record.width() >= width {
                return self.push_row(record);
            }
            self.empty_rows += usize::from(record.width() > 1);
            Ok(())
        } else if record.width() == width || (record.width() > width && record.filled_width() <= width) {
            self.push_row(record)
        } else {
            self.take_uneven(record)
        }
    }

    /// Takes the records at the end of the file.
    pub fn take_last(&mut self, records: &[Record]) -> Result<()> {
        let start =
            if self.is_strict() { records.len() } else { odd_lines::footer_start(records, self.width(), &self.holds) };
        records[..start].iter().try_for_each(|record| self.take(record))?;
        for record in records[start..].iter().filter(|record| !record.is_blank()) {
            if record.filled_width() > self.width() {
                self.remarks.add(|| quoted_line(record));
            } else if self.options.keep_all_rows {
                self.push_row(record)?;
            } else {
                self.footer.add(|| quoted_line(record));
            }
        }
        Ok(())
    }

    fn is_strict(&self) -> bool {
        self.is_declared || self.options.is_first_edition()
    }

    fn take_first(&mut self, record: &Record) -> Result<()> {
        if record.width() > MAX_COLUMNS + 1 || record.cells().nth(MAX_COLUMNS).flatten().is_some() {
            return Err(too_many_columns());
        }
        if self.options.header == Some(false) {
            // A sheet's cells may stand anywhere, but in text every field is a column.
            let name = |position| self.options.sheet.is_none().then(|| format!("_c{position}"));
            self.header = (0..record.width()).map(name).collect();
            self.columns = vec![Growing::new(); self.header.len()];
            return self.push_row(record);
        }
        let row_names = self.has_row_names.then_some(None);
        self.header = row_names.into_iter().chain(record.cells().map(|cell| cell.map(str::to_owned))).collect();
        self.columns = vec![Growing::new(); self.header.len()];
        Ok(())
    }

    fn take_uneven(&mut self, record: &Record) -> Result<()> {
        let may_be_row = record.width() < self.width() && odd_lines::fits(record, &self.holds);
        if may_be_row && !self.is_strict() {
            let is_cut_off = !record.is_ended && self.rows >= ROWS_BEFORE_CUT;
            if self.short_lines.count == 0 && (is_cut_off || odd_lines::may_lack_another(record, &self.holds)) {
                self.doubtful_row = Some((self.rows, self.ragged(record)));
            }
            self.short_lines.add(|| record.line.to_string());
            return self.push_row(record);
        }
        if !self.is_strict() && odd_lines::is_total(record) {
            self.remarks.add(|| quoted_line(record));
        } else if self.options.skip_ragged {
            self.ragged_lines.add(|| record.line.to_string());
        } else {
            return Err(self.ragged(record));
        }
        Ok(())
    }

    fn ragged(&self, record: &Record) -> Error {
        let (line, width) = (record.line, self.width());
        let first = if self.options.header == Some(false) { "first row" } else { "header" };
        let message = format!("Line {line} has {}, but the {first} has {width}.", counted(record.width(), "field"));
        Error::new(Code::RaggedLine, message).at(line, width.min(record.width()) as u32 + 1)
    }

    fn push_row(&mut self, record: &Record) -> Result<()> {
        let empty_lines = std::mem::take(&mut self.empty_lines);
        self.count_rows(empty_lines + 1)?;
        (0..empty_lines).for_each(|_| self.columns[0].push(None));
        let mut cells = record.cells();
        for column in &mut self.columns {
            column.push(cells.next().flatten());
        }
        Ok(())
    }

    fn count_rows(&mut self, rows: usize) -> Result<()> {
        self.rows += rows;
        if self.rows.saturating_mul(self.width()) > MAX_CELLS { Err(too_many_cells()) } else { Ok(()) }
    }

    /// The table's columns, with all that was left out of them named in the report.
    pub fn finish(mut self, report: &mut ImportReport) -> Result<Columns> {
        let is_strict = self.is_strict();
        let mut columns = Columns::new(self.header, self.columns)?;
        if let Some((row, error)) = self.doubtful_row.filter(|_| self.short_lines.count == 1) {
            if !self.options.skip_ragged {
                return Err(error);
            }
            columns.remove_rows(&[row]);
            self.ragged_lines.add(|| self.short_lines.listed());
            self.short_lines = Lines::default();
        }
        if self.empty_rows > 0 {
            report.notes.push(format!("Rows with no values are skipped: {}.", self.empty_rows));
        }
        for (lines, note) in [
            (&self.short_lines, "Lines that leave off their last fields have NULL there"),
            (&self.ragged_lines, "Lines with too many or too few fields are skipped"),
        ] {
            if lines.count > 0 {
                report.notes.push(format!(
                    "{note}: {} {}.",
                    if lines.count == 1 { "line" } else { "lines" },
                    lines.listed()
                ));
            }
        }
        if self.remarks.count > 0 {
            report.notes.push(format!("Set aside as no part of the table: {}.", self.remarks.listed()));
        }
        if self.footer.count > 0 {
            report.offer_all_rows(format!("The footer is set aside: {}.", self.footer.listed()));
        }
        if self.has_row_names {
            report.notes.push(columns.settle_row_names());
        }
        if !is_strict && !self.options.keep_all_rows {
            totals::set_aside(&mut columns, report);
        }
        Ok(columns)
    }
}

fn quoted_line(record: &Record) -> String {
    format!("line {} (“{}”)", record.line, record.excerpt())
}

pub fn too_many_cells() -> Error {
    Error::new(
        Code::LimitExceeded,
        format!("The file has more than {} million cells, which is the limit.", MAX_CELLS / 1_000_000),
    )
}

pub fn too_many_columns() -> Error {
    Error::new(Code::LimitExceeded, format!("The file has more than {MAX_COLUMNS} columns, which is the limit."))
}
