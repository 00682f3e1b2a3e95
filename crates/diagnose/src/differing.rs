//! Reconciles two tables that hold the same records: which rows only one has, and where their values differ.

use hashbrown::HashMap;
use joinlens_core::{Column, DataType, KeyCount, RowKind, Side, Value, common_type, counted, grouped, widen_value};

use crate::columns::is_measure;
use crate::finding::{Finding, Kind, Rows, Severity};
use crate::subject::{Subject, sampled};
use crate::totals::Units;

const MAX_COLUMNS: usize = 40;
const NAMED_COLUMNS: usize = 3;
/// Pairs are compared so many at a time, so that a column which stays in its file is never in memory whole.
const BATCH_PAIRS: usize = 1 << 16;

/// One column that both tables have, in the rows that are paired.
struct Compared {
    cells: [Column; 2],
    common: DataType,
}

impl Compared {
    fn new(subject: &Subject<'_>, twin: [usize; 2], pairs: [&[u32]; 2]) -> Option<Self> {
        let columns = Side::BOTH.map(|side| subject.column(side, twin[side]));
        let common = common_type(columns[0].data_type(), columns[1].data_type())?;
        Some(Self { cells: Side::BOTH.map(|side| columns[side].take(pairs[side])), common })
    }

    /// A text that does not fit the other side's type stays text, and so differs.
    #[inline]
    fn values(&self, pair: usize) -> [Value<'_>; 2] {
        self.cells.each_ref().map(|cells| match cells.get(pair) {
            value if cells.data_type() == self.common => value,
            value => widen_value(value, self.common).unwrap_or(value),
        })
    }

    fn differing(&self) -> Vec<usize> {
        let differs = |&pair: &usize| match self.values(pair) {
            [Value::Double(left), Value::Double(right)] => left != right && !(left.is_nan() && right.is_nan()),
            [left, right] => left != right,
        };
        (0..self.cells[0].len()).filter(differs).collect()
    }

    /// Nearly always; or more often than not, and well beyond what two unrelated columns with these values would.
    fn mostly_agrees(&self) -> bool {
        let pairs = self.cells[0].len();
        let mut counts: HashMap<String, [u32; 2]> = HashMap::new();
        for pair in 0..pairs {
            for (side, value) in self.values(pair).into_iter().enumerate() {
                counts.entry(value.to_string()).or_default()[side] += 1;
            }
        }
        let by_chance = counts.values().map(|&[left, right]| f64::from(left * right)).sum::<f64>() / pairs as f64;
        let agreeing = (pairs - self.differing().len()) as f64;
        let is_beyond_chance = agreeing - by_chance >= 0.4 * (pairs as f64 - by_chance);
        let is_nearly_all = agreeing >= 0.95 * pairs as f64;
        agreeing >= 2.0 && 2.0 * agreeing >= pairs as f64 && (is_beyond_chance || is_nearly_all)
    }

    /// The sum of left minus right over these pairs.
    fn difference(&self, pairs: &[usize], units: &mut Units) -> Option<i128> {
        let mut sum = 0_i128;
        for &pair in pairs {
            let [left, right] = self.values(pair).map(|value| units.read(value));
            sum = sum.checked_add(left?.checked_sub(right?)?)?;
        }
        Some(sum)
    }
}

/// The left rows that have exactly one match, and those matches.
fn paired_rows(subject: &Subject<'_>) -> [Vec<u32>; 2] {
    let only_match = |key: KeyCount| match subject.ledger.right_matches(key) {
        &[row] => row,
        _ => Column::NO_ROW,
    };
    let mut matches =
        subject.ledger.spread(Side::Left, &subject.ledger.left_keys().map(only_match).collect::<Vec<_>>());
    let mut left: Vec<u32> = (0..matches.len() as u32).collect();
    left.retain(|&row| matches[row as usize] != Column::NO_ROW);
    matches.retain(|&row| row != Column::NO_ROW);
    [left, matches]
}

