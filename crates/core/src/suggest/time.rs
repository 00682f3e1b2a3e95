//! Guesses a period or an as-of from the columns' names and types. The rows say whether a period includes its end.

use crate::{DataType, Direction, Side, Table, TimeCondition, Value, name_words, sort_by_key};

const STARTS: &str = "from start starts started begin begins since effective eff min minimum low lower lo";
const ENDS: &str = "to end ends ended until till thru through expiry expires expiration max maximum high upper hi";
/// Times that tell of the record or of a person, and not of what the row is about.
const BYSTANDERS: &str = "birth born dob birthday signup joined registered hired loaded ingested";
/// From so many right rows it is seen how one period follows another.
const STUDIED_ROWS: usize = 2_000;

/// A column that is no key.
struct Candidate<'a> {
    name: &'a String,
    position: usize,
    words: Vec<String>,
    is_moment: bool,
}

impl Candidate<'_> {
    fn has_word(&self, list: &str) -> bool {
        self.words.iter().any(|word| list.split(' ').any(|known| known == word))
    }

    fn shared_words(&self, other: &Self) -> usize {
        self.words.iter().filter(|word| other.words.contains(word)).count()
    }
}

/// The condition in time that two tables seem made for, if any. `keys` holds the positions of each side's key columns.
/// Any two times allow an as-of, so that is suggested only if `keys_repeat` on the right.
///
/// ```
/// use joinlens_core::{Column, Table, suggest_time};
///
/// let parcels = Table::new([("id", Column::bigints([1])), ("grams", Column::bigints([120]))])?;
/// let rates = Table::new([("min_grams", Column::bigints([0, 100])), ("max_grams", Column::bigints([100, 500]))])?;
/// let suggested = suggest_time([&parcels, &rates], [&[], &[]], true).unwrap();
/// assert_eq!(suggested.to_string(), "grams within [min_grams, max_grams)");
/// # Ok::<(), joinlens_core::Error>(())
/// ```
pub fn suggest_time(tables: [&Table; 2], keys: [&[usize]; 2], keys_repeat: bool) -> Option<TimeCondition> {
    let [mut left, right] = Side::BOTH.map(|side| candidates(tables[side], keys[side]));
    left.retain(|own| !own.has_word(BYSTANDERS) && !own.has_word("id"));
    let within = |from: &Candidate<'_>| {
        let is_end = |to: &&Candidate<'_>| to.is_moment == from.is_moment && to.has_word(ENDS);
        let to = right.iter().rev().filter(is_end).max_by_key(|to| to.shared_words(from))?;
        let at = time_for(&left, from)?;
        // Any number could be held against `min_stock` and `max_stock`, so something more must speak for bands.
        let is_likely = from.is_moment || keys_repeat || at.shared_words(from) > 0;
        let include_end = includes_end(tables[Side::Right], keys[Side::Right], [from.position, to.position]);
        is_likely.then(|| {
            TimeCondition::within(at.name.clone(), Some(from.name.clone()), Some(to.name.clone()), include_end)
        })
    };
    let as_of = || {
        let is_fit = |own: &&Candidate<'_>| own.is_moment && !own.has_word(BYSTANDERS) && !own.has_word(ENDS);
        let column = right.iter().filter(is_fit).min_by_key(|own| !own.has_word(STARTS))?;
        Some(TimeCondition::as_of(time_for(&left, column)?.name.clone(), column.name.clone(), Direction::Backward))
    };
    // `effective_to` has a word of each kind.
    let mut starts = right.iter().filter(|from| from.has_word(STARTS) && !from.has_word(ENDS));
    starts.find_map(within).or_else(|| keys_repeat.then(as_of)?)
}

fn candidates<'a>(table: &'a Table, keys: &[usize]) -> Vec<Candidate<'a>> {
    let candidate = |(position, name): (usize, &'a String)| {
        let data_type = table.columns()[position].data_type();
        let is_moment = matches!(data_type, DataType::Date | DataType::Timestamp);
        let is_fit = (is_moment || data_type.is_numeric()) && !keys.contains(&position);
        is_fit.then(|| Candidate { name, position, words: name_words(name), is_moment })
    };
    table.names().iter().enumerate().filter_map(candidate).collect()
}

/// The first left column of the same kind, among those whose names are most like the bound's.
fn time_for<'a, 'b>(left: &'a [Candidate<'b>], bound: &Candidate<'_>) -> Option<&'a Candidate<'b>> {
    let alike = left.iter().rev().filter(|at| at.is_moment == bound.is_moment);
    alike.max_by_key(|at| (!at.has_word(ENDS), at.shared_words(bound)))
}

/// It does, unless a key's periods tend to start just where the last one ends.
fn includes_end(table: &Table, keys: &[usize], bounds: [usize; 2]) -> bool {
    let cell = |column: usize, row: usize| table.columns()[column].get(row);
    let place = |row: usize, time: Value<'_>| {
        keys.iter().map(|&key| cell(key, row)).chain([time]).map(|value| format!("{value}\0")).collect::<String>()
    };
    let rows = 0..table.rows().min(STUDIED_ROWS);
    let mut starts: Vec<String> = rows.clone().map(|row| place(row, cell(bounds[0], row))).collect();
    sort_by_key(&mut starts, Clone::clone);
    let mut shared = 0;
    let mut adjoining = 0;
    for row in rows {
        let [start, end] = bounds.map(|column| cell(column, row));
        let next = match end {
            Value::Date(days) => Some(Value::Date(days.saturating_add(1))),
            Value::Int(number) => Some(Value::Int(number.saturating_add(1))),
            Value::BigInt(number) => Some(Value::BigInt(number.saturating_add(1))),
            _ => None,
        };
        let is_start = |time: Value<'_>| starts.binary_search(&place(row, time)).is_ok();
        if end != Value::Null && end != start && is_start(end) {
            shared += 1;
        } else if next.is_some_and(is_start) {
            adjoining += 1;
        }
    }
    shared <= adjoining
}
