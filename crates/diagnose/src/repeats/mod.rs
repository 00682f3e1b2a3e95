//! Keys that repeat in the lookup: exact copies, a key that lacks a column, versions of a record, or conflicts.

mod records;

use hashbrown::HashSet;
use joinlens_core::{
    Condition, DataType, Grouping, Join, JoinType, KeyCount, Relationship, Side, Value, common_type, counted, same_name,
};
use joinlens_query::{Expr, JoinEdit, Key, Step};
use records::Records;

use crate::columns::{
    could_order_versions, is_current_flag, is_end, is_id, is_measure, is_moment, is_placeholder, names_versions,
};
use crate::finding::{Finding, Fix, Kind, Severity};
use crate::shape::semi_join;
use crate::subject::Subject;
use crate::words::{first_few, spelt};

const TRIED_KEYS: usize = 4;

fn pairs(keys: &[KeyCount]) -> u64 {
    keys.iter().map(|key| key.output(JoinType::Inner)).sum()
}

pub fn findings(subject: &Subject<'_>) -> Vec<Finding> {
    if !subject.how.pairs_rows() || subject.ledger.side(Side::Left).matched_many == 0 {
        return Vec::new();
    }
    let lookup = subject.tables[1];
    let mut copied = Vec::new();
    let mut differing = Vec::new();
    let record_of = Grouping::new(lookup.columns().to_vec(), lookup.rows());
    for key in subject.matched_keys().filter(|key| key.rows[1] > 1) {
        let records = subject
            .ledger
            .right_matches(key)
            .iter()
            .filter(|&&row| record_of.first_rows[record_of.ids[row as usize] as usize] == row)
            .count();
        copied.extend((records < key.rows[1] as usize).then_some(key));
        // A placeholder's rows are not one record's; it has a finding of its own.
        differing.extend(
            (records > 1
                && !subject.single(key).is_some_and(|value| {
                    value.as_str().is_some_and(|text| text.parse::<u64>().is_err()) && is_placeholder(value)
                }))
            .then_some(key),
        );
    }
    for keys in [&mut copied, &mut differing] {
        joinlens_core::sort_by_key(keys, |key| std::cmp::Reverse(key.output(JoinType::Inner)));
    }
    let exact = (!copied.is_empty()).then(|| exact_copies(subject, &copied));
    exact
        .into_iter()
        .chain((!differing.is_empty()).then(|| different_records(subject, &differing, &record_of)).flatten())
        .collect()
}

fn have(subject: &Subject<'_>, keys: &[KeyCount]) -> String {
    format!("{} {}", subject.keys_text(keys), if keys.len() == 1 { "has" } else { "have" })
}

fn exact_copies(subject: &Subject<'_>, keys: &[KeyCount]) -> Finding {
    let message = format!(
        "{} rows in {} that are exact copies, equal in every column. Removing them loses nothing.",
        have(subject, keys),
        subject.names[1]
    );
    let mut finding = Finding::new(Kind::ExactDuplicates, Severity::Problem, pairs(keys), message);
    finding.evidence[1] =
        subject.evidence(Side::Right, keys.iter().flat_map(|&key| subject.ledger.right_matches(key)).copied(), &[]);
    let label = format!("Remove the copies from {} with distinct", subject.names[1]);
    finding.fixes.push(Fix::new(label, [JoinEdit::SetDistinct(Side::Right, true)]));
    finding
}

