//! Guesses a join's key from the values, helped by the names.
//!
//! A key is a **reference**: most values of a column in one table, the source, are found in a column of the other, the
//! target, and each in about one row there. A sample of the source is looked up in all of the target. Where no one
//! column is that unique, columns of the same name are added until they are together.

mod connect;
mod names;
mod overlap;
mod sample;
mod time;

use std::cmp::Reverse;

pub use connect::{Connection, connect_tables};
use names::{Kinship, Meaning};
use overlap::{Found, Overlap};
use sample::{Sample, SampledColumn};
pub use time::suggest_time;

use crate::{Side, Table, common_type, sort_by_key};

/// In a longer table, only a column whose name fits is searched.
const MAX_BLIND_ROWS: usize = 2_000_000;
/// Of the pairs of namesakes, so many are tried as parts of one key.
const MAX_PARTS: usize = 8;
/// Tables this short were typed to show one join, so their ids are meant to match.
const TYPED_ROWS: usize = 12;
/// A lookup with a few repeated rows still counts as unique.
const NEARLY_UNIQUE: f32 = 1.1;
/// A key that scores less than this share of the best one is not worth a mention.
const WORTH_A_MENTION: f32 = 0.6;

/// Columns that look like a join key.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct KeySuggestion {
    /// Pairs of a left and a right column's name.
    pub on: Vec<[String; 2]>,
    /// The side whose rows refer to the other's.
    pub source: Side,
    /// Higher is likelier.
    pub score: f32,
}

/// The likely keys, best first. A name alone is never enough, so there may be none.
///
/// ```
/// use joinlens_core::{Column, Table, suggest_keys};
///
/// let orders = Table::new([("id", Column::bigints([1, 2, 3])), ("customer_id", Column::bigints([2, 1, 2]))])?;
/// let customers = Table::new([("id", Column::bigints([1, 2]))])?;
/// assert_eq!(suggest_keys([("orders", &orders), ("customers", &customers)], 1)[0].on, [["customer_id", "id"]]);
/// # Ok::<(), joinlens_core::Error>(())
/// ```
pub fn suggest_keys(tables: [(&str, &Table); 2], limit: usize) -> Vec<KeySuggestion> {
    let [left, right] = Side::BOTH.map(|side| Sample::new(tables[side], &[tables[side.other()].1]));
    let mut suggestions = between([&left, &right]);
    suggestions.truncate(limit);
    suggestions
}

fn between(samples: [&Sample<'_>; 2]) -> Vec<KeySuggestion> {
    let mut all: Vec<KeySuggestion> = Vec::new();
    let mut ranks = Vec::new();
    let longer = if samples[Side::Left].rows >= samples[Side::Right].rows { Side::Left } else { Side::Right };
    for source in [longer, longer.other()] {
        // A very long table that refers to the other is not also searched.
        if !all.is_empty() && samples[longer].rows > MAX_BLIND_ROWS {
            break;
        }
        for Reference { pairs, score, containment } in references(samples[source], samples[source.other()]) {
            let names = |pair: &Pair<'_>| match source {
                Side::Left => [pair.source.name.to_owned(), pair.target.name.to_owned()],
                Side::Right => [pair.target.name.to_owned(), pair.source.name.to_owned()],
            };
            let on: Vec<[String; 2]> = pairs.iter().map(names).collect();
            // Where each side's values are found in the other, the one that repeats them refers. Failing that it is
            // the one that is found more wholly, or else the longer.
            let rank = (pairs[0].source.uniqueness() < 0.9, (4.0 * containment) as u8, samples[source].rows);
            match all.iter().position(|known| known.on == on) {
                Some(at) => {
                    all[at].score = all[at].score.max(score);
                    if rank > ranks[at] {
                        all[at].source = source;
                    }
                }
                None => {
                    all.push(KeySuggestion { on, source, score });
                    ranks.push(rank);
                }
            }
        }
    }
    // Scores are positive, and the bits of such floats sort as they do.
    sort_by_key(&mut all, |key| Reverse(key.score.to_bits()));
    let mut best: Vec<KeySuggestion> = Vec::new();
    for key in all {
        let is_part_of = |better: &KeySuggestion| key.on.iter().all(|pair| better.on.contains(pair));
        let is_far_behind = best.first().is_some_and(|first| key.score < WORTH_A_MENTION * first.score);
        if !is_far_behind && !best.iter().any(is_part_of) {
            best.push(key);
        }
    }
    best
}

#[derive(Clone, Copy)]
struct Pair<'a> {
    source: &'a SampledColumn<'a>,
    target: &'a SampledColumn<'a>,
    kinship: Kinship,
}

struct Reference<'a> {
    pairs: Vec<Pair<'a>>,
    score: f32,
    containment: f32,
}

