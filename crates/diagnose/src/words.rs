use joinlens_core::{Value, grouped, listed, visible};

/// How many things a sentence names before it counts the rest.
const NAMED: usize = 4;

/// "a, b, c, d and 3 more". Only the items that are named are worked out.
pub fn first_few(items: impl ExactSizeIterator<Item = impl Into<String>>) -> String {
    first(NAMED, items)
}

pub fn first(named: usize, items: impl ExactSizeIterator<Item = impl Into<String>>) -> String {
    let others = items.len().saturating_sub(named);
    let rest = (others > 0).then(|| format!("{} more", grouped(others as u64)));
    listed(items.take(named).map(Into::into).chain(rest))
}

/// "15.6%".
pub fn percent(part: u64, whole: u64) -> String {
    match 100.0 * part as f64 / whole as f64 {
        ..0.05 => "under 0.1%".to_owned(),
        99.95.. if part < whole => "over 99.9%".to_owned(),
        share => format!("{}%", format!("{share:.1}").trim_end_matches(".0")),
    }
}

/// A value, with text in quotes so that its spaces show.
pub fn spelt(value: Value<'_>) -> String {
    value.as_str().map_or_else(|| value.to_string(), |text| format!("“{}”", visible(text)))
}