fn different_records(subject: &Subject<'_>, keys: &[KeyCount], record_of: &Grouping) -> Option<Finding> {
    let records = Records::new(subject, keys, record_of);
    let name = |at: usize| subject.name(Side::Right, at);
    let column = |at: usize| subject.column(Side::Right, at);
    let differing: Vec<usize> = subject.others(Side::Right).into_iter().filter(|&at| records.differ_in(at)).collect();
    let names = |columns: &[usize]| first_few(columns.iter().map(|&at| name(at)));
    let orders: Vec<usize> = differing.iter().copied().filter(|&at| records.are_told_apart_by(&[at])).collect();
    let markers: Vec<(usize, Value<'_>)> = differing
        .iter()
        .filter(|&&at| !is_measure(name(at), column(at)) || is_current_flag(name(at)))
        .filter_map(|&at| Some((at, records.marker(at)?)))
        .collect();
    let markers: Vec<_> = markers
        .into_iter()
        .filter(|&(at, value)| value != Value::Null || is_end(name(at), column(at)))
        .filter(|&(at, value)| {
            !column(at).data_type().is_numeric() || (is_current_flag(name(at)) && value != Value::Null)
        })
        .collect();
    let mut versions: Vec<usize> =
        differing.iter().copied().filter(|&at| names_versions(name(at), column(at))).collect();
    versions.extend(
        markers.iter().map(|&(at, _)| at).filter(|&at| is_current_flag(name(at)) || is_end(name(at), column(at))),
    );

    let start = have(subject, keys);
    let lookup = subject.names[1];
    let mut finding = Finding::new(Kind::ConflictingDuplicates, Severity::Problem, pairs(keys), String::new());
    finding.evidence[1] = subject.evidence(Side::Right, records.rows(), &differing);
    let is_plain = versions.is_empty();
    let candidates = |at: &usize| {
        !is_measure(name(*at), column(*at))
            && (is_plain || subject.tables[0].names().iter().any(|left| same_name(left, name(*at))))
    };
    if let Some((added, matched)) =
        missing_keys(subject, &records, &differing.iter().copied().filter(candidates).collect::<Vec<_>>())
    {
        let columns = first_few(added.iter().map(|[_, right]| right));
        finding.kind = Kind::MissingKeyColumn;
        finding.message = format!(
            "{start} several rows in {lookup}, one for each {columns}. \
             The key lacks {columns}: with it, {} of {} would {}find one record.",
            counted(matched, "row"),
            subject.names[0],
            if matched == 1 { "" } else { "each " }
        );
        let keys = subject.join.on.iter().map(Key::names).chain(added).collect();
        finding.fixes.push(Fix::new(format!("Add {columns} to the key"), [JoinEdit::SetKeys(keys)]));
        return Some(finding);
    }
    if is_plain && is_detail_table(subject) {
        return None;
    }
    if is_plain {
        versions.extend(orders.iter().filter(|&&at| could_order_versions(name(at), column(at))));
    }
    let filter = |&(at, value): &(usize, Value<'_>)| {
        Fix::on_right(
            format!("Keep the rows of {lookup} where {} is {}", name(at), spelt(value)),
            Step::Filter(Expr::column_is(name(at), value.text().as_deref())),
        )
    };
    let latest = |&at: &usize| {
        Fix::on_right(
            format!("Keep the latest row by {}", name(at)),
            Step::Latest { by: name(at).clone(), keys: subject.key_names(Side::Right) },
        )
    };
    let can_order = |at: &&usize| {
        (is_moment(column(**at)) && !is_end(name(**at), column(**at)))
            || names_versions(name(**at), column(**at))
            || (is_id(name(**at)) && column(**at).data_type().is_numeric())
    };
    finding.fixes = markers
        .iter()
        .rev()
        .take(2)
        .map(filter)
        .chain(differing.iter().filter(can_order).take(4).map(latest))
        .collect::<Vec<Fix>>();
    finding.message = if versions.is_empty() {
        finding.fixes.extend([Some(crate::totals::aggregate_first(subject)), semi_join(subject)].into_iter().flatten());
        format!(
            "{start} conflicting rows in {lookup}, which differ in {}. Only a rule of yours can say which is right.",
            names(&differing)
        )
    } else {
        finding.kind = Kind::HistoryRows;
        let choice =
            "Keep one version, or join on the period in which each was valid; the two can give different answers.";
        format!(
            "{start} several versions in {lookup}, told apart by {}, \
             and every version is attached to every match. {choice}",
            names(&versions)
        )
    };
    finding.caution =
        Some("dropDuplicates on the key alone is not offered: Spark does not define which row it keeps.".to_owned());
    Some(finding)
}

/// Whether the right table is meant to have many rows for a key, as the lines of an order are.
fn is_detail_table(subject: &Subject<'_>) -> bool {
    let right = subject.tables[1];
    let has_own_id = |&at: &usize| {
        is_id(subject.name(Side::Right, at))
            && Grouping::new(vec![right.columns()[at].clone()], right.rows()).first_rows.len() == right.rows()
    };
    let (keys, repeated) = subject.ledger.keys().fold((0, 0), |(keys, repeated), key| {
        (keys + u32::from(key.rows[1] > 0), repeated + u32::from(key.rows[1] > 1))
    });
    let mostly_repeats = repeated > 1 && repeated > keys / 2;
    match subject.ledger.relationship() {
        Relationship::OneToMany => mostly_repeats || subject.others(Side::Right).iter().take(1).any(has_own_id),
        _ => mostly_repeats && keys > 10 && right.rows() > 3 * keys as usize,
    }
}

/// Columns of both tables that would make the key unique while most rows keep a match, and how many do.
fn missing_keys(subject: &Subject<'_>, records: &Records<'_>, candidates: &[usize]) -> Option<(Vec<[String; 2]>, u64)> {
    let partner = |&right: &usize| {
        let theirs = subject.column(Side::Right, right);
        let lefts = subject.others(Side::Left);
        let fits = |&&left: &&usize| {
            let types = [subject.column(Side::Left, left).data_type(), theirs.data_type()];
            common_type(types[0], types[1]).is_some()
                && (types[0] == DataType::String) == (types[1] == DataType::String)
        };
        let by_name = lefts
            .iter()
            .filter(fits)
            .find(|&&left| same_name(subject.name(Side::Left, left), subject.name(Side::Right, right)));
        let by_values = || {
            let known: HashSet<String> =
                records.rows().take(5000).filter_map(|row| theirs.get(row as usize).text()).collect();
            let shares_values = |&&left: &&usize| {
                let own: HashSet<String> =
                    subject.column(Side::Left, left).iter().take(200).filter_map(Value::text).collect();
                own.len() > 1 && 4 * own.intersection(&known).count() >= 3 * own.len()
            };
            lefts.iter().take(40).filter(fits).filter(|_| !theirs.data_type().is_numeric()).find(shares_values)
        };
        Some([*by_name.or_else(by_values)?, right])
    };
    let shared: Vec<[usize; 2]> = candidates.iter().take(40).filter_map(partner).take(8).collect();
    let twos = (0..shared.len())
        .flat_map(|second| (0..second).map(move |first| (first, second)))
        .map(|(first, second)| vec![shared[first], shared[second]]);
    let sets = shared.iter().map(|&one| vec![one]).chain(twos).chain((shared.len() > 2).then(|| shared.clone()));
    let before = subject.ledger.rows(JoinType::Semi);
    let unique = sets.filter(|set| records.are_told_apart_by(&set.iter().map(|pair| pair[1]).collect::<Vec<_>>()));
    unique.take(TRIED_KEYS).find_map(|set| {
        let added: Vec<[String; 2]> =
            set.iter().map(|pair| Side::BOTH.map(|side| subject.name(side, pair[side]).clone())).collect();
        let on = Condition::on(
            subject.join.on.iter().map(Key::names).chain(added.clone()).map(|[left, right]| (left, right)),
            subject.join.null_safe,
        );
        let matched = Join::new(subject.tables[0], subject.tables[1], &on).ok()?.ledger().rows(JoinType::Semi);
        (3 * matched >= 2 * before).then_some((added, matched))
    })
}
