//! The errors that every part of this crate raises.

use joinlens_core::{Code, Error};
use joinlens_plan::Place;

/// What `cargo xtask spark` found in real Spark: a line for each kind of name.
const SPARK_NAMES: &str = include_str!("spark-names.txt");
pub const MAX_NESTING: usize = 50;
const LISTED_NAMES: usize = 12;

pub fn unsupported(place: Place, what: impl std::fmt::Display) -> Error {
    place.error(Code::Unsupported, format!("JoinLens does not run {what}."))
}

pub fn syntax(place: Place, message: impl Into<String>) -> Error {
    place.error(Code::ParseSyntaxError, message)
}

pub fn wrong_type(place: Place, message: impl Into<String>) -> Error {
    place.error(Code::TypeError, message)
}

pub fn too_much(place: Place, message: impl Into<String>) -> Error {
    place.error(Code::LimitExceeded, message)
}

pub fn too_deep(place: Place) -> Error {
    too_much(place, format!("The code nests too deeply. The limit is {MAX_NESTING} levels."))
}

/// Whether an error says that no column has some name.
pub fn is_unresolved(error: &Error) -> bool {
    matches!(error.code, Code::UnresolvedColumn | Code::UnresolvedColumnWithoutSuggestion)
}

/// The names of one kind that exist in Spark, whether or not we run them.
pub fn spark_names(kind: &str) -> impl Iterator<Item = &'static str> {
    SPARK_NAMES
        .lines()
        .find_map(|line| line.strip_prefix(kind)?.strip_prefix(' '))
        .unwrap_or_default()
        .split_whitespace()
}

/// " Did you mean `x`?", or nothing if no name is near.
pub fn did_you_mean<'a>(wrong: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let short = |name: &str| name.chars().take(100).collect::<String>().to_lowercase();
    let wrong = short(wrong);
    let nearest = names.into_iter().map(|name| (strsim::osa_distance(&wrong, &short(name)), name)).min();
    let near = nearest.filter(|&(distance, _)| distance <= 1 + wrong.len() / 4);
    near.map_or_else(String::new, |(_, name)| format!(" Did you mean `{name}`?"))
}

/// "`a`, `b`", cut short where there are many.
pub fn quoted<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    let mut names = names.into_iter();
    let listed: Vec<_> = names.by_ref().take(LISTED_NAMES).map(|name| format!("`{}`", name.as_ref())).collect();
    listed.join(", ") + if names.next().is_some() { ", …" } else { "" }
}
