//! What follows `groupBy`.

use joinlens_core::{Code, Result};
use joinlens_frame::bind::{Binder, Style};
use joinlens_frame::column::{Col, Kind};
use joinlens_frame::frame::Frame;
use joinlens_frame::problem::{unsupported, wrong_type};

use super::{Arg, Args};
use crate::script::{Interpreter, Shape, Val};

pub fn method(script: &Interpreter<'_>, frame: &Frame, keys: &[Col], args: Args) -> Result<Frame> {
    let (name, place) = (args.name.clone(), args.place);
    let aggregate = |name: &str, col: Col| Col::call(if name == "mean" { "avg" } else { name }, vec![col], place);
    let by_names = |[column, function]: [Arg; 2]| aggregate(&function.text()?.to_lowercase(), column.column_or_name()?);
    let aggregates: Vec<Col> = match (&*name, args.first()) {
        ("count", _) => {
            args.none().and_then(|()| Ok(vec![aggregate("count", Col::int(1, place))?.aliased("count")?]))?
        }
        ("agg", None) => return Err(place.error(Code::ValueError, "agg needs at least one aggregate.")),
        ("agg", Some(Val::Items(items))) if items.shape == Shape::Dict => {
            match &args.take(["exprs"])?[0].pairs()?[..] {
                [only] => vec![by_names(only.clone())?],
                _ => {
                    return Err(unsupported(
                        place,
                        "agg with a dict of several columns, whose order Spark does not fix",
                    ));
                }
            }
        }
        ("agg", Some(Val::Items(_))) if !args.is_python() => {
            let pairs = args.rest()?;
            let all = script.items(Shape::List, pairs.iter().map(|pair| pair.value.clone()).collect(), place)?;
            pairs[0].with(all).pairs()?.into_iter().map(by_names).collect::<Result<_>>()?
        }
        ("agg", Some(Val::Items(_))) => {
            return Err(wrong_type(place, "agg takes Columns, not a list. Write agg(*list)."));
        }
        ("agg", _) => args.rest()?.iter().map(Arg::column).collect::<Result<_>>()?,
        ("sum" | "min" | "max" | "avg" | "mean", _) => {
            numeric_columns(script, frame, args)?.into_iter().map(|col| aggregate(&name, col)).collect::<Result<_>>()?
        }
        _ => return Err(unsupported(place, format!("{name} after groupBy"))),
    };
    frame.group(script.session, keys, &[keys, &aggregates].concat(), Style::Frame, place)
}

/// The named columns, or else all that hold numbers.
fn numeric_columns(script: &Interpreter<'_>, frame: &Frame, args: Args) -> Result<Vec<Col>> {
    if args.is_empty() {
        return Ok(frame
            .fields
            .iter()
            .filter(|field| field.data_type.is_numeric())
            .map(|field| Col::of(field, args.place))
            .collect());
    }
    let numeric = |arg: &Arg| {
        let bound = Binder::of(script.session, frame).bind(&Col::named(&arg.text()?, arg.place)?)?;
        if !bound.expr.data_type.is_numeric() {
            return Err(arg.place.error(
                Code::NonNumericAggregate,
                format!("`{}` is not a column of numbers. Use agg(…) for other types.", bound.name),
            ));
        }
        Ok(Col::leaf(Kind::Field(bound.field_in(0), None), arg.place))
    };
    args.rest()?.iter().map(numeric).collect()
}
