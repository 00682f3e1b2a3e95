//! Users' text as literals and names. Nothing else puts it into code.

use joinlens_core::is_hidden;
use joinlens_query::Language;

const SQL_WORDS: &str = "all and anti any array as asof at between both by case cast check cluster collate column create \
    cross current_date current_time current_timestamp current_user date distinct distribute div else end except exists \
    false fetch filter for from full global group having in inner intersect interval into is join lateral left like limit \
    map minus natural not null offset on only or order outer over partition pivot qualify range recursive right select semi \
    set some sort struct table tablesample then time timestamp to top true union unique unnest unpivot user using values \
    view when where window with";
/// Python's and Scala's keywords, and the session.
const KEYWORDS: &str = "False None True and as assert async await break class continue def del elif else except \
    finally for from global if import in is lambda nonlocal not or pass raise return try while with yield abstract case \
    catch do extends false final forSome implicit lazy macro match new null object override package private protected \
    sealed super this throw trait true type val var _ spark";
/// The other names that our programs use.
const OUR_NAMES: &str = "F Decimal Double Row Seq Some SparkSession StructType Window date datetime float java lit org \
    result str require ValueError";

/// A string literal. Characters that cannot be seen are written as escapes.
pub fn text(text: &str, language: Language) -> String {
    let quote = if language == Language::Sql { '\'' } else { '"' };
    let mut literal = quote.to_string();
    for character in text.chars() {
        // Spark replaces `${…}` anywhere in SQL.
        let is_variable = character == '{' && literal.ends_with('$') && language == Language::Sql;
        match character {
            _ if character == quote || "\\\n\r\t".contains(character) => literal.extend(character.escape_default()),
            _ if is_hidden(character) || is_variable => literal += &format!("\\u{:04x}", u32::from(character)),
            _ => literal.push(character),
        }
    }
    literal + &quote.to_string()
}

pub fn is_plain(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_')
}

fn backticked(name: &str) -> String {
    format!("`{}`", name.replace('`', "``"))
}

/// A name as `col` takes it.
pub fn column_name(name: &str) -> String {
    if name.contains(['.', '`', '*']) { backticked(name) } else { name.to_owned() }
}

/// A name in a query. An empty variable splits any `${`, which Spark would otherwise replace.
pub fn identifier(name: &str) -> String {
    schema_name(name).replace("${", "$${_}{")
}

/// A name where Spark replaces no variables.
pub fn schema_name(name: &str) -> String {
    let is_word = SQL_WORDS.split_whitespace().any(|word| word.eq_ignore_ascii_case(name));
    if is_plain(name) && !is_word { name.to_owned() } else { backticked(name) }
}

/// Whether Python and Scala both allow a variable of this name.
pub fn can_be_variable(name: &str) -> bool {
    is_plain(name) && !KEYWORDS.split_whitespace().any(|word| word == name)
}

/// A variable for a table, other than `taken`.
pub fn variable(name: &str, taken: &[String]) -> String {
    let plain: String =
        name.chars().map(|character| if character.is_ascii_alphanumeric() { character } else { '_' }).collect();
    let mut variable = plain.trim_matches('_').to_owned();
    if !is_plain(&variable) {
        variable = format!("table_{variable}").trim_end_matches('_').to_owned();
    }
    while taken.contains(&variable)
        || !can_be_variable(&variable)
        || OUR_NAMES.split_whitespace().any(|word| word == variable)
    {
        variable += "_df";
    }
    variable
}

/// Each item as `print` gives it, with commas between.
pub fn commas<T>(items: impl IntoIterator<Item = T>, print: impl FnMut(T) -> String) -> String {
    items.into_iter().map(print).collect::<Vec<_>>().join(", ")
}
