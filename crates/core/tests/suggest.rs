use joinlens_core::{Column, DataType, Table, Value, connect_tables, suggest_keys};

fn numbers(rows: i64, value: impl Fn(i64) -> i64) -> Column {
    Column::bigints((0..rows).map(value))
}

fn texts(rows: i64, value: impl Fn(i64) -> String) -> Column {
    let cells: Vec<String> = (0..rows).map(value).collect();
    Column::strings(cells.iter().map(String::as_str))
}

fn table<const N: usize>(columns: [(&str, Column); N]) -> Table {
    Table::new(columns).unwrap()
}

/// Each key as `a=b c=d`. The tables' names say nothing, and the answer is the same from either side.
fn keys(left: &Table, right: &Table) -> Vec<String> {
    let spell = |tables: [&Table; 2], [first, second]: [usize; 2]| -> Vec<String> {
        let pair = |pair: &[String; 2]| format!("{}={}", pair[first], pair[second]);
        let suggestions = suggest_keys([("t1", tables[0]), ("t2", tables[1])], 9);
        suggestions.iter().map(|key| key.on.iter().map(pair).collect::<Vec<_>>().join(" ")).collect()
    };
    let keys = spell([left, right], [0, 1]);
    assert_eq!(keys, spell([right, left], [1, 0]));
    keys
}

fn trips() -> Table {
    table([
        ("year", numbers(9000, |_| 2013)),
        ("seats_sold", numbers(9000, |row| row % 37 + 1)),
        ("origin", texts(9000, |row| format!("A{}", row % 3))),
        ("dest", texts(9000, |row| format!("A{}", row * 7 % 105))),
        ("tailnum", texts(9000, |row| format!("N{}", row * 13 % 500))),
        ("time_hour", Column::from_values(DataType::Timestamp, (0..9000).map(|row| Value::Timestamp(row / 6 * 3600)))),
    ])
}

fn planes() -> Table {
    table([("tailnum", texts(420, |row| format!("N{row}"))), ("year", numbers(420, |row| 1990 + row % 24))])
}

fn airports() -> Table {
    table([("faa", texts(100, |row| format!("A{row}"))), ("name", texts(100, |row| format!("Field {row}")))])
}

/// Sorted by station, so that the hours of its first rows look unique.
fn weather() -> Table {
    let hours = (0..9000).map(|row| Value::Timestamp(row % 3000 * 3600));
    table([
        ("origin", texts(9000, |row| format!("A{}", row / 3000))),
        ("year", numbers(9000, |_| 2013)),
        ("time_hour", Column::from_values(DataType::Timestamp, hours)),
    ])
}

#[test]
fn values_find_keys_that_the_names_do_not() {
    assert_eq!(keys(&trips(), &airports()), ["dest=faa", "origin=faa"]);
    assert_eq!(keys(&trips(), &planes()), ["tailnum=tailnum"]);
    assert_eq!(keys(&trips(), &weather()), ["origin=origin time_hour=time_hour"]);
}

#[test]
fn a_shared_name_is_not_enough() {
    let airlines =
        table([("carrier", texts(9, |row| format!("C{row}"))), ("name", texts(9, |row| format!("Air {row}")))]);
    assert_eq!(keys(&airlines, &airports()), [""; 0]);
    assert_eq!(keys(&planes(), &weather()), [""; 0]);
    let amounts = |other| {
        table([("Amount", numbers(50, |row| 100 + row * 77)), (other, texts(50, |row| format!("{other}{row}")))])
    };
    assert_eq!(keys(&amounts("memo"), &amounts("payee")), [""; 0]);
    let ids = |first| table([("order_id", numbers(50, |row| first + row))]);
    assert_eq!(keys(&ids(1), &ids(5000)), [""; 0]);
}

#[test]
fn small_numbers_are_not_taken_for_references_to_a_counter() {
    let customers = table([("id", numbers(200, |row| row + 1))]);
    let orders = |name| {
        table([
            ("id", numbers(3000, |row| row + 1)),
            ("items", numbers(3000, |row| row % 9 + 1)),
            (name, numbers(3000, |row| row * 7 % 200 + 1)),
        ])
    };
    assert_eq!(keys(&orders("buyer"), &customers), ["buyer=id"]);
    assert_eq!(keys(&orders("quantity"), &customers), [""; 0]);
    let own = |name| table([(name, numbers(200, |row| row + 1))]);
    assert_eq!(keys(&own("shop_id"), &own("product_id")), [""; 0]);
    assert_eq!(keys(&customers, &customers), ["id=id"]);
}

#[test]
fn a_key_that_is_spelt_otherwise_or_repeats_is_still_the_key() {
    let padded = table([("zip", texts(40, |row| format!("{:05}", row * 31)))]);
    assert_eq!(keys(&padded, &table([("zip", numbers(40, |row| row * 31))])), ["zip=zip"]);
    let shouted = table([("SKU", texts(40, |row| format!("AB-{} ", row / 4)))]);
    assert_eq!(keys(&shouted, &table([("sku", texts(30, |row| format!("ab-{}", row / 3)))])), ["SKU=sku"]);
}

#[test]
fn tables_are_connected_from_the_fact_table_in_any_order() {
    let notes = table([("text", texts(20_000, |row| format!("note {row}")))]);
    let mut tables = [("a", weather()), ("b", notes), ("c", airports()), ("d", trips()), ("e", planes())];
    for _ in 0..tables.len() {
        tables.rotate_left(1);
        let given: Vec<_> = tables.iter().map(|(name, table)| (*name, table)).collect();
        let spell = |step: &joinlens_core::Connection| match &step.key {
            Some((earlier, on)) => format!("{}.{} {}.{}", given[*earlier].0, on[0][0], given[step.table].0, on[0][1]),
            None => given[step.table].0.to_owned(),
        };
        let mut order: Vec<String> = connect_tables(&given, 0).iter().map(spell).collect();
        order[1..4].sort();
        assert_eq!(order, ["d", "d.dest c.faa", "d.origin a.origin", "d.tailnum e.tailnum", "b"]);
    }
}

#[test]
fn a_new_table_joins_whichever_earlier_one_has_its_key() {
    let tables = [("planes", &planes()), ("trips", &trips()), ("airports", &airports())];
    let added = connect_tables(&tables, 2);
    assert_eq!(added.len(), 1);
    assert_eq!(added[0].key, Some((1, vec![["dest".to_owned(), "faa".to_owned()]])));
}

#[test]
fn one_code_of_digits_does_not_make_a_column_a_counter() {
    let flights = Table::new([("dest", Column::strings(["JFK", "SFO", "JFK", "LAX"]))]).unwrap();
    let airports = Table::new([("faa", Column::strings(["369", "JFK", "LAX", "SFO"]))]).unwrap();
    assert_eq!(suggest_keys([("flights", &flights), ("airports", &airports)], 1)[0].on, [["dest", "faa"]]);
}

#[test]
fn a_small_fact_table_comes_before_its_larger_lookups() {
    let customers = Table::new([("customer_id", numbers(500, |row| row))]).unwrap();
    let orders = Table::new([("customer_id", numbers(40, |row| 7 * row))]).unwrap();
    assert_eq!(connect_tables(&[("customers", &customers), ("orders", &orders)], 0)[0].table, 1);
}