pub fn finding(subject: &Subject<'_>) -> Option<Finding> {
    let twins = subject.twins();
    if twins.is_empty() || subject.is_hierarchy() {
        return None;
    }
    let pairs = paired_rows(subject);
    let sample = pairs.each_ref().map(|rows| sampled(rows));
    let mut is_differing = vec![false; pairs[Side::Left].len()];
    let mut marked = Vec::new();
    let mut parts = Vec::new();
    for twin in twins.into_iter().take(MAX_COLUMNS) {
        let sample = Compared::new(subject, twin, sample.each_ref().map(Vec::as_slice));
        let Some(common) = sample.filter(Compared::mostly_agrees).map(|sample| sample.common) else { continue };
        let mut units = Units::of(common);
        let mut count = 0;
        let mut sum = Some(0_i128);
        for (batch, marks) in is_differing.chunks_mut(BATCH_PAIRS).enumerate() {
            let rows = pairs.each_ref().map(|rows| &rows[batch * BATCH_PAIRS..][..marks.len()]);
            let compared = Compared::new(subject, twin, rows)?;
            let differing = compared.differing();
            for &pair in &differing {
                marks[pair] = true;
            }
            count += differing.len();
            sum = sum.and_then(|sum| sum.checked_add(compared.difference(&differing, &mut units)?));
        }
        if count == 0 {
            continue;
        }
        let name = subject.name(Side::Left, twin[Side::Left]);
        let mut part = format!("{name} differs in {}", counted(count, "row"));
        let is_amount = common.is_numeric() && is_measure(name, subject.column(Side::Left, twin[Side::Left]));
        if let Some(sum) = sum.filter(|_| is_amount) {
            part += &format!(", by {} in all (left minus right)", units.signed_text(sum));
        }
        parts.push(part);
        marked.push(twin);
    }
    let differing: Vec<usize> = (0..is_differing.len()).filter(|&pair| is_differing[pair]).collect();
    (!differing.is_empty()).then(|| described(subject, &pairs, &differing, &marked, parts))
}

fn described(
    subject: &Subject<'_>,
    pairs: &[Vec<u32>; 2],
    differing: &[usize],
    marked: &[[usize; 2]],
    mut parts: Vec<String>,
) -> Finding {
    if parts.len() > NAMED_COLUMNS {
        let others = parts.split_off(NAMED_COLUMNS).len();
        parts.push(format!("and so on in {}", counted(others, "more column")));
    }
    let [only_left, only_right] = Side::BOTH.map(|side| subject.ledger.side(side).unmatched);
    let [left, right] = subject.names;
    let message = format!(
        "Of {} in both tables, {} {}: {}. Only in {left}: {}. Only in {right}: {}.",
        counted(pairs[Side::Left].len(), "row"),
        grouped(differing.len() as u64),
        if differing.len() == 1 { "differs" } else { "differ" },
        parts.join("; "),
        counted(only_left, "row"),
        counted(only_right, "row"),
    );
    let mut ids: Vec<u32> =
        differing.iter().map(|&pair| subject.ledger.key_ids(Side::Left)[pairs[Side::Left][pair] as usize]).collect();
    ids.sort_unstable();
    ids.dedup();
    let keys: Vec<KeyCount> = ids.into_iter().map(|id| subject.ledger.key(id)).collect();
    let mut rows = vec![Rows { label: "Differs".to_owned(), ..subject.rows_of_keys(&keys) }];
    for side in Side::BOTH.into_iter().filter(|&side| subject.ledger.side(side).unmatched > 0) {
        rows.push(Rows { label: format!("Only {side}"), ..subject.rows_of_kind(side, RowKind::Unmatched) });
    }
    let evidence = |side: Side| {
        let columns: Vec<usize> = marked.iter().map(|twin| twin[side]).collect();
        subject.evidence(side, differing.iter().map(|&pair| pairs[side][pair]), &columns)
    };
    Finding {
        evidence: Side::BOTH.map(evidence),
        rows,
        ..Finding::new(Kind::DifferingValues, Severity::Warning, differing.len() as u64, message)
    }
}
