//! Every count and row must equal what a nested loop gives.

use std::collections::{HashMap, HashSet};

use fastrand::Rng;
use joinlens_core::{
    Column, Condition, DataType, Distinct, Fate, GroupCache, Join, JoinType, KeyPair, Lineage, Side, Table, Value,
    parse,
};

const POOLS: &[(&str, &[&str])] = &[
    ("int", &["0", "1", "2", "-1", "3"]),
    ("int", &["0", "2147483647", "-2147483648"]),
    ("bigint", &["0", "1", "2", "5"]),
    // What a hash table's free lanes hold.
    ("bigint", &["0", "17179869184", "-1"]),
    ("bigint", &["9223372036854775807", "9223372036854775806"]),
    ("bigint", &["0", "-9223372036854775808", "9007199254740993", "9007199254740992"]),
    ("double", &["0.0", "-0.0", "NaN", "1", "2.5", "Infinity", "9007199254740992"]),
    ("decimal(5,2)", &["0", "1", "2.5", "-1"]),
    ("decimal(25,0)", &["0", "1", "9007199254740993", "1000000000000000000000"]),
    // Close together across the ends of 32 bits, and equal in those bits alone.
    ("bigint", &["2147483646", "2147483647", "2147483648", "2147483649"]),
    ("bigint", &["4294967295", "4294967296", "4294967297", "4294967298"]),
    ("bigint", &["1", "4294967297", "-2147483648", "2147483648", "-2147483649"]),
    // With a prefix, and at its edges.
    ("string", &["user-", "user-1", "user-1\0", "user-12345678", "user-é", "user-è"]),
    ("string", &["user", "usex-1", "user-1", "user-123456789", "user-12345678", "1"]),
    ("string", &["fifteen bytes...1", "fifteen bytes...12345678", "fifteen bytes..!1", "fifteen bytes..."]),
    (
        "string",
        &[
            "",
            "a",
            "A",
            "a ",
            "é",
            "NULL",
            "\0",
            "7 bytes",
            "8 bytes.",
            "fifteen bytes..",
            "fifteen bytes...",
            "a longer key than sixteen bytes",
        ],
    ),
    ("string", &["fifteen bytes...", "fifteen bytes...\0", "fifteen bytes...fifteen bytes...", "fifteen bytes...é"]),
    ("string", &["", "fifteen bytes...", "fifteen bytes...fifteen bytes..."]),
    ("boolean", &["true", "false"]),
    ("date", &["1970-01-01", "1970-01-02", "1969-12-31"]),
    ("timestamp", &["1970-01-01 00:00:00", "1970-01-02 00:00:00", "1970-01-01 00:00:00.000001"]),
];

fn column(rng: &mut Rng, (name, pool): (&str, &[&str]), rows: usize) -> Column {
    let data_type = name.parse().unwrap();
    let nulls = rng.choice([0, 0, 2, 5, 10]).unwrap();
    let values = (0..rows).map(|_| match rng.u8(..10) < nulls {
        true => Value::Null,
        false => parse(rng.choice(pool).unwrap(), data_type).unwrap(),
    });
    Column::from_values(data_type, values)
}

fn family(name: &str) -> &str {
    match name {
        "string" | "boolean" => name,
        "date" | "timestamp" => "time",
        _ => "number",
    }
}

/// Written apart from the crate's own coercion and hashing.
fn equal(a: Value, b: Value, null_safe: bool) -> bool {
    let exact = |value| match value {
        Value::Int(n) => i128::from(n) * 100,
        Value::BigInt(n) => i128::from(n) * 100,
        Value::Decimal { unscaled, scale } => unscaled * 10_i128.pow(2 - u32::from(scale)),
        Value::Date(days) => i128::from(days) * 86_400_000_000,
        Value::Timestamp(micros) => micros.into(),
        Value::Boolean(truth) => truth.into(),
        _ => unreachable!(),
    };
    match (a, b) {
        (Value::Null, _) | (_, Value::Null) => null_safe && a == b,
        (Value::String(a), Value::String(b)) => a == b,
        (Value::Double(_), _) | (_, Value::Double(_)) => {
            let [a, b] = [a, b].map(|value| value.to_string().parse::<f64>().unwrap());
            a == b || (a.is_nan() && b.is_nan())
        }
        _ => exact(a) == exact(b),
    }
}

struct Case {
    tables: [Table; 2],
    null_safe: Vec<bool>,
}

