//! SQL as a person typed it, inside our code. This crate has no parser, so it only tells the tokens apart.

use joinlens_core::same_name;
use joinlens_query::{ColumnRef, Language, Scope};

use crate::quote::text;

/// The text without its comments. What could reach past its own end is no expression, and stays a string.
pub fn embedded(typed: &str) -> String {
    match tokens(typed).filter(|tokens| is_enclosed(tokens) && !typed.contains("${")) {
        Some(tokens) => tokens.concat().trim().to_owned(),
        None => text(typed, Language::Sql),
    }
}

/// A filter that was typed for one input, with that input's columns spelt as `column` says wherever the name alone
/// would not do, or where it has the input's name, which code may spell otherwise.
pub fn resolved(typed: &str, input: &str, scope: &Scope, column: &dyn Fn(&ColumnRef) -> String) -> String {
    let Some(tokens) = tokens(typed) else { return typed.to_owned() };
    let mut sql = String::new();
    let mut rest = &tokens[..];
    while let [first, after @ ..] = rest {
        let own = |token: &str| scope.own_column(input, &name(token)?);
        let (replacement, length) = match after {
            [".", second, ..] => (name(first).filter(|table| same_name(table, input)).and_then(|_| own(second)), 3),
            ["(", ..] => (None, 1),
            _ => (own(first).filter(|own| own.input.is_some()), 1),
        };
        sql += &replacement.map_or_else(|| rest[..length].concat(), |own| column(&own));
        rest = &rest[length..];
    }
    sql
}

fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn name(token: &str) -> Option<String> {
    match token.strip_prefix('`') {
        Some(quoted) => Some(quoted.strip_suffix('`')?.replace("``", "`")),
        None => {
            token.starts_with(|first: char| is_name_part(first) && !first.is_ascii_digit()).then(|| token.to_owned())
        }
    }
}

/// Whether it closes its own brackets and no others, and does not end the statement.
fn is_enclosed(tokens: &[&str]) -> bool {
    // In a raw string a backslash escapes nothing, so we would not know where it ends.
    let has_raw_string = tokens.windows(2).any(|pair| matches!(pair[0], "r" | "R") && pair[1].starts_with(['\'', '"']));
    let depth = tokens.iter().try_fold(0_usize, |depth, token| match *token {
        "(" => Some(depth + 1),
        ")" => depth.checked_sub(1),
        ";" => None,
        _ => Some(depth),
    });
    depth == Some(0) && !has_raw_string
}

/// Words, quoted texts and names, and single characters, with a space for each comment. `None` if one is left open.
fn tokens(mut rest: &str) -> Option<Vec<&str>> {
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let comment = match rest.strip_prefix("/*") {
            Some(inside) => Some(inside.find("*/")? + "/**/".len()),
            None => rest.starts_with("--").then(|| rest.find(['\n', '\r']).unwrap_or(rest.len())),
        };
        let length = match (comment, first) {
            (Some(length), _) => length,
            (_, '\'' | '"' | '`') => quoted_length(rest, first)?,
            _ if is_name_part(first) => rest.find(|next| !is_name_part(next)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        tokens.push(if comment.is_some() { " " } else { &rest[..length] });
        rest = &rest[length..];
    }
    Some(tokens)
}

/// The length of the quoted text or name that `sql` starts with.
fn quoted_length(sql: &str, quote: char) -> Option<usize> {
    let mut characters = sql.char_indices().skip(1).peekable();
    loop {
        let (at, character) = characters.next()?;
        if character == '\\' && quote != '`' {
            characters.next();
        } else if character == quote && characters.next_if(|&(_, next)| next == quote).is_none() {
            return Some(at + 1);
        }
    }
}
