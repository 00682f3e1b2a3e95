//! Variables and imports.

use std::collections::HashMap;

use joinlens_core::{Code, Result};
use joinlens_frame::problem::{did_you_mean, wrong_type};
use joinlens_plan::Place;

use super::tree::{Binding, Form};
use super::value::kept_function;
use super::{Interpreter, Node, Shape, Val};
use crate::api;

pub type Variables = HashMap<String, (Val, Binding)>;

impl Interpreter<'_> {
    pub(super) fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.scopes.push(Variables::new());
        let result = work(self);
        self.scopes.pop();
        result
    }

    pub(super) fn variable(&self, name: &str, place: Place) -> Result<Val> {
        if let Some((value, _)) = self.scopes.iter().rev().find_map(|scope| scope.get(name)) {
            return Ok(value.clone());
        }
        let loaded = self.session.loaded.borrow();
        if let Some((_, table)) = loaded.iter().find(|(known, _)| known == name && name != "spark") {
            return Ok(Val::Frame(table.clone()));
        }
        api::global(self, name, place).unwrap_or_else(|| {
            let tables = loaded.iter().map(|(name, _)| name.as_str());
            let known = self.scopes.iter().flat_map(Variables::keys).map(String::as_str).chain(tables);
            let hint = if name == "display" { " Use df.show().".to_owned() } else { did_you_mean(name, known) };
            Err(place.error(Code::NameError, format!("`{name}` is not defined.{hint}")))
        })
    }

    pub(super) fn import(&mut self, path: &str, name: Option<&String>, place: Place) -> Result<()> {
        let module = api::path(self, path, place)?;
        match (name, module) {
            (Some(name), module) => {
                self.assign(&Node::leaf(Form::Name(name.clone()), place), module, Binding::Constant)
            }
            (None, module) => {
                self.has_all_functions |= matches!(module, Val::Path(path) if &*path == "functions");
                Ok(())
            }
        }
    }

    pub(super) fn assign(&mut self, pattern: &Node, value: Val, binding: Binding) -> Result<()> {
        let Form::Name(name) = &pattern.form else {
            let values = match &value {
                Val::Items(items) if items.shape != Shape::Dict && items.values.len() == pattern.parts.len() => {
                    &items.values
                }
                _ => {
                    return Err(wrong_type(
                        pattern.place,
                        format!("This is {}, which does not unpack into {} names.", value.kind(), pattern.parts.len()),
                    ));
                }
            };
            return pattern
                .parts
                .iter()
                .zip(values)
                .try_for_each(|(part, value)| self.assign(part, value.clone(), binding));
        };
        match &value {
            Val::Function(function) => return Err(kept_function(function.place)),
            Val::Frame(frame) => self.session.named(name, frame),
            _ => {}
        }
        if binding != Binding::Again {
            self.scopes
                .last_mut()
                .into_iter()
                .for_each(|scope| drop(scope.insert(name.clone(), (value.clone(), binding))));
            return Ok(());
        }
        let Some((old, Binding::Variable)) = self.scopes.iter_mut().rev().find_map(|scope| scope.get_mut(name)) else {
            return Err(wrong_type(
                pattern.place,
                format!("`{name}` is not a var. Declare it with `var`, or make a new `val`."),
            ));
        };
        // A var keeps its type.
        *old = match (&*old, value.value()) {
            (Val::Plain(kept), Some(new)) if api::type_of(*kept).is_numeric() && value.number().is_some() => {
                let (from, to) = (api::type_of(new), api::type_of(*kept));
                if joinlens_core::common_type(from, to) != Some(to) {
                    return Err(wrong_type(pattern.place, format!("`{name}` is {to}, so it cannot hold a {from}.")));
                }
                Val::of(joinlens_core::widen_value(new, to)?)
            }
            _ => value,
        };
        Ok(())
    }
}
