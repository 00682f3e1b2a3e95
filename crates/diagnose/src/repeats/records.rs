use std::sync::Arc;

use joinlens_core::{Column, Grouping, KeyCount, Side, Value};

use crate::subject::Subject;

/// The cells from which the cause of repeats is worked out. Every count in a message is of the whole table.
const STUDIED_CELLS: usize = 400_000;

/// The different right rows of the keys that have several.
pub struct Records<'a> {
    subject: &'a Subject<'a>,
    /// Each row with its key's number, key by key.
    rows: Vec<(u32, u32)>,
}

impl<'a> Records<'a> {
    pub fn new(subject: &'a Subject<'a>, keys: &[KeyCount], is_copy: &[bool]) -> Self {
        let records = |&key: &KeyCount| {
            let rows = subject.ledger.right_matches(key).iter().filter(|&&row| !is_copy[row as usize]);
            rows.map(move |&row| (key.id, row))
        };
        let rows = keys.iter().flat_map(records);
        Self { subject, rows: rows.take(STUDIED_CELLS / subject.tables[1].columns().len()).collect() }
    }

    pub fn rows(&self) -> impl Iterator<Item = u32> {
        self.rows.iter().map(|&(_, row)| row)
    }

    fn groups(&self, columns: &[usize]) -> usize {
        let rows: Vec<u32> = self.rows().collect();
        let values = |&at: &usize| self.subject.column(Side::Right, at).take(&rows);
        let keys = Column::bigints(self.rows.iter().map(|&(key, _)| key.into()));
        Grouping::new(columns.iter().map(values).chain([keys]).map(Arc::new).collect(), self.rows.len())
            .first_rows
            .len()
    }

    /// Whether the records of some key differ in this column.
    pub fn differ_in(&self, column: usize) -> bool {
        self.groups(&[column]) > self.groups(&[])
    }

    /// Whether these columns tell all records of each key apart.
    pub fn are_told_apart_by(&self, columns: &[usize]) -> bool {
        self.groups(columns) == self.rows.len()
    }

    /// Whether every key has two records, with times in this column that are one hour apart.
    pub fn are_an_hour_apart(&self, at: usize) -> bool {
        const MICROS_PER_HOUR: u64 = 3_600_000_000;
        let time = |&(_, row): &(u32, u32)| match self.subject.column(Side::Right, at).get(row as usize) {
            Value::Timestamp(micros) => Some(micros),
            _ => None,
        };
        self.rows.chunk_by(|a, b| a.0 == b.0).all(|records| match records {
            [one, two] => time(one).zip(time(two)).is_some_and(|(one, two)| one.abs_diff(two) == MICROS_PER_HOUR),
            _ => false,
        })
    }

    /// A value that exactly one record of each key has in this column.
    pub fn marker(&self, at: usize) -> Option<Value<'a>> {
        let column = self.subject.column(Side::Right, at);
        let keys = || self.rows.chunk_by(|a, b| a.0 == b.0);
        let is_marker = |&value: &Value<'_>| {
            keys().all(|rows| rows.iter().filter(|(_, row)| column.get(*row as usize) == value).count() == 1)
        };
        let candidates: Vec<Value<'_>> =
            keys().next()?.iter().take(20).map(|&(_, row)| column.get(row as usize)).filter(is_marker).collect();
        let says_yes = |value: &Value<'_>| {
            "true y yes 1 current active latest primary main null 9999-12-31"
                .split(' ')
                .any(|word| word.eq_ignore_ascii_case(&value.to_string()))
        };
        candidates.into_iter().find(says_yes)
    }
}
