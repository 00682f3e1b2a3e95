//! Joins under any condition. The right side is held and the left streams past it. The core's ledger pairs rows by
//! the condition's equalities; whatever else it says is tested on those pairs.

use std::sync::Arc;

use joinlens_core::{Column, Condition, DataType, Join, JoinType, KeyPair, Result, Side, Table, Value};

use super::batch::too_many;
use super::{BATCH_ROWS, Batch, Demand, Executor, NO_ROW, Sink};
use crate::plan::{JoinNode, side_of, take_for};
use crate::{Equality, Expr, JoinKind, split_equalities};

const MAX_WAITING_BYTES: usize = 32 << 20;

/// A join's conditions, sorted by how each is tested.
struct Tests {
    /// The two sides of each equality, in their own side's slots.
    keys: [Vec<Expr>; 2],
    equalities: Condition,
    left_only: Vec<Expr>,
    on_pairs: Vec<Expr>,
}

impl Tests {
    fn new(join: &JoinNode) -> Self {
        let split = join.inputs[Side::Left].width();
        let mut conditions = join.conditions.clone();
        let left_only = take_for(&mut conditions, Side::Left, split);
        let (equalities, on_pairs) = split_equalities(&conditions, |side, slot| side == side_of(slot, split));
        let keys = Side::BOTH.map(|side| operands(&equalities, side, split));
        Self { keys, equalities: by_position(&equalities), left_only, on_pairs }
    }
}

pub(super) fn operands(equalities: &[Equality], side: Side, split: usize) -> Vec<Expr> {
    equalities.iter().map(|equality| equality.operand_in(side, split)).collect()
}

/// A table whose columns are named by their positions.
pub(super) fn key_table(mut columns: Vec<Arc<Column>>, rows: usize) -> Result<Table> {
    if columns.is_empty() {
        // A table takes its length from a column.
        columns.push(Arc::new(Column::nulls(DataType::Void, rows)));
    }
    Table::new(columns.into_iter().enumerate().map(|(position, column)| (position.to_string(), column)))
}

/// The condition between two [key tables](key_table).
pub(super) fn by_position(equalities: &[Equality]) -> Condition {
    let pair = |(position, equality): (usize, &Equality)| KeyPair {
        left: position.to_string(),
        right: position.to_string(),
        null_safe: equality.null_safe,
    };
    Condition::On(equalities.iter().enumerate().map(pair).collect())
}

struct Joining<'a> {
    executor: &'a Executor,
    kind: JoinKind,
    tests: Tests,
    split: usize,
    needed: &'a [bool],
    /// The slots that `tests.on_pairs` read.
    tested: Vec<bool>,
    right: Batch,
    right_keys: Table,
    right_matched: Vec<bool>,
}

impl Executor {
    pub(super) fn join(&self, join: &JoinNode, demand: &Demand, sink: Sink<'_>) -> Result<bool> {
        let [left, right] = &join.inputs;
        let mut read = demand.below(left, demand.weighted);
        read.needed.extend((0..right.width()).map(|slot| join.kind.pairs_rows() && demand.needed[left.width() + slot]));
        let tests = Tests::new(join);
        let tested = Demand { needed: vec![false; read.needed.len()], weighted: false }.and(&tests.on_pairs).needed;
        let mut left_demand = read.and(&join.conditions);
        // A join that gives out no right rows does not care about their order or their repeats.
        let right_weighted = demand.weighted || !join.kind.pairs_rows();
        let right_demand = Demand { needed: left_demand.needed.split_off(left.width()), weighted: right_weighted };

        let mut right = self.collect(right, &right_demand)?;
        if right_weighted {
            right = right.compressed()?;
        }
        let mut joining = Joining {
            executor: self,
            kind: join.kind,
            split: left.width(),
            needed: &demand.needed,
            tested,
            right_keys: self.key_table(&right, &tests.keys[Side::Right])?,
            right_matched: vec![false; right.rows],
            right,
            tests,
        };

        // Pairing keys costs the right side's size each time, so left rows wait until they are as many.
        let mut waiting = Batch::default();
        let enough = joining.right.rows;
        let mut probe = |left: Batch| joining.probe(&if demand.weighted { left.compressed()? } else { left }, sink);
        let wants_more = self.run(left, &left_demand, &mut |batch| {
            waiting.append(batch);
            let full = waiting.rows >= enough
                || waiting.present().map(|column| column.bytes()).sum::<usize>() > MAX_WAITING_BYTES;
            if full && waiting.rows > 0 { probe(std::mem::take(&mut waiting)) } else { Ok(true) }
        })? && (waiting.rows == 0 || probe(waiting)?);

        if !wants_more || !join.kind.keeps_unmatched(Side::Right) {
            return Ok(wants_more);
        }
        let no_left = left.types().iter().map(|&data_type| Some(Arc::new(Column::new(data_type))));
        joining.send_unmatched_right(&Batch { columns: no_left.collect(), ..Batch::default() }, sink)
    }

