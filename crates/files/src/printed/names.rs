//! Finds what a table is called in the text above it.

/// How far above a table its caption or its query may start.
const NEAR_LINES: usize = 4;

fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn as_name(word: &str) -> Option<String> {
    let is_name = word.starts_with(|first: char| !first.is_numeric()) && word.chars().all(is_name_part);
    is_name.then(|| word.to_owned())
}

/// The names of the tables that follow these lines. Code may show several before any is printed.
pub(super) fn find(lines: &[&str]) -> Vec<Option<String>> {
    let is_filler =
        |line: &str| line.is_empty() || ["```", "~~~", "shape: (", "Out["].iter().any(|start| line.starts_with(start));
    let lines: Vec<&str> = lines.iter().map(|line| line.trim()).filter(|line| !is_filler(line)).collect();
    let shown: Vec<Option<String>> = lines.iter().filter_map(|line| shown(line)).collect();
    let near = &lines[lines.len().saturating_sub(NEAR_LINES)..];
    let Some(last) = near.last() else { return Vec::new() };
    match captioned(last) {
        Some(name) => vec![Some(name)],
        None if shown.is_empty() => selected(&near.join(" ")).into_iter().map(Some).collect(),
        None => shown,
    }
}

/// For a line of code that prints a frame, the frame's name if it has one.
fn shown(line: &str) -> Option<Option<String>> {
    let called = [".show", ".head(", ".display("].iter().find_map(|call| line.split_once(call));
    if let Some((before, _)) = called {
        let start = before.trim_end_matches(is_name_part);
        return Some(if start.ends_with('.') { None } else { as_name(&before[start.len()..]) });
    }
    let (_, argument) = ["print(", "display("].iter().find_map(|call| line.split_once(call))?;
    as_name(argument.strip_suffix(')')?).map(Some)
}

/// The table of a query that reads only one.
fn selected(text: &str) -> Option<String> {
    let words: Vec<&str> = text.split_whitespace().collect();
    let last = |keyword: &str| words.iter().rposition(|word| word.to_ascii_lowercase().ends_with(keyword));
    let from = last("from")?;
    if last("select")? > from || last("join") > Some(from) {
        return None;
    }
    as_name(words.get(from + 1)?.rsplit('.').next()?.trim_matches(|own| !is_name_part(own)))
}

/// The name in `Table orders:`, `the orders table:`, `orders:`, `## orders` or `>>> orders`.
fn captioned(line: &str) -> Option<String> {
    let is_kind = |word: &str| ["table", "dataframe", "frame"].iter().any(|kind| word.eq_ignore_ascii_case(kind));
    let is_common = |word: &str| {
        let common = "a an the this that my our first second other another following is are like looks here and with of \
                      left right example input output result results data code gives prints";
        is_kind(word) || common.split(' ').any(|own| word.eq_ignore_ascii_case(own))
    };
    let line = line.split_once("]: ").map_or(line, |(_, typed)| typed);
    if line.contains(".show") || line.contains("print(") || line.ends_with(';') {
        return None;
    }
    let words: Vec<&str> = line.split(|own| !is_name_part(own)).filter(|word| !word.is_empty()).collect();
    let name = |word: &str| if is_common(word) { None } else { as_name(word) };
    let quoted = line.split('`').nth(1).filter(|_| line.matches('`').count() == 2).and_then(as_name);
    quoted.or_else(|| match words[..] {
        [only] => name(only),
        [.., kind, last] if is_kind(kind) => name(last),
        [.., last, kind] if is_kind(kind) => name(last),
        ["and" | "And", last] => name(last),
        _ => None,
    })
}
