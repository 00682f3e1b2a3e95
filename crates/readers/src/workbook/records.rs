//! What the two binary formats, xls and xlsb, have in common.

use std::collections::HashMap;

use super::cells::Shown;
use super::layout::Position;

/// The formats that are part of what a cell says, and the cells that have one.
#[derive(Default)]
pub(super) struct Formats {
    by_id: HashMap<u32, Shown>,
    /// The id of each style's format.
    styles: Vec<u32>,
    cells: HashMap<Position, u32>,
}

impl Formats {
    pub fn add_format(&mut self, id: u32, code: &str) {
        if let Some(shown) = Shown::parse(code) {
            self.by_id.insert(id, shown);
        }
    }

    pub fn add_style(&mut self, format: u32) {
        self.styles.push(format);
    }

    pub fn add_cell(&mut self, position: Position, style: u32) {
        if let Some(id) = self.styles.get(style as usize)
            && self.by_id.contains_key(id)
        {
            self.cells.insert(position, *id);
        }
    }

    pub fn of(&self, position: Position) -> Option<&Shown> {
        self.by_id.get(self.cells.get(&position)?)
    }
}

/// The little-endian number in these bytes of a record; 0 if the record is too short.
pub(super) fn number(record: &[u8], start: usize, size: usize) -> u32 {
    let bytes = record.get(start..start + size).unwrap_or_default();
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u32::from(byte))
}

pub(super) fn utf16(bytes: &[u8], length: u32) -> String {
    let units = bytes.chunks_exact(2).take(length as usize).map(|pair| u16::from_le_bytes([pair[0], pair[1]]));
    String::from_utf16_lossy(&units.collect::<Vec<_>>())
}
