use std::fmt;
use std::ops::{Index, IndexMut};
use std::str::FromStr;

use crate::{Code, Error};

/// Which rows a join keeps. It parses from every spelling that Spark accepts.
///
/// ```
/// use joinlens_core::JoinType;
///
/// assert_eq!("LEFT_OUTER".parse(), Ok(JoinType::Left));
/// assert!("left outer".parse::<JoinType>().is_err());
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
pub enum JoinType {
    /// Every matching pair.
    #[default]
    Inner,
    /// Every matching pair, and the left rows with no match.
    Left,
    /// Every matching pair, and the right rows with no match.
    Right,
    /// Every matching pair, and the rows of both sides with no match.
    Full,
    /// Each left row that has a match, once.
    Semi,
    /// Each left row that has no match.
    Anti,
    /// As in Spark, the same as `Inner`: it pairs everything only under [`Condition::Always`](crate::Condition).
    Cross,
}

impl JoinType {
    /// All seven, in the order of the variants.
    pub const ALL: [Self; 7] = [Self::Inner, Self::Left, Self::Right, Self::Full, Self::Semi, Self::Anti, Self::Cross];

    /// Its shortest spelling, which Spark accepts too.
    pub fn name(self) -> &'static str {
        match self {
            Self::Inner => "inner",
            Self::Left => "left",
            Self::Right => "right",
            Self::Full => "full",
            Self::Semi => "semi",
            Self::Anti => "anti",
            Self::Cross => "cross",
        }
    }

    /// Whether the result holds pairs of rows, and so the right table's columns.
    pub fn pairs_rows(self) -> bool {
        !matches!(self, Self::Semi | Self::Anti)
    }

    /// Whether a row of this side with no match is in the result.
    pub fn keeps_unmatched(self, side: Side) -> bool {
        matches!((self, side), (Self::Full, _) | (Self::Left | Self::Anti, Side::Left) | (Self::Right, Side::Right))
    }

    /// How often a row of this side with so many matches is in the result.
    pub fn copies(self, side: Side, matches: u32) -> u32 {
        match (self, side, matches) {
            (_, _, 0) => self.keeps_unmatched(side).into(),
            (Self::Semi, Side::Left, _) => 1,
            (Self::Semi | Self::Anti, _, _) => 0,
            _ => matches,
        }
    }
}

impl FromStr for JoinType {
    type Err = Error;

    fn from_str(how: &str) -> Result<Self, Error> {
        Ok(match how.to_ascii_lowercase().replace('_', "").as_str() {
            "inner" => Self::Inner,
            "left" | "leftouter" => Self::Left,
            "right" | "rightouter" => Self::Right,
            "outer" | "full" | "fullouter" => Self::Full,
            "semi" | "leftsemi" => Self::Semi,
            "anti" | "leftanti" => Self::Anti,
            "cross" => Self::Cross,
            _ => {
                let message = format!("“{how}” is not a join type. Use inner, left, right, full, semi, anti or cross.");
                return Err(Error::new(Code::UnsupportedJoinType, message));
            }
        })
    }
}

/// One input of a join. It indexes a pair: `[left, right][Side::Right]`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Side {
    /// The table that is joined to.
    Left,
    /// The table that is joined.
    Right,
}

impl Side {
    /// Left, then right.
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// The opposite side.
    pub fn other(self) -> Self {
        [Self::Right, Self::Left][self]
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["left", "right"][*self])
    }
}

impl<T> Index<Side> for [T; 2] {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        &self[side as usize]
    }
}

impl<T> IndexMut<Side> for [T; 2] {
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self[side as usize]
    }
}