impl Case {
    fn random(rng: &mut Rng, max_rows: usize) -> Self {
        let rows = [rng.usize(..=max_rows), rng.usize(..=max_rows)];
        let null_safe: Vec<_> = (0..rng.choice([0, 1, 1, 1, 2, 3]).unwrap()).map(|_| rng.bool()).collect();
        let mut columns = [vec![], vec![]];
        for part in 0..null_safe.len() {
            let left = *rng.choice(POOLS).unwrap();
            let alike: Vec<_> = POOLS.iter().filter(|pool| family(pool.0) == family(left.0)).collect();
            let right = if rng.bool() { left } else { *rng.choice(alike).unwrap() };
            for side in Side::BOTH {
                columns[side].push((format!("k{part}"), column(rng, [left, right][side], rows[side])));
            }
        }
        for side in Side::BOTH {
            columns[side].push(("n".into(), Column::bigints(0..rows[side] as i64)));
        }
        let [left, right] = columns.map(|columns| Table::new(columns).unwrap());
        Self { tables: if rng.u8(..8) == 0 { [left.clone(), left] } else { [left, right] }, null_safe }
    }

    fn condition(&self) -> Condition {
        let key = |(part, &null_safe)| KeyPair { left: format!("k{part}"), right: format!("K{part}"), null_safe };
        Condition::On(self.null_safe.iter().enumerate().map(key).collect())
    }

    fn matches(&self, left: u32, right: u32) -> bool {
        self.null_safe.iter().enumerate().all(|(part, &null_safe)| {
            let cell = |side: Side, row: u32| self.tables[side].columns()[part].get(row as usize);
            equal(cell(Side::Left, left), cell(Side::Right, right), null_safe)
        })
    }

    fn rows(&self, side: Side) -> std::ops::Range<u32> {
        0..self.tables[side].rows() as u32
    }

    fn partners(&self, side: Side) -> Vec<Vec<u32>> {
        let matches = |own, other| if side == Side::Left { self.matches(own, other) } else { self.matches(other, own) };
        self.rows(side).map(|own| self.rows(side.other()).filter(|&other| matches(own, other)).collect()).collect()
    }
}

fn nested_loop([of_left, of_right]: &[Vec<Vec<u32>>; 2], how: JoinType) -> Vec<Lineage> {
    use JoinType::*;
    let mut rows = vec![];
    for (left, partners) in (0..).zip(of_left) {
        match (how, partners.is_empty()) {
            (Left | Full | Anti, true) | (Semi, false) => rows.push(Lineage { left: Some(left), right: None }),
            (Semi | Anti, _) => {}
            _ => rows.extend(partners.iter().map(|&right| Lineage { left: Some(left), right: Some(right) })),
        }
    }
    if matches!(how, Right | Full) {
        let lonely = (0..).zip(of_right).filter(|(_, partners)| partners.is_empty());
        rows.extend(lonely.map(|(right, _)| Lineage { left: None, right: Some(right) }));
    }
    rows
}

fn check(rng: &mut Rng, case: &Case, cache: &mut GroupCache) {
    let [left, right] = &case.tables;
    let join = Join::with_cache(left, right, &case.condition(), cache).unwrap();
    let ledger = join.ledger();
    let partners = Side::BOTH.map(|side| case.partners(side));

    for side in Side::BOTH {
        let matches: Vec<_> = case.rows(side).map(|row| ledger.key_of(side, row).matches(side) as usize).collect();
        assert_eq!(matches, partners[side].iter().map(Vec::len).collect::<Vec<_>>());
        let keys = &case.tables[side].columns()[..case.null_safe.len()];
        let null_keys = case.rows(side).filter(|&row| keys.iter().any(|key| key.is_null(row as usize))).count();
        assert_eq!(ledger.side(side).null_keys, null_keys as u64);
        assert_eq!(ledger.side(side).unmatched, matches.iter().filter(|&&count| count == 0).count() as u64);
        assert_eq!(ledger.side(side).most_matches as usize, matches.iter().copied().max().unwrap_or(0));
    }
    let word = |side: Side| if partners[side.other()].iter().any(|rows| rows.len() > 1) { "many" } else { "one" };
    assert_eq!(ledger.relationship().to_string(), format!("{}-to-{}", word(Side::Left), word(Side::Right)));

    for how in JoinType::ALL {
        let (view, expected) = (join.view(how), nested_loop(&partners, how));
        assert_eq!(view.rows(), expected.len() as u64, "{how:?}");
        assert_eq!(view.window(0, usize::MAX), expected, "{how:?}");
        for _ in 0..4 {
            let (offset, limit) = (rng.usize(..expected.len() + 2), rng.usize(..9));
            let window: Vec<_> = expected.iter().copied().skip(offset).take(limit).collect();
            assert_eq!(view.window(offset as u64, limit), window, "{how:?} from {offset}");
        }

        let mut by_key = vec![0; ledger.keys().len()];
        for row in &expected {
            let side = if row.left.is_some() { Side::Left } else { Side::Right };
            by_key[ledger.key_of(side, row.row(side).unwrap()).id as usize] += 1;
        }
        assert_eq!(ledger.keys().map(|key| key.output(how)).collect::<Vec<_>>(), by_key);
        by_key.sort_by(|a, b| b.cmp(a));
        by_key.truncate(3);
        assert_eq!(ledger.largest_keys(how, 3).iter().map(|key| key.output(how)).collect::<Vec<_>>(), by_key);

        for side in Side::BOTH {
            let mut copies = vec![0; case.tables[side].rows()];
            expected.iter().filter_map(|row| row.row(side)).for_each(|row| copies[row as usize] += 1);
            let rows_with = |wanted| copies.iter().filter(|&&count: &&u32| count.min(2) == wanted).count() as u64;
            let fate = Fate { dropped: rows_with(0), kept_once: rows_with(1), multiplied: rows_with(2) };
            assert_eq!(ledger.side(side).fate(how, side), fate, "{how:?} {side}");
        }
    }
}

