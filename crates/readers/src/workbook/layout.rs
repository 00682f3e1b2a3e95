//! What a sheet holds besides its values, and the names of its places.

use std::ops::RangeInclusive;

use calamine::Dimensions;

/// A row and a column, from 0.
pub(super) type Position = (u32, u32);

#[derive(Default)]
pub(super) struct Layout {
    pub merged: Vec<Dimensions>,
    pub hidden_columns: Vec<RangeInclusive<u32>>,
    pub hidden_rows: Vec<RangeInclusive<u32>>,
    /// Formulas that were saved without a result.
    pub uncalculated: Vec<Position>,
    /// Formulas whose result is the 0 that a library writes in place of one.
    pub placeholders: Vec<Position>,
}

impl Layout {
    /// Notes a cell that spans this many rows and columns.
    pub fn span(&mut self, start: Position, rows: u32, columns: u32) {
        if rows > 1 || columns > 1 {
            let end = (start.0.saturating_add(rows.max(1) - 1), start.1.saturating_add(columns.max(1) - 1));
            self.merged.push(Dimensions::new(start, end));
        }
    }
}

pub(super) fn column_name(column: u32) -> String {
    let letter = char::from(b'A' + (column % 26) as u8);
    if column < 26 { letter.into() } else { format!("{}{letter}", column_name(column / 26 - 1)) }
}

pub(super) fn cell_name((row, column): Position) -> String {
    format!("{}{}", column_name(column), u64::from(row) + 1)
}

pub(super) fn range_name(range: &Dimensions) -> String {
    format!("{}:{}", cell_name(range.start), cell_name(range.end))
}

/// The position of a name such as `B7`.
pub(super) fn position_of(name: &str) -> Option<Position> {
    let (letters, row) = name.split_at(name.find(|character: char| !character.is_ascii_uppercase())?);
    let column =
        letters.bytes().try_fold(0_u32, |sum, letter| sum.checked_mul(26)?.checked_add((letter - b'@').into()));
    Some((row.parse::<u32>().ok()?.checked_sub(1)?, column?.checked_sub(1)?))
}
