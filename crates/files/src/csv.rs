use joinlens_core::{Code, Error, Result};

use crate::body::Body;
use crate::columns::Columns;
use crate::export::marked_columns;
use crate::layout::{Layout, from_line};
use crate::options::EDITION;
use crate::record::Spaces;
use crate::records::Records;
use crate::scanner::{Scanner, needs_reader};
use crate::{Choice, Conversion, ImportOptions, ImportReport, Imported, Offer, find_tables, sniff, typing};

/// The largest file. With the limit on cells, it keeps a table well inside wasm's 4 GiB.
pub const MAX_BYTES: u64 = 512 << 20;
/// The largest text with a printed table, which is read all at once.
const MAX_PRINTED_BYTES: usize = 32 << 20;
/// How much is read before the layout is guessed.
const HEAD_BYTES: usize = 64 << 10;
/// How far down in a file a printed table may start.
const PRINTED_HEAD_BYTES: usize = 16 << 10;

/// Reads UTF-8 CSV, or a table that a program printed, a chunk at a time.
pub struct CsvReader {
    report: ImportReport,
    conversion: Option<Conversion>,
    stage: Stage,
    /// Whether an option, a conversion or a byte order mark says that the file is UTF-8.
    declares_utf8: bool,
    /// The positions of the columns that its header marks as text.
    marked: Vec<usize>,
    bytes: u64,
}

/// A file whose lines are all read, before its columns have types.
pub(crate) struct Cells {
    pub columns: Columns,
    pub conversion: Conversion,
    pub report: ImportReport,
    #[cfg_attr(not(feature = "large"), expect(dead_code, reason = "only folders add it up"))]
    pub bytes: u64,
}

enum Stage {
    Head(Vec<u8>),
    Delimited(Box<Body>),
    Printed(Vec<u8>),
}

impl CsvReader {
    /// `bytes` is the size of the whole file, before any conversion.
    pub fn new(bytes: u64, mut options: ImportOptions, conversion: Option<Conversion>) -> Result<Self> {
        if bytes > MAX_BYTES {
            let message =
                format!("The file has {} MiB; the limit is {} MiB.", bytes.div_ceil(1 << 20), MAX_BYTES >> 20);
            return Err(Error::new(Code::LimitExceeded, message));
        }
        if options.delimiter.is_some_and(|mark| !mark.is_ascii() || matches!(mark, '"' | '\r' | '\n')) {
            return Err(Error::new(
                Code::InvalidArgument,
                "A delimiter is one ASCII character, not a quote or a line break.",
            ));
        }
        if !(1..=EDITION).contains(options.edition.get_or_insert(EDITION)) {
            return Err(Error::new(
                Code::InvalidArgument,
                format!("The editions of the rules for reading are 1 to {EDITION}."),
            ));
        }
        let declares_utf8 =
            conversion.is_some() || options.encoding.as_ref().is_some_and(|label| label.eq_ignore_ascii_case("UTF-8"));
        if !declares_utf8 && options.encoding.is_some() {
            return Err(needs_reader());
        }
        let report = ImportReport { options, ..ImportReport::default() };
        Ok(Self { report, conversion, stage: Stage::Head(Vec::new()), declares_utf8, marked: Vec::new(), bytes })
    }

    /// Reads the next bytes of the file.
    pub fn push(&mut self, chunk: &[u8]) -> Result<()> {
        match &mut self.stage {
            Stage::Delimited(body) => body.push(chunk),
            Stage::Head(head) => {
                let (start, rest) = chunk.split_at(chunk.len().min(2 * HEAD_BYTES));
                head.extend_from_slice(start);
                if head.len() < HEAD_BYTES + 16 {
                    return Ok(());
                }
                self.read_head()?;
                self.push(rest)
            }
            Stage::Printed(text) if text.len() + chunk.len() > MAX_PRINTED_BYTES => {
                let message = format!("A printed table may have {} MiB. Save it as CSV.", MAX_PRINTED_BYTES >> 20);
                Err(Error::new(Code::LimitExceeded, message))
            }
            Stage::Printed(text) => {
                text.extend_from_slice(chunk);
                Ok(())
            }
        }
    }

    /// Ends the file.
    pub fn finish(self) -> Result<Imported> {
        let Cells { columns, conversion, report, .. } = self.cells()?;
        typing::typed(columns, &conversion, report)
    }

    /// Ends a file that may be one part of a table.
    pub(crate) fn cells(mut self) -> Result<Cells> {
        self.read_head()?;
        let Self { mut report, conversion, stage, marked, bytes, .. } = self;
        let conversion = Conversion { text_columns: marked, ..conversion.unwrap_or_default() };
        match stage {
            Stage::Delimited(body) => {
                let columns = body.finish(&mut report)?.finish(&mut report)?;
                report.notes.extend_from_slice(&conversion.notes);
                report.offers.extend_from_slice(&conversion.offers);
                Ok(Cells { columns, conversion, report, bytes })
            }
            Stage::Head(text) | Stage::Printed(text) => read_printed(&text, report.options, conversion),
        }
    }

