//! Periods and as-of joins against a nested loop.

use std::cmp::Ordering;

use fastrand::Rng;
use joinlens_core::{
    Bound, Code, Column, Condition, DataType, Direction, Join, JoinType, Lineage, RowKind, Selection, Side, Table,
    TimeCondition, TimeRule, Value,
};

const WORDS: [&str; 9] = ["", "A", "B", "a", "aaaaaaaaa", "aaaaaaaab", "b", "é", "😀"];
const DOUBLES: [f64; 9] = [f64::NEG_INFINITY, -2.5, -1e-300, 0.0, 1e-300, 0.1, 7.0, f64::INFINITY, f64::NAN];
const BIGINTS: [i64; 9] = [i64::MIN, i64::MIN + 1, -1, 0, 1, 2, 1 << 40, i64::MAX - 1, i64::MAX];
const LONG: DataType = DataType::Decimal { precision: 38, scale: 2 };
const SHORT: DataType = DataType::Decimal { precision: 12, scale: 2 };

/// A row: its key, and one or two steps on a scale. The nested loop compares the steps.
type Row = [Option<u32>; 3];

/// Each step as a value of some type, in rising order. A scale of few steps has the types' extremes.
fn value(step: u32, steps: u32, data_type: DataType, rng: &mut Rng) -> Value<'static> {
    let signed = step as i32 - 3;
    match data_type {
        DataType::String => Value::String(WORDS[step as usize]),
        DataType::Double if steps > 9 => Value::Double(signed.into()),
        DataType::Double if step == 3 && rng.bool() => Value::Double(-0.0),
        DataType::Double => Value::Double(DOUBLES[step as usize]),
        DataType::BigInt if steps > 9 => Value::BigInt(signed.into()),
        DataType::BigInt => Value::BigInt(BIGINTS[step as usize]),
        DataType::Date => Value::Date(signed.pow(3)),
        DataType::Timestamp => Value::Timestamp(i64::from(signed).pow(3) * 86_400_000_000),
        LONG => Value::Decimal { unscaled: i128::from(signed) << 100, scale: 2 },
        SHORT => Value::Decimal { unscaled: i128::from(signed) * 100, scale: 2 },
        _ => Value::Int(signed),
    }
}

struct Case {
    rows: [Vec<Row>; 2],
    tables: [Table; 2],
    has_key: bool,
    null_safe: bool,
    time: TimeCondition,
}

impl Case {
    fn new(rng: &mut Rng) -> Self {
        use DataType::{BigInt, Date, Double, Int, Timestamp};
        let is_long = rng.u32(0..8) == 0;
        let steps = if rng.bool() || is_long { rng.u32(10..200) } else { 9 };
        // Of the time, the start and the end.
        let types = match steps {
            9 => [rng.choice([DataType::String, Double, BigInt, LONG, Date]).unwrap(); 3],
            _ => {
                let family = rng.choice([&[Date, Timestamp][..], &[Int, BigInt, Double, SHORT]]).unwrap();
                [(); 3].map(|()| *rng.choice(family).unwrap())
            }
        };
        let bound = |rng: &mut Rng, column: &str| {
            (rng.u32(0..8) > 0).then(|| Bound { column: column.into(), included: rng.bool(), null_is_open: rng.bool() })
        };
        let rule = match rng.u32(0..4) {
            0 => TimeRule::AsOf { column: "a".into(), direction: Direction::Backward },
            1 => TimeRule::AsOf { column: "a".into(), direction: Direction::Forward },
            _ => TimeRule::Within { from: bound(rng, "a"), to: bound(rng, "b") },
        };
        let time = TimeCondition { at: "a".to_owned(), rule, swapped: rng.u32(0..3) == 0 };
        let rows = Side::BOTH.map(|_| {
            let count = rng.u32(0..if is_long { 70 } else { 12 });
            let row = |_| [3, steps, steps].map(|limit| (rng.u32(0..7) > 0).then(|| rng.u32(0..limit)));
            (0..count).map(row).collect::<Vec<Row>>()
        });
        let tables = Side::BOTH.map(|side| {
            let types = [Int, types[usize::from(side != time.side())], types[2]];
            let columns = [0, 1, 2].map(|at| {
                let cell = |row: &Row| row[at].map_or(Value::Null, |step| value(step, steps, types[at], rng));
                Column::from_values(types[at], rows[side].iter().map(cell))
            });
            Table::new(["k", "a", "b"].into_iter().zip(columns)).unwrap()
        });
        Self { rows, tables, has_key: rng.u32(0..3) > 0, null_safe: rng.bool(), time }
    }

