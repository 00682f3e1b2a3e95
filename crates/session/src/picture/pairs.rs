//! The picture of a join on any condition. No key groups its rows, so each left row stands for one.

use std::cmp::Reverse;

use joinlens_core::{Condition, Join, JoinType, JoinView, Lineage, Result, Side, Table, Value};
use joinlens_plan::Matches;

use super::gather::source;
use super::{KeyLine, Outcome, PAIRED_ROWS, Part, Picture, PictureRequest, ResultRow, SHOWN_KEYS, WINDOW_ROWS};
use crate::build::BuiltSheet;

/// Every row with every row. It has the columns of a join on any condition, and reads the same cells for a pair.
pub fn product([left, right]: [&Table; 2], how: JoinType) -> Result<JoinView> {
    Ok(Join::new(left, right, &Condition::Always)?.view(how))
}

pub fn picture(request: &PictureRequest, sides: &[BuiltSheet; 2], matches: &Matches) -> Result<Picture> {
    let how = request.scene.join().how;
    let tables = sides.each_ref().map(|side| &side.table);
    let product = product(tables, how)?;
    let result_row = |lineage: Lineage| {
        let key = Side::BOTH.into_iter().find_map(|side| Some(matches.key_of(side, lineage.row(side)?)))?;
        Some(ResultRow { lineage, key, cells: product.values(lineage).into_iter().map(Value::text).collect() })
    };
    let mut keys: Vec<_> = (0..tables[0].rows() as u32).map(|row| matches.key_of(Side::Left, row)).collect();
    joinlens_core::sort_by_key(&mut keys, |key| Reverse(key.output(how)));
    let line =
        |&count: &joinlens_core::KeyCount| KeyLine { count, values: vec![Some(format!("row {}", count.id + 1))] };
    let size =
        |how| if how == JoinType::Cross { product.join().ledger().rows(how) } else { matches.rows(how).count() as u64 };
    let first_rows =
        matches.pairs().iter().take_while(|pair| pair[0] < PAIRED_ROWS).filter(|pair| pair[1] < PAIRED_ROWS);
    let outcome = Outcome {
        row_count: size(how),
        relationship: matches.relationship(),
        sides: Side::BOTH.map(|side| matches.side(side)),
        removed: [0; 2],
        key_types: Vec::new(),
        key_count: keys.len() as u32,
        keys: keys.iter().take(SHOWN_KEYS).map(line).collect(),
        pairs: Some(first_rows.copied().collect()),
        columns: product.columns().to_vec(),
        offset: request.result_offset,
        rows: matches
            .rows(how)
            .skip(request.result_offset as usize)
            .take(WINDOW_ROWS as usize)
            .filter_map(result_row)
            .collect(),
    };
    Ok(Picture {
        sources: Side::BOTH
            .map(|side| source(request, side, &sides[side], |row| Part::Keyed(matches.key_of(side, row)))),
        suggestions: Vec::new(),
        sizes: JoinType::ALL.map(|how| (how, size(how))).into(),
        outcome: Ok(outcome),
    })
}
