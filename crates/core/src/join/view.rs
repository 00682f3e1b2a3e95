use std::sync::OnceLock;

use super::{Join, JoinType, KeyCount, Origin, OutputColumn, Side};
use crate::Value;

/// Source rows between two stored prefix sums.
const BLOCK: usize = 256;

/// A join's result, read a window at a time.
///
/// The order is fixed: left rows in order, each with its matches in right order, then the unmatched right rows.
/// So result row *n* is found from the running total of what each source row contributes:
///
/// ```text
/// source row    L0  L1  L2  L3 | R0  R1  R2
/// contributes    2   1   2   0 |  0   0   1
/// starts at      0   2   3   5 |  5   5   5      row 4 is L2 with its second match
/// ```
///
/// ```
/// use joinlens_core::{Column, Condition, Join, JoinType, Lineage, Table};
///
/// let table = Table::new([("n", Column::bigints(0..100_000))])?;
/// let view = Join::new(&table, &table, &Condition::Always)?.view(JoinType::Cross);
/// assert_eq!(view.window(view.rows() - 1, 10), [Lineage { left: Some(99_999), right: Some(99_999) }]);
/// # Ok::<(), joinlens_core::Error>(())
/// ```
#[derive(Debug)]
pub struct JoinView {
    join: Join,
    how: JoinType,
    columns: Vec<OutputColumn>,
    block_starts: OnceLock<Vec<u64>>,
}

/// The source rows that a result row came from. A semi or anti join's rows have no right row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Lineage {
    /// The row of the left table.
    pub left: Option<u32>,
    /// The row of the right table.
    pub right: Option<u32>,
}

impl Lineage {
    /// The row of one side.
    pub fn row(self, side: Side) -> Option<u32> {
        [self.left, self.right][side]
    }
}

impl JoinView {
    pub(super) fn new(join: Join, how: JoinType) -> Self {
        Self { columns: join.columns(how), join, how, block_starts: OnceLock::new() }
    }

    /// The join that this is the result of.
    pub fn join(&self) -> &Join {
        &self.join
    }

    /// The join type.
    pub fn how(&self) -> JoinType {
        self.how
    }

    /// The number of rows.
    pub fn rows(&self) -> u64 {
        self.join.ledger.rows(self.how)
    }

    /// The columns, in Spark's order.
    pub fn columns(&self) -> &[OutputColumn] {
        &self.columns
    }

    /// Up to `limit` rows from `offset` on; fewer where the result ends.
    pub fn window(&self, offset: u64, limit: usize) -> Vec<Lineage> {
        let wanted = self.rows().saturating_sub(offset).min(limit as u64) as usize;
        let mut rows = Vec::with_capacity(wanted);
        let (mut source, mut skip) = if offset == 0 || wanted == 0 { (0, 0) } else { self.block_of(offset) };
        while rows.len() < wanted {
            let (side, row, key, copies) = self.contribution(source);
            let first = skip.min(copies.into());
            let copies = (first as usize..copies as usize).take(wanted - rows.len());
            rows.extend(copies.map(|copy| match side {
                Side::Left if self.how.pairs_rows() => {
                    Lineage { left: Some(row), right: self.join.ledger.right_matches(key).get(copy).copied() }
                }
                Side::Left => Lineage { left: Some(row), right: None },
                Side::Right => Lineage { left: None, right: Some(row) },
            }));
            skip -= first;
            source += 1;
        }
        rows
    }

    /// The cells of a result row.
    pub fn values(&self, row: Lineage) -> Vec<Value<'_>> {
        self.columns.iter().map(|column| self.value(row, column.origin)).collect()
    }

    fn value(&self, row: Lineage, origin: Origin) -> Value<'_> {
        let value = match origin {
            Origin::Column(side, position) => {
                row.row(side).map(|at| self.join.tables[side].columns()[position as usize].get(at as usize))
            }
            Origin::EitherKey(part) => Side::BOTH
                .into_iter()
                .find_map(|side| Some(self.join.ledger.compared_value(side, part as usize, row.row(side)?))),
        };
        value.unwrap_or(Value::Null)
    }

    /// Sources are the left rows and then the right rows, of which only the unmatched add result rows.
    #[inline]
    fn contribution(&self, source: usize) -> (Side, u32, KeyCount, u32) {
        let (side, row) = match source.checked_sub(self.join.tables[Side::Left].rows()) {
            None => (Side::Left, source as u32),
            Some(row) => (Side::Right, row as u32),
        };
        let key = self.join.ledger.key_of(side, row);
        let counted_on_left = side == Side::Right && key.matches(side) > 0;
        (side, row, key, if counted_on_left { 0 } else { self.how.copies(side, key.matches(side)) })
    }

    /// The first source of the block that holds a result row, and the result rows to skip from there.
    fn block_of(&self, offset: u64) -> (usize, u64) {
        let starts = self.block_starts.get_or_init(|| {
            let [left, right] = &self.join.tables;
            let sources = left.rows() + if self.how.keeps_unmatched(Side::Right) { right.rows() } else { 0 };
            let (mut starts, mut total) = (Vec::with_capacity(sources.div_ceil(BLOCK)), 0);
            for source in 0..sources {
                if source % BLOCK == 0 {
                    starts.push(total);
                }
                total += u64::from(self.contribution(source).3);
            }
            starts
        });
        let block = starts.partition_point(|&start| start <= offset) - 1;
        (block * BLOCK, offset - starts[block])
    }
}
