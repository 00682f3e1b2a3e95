use joinlens_core::{Code, Result, Value};
use joinlens_frame::problem::{too_much, unsupported, wrong_type};
use joinlens_plan::Place;

use super::scope::Variables;
use super::tree::{Binding, Form};
use super::value::kept_function;
use super::{Node, Shape, Val, arithmetic, format};
use crate::Language;
use crate::api::{self, Arg, Args};
use crate::session::Session;

const MAX_STEPS: u32 = 1_000_000;
const MAX_TEXT_BYTES: usize = 1 << 20;

pub struct Interpreter<'a> {
    pub session: &'a Session,
    pub language: Language,
    /// Whether all of Spark's functions were imported, which hides Python's own `sum` and `max`.
    pub has_all_functions: bool,
    pub(super) scopes: Vec<Variables>,
    steps: u32,
}

impl<'a> Interpreter<'a> {
    pub(super) fn new(session: &'a Session, language: Language) -> Self {
        Self { session, language, has_all_functions: false, scopes: vec![Variables::new()], steps: 0 }
    }

    pub fn is_python(&self) -> bool {
        self.language == Language::PySpark
    }

    /// A count, as the language's plain whole number.
    pub fn whole(&self, number: usize) -> Val {
        Val::Plain(if self.is_python() { Value::BigInt(number as i64) } else { Value::Int(number as i32) })
    }

    /// Texts and lists are charged for, which bounds their memory.
    pub fn text(&self, text: &str, place: Place) -> Result<Val> {
        self.check_text(text.len(), place).map(|()| Val::text(text))
    }

    pub fn check_text(&self, bytes: usize, place: Place) -> Result<()> {
        if bytes <= MAX_TEXT_BYTES {
            self.session.spend(8 * bytes)
        } else {
            Err(too_much(place, "A text is over the limit of 1 MiB."))
        }
    }

    pub fn items(&self, shape: Shape, values: Vec<Val>, place: Place) -> Result<Val> {
        self.session.spend(200 * (values.len() + 2))?;
        Val::items(shape, values, place)
    }

    pub(super) fn evaluate(&mut self, node: &Node) -> Result<Val> {
        self.steps += 1;
        if self.steps > MAX_STEPS {
            return Err(too_much(
                node.place,
                "The program was stopped: it takes more than the limit of 1,000,000 steps.",
            ));
        }
        // The forms that chain get small frames of their own, so that long chains fit the stack.
        let value = match &node.form {
            Form::Call => self.call(node),
            Form::Member(name) => {
                self.evaluate(&node.parts[0]).and_then(|owner| api::member(self, &owner, name, node.place))
            }
            Form::Binary(sign) => self.evaluate(&node.parts[0]).and_then(|left| self.binary(left, sign, node)),
            _ => self.other(node),
        };
        value.map_err(|error| node.place.locate(error))
    }

    #[inline(never)]
    fn other(&mut self, node: &Node) -> Result<Val> {
        let (parts, place) = (&node.parts[..], node.place);
        match &node.form {
            Form::Value(value) => Ok(value.clone()),
            Form::Name(name) => self.variable(name, place),
            Form::Template => self.template(parts, place),
            Form::Hole { repr, format } => {
                let value = self.evaluate(&parts[0])?;
                self.text(&format::hole(&value, *repr, format, self.language, place)?, place)
            }
            Form::Items(shape) => {
                let values = self.arguments(parts)?.into_iter().map(|(_, arg)| arg.value).collect();
                if *shape == Shape::Dict {
                    api::dict(self, values, place)
                } else {
                    self.items(shape.clone(), values, place)
                }
            }
            Form::Index | Form::Slice => {
                let owner = self.evaluate(&parts[0])?;
                let args = self.args(if parts.len() == 2 { "apply" } else { "slice" }, &parts[1..], place)?;
                api::index(self, &owner, args)
            }
            Form::Typed(declared) => {
                let value = self.evaluate(&parts[0])?;
                self.session.spend(if let Val::Items(items) = &value { 200 * items.size() } else { 0 })?;
                declared.apply(&value, place)
            }
            Form::Unary(sign) => {
                let operand = self.evaluate(&parts[0])?;
                arithmetic::unary(self, sign, &operand, place)
            }
            Form::If => {
                let condition = self.evaluate(&parts[0])?;
                let branch = parts.get(if self.truth(&condition, parts[0].start())? { 1 } else { 2 });
                branch.map_or(Ok(Val::NULL), |branch| self.evaluate(branch))
            }
            Form::Block if self.is_python() => self.block(parts),
            Form::Block => self.scoped(|this| this.block(parts)),
            Form::Lambda => Ok(Val::Function(node.clone())),
            Form::For { yields: false } if self.is_python() => self.each(parts, false, place),
            &Form::For { yields } => self.scoped(|this| this.each(parts, yields, place)),
            Form::Assign(binding) => {
                self.evaluate(&parts[1]).and_then(|value| self.assign(&parts[0], value, *binding)).map(|()| Val::NULL)
            }
            Form::Import { path, name } => self.import(path, name.as_ref(), place).map(|()| Val::NULL),
            _ => Err(unsupported(place, "`*` here")),
        }
    }