    fn join(&self) -> Join {
        let keys = if self.has_key { Condition::on([("k", "k")], self.null_safe) } else { Condition::Always };
        Join::new(&self.tables[0], &self.tables[1], &keys).unwrap().in_time(&self.time).unwrap()
    }

    fn have_equal_keys(&self, a: &Row, b: &Row) -> bool {
        !self.has_key || (a[0] == b[0] && (self.null_safe || a[0].is_some()))
    }

    fn is_pair(&self, pair: [u32; 2]) -> bool {
        let side = self.time.side();
        let [own, other] = [side, side.other()].map(|side| &self.rows[side][pair[side] as usize]);
        let Some(at) = own[1].filter(|_| self.have_equal_keys(own, other)) else { return false };
        let holds = |bound: &Option<Bound>, limit: Option<u32>, inside: Ordering| match (bound, limit) {
            (None, _) => true,
            (Some(bound), None) => bound.null_is_open,
            (Some(bound), Some(limit)) => at.cmp(&limit) == inside || (bound.included && at == limit),
        };
        match &self.time.rule {
            TimeRule::Within { from, to } => {
                holds(from, other[1], Ordering::Greater) && holds(to, other[2], Ordering::Less)
            }
            TimeRule::AsOf { direction, .. } => {
                let times = self.rows[side.other()].iter().filter(|row| self.have_equal_keys(own, row));
                let times = times.filter_map(|row| row[1]);
                let nearest = match direction {
                    Direction::Backward => times.filter(|&time| time <= at).max(),
                    Direction::Forward => times.filter(|&time| time >= at).min(),
                };
                nearest.is_some() && nearest == other[1]
            }
        }
    }

    fn numbers(&self, side: Side) -> std::ops::Range<u32> {
        0..self.rows[side].len() as u32
    }

    fn pairs(&self) -> Vec<[u32; 2]> {
        let all = self.numbers(Side::Left).flat_map(|left| self.numbers(Side::Right).map(move |right| [left, right]));
        all.filter(|&pair| self.is_pair(pair)).collect()
    }

    fn result(&self, pairs: &[[u32; 2]], how: JoinType) -> Vec<Lineage> {
        let mut rows = Vec::new();
        for left in self.numbers(Side::Left) {
            let partners: Vec<_> = pairs.iter().filter(|pair| pair[0] == left).map(|pair| Some(pair[1])).collect();
            let partners = match (how, partners.is_empty()) {
                (JoinType::Left | JoinType::Full | JoinType::Anti, true) | (JoinType::Semi, false) => vec![None],
                (JoinType::Anti, false) => Vec::new(),
                _ => partners,
            };
            rows.extend(partners.into_iter().map(|right| Lineage { left: Some(left), right }));
        }
        if matches!(how, JoinType::Right | JoinType::Full) {
            let alone = self.numbers(Side::Right).filter(|&right| matches_in(pairs, Side::Right, right) == 0);
            rows.extend(alone.map(|right| Lineage { left: None, right: Some(right) }));
        }
        rows
    }
}

fn matches_in(pairs: &[[u32; 2]], side: Side, row: u32) -> u32 {
    pairs.iter().filter(|pair| pair[side] == row).count() as u32
}

fn check_counts(case: &Case, join: &Join, pairs: &[[u32; 2]]) {
    for side in Side::BOTH {
        let matches: Vec<u32> = case.numbers(side).map(|row| matches_in(pairs, side, row)).collect();
        assert_eq!(case.numbers(side).map(|row| join.key_of(side, row).matches(side)).collect::<Vec<_>>(), matches);
        let counts = join.side(side);
        assert_eq!(counts.unmatched, matches.iter().filter(|&&matches| matches == 0).count() as u64);
        assert_eq!(counts.matched_many, matches.iter().filter(|&&matches| matches > 1).count() as u64);
        assert_eq!(counts.most_matches, matches.into_iter().max().unwrap_or(0));
    }
    for left in case.numbers(Side::Left) {
        let partners: Vec<u32> = case.numbers(Side::Right).filter(|&right| join.is_pair([left, right])).collect();
        assert_eq!(partners, *join.partners(left));
    }
}

