//! The table of all keys: its columns, what became of each key, and the order that puts faults first.

use std::sync::Arc;

use joinlens_core::{Column, JoinType, KeyTally, Side, same_name};

use super::KeyLine;
use crate::Scene;
use crate::joiner::Joined;

/// What a join does with one key.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum KeyFate {
    /// Some or all of its left rows find no match.
    Unmatched,
    /// Some or all of its left rows are in the result more than once.
    Multiplied,
    /// Only the right table has it, which is usual for a lookup table.
    Unused,
    Matched,
}

impl KeyFate {
    pub fn of(tally: KeyTally, how: JoinType) -> Self {
        if tally.key.rows[Side::Left] == 0 {
            Self::Unused
        } else if tally.multiplied(how, Side::Left) > 0 {
            Self::Multiplied
        } else if tally.unmatched[Side::Left] > 0 {
            Self::Unmatched
        } else {
            Self::Matched
        }
    }

    pub fn is_fault(self) -> bool {
        matches!(self, Self::Unmatched | Self::Multiplied)
    }
}

pub fn key_fate_words(tally: KeyTally, how: JoinType) -> &'static str {
    let left_rows = tally.key.rows[Side::Left];
    let unmatched = tally.unmatched[Side::Left];
    match KeyFate::of(tally, how) {
        _ if !tally.key.can_match => "NULL never matches",
        KeyFate::Unmatched if unmatched < left_rows => "some with no match",
        KeyFate::Unmatched => "no match",
        KeyFate::Multiplied if unmatched > 0 => "some multiplied, some with no match",
        KeyFate::Multiplied if tally.matched_many[Side::Left] < left_rows => "some multiplied",
        KeyFate::Multiplied => "multiplied",
        KeyFate::Unused => "only on the right",
        KeyFate::Matched => "matched",
    }
}

/// The parts of the key, and then its left rows, right rows, result rows and fate.
pub fn key_headings(scene: &Scene) -> Vec<String> {
    let join = scene.join();
    let keys = if join.uses_keys() { &join.on[..] } else { &[] };
    let mut headings: Vec<String> = keys.iter().map(|key| key.name(Side::Left).clone()).collect();
    let [left, right] = scene.sheets.each_ref().map(|sheet| &sheet.name);
    let names = if same_name(left, right) { ["the left", "the right"] } else { [left.as_str(), right.as_str()] };
    headings.extend(names.map(|name| format!("rows in {name}")));
    headings.extend(["result rows", "fate"].map(String::from));
    headings
}

pub(super) fn key_lines(paired: &Joined, ids: &[u32]) -> Vec<KeyLine> {
    let columns = paired.view.join().ledger().key_columns(ids);
    let line = |(at, &id): (usize, &u32)| KeyLine {
        count: paired.view.join().ledger().key(id),
        tally: paired.view.join().tally(id),
        values: columns.iter().map(|column| column.get(at).text()).collect(),
    };
    ids.iter().enumerate().map(line).collect()
}

/// Every key's number: faults, then unused keys, then the others. Within each, those with most rows come first.
pub(super) fn faults_first(paired: &Joined) -> Vec<u32> {
    const MOST_ROWS: u64 = 1 << 60;
    let how = paired.view.how();
    let rank = |id: u32| {
        let tally = paired.view.join().tally(id);
        let key = tally.key;
        let (class, rows) = match KeyFate::of(tally, how) {
            KeyFate::Unmatched => (2, tally.unmatched[Side::Left].into()),
            KeyFate::Multiplied => (2, tally.output(how)),
            KeyFate::Unused => (1, key.rows[Side::Right].into()),
            KeyFate::Matched => (0, key.rows[Side::Left].into()),
        };
        (class * MOST_ROWS + u64::min(rows, MOST_ROWS - 1)) as i64
    };
    Arc::new(Column::bigints((0..paired.view.join().ledger().keys().len() as u32).map(rank))).order(true)
}

/// The columns under [`key_headings`], for these keys.
#[cfg(feature = "full")]
pub(crate) fn key_table(paired: &Joined, ids: &[u32]) -> Vec<Column> {
    let how = paired.view.how();
    let keys = ids.iter().map(|&id| paired.view.join().tally(id));
    let mut columns = paired.view.join().ledger().key_columns(ids);
    columns.extend(Side::BOTH.map(|side| Column::bigints(keys.clone().map(|tally| tally.key.rows[side].into()))));
    columns.push(Column::bigints(keys.clone().map(|key| key.output(how) as i64)));
    columns.push(Column::strings(keys.map(|key| key_fate_words(key, how))));
    columns
}
