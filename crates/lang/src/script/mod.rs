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
pub use tree::{Node, TypeName};
pub use value::{Items, Shape, Val};

use crate::Language;
use crate::session::Session;

pub fn run(session: &Session, source: &str, language: Language) -> Result<()> {
    let tokens = lexer::tokens(source, language)?;
    let program = if language == Language::Scala { scala::parse(tokens) } else { python::parse(tokens) }?;
    Interpreter::new(session, language).evaluate(&program).map(drop)
}
