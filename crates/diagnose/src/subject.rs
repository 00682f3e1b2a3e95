//! What all checks ask of a join.

use std::ops::Deref;

use joinlens_core::{Column, Join, JoinType, KeyCount, Ledger, Side, Value};

use crate::Setup;
use crate::finding::Evidence;
use crate::words::{first_few, spelt};

const SHOWN_ROWS: usize = 12;
const SHOWN_COLUMNS: usize = 12;

pub struct Subject<'a> {
    setup: Setup<'a>,
    pub ledger: &'a Ledger,
    pub how: JoinType,
}

impl<'a> Deref for Subject<'a> {
    type Target = Setup<'a>;

    fn deref(&self) -> &Setup<'a> {
        &self.setup
    }
}

impl Setup<'_> {
    /// The positions of one side's key columns.
    pub(crate) fn keys(&self, side: Side) -> Vec<usize> {
        self.join.on.iter().filter_map(|key| self.tables[side].resolve(key.name(side)).ok()).collect()
    }

    pub(crate) fn key_names(&self, side: Side) -> Vec<String> {
        self.join.on.iter().map(|key| key.name(side).clone()).collect()
    }

    /// The positions of one side's other columns.
    pub(crate) fn others(&self, side: Side) -> Vec<usize> {
        let keys = self.keys(side);
        (0..self.tables[side].columns().len()).filter(|at| !keys.contains(at)).collect()
    }

    pub(crate) fn column(&self, side: Side, at: usize) -> &Column {
        &self.tables[side].columns()[at]
    }

    pub(crate) fn name(&self, side: Side, at: usize) -> &String {
        &self.tables[side].names()[at]
    }

    /// The first of these rows, with the keys and the marked columns before any other is left out.
    pub(crate) fn evidence(&self, side: Side, rows: impl IntoIterator<Item = u32>, marked: &[usize]) -> Evidence {
        let mut shown = Vec::new();
        for at in self.keys(side).into_iter().chain(marked.iter().copied()).chain(self.others(side)) {
            shown.extend(Some(at).filter(|at| shown.len() < SHOWN_COLUMNS && !shown.contains(at)));
        }
        joinlens_core::sort_by_key(&mut shown, Clone::clone);
        let cell = |at: usize, row: u32| {
            self.column(side, at).get(row as usize).text().map(|text| text.chars().take(300).collect())
        };
        Evidence {
            columns: shown.iter().map(|&at| (self.name(side, at).clone(), marked.contains(&at))).collect(),
            rows: rows
                .into_iter()
                .take(SHOWN_ROWS)
                .map(|row| shown.iter().map(|&at| cell(at, row)).collect())
                .collect(),
        }
    }
}

impl<'a> Subject<'a> {
    pub fn new(setup: Setup<'a>, join: &'a Join) -> Self {
        Self { setup, ledger: join.ledger(), how: setup.join.how }
    }

    pub fn is_product(&self) -> bool {
        let rows = self.tables.map(|table| table.rows() as u128);
        self.how.pairs_rows() && crate::rules::is_product(rows, self.ledger.rows(JoinType::Inner).into())
    }

    /// Two tables with the same columns, of which one refers to the other: a hierarchy.
    pub fn is_hierarchy(&self) -> bool {
        self.tables[0].names() == self.tables[1].names() && self.keys(Side::Left) != self.keys(Side::Right)
    }

    pub fn matched_keys(&self) -> impl Iterator<Item = KeyCount> {
        self.ledger.keys().filter(|key| key.output(JoinType::Inner) > 0)
    }

    pub fn rows_where(&self, side: Side, test: impl Fn(KeyCount) -> bool) -> impl Iterator<Item = u32> {
        (0..self.tables[side].rows() as u32).filter(move |&row| test(self.ledger.key_of(side, row)))
    }

    /// Both sides' rows with these keys.
    pub fn key_evidence(&self, test: impl Fn(KeyCount) -> bool) -> [Evidence; 2] {
        Side::BOTH.map(|side| self.evidence(side, self.rows_where(side, &test), &self.keys(side)))
    }

    pub fn key_text(&self, key: KeyCount) -> String {
        let parts: Vec<String> = self.ledger.key_values(key).into_iter().map(spelt).collect();
        if parts.len() == 1 { parts.concat() } else { format!("({})", parts.join(", ")) }
    }

    /// The first of these keys by name, and how many more there are.
    pub fn keys_text(&self, keys: &[KeyCount]) -> String {
        first_few(keys.iter().map(|&key| self.key_text(key)))
    }

    /// The value of a key of one column.
    pub fn single(&self, key: KeyCount) -> Option<Value<'_>> {
        <[Value<'_>; 1]>::try_from(self.ledger.key_values(key)).ok().map(|[only]| only)
    }
}