    /// Decides how the file is read, if that has not been done.
    fn read_head(&mut self) -> Result<()> {
        let Stage::Head(head) = &mut self.stage else { return Ok(()) };
        let head = std::mem::take(head);
        if !self.report.options.is_first_edition() {
            self.marked = marked_columns(&head);
        }
        let mut text = &head[..];
        while let Some(rest) = text.strip_prefix("\u{feff}".as_bytes()) {
            text = rest;
            self.declares_utf8 = true;
        }
        let start = &text[..text.len().min(HEAD_BYTES)];
        if self.conversion.is_none() && sniff::is_for_readers(start, self.declares_utf8, &self.report.options) {
            return Err(needs_reader());
        }

        let conversion = self.conversion.clone().unwrap_or_default();
        let is_declared = conversion.types.is_some();
        let is_text = !is_declared && conversion.sheet.is_none();
        let options = &mut self.report.options;
        options.encoding = is_text.then(|| conversion.encoding.unwrap_or_else(|| "UTF-8".to_owned()));
        options.sheet = conversion.sheet;
        self.report.sheets = conversion.sheets;
        let mut given = options.clone();
        if !is_text {
            given.delimiter = Some(',');
            given.quotes = None;
        }
        // We wrote it, so it has a header and only rows.
        if !self.marked.is_empty() {
            given.header.get_or_insert(true);
            given.keep_all_rows = true;
        }
        let layout = if is_declared { Layout::declared() } else { Layout::find(start, &given) };
        if is_printed(start, &layout, &given) {
            self.stage = Stage::Printed(text.to_vec());
            return Ok(());
        }

        options.delimiter = is_text.then_some(layout.dialect.delimiter.into());
        options.header_line = (!is_declared).then_some(layout.line);
        if !is_declared && !options.is_first_edition() {
            options.header = Some(layout.has_header);
        }
        let rest = from_line(text, layout.line);
        let has_lines_above = text[..text.len() - rest.len()].iter().any(|byte| !b"\r\n\t ,;|".contains(byte));
        describe(&layout, has_lines_above, &mut self.report);
        let mut scanner = Scanner::new(layout.dialect, given.guesses_quotes(), layout.line);
        scanner.is_utf8 = self.declares_utf8;
        let mut body = Body::new(scanner, Records::new(layout, &given, is_declared), self.bytes);
        body.push(rest)?;
        self.stage = Stage::Delimited(Box::new(body));
        Ok(())
    }
}

/// Tells the user what was guessed.
fn describe(layout: &Layout, has_lines_above: bool, report: &mut ImportReport) {
    if has_lines_above {
        let first = if layout.has_header { "header" } else { "first row" };
        report.notes.push(format!("The {first} is line {}; what stands above it is skipped.", layout.line));
    }
    if layout.dialect.spaces == Spaces::Padding {
        report.notes.push("A space follows every delimiter, so spaces at the start of a field are skipped.".to_owned());
    }
    if layout.has_header && layout.starts_with_values && !report.options.is_first_edition() {
        let options = ImportOptions { header: Some(false), ..ImportOptions::default() };
        report.offers.push(Offer {
            message: format!("Line {} is read as the header, though it starts with a number.", layout.line),
            choices: vec![Choice { label: "Read it as data".to_owned(), options }],
        });
    }
    if !layout.has_header {
        let options = ImportOptions { header: Some(true), ..ImportOptions::default() };
        report.offers.push(Offer {
            message: format!(
                "Line {} is read as data, not as a header, so the columns are named _c0, _c1 and so on.",
                layout.line
            ),
            choices: vec![Choice { label: "Use it as the header".to_owned(), options }],
        });
    }
}

fn is_printed(head: &[u8], layout: &Layout, options: &ImportOptions) -> bool {
    let is_chosen = options.delimiter.is_some() || options.header_line.is_some() || options.is_first_edition();
    // The bars of a Markdown table are even too.
    let is_delimited = layout.is_even && layout.dialect.delimiter != b'|';
    !is_chosen
        && !is_delimited
        && !find_tables(&String::from_utf8_lossy(&head[..head.len().min(PRINTED_HEAD_BYTES)])).is_empty()
}

/// Reads the first table in the text. The report keeps the options that find it again.
fn read_printed(text: &[u8], options: ImportOptions, conversion: Conversion) -> Result<Cells> {
    let text = str::from_utf8(text).map_err(|_| needs_reader())?;
    let mut tables = find_tables(text).into_iter();
    let table = tables.next().ok_or_else(|| Error::new(Code::MalformedCsvRecord, "The printed table is not whole."))?;
    let own = ImportOptions { encoding: None, quotes: None, ..options.clone() };
    let mut reader = CsvReader::new(table.csv.len() as u64, table.options.with(&own), Some(Conversion::default()))?;
    reader.push(table.csv.as_bytes())?;
    let mut file = reader.cells()?;
    file.report.options = options;
    let others = (tables.len() > 0).then(|| format!("The text has {} tables. This is the first.", tables.len() + 1));
    file.report.notes.splice(..0, conversion.notes.into_iter().chain(others).chain(table.notes));
    Ok(file)
}
