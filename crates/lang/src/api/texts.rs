//! The methods of texts and numbers.

use joinlens_core::{Result, Value};
use joinlens_frame::problem::{unsupported, wrong_type};
use joinlens_plan::Place;

use super::{Args, lists};
use crate::script::{Interpreter, Val, printf, shown, str_format};

pub fn joined(script: &Interpreter<'_>, values: &[Val], between: &str, place: Place) -> Result<String> {
    let mut text = String::new();
    for (at, value) in values.iter().enumerate() {
        text += if at > 0 { between } else { "" };
        text += &shown(value, script.language, place)?;
        if text.len() > 1 << 20 {
            break;
        }
    }
    script.check_text(text.len(), place).map(|()| text)
}

pub fn method(script: &Interpreter<'_>, owner: &Val, args: Args) -> Result<Val> {
    let (name, place, language) = (args.name.clone(), args.place, script.language);
    let refusal = || unsupported(place, format!("{name} on {}", owner.kind()));
    let Val::Text(text, start) = owner else {
        return match (&*name, owner, script.is_python()) {
            (_, Val::Plain(Value::Null), _) => Err(wrong_type(
                place,
                format!("There is nothing here to call {name} on. Does the line before end in .show()?"),
            )),
            (.., true) => Err(refusal()),
            ("toString", ..) => script.text(&shown(owner, language, place)?, place),
            ("toDouble", ..) => Ok(Val::Plain(Value::Double(owner.number().ok_or_else(refusal)?))),
            ("toLong", ..) => Ok(Val::Plain(Value::BigInt(owner.whole().ok_or_else(refusal)?))),
            ("toInt", ..) => Ok(Val::Plain(Value::Int(owner.whole().ok_or_else(refusal)? as i32))),
            ("to" | "until", &Val::Plain(Value::Int(start)), _) => {
                let end = i32::try_from(args.take(["end"])?[0].whole()?).map_err(|_| refusal())?;
                lists::range(script, start.into(), i64::from(end) + i64::from(name == "to"), 1, place)
            }
            _ => Err(refusal()),
        };
    };
    script.session.spend(text.len())?;
    let result = match (&*name, script.is_python()) {
        ("upper", true) | ("toUpperCase", false) => args.none().map(|()| text.to_uppercase())?,
        ("lower", true) | ("toLowerCase", false) => args.none().map(|()| text.to_lowercase())?,
        ("strip", true) => args.none().map(|()| text.trim().to_owned())?,
        ("trim", false) => text.trim_matches(|character| character <= ' ').to_owned(),
        ("toString", false) => text.to_string(),
        ("startswith", true) | ("startsWith", false) => {
            return Ok(Val::boolean(text.starts_with(&*args.take(["prefix"])?[0].text()?)));
        }
        ("endswith", true) | ("endsWith", false) => {
            return Ok(Val::boolean(text.ends_with(&*args.take(["suffix"])?[0].text()?)));
        }
        ("join", true) => {
            let [parts] = args.take(["iterable"])?;
            parts.names().and_then(|_| joined(script, &parts.values()?, text, place))?
        }
        ("format", true) => str_format(
            text,
            &args.all.into_iter().map(|(keyword, arg)| (keyword, arg.value)).collect::<Vec<_>>(),
            place,
        )?,
        ("format", false) => {
            printf(text, &args.rest()?.into_iter().map(|arg| arg.value).collect::<Vec<_>>(), language, place)?
        }
        ("stripMargin", false) => {
            args.none()?;
            let stripped =
                |line| str::trim_start_matches(line, |character| character <= ' ').strip_prefix('|').unwrap_or(line);
            // Errors in its SQL keep their lines; their columns then count from the margin.
            return Ok(Val::Text(text.split_inclusive('\n').map(stripped).collect::<String>().into(), *start));
        }
        _ => return Err(refusal()),
    };
    script.text(&result, place)
}
