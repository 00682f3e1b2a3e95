//! The keys behind a count, for the JS API.

use std::sync::Arc;

use joinlens_core::{Code, Column, Error, KeyCount, Result, Side};
use serde::{Deserialize, Serialize};

use super::{JoinSpec, MAX_WINDOW_CELLS};
use crate::Session;
use crate::picture::lister::window;
use crate::report::Scalar;

#[derive(Debug, Clone, Deserialize)]
pub struct KeysRequest {
    pub spec: JoinSpec,
    pub side: SideName,
    pub fate: FateName,
    pub offset: u64,
    pub limit: u64,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SideName {
    Left,
    Right,
}

/// The counts of a side's report that have keys behind them.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FateName {
    Unmatched,
    Multiplied,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Keys {
    pub total: u64,
    pub keys: Vec<KeyRows>,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct KeyRows {
    pub key: Vec<Scalar>,
    pub left: u64,
    pub right: u64,
}

impl Session {
    /// By their rows of that fate, then by those on the other side, and then by first appearance.
    pub fn keys(&mut self, request: &KeysRequest) -> Result<Keys> {
        let side = match request.side {
            SideName::Left => Side::Left,
            SideName::Right => Side::Right,
        };
        let view = self.view(&request.spec)?;
        let ledger = view.join().ledger();
        let with_fate = |key: KeyCount| {
            let tally = view.join().tally(key.id);
            let rows = match request.fate {
                FateName::Unmatched => tally.unmatched[side],
                FateName::Multiplied => tally.multiplied(view.how(), side),
            };
            (rows > 0).then_some((key, rows))
        };
        let keys: Vec<(KeyCount, u32)> = ledger.keys().filter_map(with_fate).collect();
        let total = keys.len() as u64;
        let count = total.saturating_sub(request.offset).min(request.limit);
        let width = request.spec.on.as_ref().map_or(0, Vec::len) as u64 + 2;
        if count * width > MAX_WINDOW_CELLS {
            let message = "A window holds at most 10,000,000 values and counts. Ask for fewer keys at a time.";
            return Err(Error::new(Code::LimitExceeded, message));
        }

        let rank = |&(key, rows): &(KeyCount, u32)| i64::from(rows) << 32 | i64::from(key.rows[side.other()]);
        let order = Arc::new(Column::bigints(keys.iter().map(rank))).order(true);
        let line = |&at: &u32| {
            let (key, _) = keys[at as usize];
            let [left, right] = key.rows.map(u64::from);
            KeyRows { key: ledger.key_values(key).into_iter().map(Scalar::from).collect(), left, right }
        };
        Ok(Keys { total, keys: window(&order, request.offset, count as usize).iter().map(line).collect() })
    }
}
