//! Times that are all off by the same whole hours, as two time zones are.

use std::cmp::Reverse;

use hashbrown::HashMap;
use joinlens_core::{DataType, KeyCount, Side, Value, counted, sort_by_key};
use joinlens_query::Change;

use super::{NearMiss, Pairs, STUDIED_KEYS};
use crate::finding::Fix;
use crate::subject::Subject;

const MICROS_PER_HOUR: i64 = 3_600_000_000;
const MOST_HOURS: i8 = 14;

pub fn search(subject: &Subject<'_>, open: &[KeyCount]) -> Option<(Pairs, NearMiss)> {
    let part = subject.parts_of_type(DataType::Timestamp).next()?;
    let left_keys = subject.keys_of(Side::Left).count();
    // A few gaps in an hourly table are no shift.
    if 20 * open.len() < left_keys {
        return None;
    }
    // The other parts of the key as text, and the time.
    let split = |key: KeyCount| {
        let mut values = subject.ledger.key_values(key);
        let Value::Timestamp(micros) = values.remove(part) else { return None };
        Some((values.iter().map(|value| format!("{value}\0")).collect::<String>(), micros))
    };
    let right: HashMap<(String, i64), KeyCount> =
        subject.keys_of(Side::Right).filter_map(|key| Some((split(key)?, key))).collect();
    let partner = |key: KeyCount, hours: i8| {
        let (others, micros) = split(key)?;
        right.get(&(others, micros.checked_add(i64::from(hours) * MICROS_PER_HOUR)?)).copied()
    };

    let sample: Vec<KeyCount> = subject.keys_of(Side::Left).step_by(left_keys.div_ceil(STUDIED_KEYS / 4)).collect();
    let matches = |hours: i8| sample.iter().filter(|&&key| partner(key, hours).is_some()).count();
    let mut shifts: Vec<(usize, i8)> = (-MOST_HOURS..=MOST_HOURS).map(|hours| (matches(hours), hours)).collect();
    sort_by_key(&mut shifts, |&(matches, _)| Reverse(matches));
    let [(most, hours), (second, _), ..] = shifts[..] else { return None };
    let leaves_few = 5 * (sample.len() - most) <= sample.len() - matches(0);
    if most == second || most < 2 || hours == 0 || !leaves_few {
        return None;
    }

    let pairs = Pairs(open.iter().filter_map(|&key| Some([key, partner(key, hours)?])).collect());
    let shift = counted(hours.unsigned_abs(), "hour");
    let message =
        format!("{} by exactly {shift}, as times in two zones do: {}.", pairs.start(subject), pairs.examples(subject));
    let mut miss = pairs.near_miss(subject, message);
    let direction = if hours > 0 { "later" } else { "earlier" };
    let label = format!("Match the times of {} as {shift} {direction}", subject.names[Side::Left]);
    miss.finding.fixes.push(Fix::new(label, [subject.cleaning(part, Side::Left, [Change::AddHours(hours)])]));
    miss.finding.caution = Some("A fixed shift is wrong on one side of a change of the clocks.".to_owned());
    (!pairs.0.is_empty()).then_some((pairs, miss))
}
