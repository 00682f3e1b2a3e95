//! What lights up when a row or a key is pointed at, and the colour of each key.

use joinlens_core::{KeyCount, Lineage, Side};
use joinlens_session::picture::{self, KEY_COLOURS};
use yew::prelude::*;

use super::shown::Shown;

/// Something that can be pointed at or focused.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Spot {
    Source(Side, u32),
    Result(u64),
    Key(u32),
}

/// Reports where the mouse and the focus are. The mouse wins while it is on something.
#[derive(Clone, PartialEq)]
pub struct Pointer {
    pub hover: Callback<Option<Spot>>,
    pub focus: Callback<Option<Spot>>,
}

impl Pointer {
    /// For `mousemove`, not `mouseenter`: a row that slides under a resting mouse must not take the light.
    pub fn over(&self, spot: Spot) -> Callback<MouseEvent> {
        self.hover.reform(move |_| Some(spot))
    }

    pub fn out(&self) -> Callback<MouseEvent> {
        self.hover.reform(|_| None)
    }

    pub fn focus_on(&self, spot: Option<Spot>) {
        self.hover.emit(None);
        self.focus.emit(spot);
    }

    pub fn focused(&self, spot: Spot) -> Callback<FocusEvent> {
        let pointer = self.clone();
        Callback::from(move |_| pointer.focus_on(Some(spot)))
    }

    pub fn blurred(&self) -> Callback<FocusEvent> {
        self.focus.reform(|_| None)
    }
}

/// The rows that are lit: those with one key, narrowed on each side to all, one or none of them.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Light {
    key: u32,
    rows: [Rows; 2],
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Rows {
    All,
    One(u32),
    /// Of the first rows, one bit each.
    Among(u64),
    None,
}

impl Light {
    pub fn on(spot: Spot, shown: &Shown) -> Option<Self> {
        let (key, lineage) = match spot {
            Spot::Key(key) => return Some(Self { key, rows: [Rows::All; 2] }),
            Spot::Source(side, row) => (shown.key_of(side, row)?, only(side, row)),
            Spot::Result(row) => shown.result_row(row).map(|row| (row.key, row.lineage))?,
        };
        let partners = |side: Side| {
            if !shown.is_narrowed() {
                return if key.matches(side) > 0 { Rows::All } else { Rows::None };
            }
            let rows = lineage.row(side).into_iter().flat_map(|row| shown.picture.partners(side, row));
            Rows::Among(rows.fold(0, |bits, row| bits | 1 << row))
        };
        let rows = Side::BOTH.map(|side| lineage.row(side).map_or_else(|| partners(side.other()), Rows::One));
        Some(Self { key: key.id, rows })
    }

    pub fn has_key(self, key: KeyCount) -> bool {
        self.key == key.id
    }

    /// Whether all the source rows that are named are lit.
    pub fn has_rows(self, key: KeyCount, rows: Lineage) -> bool {
        let has = |side: Side| match (rows.row(side), self.rows[side]) {
            // In a pair, the other row decides.
            (Some(row), Rows::Among(bits)) => rows.row(side.other()).is_some() || bits.unbounded_shr(row) & 1 == 1,
            (row, lit) => row.is_none_or(|row| [Rows::All, Rows::One(row)].contains(&lit)),
        };
        self.has_key(key) && Side::BOTH.into_iter().all(has)
    }
}

/// One source row, as a lineage.
pub fn only(side: Side, row: u32) -> Lineage {
    Lineage { left: (side == Side::Left).then_some(row), right: (side == Side::Right).then_some(row) }
}

/// The classes of anything that stands for these rows: the key's colour, and `lit` when they are.
pub fn row_classes(key: KeyCount, rows: Lineage, light: Option<Light>) -> Classes {
    classes!(key_colour(key), light.is_some_and(|light| light.has_rows(key, rows)).then_some("lit"))
}

pub fn key_colour(key: KeyCount) -> &'static str {
    const CLASSES: [&str; KEY_COLOURS] = ["k0", "k1", "k2", "k3", "k4", "k5", "k6", "k7"];
    picture::key_colour(key).map_or("k-null", |colour| CLASSES[colour])
}
