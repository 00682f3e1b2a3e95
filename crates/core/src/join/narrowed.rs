//! The matches of a join in which equal keys are not enough, so that rows of one key can fare differently.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use super::time::{Placement, Timelines};
use super::totals::Totals;
use super::{Ledger, Side, SideCounts, Times};

#[derive(Debug)]
pub(super) struct Narrowed {
    pub totals: Totals,
    pub pairs: u64,
    pub sides: [SideCounts; 2],
    rows: Rows,
}

#[derive(Debug)]
enum Rows {
    Known(RowMatches),
    /// A report needs only the totals, so the rows are placed when one is first asked about.
    Placeable(Timelines, OnceLock<RowMatches>),
}

#[derive(Debug)]
pub(super) struct RowMatches {
    partners: Partners,
    pub counts: [Vec<u32>; 2],
}

#[derive(Debug)]
enum Partners {
    InTime(Placement),
    /// Every pair's left row and its right row, in that order.
    Listed([Vec<u32>; 2]),
}

impl Narrowed {
    pub fn in_time(ledger: &Arc<Ledger>, times: &Arc<Times>) -> Self {
        let (timelines, totals) = Timelines::new(ledger.clone(), times.clone());
        Self::new(ledger, totals, Rows::Placeable(timelines, OnceLock::new()))
    }

    pub fn listed(ledger: &Ledger, pairs: [Vec<u32>; 2]) -> Self {
        let counts = Side::BOTH.map(|side| {
            let mut counts = vec![0; ledger.side(side).rows as usize];
            for &row in &pairs[side] {
                counts[row as usize] += 1;
            }
            counts
        });
        Self::of_rows(ledger, RowMatches { partners: Partners::Listed(pairs), counts })
    }

    fn of_rows(ledger: &Ledger, rows: RowMatches) -> Self {
        let mut totals = Totals::new(ledger);
        for side in Side::BOTH {
            for (&key, &matches) in ledger.key_ids(side).iter().zip(&rows.counts[side]) {
                totals.add(side, key, 1, matches);
            }
        }
        Self::new(ledger, totals, Rows::Known(rows))
    }

    fn new(ledger: &Ledger, totals: Totals, rows: Rows) -> Self {
        Self { pairs: totals.pairs(), sides: Side::BOTH.map(|side| totals.side(ledger, side)), totals, rows }
    }

    #[inline]
    pub fn rows(&self) -> &RowMatches {
        match &self.rows {
            Rows::Known(rows) => rows,
            Rows::Placeable(timelines, rows) => rows.get_or_init(|| RowMatches::placed(timelines.placement())),
        }
    }

    /// Only the pairs that have a marked row of this side.
    pub fn among(&self, ledger: &Ledger, side: Side, marks: &[bool]) -> Self {
        match &self.rows().partners {
            Partners::InTime(placement) => Self::of_rows(ledger, RowMatches::placed(placement.among(side, marks))),
            Partners::Listed(pairs) => {
                let kept = |own: &Vec<u32>| {
                    let marked = own.iter().zip(&pairs[side]).filter(|&(_, &row)| marks[row as usize]);
                    marked.map(|(&own, _)| own).collect()
                };
                Self::listed(ledger, pairs.each_ref().map(kept))
            }
        }
    }
}

impl RowMatches {
    fn placed(placement: Placement) -> Self {
        Self { counts: placement.counts(), partners: Partners::InTime(placement) }
    }

    pub fn partners(&self, left_row: u32) -> Cow<'_, [u32]> {
        let matches = self.counts[Side::Left][left_row as usize];
        match &self.partners {
            _ if matches == 0 => Cow::Borrowed(&[]),
            Partners::InTime(placement) => placement.partners(left_row, matches).into(),
            Partners::Listed([left, right]) => {
                right[left.partition_point(|&row| row < left_row)..][..matches as usize].into()
            }
        }
    }

    pub fn is_pair(&self, rows: [u32; 2]) -> bool {
        match &self.partners {
            Partners::InTime(placement) => placement.is_pair(rows),
            Partners::Listed(_) => self.partners(rows[Side::Left]).binary_search(&rows[Side::Right]).is_ok(),
        }
    }
}
