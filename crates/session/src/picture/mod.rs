//! What the playground asks, and what it gets to draw.

#[cfg(feature = "full")]
mod arrange;
mod gather;
pub(crate) mod keys;
pub(crate) mod lister;
mod listing;
pub(crate) mod paired;
mod suggest;
pub mod timeline;

use std::rc::Rc;

#[cfg(feature = "full")]
pub(crate) use gather::computed_sheet;
use joinlens_core::{
    DataType, Error, JoinType, KeyCount, KeySuggestion, KeyTally, Lineage, OutputColumn, Relationship, Side,
    SideCounts, TimeCondition,
};
use joinlens_document::Sheet;
pub use keys::{KeyFate, key_fate_words, key_headings};
pub use listing::{Arrangement, Listed, Listing, Sort, Viewport};
use serde::{Deserialize, Serialize};
pub(crate) use suggest::Suggester;
use timeline::Timeline;

use crate::Scene;

pub(crate) const SHOWN_KEYS: usize = 100;
/// The styles and the SVG each have so many colours for keys.
pub const KEY_COLOURS: usize = 8;
/// The rows of each side whose matches an [`Outcome`] lists.
pub const PAIRED_ROWS: u32 = u64::BITS;
/// Rows in each window of a [`Picture`].
pub const WINDOW_ROWS: u32 = 144;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PictureRequest {
    pub scene: Scene,
    pub sources: [Viewport; 2],
    pub result: Viewport,
    /// Without it, the keys are not put in order.
    pub keys: Option<Viewport>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    pub sources: [Source; 2],
    pub suggestions: Vec<KeySuggestion>,
    /// For a join that has no condition in time.
    pub suggested_time: Option<TimeCondition>,
    /// For one that has.
    pub timeline: Option<Rc<Timeline>>,
    /// The result's size under each join type that is possible.
    pub sizes: Vec<(JoinType, u64)>,
    /// The tables are drawn even when they cannot be joined.
    pub outcome: Result<Outcome, Error>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Source {
    /// How many rows are listed, unless that is all of them in their order.
    pub listed: Option<u32>,
    pub offset: u32,
    pub rows: Vec<SourceRow>,
    pub invalid: Vec<InvalidCells>,
    /// In place of the scene's sheet, for a side that the engine made.
    pub computed: Option<Rc<Sheet>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SourceRow {
    /// Its number in the sheet.
    pub row: u32,
    /// The file row behind this one, and its cells in view.
    pub file_cells: Option<(u32, Vec<FileCell>)>,
    pub part: Part,
}

/// The number of a column in its file, and the text there.
pub type FileCell = (u32, Option<String>);

/// The part that a source row plays in the join.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Part {
    Keyed(KeyCount),
    /// A step or distinct removed it.
    Removed,
    /// The join failed.
    Unknown,
}

/// A column's cells that don't fit its type. The join reads them as NULL.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct InvalidCells {
    pub column: u32,
    pub count: u32,
    pub first_row: u32,
    pub first_text: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub row_count: u64,
    pub relationship: Relationship,
    pub sides: [SideCounts; 2],
    /// Rows that steps or distinct removed from each side.
    pub removed: [u32; 2],
    pub key_count: u32,
    /// In which each part of the key is compared.
    pub key_types: Vec<Option<DataType>>,
    /// The keys with the most result rows, largest first.
    pub keys: Vec<KeyLine>,
    pub key_window: Option<KeyWindow>,
    /// Where more than the keys decides: the matches among the first rows.
    pub pairs: Option<Vec<[u32; 2]>>,
    /// How many of the result's rows are listed.
    pub listed: u64,
    /// Why they are not sorted or searched as was asked.
    pub refusal: Option<Error>,
    pub column_count: u32,
    pub first_column: u32,
    /// Those in view, from `first_column` on.
    pub columns: Vec<OutputColumn>,
    pub offset: u64,
    pub rows: Vec<ResultRow>,
}

/// The rows in view of the table of all keys.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct KeyWindow {
    pub listed: u32,
    pub offset: u64,
    pub keys: Vec<KeyLine>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct KeyLine {
    pub count: KeyCount,
    pub tally: KeyTally,
    pub values: Vec<Option<String>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ResultRow {
    /// In the sheets' row numbers, whatever distinct removed.
    pub lineage: Lineage,
    pub key: KeyCount,
    pub cells: Vec<Option<String>>,
}

impl PictureRequest {
    /// With every table scrolled to its top.
    pub fn of(scene: Scene) -> Self {
        Self { scene, sources: Default::default(), result: Viewport::default(), keys: None }
    }

    /// The light session filters, but does not sort or search.
    pub fn needs_full_engine(&self) -> bool {
        self.scene.needs_full_engine() || self.viewports().any(|viewport| !viewport.listing.arrangement.is_plain())
    }

    pub fn viewports(&self) -> impl Iterator<Item = &Viewport> {
        self.sources.iter().chain([&self.result]).chain(&self.keys)
    }
}

impl Picture {
    /// A row of a side's sheet, if it is in the window.
    pub fn source_row(&self, side: Side, row: u32) -> Option<&SourceRow> {
        let source = &self.sources[side];
        source.rows.get((self.position(side, row)? - source.offset) as usize)
    }

    /// Where a row of a side's sheet is listed. Of a filtered or sorted table, only the window's rows are known.
    pub fn position(&self, side: Side, row: u32) -> Option<u32> {
        let source = &self.sources[side];
        match source.listed {
            None => Some(row).filter(|&row| row >= source.offset),
            Some(_) => Some(source.offset + source.rows.iter().position(|listed| listed.row == row)? as u32),
        }
    }

    pub fn key_of(&self, side: Side, row: u32) -> Option<KeyCount> {
        if let Part::Keyed(key) = self.source_row(side, row)?.part { Some(key) } else { None }
    }

    /// Those of the other side's first [`PAIRED_ROWS`] rows that a source row matches.
    pub fn partners(&self, side: Side, row: u32) -> Vec<u32> {
        if let Ok(Outcome { pairs: Some(pairs), .. }) = &self.outcome {
            return pairs.iter().filter(|pair| pair[side] == row).map(|pair| pair[side.other()]).collect();
        }
        let Some(key) = self.key_of(side, row).filter(|key| key.can_match) else { return Vec::new() };
        (0..PAIRED_ROWS).filter(|&other| self.key_of(side.other(), other).is_some_and(|own| own.id == key.id)).collect()
    }
}

/// Which of the [`KEY_COLOURS`] a key has. One that cannot match has none.
pub fn key_colour(key: KeyCount) -> Option<usize> {
    key.can_match.then_some(key.id as usize % KEY_COLOURS)
}
