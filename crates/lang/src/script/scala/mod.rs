//! Scala's statements and types.

mod expression;

use joinlens_core::Result;
use joinlens_frame::problem::unsupported;

use super::cursor::{Cursor, Parser};
use super::lexer::Lexeme;
use super::tree::{Binding, Form, Node, TypeName};

const OTHER_CONSTRUCTS: &str =
    "abstract case class def do final implicit match object package private return sealed throw trait try type while @";

struct Scala {
    cursor: Cursor,
    /// The `_`s of the expression that is being read, which make it a function.
    blanks: Vec<Node>,
}

pub fn parse(tokens: Vec<Lexeme>) -> Result<Node> {
    Scala { cursor: Cursor::new(tokens), blanks: Vec::new() }.statements()
}

impl Parser for Scala {
    const KEYWORDS: &str = "abstract case catch class def do else extends false final finally for if implicit import \
        lazy match new null object package private return sealed throw trait true try type val var while with yield";

    fn cursor(&mut self) -> &mut Cursor {
        &mut self.cursor
    }

    fn expression(&mut self) -> Result<Node> {
        let (place, first) = (self.place(), self.blanks.len());
        let body = self.nested(Self::control)?;
        // A bare `_` belongs to the expression round it.
        if self.blanks.len() == first || matches!(body.form, Form::Name(_)) {
            return Ok(body);
        }
        Node::new(Form::Lambda, vec![Node::grouped(self.blanks.split_off(first), place)?, body], place)
    }
}

impl Scala {
    fn refuse_other_constructs(&mut self) -> Result<()> {
        if self.at(OTHER_CONSTRUCTS) {
            Err(unsupported(self.place(), format!("`{}` in Scala", self.spelling(0))))
        } else {
            Ok(())
        }
    }

    /// Up to a closing brace or the end.
    fn statements(&mut self) -> Result<Node> {
        let (place, mut statements) = (self.place(), Vec::new());
        while !self.at_end() && !self.at("}") {
            if self.eat(";") {
                continue;
            }
            if self.eat("import") {
                statements.extend(self.imports()?);
            } else {
                statements.push(self.statement()?);
            }
            if !self.at_end() && !self.at("; }") && !self.ahead(0).starts_line {
                return Err(self.unexpected("the end of the line"));
            }
        }
        Node::new(Form::Block, statements, place)
    }

    fn statement(&mut self) -> Result<Node> {
        let place = self.place();
        if self.at("lazy") {
            return Err(unsupported(place, "`lazy val`"));
        }
        let binding = if self.at("var") { Binding::Variable } else { Binding::Constant };
        if !self.eat("val var") {
            return self.expression();
        }
        let pattern = self.pattern()?;
        let declared = if self.eat(":") { Some(self.type_name()?) } else { None };
        self.expect("=")?;
        let value = self.expression()?;
        let value = declared.map_or(Ok(value.clone()), |declared| value.wrapped(Form::Typed(declared), place))?;
        Node::new(Form::Assign(binding), vec![pattern, value], place)
    }

    fn pattern(&mut self) -> Result<Node> {
        let place = self.place();
        if self.eat("(") {
            return Node::grouped(self.listed(")", |parser| parser.nested(Self::pattern))?, place);
        }
        let name = Node::leaf(Form::Name(self.name()?), place);
        if self.at("(") { Err(unsupported(place, "patterns other than names and tuples")) } else { Ok(name) }
    }

    fn type_name(&mut self) -> Result<TypeName> {
        let inner = |parser: &mut Self| parser.nested(Self::type_name);
        if self.eat("(") {
            let mut parts = self.listed(")", inner)?;
            return Ok(if parts.len() == 1 { parts.remove(0) } else { TypeName { name: String::new(), parts } });
        }
        let mut name = self.name()?;
        while self.eat(".") {
            name = self.name()?;
        }
        Ok(TypeName { name, parts: if self.eat("[") { self.listed("]", inner)? } else { Vec::new() } })
    }

    fn imports(&mut self) -> Result<Vec<Node>> {
        let (place, mut imports) = (self.place(), Vec::new());
        loop {
            let mut path = self.name()?;
            self.expect(".")?;
            while self.spelling(1) == "." {
                path = path + "." + &self.name()?;
                self.take();
            }
            let selector = |parser: &mut Self| {
                let member = if parser.eat("*") { "_".to_owned() } else { parser.name()? };
                let name = if parser.eat("=>") { parser.name()? } else { member.clone() };
                let (path, name) =
                    if member == "_" { (path.clone(), None) } else { (format!("{path}.{member}"), Some(name)) };
                Ok(Node::leaf(Form::Import { path, name }, place))
            };
            imports.extend(if self.eat("{") { self.listed("}", selector)? } else { vec![selector(self)?] });
            if !self.eat(",") {
                return Ok(imports);
            }
        }
    }
}
