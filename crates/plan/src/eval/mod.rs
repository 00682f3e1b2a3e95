//! Evaluates an expression for one row, by Spark's rules in ANSI mode.

mod cast;
mod decimal;

mod number;
mod text;

use std::sync::Arc;

pub use cast::can_cast;
pub(crate) use cast::cast;
pub(crate) use decimal::Decimal;

use joinlens_core::{Code, Column, Error, Result, Value};
pub(crate) use number::arithmetic;

use crate::{Arithmetic, Comparison, Datum, Expr, Op, compare};

#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    /// By slot; `None` where nothing reads it.
    pub columns: &'a [Option<Arc<Column>>],
    pub index: usize,
}

/// The value of an expression that reads no slot.
pub fn evaluate_constant(expr: &Expr) -> Result<Datum<'static>> {
    Ok(Datum::owned(Row { columns: &[], index: 0 }.evaluate(expr)?.value()))
}

fn truth(value: Option<bool>) -> Datum<'static> {
    Datum::Plain(value.map_or(Value::Null, Value::Boolean))
}

impl<'a> Row<'a> {
    pub fn test(self, condition: &'a Expr) -> Result<Option<bool>> {
        Ok(if let Value::Boolean(truth) = self.evaluate(condition)?.value() { Some(truth) } else { None })
    }

    pub fn passes(self, conditions: &'a [Expr]) -> Result<bool> {
        for condition in conditions {
            if self.test(condition)? != Some(true) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Arguments that cannot change the answer are not evaluated, so their errors are not raised.
    pub fn evaluate(self, expr: &'a Expr) -> Result<Datum<'a>> {
        let args = &expr.args[..];
        Ok(match &expr.op {
            Op::Slot(slot) => match self.columns.get(*slot) {
                Some(Some(column)) => Datum::Plain(column.get(self.index)),
                _ => return Err(expr.place.error(Code::Unsupported, "JoinLens needs a constant here, not a column.")),
            },
            Op::Literal(datum) => Datum::Plain(datum.value()),
            Op::And | Op::Or => {
                let decisive = Some(expr.op == Op::Or);
                let left = self.test(&args[0])?;
                let right = if left == decisive { left } else { self.test(&args[1])? };
                truth(if right == decisive { right } else { left.and(right) })
            }
            Op::IsNull => truth(Some(self.evaluate(&args[0])?.is_null())),
            Op::NullSafeEqual => {
                truth(Some(compare(self.evaluate(&args[0])?.value(), self.evaluate(&args[1])?.value()).is_eq()))
            }
            Op::In => truth(self.is_among(&args[0], &args[1..])?),
            Op::Case => {
                for branch in args.chunks(2) {
                    if branch.len() == 1 || self.test(&branch[0])? == Some(true) {
                        return self.evaluate(&branch[branch.len() - 1]);
                    }
                }
                Datum::NULL
            }
            Op::Coalesce => {
                let mut values = args.iter().map(|arg| self.evaluate(arg));
                values.find(|value| !value.as_ref().is_ok_and(Datum::is_null)).unwrap_or(Ok(Datum::NULL))?
            }
            Op::Concat => {
                let mut whole = String::new();
                for arg in args {
                    let part = self.evaluate(arg)?;
                    let Some(part) = part.value().as_str() else { return Ok(Datum::NULL) };
                    text::within_limit(whole.len() + part.len()).map_err(|error| expr.place.locate(error))?;
                    whole += part;
                }
                Datum::Text(whole.into())
            }
            _ => self.evaluate_strict(expr)?,
        })
    }

    fn is_among(self, wanted: &'a Expr, list: &'a [Expr]) -> Result<Option<bool>> {
        if list.is_empty() {
            return Ok(Some(false));
        }
        let wanted = self.evaluate(wanted)?;
        let mut answer = Some(false);
        if wanted.is_null() {
            return Ok(None);
        }
        for item in list {
            match self.evaluate(item)?.value() {
                Value::Null => answer = None,
                item if compare(wanted.value(), item).is_eq() => return Ok(Some(true)),
                _ => {}
            }
        }
        Ok(answer)
    }

    /// The operators that give NULL for any NULL argument. None has more than three.
    fn evaluate_strict(self, expr: &'a Expr) -> Result<Datum<'a>> {
        let mut values = [Datum::NULL; 3];
        let divisor_first = matches!(expr.op, Op::Arithmetic(Arithmetic::Divide | Arithmetic::Remainder));
        for position in 0..expr.args.len() {
            let position = if divisor_first { 1 - position } else { position };
            values[position] = self.evaluate(&expr.args[position])?;
            if values[position].is_null() {
                return Ok(Datum::NULL);
            }
        }
        apply(expr, values.each_ref().map(Datum::value)).map_err(|error| expr.place.locate(error))
    }
}

fn apply(expr: &Expr, values: [Value<'_>; 3]) -> Result<Datum<'static>> {
    let [a, b, _] = values;
    Ok(match expr.op {
        Op::Cast { lenient } => match cast(a, expr.data_type) {
            Err(error) if lenient && error.code != Code::Unsupported => Datum::NULL,
            cast => cast?,
        },
        Op::Arithmetic(op) => Datum::Plain(arithmetic(op, a, b, expr.data_type)?),
        Op::Negate => Datum::Plain(number::negate(a, true)?),
        Op::Abs => Datum::Plain(number::negate(a, false)?),
        Op::Round(places) => Datum::Plain(number::round(a, places, expr.data_type)?),
        Op::AddDays { backwards } => Datum::Plain(match (a, b) {
            (Value::Date(date), Value::Int(days)) if backwards => Value::Date(date.wrapping_sub(days)),
            (Value::Date(date), Value::Int(days)) => Value::Date(date.wrapping_add(days)),
            _ => return Err(misplaced()),
        }),
        Op::AddHours(hours) => {
            let Value::Timestamp(micros) = a else { return Err(misplaced()) };
            let shifted = micros.checked_add(i64::from(hours) * 3_600_000_000);
            let overflow = || Error::new(Code::ArithmeticOverflow, format!("{a} cannot be shifted by {hours} hours."));
            Datum::Plain(Value::Timestamp(shifted.ok_or_else(overflow)?))
        }
        Op::ParseDate { ref pattern, lenient } => match a.as_str().and_then(|text| pattern.parse(text)) {
            None if !lenient => {
                return Err(Error::new(
                    Code::CannotParseTimestamp,
                    format!("“{a}” does not fit the pattern. Use try_to_date to get NULL for it."),
                ));
            }
            days => Datum::Plain(days.map_or(Value::Null, Value::Date)),
        },
        Op::Not => truth(Some(a == Value::Boolean(false))),
        Op::Compare(comparison) => truth(Some(match (comparison, compare(a, b)) {
            (Comparison::Equal, order) => order.is_eq(),
            (Comparison::Less, order) => order.is_lt(),
            (Comparison::LessOrEqual, order) => order.is_le(),
            (Comparison::Greater, order) => order.is_gt(),
            (Comparison::GreaterOrEqual, order) => order.is_ge(),
        })),
        _ => text::apply(&expr.op, values)?,
    })
}

fn misplaced() -> Error {
    Error::new(Code::Unsupported, "JoinLens cannot evaluate this expression here.")
}
