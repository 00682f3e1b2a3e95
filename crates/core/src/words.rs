//! Counts, lists and texts as people read them.

/// A count with its thousands marked.
///
/// ```
/// assert_eq!([999, 37_938_247_310].map(joinlens_core::grouped), ["999", "37,938,247,310"]);
/// ```
pub fn grouped(count: u64) -> String {
    with_thousands(count.to_string())
}

/// A number's text with a comma between its thousands.
///
/// ```
/// let written = ["-123.4567", "-1234.50", "1234567"].map(|number| joinlens_core::with_thousands(number.to_owned()));
/// assert_eq!(written, ["-123.4567", "-1,234.50", "1,234,567"]);
/// ```
pub fn with_thousands(mut number: String) -> String {
    let start = usize::from(number.starts_with('-'));
    let end = start + number.bytes().skip(start).take_while(u8::is_ascii_digit).count();
    for at in (start + 1..end).rev().skip(2).step_by(3) {
        number.insert(at, ',');
    }
    number
}

/// A count with its noun.
///
/// ```
/// assert_eq!([1_u32, 1200].map(|count| joinlens_core::counted(count, "row")), ["1 row", "1,200 rows"]);
/// ```
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// Items as a phrase.
///
/// ```
/// assert_eq!(joinlens_core::listed(["a", "b", "c"]), "a, b and c");
/// ```
pub fn listed(items: impl IntoIterator<Item = impl Into<String>>) -> String {
    let mut items: Vec<String> = items.into_iter().map(Into::into).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// The name itself, or else the first of `name_2`, `name_3` and so on that is not taken.
pub fn free_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut free = name.to_owned();
    let mut copy = 1;
    while is_taken(&free) {
        copy += 1;
        free = format!("{name}_{copy}");
    }
    free
}

/// The words of a column's name: `customerID_2` as `customer`, `id`, `2`.
pub fn name_words(name: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut is_after_lower = false;
    for character in name.chars() {
        if !character.is_alphanumeric() || (is_after_lower && character.is_uppercase()) {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| character.is_alphanumeric()) {
            word.extend(character.to_lowercase());
        }
        is_after_lower = character.is_lowercase();
    }
    words.retain(|word| !word.is_empty());
    words
}

/// Whether a character could pass for a space, or for nothing.
pub fn is_hidden(character: char) -> bool {
    character.is_control()
        || (character.is_whitespace() && character != ' ')
        || matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}')
}

/// The start of a text, with hidden characters and combining accents as their codes.
pub fn visible(text: &str) -> String {
    let shown = |(at, character): (usize, char)| match character {
        _ if at == 40 => "…".to_owned(),
        _ if is_hidden(character) || matches!(character, '\u{300}'..='\u{36f}') => {
            format!("<U+{:04X}>", u32::from(character))
        }
        _ => character.to_string(),
    };
    text.chars().take(41).enumerate().map(shown).collect()
}
