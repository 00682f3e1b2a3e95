//! Excel's binary workbook. The names of records are those of Microsoft's [MS-XLSB].

use std::io::{self, BufRead, BufReader, Read};

use calamine::{Reader, Xlsb, XlsbError};
use joinlens_core::Result;

use super::layout::Layout;
use super::package::{part, related};
use super::records::{Formats, number, utf16};
use super::{Sheet, Tab, Workbook, cells, unreadable};
use crate::archive::Zip;
use crate::file::Stored;

const WORKBOOK: &str = "xl/workbook.bin";

const ROW_HEADER: u32 = 0x00;
const FIRST_CELL: u32 = 0x01;
const LAST_CELL: u32 = 0x0b;
/// A short cell does not say its column, which is the next.
const FIRST_SHORT_CELL: u32 = 0x0c;
const LAST_SHORT_CELL: u32 = 0x12;
const FORMAT: u32 = 0x2c;
const XF: u32 = 0x2f;
const COL_INFO: u32 = 0x3c;
const BUNDLE_SHEET: u32 = 0x9c;
const BEGIN_CELL_XFS: u32 = 0x269;

pub(super) struct Book {
    values: Xlsb<BufReader<Stored>>,
    archive: Zip,
}

impl Book {
    pub fn open(stored: &Stored, archive: Zip) -> Result<Self> {
        Ok(Self { values: Xlsb::new(stored.buffered()).map_err(unreadable)?, archive })
    }

    fn has_cells(&mut self, name: &str) -> std::result::Result<bool, XlsbError> {
        let mut reader = self.values.worksheet_cells_reader(name)?;
        while let Some(cell) = reader.next_cell()? {
            if !cells::is_empty(cell.get_value()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn formats(&mut self) -> Result<Formats> {
        let mut formats = Formats::default();
        let Ok(styles) = part(&mut self.archive, "xl/styles.bin") else { return Ok(formats) };
        let mut in_cell_styles = false;
        each_record(styles, |kind, record| match kind {
            FORMAT => formats.add_format(number(record, 0, 2), &text(record, 2)),
            BEGIN_CELL_XFS => in_cell_styles = true,
            XF if in_cell_styles => formats.add_style(number(record, 2, 2)),
            _ => {}
        })?;
        Ok(formats)
    }

    fn layout(&mut self, name: &str, formats: &mut Formats) -> Result<Layout> {
        let mut id = None;
        each_record(part(&mut self.archive, WORKBOOK)?, |kind, record| {
            if kind == BUNDLE_SHEET && text(record, 12 + 2 * number(record, 8, 2) as usize) == name {
                id = Some(text(record, 8));
            }
        })?;
        let path = related(&mut self.archive, WORKBOOK, |link| link.text("Id") == id)?;
        let mut layout = Layout::default();
        let mut row = 0;
        let mut next_column = 0;
        each_record(part(&mut self.archive, &path)?, |kind, record| match kind {
            COL_INFO if number(record, 16, 1) & 1 == 1 || number(record, 8, 4) == 0 => {
                layout.hidden_columns.push(number(record, 0, 4)..=number(record, 4, 4));
            }
            ROW_HEADER => {
                row = number(record, 0, 4);
                next_column = 0;
                if number(record, 11, 1) & 0x10 != 0 {
                    layout.hidden_rows.push(row..=row);
                }
            }
            FIRST_CELL..=LAST_CELL => {
                formats.add_cell((row, number(record, 0, 4)), number(record, 4, 3));
                next_column = number(record, 0, 4).saturating_add(1);
            }
            FIRST_SHORT_CELL..=LAST_SHORT_CELL => {
                formats.add_cell((row, next_column), number(record, 0, 3));
                next_column = next_column.saturating_add(1);
            }
            _ => {}
        })?;
        layout.merged = self.values.merge_cells_by_sheet_name(name).map_err(unreadable)?;
        Ok(layout)
    }
}

impl Workbook for Book {
    fn tabs(&mut self) -> Vec<Tab> {
        let mut tabs = Tab::worksheets(self.values.sheets_metadata());
        // A damaged sheet is listed, and fails when it is read.
        tabs.retain(|tab| self.has_cells(&tab.name).unwrap_or(true));
        tabs
    }

    fn read(&mut self, name: &str, sheet: &mut Sheet) -> Result<()> {
        let mut formats = self.formats()?;
        sheet.layout = self.layout(name, &mut formats)?;
        let mut reader = self.values.worksheet_cells_reader(name).map_err(unreadable)?;
        while let Some(cell) = reader.next_cell().map_err(unreadable)? {
            sheet.push_value(cell.get_position(), cell.get_value(), formats.of(cell.get_position()))?;
        }
        Ok(())
    }
}

/// The text that follows its length at `start`.
fn text(record: &[u8], start: usize) -> String {
    utf16(record.get(start + 4..).unwrap_or_default(), number(record, start, 4))
}

fn each_record(mut source: impl BufRead, mut visit: impl FnMut(u32, &[u8])) -> Result<()> {
    let mut record = Vec::new();
    while !source.fill_buf().map_err(unreadable)?.is_empty() {
        let kind = seven_bit_number(&mut source).map_err(unreadable)?;
        let size = seven_bit_number(&mut source).map_err(unreadable)?;
        record.clear();
        source.by_ref().take(size.into()).read_to_end(&mut record).map_err(unreadable)?;
        visit(kind, &record);
    }
    Ok(())
}

/// Up to four bytes, each with a high bit that says whether another follows.
fn seven_bit_number(source: &mut impl Read) -> io::Result<u32> {
    let mut number = 0;
    for shift in [0, 7, 14, 21] {
        let mut byte = [0];
        source.read_exact(&mut byte)?;
        number |= u32::from(byte[0] & 0x7f) << shift;
        if byte[0] < 0x80 {
            break;
        }
    }
    Ok(number)
}
