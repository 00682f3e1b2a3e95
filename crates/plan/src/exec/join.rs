//! Joins under any condition. The right side is held and the left streams past it. The core's ledger pairs rows by
//! the condition's equalities, and by its period or as-of; whatever else it says is tested on those pairs.

use std::sync::Arc;

use joinlens_core::{Column, Condition, DataType, Join, JoinType, KeyPair, Result, Side, Table, TimeCondition, Value};

use super::batch::too_many;
use super::{BATCH_ROWS, Batch, Demand, Executor, NO_ROW, Sink};
use crate::plan::{JoinNode, side_of, take_for};
use crate::{Equality, Expr, JoinKind, TimeTest, split_equalities, take_time_test};

const MAX_WAITING_BYTES: usize = 32 << 20;

/// A join's conditions, sorted by how each is tested.
struct Tests {
    /// The two sides of each equality, in their own side's slots.
    keys: [Vec<Expr>; 2],
    equalities: Condition,
    left_only: Vec<Expr>,
    /// All that the keys leave to be tested.
    on_pairs: Vec<Expr>,
    /// The same as a time, and what that leaves.
    in_time: Option<(TimeTest, Vec<Expr>)>,
}

impl Tests {
    fn new(join: &JoinNode) -> Self {
        let split = join.inputs[Side::Left].width();
        let mut conditions = join.conditions.clone();
        let left_only = take_for(&mut conditions, Side::Left, split);
        let (equalities, on_pairs) = split_equalities(&conditions, |side, slot| side == side_of(slot, split));
        let keys = Side::BOTH.map(|side| operands(&equalities, side, split));
        let mut others = on_pairs.clone();
        let in_time = take_time_test(&mut others, split).map(|time| (time, others));
        Self { keys, equalities: by_position(&equalities), left_only, on_pairs, in_time }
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

/// The condition in time between two [key tables](key_table), whose columns from `first` on are its operands.
pub(super) fn time_by_position(test: &TimeTest, first: usize) -> TimeCondition {
    test.named([(); 2].map(|()| (first..).map(|position| position.to_string())))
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
    /// Whether a left row with a weight can stand for all its pairs, as nothing reads their right rows.
    only_counts: bool,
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
        let only_counts = demand.weighted
            && join.kind.pairs_rows()
            && (tests.left_only.is_empty() || !join.kind.keeps_unmatched(Side::Right))
            && tests.in_time.as_ref().is_some_and(|(_, others)| others.is_empty())
            && right.weights.is_empty()
            && !demand.needed[left.width()..].contains(&true);
        if right_weighted && !only_counts {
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
            only_counts,
            right,
            tests,
        };

        // Pairing keys costs the right side's size each time, so left rows wait until they are as many.
        let mut waiting = Batch::default();
        let enough = joining.right.rows;
        let needs_all = joining.tests.in_time.as_ref().is_some_and(|(time, _)| time.needs_all_left_rows());
        let mut probe = |left: Batch| joining.probe(&if demand.weighted { left.compressed()? } else { left }, sink);
        let wants_more = self.run(left, &left_demand, &mut |batch| {
            if needs_all {
                self.hold(&batch)?;
            }
            waiting.append(batch);
            let full = waiting.rows >= enough
                || waiting.present().map(|column| column.bytes()).sum::<usize>() > MAX_WAITING_BYTES;
            if full && waiting.rows > 0 && !needs_all { probe(std::mem::take(&mut waiting)) } else { Ok(true) }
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
        let on_keys = Join::new(&left_keys, &self.right_keys, &self.tests.equalities)?;
        let (join, on_pairs) = match self.in_time(left, &on_keys)? {
            Some((join, _)) if self.only_counts => return self.send_counted(left, &join, sink),
            Some(narrowed) => narrowed,
            None => (on_keys, self.tests.on_pairs.clone()),
        };
        let any_will_do = !self.kind.pairs_rows() && on_pairs.is_empty();
        let mut candidates = Pairs::default();
        let mut matched = false;
        for row in 0..left.rows as u32 {
            let partners = match self.matches(left, &join, row)? {
                0 => Default::default(),
                _ if any_will_do => [0][..].into(),
                _ => join.partners(row),
            };
            for &partner in partners.iter().chain(&[NO_ROW]) {
                candidates.push(row, partner);
                if candidates.left.len() == BATCH_ROWS
                    && !self.settle(left, std::mem::take(&mut candidates), &on_pairs, &mut matched, sink)?
                {
                    return Ok(false);
                }
            }
        }
        self.settle(left, candidates, &on_pairs, &mut matched, sink)
    }

    /// The join narrowed by its period or as-of, and what is left to test on its pairs.
    fn in_time(&self, left: &Batch, on_keys: &Join) -> Result<Option<(Join, Vec<Expr>)>> {
        let Some((test, others)) = &self.tests.in_time else { return Ok(None) };
        let over_times = || {
            let left = self.executor.key_table(left, &test.operands(Side::Left))?;
            let right = self.executor.key_table(&self.right, &test.operands(Side::Right))?;
            Ok(on_keys.clone().over([&left, &right]))
        };
        Ok(test.narrow(over_times(), &time_by_position(test, 0))?.map(|join| (join, others.clone())))
    }

    fn matches(&self, left: &Batch, join: &Join, row: u32) -> Result<u32> {
        let matches = join.matches(Side::Left, row);
        Ok(if matches > 0 && left.row(row as usize).passes(&self.tests.left_only)? { matches } else { 0 })
    }

    /// Sends each left row once, weighted by its result rows.
    fn send_counted(&mut self, left: &Batch, join: &Join, sink: Sink<'_>) -> Result<bool> {
        for (row, is_matched) in (0..).zip(&mut self.right_matched) {
            *is_matched |= join.matches(Side::Right, row) > 0;
        }
        let least = u32::from(self.kind.keeps_unmatched(Side::Left));
        let mut rows = Pairs::default();
        let mut weights = Vec::new();
        for row in 0..left.rows as u32 {
            let copies = self.matches(left, join, row)?.max(least);
            if copies > 0 {
                rows.push(row, NO_ROW);
                weights.push(left.weight(row).checked_mul(copies.into()).ok_or_else(too_many)?);
            }
        }
        sink(Batch { weights, ..self.gather(left, &rows, self.needed)? })
    }

    /// Tests candidates and sends the rows that result. `matched` carries over for a left row that is not closed.
    fn settle(
        &mut self,
        left: &Batch,
        candidates: Pairs,
        on_pairs: &[Expr],
        matched: &mut bool,
        sink: Sink<'_>,
    ) -> Result<bool> {
        self.executor.spend_on(candidates.left.len(), on_pairs)?;
        let tested = if on_pairs.is_empty() { Batch::default() } else { self.gather(left, &candidates, &self.tested)? };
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
            } else if tested.row(index).passes(on_pairs)? {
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
