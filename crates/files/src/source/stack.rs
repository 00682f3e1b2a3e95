//! Puts the parts that came as text one below the other. Types are decided afterwards, from whole columns.

use std::sync::Arc;

use joinlens_core::{Column, DataType, Result, Table, counted};

use super::{names, partitions};
use crate::cell::as_texts;
use crate::columns::{Columns, FileColumn};
use crate::csv::Cells;
use crate::{
    Conversion, ImportOptions, ImportReport, Imported, MAX_CELLS, MAX_COLUMNS, Offer, too_many_cells, too_many_columns,
    typing,
};

/// Of the notes or offers that are about one part each.
const MOST_MESSAGES: usize = 8;

pub fn stacked(paths: &[String], mut parts: Vec<Cells>, given: &ImportOptions) -> Result<Imported> {
    let partitions = partitions::of(paths)?;
    let declares_types = parts.iter().all(|part| part.conversion.types.is_some());
    let part_names: Vec<_> = parts.iter().map(|part| part.columns.names()).collect();
    let merged = names::merge(paths, &part_names, declares_types)?;
    let rows: Vec<usize> = parts.iter().map(|part| part.columns.rows()).collect();
    let width = merged.names.len() + partitions.len();
    if width > MAX_COLUMNS {
        return Err(too_many_columns());
    }
    if rows.iter().sum::<usize>().saturating_mul(width) > MAX_CELLS {
        return Err(too_many_cells());
    }

    let mut columns = Vec::new();
    let mut declared = Vec::new();
    for (position, name) in merged.names.into_iter().enumerate() {
        let mut pieces = Vec::new();
        let mut types = Vec::new();
        for ((part, own), &rows) in parts.iter_mut().zip(&merged.positions).zip(&rows) {
            let Some(column) = own[position].map(|at| &mut part.columns.0[at]) else {
                pieces.push(Piece::Nulls(rows));
                continue;
            };
            let cells = std::mem::replace(&mut column.cells, Column::new(DataType::Void));
            if (0..rows).all(|row| cells.is_null(row)) {
                pieces.push(Piece::Nulls(rows));
            } else {
                types.push(part.conversion.declared_type(column.position, &part.report.options));
                pieces.push(Piece::Cells(cells));
            }
        }
        declared.push(shared_type(&types));
        columns.push(FileColumn { position, heading: Some(name), cells: joined(pieces) });
    }

    let mut conversion = Conversion::default();
    if declares_types {
        conversion.types = Some(declared);
    } else if parts.iter().all(|part| part.conversion.has_typed_cells()) {
        let line = |declared: &Option<DataType>| if *declared == Some(DataType::String) { u32::MAX } else { 0 };
        conversion.last_text_lines = Some(declared.iter().map(line).collect());
    }
    let mut report = report(paths, &parts, given);
    report.notes.extend(merged.notes);
    with_partitions(typing::typed(Columns(columns), &conversion, report)?, partitions, &rows)
}

/// One part's share of a column.
enum Piece {
    Nulls(usize),
    Cells(Column),
}

fn joined(pieces: Vec<Piece>) -> Column {
    let mut rows = 0;
    let mut text_bytes = 0;
    let mut types = Vec::new();
    for piece in &pieces {
        match piece {
            Piece::Nulls(count) => rows += count,
            Piece::Cells(cells) => {
                rows += cells.len();
                text_bytes += cells.text_parts().map_or(0, |(text, _)| text.len());
                types.push(cells.data_type());
            }
        }
    }
    let is_text = types.is_empty() || types.contains(&DataType::String);
    let mut column = Column::new(if is_text { DataType::String } else { DataType::BigInt });
    column.reserve(rows);
    column.reserve_text(text_bytes);
    for piece in pieces {
        let cells = match piece {
            Piece::Nulls(count) => Column::nulls(column.data_type(), count),
            Piece::Cells(cells) if cells.data_type() != column.data_type() => as_texts(&cells),
            Piece::Cells(cells) => cells,
        };
        column.extend_from(&cells, 0..cells.len());
    }
    column
}

/// Where the parts declare different types, the cells decide, unless some are text.
fn shared_type(types: &[Option<DataType>]) -> Option<DataType> {
    if types.contains(&Some(DataType::String)) {
        return Some(DataType::String);
    }
    let (first, others) = types.split_first()?;
    first.filter(|_| others.iter().all(|other| other == first))
}

fn with_partitions(mut file: Imported, partitions: Vec<partitions::Partition>, rows: &[usize]) -> Result<Imported> {
    if partitions.is_empty() {
        return Ok(file);
    }
    let part_of_row: Vec<u32> = (0..).zip(rows).flat_map(|(part, &rows)| std::iter::repeat_n(part, rows)).collect();
    let mut names = file.texts.names().to_vec();
    let typed = file.types.into_iter().zip(file.values);
    let mut columns: Vec<_> = file.texts.columns().iter().cloned().zip(typed).collect();
    for partition in partitions {
        let cells = Arc::new(partition.values.take(&part_of_row));
        partitions::place(&mut names, &mut columns, &partition.name, (cells, (partition.values.data_type(), None)));
        file.report.notes.extend(partition.note);
    }
    let (cells, (types, values)): (Vec<_>, _) = columns.into_iter().unzip();
    Ok(Imported { texts: Table::new(names.into_iter().zip(cells))?, types, values, report: file.report })
}

fn report(paths: &[String], parts: &[Cells], given: &ImportOptions) -> ImportReport {
    let first = &parts[0].report;
    // The options are given to every part when the folder is read again, so only what all share can be filled in.
    let mut options = first.options.clone();
    for own in parts.iter().map(|part| &part.report.options) {
        if (own.header, own.header_line) != (first.options.header, first.options.header_line) {
            options.header = given.header;
            options.header_line = given.header_line;
        }
        if own.encoding != first.options.encoding {
            options.encoding.clone_from(&given.encoding);
        }
        if own.sheet != first.options.sheet {
            options.sheet.clone_from(&given.sheet);
        }
        if own.delimiter != first.options.delimiter {
            options.delimiter = given.delimiter;
        }
    }
    let own_notes: Vec<_> = parts.iter().map(|part| &part.report.notes[..]).collect();
    let own_offers: Vec<_> = parts.iter().map(|part| &part.report.offers[..]).collect();
    let (mut notes, more_notes) = messages(paths, &own_notes, |note| note);
    let (offers, more_offers) = messages(paths, &own_offers, |offer: &mut Offer| &mut offer.message);
    if more_notes + more_offers > 0 {
        notes.push(format!("The other files have {} like these.", counted(more_notes + more_offers, "more note")));
    }
    ImportReport { options, sheets: first.sheets.clone(), notes, offers, ..ImportReport::default() }
}

/// What is said of every part, once; then the first of the rest, each with its part's path; and how many are left out.
fn messages<T: Clone + PartialEq>(
    paths: &[String],
    parts: &[&[T]],
    text: fn(&mut T) -> &mut String,
) -> (Vec<T>, usize) {
    let is_shared = |item: &&T| parts.iter().all(|part| part.contains(item));
    let shared: Vec<T> = parts[0].iter().filter(is_shared).cloned().collect();
    let mut own = Vec::new();
    for (path, part) in paths.iter().zip(parts) {
        for mut item in part.iter().filter(|item| !shared.contains(item)).cloned() {
            text(&mut item).insert_str(0, &format!("{path}: "));
            own.push(item);
        }
    }
    let left_out = own.len().saturating_sub(MOST_MESSAGES);
    own.truncate(MOST_MESSAGES);
    ([shared, own].concat(), left_out)
}
