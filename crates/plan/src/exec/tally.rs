//! What a join does to each side's rows, counted exactly under any condition.
//!
//! The core counts a join on keys and times whose sides can be held. For any other, each side is reduced to the
//! distinct values that the condition reads, each with a weight, and those are paired.

use std::sync::Arc;

use joinlens_core::{Code, Column, Join, JoinType, Result, Side, SideCounts};

use super::batch::too_many;
use super::join::{key_table, operands};
use super::{Batch, Demand, Gatherer};
use crate::{Equality, Expr, Plan, equal_keys, matching_pairs};

/// A join as it was written, with no condition moved into its inputs.
pub struct WrittenJoin<'a> {
    pub inputs: [&'a Plan; 2],
    pub how: JoinType,
    /// Over the left slots, then the right ones.
    pub conditions: &'a [Expr],
    /// A slot of one input whose values are to be followed into the result.
    pub followed: Option<(Side, usize)>,
}

pub struct Tally {
    pub rows: u64,
    pub sides: [SideCounts; 2],
    pub followed: Option<Followed>,
}

/// Values, with how often each is in the join's input and in its result.
pub struct Followed {
    pub side: Side,
    pub values: Arc<Column>,
    /// Empty if each is there once.
    pub before: Vec<u64>,
    pub after: Vec<u64>,
}

impl Gatherer {
    pub fn tally(&self, join: &WrittenJoin<'_>) -> Result<Tally> {
        let by_core = self.join_on(join.inputs, join.conditions);
        match by_core.and_then(|paired| paired.map(|paired| self.tally_of(join, &paired)).transpose()) {
            Ok(Some(tally)) => Ok(tally),
            Err(error) if error.code != Code::LimitExceeded => Err(error),
            _ => self.tally_by_weights(join, &equal_keys(join.conditions, join.inputs[Side::Left].width()).0),
        }
    }

    fn tally_of(&self, join: &WrittenJoin<'_>, paired: &Join) -> Result<Tally> {
        let mut followed = None;
        if let Some((side, slot)) = join.followed {
            let values = self.table(join.inputs[side], &[(String::new(), slot)])?.columns()[0].clone();
            let copies = |row| copies(join.how, side, paired.matches(side, row).into());
            let after = (0..values.len() as u32).map(copies).collect();
            followed = Some(Followed { side, values, before: Vec::new(), after });
        }
        Ok(Tally { rows: paired.rows(join.how), sides: Side::BOTH.map(|side| paired.side(side)), followed })
    }

    fn tally_by_weights(&self, join: &WrittenJoin<'_>, keys: &[Equality]) -> Result<Tally> {
        let batches = [self.weighted(join, Side::Left)?, self.weighted(join, Side::Right)?];
        let matches = self.matches(join, &batches)?;
        let mut tally = Tally { rows: 0, sides: Default::default(), followed: None };
        for side in Side::BOTH {
            let batch = &batches[side];
            let key_columns = batch.compute_all(&operands(keys, side, join.inputs[Side::Left].width()))?;
            let mut after = Vec::new();
            for (row, (&weight, &matches)) in batch.weights.iter().zip(&matches[side]).enumerate() {
                let counts = &mut tally.sides[side];
                counts.rows = sum(counts.rows, weight)?;
                counts.unmatched += if matches == 0 { weight } else { 0 };
                counts.matched_many += if matches > 1 { weight } else { 0 };
                counts.null_keys += if key_columns.iter().any(|key| key.is_null(row)) { weight } else { 0 };
                counts.most_matches = counts.most_matches.max(matches.try_into().unwrap_or(u32::MAX));
                after.push(weight.checked_mul(copies(join.how, side, matches)).ok_or_else(too_many)?);
                // Matched right rows were counted with their left ones.
                if side == Side::Left || matches == 0 {
                    tally.rows = sum(tally.rows, after[row])?;
                }
            }
            if let Some(values) = join.followed_slot(side).and_then(|slot| batch.columns[slot].clone()) {
                tally.followed = Some(Followed { side, values, before: batch.weights.clone(), after });
            }
        }
        Ok(tally)
    }

    /// One side's distinct values of what the join reads.
    fn weighted(&self, join: &WrittenJoin<'_>, side: Side) -> Result<Batch> {
        let plan = join.inputs[side];
        let offset = if side == Side::Left { 0 } else { join.inputs[Side::Left].width() };
        let is_read = |slot: &usize| join.conditions.iter().any(|test| test.reads(|read| read == slot + offset));
        let slots = (0..plan.width()).filter(is_read).chain(join.followed_slot(side));
        self.counter.held_bytes.set(0);
        self.counter.collect(plan, &Demand::of(plan, [], true).and_slots(slots))?.compressed()
    }

    /// For each row of each batch, the rows of the other side that it matches.
    fn matches(&self, join: &WrittenJoin<'_>, batches: &[Batch; 2]) -> Result<[Vec<u64>; 2]> {
        let [left, right] = batches.each_ref().map(|batch| key_table(batch.present().cloned().collect(), batch.rows));
        let tables = [left?, right?];
        let split = join.inputs[Side::Left].width();
        let present_before = |side: Side, slot: usize| batches[side].columns[..slot].iter().flatten().count();
        let position = |slot: usize| match slot.checked_sub(split) {
            None => present_before(Side::Left, slot),
            Some(slot) => tables[Side::Left].columns().len() + present_before(Side::Right, slot),
        };
        let conditions: Vec<_> = join.conditions.iter().map(|test| test.clone().map_slots(&position)).collect();
        let mut matches = batches.each_ref().map(|batch| vec![0; batch.rows]);
        let [left_rows, right_rows] = matching_pairs(&self.counter, tables.each_ref(), &conditions)?;
        for pair in left_rows.into_iter().zip(right_rows).map(<[u32; 2]>::from) {
            for side in Side::BOTH {
                let own = &mut matches[side][pair[side] as usize];
                *own = sum(*own, batches[side.other()].weight(pair[side.other()]))?;
            }
        }
        Ok(matches)
    }
}

impl WrittenJoin<'_> {
    fn followed_slot(&self, side: Side) -> Option<usize> {
        self.followed.filter(|&(own, _)| own == side).map(|(_, slot)| slot)
    }
}

/// [`JoinType::copies`], for more matches than a table has rows.
fn copies(how: JoinType, side: Side, matches: u64) -> u64 {
    match how.copies(side, matches.min(2) as u32) {
        2 => matches,
        copies => copies.into(),
    }
}

fn sum(a: u64, b: u64) -> Result<u64> {
    a.checked_add(b).ok_or_else(too_many)
}
