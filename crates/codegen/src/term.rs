//! A column expression, written in any of the three languages.

use joinlens_core::DataType;
use joinlens_scenario::{Change, Language};

use crate::program::Program;
use crate::quote::{column_name, identifier, text};

#[derive(Clone)]
pub enum Term {
    Column(String),
    /// The DataFrame API wants a Column here.
    Literal(String),
    Text(String),
    Number(u8),
    Call(&'static str, Vec<Term>),
    Cast(Box<Term>, DataType),
    Padded(Box<Term>, u8),
}

impl Term {
    pub fn changed(self, change: &Change) -> Self {
        match change {
            Change::Trim => Self::Call("trim", vec![self]),
            Change::Lower => Self::Call("lower", vec![self]),
            Change::Replace(old, new) => {
                Self::Call("replace", vec![self, Self::Literal(old.clone()), Self::Literal(new.clone())])
            }
            Change::Pad(width) => Self::Padded(Box::new(self), *width),
            Change::Round(places) => Self::Call("round", vec![self, Self::Number(*places)]),
            Change::Cast(to) => Self::Cast(Box::new(self), *to),
            Change::NullIf(value) => Self::Call("nullif", vec![self, Self::Literal(value.clone())]),
            Change::Dates(patterns) => {
                let read = |pattern: &String| {
                    Self::Cast(
                        Box::new(Self::Call("try_to_date", vec![self.clone(), Self::Text(pattern.clone())])),
                        DataType::String,
                    )
                };
                Self::Call("coalesce", patterns.iter().map(read).chain([self.clone()]).collect())
            }
        }
    }
}

impl Program {
    pub fn term(&mut self, term: &Term) -> String {
        let is_sql = self.language == Language::Sql;
        match term {
            Term::Column(name) if is_sql => identifier(name),
            Term::Column(name) => self.col(&column_name(name)),
            Term::Literal(value) if !is_sql => self.call("lit", &[text(value, self.language)]),
            Term::Literal(value) | Term::Text(value) => text(value, self.language),
            Term::Number(number) => number.to_string(),
            Term::Call(name, args) => {
                let args: Vec<_> = args.iter().map(|arg| self.term(arg)).collect();
                self.call(name, &args)
            }
            Term::Cast(inner, to) => {
                match (self.term(inner), if *to == DataType::String { "cast" } else { "try_cast" }) {
                    (inner, cast) if is_sql => format!("{cast}({inner} AS {to})"),
                    (inner, cast) => format!("{inner}.{cast}(\"{to}\")"),
                }
            }
            // `lpad` alone would cut longer codes short, and make a code of the empty text.
            Term::Padded(inner, width) => {
                let inner = self.term(inner);
                let length = self.call("length", std::slice::from_ref(&inner));
                let padded = self.call("lpad", &[inner.clone(), width.to_string(), text("0", self.language)]);
                match is_sql {
                    true => format!("if({length} BETWEEN 1 AND {width}, {padded}, {inner})"),
                    false => format!(
                        "{}.otherwise({inner})",
                        self.call("when", &[format!("{length}.between(1, {width})"), padded])
                    ),
                }
            }
        }
    }
}
