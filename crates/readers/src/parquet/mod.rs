//! Parquet, decoded a page at a time into typed columns. Opening a file reads only its footer.
//!
//! The `parquet` crate reads the footer and the page headers, and unpacks most codecs. The encodings that nearly all
//! pages use are decoded here, since that spares an allocation for each text and a conversion for each repeated value.
//!
//! ```text
//! ranges.rs ─▶ chunk.rs ─▶ page.rs ─────────▶ plain.rs ─▶ Column
//! bytes        one page    NULLs, dictionary  values, by their meaning.rs
//! ```

mod calendar;
mod chunk;
mod hybrid;
mod meaning;
mod page;
mod plain;
mod ranges;
mod transcode;

use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;

use calendar::Calendar;
use chunk::Chunk;
use joinlens_core::{Column, Error, Page, Result, Value};
use joinlens_files::{ImportOptions, MAX_COLUMNS, Schema, too_many_columns};
use meaning::Meaning;
use parquet::file::metadata::{
    ParquetMetaData, ParquetMetaDataOptions, ParquetMetaDataReader, ParquetStatisticsPolicy,
};
use parquet::schema::types::ColumnDescPtr;
use ranges::Ranges;

use crate::{Stored, damaged, refusal};

/// Enough for each column of a wide table to be read in step with the others.
const KEPT_DICTIONARIES: usize = 32;

fn unreadable(cause: impl std::fmt::Display) -> Error {
    damaged("Parquet file", cause)
}

/// A CSV file may start with the same four letters, but no control character follows them there.
pub fn is_parquet(head: &[u8]) -> bool {
    let is_control = |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    head.strip_prefix(b"PAR1").is_some_and(|rest| rest.is_empty() || rest.iter().any(is_control))
}

pub struct ParquetFile {
    ranges: Arc<Ranges>,
    /// Each row group's first row, and then the number of rows.
    starts: Vec<usize>,
    leaves: Vec<Leaf>,
    /// By leaf and row group, the newest first.
    dictionaries: VecDeque<([usize; 2], Rc<Column>)>,
}

/// A column that is not nested.
struct Leaf {
    descriptor: ColumnDescPtr,
    meaning: Meaning,
    /// One for each row group.
    chunks: Vec<Chunk>,
}

impl ParquetFile {
    pub fn open(stored: Stored, options: &ImportOptions) -> Result<(Self, Schema)> {
        let ranges = Arc::new(Ranges::new(stored));
        let metadata = footer(&ranges).map_err(|error| ranges.explain(error))?;
        let calendar = if options.is_first_edition() { Calendar::default() } else { Calendar::of(&metadata) };
        let mut leaves = Vec::new();
        let mut nested: Vec<&str> = Vec::new();
        for (at, descriptor) in metadata.file_metadata().schema_descr().columns().iter().enumerate() {
            match descriptor.path().parts() {
                [_] if descriptor.max_rep_level() == 0 => leaves.push(Leaf {
                    descriptor: descriptor.clone(),
                    meaning: Meaning::of(descriptor, &calendar, options.is_first_edition()),
                    chunks: metadata.row_groups().iter().map(|group| Chunk::new(group.column(at))).collect(),
                }),
                path => nested.extend(path.first().map(String::as_str)),
            }
        }
        match leaves.len() {
            0 => return Err(refusal("The Parquet file has only nested columns, which JoinLens does not read.")),
            width if width > MAX_COLUMNS => return Err(too_many_columns()),
            _ => {}
        }
        let mut file = Self { ranges, starts: group_starts(&metadata)?, leaves, dictionaries: VecDeque::new() };
        file.settle_nanoseconds(calendar.is_sparks)?;

        let mut notes = file.calendar_notes(&calendar)?;
        nested.dedup();
        if !nested.is_empty() {
            notes.push(format!("Nested columns are skipped: {}.", nested.join(", ")));
        }
        let column = |leaf: &Leaf| (leaf.descriptor.name().to_owned(), leaf.meaning.data_type());
        let schema = Schema { columns: file.leaves.iter().map(column).collect(), rows: file.rows(), notes };
        file.release();
        Ok((file, schema))
    }

    fn rows(&self) -> usize {
        self.starts[self.starts.len() - 1]
    }

