//! The languages' own functions.

use joinlens_core::{Code, DataType, Result, Value, parse};
use joinlens_frame::number::decimal;
use joinlens_frame::problem::unsupported;
use joinlens_plan::Place;

use super::{Arg, Args, functions, lists};
use crate::script::{Interpreter, Shape, Val, binary, order, printf, shown};

pub fn call(script: &mut Interpreter<'_>, path: &str, mut args: Args) -> Result<Val> {
    let (place, language) = (args.place, script.language);
    let show = |arg: &Arg| shown(&arg.value, language, arg.place);
    let values =
        |args: Args| Ok::<_, joinlens_core::Error>(args.rest()?.into_iter().map(|arg| arg.value).collect::<Vec<_>>());
    match (path, script.is_python()) {
        ("print", true) => {
            let [between, end] = [("sep", " "), ("end", "\n")]
                .map(|(name, default)| args.keyword(name).map_or(Ok(default.into()), |arg| arg.text()));
            let between = between?;
            for (at, arg) in args.rest()?.iter().enumerate() {
                script.session.print(if at > 0 { &between } else { "" })?;
                script.session.print(&show(arg)?)?;
            }
            script.session.print(&end?).map(|()| Val::NULL)
        }
        ("println" | "print", false) => {
            let text = match &values(args)?[..] {
                [] => String::new(),
                [only] => shown(only, language, place)?,
                several => shown(&script.items(Shape::Tuple, several.to_vec(), place)?, language, place)?,
            };
            script.session.print(&(text + if path == "println" { "\n" } else { "" })).map(|()| Val::NULL)
        }
        ("printf", false) if !args.is_empty() => {
            let format = args.all.remove(0).1.text()?;
            script.session.print(&printf(&format, &values(args)?, language, place)?).map(|()| Val::NULL)
        }
        ("assert" | "require", false) if matches!(args.first(), Some(Val::Plain(Value::Boolean(true)))) => {
            Ok(Val::NULL)
        }
        ("fail", true) | ("assert" | "require", false) => {
            let message = args
                .all
                .get(usize::from(path != "fail"))
                .map_or(Ok("The assertion failed.".to_owned()), |(_, arg)| show(arg))?;
            Err(place.error(Code::AssertionFailed, message))
        }
        ("Seq" | "List", false) => script.items(Shape::List, widened(values(args)?), place),
        ("Array" | "Vector", false) => script.items(Shape::Series, widened(values(args)?), place),
        ("Map", false) => lists::dict(script, values(args)?, place),
        ("Some" | "Option", false) => {
            let [Arg { value, .. }] = args.take(["value"])?;
            script.items(
                Shape::Optional,
                if path == "Option" && value.is_null() { Vec::new() } else { vec![value] },
                place,
            )
        }
        ("Decimal", true) | ("BigDecimal" | "java.math.BigDecimal", false) => {
            let [number] = args.take(["value"])?;
            let is_exact = number.is_text() || number.value.whole().is_some() || path == "BigDecimal";
            let (unscaled, scale) =
                decimal(&show(&number)?).filter(|_| is_exact).ok_or_else(|| unsupported(place, "this decimal"))?;
            Ok(Val::Plain(Value::Decimal { unscaled, scale }))
        }
        ("datetime.date", true) => moment(&args.take(["year", "month", "day"])?, place),
        ("LocalDate.of", false) => moment(&args.take(["year", "month", "dayOfMonth"])?, place),
        ("datetime.datetime", true) => {
            moment(&args.take(["year", "month", "day", "hour?", "minute?", "second?", "microsecond?"])?, place)
        }
        ("Date.valueOf" | "LocalDate.parse", false) | ("datetime.date.fromisoformat", true) => {
            written_moment(&args.take(["s"])?[0].text()?, DataType::Date, place)
        }
        ("Timestamp.valueOf", false) | ("datetime.datetime.fromisoformat", true) => {
            written_moment(&args.take(["s"])?[0].text()?, DataType::Timestamp, place)
        }
        ("str", true) => script.text(&show(&args.take(["object"])?[0])?, place),
        ("reduce", true) => {
            let [function, list] = args.take(["function", "iterable"])?;
            lists::reduce(script, &function, list.values()?)
        }
        // Unimported, these are Spark's for a column and Python's own for anything else.
        ("sum" | "min" | "max" | "abs" | "round", true)
            if matches!(args.first(), Some(Val::Column(_) | Val::Text(..))) =>
        {
            functions::call(script, args)
        }
        (_, true) => python(script, path, args),
        _ => Err(unsupported(place, path)),
    }
}

/// In `Seq(1, 2.5)`, both are doubles.
fn widened(values: Vec<Val>) -> Vec<Val> {
    let has = |wanted| values.iter().any(|value| value.value().map(super::type_of) == Some(wanted));
    match values.iter().all(|value| value.number().is_some()) {
        true if has(DataType::Double) => {
            values.iter().filter_map(Val::number).map(|number| Val::Plain(Value::Double(number))).collect()
        }
        true if has(DataType::BigInt) => {
            values.iter().filter_map(Val::whole).map(|number| Val::Plain(Value::BigInt(number))).collect()
        }
        _ => values,
    }
}

