use joinlens_core::{Column, JoinType, KeyCount, Lineage, Relationship, Result, Side, SideCounts, Table, Value};

use crate::{Executor, Expr, JoinKind, Plan};

/// Every matching pair of a join whose condition is more than equal keys, so that it can be pictured like one.
///
/// No key groups such rows, so each source row counts as a key of its own.
#[derive(Debug)]
pub struct Matches {
    /// In left order, then right order.
    pairs: Vec<[u32; 2]>,
    counts: [Vec<u32>; 2],
}

impl Matches {
    /// `conditions` read the left table's columns and then the right table's.
    pub fn new(executor: &Executor, tables: [&Table; 2], conditions: &[Expr]) -> Result<Self> {
        let [left, right] = tables.map(|table| {
            let numbers = Column::bigints(0..table.rows() as i64).into();
            Plan::scan(Table::new(table.columns().iter().cloned().chain([numbers]).map(|column| ("", column)))?)
        });
        let left = left?;
        let right = right?;
        let split = tables[0].columns().len();
        let shifted = conditions.iter().map(|expr| expr.clone().map_slots(&|slot| slot + usize::from(slot >= split)));
        let plan = left.join(&right, JoinKind::Rows(JoinType::Inner), shifted.collect())?;
        let found = executor.table(&plan, &[(String::new(), split), (String::new(), plan.width() - 1)], usize::MAX)?;

        let number = |side: Side, row| {
            if let Value::BigInt(number) = found.columns()[side as usize].get(row) { number as u32 } else { 0 }
        };
        let pairs: Vec<_> = (0..found.rows()).map(|row| Side::BOTH.map(|side| number(side, row))).collect();
        let mut counts = tables.map(|table| vec![0; table.rows()]);
        for (pair, side) in pairs.iter().flat_map(|pair| Side::BOTH.map(|side| (pair, side))) {
            counts[side][pair[side] as usize] += 1;
        }
        Ok(Self { pairs, counts })
    }

    pub fn pairs(&self) -> &[[u32; 2]] {
        &self.pairs
    }

    /// One source row with its number of matches. Left rows are numbered first.
    pub fn key_of(&self, side: Side, row: u32) -> KeyCount {
        let mut rows = [self.counts[side][row as usize]; 2];
        rows[side] = 1;
        KeyCount { id: [0, self.counts[Side::Left].len() as u32][side] + row, rows, has_null: false, can_match: true }
    }

    pub fn side(&self, side: Side) -> SideCounts {
        let counts = &self.counts[side];
        let rows_with = |test: fn(&&u32) -> bool| counts.iter().filter(test).count() as u64;
        SideCounts {
            rows: counts.len() as u64,
            unmatched: rows_with(|&&matches| matches == 0),
            matched_many: rows_with(|&&matches| matches > 1),
            most_matches: counts.iter().copied().max().unwrap_or(0),
            null_keys: 0,
        }
    }

    pub fn relationship(&self) -> Relationship {
        Relationship::of(Side::BOTH.map(|side| self.side(side)))
    }

    /// The result's rows, in the core's order.
    pub fn rows(&self, how: JoinType) -> impl Iterator<Item = Lineage> {
        let mut start = 0;
        let from_left = (0..).zip(&self.counts[Side::Left]).flat_map(move |(left, &matches)| {
            let partners = &self.pairs[start..][..matches as usize];
            start += matches as usize;
            let right =
                move |copy: u32| partners.get(copy as usize).filter(|_| how.pairs_rows()).map(|pair| pair[Side::Right]);
            (0..how.copies(Side::Left, matches)).map(move |copy| Lineage { left: Some(left), right: right(copy) })
        });
        let lonely = (0..)
            .zip(&self.counts[Side::Right])
            .filter(move |&(_, &matches)| matches == 0 && how.keeps_unmatched(Side::Right));
        from_left.chain(lonely.map(|(right, _)| Lineage { left: None, right: Some(right) }))
    }
}
