//! Workbooks, and the HTML and XML that programs save under a workbook's name.
//!
//! Each format fills a [`Sheet`], which writes the CSV. `calamine` reads the values of xlsx, xlsb, xls and ods. It does
//! not tell what is hidden, and only in part what is merged or how a number is shown, so each format's file here goes
//! over the sheet once more for its [`Layout`](layout::Layout).

mod cells;
mod html;
mod layout;
mod ods;
mod package;
mod records;
mod sheet;
mod spreadsheet_ml;
mod xls;
mod xlsb;
mod xlsx;
mod xml;

use std::fmt::Display;
use std::io::{Read, Seek};

use calamine::{Reader, SheetType, SheetVisible};
use joinlens_core::{Code, Error, Result};
use joinlens_files::{Conversion, ImportOptions};

use crate::archive::{Zip, open_zip};
use crate::file::{File, Stored};
use crate::text::Text;
use crate::{Converted, damaged, refusal};
use sheet::Sheet;

/// The formats that are zip archives.
pub(crate) enum Format {
    Xlsx,
    Xlsb,
    Ods,
}

impl Format {
    /// `None` for a plain archive; an error for a document that is no workbook.
    pub fn of_zip(archive: &Zip) -> Result<Option<Self>> {
        let paths: Vec<String> = archive.file_names().flatten().map(|path| package::normal_path(&path)).collect();
        let has = |wanted: &str| paths.iter().any(|path| path == wanted);
        if has("xl/workbook.bin") {
            Ok(Some(Self::Xlsb))
        } else if has("word/document.xml") || has("ppt/presentation.xml") {
            Err(refusal("This is a Word or PowerPoint document. Copy the table in it, and paste that."))
        } else if has("index/document.iwa") {
            Err(refusal("This is an Apple Numbers or Pages document. Export it as xlsx or CSV."))
        } else if has("xl/workbook.xml") || has("_rels/.rels") {
            Ok(Some(Self::Xlsx))
        } else {
            Ok((has("content.xml") && has("meta-inf/manifest.xml")).then_some(Self::Ods))
        }
    }
}

trait Workbook {
    /// The worksheets that have cells, in their order.
    fn tabs(&mut self) -> Vec<Tab>;

    fn read(&mut self, name: &str, sheet: &mut Sheet) -> Result<()>;
}

#[derive(Clone)]
struct Tab {
    name: String,
    /// Whether it may be read when no sheet is asked for. A hidden one may not.
    is_default: bool,
}

impl Tab {
    fn worksheets(sheets: &[calamine::Sheet]) -> Vec<Self> {
        let tab = |sheet: &calamine::Sheet| Self {
            name: sheet.name.clone(),
            is_default: sheet.visible == SheetVisible::Visible,
        };
        sheets.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet).map(tab).collect()
    }

    /// For the formats whose sheets `calamine` holds in memory.
    fn with_cells<Bytes: Read + Seek>(book: &mut impl Reader<Bytes>) -> Vec<Self> {
        let mut tabs = Self::worksheets(book.sheets_metadata());
        tabs.retain(|tab| book.worksheet_range(&tab.name).is_ok_and(|range| cells::of_range(&range).next().is_some()));
        tabs
    }
}

/// The sheets of a format that is read in one go.
impl Workbook for Vec<(Tab, Sheet)> {
    fn tabs(&mut self) -> Vec<Tab> {
        self.iter().filter(|(_, sheet)| sheet.cell_count() > 0).map(|(tab, _)| tab.clone()).collect()
    }

    fn read(&mut self, name: &str, sheet: &mut Sheet) -> Result<()> {
        if let Some((_, own)) = self.iter_mut().find(|(tab, _)| tab.name == name) {
            std::mem::swap(own, sheet);
        }
        Ok(())
    }
}

pub(crate) fn convert_zip(file: &File, options: &ImportOptions) -> Result<Converted> {
    let stored = file.stored()?;
    let archive = open_zip(&stored)?;
    match Format::of_zip(&archive)? {
        Some(Format::Xlsx) => convert(xlsx::Book::open(&stored, archive)?, options),
        Some(Format::Xlsb) => convert(xlsb::Book::open(&stored, archive)?, options),
        Some(Format::Ods) => convert(ods::Book::open(&stored, archive)?, options),
        None => Err(refusal("This is a zip archive inside a folder. Unpack it first.")),
    }
}

pub(crate) fn convert_xls(stored: &Stored, options: &ImportOptions) -> Result<Converted> {
    convert(xls::Book::open(stored)?, options)
}

pub(crate) fn convert_markup(source: &Text, options: &ImportOptions) -> Result<Converted> {
    let text = source.chunks().collect::<Result<String>>()?;
    let start = text.chars().take(2048).collect::<String>().to_ascii_lowercase();
    let is_html = ["<html", "<!doctype html", "<tr>", "<tr "].iter().any(|tag| start.contains(tag));
    let sheets = if start.contains("urn:schemas-microsoft-com:office:spreadsheet") && !is_html {
        spreadsheet_ml::read(&text, options)?
    } else if is_html || text.contains("<td") || text.contains("<TD") {
        html::read(&text, options)?
    } else {
        return Err(refusal("This is an XML document, and not a spreadsheet. Save its table as CSV, JSON or Parquet."));
    };
    let mut converted = convert(sheets, options)?;
    let Conversion { encoding, offers, .. } = source.conversion();
    converted.conversion.encoding = encoding;
    converted.conversion.offers.extend(offers);
    Ok(converted)
}

fn convert(mut workbook: impl Workbook, options: &ImportOptions) -> Result<Converted> {
    let tabs = workbook.tabs();
    let sheets: Vec<String> = tabs.iter().map(|tab| tab.name.clone()).collect();
    let is_wanted = |tab: &Tab| options.sheet.as_ref().map_or(tab.is_default, |wanted| tab.name == *wanted);
    let Some(tab) = tabs.into_iter().find(is_wanted) else {
        return Err(no_such_sheet(options.sheet.as_deref(), &sheets));
    };
    let mut sheet = Sheet::new(options);
    workbook.read(&tab.name, &mut sheet)?;
    drop(workbook);
    let (text, conversion) = sheet.finish(options)?;
    Ok(Converted::whole((text, Conversion { sheets, sheet: Some(tab.name), ..conversion })))
}

fn no_such_sheet(wanted: Option<&str>, sheets: &[String]) -> Error {
    let which = wanted.map_or_else(|| "visible sheet".to_owned(), |name| format!("sheet named “{name}”"));
    let message = if sheets.is_empty() {
        "The workbook has no sheet with any cells.".to_owned()
    } else {
        format!("The workbook has no {which} with any cells. Its sheets are: {}.", sheets.join(", "))
    };
    Error::new(Code::InvalidArgument, message)
}

fn unreadable(cause: impl Display) -> Error {
    damaged("workbook", cause)
}

fn encrypted() -> Error {
    refusal("This is an encrypted workbook. Save it with no password.")
}
