//! Keys that miss each other by something that nobody sees, or means.

mod cause;

use cause::{Cause, needed_places, plain_form, reading};
use hashbrown::{HashMap, HashSet};
use joinlens_core::{DataType, KeyCount, Side, Value, counted};
use joinlens_files::DateOrder::{self, DayFirst, MonthFirst};
use joinlens_query::{Change, JoinEdit, Step};

use crate::finding::{Finding, Fix, Kind, Severity};
use crate::subject::Subject;
use crate::words::{first, first_few};

/// The pairs of keys from which the causes and the fix are worked out.
const STUDIED_PAIRS: usize = 5_000;

fn order_name(order: DateOrder) -> &'static str {
    match order {
        DayFirst => "day first",
        MonthFirst => "month first",
    }
}

/// For each order of day and month that gives other dates: a fix's label, and the patterns that read these texts.
pub fn date_patterns<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<(String, Vec<String>)> {
    let texts: Vec<String> = texts.take(STUDIED_PAIRS).map(str::to_owned).collect();
    let patterns = |order: DateOrder| match Cause::Dates(order).changes(&texts).pop() {
        Some(Change::Dates(patterns)) => Some((format!("Read the dates {}", order_name(order)), patterns)),
        _ => None,
    };
    let mut found: Vec<_> = [DayFirst, MonthFirst].into_iter().filter_map(patterns).collect();
    if found.len() == 2 && found[0].1 == found[1].1 {
        found = vec![("Read the text as dates".to_owned(), found.remove(0).1)];
    }
    found
}

/// The left keys with no match that have one in their plain form, each with that right key.
struct Search<'a> {
    subject: &'a Subject<'a>,
    order: DateOrder,
    pairs: Vec<[KeyCount; 2]>,
}

fn text_of(value: Value<'_>) -> String {
    if let Value::Double(number) = value { number.to_string() } else { value.to_string() }
}

impl<'a> Search<'a> {
    fn new(subject: &'a Subject<'a>, order: DateOrder) -> Self {
        let mut search = Self { subject, order, pairs: Vec::new() };
        let keys = |side: Side| {
            subject
                .ledger
                .keys()
                .filter(move |key| key.rows[side] > 0 && !key.has_null && (side == Side::Right || key.rows[1] == 0))
        };
        let causes = Cause::of_text(order);
        let plain = |key: KeyCount| {
            let part = |value: Value<'_>| match value {
                Value::String(text) => plain_form(text, &causes).into_owned(),
                Value::Double(_) => plain_form(&text_of(value), &[Cause::Rounding]).into_owned(),
                other => other.to_string(),
            };
            subject.ledger.key_values(key).into_iter().map(part).reduce(|a, b| a + "\0" + &b).unwrap_or_default()
        };
        let mut partners: HashMap<String, KeyCount> = HashMap::new();
        for key in keys(Side::Right) {
            partners.entry(plain(key)).or_insert(key);
        }
        search.pairs = keys(Side::Left).filter_map(|key| Some([key, *partners.get(&plain(key))?])).collect();
        search
    }

    fn rows(&self) -> u64 {
        self.pairs.iter().map(|[left, _]| u64::from(left.rows[0])).sum()
    }

    /// One part of each studied pair.
    fn texts(&self, part: usize) -> impl Iterator<Item = [String; 2]> {
        self.pairs
            .iter()
            .take(STUDIED_PAIRS)
            .map(move |pair| pair.map(|key| text_of(self.subject.ledger.key_values(key)[part])))
    }

    /// The causes that some pair cannot do without, for one part of the key.
    fn causes(&self, part: usize) -> Vec<Cause> {
        let is_text =
            self.pairs.first().is_some_and(|pair| self.subject.ledger.key_values(pair[0])[part].as_str().is_some());
        let mut causes = if is_text { Cause::of_text(self.order) } else { vec![Cause::Rounding] };
        // The boldest are tried first for leaving out.
        for cause in causes.clone().into_iter().rev() {
            let without: Vec<Cause> = causes.iter().copied().filter(|&other| other != cause).collect();
            if self.texts(part).all(|[left, right]| plain_form(&left, &without) == plain_form(&right, &without)) {
                causes = without;
            }
        }
        causes
    }

    fn fix(&self, label: String) -> Fix {
        let mut edits = Vec::new();
        for (part, join_key) in self.subject.join.on.iter().enumerate() {
            let causes = self.causes(part);
            for (at, &cause) in causes.iter().enumerate() {
                let keys: Vec<String> =
                    self.texts(part).flatten().map(|key| plain_form(&key, &causes[..at]).into_owned()).collect();
                let mut changes = cause.changes(&keys);
                if cause == Cause::Rounding {
                    let numbers = self
                        .subject
                        .ledger
                        .keys()
                        .filter(|key| key.rows[1] > 0)
                        .map(|key| self.subject.ledger.key_values(key)[part]);
                    changes.push(Change::Round(needed_places(numbers.filter_map(|value| text_of(value).parse().ok()))));
                }
                // Spark's `replace` would also take `.0` out of `1.05`.
                let has_inner_zero = |key: KeyCount| {
                    text_of(self.subject.ledger.key_values(key)[part]).trim().trim_end_matches(".0").contains(".0")
                };
                if cause == Cause::PointZero && self.subject.ledger.keys().any(has_inner_zero) {
                    changes.clear();
                }
                // Both sides get the same steps, so that keys which match today still do.
                for side in Side::BOTH {
                    let edit =
                        |change: &Change| JoinEdit::AddStep(side, Step::clean(join_key.name(side), change.clone()));
                    edits.extend(changes.iter().map(edit));
                }
            }
        }
        Fix::new(label, edits)
    }
}

