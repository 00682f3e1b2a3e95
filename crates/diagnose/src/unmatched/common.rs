//! What the rows with no match have in common. A sample picks the column, and all its rows are then counted.

use std::cmp::Reverse;

use hashbrown::HashMap;
use joinlens_core::{Column, Side, Value, grouped, sort_by_key};

use crate::columns::is_moment;
use crate::subject::{Subject, sampled};
use crate::words::spelt;

const MAX_COLUMNS: usize = 60;
const MAX_VALUES: usize = 3;
/// Fewer rows share a value by chance too often.
const FEWEST_ROWS: usize = 4;
/// A trait must be this much commoner among the unmatched rows than among the others, as a share of each.
const LEAST_CONTRAST: f64 = 0.5;

pub struct Shared {
    pub column: usize,
    pub sentence: String,
}

enum Trait {
    /// One of the values in these rows of the sample.
    OneOf(Vec<usize>),
    /// No earlier than the value in this row of the sample.
    From(usize),
    Until(usize),
}

/// A trait of a column, with the sample of unmatched rows that it refers to.
struct Candidate {
    column: usize,
    sample: Column,
    kind: Trait,
}

fn moment(value: Value<'_>) -> Option<i64> {
    match value {
        Value::Date(days) => Some(days.into()),
        Value::Timestamp(micros) => Some(micros),
        _ => None,
    }
}

impl Trait {
    fn holds(&self, sample: &Column, value: Value<'_>) -> bool {
        match self {
            Self::OneOf(rows) => rows.iter().any(|&row| sample.get(row) == value),
            Self::From(row) => moment(value) >= moment(sample.get(*row)),
            Self::Until(row) => value != Value::Null && moment(value) <= moment(sample.get(*row)),
        }
    }

    fn share(&self, sample: &Column, of: &Column) -> f64 {
        of.iter().filter(|&value| self.holds(sample, value)).count() as f64 / of.len() as f64
    }
}

/// The commonest values of the unmatched rows that are rare among the others, and for a time, its two ends.
fn traits(unmatched: &Column, matched: &Column) -> Vec<Trait> {
    let mut counts: HashMap<Option<String>, (usize, usize)> = HashMap::new();
    for (row, value) in unmatched.iter().enumerate() {
        counts.entry(value.text()).or_insert((0, row)).0 += 1;
    }
    let mut common: Vec<_> =
        counts.into_values().filter(|&(count, _)| count > 1 && 10 * count >= unmatched.len()).collect();
    sort_by_key(&mut common, |&(count, row)| (Reverse(count), row));
    let is_telling = |&row: &usize| {
        let own = Trait::OneOf(vec![row]);
        own.share(unmatched, unmatched) >= 2.0 * own.share(unmatched, matched)
    };
    let mut traits =
        vec![Trait::OneOf(common.iter().map(|&(_, row)| row).filter(is_telling).take(MAX_VALUES).collect())];
    if is_moment(unmatched) {
        let moments = || (0..unmatched.len()).filter_map(|row| Some((moment(unmatched.get(row))?, row)));
        traits.extend(moments().min().map(|(_, row)| Trait::From(row)));
        traits.extend(moments().max().map(|(_, row)| Trait::Until(row)));
    }
    traits
}

pub fn of_unmatched(subject: &Subject<'_>, side: Side) -> Option<Shared> {
    let mut by_key: Vec<u32> = subject.ledger.left_keys().map(|key| u32::from(key.matches(side) == 0)).collect();
    // For the keys that only the right table has.
    by_key.push(1);
    let is_unmatched = subject.ledger.spread(side, &by_key);
    let mut rows = [Vec::with_capacity(is_unmatched.len()), Vec::new()];
    for (row, &fate) in is_unmatched.iter().enumerate() {
        rows[fate as usize].push(row as u32);
    }
    let [matched, unmatched] = rows.map(|rows| sampled(&rows));
    if unmatched.len() < FEWEST_ROWS || matched.len() < FEWEST_ROWS {
        return None;
    }
    let mut best = None;
    let mut bar = LEAST_CONTRAST;
    let measures = subject.measures(side);
    for column in subject.others(side).into_iter().filter(|at| !measures.contains(at)).take(MAX_COLUMNS) {
        let [sample, others] = [&unmatched, &matched].map(|rows| subject.column(side, column).take(rows));
        for kind in traits(&sample, &others) {
            let contrast = kind.share(&sample, &sample) - kind.share(&sample, &others);
            if contrast > bar {
                bar = contrast;
                best = Some(Candidate { column, sample: sample.clone(), kind });
            }
        }
    }
    counted_whole(subject, side, &best?, &is_unmatched)
}

/// `None` if the sample misled.
fn counted_whole(subject: &Subject<'_>, side: Side, candidate: &Candidate, is_unmatched: &[u32]) -> Option<Shared> {
    let Candidate { column, sample, kind } = candidate;
    let mut holding = [0_u64; 2];
    subject.column(side, *column).scan(|row, value| {
        holding[is_unmatched[row] as usize] += u64::from(kind.holds(sample, value));
    });
    let [among_matched, among_unmatched] = holding;
    let counts = subject.ledger.side(side);
    let contrast = among_unmatched as f64 / counts.unmatched as f64
        - among_matched as f64 / (counts.rows - counts.unmatched) as f64;
    let value = |&row: &usize| spelt(sample.get(row));
    let values = match kind {
        Trait::OneOf(rows) => rows.iter().map(value).collect::<Vec<_>>().join(" or "),
        Trait::From(row) => format!("{} or later", value(row)),
        Trait::Until(row) => format!("{} or earlier", value(row)),
    };
    let how_many = if among_unmatched == counts.unmatched { "All".to_owned() } else { grouped(among_unmatched) };
    let sentence = format!("{how_many} of them have {} {values}.", subject.name(side, *column));
    (contrast >= LEAST_CONTRAST).then_some(Shared { column: *column, sentence })
}