    /// The page of a column that holds this row.
    pub fn page(&mut self, column: usize, row: usize) -> Result<Page> {
        if column >= self.leaves.len() || row >= self.rows() {
            return Err(unreadable("it has no such cell"));
        }
        let group = self.starts.partition_point(|&start| start <= row) - 1;
        let start = self.starts[group];
        let Leaf { descriptor, meaning, chunks } = &mut self.leaves[column];
        let chunk = &mut chunks[group];
        let (first, stored) = chunk.data_page(&self.ranges, descriptor, row - start)?;
        if stored.num_values() as usize > self.starts[group + 1] - start - first {
            return Err(unreadable("a page has more rows than its group"));
        }
        let dictionary = || {
            if let Some((_, known)) = self.dictionaries.iter().find(|(place, _)| *place == [column, group]) {
                return Ok(known.clone());
            }
            let stored = chunk.dictionary_page(&self.ranges, descriptor)?;
            let values = Rc::new(plain::decode(stored.buffer(), stored.num_values() as usize, descriptor, *meaning)?);
            self.dictionaries.retain(|([own, _], _)| *own != column);
            self.dictionaries.truncate(KEPT_DICTIONARIES - 1);
            self.dictionaries.push_front(([column, group], values.clone()));
            Ok(values)
        };
        Ok(Page { first: start + first, values: Arc::new(page::decode(&stored, descriptor, *meaning, dictionary)?) })
    }

    /// Frees what is only kept to make the next page quicker.
    pub fn release(&mut self) {
        self.ranges.release();
        self.dictionaries.clear();
    }

    /// Nanoseconds are a timestamp only if none is finer than a microsecond, which takes a look at them all.
    fn settle_nanoseconds(&mut self, is_sparks: bool) -> Result<()> {
        for column in 0..self.leaves.len() {
            let meaning = self.leaves[column].meaning;
            // Spark has no finer times to write.
            if matches!(meaning, Meaning::Instant { unit: 1, .. }) && !is_sparks {
                let is_finer = self.any(column, Meaning::Nanoseconds, |value| value != Value::Int(0))?;
                self.leaves[column].meaning = if is_finer { Meaning::FineInstant } else { meaning };
            }
        }
        Ok(())
    }

    fn calendar_notes(&mut self, calendar: &Calendar) -> Result<Vec<String>> {
        let Some(zone) = &calendar.zone else { return Ok(Vec::new()) };
        let mut notes = Vec::new();
        for column in 0..self.leaves.len() {
            let meaning = self.leaves[column].meaning;
            if matches!(meaning, Meaning::Instant { is_julian: true, .. })
                && self.any(column, meaning, calendar::is_before_time_zones)?
            {
                notes.push(format!(
                    "`{}` has times before 1900 that Spark wrote in its legacy calendar and the time zone {zone}. \
                     Spark shifts those to the zone’s local mean time, and JoinLens does not, so they differ from Spark’s.",
                    self.leaves[column].descriptor.name()
                ));
            }
        }
        Ok(notes)
    }

    /// Whether any value of a column that is not NULL passes the test, when it is read with this meaning.
    fn any(&mut self, column: usize, meaning: Meaning, test: impl Fn(Value<'_>) -> bool) -> Result<bool> {
        let own = std::mem::replace(&mut self.leaves[column].meaning, meaning);
        let mut row = 0;
        let mut is_found = false;
        while row < self.rows() && !is_found {
            let page = self.page(column, row)?;
            is_found = page.values.iter().any(|value| value != Value::Null && test(value));
            row += page.values.len();
        }
        self.leaves[column].meaning = own;
        self.dictionaries.clear();
        Ok(is_found)
    }
}

fn footer(ranges: &Ranges) -> parquet::errors::Result<ParquetMetaData> {
    let options = ParquetMetaDataOptions::new()
        .with_column_stats_policy(ParquetStatisticsPolicy::SkipAll)
        .with_encoding_stats_policy(ParquetStatisticsPolicy::SkipAll)
        .with_size_stats_policy(ParquetStatisticsPolicy::SkipAll);
    ParquetMetaDataReader::new().with_metadata_options(Some(options)).parse_and_finish(ranges)
}

fn group_starts(metadata: &ParquetMetaData) -> Result<Vec<usize>> {
    let mut starts = vec![0];
    let mut rows = 0_u64;
    for group in metadata.row_groups() {
        rows += u64::try_from(group.num_rows()).map_err(|_| unreadable("a row group has a negative size"))?;
        starts.push(joinlens_files::check_rows(rows)?);
    }
    Ok(starts)
}