fn moment(parts: &[Arg], place: Place) -> Result<Val> {
    let parts = parts.iter().map(|part| part.given().map_or(Ok(0), Arg::whole)).collect::<Result<Vec<_>>>()?;
    let day = format!("{:04}-{:02}-{:02}", parts[0], parts[1], parts[2]);
    match parts[3..] {
        [hour, minute, second, micros] => {
            written_moment(&format!("{day} {hour:02}:{minute:02}:{second:02}.{micros:06}"), DataType::Timestamp, place)
        }
        _ => written_moment(&day, DataType::Date, place),
    }
}

/// Only in its usual spelling, and only where the JVM's calendar and Spark's agree.
fn written_moment(text: &str, data_type: DataType, place: Place) -> Result<Val> {
    let value = parse(text, data_type)
        .map_err(|_| place.error(Code::ValueError, format!("“{text}” is not a valid {data_type}.")))?;
    let is_usual = text.strip_prefix(&value.to_string()).is_some_and(|rest| rest.trim_matches(['.', '0']).is_empty());
    if is_usual && ("1583".."9999-99").contains(&text) {
        Ok(Val::of(value))
    } else {
        Err(unsupported(place, format!("the {data_type} “{text}”")))
    }
}

fn python(script: &mut Interpreter<'_>, name: &str, args: Args) -> Result<Val> {
    let place = args.place;
    let refusal =
        || unsupported(place, if name.contains('.') { name.to_owned() } else { format!("{name}(…) in this form") });
    let args = args.rest().map_err(|_| refusal())?;
    let (whole, fraction) =
        (|number| Ok(Val::Plain(Value::BigInt(number))), |number| Ok(Val::Plain(Value::Double(number))));
    let truncated = |number: f64| if number.abs() < 9e18 { whole(number as i64) } else { Err(refusal()) };
    let values: Vec<&Val> = args.iter().map(|arg| &arg.value).collect();
    match (name, &values[..]) {
        ("len", [Val::Text(text, _)]) => Ok(script.whole(text.chars().count())),
        ("len", [Val::Items(items)]) => Ok(script.whole(items.values.len())),
        ("bool", [value]) => script.truth(value, place).map(Val::boolean),
        ("int" | "round", [value @ Val::Plain(Value::BigInt(_))]) => Ok(Val::clone(value)),
        ("int", [Val::Plain(Value::Double(number))]) => truncated(*number),
        ("int", [Val::Text(text, _)]) => text.trim().parse().map_or_else(|_| Err(refusal()), whole),
        ("float", [Val::Text(text, _)]) => text.trim().parse().map_or_else(|_| Err(refusal()), fraction),
        ("float", [Val::Plain(exact @ Value::Decimal { .. })]) => {
            joinlens_core::widen_value(*exact, DataType::Double).map(Val::Plain)
        }
        ("float", [value]) => fraction(value.number().ok_or_else(refusal)?),
        ("abs", [Val::Plain(Value::Double(number))]) => fraction(number.abs()),
        ("abs", [value]) => whole(value.whole().and_then(i64::checked_abs).ok_or_else(refusal)?),
        ("round", [Val::Plain(Value::Double(number))]) => truncated(number.round_ties_even()),
        ("round", [Val::Plain(Value::Double(number)), Val::Plain(Value::BigInt(places @ 0..=30))]) => {
            fraction(format!("{number:.*}", *places as usize).parse().unwrap_or(*number))
        }
        ("round", [value @ Val::Plain(Value::BigInt(_)), Val::Plain(Value::BigInt(0..))]) => Ok(Val::clone(value)),
        ("list" | "tuple", [_]) => {
            script.items(if name == "list" { Shape::List } else { Shape::Tuple }, args[0].values()?, place)
        }
        ("range", _) => match args.iter().map(Arg::whole).collect::<Result<Vec<_>>>()?[..] {
            [end] => lists::range(script, 0, end, 1, place),
            [start, end] => lists::range(script, start, end, 1, place),
            [start, end, step] if step != 0 => lists::range(script, start, end, step, place),
            _ => Err(refusal()),
        },
        ("zip", [_, _]) => lists::zip(script, args[0].values()?, args[1].values()?, place),
        ("enumerate", [Val::Items(items)]) => {
            lists::zip(script, (0..items.values.len()).map(|at| script.whole(at)).collect(), args[0].values()?, place)
        }
        // Python adds floats with a correction that depends on its version.
        ("sum", [Val::Items(items)]) if items.values.iter().all(|value| value.whole().is_some()) => {
            script.session.spend(100 * items.values.len())?;
            args[0]
                .list()?
                .into_iter()
                .try_fold(script.whole(0), |total, next| binary(script, next.with(total), "+", next, place))
        }
        ("min" | "max" | "sorted", [_, ..]) => {
            let mut values = if args.len() == 1 { args[0].values()? } else { values.into_iter().cloned().collect() };
            script.session.spend(1000 * values.len())?;
            if values.iter().any(|value| {
                order(value, &values[0]).flatten().is_none()
                    || value.value().map(super::type_of) != values[0].value().map(super::type_of)
            }) {
                return Err(refusal());
            }
            let unsorted = values.clone();
            joinlens_core::sort_places(&mut values, &|a, b| {
                order(&unsorted[a], &unsorted[b]).flatten().unwrap_or(std::cmp::Ordering::Equal)
            });
            match name {
                "sorted" => script.items(Shape::List, values, place),
                _ => if name == "min" { values.first() } else { values.last() }.cloned().ok_or_else(refusal),
            }
        }
        _ => Err(refusal()),
    }
}
