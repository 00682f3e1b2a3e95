use std::fmt;

use crate::Side;

/// What must hold of two rows' times, beside their equal keys. `C` names a column.
///
/// A "time" is any value with an order, so a price in a band is one too. A NULL time matches nothing.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub struct TimeCondition<C = String> {
    /// The column with the time to look up.
    pub at: C,
    /// Which rows of the other side it finds.
    pub rule: TimeRule<C>,
    /// Whether `at` is on the right and the rule's columns are on the left.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "std::ops::Not::not"))]
    pub swapped: bool,
}

/// Which rows a time finds.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "camelCase", deny_unknown_fields))]
pub enum TimeRule<C = String> {
    /// Those whose period it lies in.
    Within {
        /// The period's start. Without one it is open.
        from: Option<Bound<C>>,
        /// The period's end. Without one it is open.
        to: Option<Bound<C>>,
    },
    /// The nearest, and all that tie with it.
    AsOf {
        /// The column with their times.
        column: C,
        /// Where to look.
        direction: Direction,
    },
}

/// One end of a period.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "camelCase", deny_unknown_fields))]
pub struct Bound<C = String> {
    /// The column that holds it.
    pub column: C,
    /// Whether a time that equals it is in the period.
    pub included: bool,
    /// Whether a NULL leaves this end open. Otherwise the row matches nothing, as with SQL's `BETWEEN`.
    pub null_is_open: bool,
}

/// Where an as-of join looks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
pub enum Direction {
    /// At or before the time.
    #[default]
    Backward,
    /// At or after it.
    Forward,
}

impl<C> TimeCondition<C> {
    /// The left time lies in the right row's period. The start is included, and a NULL bound is open.
    pub fn within(at: C, from: Option<C>, to: Option<C>, include_end: bool) -> Self {
        let bound = |column: Option<C>, included| column.map(|column| Bound { column, included, null_is_open: true });
        Self { at, rule: TimeRule::Within { from: bound(from, true), to: bound(to, include_end) }, swapped: false }
    }

    /// The right row is the nearest to the left time.
    pub fn as_of(at: C, column: C, direction: Direction) -> Self {
        Self { at, rule: TimeRule::AsOf { column, direction }, swapped: false }
    }

    /// The side that has `at`.
    pub fn side(&self) -> Side {
        if self.swapped { Side::Right } else { Side::Left }
    }

    /// Each column with its side, `at` first.
    pub fn columns(&self) -> impl Iterator<Item = (Side, &C)> {
        let others = match &self.rule {
            TimeRule::Within { from, to } => [from, to].map(|bound| bound.as_ref().map(|bound| &bound.column)),
            TimeRule::AsOf { column, .. } => [Some(column), None],
        };
        let side = self.side();
        [(side, &self.at)].into_iter().chain(others.into_iter().flatten().map(move |column| (side.other(), column)))
    }

    /// The columns of one side.
    pub fn columns_mut(&mut self, side: Side) -> impl Iterator<Item = &mut C> {
        let has_time = side == self.side();
        let columns = match &mut self.rule {
            _ if has_time => [Some(&mut self.at), None],
            TimeRule::Within { from, to } => [from, to].map(|bound| bound.as_mut().map(|bound| &mut bound.column)),
            TimeRule::AsOf { column, .. } => [Some(column), None],
        };
        columns.into_iter().flatten()
    }

    /// The same condition with its columns named in another way. They are visited in the order of [`Self::columns`].
    pub fn map<D>(&self, mut rename: impl FnMut(Side, &C) -> D) -> TimeCondition<D> {
        let at = rename(self.side(), &self.at);
        let other = self.side().other();
        let rule = match &self.rule {
            TimeRule::Within { from, to } => {
                let [from, to] = [from, to].map(|bound| {
                    let &Bound { ref column, included, null_is_open } = bound.as_ref()?;
                    Some(Bound { column: rename(other, column), included, null_is_open })
                });
                TimeRule::Within { from, to }
            }
            &TimeRule::AsOf { ref column, direction } => TimeRule::AsOf { column: rename(other, column), direction },
        };
        TimeCondition { at, rule, swapped: self.swapped }
    }
}

impl<C: fmt::Display> fmt::Display for TimeCondition<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let at = &self.at;
        match &self.rule {
            TimeRule::Within { from, to } => {
                let name = |bound: &Option<Bound<C>>| bound.as_ref().map_or("…".to_owned(), |b| b.column.to_string());
                let is_included = |bound: &Option<Bound<C>>| bound.as_ref().is_some_and(|bound| bound.included);
                let opening = if is_included(from) { '[' } else { '(' };
                let closing = if is_included(to) { ']' } else { ')' };
                write!(f, "{at} within {opening}{}, {}{closing}", name(from), name(to))
            }
            TimeRule::AsOf { column, direction: Direction::Backward } => write!(f, "latest {column} at or before {at}"),
            TimeRule::AsOf { column, direction: Direction::Forward } => write!(f, "first {column} at or after {at}"),
        }
    }
}
