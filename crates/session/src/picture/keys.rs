//! The table of all keys: its columns, what became of each key, and the order that puts faults first.

use std::sync::Arc;

use joinlens_core::{Column, JoinType, KeyCount, Side, same_name};

use super::KeyLine;
use super::paired::Paired;
use crate::Scene;

/// What a join does with one key.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum KeyFate {
    /// Its left rows find no match.
    Unmatched,
    /// Its left rows are in the result more than once.
    Multiplied,
    /// Only the right table has it, which is usual for a lookup table.
    Unused,
    Matched,
}

impl KeyFate {
    pub fn of(key: KeyCount, how: JoinType) -> Self {
        match key.matches(Side::Left) {
            _ if key.rows[Side::Left] == 0 => Self::Unused,
            0 => Self::Unmatched,
            matches if how.copies(Side::Left, matches) > 1 => Self::Multiplied,
            _ => Self::Matched,
        }
    }

    pub fn is_fault(self) -> bool {
        matches!(self, Self::Unmatched | Self::Multiplied)
    }
}

pub fn key_fate_words(key: KeyCount, how: JoinType) -> &'static str {
    match KeyFate::of(key, how) {
        _ if !key.can_match => "NULL never matches",
        KeyFate::Unmatched => "no match",
        KeyFate::Multiplied => "multiplied",
        KeyFate::Unused => "only on the right",
        KeyFate::Matched => "matched",
    }
}

/// The parts of the key, and then its left rows, right rows, result rows and fate.
pub fn key_headings(scene: &Scene) -> Vec<String> {
    let join = scene.join();
    let mut headings: Vec<String> = match scene.condition {
        Some(_) => vec!["left row".to_owned()],
        None if join.uses_keys() => join.on.iter().map(|key| key.name(Side::Left).clone()).collect(),
        None => Vec::new(),
    };
    let [left, right] = scene.sheets.each_ref().map(|sheet| &sheet.name);
    let names = if same_name(left, right) { ["the left", "the right"] } else { [left.as_str(), right.as_str()] };
    headings.extend(names.map(|name| format!("rows in {name}")));
    headings.extend(["result rows", "fate"].map(String::from));
    headings
}

pub(super) fn key_lines(paired: &dyn Paired, ids: &[u32]) -> Vec<KeyLine> {
    let columns = paired.key_columns(ids);
    let line = |(at, &id): (usize, &u32)| KeyLine {
        count: paired.key(id),
        values: columns.iter().map(|column| column.get(at).text()).collect(),
    };
    ids.iter().enumerate().map(line).collect()
}

/// Every key's number: faults, then unused keys, then the others. Within each, those with most rows come first.
pub(super) fn faults_first(paired: &dyn Paired) -> Vec<u32> {
    const MOST_ROWS: u64 = 1 << 60;
    let how = paired.view().how();
    let rank = |id: u32| {
        let key = paired.key(id);
        let (class, rows) = match KeyFate::of(key, how) {
            KeyFate::Unmatched => (2, key.rows[Side::Left].into()),
            KeyFate::Multiplied => (2, key.output(how)),
            KeyFate::Unused => (1, key.rows[Side::Right].into()),
            KeyFate::Matched => (0, key.rows[Side::Left].into()),
        };
        (class * MOST_ROWS + u64::min(rows, MOST_ROWS - 1)) as i64
    };
    Arc::new(Column::bigints((0..paired.key_count()).map(rank))).order(true)
}

/// The columns under [`key_headings`], for these keys.
#[cfg(feature = "full")]
pub(crate) fn key_table(paired: &dyn Paired, ids: &[u32]) -> Vec<Column> {
    let how = paired.view().how();
    let keys = ids.iter().map(|&id| paired.key(id));
    let mut columns = paired.key_columns(ids);
    columns.extend(Side::BOTH.map(|side| Column::bigints(keys.clone().map(|key| key.rows[side].into()))));
    columns.push(Column::bigints(keys.clone().map(|key| key.output(how) as i64)));
    columns.push(Column::strings(keys.map(|key| key_fate_words(key, how))));
    columns
}
