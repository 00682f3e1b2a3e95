use super::{Join, JoinType, Side};
use crate::DataType;

/// A column of a join's result.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct OutputColumn {
    /// Its name, which another column may have too.
    pub name: String,
    /// Its type.
    pub data_type: DataType,
    /// Where its values come from.
    pub origin: Origin,
}

/// Where a result column's values come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Origin {
    /// A column of one side, by position.
    Column(Side, u32),
    /// The key at this position in a full join by name: the left value, or else the right one.
    EitherKey(u32),
}

impl Join {
    /// The result's columns, in Spark's order.
    pub fn columns(&self, how: JoinType) -> Vec<OutputColumn> {
        let column = |side: Side, position: usize| OutputColumn {
            name: self.tables[side].names()[position].clone(),
            data_type: self.tables[side].columns()[position].data_type(),
            origin: Origin::Column(side, position as u32),
        };
        let merged = if self.merges_keys { &self.keys[..] } else { &[] };
        let mut columns: Vec<_> = (0..)
            .zip(merged)
            .map(|(part, key)| {
                let side = if how == JoinType::Right { Side::Right } else { Side::Left };
                let source = column(side, key.columns[side]);
                match how {
                    JoinType::Full => {
                        OutputColumn { data_type: key.data_type, origin: Origin::EitherKey(part), ..source }
                    }
                    _ => source,
                }
            })
            .collect();
        for side in Side::BOTH.into_iter().filter(|&side| side == Side::Left || how.pairs_rows()) {
            let rest =
                (0..self.tables[side].names().len()).filter(|&at| merged.iter().all(|key| key.columns[side] != at));
            columns.extend(rest.map(|position| column(side, position)));
        }
        columns
    }
}
