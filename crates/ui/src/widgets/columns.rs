//! A wide table draws only the columns in view. They then have one width, and gaps stand in for the others.

use std::ops::Range;

use yew::prelude::*;

/// Equal to the width of a `.wide` table's column in the styles.
pub const COLUMN_PIXELS: u32 = 140;
/// A table with no more columns is drawn whole.
const MOST_WHOLE: u32 = 32;
/// Enough for a table 2,200 pixels wide, with at least a stride before it.
const DRAWN: u32 = 24;
/// Windows start at multiples of this, so most scrolling draws nothing new.
const STRIDE: u32 = 4;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ColumnWindow {
    first: u32,
    pub total: u32,
}

impl ColumnWindow {
    /// The first column to draw, where this one is the first in view.
    pub fn first_for(in_view: u32) -> u32 {
        (in_view / STRIDE).saturating_sub(1) * STRIDE
    }

    /// The columns to ask for, before it is known how many the table has.
    pub fn asked(first: u32) -> Range<u32> {
        first..first + MOST_WHOLE
    }

    pub fn new(first: u32, total: usize) -> Self {
        let total = total as u32;
        Self { first: if total > MOST_WHOLE { first.min(total - 1) } else { 0 }, total }
    }

    pub fn is_wide(self) -> bool {
        self.total > MOST_WHOLE
    }

    pub fn drawn(self) -> Range<usize> {
        let end = if self.is_wide() { self.total.min(self.first + DRAWN) } else { self.total };
        self.first as usize..end as usize
    }

    /// The cells of one row, each with a key, and the gaps between them. `kept` is drawn even if it is out of view.
    pub fn cells(self, kept: Option<usize>, cell: &dyn Fn(usize) -> Html) -> Html {
        let drawn = self.drawn();
        let before = kept.filter(|&column| column < drawn.start);
        let after = kept.filter(|&column| column >= drawn.end);
        let mut cells = Vec::new();
        let mut next = 0;
        for column in before.into_iter().chain(drawn).chain(after) {
            cells.extend(gap(next..column));
            cells.push(cell(column));
            next = column + 1;
        }
        cells.extend(gap(next..self.total as usize));
        cells.into_iter().collect()
    }
}

/// A drawing has a width without a `style` attribute.
fn gap(columns: Range<usize>) -> Option<Html> {
    let width = columns.len() as u32 * COLUMN_PIXELS;
    (width > 0).then(|| {
        html! {
            <td key={format!("gap {}", columns.start)} class="gap" aria-hidden="true">
                <svg width={width.to_string()} height="1" />
            </td>
        }
    })
}
