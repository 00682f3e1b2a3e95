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

/// A value, with text in quotes so that its spaces show.
pub fn spelt(value: Value<'_>) -> String {
    value.as_str().map_or_else(|| value.to_string(), |text| format!("“{}”", visible(text)))
}
