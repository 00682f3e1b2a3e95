//! Searches and sorts the rows of a table. Only the full engine does.

use std::rc::Rc;
use std::sync::Arc;

use joinlens_core::{Code, Column, Error, Origin, Result, Search, Side, grouped};
use joinlens_document::{Cell, Run, Sheet};

use super::gather::computed_sheet;
use super::keys::key_table;
use super::paired::{ResultRows, result_columns};
use super::{Arrangement, Sort};
use crate::Scene;
use crate::build::BuiltSheet;
use crate::joiner::Joined;

/// The most result rows that are sorted or searched, for which they must all be listed.
const MAX_LISTED_ROWS: u64 = 10_000_000;

pub fn source(
    scene: &Scene,
    side: Side,
    built: &BuiltSheet,
    mut rows: Vec<u32>,
    arrangement: &Arrangement,
) -> Vec<u32> {
    if let Some(search) = search_of(arrangement) {
        let found = match scene.is_computed(side) {
            true => found_in_sheet(&search, &computed_sheet("", &built.table), built),
            false => found_in_sheet(&search, &scene.sheets[side], built),
        };
        rows.retain(|&row| found[row as usize]);
    }
    match sort_of(arrangement, built.table.columns()) {
        Some((column, descending)) => sorted(&rows, column.take(&rows), descending),
        None => rows,
    }
}

/// It looks in the cells as they were written, which is how the table shows them.
fn found_in_sheet(search: &Search, sheet: &Sheet, built: &BuiltSheet) -> Vec<bool> {
    let file_column =
        |position: usize| built.file.as_ref()?.columns().get(sheet.columns[position].file_column? as usize);
    let mut in_file = vec![false; built.file.as_ref().map_or(0, |file| file.rows())];
    for column in (0..sheet.columns.len()).filter_map(file_column) {
        search.mark(column, &mut in_file);
    }

    let mut found = Vec::with_capacity(built.table.rows());
    for run in &sheet.rows {
        let row = run.row(0);
        let is_in_cell = |position: usize| match (row.cell(position), row.file_row.zip(file_column(position))) {
            (Cell::Text(text), _) => search.is_in(text),
            (Cell::FromFile {}, Some((at, column))) => {
                column.get(at as usize).text().is_some_and(|text| search.is_in(&text))
            }
            _ => false,
        };
        match *run {
            Run::File { file_row, count } => {
                found.extend(&in_file[file_row as usize..][..count as usize]);
            }
            _ => found.push((0..sheet.columns.len()).any(is_in_cell)),
        }
    }
    found
}

pub fn result(scene: &Scene, paired: &Joined, rows: ResultRows, arrangement: &Arrangement) -> Result<ResultRows> {
    if arrangement.is_plain() {
        return Ok(rows);
    }
    if rows.count() > MAX_LISTED_ROWS {
        let message = format!(
            "{} rows are too many to sort or search: the limit is {}. Select a key or a count first.",
            grouped(rows.count()),
            grouped(MAX_LISTED_ROWS)
        );
        return Err(Error::new(Code::LimitExceeded, message));
    }
    let view = &paired.view;
    let columns = result_columns(scene, paired);
    let mut rows = rows.window(0, rows.count() as usize);
    if let Some(search) = search_of(arrangement) {
        // Each source row is searched once, however many result rows it is in.
        let tables = Side::BOTH.map(|side| view.join().table(side));
        let mut in_sources = tables.map(|table| vec![false; table.rows()]);
        let mut in_merged_keys = vec![false; rows.len()];
        for column in &columns {
            match column.origin {
                Origin::Column(side, at) => search.mark(&tables[side].columns()[at as usize], &mut in_sources[side]),
                Origin::EitherKey(_) => search.mark(&view.gather(&rows, column), &mut in_merged_keys),
            }
        }
        let mut in_merged_keys = in_merged_keys.into_iter();
        rows.retain(|row| {
            let is_in = |side: Side| row.row(side).is_some_and(|at| in_sources[side][at as usize]);
            in_merged_keys.next() == Some(true) || is_in(Side::Left) || is_in(Side::Right)
        });
    }
    if let Some((column, descending)) = sort_of(arrangement, &columns) {
        rows = sorted(&rows, view.gather(&rows, column), descending);
    }
    Ok(ResultRows::Listed(Rc::new(rows)))
}

/// A search looks in the keys' values, and not in their counts.
pub fn keys(paired: &Joined, mut ids: Vec<u32>, arrangement: &Arrangement) -> Vec<u32> {
    if let Some(search) = search_of(arrangement) {
        let mut found = vec![false; ids.len()];
        for column in paired.view.join().ledger().key_columns(&ids) {
            search.mark(&column, &mut found);
        }
        ids = ids.into_iter().zip(found).filter(|&(_, is_found)| is_found).map(|(id, _)| id).collect();
    }
    if let Some(Sort { column, descending }) = arrangement.sort
        && let Some(cells) = key_table(paired, &ids).into_iter().nth(column as usize)
    {
        ids = sorted(&ids, cells, descending);
    }
    ids
}

fn search_of(arrangement: &Arrangement) -> Option<Search> {
    (!arrangement.search.is_empty()).then(|| Search::new(&arrangement.search))
}

/// The column to sort by, if the table still has it, and whether to descend.
fn sort_of<'a, T>(arrangement: &Arrangement, columns: &'a [T]) -> Option<(&'a T, bool)> {
    let Sort { column, descending } = arrangement.sort?;
    Some((columns.get(column as usize)?, descending))
}

/// `cells` has a value for each row.
fn sorted<T: Copy>(rows: &[T], cells: Column, descending: bool) -> Vec<T> {
    Arc::new(cells).order(descending).into_iter().map(|at| rows[at as usize]).collect()
}
