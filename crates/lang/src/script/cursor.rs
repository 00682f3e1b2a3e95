//! What the two parsers share: a position among the tokens.

use joinlens_core::{Error, Result};
use joinlens_frame::problem::{MAX_NESTING, syntax, too_deep};
use joinlens_plan::Place;

use super::Val;
use super::lexer::{Lexeme, Piece, Token};
use super::tree::{Form, Node};

pub struct Cursor {
    /// The next one last. The first is the end, which is never taken.
    tokens: Vec<Lexeme>,
    nesting: usize,
}

impl Cursor {
    pub fn new(mut tokens: Vec<Lexeme>) -> Self {
        tokens.reverse();
        Self { tokens, nesting: 0 }
    }
}

pub trait Parser: Sized {
    const KEYWORDS: &str;

    fn cursor(&mut self) -> &mut Cursor;

    fn expression(&mut self) -> Result<Node>;

    fn ahead(&mut self, count: usize) -> &Lexeme {
        let tokens = &self.cursor().tokens;
        &tokens[tokens.len().saturating_sub(count + 1)]
    }

    /// The text of a word or a sign; of any other token, nothing.
    fn spelling(&mut self, ahead: usize) -> &str {
        if let Token::Name(text) | Token::Sign(text) = &self.ahead(ahead).token { text } else { "" }
    }

    fn place(&mut self) -> Place {
        self.ahead(0).place
    }

    fn at_end(&mut self) -> bool {
        self.cursor().tokens.len() == 1
    }

    /// Whether the next token is one of these, which spaces separate.
    fn at(&mut self, spellings: &str) -> bool {
        let next = self.spelling(0);
        spellings.split(' ').any(|spelling| spelling == next)
    }

    fn take(&mut self) -> Token {
        if self.at_end() { Token::End } else { self.cursor().tokens.pop().map_or(Token::End, |lexeme| lexeme.token) }
    }

    fn eat(&mut self, spelling: &str) -> bool {
        self.at(spelling) && !matches!(self.take(), Token::End)
    }

    fn unexpected(&mut self, wanted: &str) -> Error {
        let found = match &self.ahead(0).token {
            Token::Name(text) | Token::QuotedName(text) | Token::Number(text) | Token::Sign(text) => {
                format!("`{text}`")
            }
            Token::End => "the end".to_owned(),
            _ => "a text".to_owned(),
        };
        syntax(self.place(), format!("Expected {wanted}, but found {found}."))
    }

    fn expect(&mut self, spelling: &str) -> Result<()> {
        if self.eat(spelling) { Ok(()) } else { Err(self.unexpected(&format!("`{spelling}`"))) }
    }

    fn at_name(&mut self) -> bool {
        matches!(self.ahead(0).token, Token::Name(_) | Token::QuotedName(_)) && !self.at(Self::KEYWORDS)
    }

    fn name(&mut self) -> Result<String> {
        match self.at_name().then(|| self.take()) {
            Some(Token::Name(name) | Token::QuotedName(name)) => Ok(name),
            _ => Err(self.unexpected("a name")),
        }
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.cursor().nesting += 1;
        let result = if self.cursor().nesting > MAX_NESTING { Err(too_deep(self.place())) } else { read(self) };
        self.cursor().nesting -= 1;
        result
    }

    /// Items with commas between them, and the closing bracket.
    fn listed<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(",") && !self.at(close) {
                return Err(self.unexpected(&format!("`,` or `{close}`")));
            }
        }
        Ok(items)
    }

    /// `name = value`, if that comes next.
    fn keyword_argument(&mut self) -> Result<Option<Node>> {
        if !self.at_name() || self.spelling(1) != "=" {
            return Ok(None);
        }
        let (place, name) = (self.place(), self.name()?);
        self.take();
        self.expression()?.wrapped(Form::Keyword(name), place).map(Some)
    }

    fn template(&mut self, pieces: Vec<Piece>, place: Place) -> Result<Node> {
        let mut part = |piece| match piece {
            Piece::Text(text) => Ok(Node::value(Val::text(&text), place)),
            Piece::Hole { tokens, repr, format } => {
                let outer = std::mem::replace(&mut self.cursor().tokens, Cursor::new(tokens).tokens);
                let value = self.expression()?;
                if !self.at_end() {
                    return Err(self.unexpected("`}`"));
                }
                self.cursor().tokens = outer;
                let place = value.start();
                value.wrapped(Form::Hole { repr, format }, place)
            }
        };
        Node::new(Form::Template, pieces.into_iter().map(&mut part).collect::<Result<_>>()?, place)
    }
}
