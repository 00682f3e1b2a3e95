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
        let repeated: Vec<KeyCount> = subject.matched_keys().filter(|key| key.rows[side] > 1).collect();
        let message = match repeated.len() {
            0 => format!("No matching key repeats in {}.", setup.names[side]),
            _ => format!("Keys repeat in {}: {}.", setup.names[side], subject.keys_text(&repeated)),
        };
        Verdict { passes: repeated.is_empty(), message }
    };
    let whole = |side: Side| {
        let is_lost = |key: &KeyCount| key.rows[side] > 0 && setup.join.loses(side, key.matches(side));
        let lost: Vec<KeyCount> = subject.ledger.keys().filter(is_lost).collect();
        let message = match lost.iter().map(|key| u64::from(key.rows[side])).sum::<u64>() {
            0 => format!("Every row of {} is in the result.", setup.names[side]),
            rows => format!(
                "The join loses {} of {}, with the keys {}.",
                counted(rows, "row"),
                setup.names[side],
                subject.keys_text(&lost)
            ),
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
