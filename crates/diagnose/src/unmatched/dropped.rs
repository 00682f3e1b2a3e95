//! How many rows find no match, and whether that is more than a few strays.

use joinlens_core::{JoinType, KeyCount, Relationship, RowKind, Side, counted, grouped, listed};
use joinlens_query::JoinEdit;

use super::{common, placeholders};
use crate::finding::{Finding, Fix, Kind, Severity};
use crate::subject::Subject;
use crate::words::{first, percent};

/// A loss is an alarm from any of these: so many rows, which are this share of their table.
const ALARMS: [(u64, f64); 5] = [(1000, 0.002), (100, 0.01), (10, 0.05), (4, 0.2), (2, 0.6)];

pub fn is_many(lost: u64, all: u64) -> bool {
    ALARMS.iter().any(|&(rows, share)| lost >= rows && lost as f64 >= share * all as f64)
}

/// "is dropped", for so many rows with no match.
pub fn fate_of_unmatched(subject: &Subject<'_>, side: Side, rows: u64) -> String {
    let fate = match subject.how.keeps_unmatched(side) {
        true if subject.how.pairs_rows() => "kept with NULLs",
        true => "kept",
        false => "dropped",
    };
    format!("{} {fate}", if rows == 1 { "is" } else { "are" })
}

/// For rows with no match that the join drops.
pub fn keep_them(subject: &Subject<'_>, side: Side) -> Option<Fix> {
    let can_keep = !subject.how.keeps_unmatched(side) && subject.how.pairs_rows();
    can_keep.then(|| Fix::new("Keep them", [JoinEdit::SetHow(subject.how_keeping(side))]))
}

pub fn no_match(subject: &Subject<'_>) -> Option<Finding> {
    let [left, right] = subject.names;
    let some_keys = |side: Side| {
        let keys: Vec<String> = subject.unmatched_keys(side).take(3).map(|key| subject.key_text(key)).collect();
        if keys.is_empty() { "are all NULL".to_owned() } else { format!("begin with {}", first(3, keys.into_iter())) }
    };
    let message = match subject.tables.map(|table| table.rows()) {
        [0, _] => return None,
        [_, 0] => format!("No row matches, because {right} has no rows."),
        _ => format!(
            "No row matches. The keys of {left} {}, and those of {right} {}.",
            some_keys(Side::Left),
            some_keys(Side::Right)
        ),
    };
    // An anti join may be there to show just that.
    let severity = if subject.how == JoinType::Anti { Severity::Warning } else { Severity::Problem };
    Some(Finding {
        evidence: subject.key_evidence(|_| true),
        rows: vec![subject.rows_of_kind(Side::Left, RowKind::Unmatched)],
        ..Finding::new(Kind::NoMatch, severity, subject.tables[Side::Left].rows() as u64, message)
    })
}

/// `explained` are each side's rows that a near miss accounts for.
pub fn findings(subject: &Subject<'_>, explained: [u64; 2]) -> Vec<Finding> {
    if subject.how == JoinType::Anti {
        return Vec::new();
    }
    let lookup = lookup_side(subject);
    let sides = Side::BOTH.into_iter().filter(|&side| side == Side::Left || lookup == Side::Left);
    sides.filter_map(|side| of_side(subject, side, side == lookup, explained[side])).collect()
}

/// The right side, unless each left key is clearly referred to by several right rows.
fn lookup_side(subject: &Subject<'_>) -> Side {
    if subject.matching.is_narrowed() {
        return subject.join.time.as_ref().map_or(Side::Right, |time| time.side().other());
    }
    let matched = Side::BOTH.map(|side| subject.ledger.side(side)).map(|counts| counts.rows - counts.unmatched);
    let is_referred_to = 2 * matched[Side::Right] >= 3 * matched[Side::Left];
    if subject.ledger.relationship() == Relationship::OneToMany && is_referred_to { Side::Left } else { Side::Right }
}

fn of_side(subject: &Subject<'_>, side: Side, is_lookup: bool, explained: u64) -> Option<Finding> {
    let counts = subject.ledger.side(side);
    let with_key: u64 = subject.unmatched_keys(side).map(|key| u64::from(key.rows[side])).sum();
    let unexplained = with_key.checked_sub(explained).filter(|&rows| rows > 0)?;
    let is_dropped = !subject.how.keeps_unmatched(side);
    // A semi join is there to drop rows, and a right join to drop left ones.
    let is_meant = !is_dropped || subject.how != JoinType::Inner || is_lookup;
    let is_nearly_all = !is_dropped && !is_lookup && 10 * unexplained >= 9 * counts.rows;
    let is_alarming = is_many(unexplained, counts.rows) && (!is_meant || is_nearly_all);
    let severity = if is_alarming { Severity::Warning } else { Severity::Fact };
    if severity == Severity::Fact && !subject.wants_facts {
        return None;
    }

    // More rows may then have no match, and they have a finding of their own.
    let is_narrowed = subject.matching.is_narrowed();
    let mut message = format!(
        "{} of {} ({}) {} no {} in {} and {}.",
        counted(counts.unmatched, "row"),
        subject.names[side],
        percent(counts.unmatched, counts.rows),
        if counts.unmatched == 1 { "has" } else { "have" },
        if is_narrowed { "matching key" } else { "match" },
        subject.names[side.other()],
        fate_of_unmatched(subject, side, counts.unmatched),
    );
    let shared = common::of_unmatched(subject, side);
    let (largest, keys) = largest_keys(subject, side);
    if keys == largest.len() || shared.is_none() {
        let others = (keys > largest.len()).then(|| format!("{} more", grouped((keys - largest.len()) as u64)));
        let names = listed(largest.iter().map(|&key| subject.key_text(key)).chain(others));
        message += &format!(" The {} {names}.", if keys == 1 { "key is" } else { "keys are" });
    }
    let placeholder = placeholders(subject, side).filter(|_| severity != Severity::Fact).map(|(_, sentence)| sentence);
    for sentence in shared.iter().map(|shared| &shared.sentence).chain(&placeholder) {
        message += &format!(" {sentence}");
    }

    let mut finding = Finding::new(Kind::DroppedRows, severity, unexplained, message);
    let marked = shared.map_or_else(|| subject.keys(side), |shared| vec![shared.column]);
    finding.evidence[side] = subject.evidence(side, subject.rows_where(side, |key| key.matches(side) == 0), &marked);
    let kind = if is_dropped { RowKind::Dropped } else { RowKind::Unmatched };
    finding.rows.push(match is_narrowed {
        true => subject.rows_of_keys(&subject.unmatched_keys(side).collect::<Vec<_>>()),
        false => subject.rows_of_kind(side, kind),
    });
    finding.fixes.extend(keep_them(subject, side));
    Some(finding)
}

/// The four unmatched keys with the most rows, and how many unmatched keys there are.
fn largest_keys(subject: &Subject<'_>, side: Side) -> (Vec<KeyCount>, usize) {
    const NAMED: usize = 4;
    let mut largest: Vec<KeyCount> = Vec::new();
    let mut count = 0;
    for key in subject.unmatched_keys(side) {
        count += 1;
        if largest.get(NAMED - 1).is_none_or(|least| key.rows[side] > least.rows[side]) {
            largest.insert(largest.partition_point(|known| known.rows[side] >= key.rows[side]), key);
            largest.truncate(NAMED);
        }
    }
    (largest, count)
}
