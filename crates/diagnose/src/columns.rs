//! What a column's name and values suggest that it is.

use joinlens_core::{Column, DataType, Value};

const IDS: &str = "id ids key code no nr num number uuid guid sk pk";
const NOT_MEASURES: &str = "zip zipcode postcode phone year month day week quarter hour minute second date time \
    timestamp ts version rank index seq sequence lat lon lng latitude longitude age rate ratio percent pct level \
    status type flag sku flight rating c0";
const VERSIONS: &str =
    "version rev revision valid effective eff updated modified changed snapshot asof loaded ingested start";
const CURRENT_FLAGS: &str = "current latest active";
const ENDS: &str = "to end until expiry expires thru through";
const PLACEHOLDERS: &str = "unknown|unk|n/a|na|n.a.|none|null|nil|nan|missing|tbd|default|undefined|not set|(blank)|\
    guest|anonymous|?|1900-01-01|1970-01-01|0001-01-01|9999-12-31|-1";
const FIXED_DATES: &str = "birth born dob created signup joined registered hired";

/// `customerID_2` as `customer`, `id`, `2`.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lower = false;
    for character in name.chars() {
        spaced.extend((after_lower && character.is_uppercase()).then_some(' '));
        spaced.extend(character.to_lowercase());
        after_lower = character.is_lowercase();
    }
    spaced
        .replace("as_of", "asof")
        .split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

fn has_word(name: &str, list: &str) -> bool {
    words(name).iter().any(|word| list.split_whitespace().any(|known| known == word))
}

pub fn is_id(name: &str) -> bool {
    let words = words(name);
    let ends_in_id = |word: &String| {
        word.len() > 5
            && word.ends_with("id")
            && !["paid", "valid", "fluid", "liquid"].iter().any(|end| word.ends_with(end))
    };
    words.last().is_some_and(|last| IDS.split(' ').any(|id| id == last) || ends_in_id(last))
        || words.first().is_some_and(|first| first == "id")
}

/// Whether each value is one more than the last, as row numbers are.
fn is_counter(column: &Column) -> bool {
    if column.len() < 10 {
        return false;
    }
    let Value::BigInt(first) = column.get(0) else { return false };
    (0..).zip(column.iter()).all(|(row, value)| first.checked_add(row).map(Value::BigInt) == Some(value))
}

/// A number that it makes sense to add up.
pub fn is_measure(name: &str, column: &Column) -> bool {
    let is_amount = has_word(name, "amount total qty quantity price cost fee revenue sales count value");
    column.data_type().is_numeric()
        && !is_id(name)
        && (is_amount || (!has_word(name, NOT_MEASURES) && !is_counter(column)))
}

pub fn is_moment(column: &Column) -> bool {
    matches!(column.data_type(), DataType::Date | DataType::Timestamp)
}

/// Its name says that it orders the versions of a record.
pub fn names_versions(name: &str, column: &Column) -> bool {
    has_word(name, VERSIONS) && !has_word(name, "to until by") && (is_moment(column) || column.data_type().is_numeric())
}

/// A date that could order versions, whatever its name.
pub fn could_order_versions(name: &str, column: &Column) -> bool {
    is_moment(column) && !has_word(name, FIXED_DATES) && !has_word(name, ENDS)
}

pub fn is_current_flag(name: &str) -> bool {
    has_word(name, CURRENT_FLAGS)
}

pub fn is_end(name: &str, column: &Column) -> bool {
    is_moment(column) && has_word(name, ENDS)
}

/// A value that people write for "unknown".
pub fn is_placeholder(value: Value<'_>) -> bool {
    let text = value.to_string().trim().to_lowercase();
    let digits = text.trim_end_matches(".0").replace('-', "");
    let is_word = PLACEHOLDERS.split('|').any(|word| word == text.trim_end_matches(" 00:00:00"));
    value != Value::Null
        && (is_word
            || digits.bytes().all(|digit| digit == b'0')
            || (digits.len() > 2 && digits.bytes().all(|digit| digit == b'9')))
}