#[test]
fn small_joins_equal_a_nested_loop() {
    let (mut rng, mut cache) = (Rng::with_seed(1), GroupCache::default());
    for _ in 0..3000 {
        let case = Case::random(&mut rng, 9);
        check(&mut rng, &case, &mut cache);
    }
}

#[test]
fn windows_are_right_across_prefix_sum_blocks() {
    let (mut rng, mut cache) = (Rng::with_seed(2), GroupCache::default());
    for _ in 0..8 {
        let case = Case::random(&mut rng, 600);
        check(&mut rng, &case, &mut cache);
    }
}

#[test]
fn a_cached_side_is_regrouped_when_the_other_side_changes_type() {
    let (mut rng, mut cache) = (Rng::with_seed(3), GroupCache::default());
    let left = Table::new([("k0", column(&mut rng, POOLS[4], 12))]).unwrap();
    for _ in 0..60 {
        let pool = POOLS[rng.usize(..8)];
        let right = Table::new([("k0", column(&mut rng, pool, 6))]).unwrap();
        let case = Case { tables: [left.clone(), right], null_safe: vec![rng.bool()] };
        check(&mut rng, &case, &mut cache);
    }
}

#[test]
fn edits_of_one_row_equal_a_nested_loop() {
    let mut rng = Rng::with_seed(6);
    for _ in 0..300 {
        let (mut case, mut cache) = (Case::random(&mut rng, 9), GroupCache::default());
        for _ in 0..6 {
            check(&mut rng, &case, &mut cache);
            let table = &mut case.tables[usize::from(rng.u8(..5) > 0)];
            let (mut columns, rows) = (table.columns().to_vec(), table.rows());
            for _ in 0..rng.usize(1..3).min(rows) {
                let (at, pool) = (rng.usize(..columns.len()), rng.choice(POOLS).unwrap().1);
                let others = POOLS.iter().find(|own| own.0.parse() == Ok(columns[at].data_type()) && own.1 == pool);
                let value = others
                    .map_or(Value::Null, |own| parse(rng.choice(own.1).unwrap(), columns[at].data_type()).unwrap());
                let value = if rng.bool() { value } else { columns[at].get(rng.usize(..rows)) };
                columns[at] = columns[at].with_value(rng.usize(..rows.min(3)), value).into();
            }
            *table = Table::new(table.names().iter().zip(columns)).unwrap();
        }
    }
}

