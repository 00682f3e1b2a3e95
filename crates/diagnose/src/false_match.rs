//! Codes that match only because they were read as numbers, as `3.10` and `3.1` do.

use hashbrown::HashMap;
use joinlens_core::{DataType, KeyCount, Side, Value, counted};
use joinlens_files::padded_numbers;
use joinlens_query::JoinEdit;

use crate::columns::names_quantity;
use crate::finding::{Finding, Fix, Kind, Severity};
use crate::subject::Subject;
use crate::words::first;

/// How one side writes the numbers that it does not write in the shortest way, by their bits.
struct Spellings(HashMap<u64, Vec<String>>);

impl Spellings {
    fn new(subject: &Subject<'_>, side: Side, at: usize) -> Self {
        let column = &subject.tables[side].columns()[at];
        let is_text = column.data_type() == DataType::String;
        let padded = match is_text {
            true => padded_numbers(column.whole().iter().filter_map(Value::as_str)),
            false => (subject.padded_cells)(side, subject.name(side, at)),
        };
        let mut spellings: HashMap<u64, Vec<String>> = HashMap::new();
        for text in padded {
            if let Ok(number) = text.parse::<f64>() {
                spellings.entry(number.to_bits()).or_default().push(text);
            }
        }
        // Only a column of text can hold `3.1` beside `3.10`.
        if is_text && !spellings.is_empty() {
            column.scan(|_, value| {
                if let Some(text) = value.as_str().map(str::trim)
                    && let Some(known) = text.parse().ok().and_then(|number| spellings.get_mut(&f64::to_bits(number)))
                    && !known.iter().any(|own| own == text)
                {
                    known.push(text.to_owned());
                }
            });
        }
        Self(spellings)
    }

    fn of(&self, number: f64) -> Vec<String> {
        self.0.get(&number.to_bits()).cloned().unwrap_or_else(|| vec![number.to_string()])
    }
}

pub fn finding(subject: &Subject<'_>) -> Option<Finding> {
    (0..subject.join.on.len()).find_map(|part| in_part(subject, part))
}

fn in_part(subject: &Subject<'_>, part: usize) -> Option<Finding> {
    let number = |key: KeyCount| match subject.ledger.key_value(key, part) {
        Value::Double(number) => Some(number),
        decimal @ Value::Decimal { scale: 1.., .. } => decimal.to_string().parse().ok(),
        _ => None,
    };
    let key = &subject.join.on[part];
    let has_fractions =
        matches!(subject.ledger.key_type(part), DataType::Double | DataType::Decimal { scale: 1.., .. });
    if !has_fractions || key.changes.iter().any(|changes| !changes.is_empty()) {
        return None;
    }
    let spellings = Side::BOTH.map(|side| Spellings::new(subject, side, subject.keys(side)[part]));
    if spellings.iter().all(|side| side.0.is_empty()) {
        return None;
    }
    // A price is 4.50 in one file and 4.5 in the next.
    let tells_apart = spellings.iter().flat_map(|side| side.0.values()).any(|texts| texts.len() > 1);
    if !tells_apart && Side::BOTH.into_iter().any(|side| names_quantity(key.name(side))) {
        return None;
    }
    let unlike_texts = |key: KeyCount| {
        let number =
            number(key).filter(|number| spellings.iter().any(|side| side.0.contains_key(&number.to_bits())))?;
        let [left, right] = spellings.each_ref().map(|side| side.of(number));
        left.iter()
            .find_map(|left| right.iter().find(|right| *right != left).map(|right| format!("“{left}” and “{right}”")))
    };
    let (keys, examples): (Vec<KeyCount>, Vec<String>) =
        subject.matched_keys().filter_map(|key| Some((key, unlike_texts(key)?))).unzip();
    let rows: u64 = keys.iter().map(|key| u64::from(key.rows[Side::Left])).sum();
    let message = format!(
        "Keys that are written differently match, because {} is read as a number: {}. That concerns {} of {}.",
        key.name(Side::Left),
        first(3, examples.into_iter()),
        counted(rows, "row"),
        subject.names[Side::Left],
    );
    (rows > 0).then(|| Finding {
        fixes: vec![Fix::new("Compare them as text", [JoinEdit::ReadKeyAsText(part)])],
        ..subject.about_keys(&keys, Finding::new(Kind::FalseMatch, Severity::Problem, rows, message))
    })
}
