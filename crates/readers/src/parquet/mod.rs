mod cells;
mod zstd;

use std::sync::Arc;

use bytes::Bytes;
use cells::{Cells, Meaning};
use joinlens_core::{Error, Result};
use joinlens_files::{Conversion, MAX_CELLS, MAX_COLUMNS, too_many_cells, too_many_columns, write_exact_field};
use parquet::basic::Compression;
use parquet::column::page::PageReader;
use parquet::errors::ParquetError;
use parquet::file::metadata::{ColumnChunkMetaData, ParquetMetaDataReader};
use parquet::file::serialized_reader::SerializedPageReader;

use crate::{check_unpacked, damaged, refusal};

const BATCH_ROWS: usize = 1024;

fn unreadable(error: ParquetError) -> Error {
    damaged("Parquet file", error)
}

pub fn convert(bytes: Vec<u8>) -> Result<(String, Conversion)> {
    let file = Arc::new(Bytes::from(bytes));
    let metadata = ParquetMetaDataReader::new().parse_and_finish(&*file).map_err(unreadable)?;
    let mut columns = Vec::new();
    let mut skipped = Vec::new();
    for (at, column) in metadata.file_metadata().schema_descr().columns().iter().enumerate() {
        match &column.path().parts() {
            [name] if column.max_rep_level() == 0 => columns.push((at, name, Meaning::of(column))),
            path => skipped.extend(path.first().filter(|name| skipped.last() != Some(*name)).cloned()),
        }
    }
    let groups = metadata.row_groups();
    let total = |size: &dyn Fn(usize) -> i64| {
        (0..groups.len()).fold(0_u64, |total, at| total.saturating_add(size(at).unsigned_abs()))
    };
    check_unpacked(total(&|at| groups[at].total_byte_size()))?;
    match columns.len() {
        0 => return Err(refusal("The Parquet file has only nested columns, which JoinLens does not read.")),
        width if width > MAX_COLUMNS => return Err(too_many_columns()),
        width if total(&|at| groups[at].num_rows()).saturating_mul(width as u64) > MAX_CELLS as u64 => {
            return Err(too_many_cells());
        }
        _ => {}
    }

    // Every field ends in a comma, so that a row of one NULL is no blank line.
    let mut text = String::new();
    for (_, name, _) in &columns {
        write_exact_field(&mut text, name);
        text.push(',');
    }
    text.push('\n');
    for group in groups {
        let rows = group.num_rows().unsigned_abs() as usize;
        let open = |&(at, _, meaning): &(usize, _, Meaning)| {
            Ok(Cells::new(group.column(at).column_descr_ptr(), pages(&file, group.column(at), rows)?, meaning))
        };
        let mut readers = columns.iter().map(open).collect::<Result<Vec<_>>>()?;
        for start in (0..rows).step_by(BATCH_ROWS) {
            let count = BATCH_ROWS.min(rows - start);
            let batches = readers.iter_mut().map(|reader| reader.read(count)).collect::<Result<Vec<_>>>()?;
            for row in 0..count {
                for cells in &batches {
                    cells[row].iter().for_each(|cell| write_exact_field(&mut text, cell));
                    text.push(',');
                }
                text.push('\n');
                check_unpacked(text.len() as u64)?;
            }
        }
    }
    let notes = (!skipped.is_empty())
        .then(|| format!("Nested columns are skipped: {}.", skipped.join(", ")))
        .into_iter()
        .collect();
    Ok((
        text,
        Conversion {
            types: Some(columns.iter().map(|(.., meaning)| meaning.data_type()).collect()),
            notes,
            ..Conversion::default()
        },
    ))
}

fn pages(file: &Arc<Bytes>, chunk: &ColumnChunkMetaData, rows: usize) -> Result<Box<dyn PageReader>> {
    let open =
        |chunk: &ColumnChunkMetaData| SerializedPageReader::new(file.clone(), chunk, rows, None).map_err(unreadable);
    match chunk.compression() {
        Compression::UNCOMPRESSED | Compression::SNAPPY | Compression::GZIP(_) => Ok(Box::new(open(chunk)?)),
        Compression::ZSTD(_) => {
            let raw =
                chunk.clone().into_builder().set_compression(Compression::UNCOMPRESSED).build().map_err(unreadable)?;
            Ok(Box::new(zstd::Pages { raw: open(&raw)?, most_bytes: chunk.uncompressed_size().unsigned_abs() }))
        }
        _ => Err(refusal(format!(
            "The Parquet file is compressed with {:?}. JoinLens reads Snappy, gzip and zstd.",
            chunk.compression_codec()
        ))),
    }
}
