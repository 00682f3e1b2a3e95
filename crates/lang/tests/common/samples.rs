//! Scenarios whose generated code is run on real Spark: every control, every type, and names and texts that need care.

use joinlens_core::{JoinType, Side};
use joinlens_scenario::{Edit, Scenario};
use serde_json::{Value, json};

use super::troubled;

fn table(name: &str, columns: &[(&str, &str)], rows: Value) -> Value {
    let columns: Vec<_> = columns.iter().map(|(name, data_type)| json!({ "name": name, "type": data_type })).collect();
    json!({ "name": name, "columns": columns, "rows": rows })
}

fn joined(left: Value, right: Value, on: &[[&str; 2]]) -> Scenario {
    let join = json!({ "table": right["name"], "how": "full", "on": on });
    let stored = json!({ "version": 1, "from": left["name"], "tables": [left, right], "steps": [{ "join": join }] });
    Scenario::from_json(stored.to_string().as_bytes()).unwrap()
}

fn controls() -> Vec<Scenario> {
    let start = Scenario::opening();
    let keys = |pairs: &[[&str; 2]]| Edit::SetKeys(pairs.iter().map(|pair| pair.map(String::from)).collect());
    let (own, both) =
        (Edit::ChooseTable(Side::Right, "orders".into()), Side::BOTH.map(|side| Edit::SetDistinct(side, true)));
    let mut edits: Vec<Vec<Edit>> = JoinType::ALL.map(|how| vec![Edit::SetHow(how)]).into();
    edits.extend([JoinType::Inner, JoinType::Right, JoinType::Anti].map(|how| vec![Edit::SetHow(how), keys(&[])]));
    edits.extend([
        vec![Edit::SetNullSafe(true), Edit::SetHow(JoinType::Semi), both[0].clone()],
        [&both[..], &[keys(&[["customer_id"; 2], ["status", "customer_name"]]), Edit::SetHow(JoinType::Full)]].concat(),
        vec![own.clone(), keys(&[["customer_id"; 2], ["status"; 2]])],
        vec![
            own.clone(),
            Edit::SetHow(JoinType::Cross),
            keys(&[]),
            Edit::Sheet(Side::Left, joinlens_scenario::SheetEdit::DeleteRow(0)),
            Edit::Sheet(Side::Left, joinlens_scenario::SheetEdit::DeleteRow(0)),
        ],
        vec![own, both[1].clone(), Edit::SetNullSafe(true), keys(&[["item_count"; 2]])],
    ]);
    edits
        .iter()
        .map(|edits| edits.iter().fold(start.clone(), |scenario, edit| scenario.edited(edit).unwrap()))
        .collect()
}

fn types() -> Vec<Scenario> {
    let columns = [
        ("i", "int"),
        ("n", "bigint"),
        ("x", "double"),
        ("m", "decimal(38,2)"),
        ("s", "string"),
        ("f", "boolean"),
        ("d", "date"),
        ("t", "timestamp"),
    ];
    let rows = [
        [
            "-2147483648",
            "-9223372036854775808",
            "-0.0",
            "123456789012345678901234567890123456.78",
            "",
            "true",
            "2025-03-01",
            "2025-03-01 10:00:00.25",
        ],
        ["2", "9007199254740993", "NaN", "-0.5", "NULL", "false", "1969-12-31", "0001-01-01 00:00:00"],
        ["3", "3", "-Infinity", "0", "None", "no", "9998-12-31", "2025-03-30 02:30:00"],
        ["4", "4", "1e-7", "7", "x", "yes", "1583-01-01", "1970-01-01"],
    ];
    let with_nulls = json!([rows[0], vec![(); 8], ["oops", "NA", "1e300", "1.234", " ", "", "1582-10-10", "x"]]);
    let many: Vec<String> = (0..23).map(|at| format!("c{at}")).collect();
    let wide: Vec<_> = many.iter().map(|name| (name.as_str(), "string")).collect();
    let single = || table("single", &[("i", "int")], json!([["2"], [null]]));
    vec![
        joined(table("a", &columns, json!(rows)), table("b", &columns, with_nulls), &[["i"; 2]]),
        joined(table("nothing", &columns, json!([])), single(), &[["n", "i"]]),
        joined(
            table("nulls", &columns, json!([vec![(); 8]])),
            table("none", &[("i", "int")], json!([[null]])),
            &[["i"; 2]],
        ),
        joined(table("wide", &wide, json!([vec!["2"; 23]])), single(), &[["c0", "i"]]),
    ]
}

