//! Whether the join is what the user expects.

use joinlens_core::{Join, KeyCount, Side, counted};
use serde::{Deserialize, Serialize};

use crate::Setup;
use crate::subject::Subject;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub passes: bool,
    pub message: String,
}

/// One for each thing that is expected.
pub fn verdicts(setup: Setup<'_>, join: &Join) -> Vec<Verdict> {
    let subject = Subject::new(setup, join);
    let expect = setup.join.expect;
    let unique = |side: Side| {
        let is_repeated = |key: &KeyCount| join.tally(key.id).matched_many[side.other()] > 0;
        let repeated: Vec<KeyCount> = subject.matched_keys().filter(is_repeated).collect();
        let [name, other] = [side, side.other()].map(|side| setup.names[side]);
        let message = match (repeated.is_empty(), join.is_narrowed()) {
            (true, false) => format!("No matching key repeats in {name}."),
            (false, false) => format!("Keys repeat in {name}: {}.", subject.keys_text(&repeated)),
            (true, true) => format!("No row of {other} matches several of {name}."),
            (false, true) => format!("Rows of {other} match several of {name}{}.", subject.for_keys(&repeated)),
        };
        Verdict { passes: repeated.is_empty(), message }
    };
    let whole = |side: Side| {
        let lost_rows = |key: KeyCount| {
            let unmatched = join.tally(key.id).unmatched[side];
            let by_matches = [(0, unmatched), (1, key.rows[side] - unmatched)].into_iter();
            by_matches
                .filter(|&(matches, _)| setup.join.loses(side, matches))
                .map(|(_, rows)| u64::from(rows))
                .sum::<u64>()
        };
        let lost: Vec<KeyCount> = subject.ledger.keys().filter(|&key| lost_rows(key) > 0).collect();
        let keys = if setup.join.uses_keys() {
            format!(", with the keys {}", subject.keys_text(&lost))
        } else {
            String::new()
        };
        let message = match lost.iter().copied().map(lost_rows).sum::<u64>() {
            0 => format!("Every row of {} is in the result.", setup.names[side]),
            rows => format!("The join loses {} of {}{keys}.", counted(rows, "row"), setup.names[side]),
        };
        Verdict { passes: lost.is_empty(), message }
    };
    Side::BOTH
        .into_iter()
        .filter(|&side| expect.wants_unique(side))
        .map(unique)
        .chain(Side::BOTH.into_iter().filter(|&side| expect.wants_all(side)).map(whole))
        .collect()
}
