//! Python and Scala, as far as join code needs them: two parsers, one tree, one interpreter.

mod arithmetic;
mod cursor;
mod format;
mod interpreter;
mod lexer;
mod python;
mod quotes;
mod scala;
mod scope;
mod tree;
mod typed;
mod value;

pub use arithmetic::{binary, order};
pub use format::{printf, shown, str_format};
pub use interpreter::Interpreter;
use joinlens_core::Result;
pub use tree::{Form, Node, TypeName};
pub use value::{Items, Shape, Val};

use crate::Language;
use crate::session::Session;

pub fn parse(source: &str, language: Language) -> Result<Node> {
    let tokens = lexer::tokens(source, language)?;
    if language == Language::Scala { scala::parse(tokens) } else { python::parse(tokens) }
}

pub fn run(session: &Session, source: &str, language: Language) -> Result<()> {
    Interpreter::new(session, language).evaluate(&parse(source, language)?).map(drop)
}
