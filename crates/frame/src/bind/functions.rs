//! The types and names of functions.

use joinlens_core::{
    Code,
    DataType::{self, BigInt, Boolean, Date, Decimal, Double, Int, Timestamp, Void},
};
use joinlens_core::{DatePattern, Error, Result, Value};
use joinlens_plan::{AggregateKind, Arithmetic, Comparison, Datum, Expr, Op, Place, evaluate_constant};

use super::operators::{alike, among, arithmetic, case, compare, is_null, logic, not};
use super::types::{bounded, cast, converted, literal_name, taken_as, taken_as_number};
use super::{Bound, is_aggregate, is_window};
use crate::problem::{did_you_mean, spark_names, unsupported};

const TEXT: DataType = DataType::String;

pub fn listed(args: &[Bound]) -> String {
    args.iter().map(|arg| arg.name.as_str()).collect::<Vec<_>>().join(", ")
}

pub fn aggregate_kind(name: &str) -> Option<AggregateKind> {
    Some(match name {
        "count" => AggregateKind::Count,
        "sum" => AggregateKind::Sum,
        "min" => AggregateKind::Min,
        "max" => AggregateKind::Max,
        "avg" | "mean" => AggregateKind::Average,
        _ => return None,
    })
}

/// One use of a function.
struct Call<'a> {
    name: &'a str,
    args: Vec<Bound>,
    place: Place,
}

/// Applies a function or an operator, by its lower-case SQL name.
pub fn call(name: &str, distinct: bool, args: Vec<Bound>, place: Place) -> Result<Bound> {
    let call = Call { name, args, place };
    match aggregate_kind(name) {
        Some(kind) => call.aggregate(kind, distinct),
        None if distinct => Err(unsupported(place, format!("{name}(DISTINCT …)"))),
        None => call.operator(),
    }
}

