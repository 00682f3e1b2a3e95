//! Backslash escapes in the three languages' strings.

use std::str::Chars;

use crate::Language;

/// Reads exactly this many digits, or nothing.
fn number(characters: &mut Chars<'_>, digits: usize, radix: u32) -> Option<u32> {
    let (text, rest) = characters.as_str().split_at_checked(digits)?;
    let number =
        text.chars().try_fold(0_u32, |number, digit| number.checked_mul(radix)?.checked_add(digit.to_digit(radix)?))?;
    *characters = rest.chars();
    Some(number)
}

fn code_point(characters: &mut Chars<'_>, digits: usize, radix: u32) -> Option<char> {
    char::from_u32(number(characters, digits, radix)?)
}

/// `\uXXXX`, after its `u`. On the JVM, two of them can be the halves of one character.
fn unit(characters: &mut Chars<'_>, language: Language) -> Option<char> {
    let first = number(characters, 4, 16)?;
    if language == Language::PySpark || !(0xd800..0xdc00).contains(&first) {
        return char::from_u32(first);
    }
    *characters = characters.as_str().strip_prefix("\\u")?.chars();
    char::decode_utf16([first as u16, number(characters, 4, 16)? as u16]).next()?.ok()
}

/// The text that a literal's content stands for, or `None` for an escape that is not valid or that we do not read.
pub fn unescaped(content: &str, language: Language) -> Option<String> {
    use Language::{PySpark, Scala, Sql};
    let (mut text, mut characters) = (String::new(), content.chars());
    while let Some(character) = characters.next() {
        if character != '\\' {
            text.push(character);
            continue;
        }
        let before = characters.clone();
        let next = characters.next()?;
        let has_digits = |count: usize, radix: u32| number(&mut characters.clone(), count, radix).is_some();
        let meant = match (next, language) {
            ('\\' | '"' | '\'', _) => next,
            ('n', _) => '\n',
            ('t', _) => '\t',
            ('r', _) => '\r',
            ('b', _) => '\x08',
            ('f', PySpark | Scala) => '\x0c',
            ('u', _) if language != Sql || has_digits(4, 16) => unit(&mut characters, language)?,
            (_, Scala) | ('N', PySpark) => return None,
            ('U', _) if language != Sql || has_digits(8, 16) => code_point(&mut characters, 8, 16)?,
            ('\n', PySpark) => continue,
            ('a', PySpark) => '\x07',
            ('v', PySpark) => '\x0b',
            ('x', PySpark) => code_point(&mut characters, 2, 16)?,
            ('0'..='7', PySpark) | ('0' | '1', Sql) if language == PySpark || has_digits(2, 8) => {
                characters = before;
                (1..=3).rev().find_map(|digits| code_point(&mut characters, digits, 8))?
            }
            ('0', Sql) => '\0',
            ('Z', Sql) => '\x1a',
            (_, PySpark) | ('%' | '_', Sql) => {
                text.push('\\');
                next
            }
            (_, Sql) => next,
        };
        text.push(meant);
    }
    Some(text)
}

/// A text as Python's `repr` writes it.
pub fn python_repr(text: &str) -> String {
    let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    let escaped = |character: char| match (character, u32::from(character)) {
        ('\\' | '\n' | '\r' | '\t', _) => character.escape_default().to_string(),
        _ if character == quote => format!("\\{quote}"),
        // Rust and Python take the same characters for printable; after a letter, combining marks are too.
        _ if character.is_ascii_graphic() || format!("a{character}").escape_debug().count() == 2 => {
            character.to_string()
        }
        (_, code @ ..0x100) => format!("\\x{code:02x}"),
        (_, code @ ..0x10000) => format!("\\u{code:04x}"),
        (_, code) => format!("\\U{code:08x}"),
    };
    format!("{quote}{}{quote}", text.chars().map(escaped).collect::<String>())
}
