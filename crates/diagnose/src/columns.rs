//! What a column's name and values suggest that it is.

use joinlens_core::{Column, DataType, Value, name_words};

const IDS: &str = "id ids key code no nr num number uuid guid sk pk";
const NOT_MEASURES: &str = "zip zipcode postcode phone year month day week quarter hour minute second date time \
    timestamp ts version rank index seq sequence lat lon lng latitude longitude age rate ratio percent pct level \
    status type flag sku flight rating c0 line position";
const VERSIONS: &str =
    "version rev revision valid effective eff updated modified changed snapshot loaded ingested start";
const CURRENT_FLAGS: &str = "current latest active";
const ENDS: &str = "to end until expiry expires thru through";
const PLACEHOLDERS: &str = "unknown|unk|n/a|na|n.a.|none|null|nil|nan|missing|tbd|default|undefined|not set|(blank)|\
    guest|anonymous|?|1900-01-01|1970-01-01|0001-01-01|9999-12-31|-1";
/// When something happened, which no later row replaces.
const EVENTS: &str = "birth born dob created signup joined registered hired observed measured reading event order \
    ordered paid payment sold sale shipped clicked visit visited transaction booked posted";
const ATTRIBUTES: &str = "name title label description email address city country region tier segment category \
    class status is deleted";
const AMOUNTS: &str = "amount total qty quantity price cost fee revenue sales count value";
const PRICES: &str = "price rate unit each per avg average mean balance limit";
const OTHER_QUANTITIES: &str = "rate ratio percent pct share weight size length width height lat lon lng latitude \
    longitude score threshold dose temp temperature discount";
const FLAG_VALUES: &str = "true false y n yes no t f 0 1 current expired active inactive latest old previous \
    historic historical primary secondary main null";

fn has_word(name: &str, list: &str) -> bool {
    name_words(name).iter().any(|word| list.split_whitespace().any(|known| known == word))
}

pub fn is_id(name: &str) -> bool {
    let words = name_words(name);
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
    let is_amount = has_word(name, AMOUNTS);
    column.data_type().is_numeric()
        && !is_id(name)
        && (is_amount || (!has_word(name, NOT_MEASURES) && !is_counter(column)))
}

/// A measure of one thing, which the sum over several does not have.
pub fn is_price(name: &str) -> bool {
    has_word(name, PRICES) && !has_word(name, "total")
}

/// Its name says that it was measured or counted, so that `4.50` is `4.5` in it.
pub fn names_quantity(name: &str) -> bool {
    !is_id(name) && (has_word(name, AMOUNTS) || has_word(name, OTHER_QUANTITIES))
}

pub fn names_hours(name: &str) -> bool {
    has_word(name, "hour hr hh time")
}

/// One of the values that a column of flags has.
pub fn is_flag_value(value: Value<'_>) -> bool {
    let text = value.to_string();
    FLAG_VALUES.split_whitespace().any(|word| word.eq_ignore_ascii_case(&text))
}

pub fn is_moment(column: &Column) -> bool {
    matches!(column.data_type(), DataType::Date | DataType::Timestamp)
}

/// Its name says that it orders the versions of a record.
pub fn names_versions(name: &str, column: &Column) -> bool {
    let is_named = has_word(name, VERSIONS) || name_words(name).concat().contains("asof");
    let has_order = is_moment(column) || column.data_type().is_numeric() || has_word(name, "version revision");
    is_named && has_order && !has_word(name, "to until by app os api sdk browser client")
}

/// Whether its greatest value is its latest. As a number 1.10 comes before 1.9, and as text v10 before v9.
pub fn sorts_in_time(column: &Column) -> bool {
    is_moment(column)
        || matches!(column.data_type(), DataType::Int | DataType::BigInt | DataType::Decimal { scale: 0, .. })
}

/// It describes a record, of which two values conflict.
pub fn is_attribute(name: &str) -> bool {
    is_price(name) || has_word(name, ATTRIBUTES)
}

/// A date that could order versions, whatever its name.
pub fn could_order_versions(name: &str, column: &Column) -> bool {
    is_moment(column) && !has_word(name, EVENTS) && !has_word(name, ENDS)
}

pub fn is_current_flag(name: &str) -> bool {
    has_word(name, CURRENT_FLAGS)
}

pub fn is_end(name: &str, column: &Column) -> bool {
    is_moment(column) && has_word(name, ENDS)
}

/// A placeholder that could not be a plain number.
pub fn is_placeholder_word(text: &str) -> bool {
    let text = text.trim();
    let is_word = || PLACEHOLDERS.split('|').any(|word| word.eq_ignore_ascii_case(text));
    // None has both letters and digits, as most keys do.
    let is_code = text.contains(|c: char| c.is_ascii_digit()) && text.contains(|c: char| c.is_ascii_alphabetic());
    text.bytes().all(|byte| byte == b'-') || (text.len() < 12 && !is_code && is_word())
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