pub fn near_miss(subject: &Subject<'_>) -> Option<Finding> {
    let left = subject.ledger.side(Side::Left);
    let any_key = subject.ledger.keys().find(|key| !key.has_null)?;
    let types: Vec<DataType> =
        subject.keys(Side::Left).iter().map(|&at| subject.column(Side::Left, at).data_type()).collect();
    let can_differ =
        subject.ledger.key_values(any_key).iter().any(|value| matches!(value, Value::String(_) | Value::Double(_)));
    if !can_differ || left.unmatched == 0 {
        return None;
    }
    let is_unsure = |value: Value<'_>| {
        value.as_str().is_some_and(|text| reading(text.trim(), DayFirst) != reading(text.trim(), MonthFirst))
    };
    let has_orders = types.contains(&DataType::String)
        && subject
            .ledger
            .keys()
            .take(STUDIED_PAIRS)
            .any(|key| subject.ledger.key_values(key).into_iter().any(is_unsure));
    let mut searches: Vec<Search<'_>> = [MonthFirst, DayFirst][..1 + usize::from(has_orders)]
        .iter()
        .map(|&order| Search::new(subject, order))
        .collect();
    joinlens_core::sort_by_key(&mut searches, |search| std::cmp::Reverse(search.rows()));
    let best = searches.first().filter(|search| search.rows() > 0)?;

    let mut causes: Vec<Cause> = Vec::new();
    for cause in (0..types.len()).flat_map(|part| best.causes(part)) {
        if !causes.contains(&cause) {
            causes.push(cause);
        }
    }
    let examples = best
        .pairs
        .iter()
        .map(|[left, right]| format!("{} against {}", subject.key_text(*left), subject.key_text(*right)));
    let mut message = format!(
        "{} of {} {} only by {}: {}.",
        counted(best.rows(), "row"),
        subject.names[0],
        if best.rows() == 1 { "misses its match" } else { "miss their match" },
        first_few(causes.iter().map(|cause| cause.name())),
        first(3, examples),
    );
    if causes.contains(&Cause::Hidden) {
        message += " Spark's trim removes only plain spaces.";
    }
    let mut fixes = vec![best.fix(format!("Clean the key of {}", first_few(causes.iter().map(|cause| cause.name()))))];
    if let [_, other] = &searches[..]
        && causes.contains(&Cause::Dates(best.order))
    {
        let [a, b] = [best, other]
            .map(|search| format!("{} if they are {}", counted(search.rows(), "more row"), order_name(search.order)));
        message += &format!(" Only you can say how the dates are meant: there is a match for {a}, and for {b}.");
        fixes = searches
            .iter()
            .filter(|search| search.rows() > 0)
            .map(|search| search.fix(format!("Read the dates {}", order_name(search.order))))
            .collect();
    }
    fixes.retain(|fix| !fix.edits.is_empty());
    let shown: HashSet<u32> = best.pairs.iter().take(6).flatten().map(|key| key.id).collect();
    Some(Finding {
        evidence: subject.key_evidence(|key| shown.contains(&key.id)),
        fixes,
        ..Finding::new(Kind::NearMiss, Severity::Problem, best.rows(), message)
    })
}
