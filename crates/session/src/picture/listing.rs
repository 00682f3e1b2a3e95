//! Which rows of a table are listed, in what order, and which of them are in view.

use std::ops::Range;
use std::rc::Rc;

use joinlens_core::{Selection, Side};
use serde::{Deserialize, Serialize};

use crate::Scene;

/// One of the tables that a join's picture has.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Listed {
    Source(Side),
    Result,
    Keys,
}

/// By default, all rows in their own order.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Listing {
    pub selection: Option<Rc<Selection>>,
    pub arrangement: Arrangement,
    /// For a source table: the scene before its cells were edited. The list is of that one, with any rows added since at
    /// its end, so a row does not move or vanish while it is typed in.
    pub as_of: Option<Scene>,
}

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Arrangement {
    pub sort: Option<Sort>,
    /// Only rows with a cell that contains this are listed.
    pub search: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Sort {
    pub column: u32,
    pub descending: bool,
}

/// The part of a listed table that a picture carries.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Viewport {
    pub listing: Listing,
    pub offset: u64,
    pub columns: Range<u32>,
}

impl Listing {
    pub fn of(selection: Selection) -> Self {
        Self { selection: Some(Rc::new(selection)), ..Self::default() }
    }

    /// Whether it lists every row where it is.
    pub fn is_plain(&self) -> bool {
        self.selection.is_none() && self.arrangement.is_plain()
    }
}

impl Arrangement {
    pub fn is_plain(&self) -> bool {
        self.sort.is_none() && self.search.is_empty()
    }
}

impl Default for Viewport {
    fn default() -> Self {
        Self { listing: Listing::default(), offset: 0, columns: 0..u32::MAX }
    }
}

impl Viewport {
    /// Those of a table's columns that are in view.
    pub(super) fn columns_of<'a, T>(&self, columns: &'a [T]) -> &'a [T] {
        let end = columns.len().min(self.columns.end as usize);
        &columns[end.min(self.columns.start as usize)..end]
    }
}