    fn block(&mut self, statements: &[Node]) -> Result<Val> {
        statements.iter().try_fold(Val::NULL, |_, statement| match self.evaluate(statement)? {
            Val::Function(function) => Err(kept_function(function.place)),
            Val::Frame(frame) => {
                self.session.unnamed(&frame);
                Ok(Val::Frame(frame))
            }
            value => Ok(value),
        })
    }

    fn template(&mut self, parts: &[Node], place: Place) -> Result<Val> {
        let mut text = String::new();
        for part in parts {
            text += self.evaluate(part)?.value().and_then(Value::as_str).unwrap_or_default();
            self.check_text(text.len() / 8, place)?;
        }
        self.text(&text, place)
    }

    fn each(&mut self, parts: &[Node], yields: bool, place: Place) -> Result<Val> {
        let (list, mut results) = (self.evaluate(&parts[1])?, Vec::new());
        for value in self.arg(list.clone(), &parts[1]).values()? {
            self.assign(&parts[0], value, Binding::Variable)?;
            let passes = parts
                .get(3)
                .map_or(Ok(true), |test| self.evaluate(test).and_then(|truth| self.truth(&truth, test.place)))?;
            if passes {
                results.extend(Some(self.evaluate(&parts[2])?).filter(|_| yields));
            }
        }
        let is_list = self.is_python() || list.shaped(&Shape::List).is_some();
        self.items(if is_list { Shape::List } else { Shape::Series }, results, place)
    }

    pub fn truth(&self, value: &Val, place: Place) -> Result<bool> {
        match value {
            Val::Plain(Value::Boolean(truth)) => Ok(*truth),
            _ if !self.is_python() => Err(wrong_type(place, format!("This needs a Boolean, not {}.", value.kind()))),
            Val::Column(_) => Err(place.error(
                Code::CannotConvertColumnIntoBool,
                "A Column is neither true nor false. Use & for `and`, | for `or` and ~ for `not`, and put each comparison in brackets.",
            )),
            Val::Plain(Value::Null | Value::Decimal { unscaled: 0, .. }) => Ok(false),
            Val::Text(text, _) => Ok(!text.is_empty()),
            Val::Items(items) => Ok(!items.values.is_empty()),
            _ => Ok(value.number() != Some(0.0)),
        }
    }

    #[inline(never)]
    fn binary(&mut self, left: Val, sign: &str, node: &Node) -> Result<Val> {
        let is_logic = matches!(sign, "and" | "or") || (matches!(sign, "&&" | "||") && !matches!(left, Val::Column(_)));
        if is_logic && self.truth(&left, node.place)? == matches!(sign, "or" | "||") {
            return Ok(left);
        }
        let right = self.evaluate(&node.parts[1])?;
        if is_logic {
            Ok(right)
        } else {
            arithmetic::binary(self, self.arg(left, &node.parts[0]), sign, self.arg(right, &node.parts[1]), node.place)
        }
    }

    fn call(&mut self, node: &Node) -> Result<Val> {
        let callee = &node.parts[0];
        let (owner, name) = match &callee.form {
            Form::Member(name) => (&callee.parts[0], Some(name.as_str())),
            _ => (callee, None),
        };
        self.evaluate(owner).and_then(|owner| self.call_on(&owner, name, node))
    }

    #[inline(never)]
    fn call_on(&mut self, owner: &Val, name: Option<&str>, node: &Node) -> Result<Val> {
        let args = self.args(name.unwrap_or("apply"), &node.parts[1..], node.place)?;
        if name.is_some() { api::method(self, owner, args) } else { api::apply(self, owner, args) }
    }

    /// Calls a lambda, or one of Spark's functions.
    pub fn invoke(&mut self, function: &Arg, mut values: Vec<Val>) -> Result<Val> {
        let Val::Function(lambda) = &function.value else {
            let args = values.into_iter().map(|value| (None, function.with(value))).collect();
            return api::apply(self, &function.value, Args::new("apply", args, function.place, self.language));
        };
        let value =
            if values.len() == 1 { values.remove(0) } else { self.items(Shape::Tuple, values, function.place)? };
        self.scoped(|this| {
            this.assign(&lambda.parts[0], value, Binding::Constant).and_then(|()| this.evaluate(&lambda.parts[1]))
        })
    }

    fn arg(&self, value: Val, node: &Node) -> Arg {
        Arg::new(value, node.start(), self.language)
    }

    fn args(&mut self, name: &str, nodes: &[Node], place: Place) -> Result<Args> {
        Ok(Args::new(name, self.arguments(nodes)?, place, self.language))
    }

    /// Each value with its keyword, and with spread lists laid out.
    fn arguments(&mut self, nodes: &[Node]) -> Result<Vec<(Option<String>, Arg)>> {
        let mut args = Vec::new();
        for node in nodes {
            let written = if matches!(node.form, Form::Keyword(_) | Form::Spread) { &node.parts[0] } else { node };
            let arg = self.evaluate(written).map(|value| self.arg(value, written))?;
            match &node.form {
                Form::Keyword(name) => args.push((Some(name.clone()), arg)),
                Form::Spread => args.extend(arg.list()?.into_iter().map(|arg| (None, arg))),
                _ => args.push((None, arg)),
            }
            Val::check_size(args.len(), node.place)?;
        }
        self.session.spend(20 * args.len())?;
        Ok(args)
    }
}