    fn key_table(&self, batch: &Batch, keys: &[Expr]) -> Result<Table> {
        self.spend_on(batch.rows, keys)?;
        key_table(batch.compute_all(keys)?, batch.rows)
    }
}

/// Pairs of a left and a right row that may match. `NO_ROW` on the right closes a left row's candidates.
#[derive(Default)]
struct Pairs {
    left: Vec<u32>,
    right: Vec<u32>,
}

impl Pairs {
    fn push(&mut self, left: u32, right: u32) {
        self.left.push(left);
        self.right.push(right);
    }
}

impl Joining<'_> {
    fn probe(&mut self, left: &Batch, sink: Sink<'_>) -> Result<bool> {
        let left_keys = self.executor.key_table(left, &self.tests.keys[Side::Left])?;
        self.executor.spend_on(left.rows, &self.tests.left_only)?;
        self.executor.spend(self.right.rows, 0)?;
        let join = Join::new(&left_keys, &self.right_keys, &self.tests.equalities)?;
        let one_is_enough = !self.kind.pairs_rows() && self.tests.on_pairs.is_empty();
        let mut candidates = Pairs::default();
        let mut matched = false;
        for row in 0..left.rows as u32 {
            let mut partners = join.ledger().right_matches(join.ledger().key_of(Side::Left, row));
            if !partners.is_empty() && !left.row(row as usize).passes(&self.tests.left_only)? {
                partners = &[];
            }
            for &partner in partners.iter().take(if one_is_enough { 1 } else { usize::MAX }).chain(&[NO_ROW]) {
                candidates.push(row, partner);
                if candidates.left.len() == BATCH_ROWS
                    && !self.settle(left, std::mem::take(&mut candidates), &mut matched, sink)?
                {
                    return Ok(false);
                }
            }
        }
        self.settle(left, candidates, &mut matched, sink)
    }

    /// Tests candidates and sends the rows that result. `matched` carries over for a left row that is not closed.
    fn settle(&mut self, left: &Batch, candidates: Pairs, matched: &mut bool, sink: Sink<'_>) -> Result<bool> {
        self.executor.spend_on(candidates.left.len(), &self.tests.on_pairs)?;
        let tested = if self.tests.on_pairs.is_empty() {
            Batch::default()
        } else {
            self.gather(left, &candidates, &self.tested)?
        };
        let mut out = Pairs::default();
        let mut marks = Vec::new();
        for (index, (&row, &partner)) in candidates.left.iter().zip(&candidates.right).enumerate() {
            if partner == NO_ROW {
                let had_match = std::mem::take(matched);
                let kept = if had_match {
                    self.kind == JoinKind::Rows(JoinType::Semi)
                } else {
                    self.kind.keeps_unmatched(Side::Left)
                };
                if kept || self.kind == JoinKind::Exists {
                    out.push(row, NO_ROW);
                    marks.push(Value::Boolean(had_match));
                }
            } else if tested.row(index).passes(&self.tests.on_pairs)? {
                *matched = true;
                self.right_matched[partner as usize] = true;
                if self.kind.pairs_rows() {
                    out.push(row, partner);
                }
            }
        }
        if self.kind.pairs_rows() {
            return sink(self.gather(left, &out, self.needed)?);
        }
        let mut batch = self.executor.take(left, &out.left, self.needed)?;
        if self.kind == JoinKind::Exists {
            batch.columns.push(Some(Arc::new(Column::from_values(DataType::Boolean, marks))));
        }
        sink(batch)
    }

    fn gather(&self, left: &Batch, pairs: &Pairs, needed: &[bool]) -> Result<Batch> {
        let mut batch = self.executor.take(left, &pairs.left, &needed[..self.split])?;
        let right = self.executor.take(&self.right, &pairs.right, &needed[self.split..])?;
        if self.kind.pairs_rows() && !right.weights.is_empty() {
            let product = |row| batch.weight(row).checked_mul(right.weight(row)).ok_or_else(too_many);
            batch.weights = (0..batch.rows as u32).map(product).collect::<Result<_>>()?;
        }
        batch.columns.extend(right.columns);
        Ok(batch)
    }

    fn send_unmatched_right(&self, no_left: &Batch, sink: Sink<'_>) -> Result<bool> {
        let unmatched: Vec<u32> =
            (0..self.right.rows as u32).filter(|&row| !self.right_matched[row as usize]).collect();
        for rows in unmatched.chunks(BATCH_ROWS) {
            if !sink(self.gather(
                no_left,
                &Pairs { left: vec![NO_ROW; rows.len()], right: rows.to_vec() },
                self.needed,
            )?)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
