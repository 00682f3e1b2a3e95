//! Python's statements.

mod expression;

use joinlens_core::Result;
use joinlens_frame::problem::{syntax, unsupported};

use super::cursor::{Cursor, Parser};
use super::lexer::Lexeme;
use super::tree::{Binding, Form, Node};

const OTHER_STATEMENTS: &str = "async break class continue def del global nonlocal raise return try while with yield @";

struct Python(Cursor);

pub fn parse(tokens: Vec<Lexeme>) -> Result<Node> {
    Python(Cursor::new(tokens)).block(0)
}

impl Parser for Python {
    const KEYWORDS: &str = "False None True and as assert async await break class continue def del elif else except \
        finally for from global if import in is lambda nonlocal not or pass raise return try while with yield";

    fn cursor(&mut self) -> &mut Cursor {
        &mut self.0
    }

    fn expression(&mut self) -> Result<Node> {
        self.nested(Self::conditional)
    }
}

impl Python {
    fn at_line_end(&mut self) -> bool {
        self.at_end() || self.ahead(0).starts_line
    }

    /// The statements that are indented further than `outer`.
    fn block(&mut self, outer: u32) -> Result<Node> {
        let (start, mut statements) = (self.place(), Vec::new());
        while !self.at_end() && self.place().column > outer {
            if self.at(".") {
                return Err(syntax(
                    self.place(),
                    "To go on with a chain on a new line, put the whole chain in round brackets.",
                ));
            }
            if self.place().column != start.column {
                return Err(syntax(self.place(), "This line is not indented like the lines before it."));
            }
            statements.push(if self.at("if for") { self.compound(start.column)? } else { self.line()? });
        }
        Node::new(Form::Block, statements, start)
    }

    fn body(&mut self, indent: u32) -> Result<Node> {
        self.expect(":")?;
        match self.at_line_end() {
            false => self.line(),
            true if self.at_end() || self.place().column <= indent => Err(self.unexpected("an indented line")),
            true => self.nested(|parser| parser.block(indent)),
        }
    }

    fn compound(&mut self, indent: u32) -> Result<Node> {
        let place = self.place();
        if self.eat("for") {
            let parts = vec![self.loop_pattern()?, self.expressions()?, self.body(indent)?];
            if self.at("else") && self.place().column == indent {
                return Err(unsupported(self.place(), "`else` after a loop"));
            }
            return Node::new(Form::For { yields: false }, parts, place);
        }
        self.take();
        let mut parts = vec![self.expression()?, self.body(indent)?];
        if self.place().column == indent {
            if self.at("elif") {
                parts.push(self.nested(|parser| parser.compound(indent))?);
            } else if self.eat("else") {
                parts.push(self.body(indent)?);
            }
        }
        Node::new(Form::If, parts, place)
    }

    fn line(&mut self) -> Result<Node> {
        let (place, mut statements) = (self.place(), vec![self.statement()?]);
        while !self.at_line_end() {
            if !self.eat(";") {
                return Err(self.unexpected("the end of the line"));
            }
            if !self.at_line_end() {
                statements.push(self.statement()?);
            }
        }
        Node::new(Form::Block, statements, place)
    }

    fn statement(&mut self) -> Result<Node> {
        let place = self.place();
        if self.at(OTHER_STATEMENTS) {
            return Err(unsupported(place, format!("`{}` in Python", self.spelling(0))));
        }
        if self.eat("pass") {
            return Ok(Node::leaf(Form::Block, place));
        }
        if self.at("import from") {
            return Node::new(Form::Block, self.imports()?, place);
        }
        if self.eat("assert") {
            let condition = self.expression()?;
            let message = if self.eat(",") { vec![self.expression()?] } else { Vec::new() };
            return Node::new(
                Form::If,
                vec![condition, Node::leaf(Form::Block, place), Node::call_of("fail", message, place)?],
                place,
            );
        }
        let target = self.expressions()?;
        if self.at_line_end() || !self.at("= : += -= *= /= //= %= &= |=") {
            return Ok(target);
        }
        if !target.is_pattern() {
            return Err(unsupported(place, "an assignment to anything but names"));
        }
        if self.eat(":") {
            self.expression()?;
        }
        let sign = self.spelling(0).trim_end_matches('=').to_owned();
        self.expect(&format!("{sign}="))?;
        let mut value = self.expressions()?;
        if self.at("=") {
            return Err(unsupported(self.place(), "a chain of assignments"));
        }
        if !sign.is_empty() {
            value = target.clone().binary(&format!("{sign}="), value, place)?;
        }
        Node::new(Form::Assign(Binding::Variable), vec![target, value], place)
    }

    fn dotted_name(&mut self) -> Result<String> {
        let mut path = self.name()?;
        while !self.at_line_end() && self.eat(".") {
            path = path + "." + &self.name()?;
        }
        Ok(path)
    }

    fn imports(&mut self) -> Result<Vec<Node>> {
        let place = self.place();
        let module = if self.eat("from") { Some(self.dotted_name()?) } else { None };
        self.expect("import")?;
        let import = |parser: &mut Self| {
            if let Some(module) = module.clone().filter(|_| parser.eat("*")) {
                return Ok(Node::leaf(Form::Import { path: module, name: None }, place));
            }
            let written = parser.dotted_name()?;
            let alias = if parser.eat("as") { Some(parser.name()?) } else { None };
            let top = written.split('.').next().unwrap_or_default().to_owned();
            let path = match (&module, &alias) {
                (Some(module), _) => format!("{module}.{written}"),
                (None, Some(_)) => written,
                (None, None) => top.clone(),
            };
            Ok(Node::leaf(Form::Import { path, name: alias.or(Some(top)) }, place))
        };
        if self.eat("(") {
            return self.listed(")", import);
        }
        let mut imports = vec![import(self)?];
        while self.eat(",") {
            imports.push(import(self)?);
        }
        Ok(imports)
    }
}
