use std::io::Cursor;

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx, XlsxError};
use joinlens_core::{Code, Error, Result};
use joinlens_files::{Conversion, MAX_CELLS, MAX_COLUMNS, too_many_cells, too_many_columns, write_exact_field};

use crate::archive::Zip;
use crate::{check_unpacked, damaged, refusal};

pub(crate) enum Format {
    Xlsx,
}

impl Format {
    pub fn of_zip(archive: &mut Zip) -> Result<Option<Self>> {
        Ok(archive.index_for_name("xl/workbook.xml").map(|_| Self::Xlsx))
    }
}

/// With no sheet named, the first that is visible and has cells.
pub fn convert(bytes: &[u8], wanted: Option<&str>) -> Result<(String, Conversion)> {
    let archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged("workbook", error))?;
    check_unpacked(archive.decompressed_size().map_or(0, |size| size.try_into().unwrap_or(u64::MAX)))?;
    if archive.index_for_name("xl/workbook.xml").is_none() {
        return Err(refusal("This is a zip archive, but not an .xlsx workbook. Unpack it, or save it as .xlsx."));
    }
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut listed: Vec<_> =
        workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet).cloned().collect();
    let sheets: Vec<String> = listed.iter().map(|sheet| sheet.name.clone()).collect();
    listed.retain(|sheet| wanted.map_or(sheet.visible == SheetVisible::Visible, |wanted| sheet.name == wanted));
    for sheet in listed {
        let text = read_sheet(&mut workbook, &sheet.name)?;
        if !text.is_empty() {
            return Ok((text, Conversion { sheets, sheet: Some(sheet.name), ..Conversion::default() }));
        }
    }
    let which = wanted.map_or_else(String::new, |name| format!(" named “{name}”"));
    Err(Error::new(
        Code::InvalidArgument,
        format!("The workbook has no sheet{which} with any cells. Its sheets are: {}.", sheets.join(", ")),
    ))
}

fn unreadable(error: XlsxError) -> Error {
    damaged("workbook", error)
}

/// One line for each row, so that lines keep the sheet's numbers.
fn read_sheet(workbook: &mut Xlsx<Cursor<&[u8]>>, name: &str) -> Result<String> {
    let mut cells = workbook.worksheet_cells_reader(name).map_err(unreadable)?;
    // Each row's start in `text`, and the column of its last cell.
    let mut text = String::new();
    let mut rows = Vec::<(usize, usize)>::new();
    while let Some(cell) = cells.next_cell().map_err(unreadable)? {
        let row = cell.get_position().0 as usize;
        let column = cell.get_position().1 as usize;
        let Some(value) = cell_text(cell.get_value()) else { continue };
        if column >= MAX_COLUMNS {
            return Err(too_many_columns());
        }
        if row > 1 << 20 || rows.len() > row + 1 || rows.get(row).is_some_and(|&(_, last)| last >= column) {
            return Err(damaged("workbook", "its cells are out of order"));
        }
        rows.resize(row + 1, (text.len(), 0));
        text.extend(std::iter::repeat_n(',', column - std::mem::replace(&mut rows[row].1, column)));
        write_exact_field(&mut text, &value);
        check_unpacked(text.len() as u64)?;
    }
    let last = rows.iter().map(|&(_, last)| last).max().unwrap_or(0);
    let mut padded = String::with_capacity(text.len() + rows.len());
    let mut filled = 0;
    for (at, &(start, own)) in rows.iter().enumerate() {
        let line = &text[start..rows.get(at + 1).map_or(text.len(), |next| next.0)];
        filled += usize::from(!line.is_empty());
        if filled * (last + 1) > MAX_CELLS {
            return Err(too_many_cells());
        }
        padded.extend([line, &",".repeat(if line.is_empty() { 0 } else { last - own }), "\n"]);
    }
    Ok(padded)
}

fn cell_text(cell: &DataRef<'_>) -> Option<String> {
    let text = match cell {
        DataRef::Empty => return None,
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) if number.abs() < 1e21 && (number.abs() > 1e-7 || *number == 0.0) => number.to_string(),
        DataRef::Float(number) => format!("{number:.16e}"),
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::DateTime(moment) => moment_text(moment),
        DataRef::Error(error) => error.to_string(),
    };
    // A formula that gives "" looks like an empty cell, and is saved as one in CSV.
    Some(text).filter(|text| !text.is_empty())
}

fn moment_text(moment: &ExcelDateTime) -> String {
    if moment.is_duration() || !(1.0..3e6).contains(&moment.as_f64()) {
        let seconds = (moment.as_f64() * 86_400.0).round() as i64;
        return format!("{:02}:{:02}:{:02}", seconds / 3600, (seconds / 60 % 60).abs(), (seconds % 60).abs());
    }
    let (year, month, day, hour, minute, second, millis) = moment.to_ymd_hms_milli();
    let text = format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}.{millis:03}");
    text.trim_end_matches(".000").trim_end_matches(" 00:00:00").to_owned()
}