impl Call<'_> {
    fn wrong_count(&self) -> Error {
        self.place.error(Code::WrongNumArgs, format!("{} does not take {} arguments.", self.name, self.args.len()))
    }

    fn exactly<const N: usize>(self) -> Result<[Bound; N]> {
        let wrong = self.wrong_count();
        self.args.try_into().map_err(|_| wrong)
    }

    fn counted(&self, count: usize) -> Result<&[Bound]> {
        if self.args.len() == count { Ok(&self.args) } else { Err(self.wrong_count()) }
    }

    fn named(&self, expr: Expr) -> Bound {
        Bound::new(expr, format!("{}({})", self.name, listed(&self.args)))
    }

    /// Supplies the last of `count` arguments, if only that is missing.
    fn or_default(mut self, count: usize, value: Value<'_>, data_type: DataType) -> Self {
        if self.args.len() + 1 == count {
            self.args.push(Bound::new(Expr::literal(Datum::owned(value), data_type, self.place), literal_name(value)));
        }
        self
    }

    /// A function with one type for each argument.
    fn plain(&self, op: Op, types: &[DataType], result: DataType) -> Result<Bound> {
        let args = self.counted(types.len())?.iter().zip(types).map(|(arg, &to)| taken_as(arg, to));
        Ok(self.named(Expr::new(op, args.collect::<Result<_>>()?, result, self.place)))
    }

    fn operator(self) -> Result<Bound> {
        let (name, place) = (self.name, self.place);
        match name {
            "+" => arithmetic(Arithmetic::Add, name, self.exactly()?, place),
            "-" => arithmetic(Arithmetic::Subtract, name, self.exactly()?, place),
            "*" => arithmetic(Arithmetic::Multiply, name, self.exactly()?, place),
            "/" => arithmetic(Arithmetic::Divide, name, self.exactly()?, place),
            "%" => arithmetic(Arithmetic::Remainder, name, self.exactly()?, place),
            "=" => compare(Some(Comparison::Equal), name, self.exactly()?, place),
            "<" => compare(Some(Comparison::Less), name, self.exactly()?, place),
            "<=" => compare(Some(Comparison::LessOrEqual), name, self.exactly()?, place),
            ">" => compare(Some(Comparison::Greater), name, self.exactly()?, place),
            ">=" => compare(Some(Comparison::GreaterOrEqual), name, self.exactly()?, place),
            "<=>" => compare(None, name, self.exactly()?, place),
            "and" => logic(Op::And, "AND", self.exactly()?, place),
            "or" => logic(Op::Or, "OR", self.exactly()?, place),
            "not" => not(&self.counted(1)?[0], place),
            "isnull" => Ok(is_null(&self.counted(1)?[0], place)),
            "isnotnull" => {
                let [arg] = self.exactly()?;
                Ok(Bound::new(not(&is_null(&arg, place), place)?.expr, format!("({} IS NOT NULL)", arg.name)))
            }
            "in" if !self.args.is_empty() => among(&self.args, place),
            "like" => {
                let expr = self.plain(Op::Like, &[TEXT, TEXT], Boolean)?.expr;
                Ok(Bound::new(expr, format!("{} LIKE {}", self.args[0].name, self.args[1].name)))
            }
            "between" => {
                let args = self.counted(3)?;
                let [low, high] = [(">=", 1), ("<=", 2)]
                    .map(|(sign, at)| call(sign, false, vec![args[0].clone(), args[at].clone()], place));
                Ok(self.named(logic(Op::And, "AND", [low?, high?], place)?.expr))
            }
            "unary +" | "unary -" | "negative" | "abs" => {
                let arg = taken_as_number(&self.counted(1)?[0])?;
                let op = match name {
                    "unary +" => Op::Coalesce,
                    "abs" => Op::Abs,
                    _ => Op::Negate,
                };
                let expr = Expr::new(op, vec![arg.clone()], arg.data_type, place);
                Ok(name.strip_prefix("unary ").map_or_else(
                    || self.named(expr.clone()),
                    |sign| Bound::new(expr.clone(), format!("({sign} {})", self.args[0].name)),
                ))
            }
            _ => self.function(),
        }
    }

    fn function(self) -> Result<Bound> {
        let (name, place) = (self.name, self.place);
        match name {
            "coalesce" | "nvl" | "ifnull" => {
                let args = if name == "coalesce" && !self.args.is_empty() { &self.args } else { self.counted(2)? };
                let (args, data_type) = alike(name, args, place)?;
                let nullable = args.iter().all(|arg| arg.nullable);
                Ok(self.named(Expr::new(Op::Coalesce, args, data_type, place).with_nullable(nullable)))
            }
            "nullif" => {
                let (value, equal) = (&self.counted(2)?[0].expr, call("=", false, self.args.clone(), place)?.expr);
                let branches = vec![equal, Expr::literal(Datum::NULL, value.data_type, place), value.clone()];
                Ok(self.named(Expr::new(Op::Case, branches, value.data_type, place)))
            }
            "if" => {
                let mut args = self.counted(3)?.to_vec();
                if args[0].expr.data_type == Void {
                    args[0].expr = converted(args[0].expr.clone(), Boolean);
                }
                Ok(Bound::new(case(args, place)?.expr, format!("(IF({}))", listed(&self.args))))
            }
            "trim" | "ltrim" | "rtrim" if self.args.len() == 2 => {
                Err(unsupported(place, format!("{name} of other characters than spaces")))
            }
            "trim" | "ltrim" | "rtrim" => {
                self.plain(Op::Trim { start: name != "rtrim", end: name != "ltrim" }, &[TEXT], TEXT)
            }
            "lower" | "lcase" => self.plain(Op::Lower, &[TEXT], TEXT),
            "upper" | "ucase" => self.plain(Op::Upper, &[TEXT], TEXT),
            "length" => self.plain(Op::Length, &[TEXT], Int),
            "lpad" => self.or_default(3, Value::String(" "), TEXT).plain(Op::PadLeft, &[TEXT, Int, TEXT], TEXT),
            "replace" => self.or_default(3, Value::String(""), TEXT).plain(Op::Replace, &[TEXT; 3], TEXT),
            "regexp_replace" => self.replace_plain_text(),
            "translate" => self.plain(Op::Translate, &[TEXT; 3], TEXT),
            "substring_index" => self.plain(Op::SubstringIndex, &[TEXT, TEXT, Int], TEXT),
            "from_utc_timestamp" => self.add_offset(),
            "concat" => self.plain(Op::Concat, &vec![TEXT; self.args.len()], TEXT),
            "round" => self.or_default(2, Value::Int(0), Int).round(),
            "date_add" | "date_sub" if self.args.get(1).is_some_and(|days| days.expr.data_type != Int) => {
                Err(unsupported(place, format!("{name} with days that are not an int")))
            }
            "date_add" | "date_sub" => self.plain(Op::AddDays { backwards: name == "date_sub" }, &[Date, Int], Date),
            "to_date"
                if self.args.len() == 1 && matches!(self.args[0].expr.data_type, TEXT | Date | Timestamp | Void) =>
            {
                Ok(self.named(cast(self.args[0].expr.clone(), Date, false, place).with_nullable(true)))
            }
            "to_date" | "try_to_date" if self.args.len() == 2 && self.args[0].expr.data_type == TEXT => {
                self.parse_date()
            }
            "row_number" | "rank" => {
                Err(place
                    .error(Code::WindowFunctionWithoutOverClause, "This needs a window. Add .over(…), or OVER (…)."))
            }
            _ if spark_names("functions").any(|known| known == name) => {
                Err(unsupported(place, format!("the function {name} in this form")))
            }
            _ => Err(place.error(
                Code::UnresolvedRoutine,
                format!("Spark has no function `{name}`.{}", did_you_mean(name, spark_names("functions"))),
            )),
        }
    }

    fn aggregate(self, kind: AggregateKind, distinct: bool) -> Result<Bound> {
        if self.args.is_empty() || (kind != AggregateKind::Count && self.args.len() > 1) {
            return Err(self.wrong_count());
        }
        if self.args.iter().any(|arg| is_aggregate(&arg.expr)) {
            return Err(self
                .place
                .error(Code::NestedAggregateFunction, "An aggregate cannot hold another. Aggregate in two steps."));
        }
        if self.args.iter().any(|arg| is_window(&arg.expr)) {
            return Err(unsupported(self.place, "a window function inside an aggregate"));
        }
        let mut args: Vec<Expr> = self.args.iter().map(|arg| arg.expr.clone()).collect();
        let data_type = match (kind, args[0].data_type) {
            (AggregateKind::Count, _) => BigInt,
            (AggregateKind::Min | AggregateKind::Max, own) => own,
            (_, Timestamp) => return Err(unsupported(self.place, format!("{} of timestamps", self.name))),
            (AggregateKind::Sum, Decimal { precision, scale }) => bounded(i32::from(precision) + 10, scale.into()),
            (_, Decimal { precision, scale }) => bounded(i32::from(precision) + 4, i32::from(scale) + 4),
            (_, own) => {
                let total = if kind == AggregateKind::Sum && matches!(own, Int | BigInt) { BigInt } else { Double };
                args[0] = converted(taken_as_number(&self.args[0])?, total);
                total
            }
        };
        let expr = Expr::new(Op::Aggregate { kind, distinct }, args, data_type, self.place)
            .with_nullable(kind != AggregateKind::Count);
        Ok(Bound::new(
            expr,
            format!("{}({}{})", self.name, if distinct { "DISTINCT " } else { "" }, listed(&self.args)),
        ))
    }

    fn round(self) -> Result<Bound> {
        let args = self.counted(2)?;
        let number = taken_as_number(&args[0])?;
        let Value::Int(places) = evaluate_constant(&taken_as(&args[1], Int)?)?.value() else {
            return Err(unsupported(self.place, "round to NULL places"));
        };
        let data_type = match number.data_type {
            Decimal { precision, scale } => {
                let (whole, places) = (i32::from(precision - scale) + 1, places.clamp(-100, scale.into()));
                if places < 0 { bounded(whole.max(1 - places), 0) } else { bounded(whole + places, places) }
            }
            own => own,
        };
        Ok(self.named(Expr::new(Op::Round(places), vec![number], data_type, self.place).with_nullable(true)))
    }

    fn parse_date(self) -> Result<Bound> {
        let pattern = evaluate_constant(&self.args[1].expr)?.value().as_str().and_then(DatePattern::new);
        let pattern = pattern
            .ok_or_else(|| unsupported(self.place, "date patterns with letters other than yyyy, yy, M and d"))?;
        let op = Op::ParseDate { pattern, lenient: self.name == "try_to_date" };
        Ok(self.named(Expr::new(op, vec![self.args[0].expr.clone()], Date, self.place).with_nullable(true)))
    }

    fn add_offset(self) -> Result<Bound> {
        let args = self.counted(2)?;
        let hours = self.constant_text(1).and_then(|zone| {
            let hours: i32 = zone.strip_suffix(":00")?.parse().ok()?;
            (hours.abs() <= 18 && zone == format!("{hours:+03}:00")).then_some(hours)
        });
        let refusal =
            || unsupported(self.place, "from_utc_timestamp, except of a timestamp to an offset such as +05:00");
        let hours = hours.filter(|_| args[0].expr.data_type == Timestamp).ok_or_else(refusal)?;
        Ok(self.named(Expr::new(Op::AddHours(hours), vec![args[0].expr.clone()], Timestamp, self.place)))
    }

    fn replace_plain_text(self) -> Result<Bound> {
        let refusal = || unsupported(self.place, "regexp_replace, except of one fixed text by another");
        let regex = self.constant_text(1).ok_or_else(refusal)?;
        let (op, regex) = match (regex.strip_prefix('^'), regex.strip_suffix("\\z")) {
            (Some(prefix), _) => (Op::ReplacePrefix, prefix),
            (None, Some(suffix)) if plain_text_of(suffix).is_some() => (Op::ReplaceSuffix, suffix),
            (None, _) => (Op::Replace, regex.as_str()),
        };
        let is_plain = self.args.len() == 3 && self.constant_text(2).is_some_and(|text| !text.contains(['$', '\\']));
        let text = plain_text_of(regex).filter(|text| is_plain && !text.is_empty()).ok_or_else(refusal)?;
        let mut expr = self.plain(op, &[TEXT; 3], TEXT)?.expr;
        expr.args[1] = Expr::literal(Datum::Text(text.into()), TEXT, self.place);
        Ok(Bound::new(expr, format!("regexp_replace({}, 1)", listed(&self.args))))
    }

    fn constant_text(&self, at: usize) -> Option<String> {
        evaluate_constant(&self.args.get(at)?.expr).ok()?.value().as_str().map(str::to_owned)
    }
}

/// The one text that a regular expression matches, if it is that simple.
fn plain_text_of(pattern: &str) -> Option<String> {
    let (mut text, mut characters) = (String::new(), pattern.chars());
    while let Some(character) = characters.next() {
        text.push(match character {
            '\\' => match characters.next()? {
                't' => '\t',
                'n' => '\n',
                'r' => '\r',
                'u' => {
                    let (digits, rest) = characters.as_str().split_at_checked(4)?;
                    characters = rest.chars();
                    char::from_u32(u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))?)?
                }
                other => Some(other).filter(|other| !other.is_ascii_alphanumeric())?,
            },
            other => Some(other).filter(|&other| !".[{()*+?^$|".contains(other))?,
        });
    }
    Some(text)
}
