use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashSet;

use crate::{Column, DataType, Side, Table, Value, common_type};

/// Rows read from each column.
const SAMPLE: usize = 5_000;
/// Columns of each table whose values are compared. Names are compared for all.
const COMPARED_COLUMNS: usize = 40;

/// Two columns that look like a join key.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct KeySuggestion {
    /// The left and the right column's name.
    pub columns: [String; 2],
}

/// The likeliest keys, best first: a guess from the names and from a sample of the values.
///
/// ```
/// use joinlens_core::{Column, Table, suggest_keys};
///
/// let orders = Table::new([("id", Column::bigints([1, 2])), ("customer_id", Column::bigints([101, 102]))])?;
/// let customers = Table::new([("id", Column::bigints([101, 102]))])?;
/// assert_eq!(suggest_keys([("orders", &orders), ("customers", &customers)], 1)[0].columns, ["customer_id", "id"]);
/// # Ok::<(), joinlens_core::Error>(())
/// ```
pub fn suggest_keys(tables: [(&str, &Table); 2], limit: usize) -> Vec<KeySuggestion> {
    let [left, right] = tables.map(|(name, table)| profiles(name, table));
    let mut best: Vec<(Score, [usize; 2])> = Vec::new();
    for (l, left) in left.iter().enumerate() {
        for (r, right) in right.iter().enumerate() {
            if let Some(score) = score(left, right) {
                best.insert(best.partition_point(|&(other, _)| other >= score), (score, [l, r]));
                best.truncate(limit);
            }
        }
    }
    let names = |at: [usize; 2]| Side::BOTH.map(|side| tables[side].1.names()[at[side]].clone());
    best.into_iter().map(|(_, at)| KeySuggestion { columns: names(at) }).collect()
}

struct Profile {
    name: String,
    /// The name with the table's before it: `customers.id` as `customerid`.
    qualified: String,
    data_type: DataType,
    values: HashSet<u64, FixedState>,
    /// The share of sampled rows that bring a new value.
    uniqueness: f32,
}

fn profiles(table_name: &str, table: &Table) -> Vec<Profile> {
    let plain = |name: &str| name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    let owner: String = plain(table_name);
    let profile = |(position, (name, column)): (usize, (&String, &std::sync::Arc<Column>))| {
        let name: String = plain(name);
        let sampled = if position < COMPARED_COLUMNS { column.len().min(SAMPLE) } else { 0 };
        let values: HashSet<_, _> = column.iter().take(sampled).filter_map(fingerprint).collect();
        Profile {
            qualified: format!("{}{name}", owner.trim_end_matches('s')),
            name,
            data_type: column.data_type(),
            uniqueness: values.len() as f32 / sampled.max(1) as f32,
            values,
        }
    };
    table.names().iter().zip(table.columns()).enumerate().map(profile).collect()
}

fn fingerprint(value: Value<'_>) -> Option<u64> {
    let hash = |text: &str| FixedState::default().hash_one(text);
    match value {
        Value::Null => None,
        Value::Int(number) => Some(number as u64),
        Value::BigInt(number) => Some(number as u64),
        Value::String(text) => Some(text.parse::<i64>().map_or_else(|_| hash(text), |number| number as u64)),
        other => Some(hash(&other.to_string())),
    }
}

/// Compared field by field.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Score {
    points: u32,
    /// Whether the columns match by a name such as `customer_id`. A bare `id` is more often each table's own.
    is_reference: bool,
}

fn score(left: &Profile, right: &Profile) -> Option<Score> {
    common_type(left.data_type, right.data_type)?;
    let named = left.name == right.name || left.name == right.qualified || left.qualified == right.name;
    let fewer = left.values.len().min(right.values.len());
    let overlap = left.values.intersection(&right.values).count() as f32 / fewer.max(1) as f32;
    let uniqueness = left.uniqueness.max(right.uniqueness);
    // Small numbers overlap by chance, so values alone must be unique on one side and mostly shared.
    let by_values = left.data_type == right.data_type && fewer > 1 && overlap > 0.6 && uniqueness > 0.9;
    let points = (100.0 * (f32::from(u8::from(named)) + overlap * (0.2 + uniqueness))) as u32;
    let is_reference = named && [left, right].iter().any(|column| column.name.ends_with("id") && column.name != "id");
    (named || by_values).then_some(Score { points, is_reference })
}

#[cfg(test)]
mod tests {
    use super::*;

    type Columns<'a> = &'a [(&'a str, &'a [i64])];

    fn best(tables: [(&str, Columns<'_>); 2]) -> [String; 2] {
        let [left, right] = tables.map(|(_, columns)| {
            Table::new(columns.iter().map(|&(name, values)| (name, Column::bigints(values.iter().copied())))).unwrap()
        });
        suggest_keys([(tables[0].0, &left), (tables[1].0, &right)], 1).remove(0).columns
    }

    #[test]
    fn a_name_that_ends_in_id_wins_a_tie() {
        for values in [&[][..], &[1, 2]] {
            let columns = [("id", values), ("year", values), ("storeID", values)];
            assert_eq!(best([("sales", &columns), ("stock", &columns)]), ["storeID", "storeID"]);
            let orders = [("id", values), ("customer_id", values)];
            assert_eq!(best([("orders", &orders), ("customers", &[("id", values)])]), ["customer_id", "id"]);
        }
    }

    #[test]
    fn shared_values_count_for_more_than_the_name() {
        let left = [("shop_id", &[1, 2][..]), ("sku", &[7, 8])];
        let right = [("shop_id", &[3, 4][..]), ("sku", &[7, 8])];
        assert_eq!(best([("sales", &left), ("stock", &right)]), ["sku", "sku"]);
    }
}