fn names() -> Vec<Scenario> {
    let texts = [
        "it's \"so\"",
        "back\\slash\\",
        "a\nb\r\tc",
        "${x} $y {z} %s",
        "\u{a0}é中😀\u{200b}\0",
        "\"\"\" ''' \\u0022 -- /*",
    ];
    let names = [
        ["order", "a.b"],
        ["2025 sales", "it`s \"k\""],
        ["spark", "select"],
        ["é", "${k} \\"],
        ["my-table.csv", "*"],
        ["left", "a, b: c\nd"],
    ];
    let pair = |([name, key], text): ([&str; 2], &str)| {
        let left = table(name, &[(key, "string"), ("null", "int")], json!([[text, "1"], ["other", "2"]]));
        let by_name = joined(left, table(&format!("{name}!"), &[(key, "string")], json!([[text]])), &[[key; 2]]);
        let by_condition = by_name.edited(&Edit::SetNullSafe(true)).unwrap();
        let own = by_condition.edited(&Edit::ChooseTable(Side::Right, name.into())).unwrap();
        [by_name, by_condition, own]
    };
    names.into_iter().zip(texts).flat_map(pair).collect()
}

pub fn scenarios() -> Vec<Scenario> {
    [controls(), types(), names(), fixed()].concat()
}

/// Every fix that is offered for the troubled joins.
fn fixed() -> Vec<Scenario> {
    let mut all = Vec::new();
    for (_, scenario) in troubled::all() {
        for fix in troubled::findings(&scenario).into_iter().flat_map(|finding| finding.fixes) {
            let fixed = scenario.edited(&Edit::SetJoin(Box::new(fix.step))).unwrap();
            all.extend(Some(fixed).filter(|fixed| !all.contains(fixed)));
        }
    }
    all
}

/// Expectations of the tables that the recorder has loaded. Some hold and some do not.
pub fn guarded() -> Vec<Scenario> {
    let tables: Value = serde_json::from_str(include_str!("../../../../tests/spark/tables.json")).unwrap();
    let sheet = |name: &str| {
        let columns: Vec<(&str, &str)> = tables[name]["columns"]
            .as_array()
            .unwrap()
            .iter()
            .map(|pair| (pair[0].as_str().unwrap(), pair[1].as_str().unwrap()))
            .collect();
        table(name, &columns, tables[name]["rows"].clone())
    };
    let (orders, pairs) = (
        joined(sheet("orders"), sheet("customers"), &[["customer_id"; 2]]),
        joined(sheet("lt"), sheet("rt"), &[["k"; 2], ["v"; 2]]),
    );
    let latest = json!([[], [{ "latest": ["customer_name", ["customer_id"]] }]]);
    let delivered = json!([[{ "keep": ["status", "Cancelled"] }], []]);
    let expecting = |(scenario, changes): (&Scenario, Value)| {
        let mut join = json!(scenario.join());
        join.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        scenario.edited(&Edit::SetJoin(serde_json::from_value(join).unwrap())).unwrap()
    };
    let whole = json!({ "noRowsLost": true });
    [
        (&orders, json!({ "expect": { "relationship": "many-to-one" } })),
        (&orders, json!({ "expect": { "relationship": "one-to-many" } })),
        (&orders, json!({ "expect": { "relationship": "many-to-one", "noRowsLost": true }, "prepare": latest })),
        (&orders, json!({ "expect": whole, "how": "inner" })),
        (&orders, json!({ "expect": whole, "how": "anti" })),
        (&orders, json!({ "expect": { "relationship": "one-to-many", "noRowsLost": true }, "how": "semi", "prepare": delivered })),
        (&pairs, json!({ "expect": { "relationship": "one-to-one" }, "nullSafe": true, "distinctLeft": true })),
        (&pairs, json!({ "expect": whole, "how": "right", "nullSafe": true })),
    ]
    .map(expecting)
    .into()
}
