use joinlens_core::Value;
use joinlens_scenario::visible;

/// How many things a sentence names before it counts the rest.
pub const NAMED: usize = 4;

/// `1234567` as `1,234,567`.
pub fn number(count: impl TryInto<u64>) -> String {
    joinlens_core::grouped(count.try_into().unwrap_or(u64::MAX))
}

pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = number(count);
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// "a, b and 3 more", of `total` things.
pub fn listed(items: impl IntoIterator<Item = impl Into<String>>, total: usize) -> String {
    let mut items: Vec<String> = items.into_iter().take(NAMED).map(Into::into).collect();
    if total > items.len() {
        items.push(format!("{} more", number(total - items.len())));
    }
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// A value, with text in quotes so that its spaces show.
pub fn spelt(value: Value<'_>) -> String {
    value.as_str().map_or_else(|| value.to_string(), |text| format!("“{}”", visible(text)))
}
