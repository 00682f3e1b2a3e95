//! Excel 5 to 2003. The names of records are those of Microsoft's [MS-XLS].

use std::io::{BufReader, Read};

use calamine::{Reader, Xls, XlsError};
use cfb::CompoundFile;
use joinlens_core::Result;
use joinlens_files::too_many_cells;

use super::layout::Layout;
use super::records::{Formats, number, utf16};
use super::{Sheet, Tab, Workbook, cells, encrypted, unreadable};
use crate::file::Stored;
use crate::refusal;

const FORMULA: u32 = 0x06;
const EOF: u32 = 0x0a;
const FILE_PASS: u32 = 0x2f;
const COL_INFO: u32 = 0x7d;
const BOUND_SHEET: u32 = 0x85;
const MUL_RK: u32 = 0xbd;
const XF: u32 = 0xe0;
const NUMBER: u32 = 0x203;
const ROW: u32 = 0x208;
const RK: u32 = 0x27e;
const FORMAT: u32 = 0x41e;
const BIFF8: u32 = 0x600;

pub(super) struct Book {
    values: Xls<BufReader<Stored>>,
    stream: Vec<u8>,
}

impl Book {
    pub fn open(stored: &Stored) -> Result<Self> {
        let mut container = CompoundFile::open(stored.buffered()).map_err(unreadable)?;
        if container.is_stream("EncryptedPackage") {
            return Err(encrypted());
        }
        let name = ["Workbook", "Book"].into_iter().find(|name| container.is_stream(name));
        let name = name.ok_or_else(|| refusal("This is an Office document, but not a workbook."))?;
        let mut stream = Vec::new();
        container.open_stream(name).and_then(|mut own| own.read_to_end(&mut stream)).map_err(unreadable)?;
        if records(&stream).any(|(kind, _)| kind == FILE_PASS) {
            return Err(encrypted());
        }
        match Xls::new(stored.buffered()) {
            Ok(values) => Ok(Self { values, stream }),
            Err(XlsError::CellLimitExceeded { .. }) => Err(too_many_cells()),
            Err(error) => Err(unreadable(error)),
        }
    }

    /// The workbook's formats, and where the records of each sheet start.
    fn globals(&self) -> (Formats, Vec<u32>) {
        let is_biff8 = number(&self.stream, 4, 2) == BIFF8;
        let latin = |bytes: &[u8]| bytes.iter().copied().map(char::from).collect::<String>();
        let mut formats = Formats::default();
        let mut starts = Vec::new();
        for (kind, record) in records(&self.stream) {
            match (kind, record) {
                (FORMAT, [_, _, _, _, is_wide, code @ ..]) if is_biff8 => {
                    let code = if is_wide & 1 == 1 { utf16(code, number(record, 2, 2)) } else { latin(code) };
                    formats.add_format(number(record, 0, 2), &code);
                }
                (FORMAT, [_, _, _, code @ ..]) => formats.add_format(number(record, 0, 2), &latin(code)),
                (XF, _) => formats.add_style(number(record, 2, 2)),
                (BOUND_SHEET, _) => starts.push(number(record, 0, 4)),
                _ => {}
            }
        }
        (formats, starts)
    }
}

impl Workbook for Book {
    fn tabs(&mut self) -> Vec<Tab> {
        Tab::with_cells(&mut self.values)
    }

    fn read(&mut self, name: &str, sheet: &mut Sheet) -> Result<()> {
        let (mut formats, starts) = self.globals();
        let own = self.values.sheets_metadata().iter().zip(starts).find(|(listed, _)| listed.name == name);
        let stream = own.and_then(|(_, start)| self.stream.get(start as usize..)).unwrap_or_default();
        sheet.layout = read_layout(stream, &mut formats);
        sheet.layout.merged = self.values.merge_cells_by_sheet_name(name).map_err(unreadable)?;
        let range = self.values.worksheet_range(name).map_err(unreadable)?;
        cells::of_range(&range)
            .try_for_each(|(position, value)| sheet.push_value(position, &value, formats.of(position)))
    }
}

fn read_layout(stream: &[u8], formats: &mut Formats) -> Layout {
    let mut layout = Layout::default();
    for (kind, record) in records(stream) {
        let word = |index: usize| number(record, 2 * index, 2);
        match kind {
            COL_INFO if word(4) & 1 == 1 || word(2) == 0 => layout.hidden_columns.push(word(0)..=word(1)),
            ROW if word(6) & 0x20 != 0 => layout.hidden_rows.push(word(0)..=word(0)),
            NUMBER | RK | FORMULA => formats.add_cell((word(0), word(1)), word(2)),
            MUL_RK => {
                for index in 0..record.len().saturating_sub(6) / 6 {
                    formats.add_cell((word(0), word(1) + index as u32), word(2 + 3 * index));
                }
            }
            _ => {}
        }
    }
    layout
}

/// The kind and the bytes of each record, up to the end of the first part of the stream.
fn records(mut stream: &[u8]) -> impl Iterator<Item = (u32, &[u8])> {
    std::iter::from_fn(move || {
        let kind = number(stream, 0, 2);
        let (record, rest) = stream.get(4..)?.split_at_checked(number(stream, 2, 2) as usize)?;
        stream = rest;
        (kind != EOF).then_some((kind, record))
    })
}
