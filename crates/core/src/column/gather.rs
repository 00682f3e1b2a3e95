//! Reads many rows of a column at once. These suit a deferred column too, since they borrow nothing from it.

use std::ops::Range;
use std::sync::Arc;

use super::bulk::push_cell;
use super::{Column, Data, span};
use crate::{Result, Value};

impl Column {
    /// As a row number for [`Column::take`]: no row, so NULL.
    pub const NO_ROW: u32 = u32::MAX;

    /// Whether reading all its rows needs no file to be decoded.
    pub fn is_at_hand(&self) -> bool {
        match &self.data {
            #[cfg(feature = "large")]
            Data::Deferred(deferred) => deferred.is_whole(),
            _ => true,
        }
    }

    /// The same values in memory, for as long as the result is kept. Use it to visit many rows in no order.
    pub fn whole(self: &Arc<Self>) -> Arc<Self> {
        self.try_whole().unwrap_or_else(|_| Arc::new(Self::nulls(self.data_type, self.len())))
    }

    /// Like [`Column::whole`], for a caller that must not keep the NULLs that stand in for an unreadable file.
    pub fn try_whole(self: &Arc<Self>) -> Result<Arc<Self>> {
        match &self.data {
            #[cfg(feature = "large")]
            Data::Deferred(deferred) => deferred.whole(),
            #[cfg(feature = "large")]
            Data::Gathered(gathered) => Ok(gathered.whole()),
            _ => Ok(self.clone()),
        }
    }

    /// Visits every row in order. Unlike [`Column::iter`], it leaves none of a deferred column's text in memory.
    pub fn scan(&self, mut visit: impl FnMut(usize, Value<'_>)) {
        self.scan_pages(0..self.len(), &mut |first, page, rows| {
            for row in rows {
                visit(first + row, page.get(row));
            }
        });
    }

    /// Visits each part in memory that has some of these rows, with its first row's number and those rows within it.
    pub(super) fn scan_pages(&self, rows: Range<usize>, visit: &mut dyn FnMut(usize, &Self, Range<usize>)) {
        match &self.data {
            #[cfg(feature = "large")]
            Data::Deferred(deferred) => deferred.scan_pages(rows, visit),
            #[cfg(feature = "large")]
            Data::Gathered(gathered) => gathered.scan_pages(rows, visit),
            _ => visit(0, self, rows),
        }
    }

    /// A copy of these rows.
    pub fn slice(&self, rows: Range<usize>) -> Self {
        let mut slice = Self::new(self.data_type);
        slice.extend_from(self, rows);
        slice
    }

    /// A copy of these rows, in this order. [`Column::NO_ROW`] gives NULL.
    ///
    /// ```
    /// use joinlens_core::{Column, Value};
    ///
    /// let taken = Column::bigints([7, 8]).take(&[1, Column::NO_ROW, 1]);
    /// assert_eq!(taken.iter().collect::<Vec<_>>(), [Value::BigInt(8), Value::Null, Value::BigInt(8)]);
    /// ```
    ///
    /// # Panics
    /// If there is no such row.
    pub fn take(&self, rows: &[u32]) -> Self {
        // `NO_ROW` wraps round to 0.
        let end = rows.iter().fold(0, |end, row| row.wrapping_add(1).max(end));
        assert!(end as usize <= self.len(), "the column has no such row");
        let data = match &self.data {
            Data::Words(words) => Data::Words(words.take(rows)),
            Data::Decimals(decimals) => Data::Decimals(take_or_zero(decimals, rows)),
            Data::Text { ends, text } => take_texts(ends, text, rows),
            #[cfg(feature = "large")]
            Data::Deferred(deferred) => return deferred.take(rows),
            #[cfg(feature = "large")]
            Data::Gathered(gathered) => return gathered.take(rows),
        };
        let mut taken = Self { data, bounds: self.bounds, ..Self::new(self.data_type) };
        if self.has_nulls() || rows.contains(&Self::NO_ROW) {
            let is_null = |row: u32| row == Self::NO_ROW || self.has_null_bit(row as usize);
            let bits = |rows: &[u32]| rows.iter().rev().fold(0, |bits, &row| bits << 1 | u32::from(is_null(row)));
            taken.nulls = rows.chunks(32).map(bits).collect();
            while taken.nulls.pop_if(|bits| *bits == 0).is_some() {}
        }
        taken
    }
}

pub(super) fn take_or_zero<T: Copy + Default>(items: &[T], rows: &[u32]) -> Vec<T> {
    rows.iter().map(|&row| items.get(row as usize).copied().unwrap_or_default()).collect()
}

fn take_texts(ends: &[usize], source: &str, rows: &[u32]) -> Data {
    let mut text = String::with_capacity(source.len().div_ceil(ends.len().max(1)).min(64) * rows.len());
    let push = |&row: &u32| {
        if row != Column::NO_ROW {
            push_cell(&mut text, source, span(ends, row as usize));
        }
        text.len()
    };
    Data::Text { ends: rows.iter().map(push).collect(), text }
}
