//! Keys that miss each other by something that nobody sees, or means.

mod affix;
mod cause;
mod digits;
mod hours;
mod lists;
mod spelling;

use hashbrown::HashSet;
use joinlens_core::{KeyCount, Side, Value, counted};
pub use spelling::date_patterns;

use crate::finding::{Finding, Kind, Severity};
use crate::subject::Subject;
use crate::words::first;

/// The keys from which a cause and its fix are worked out. Every count in a message is of all keys.
const STUDIED_KEYS: usize = 2_000;

pub struct NearMiss {
    pub finding: Finding,
    /// Each side's unmatched rows that it accounts for.
    pub rows: [u64; 2],
}

/// Left keys with no match, each with a right key that it was probably meant to have.
struct Pairs(Vec<[KeyCount; 2]>);

impl Pairs {
    fn left_rows(&self) -> u64 {
        self.0.iter().map(|[left, _]| u64::from(left.rows[Side::Left])).sum()
    }

    /// "3 rows of orders miss their match".
    fn start(&self, subject: &Subject<'_>) -> String {
        let rows = self.left_rows();
        let miss = if rows == 1 { "misses its match" } else { "miss their match" };
        format!("{} of {} {miss}", counted(rows, "row"), subject.names[Side::Left])
    }

    fn examples(&self, subject: &Subject<'_>) -> String {
        let example =
            |&[left, right]: &[KeyCount; 2]| format!("{} against {}", subject.key_text(left), subject.key_text(right));
        first(3, self.0.iter().map(example))
    }

    fn near_miss(&self, subject: &Subject<'_>, message: String) -> NearMiss {
        let mut seen = HashSet::new();
        let keys: Vec<KeyCount> = self.0.iter().flatten().copied().filter(|key| seen.insert(key.id)).collect();
        let unmatched =
            |side: Side| keys.iter().filter(move |key| key.matches(side) == 0).map(move |key| key.rows[side]);
        NearMiss {
            finding: subject
                .about_keys(&keys, Finding::new(Kind::NearMiss, Severity::Problem, self.left_rows(), message)),
            rows: Side::BOTH.map(|side| unmatched(side).map(u64::from).sum()),
        }
    }
}

/// One for each kind of cause. A key that one kind explains is not tried for the next.
pub fn near_misses(subject: &Subject<'_>) -> Vec<NearMiss> {
    type Search = fn(&Subject<'_>, &[KeyCount]) -> Option<(Pairs, NearMiss)>;
    let could_miss = |value: Value<'_>| {
        matches!(value, Value::String(_) | Value::Double(_) | Value::Timestamp(_))
            || digits::long_number(value).is_some()
    };
    let mut some_keys = subject.unmatched_keys(Side::Left).take(STUDIED_KEYS);
    if !some_keys.any(|key| subject.ledger.key_values(key).into_iter().any(could_miss)) {
        return Vec::new();
    }
    let mut open: Vec<KeyCount> = subject.unmatched_keys(Side::Left).collect();
    let mut found = Vec::new();
    for search in [lists::search as Search, digits::search, spelling::search, hours::search] {
        if open.is_empty() {
            break;
        }
        if let Some((pairs, miss)) = search(subject, &open) {
            let explained: HashSet<u32> = pairs.0.iter().map(|[left, _]| left.id).collect();
            open.retain(|key| !explained.contains(&key.id));
            found.push(miss);
        }
    }
    found
}