fn check_rows(case: &Case, join: &Join, pairs: &[[u32; 2]], how: JoinType, rng: &mut Rng) {
    let expected = case.result(pairs, how);
    let view = join.view(how);
    assert_eq!(view.window(0, usize::MAX), expected);
    let offset = rng.u32(0..=expected.len() as u32) as usize;
    assert_eq!(view.window(offset as u64, 3), expected[offset..expected.len().min(offset + 3)]);
    let numbers = Side::BOTH.map(|side| expected.iter().map(move |row| row.row(side).unwrap_or(Column::NO_ROW)));
    let [left, right] = numbers.map(Vec::from_iter);
    assert_eq!(view.source_rows(), [left, if how.pairs_rows() { right } else { Vec::new() }]);

    let key_of = |row: &Lineage| Side::BOTH.into_iter().find_map(|side| Some(join.key_of(side, row.row(side)?).id));
    let rows_of = |id: u32| expected.iter().filter(|row| key_of(row) == Some(id)).count() as u64;
    let mut keys: Vec<(u32, u64)> = join.ledger().keys().map(|key| (key.id, rows_of(key.id))).collect();
    keys.sort_by_key(|&(_, rows)| std::cmp::Reverse(rows));
    keys.truncate(2);
    assert_eq!(Vec::from_iter(join.largest_keys(how, 2).iter().map(|tally| (tally.key.id, tally.output(how)))), keys);

    let side = if how.pairs_rows() && rng.bool() { Side::Right } else { Side::Left };
    let (kind, wanted) =
        rng.choice([(RowKind::Unmatched, 0), (RowKind::MatchedOnce, 1), (RowKind::MatchedMany, 2)]).unwrap();
    let is_wanted = |row: &&Lineage| row.row(side).is_some_and(|row| matches_in(pairs, side, row).min(2) == wanted);
    let selected = view.only(&join.select(&Selection::Rows(side, kind), how));
    assert_eq!(selected.window(0, usize::MAX), Vec::from_iter(expected.iter().filter(is_wanted).copied()));
}

#[test]
fn every_join_type_agrees_with_a_nested_loop() {
    for seed in 0..1_200 {
        println!("seed {seed}");
        let rng = &mut Rng::with_seed(seed);
        let case = Case::new(rng);
        let pairs = case.pairs();
        let mut join = case.join();
        if seed % 5 == 0 {
            join = join.with_pairs(Side::BOTH.map(|side| pairs.iter().map(|pair| pair[side]).collect()));
        }
        check_counts(&case, &join, &pairs);
        for how in JoinType::ALL {
            check_rows(&case, &join, &pairs, how, rng);
        }
    }
}

fn within(at: Column, [from, to]: [Column; 2]) -> joinlens_core::Result<Join> {
    let time = TimeCondition::within("at".into(), Some("from".into()), Some("to".into()), false);
    Join::new(&Table::new([("at", at)])?, &Table::new([("from", from), ("to", to)])?, &Condition::Always)?
        .in_time(&time)
}

#[test]
fn billions_of_pairs_are_counted_and_read_without_being_listed() {
    let bounds = [Column::bigints(-50_000..0), Column::bigints(100_000..150_000)];
    let view = within(Column::bigints(0..100_000), bounds).unwrap().view(JoinType::Inner);
    assert_eq!(view.rows(), 5_000_000_000);
    let rows = [(99_998, 49_999), (99_999, 0)].map(|(left, right)| Lineage { left: Some(left), right: Some(right) });
    assert_eq!(view.window(view.rows() - 50_001, 2), rows);
}

#[test]
fn times_that_cannot_be_compared_exactly_are_refused() {
    let dates = || Column::from_values(DataType::Date, [Value::Date(0)]);
    let code = |at, bounds| within(at, bounds).unwrap_err().code;
    assert_eq!(code(Column::bigints([1]), [dates(), dates()]), Code::BinaryOpDiffTypes);
    assert_eq!(code(Column::strings(["soon"]), [dates(), dates()]), Code::CastInvalidInput);
    let end = Column::from_values(DataType::Double, [Value::Double(1e30)]);
    assert_eq!(code(Column::bigints([1 << 60]), [Column::bigints([(1 << 60) + 1]), end]), Code::Unsupported);
}
