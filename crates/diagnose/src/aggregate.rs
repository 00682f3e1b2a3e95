//! Tables of details, such as the lines of an order, and the fix that adds them up before the join.

use joinlens_core::{Relationship, Side, free_name, listed, same_name};
use joinlens_query::Step;

use crate::columns::{is_current_flag, is_id, is_price, names_versions};
use crate::finding::Fix;
use crate::subject::Subject;
use crate::words::first_few;

/// Whether the right table is meant to have many rows for a key.
pub fn is_detail_table(subject: &Subject<'_>) -> bool {
    let right = subject.tables[Side::Right];
    let has_own_id = |&at: &usize| is_id(subject.name(Side::Right, at)) && subject.is_unique(Side::Right, at);
    let keys = subject.ledger.keys().filter(|key| key.rows[Side::Right] > 0).count();
    let repeated = subject.ledger.keys().filter(|key| key.rows[Side::Right] > 1).count();
    let mostly_repeats = repeated > 1 && repeated > keys / 2;
    match subject.ledger.relationship() {
        Relationship::OneToMany => mostly_repeats || subject.others(Side::Right).first().is_some_and(has_own_id),
        _ => mostly_repeats && keys > 10 && right.rows() > 3 * keys,
    }
}

/// Only for a table of details: the sum of two prices of a product, or of two versions of a balance, means nothing.
pub fn aggregate_first(subject: &Subject<'_>) -> Option<Fix> {
    let name = |at: usize| subject.name(Side::Right, at);
    let others = subject.others(Side::Right);
    let has_versions =
        others.iter().any(|&at| names_versions(name(at), subject.column(Side::Right, at)) || is_current_flag(name(at)));
    let (prices, sums): (Vec<usize>, Vec<usize>) =
        subject.measures(Side::Right).into_iter().partition(|&at| is_price(name(at)));
    let is_price_list = sums.is_empty() && !prices.is_empty();
    // The step groups by the keys as they are written.
    let cleans_keys = subject.join.on.iter().any(|key| !key.changes[Side::Right].is_empty());
    // A sum for each key would lose what the rest of a condition reads.
    if subject.matching.is_narrowed() || has_versions || is_price_list || cleans_keys || !is_detail_table(subject) {
        return None;
    }

    let table = subject.names[Side::Right];
    let is_taken = |name: &str| subject.tables.iter().flat_map(|table| table.names()).any(|own| same_name(own, name));
    let count = free_name(&format!("{table}_rows"), is_taken);
    let summed = (!sums.is_empty()).then(|| format!("the sum of {}", first_few(sums.iter().map(|&at| name(at)))));
    let mut label = format!("Aggregate {table} first, to {}", listed(["a count".to_owned()].into_iter().chain(summed)));
    let lost: Vec<&String> = others.iter().filter(|at| !sums.contains(at)).map(|&at| name(at)).collect();
    if !lost.is_empty() {
        label += &format!(" (leaves out {})", first_few(lost.into_iter()));
    }
    let sums = sums.into_iter().map(|at| name(at).clone()).collect();
    Some(Fix::on_right(label, Step::aggregate(subject.key_names(Side::Right), count, sums)))
}