/// Enough keys for the hash table to grow, and for whole blocks of keys to be passed over.
#[test]
fn many_keys_equal_a_count_by_key() {
    let mut rng = Rng::with_seed(7);
    type Spelling = fn(u32) -> String;
    let encoded: [(&str, Spelling); 7] = [
        ("bigint", |key| key.to_string()),
        ("bigint", |key| (u64::from(key) << 40).to_string()),
        ("string", |key| format!("k{key}")),
        // Too few lack the prefix, or are too long, for a sample to show it.
        ("string", |key| format!("{}{key}", ["CUST-", "GUEST-", "CUST-000000"][(key as usize % 1500).min(3) % 3])),
        ("string", |key| format!("{:012x}", u64::from(key).reverse_bits() >> 16)),
        ("string", |key| format!("a key that is too long to pack: {key}")),
        ("string", |key| format!("{key:0width$}", width = key as usize % 20)),
    ];
    for (name, encode) in encoded.repeat(3) {
        let keys = [40_000, 5000].map(|rows| (0..rows).map(|_| rng.u32(..6000)).collect::<Vec<_>>());
        let [left, right] = keys.each_ref().map(|keys| {
            let (texts, data_type): (Vec<_>, DataType) =
                (keys.iter().map(|&key| encode(key)).collect(), name.parse().unwrap());
            Table::new([(
                "k",
                Column::from_values(data_type, texts.iter().map(|text| parse(text, data_type).unwrap())),
            )])
            .unwrap()
        });
        let (mut counts, mut order) = (vec![[0_u32; 2]; 6000], Vec::new());
        for (side, &key) in keys.iter().enumerate().flat_map(|(side, keys)| keys.iter().map(move |key| (side, key))) {
            order.extend(Some(key as usize).filter(|&key| counts[key] == [0, 0]));
            counts[key as usize][side] += 1;
        }
        let join = Join::new(&left, &right, &Condition::using(["k"])).unwrap();
        assert!(join.ledger().keys().map(|key| key.rows).eq(order.iter().map(|&key| counts[key])));
        for how in JoinType::ALL {
            let mut all: Vec<_> = join.ledger().keys().collect();
            all.sort_by_key(|key| std::cmp::Reverse(key.output(how)));
            assert_eq!(join.ledger().largest_keys(how, 100), all[..100]);
            assert_eq!(join.ledger().rows(how), all.iter().map(|key| key.output(how)).sum());
        }
    }
}

#[test]
fn distinct_keeps_the_first_of_each_row() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..500 {
        let rows = rng.usize(..20);
        let columns = (0..rng.usize(1..4)).map(|_| {
            let pool = *rng.choice(POOLS).unwrap();
            ("c", column(&mut rng, pool, rows))
        });
        let table = Table::new(columns).unwrap();
        let same = |a, b| table.columns().iter().all(|column| equal(column.get(a), column.get(b), true));
        let firsts: Vec<_> = (0..rows).filter(|&row| !(0..row).any(|earlier| same(earlier, row))).collect();

        let distinct = Distinct::new(&table);
        let kept: Vec<_> = (0..distinct.table().rows() as u32).map(|row| distinct.source_row(row) as usize).collect();
        assert_eq!(kept, firsts);
    }
}

#[test]
fn every_nan_is_one_key() {
    let nans = [f64::NAN, -f64::NAN, f64::from_bits(0x7ff8_0000_0000_0001)];
    assert_eq!(nans.iter().map(|nan| nan.to_bits()).collect::<HashSet<_>>().len(), 3);
    let table = Table::new([("k", Column::from_values(DataType::Double, nans.map(Value::Double)))]).unwrap();
    assert_eq!(Join::new(&table, &table, &Condition::using(["k"])).unwrap().ledger().rows(JoinType::Inner), 9);
}

#[test]
fn no_text_makes_a_cast_panic() {
    let mut rng = Rng::with_seed(5);
    let pieces = ["2025", "-", "03", "1", " ", "T", ":", ".", "e", "+", "9999999999", "é", "Z", "0", "d", "\0"];
    let mut accepted = 0;
    for _ in 0..20_000 {
        let text: String = (0..rng.usize(..12)).map(|_| rng.choice(pieces).unwrap()).collect();
        for (name, _) in POOLS {
            if let Ok(value) = parse(&text, name.parse().unwrap()) {
                let printed = value.to_string();
                assert_eq!(parse(&printed, name.parse().unwrap()).unwrap().to_string(), printed, "{text:?} as {name}");
                accepted += 1;
            }
        }
    }
    assert!(accepted > 20_000);
}

#[test]
fn keys_that_crowd_the_table_are_grouped_as_by_a_map() {
    let mut rng = Rng::with_seed(9);
    let keys: Vec<Option<i64>> = (0..500_000)
        .map(|_| Some(if rng.u8(..4) == 0 { 7 } else { rng.i64(0..400_000) << 30 }).filter(|_| rng.u8(..) > 0))
        .collect();
    let column = Column::from_values(DataType::BigInt, keys.iter().map(|key| key.map_or(Value::Null, Value::BigInt)));
    let mut ids = HashMap::new();
    let mut id_of = |key| {
        let next = ids.len() as u32;
        *ids.entry(key).or_insert(next)
    };
    let expected: Vec<u32> = keys.iter().map(&mut id_of).collect();
    let table = Table::new([("k", column)]).unwrap();
    let join = Join::new(&table, &table, &Condition::using(["k"])).unwrap();
    assert!(ids.len() > 200_000 && join.ledger().key_ids(Side::Left) == expected);
    assert!(join.ledger().keys().all(|key| key.rows[0] == key.rows[1]));
}
