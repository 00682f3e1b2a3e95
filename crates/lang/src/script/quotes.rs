//! String literals, f-strings and Scala's interpolated strings.

use joinlens_core::Result;
use joinlens_frame::problem::{syntax, unsupported};
use joinlens_plan::Place;

use super::Val;
use super::lexer::{Lexeme, Lexer, Piece, Token};
use crate::Language;
use crate::escape::unescaped;

impl Lexer<'_> {
    /// The literal that starts here, after its prefix, if one does.
    pub(super) fn text(&mut self, prefix: &str, place: Place) -> Result<Option<Token>> {
        let is_python = self.language == Language::PySpark;
        let quotes: &[&str] = if is_python { &["\"\"\"", "'''", "\"", "'"] } else { &["\"\"\"", "\""] };
        let Some(&quote) = quotes.iter().find(|quote| self.rest.starts_with(**quote)) else { return Ok(None) };
        let (is_raw, has_holes) = match (&*prefix.to_lowercase(), is_python) {
            ("", false) => (quote.len() == 3, false),
            ("" | "u", true) => (false, false),
            ("r", true) => (true, false),
            ("f", _) | ("s" | "$", false) => (false, true),
            ("rf" | "fr", true) | ("raw", false) => (true, true),
            ("b" | "rb" | "br", true) => return Err(unsupported(place, "bytes")),
            _ => return Ok(None),
        };
        self.advance(quote.len());
        let (start, language) = (self.place, self.language);
        let meant = |written: &str| match is_raw {
            true => Ok(written.to_owned()),
            false => unescaped(written, language).ok_or_else(|| {
                syntax(place, "This text has a backslash escape that JoinLens cannot read. Double the backslash.")
            }),
        };
        let (mut pieces, mut written) = (Vec::new(), String::new());
        // Scala's text may end in a quote of its own.
        while (!is_python && quote.len() == 3 && self.rest.starts_with("\"\"\"\"")) || !self.eat(quote) {
            let next = self.rest.chars().next().filter(|&next| next != '\n' || quote.len() == 3);
            let next = next.ok_or_else(|| syntax(place, "This quote is never closed."))?;
            self.advance(next.len_utf8());
            let is_mark = has_holes && if is_python { "{}".contains(next) } else { next == '$' };
            if is_mark && !self.eat(next.encode_utf8(&mut [0; 4])) {
                pieces.push(Piece::Text(meant(&std::mem::take(&mut written))?));
                if is_python {
                    self.python_hole(next, &mut pieces)
                } else {
                    self.scala_hole(prefix == "f", &mut pieces)
                }?;
                continue;
            }
            written.push(next);
            if next == '\\' && (is_python || quote.len() == 1) && self.rest.starts_with(['\\', '"', '\'', '\n']) {
                written += self.advance(1);
            } else if next == '%' && prefix == "f" && !is_python && !self.eat("%") {
                return Err(unsupported(place, "a lone % in an f-interpolated string"));
            }
        }
        let text = meant(&written)?;
        if pieces.is_empty() && prefix != "$" {
            let verbatim = (text == written && !has_holes).then_some(start);
            return Ok(Some(Token::Text(Val::Text(text.into(), verbatim))));
        }
        pieces.push(Piece::Text(text));
        Ok(Some(if prefix == "$" { Token::ColumnName(pieces) } else { Token::Template(pieces) }))
    }

    fn python_hole(&mut self, mark: char, pieces: &mut Vec<Piece>) -> Result<()> {
        let (place, start) = (self.place, self.rest);
        if mark == '}' {
            return Err(syntax(place, "In an f-string, write `}}` for a closing brace."));
        }
        let tokens = self.hole(|rest| {
            rest.starts_with(['}', ':']) || (rest.starts_with(['!', '=']) && !rest[1..].starts_with('='))
        })?;
        let echoes = self.eat("=");
        if echoes {
            self.take_while(|character| character == ' ');
            pieces.push(Piece::Text(start[..start.len() - self.rest.len()].to_owned()));
        }
        let (repr, plain) = (self.eat("!r"), self.eat("!s"));
        let format = if self.eat(":") { self.take_while(|character| !"{}\n".contains(character)) } else { "" };
        if self.rest.starts_with(['{', '!']) || (plain && !format.is_empty()) {
            return Err(unsupported(place, "this format in an f-string"));
        }
        pieces.push(Piece::Hole {
            tokens,
            repr: repr || (echoes && !plain && format.is_empty()),
            format: format.to_owned(),
        });
        self.close_hole(place)
    }

    fn scala_hole(&mut self, has_formats: bool, pieces: &mut Vec<Piece>) -> Result<()> {
        let place = self.place;
        let tokens = if self.eat("{") {
            let tokens = self.hole(|rest| rest.starts_with('}'))?;
            self.close_hole(place)?;
            tokens
        } else {
            let name = Some(self.word()).filter(|name| !name.is_empty());
            let name = name.ok_or_else(|| syntax(place, "In an interpolated string, write `$$` for a dollar sign."))?;
            [Token::Name(name.to_owned()), Token::End].map(|token| Lexeme { token, place, starts_line: false }).into()
        };
        let mut format = String::new();
        if has_formats && self.rest.starts_with('%') && !self.rest.starts_with("%%") {
            format += self.advance(1);
            format += self.take_while(|character| character.is_ascii_digit() || "-+,.".contains(character));
            format +=
                self.advance(usize::from(self.rest.starts_with(|character: char| character.is_ascii_alphabetic())));
        }
        pieces.push(Piece::Hole { tokens, repr: false, format });
        Ok(())
    }

    fn close_hole(&mut self, start: Place) -> Result<()> {
        if self.eat("}") { Ok(()) } else { Err(syntax(start, "This `{` is never closed.")) }
    }
}
