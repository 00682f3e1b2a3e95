//! Gathers what is on screen from a join.

use joinlens_core::{JoinType, Lineage, Side, Table, Value};

use super::{KeyLine, Outcome, Part, PictureRequest, ResultRow, Source, SourceRow, WINDOW_ROWS};
use crate::joiner::Joined;

pub const SHOWN_KEYS: usize = 100;

pub fn sizes(keyed: Option<&Joined>, shown: Option<&Joined>) -> Vec<Option<u64>> {
    let size = |how| match how {
        JoinType::Cross => {
            shown.map(|joined| Side::BOTH.map(|side| joined.view.join().table(side).rows() as u64).iter().product())
        }
        _ => Some(keyed?.view.join().ledger().rows(how)),
    };
    JoinType::ALL.map(size).into()
}

pub(super) fn part(joined: Option<&Joined>, side: Side, row: u32) -> Part {
    let Some(joined) = joined else { return Part::Unknown };
    let kept = joined.kept_as(side, row);
    kept.map_or(Part::Repeat, |row| Part::Keyed(joined.view.join().ledger().key_of(side, row)))
}

pub fn source(request: &PictureRequest, side: Side, file: Option<&Table>, part: impl Fn(u32) -> Part) -> Source {
    let offset = request.source_offsets[side];
    let texts =
        |(row, file): (u32, &Table)| (row, file.columns().iter().map(|texts| texts.get(row as usize).text()).collect());
    let rows = request.scene.sheets[side].rows_from(offset).zip(offset..offset.saturating_add(WINDOW_ROWS));
    let rows = rows.map(|(row, at)| SourceRow { file_cells: row.file_row.zip(file).map(texts), part: part(at) });
    Source { offset, rows: rows.collect(), misfits: Vec::new() }
}

pub fn outcome(request: &PictureRequest, joined: &Joined) -> Outcome {
    let view = &joined.view;
    let ledger = view.join().ledger();
    let texts = |values: Vec<Value<'_>>| values.into_iter().map(Value::text).collect();
    let result_row = |row: Lineage| {
        let [left, right] = Side::BOTH.map(|side| row.row(side).map(|at| joined.source_row(side, at)));
        let key = Side::BOTH.into_iter().find_map(|side| Some(ledger.key_of(side, row.row(side)?)))?;
        Some(ResultRow { lineage: Lineage { left, right }, key, cells: texts(view.values(row)) })
    };
    let keys = ledger.largest_keys(view.how(), SHOWN_KEYS).into_iter();
    Outcome {
        row_count: view.rows(),
        relationship: ledger.relationship(),
        sides: Side::BOTH.map(|side| ledger.side(side)),
        repeats: Side::BOTH.map(|side| request.scene.sheets[side].row_count() - view.join().table(side).rows() as u32),
        key_count: ledger.keys().len() as u32,
        keys: keys.map(|count| KeyLine { count, values: texts(ledger.key_values(count)) }).collect(),
        pairs: Vec::new(),
        columns: view.columns().to_vec(),
        offset: request.result_offset,
        rows: view.window(request.result_offset, WINDOW_ROWS as usize).into_iter().filter_map(result_row).collect(),
    }
}
