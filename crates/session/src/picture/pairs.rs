//! A join on any condition. No key groups its rows, so each left row stands for one, and its number is the key's value.

use std::cmp::Reverse;
use std::rc::Rc;

use joinlens_core::{
    Column, Condition, Join, JoinType, JoinView, KeyCount, Lineage, Result, Selected, Selection, Side, SideCounts,
    Table,
};
use joinlens_plan::Matches;

use super::paired::{Paired, ResultRows};
use super::{PAIRED_ROWS, SHOWN_KEYS};
use crate::joiner::JoinInput;

pub(super) struct Pairs<'a> {
    matches: &'a Matches,
    /// Every row with every row. It has the columns of a join on any condition, and reads the same cells for a pair.
    product: JoinView,
    inputs: [JoinInput; 2],
}

impl<'a> Pairs<'a> {
    pub fn new(tables: [&Table; 2], how: JoinType, matches: &'a Matches) -> Result<Self> {
        let product = Join::new(tables[Side::Left], tables[Side::Right], &Condition::Always)?.view(how);
        Ok(Self { matches, product, inputs: tables.map(JoinInput::whole) })
    }

    pub fn size(&self, how: JoinType) -> u64 {
        match how {
            JoinType::Cross => self.product.join().ledger().rows(how),
            _ => self.matches.rows(how).count() as u64,
        }
    }

    /// The matches among the first rows of both sides.
    pub fn first_pairs(&self) -> Vec<[u32; 2]> {
        let of_first_left_rows = self.matches.pairs().iter().take_while(|pair| pair[Side::Left] < PAIRED_ROWS);
        of_first_left_rows.filter(|pair| pair[Side::Right] < PAIRED_ROWS).copied().collect()
    }

    fn rows(&self, side: Side) -> u32 {
        self.inputs[side].table().rows() as u32
    }
}

impl Paired for Pairs<'_> {
    fn view(&self) -> &JoinView {
        &self.product
    }

    fn input(&self, side: Side) -> &JoinInput {
        &self.inputs[side]
    }

    fn side(&self, side: Side) -> SideCounts {
        self.matches.side(side)
    }

    fn row_count(&self) -> u64 {
        self.size(self.product.how())
    }

    fn key_count(&self) -> u32 {
        self.rows(Side::Left)
    }

    fn key(&self, id: u32) -> KeyCount {
        self.matches.key_of(Side::Left, id)
    }

    fn key_of(&self, side: Side, row: u32) -> KeyCount {
        self.matches.key_of(side, row)
    }

    fn key_columns(&self, ids: &[u32]) -> Vec<Column> {
        vec![Column::bigints(ids.iter().map(|&row| i64::from(row) + 1))]
    }

    fn largest_keys(&self) -> Vec<KeyCount> {
        let mut keys: Vec<_> = (0..self.key_count()).map(|id| self.key(id)).collect();
        joinlens_core::sort_by_key(&mut keys, |key| Reverse(key.output(self.product.how())));
        keys.truncate(SHOWN_KEYS);
        keys
    }

    fn select(&self, selection: &Selection) -> Selected {
        let mut marks = Side::BOTH.map(|side| vec![false; self.rows(side) as usize]);
        let side = match *selection {
            Selection::Rows(side, kind) => {
                for (row, mark) in (0..).zip(&mut marks[side]) {
                    *mark = kind.includes(self.key_of(side, row), side, self.product.how());
                }
                side
            }
            Selection::Keys(ref keys) => {
                let rows = keys.iter().filter_map(|key| key.first()?.as_ref()?.parse::<u32>().ok()?.checked_sub(1));
                for row in rows.filter(|&row| row < self.key_count()) {
                    marks[Side::Left][row as usize] = true;
                }
                Side::Left
            }
        };
        for pair in self.matches.pairs() {
            if marks[side][pair[side] as usize] {
                marks[side.other()][pair[side.other()] as usize] = true;
            }
        }
        let rows = marks.each_ref().map(|marks| (0..marks.len() as u32).filter(|&row| marks[row as usize]).collect());
        let [keys, _] = marks;
        Selected { keys, rows }
    }

    fn result(&self, selected: Option<&Selected>) -> ResultRows {
        let is_selected = |lineage: &Lineage| {
            let Some(selected) = selected else { return true };
            let has = |side: Side| lineage.row(side).is_none_or(|row| selected.rows[side].binary_search(&row).is_ok());
            has(Side::Left) && has(Side::Right)
        };
        ResultRows::Listed(Rc::new(self.matches.rows(self.product.how()).filter(is_selected).collect()))
    }
}
