//! Long ids that lost their last digits, as a spreadsheet loses them in `1.79012E+18`.

use hashbrown::HashMap;
use joinlens_core::{KeyCount, Side, Value};

use super::{NearMiss, Pairs};
use crate::subject::Subject;
use crate::words::{first, spelt};

/// A spreadsheet writes shorter numbers in full.
const SHORTEST_ID: u32 = 12;
/// And keeps at most this many digits of any.
const MOST_KEPT: u32 = 15;
/// Ids that are round to fewer digits were more likely made up.
const FEWEST_KEPT: u32 = 3;

pub fn long_number(value: Value<'_>) -> Option<u128> {
    let of_double = |number: f64| {
        // The shortest digits that give this double are the ones that were written.
        (number >= 1e11 && number.fract() == 0.0).then(|| number.to_string().parse().ok())?
    };
    let number = match value {
        Value::BigInt(number) => number.try_into().ok()?,
        Value::Decimal { unscaled, scale: 0 } => unscaled.try_into().ok()?,
        Value::Double(number) => of_double(number)?,
        Value::String(text) if text.contains("E+") || text.contains("e+") => {
            of_double(text.replace(',', ".").parse().ok()?)?
        }
        Value::String(text) if text.len() >= SHORTEST_ID as usize => text.parse().ok()?,
        _ => return None,
    };
    (number >= 10_u128.pow(SHORTEST_ID - 1)).then_some(number)
}

fn length(number: u128) -> u32 {
    number.ilog10() + 1
}

/// Its digits up to the last that is not zero.
fn significant(number: u128) -> u32 {
    number.to_string().trim_end_matches('0').len() as u32
}

/// The number with so many digits kept: cut, and rounded.
fn shortened(number: u128, kept: u32) -> [u128; 2] {
    let unit = 10_u128.pow(length(number).saturating_sub(kept));
    [number / unit * unit, number.saturating_add(unit / 2) / unit * unit]
}

pub fn search(subject: &Subject<'_>, open: &[KeyCount]) -> Option<(Pairs, NearMiss)> {
    let numbered = |key: KeyCount| Some((key, long_number(subject.single(key)?)?));
    let left: Vec<(KeyCount, u128)> = open.iter().copied().filter_map(numbered).collect();
    if left.is_empty() {
        return None;
    }
    let keys = [left, subject.unmatched_keys(Side::Right).filter_map(numbered).collect()];
    Side::BOTH.into_iter().find_map(|damaged| {
        let is_round = |&&(_, number): &&(KeyCount, u128)| number % 1000 == 0 && significant(number) <= MOST_KEPT;
        let round: Vec<_> = keys[damaged].iter().filter(is_round).collect();
        let kept = round.iter().map(|(_, number)| significant(*number)).max()?;
        // Among many ids, some end in zeros by chance.
        if kept < FEWEST_KEPT || 2 * round.len() < keys[damaged].len() {
            return None;
        }
        let round: HashMap<u128, KeyCount> = round.into_iter().map(|&(key, number)| (number, key)).collect();
        let partner = |&(whole, number): &(KeyCount, u128)| {
            let short = *shortened(number, kept).iter().find_map(|short| round.get(short))?;
            Some(if damaged == Side::Left { [short, whole] } else { [whole, short] })
        };
        let mut pairs: Vec<[KeyCount; 2]> = keys[damaged.other()].iter().filter_map(partner).collect();
        joinlens_core::sort_by_key(&mut pairs, |[left, _]| left.id);
        pairs.dedup_by_key(|[left, _]| left.id);
        let pairs = Some(Pairs(pairs)).filter(|pairs| !pairs.0.is_empty())?;
        // As a double, the whole id would show other digits than the table has.
        let example = |pair: &[KeyCount; 2]| {
            let [left, right] = Side::BOTH.map(|side| {
                let row = subject.rows_where(side, |key| key.id == pair[side].id).next().unwrap_or_default();
                spelt(subject.column(side, subject.keys(side)[0]).get(row as usize))
            });
            format!("{left} against {right}")
        };
        let message = format!(
            "{} because the ids in {} have lost all but their first {kept} digits, as in scientific notation: {}. \
             No fix can bring them back: export the file again, with that column as text.",
            pairs.start(subject),
            subject.names[damaged],
            first(2, pairs.0.iter().map(example)),
        );
        let miss = pairs.near_miss(subject, message);
        Some((pairs, miss))
    })
}
