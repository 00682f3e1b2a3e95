//! For a join on keys alone: the join in time that its tables seem made for.

use joinlens_core::{Join, Side, TimeCondition, TimeRule, counted, suggest_time};

use super::set_time;
use crate::columns::{is_current_flag, is_id, names_versions};
use crate::finding::Fix;
use crate::subject::Subject;
use crate::words::first_few;

/// A row with more matches is not compared, which bounds the work.
const MAX_COMPARED_MATCHES: u32 = 16;

pub struct BetterJoin {
    condition: TimeCondition,
    tried: Join,
}

pub fn suggested(subject: &Subject<'_>) -> Option<TimeCondition> {
    let keys = Side::BOTH.map(|side| if subject.join.uses_keys() { subject.keys(side) } else { Vec::new() });
    suggest_time(subject.tables, [&keys[0], &keys[1]], true)
}

/// `None` if no row would find a match in time.
pub fn better_join(subject: &Subject<'_>, condition: TimeCondition) -> Option<BetterJoin> {
    let tried = subject.matching.clone().in_time(&condition).ok()?;
    let left = tried.side(Side::Left);
    (left.unmatched < left.rows).then_some(BetterJoin { condition, tried })
}

impl BetterJoin {
    pub fn fix(&self) -> Fix {
        let label = match self.condition.rule {
            TimeRule::Within { .. } => format!("Join on the period that holds {}", self.condition.at),
            TimeRule::AsOf { .. } => format!("Join on the {}", self.condition),
        };
        set_time(label, self.condition.clone())
    }

    /// A sentence on what keeping each key's latest row would give in its place. Empty if nothing can be said.
    pub fn against_latest(&self, subject: &Subject<'_>) -> String {
        against_latest(subject, &self.condition, &self.tried).unwrap_or_default()
    }
}

/// Counts the left rows to which their key's latest row gives values that none of their matches in time has.
fn against_latest(subject: &Subject<'_>, condition: &TimeCondition, tried: &Join) -> Option<String> {
    let times = tried.times()?;
    let tells_of_the_row = |&at: &usize| {
        let name = subject.name(Side::Right, at);
        condition.columns().any(|(side, own)| side == Side::Right && own == name)
            || names_versions(name, subject.column(Side::Right, at))
            || is_current_flag(name)
    };
    let mut columns = subject.others(Side::Right);
    columns.retain(|at| !tells_of_the_row(at));
    // A version's own id differs even where nothing else does.
    if !columns.iter().all(|&at| is_id(subject.name(Side::Right, at))) {
        columns.retain(|&at| !is_own_id(subject, at));
    }
    let cells: Vec<_> = columns.iter().map(|&at| subject.tables[Side::Right].columns()[at].whole()).collect();
    let latest_of = |key| subject.ledger.right_matches(key).iter().copied().max_by_key(|&row| times.bounds(row)[0]);
    let latest: Vec<Option<u32>> = subject.ledger.left_keys().map(latest_of).collect();

    let mut differing = 0_u64;
    let mut is_whole = true;
    let mut is_changed = vec![false; columns.len()];
    for (row, &key) in (0..).zip(subject.ledger.key_ids(Side::Left)) {
        let matches = tried.matches(Side::Left, row);
        let Some(latest) = latest[key as usize].filter(|&latest| matches > 0 && !tried.is_pair([row, latest])) else {
            continue;
        };
        if matches > MAX_COMPARED_MATCHES {
            is_whole = false;
            continue;
        }
        let differs =
            |column: usize, right: u32| cells[column].get(right as usize) != cells[column].get(latest as usize);
        let partners = tried.partners(row);
        if partners.iter().all(|&right| (0..cells.len()).any(|column| differs(column, right))) {
            differing += 1;
            for (column, is_changed) in is_changed.iter_mut().enumerate() {
                *is_changed = *is_changed || differs(column, partners[0]);
            }
        }
    }
    let changed = columns.iter().zip(is_changed).filter(|(_, is_changed)| *is_changed);
    let names: Vec<&String> = changed.map(|(&at, _)| subject.name(Side::Right, at)).collect();
    let left = subject.names[Side::Left];
    let at = &condition.at;
    match (differing, is_whole) {
        (0, true) => {
            Some(format!("Keeping the latest would give no row of {left} another value than it had at its {at}."))
        }
        (0, false) => None,
        _ => Some(format!(
            "Keeping the latest would give {}{} of {left} another {} than at {} {at}.",
            if is_whole { "" } else { "at least " },
            counted(differing, "row"),
            first_few(names.into_iter()).replace(" and ", " or "),
            if differing == 1 { "its" } else { "their" },
        )),
    }
}

fn is_own_id(subject: &Subject<'_>, at: usize) -> bool {
    is_id(subject.name(Side::Right, at)) && subject.is_unique(Side::Right, at)
}
