//! The sliders of a table that has statistics in place of rows.

use std::rc::Rc;

use joinlens_core::{Code, DataType, Error, same_name};
use joinlens_document::{Chain, Sheet, Tie};
use yew::prelude::*;

use super::amounts::Unit;
use super::state::Editor;
use crate::widgets::fields::{Entry, value_of};

/// The stops of a slider within each power of ten.
const STOPS: [f64; 10] = [1.0, 1.2, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 7.5];

type Place = Rc<dyn Fn(&mut Chain) -> Option<&mut f64>>;

fn place(find: impl Fn(&mut Chain) -> Option<&mut f64> + 'static) -> Place {
    Rc::new(find)
}

/// From 1 to ten quadrillion; a share, from a millionth to all.
fn value_at(unit: Unit, stop: usize) -> f64 {
    STOPS[stop % 10] * 10_f64.powi((stop / 10) as i32) / if unit == Unit::Share { 1e6 } else { 1.0 }
}

fn slider(chain: &Chain, table: &str, title: String, unit: Unit, place: Place, editor: &Editor) -> Html {
    let Some(value) = place(&mut chain.clone()).copied() else { return Html::default() };
    let (label, last) = (format!("{title}, for {table}"), if unit == Unit::Share { 60 } else { 160 });
    let stop = (0..=last).rfind(|&stop| value_at(unit, stop) <= value * 1.01).unwrap_or(0);
    let set = editor.while_at(label.clone(), move |chain, value| place(chain).into_iter().for_each(|own| *own = value));
    let slide = set.reform(move |event: InputEvent| value_at(unit, value_of(&event).parse().unwrap_or(0)));
    let editor = editor.clone();
    let enter = move |text: String| match unit.read(&text).filter(|value| value.is_finite()) {
        Some(value) => set.emit(value),
        None => editor.refuse(Error::new(
            Code::InvalidArgument,
            format!("“{text}” was not understood. Write it like {}.", unit.text(value)),
        )),
    };
    html! {
        <>
            <span class="word">{ title }</span>
            <input type="range" aria-label={label.clone()} aria-valuetext={unit.text(value)} min="0" max={last.to_string()} value={stop.to_string()} oninput={slide} />
            <Entry label={format!("{label}, as text")} value={unit.text(value)} onchange={enter} />
        </>
    }
}

pub fn sliders(chain: &Chain, at: usize, editor: &Editor) -> Html {
    let member = &chain.members[at];
    if member.size.is_none() {
        return Html::default();
    }
    let slider = |title: String, unit, place| slider(chain, member.name(), title, unit, place, editor);
    let key = |(key, tie): (usize, &Tie)| {
        let distinct =
            |side: usize| place(move |chain| Some(&mut chain.members[at].on[key].keys.as_mut()?.distinct[side]));
        html! {
            <>
                { slider(format!("Distinct {}", tie.columns[1]), Unit::Count, distinct(1)) }
                { slider(format!("Distinct {}.{}", tie.table, tie.columns[0]), Unit::Count, distinct(0)) }
                { slider(format!("Share of {} matching", tie.table), Unit::Share, place(move |chain| Some(&mut chain.members[at].on[key].keys.as_mut()?.share))) }
            </>
        }
    };
    let columns: Vec<&str> = member.sheet.columns.iter().map(|column| column.name.as_str()).collect();
    html! {
        <div class="sliders">
            { slider("Rows".to_owned(), Unit::Count, place(move |chain| Some(&mut chain.members[at].size.as_mut()?.rows))) }
            { slider("Bytes".to_owned(), Unit::Bytes, place(move |chain| Some(&mut chain.members[at].size.as_mut()?.bytes))) }
            if member.has_filter() { { slider("Share passing the filter".to_owned(), Unit::Share, place(move |chain| Some(&mut chain.members[at].size.as_mut()?.kept))) } }
            { member.on.iter().enumerate().map(key).collect::<Html>() }
            <span class="word">{ "Columns" }</span>
            <span class="columns"><Entry label={format!("Columns of {}", member.name())} value={columns.join(", ")} onchange={set_columns(editor, at)} /></span>
        </div>
    }
}

/// A new column takes the type that its name has elsewhere in the chain, or else bigint.
fn set_columns(editor: &Editor, at: usize) -> Callback<String> {
    let editor = editor.clone();
    Callback::from(move |text: String| {
        editor.apply("", move |chain| {
            let known =
                || [&chain.members[at]].into_iter().chain(&chain.members).flat_map(|member| &member.sheet.columns);
            let typed = |name| {
                (
                    name,
                    known()
                        .find(|column| same_name(&column.name, name))
                        .map_or(DataType::BigInt, |column| column.data_type),
                )
            };
            let sheet = Sheet::with_columns(
                chain.members[at].name(),
                text.split(',').map(str::trim).filter(|name| !name.is_empty()).map(typed),
            );
            chain.replace(at, Rc::new(sheet))
        });
    })
}

pub fn formula() -> Html {
    html! {
        <details class="method">
            <summary>{ "How is this estimated?" }</summary>
            <p><b>{ "Inner join: " }</b>{ "rows so far × share matching × (the table's rows ÷ its distinct keys)." }</p>
            <p><b>{ "Left join: " }</b>{ "that, plus the rows with no match." }</p>
            <p><b>{ "Semi and anti join: " }</b>{ "rows so far × the share that matches, or that does not." }</p>
            <p><b>{ "Bytes: " }</b>{ "rows × the bytes of one row of each table in them. 1 GB is 10⁹ bytes." }</p>
            <p>{ "Keys are taken to be evenly spread and independent. One hot key can make the true size far larger." }</p>
        </details>
    }
}