fn references<'a>(source: &'a Sample<'a>, target: &'a Sample<'a>) -> Vec<Reference<'a>> {
    let mut references = Vec::new();
    let mut namesakes = Vec::new();
    for column in &target.columns {
        let pair = |own: &'a SampledColumn<'a>| {
            common_type(own.column.data_type(), column.column.data_type())?;
            Some(Pair { source: own, target: column, kinship: own.words.kinship(&column.words) })
        };
        let pairs: Vec<Pair<'_>> = source.columns.iter().filter_map(pair).collect();
        namesakes.extend(pairs.iter().filter(|pair| pair.kinship == Kinship::Related));
        let promising: Vec<Pair<'_>> = pairs.into_iter().filter(Pair::is_promising).collect();
        let sources: Vec<_> = promising.iter().map(|pair| &pair.source.fingerprints[..]).collect();
        for (pair, overlap) in promising.iter().zip(overlap::of_each(&sources, column.column)) {
            if pair.is_likely(&overlap) {
                references.push(Reference {
                    pairs: vec![*pair],
                    score: pair.score(&overlap),
                    containment: overlap.containment,
                });
            }
        }
    }
    references.extend(composite(namesakes));
    references
}

impl Pair<'_> {
    /// Whether it is worth reading the whole target column.
    fn is_promising(&self) -> bool {
        let Self { source, target, kinship } = self;
        match kinship {
            Kinship::Related => target.words.meaning == Meaning::Id || target.uniqueness() > 0.05,
            Kinship::Unknown | Kinship::Different => {
                source.kind == target.kind && target.uniqueness() > 0.6 && target.column.len() <= MAX_BLIND_ROWS
            }
        }
    }

    fn is_likely(&self, overlap: &Overlap) -> bool {
        let Self { source, target, kinship } = self;
        let Overlap { containment, values, fan_out } = *overlap;
        let is_selective = fan_out <= 1.0 || 2.0 * fan_out <= target.column.len() as f32;
        match (kinship, target.words.meaning) {
            (_, Meaning::Period) => false,
            (Kinship::Related, Meaning::Id) => containment > 0.05,
            (Kinship::Related, Meaning::Label) => containment >= 0.8 && values > 1 && fan_out <= NEARLY_UNIQUE,
            (Kinship::Related, _) => containment >= 0.3 && fan_out <= 10.0 && is_selective,
            _ if values < 2 || fan_out > 1.5 || containment < 0.6 || source.words.meaning == Meaning::Period => false,
            _ if !target.is_dense() => true,
            _ if [source, target].iter().all(|own| own.words.is_bare_id() && own.column.len() <= TYPED_ROWS) => true,
            // Any small numbers are found among 1, 2, 3…, so here the source must reach across the whole range.
            _ => containment >= 0.8 && source.share_of_range(target) >= 0.8 && self.suits_a_counter(values),
        }
    }

    fn suits_a_counter(&self, values: usize) -> bool {
        let Self { source, target, kinship } = self;
        if source.uniqueness() == 1.0 {
            // Each table numbers its own rows, unless they are two versions of one table.
            return source.words.is_bare_id() && target.words.is_bare_id();
        }
        let fewest = match (kinship, source.words.meaning, target.words.meaning) {
            (Kinship::Unknown, Meaning::Id, Meaning::Id) => 2,
            (Kinship::Unknown, _, Meaning::Id) => 5,
            _ => 20,
        };
        values >= fewest
    }

    fn score(&self, overlap: &Overlap) -> f32 {
        let by_name = match (self.kinship, self.target.words.meaning) {
            (Kinship::Related, Meaning::Id) => 1.0,
            (Kinship::Related, Meaning::Label) => 0.1,
            (Kinship::Related, _) => 0.6,
            (Kinship::Unknown, _) if self.target.is_dense() && self.source.uniqueness() == 1.0 => 0.2,
            (Kinship::Unknown, _) => 0.3,
            (Kinship::Different, _) => 0.0,
        };
        by_name + overlap.score()
    }
}

/// Starts from the namesake with the most values, and adds whichever other one makes the key most unique.
fn composite(mut namesakes: Vec<Pair<'_>>) -> Option<Reference<'_>> {
    sort_by_key(&mut namesakes, |pair| Reverse(pair.target.distinct));
    namesakes.truncate(MAX_PARTS);
    let [first, _, ..] = namesakes[..] else { return None };
    if first.target.column.len() > MAX_BLIND_ROWS {
        return None;
    }
    let mut pairs = vec![namesakes.remove(0)];
    let mut found = Found::new(first.source, first.target.column);
    let alone = found.overlap;
    while found.overlap.fan_out > 1.0 {
        let narrowed = namesakes.iter().map(|pair| found.narrowed(pair.source, pair.target.column)).enumerate();
        let helpful = narrowed.filter(|(_, next)| {
            next.overlap.containment >= 0.7 * alone.containment && next.overlap.fan_out * 1.2 < found.overlap.fan_out
        });
        let Some((at, next)) = helpful.min_by_key(|(_, next)| next.overlap.fan_out.to_bits()) else { break };
        pairs.push(namesakes.remove(at));
        found = next;
    }
    let Overlap { containment, values, fan_out } = found.overlap;
    let is_likely = pairs.len() > 1 && fan_out <= NEARLY_UNIQUE && containment >= 0.3 && values > 1;
    sort_by_key(&mut pairs, |pair| pair.target.position);
    is_likely.then(|| Reference { pairs, score: 1.0 + found.overlap.score(), containment })
}
