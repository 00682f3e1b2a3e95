//! One syntax tree for Python and Scala. Statements are expressions with no value.

use std::ops::Deref;
use std::rc::Rc;

use joinlens_core::Result;
use joinlens_frame::problem::too_much;
use joinlens_plan::Place;

use super::{Shape, Val};

/// Each link of a chain of calls is two levels.
const MAX_DEPTH: usize = 300;

#[derive(Clone)]
pub struct Node(Rc<Branch>);

pub struct Branch {
    pub form: Form,
    pub parts: Vec<Node>,
    pub place: Place,
    depth: usize,
}

pub enum Form {
    Value(Val),
    Name(String),
    /// Its parts, as one text.
    Template,
    /// A value in a template, with its format.
    Hole {
        repr: bool,
        format: String,
    },
    Items(Shape),
    /// `*list`, or `list: _*`.
    Spread,
    Keyword(String),
    Member(String),
    /// What is called, then the arguments.
    Call,
    Index,
    /// The list, then both bounds.
    Slice,
    Typed(TypeName),
    Unary(String),
    Binary(String),
    /// The condition, then one or two branches.
    If,
    Block,
    /// A pattern and a body. A pattern is a name or a tuple of patterns.
    Lambda,
    /// A pattern, a list and a body; then perhaps a condition. One that `yields` gives a list.
    For {
        yields: bool,
    },
    /// A pattern and a value.
    Assign(Binding),
    /// With no name, everything under the path.
    Import {
        path: String,
        name: Option<String>,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Binding {
    Constant,
    Variable,
    /// Scala's `x = …`, which needs an earlier `var`.
    Again,
}

/// A Scala type. A tuple's name is empty.
#[derive(Clone)]
pub struct TypeName {
    pub name: String,
    pub parts: Vec<TypeName>,
}

impl Deref for Node {
    type Target = Branch;

    fn deref(&self) -> &Branch {
        &self.0
    }
}

impl Node {
    pub fn new(form: Form, parts: Vec<Self>, place: Place) -> Result<Self> {
        let depth = 1 + parts.iter().map(|part| part.depth).max().unwrap_or(0);
        if depth > MAX_DEPTH {
            let limits = format!("{MAX_DEPTH} operators or {} calls", MAX_DEPTH / 2);
            return Err(too_much(place, format!("The expression is too long. The limit is {limits} in a row.")));
        }
        Ok(Self(Rc::new(Branch { form, parts, place, depth })))
    }

    pub fn leaf(form: Form, place: Place) -> Self {
        Self(Rc::new(Branch { form, parts: Vec::new(), place, depth: 1 }))
    }

    pub fn value(value: Val, place: Place) -> Self {
        Self::leaf(Form::Value(value), place)
    }

    pub fn wrapped(self, form: Form, place: Place) -> Result<Self> {
        Self::new(form, vec![self], place)
    }

    pub fn binary(self, sign: &str, right: Self, place: Place) -> Result<Self> {
        Self::new(Form::Binary(sign.to_owned()), vec![self, right], place)
    }

    pub fn called(self, args: Vec<Self>) -> Result<Self> {
        let place = self.place;
        Self::new(Form::Call, [vec![self], args].concat(), place)
    }

    /// A call of something that no variable can hide.
    pub fn call_of(path: &str, args: Vec<Self>, place: Place) -> Result<Self> {
        Self::value(Val::Path(path.into()), place).called(args)
    }

    /// A tuple, unless there is just one part.
    pub fn grouped(mut parts: Vec<Self>, place: Place) -> Result<Self> {
        if parts.len() == 1 { Ok(parts.remove(0)) } else { Self::new(Form::Items(Shape::Tuple), parts, place) }
    }

    pub fn is_pattern(&self) -> bool {
        matches!(self.form, Form::Name(_) | Form::Items(Shape::Tuple | Shape::List))
            && self.parts.iter().all(Self::is_pattern)
    }

    /// Where the expression starts. Its own place is that of its operator or method.
    pub fn start(&self) -> Place {
        let firsts = std::iter::successors(Some(self), |node| node.parts.first());
        firsts.map(|node| node.place).min_by_key(|place| (place.line, place.column)).unwrap_or(self.place)
    }
}
