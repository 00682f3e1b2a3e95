//! The header and the visible cells of an input table.

use joinlens_core::{DataType, Side};
use joinlens_document::{Cell, Row, SheetColumn, SheetEdit};
use joinlens_files::{is_missing, read_cell};
use joinlens_session::picture::Part;
use wasm_bindgen::JsCast;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::SourceTableProps;
use super::cursor::{Cursor, NAME_ROW, Position, TYPE_ROW};
use super::pasting::paste;
use crate::playground::light::{Spot, only, row_classes};
use crate::playground::shown::Shown;
use crate::widgets::fields::typed_text;
use crate::widgets::{NameInput, Select, cell_text};
use crate::words::{counted, number};

const TYPES: [&str; 10] = [
    "string",
    "bigint",
    "int",
    "double",
    "decimal(10,2)",
    "decimal(38,0)",
    "decimal(38,18)",
    "boolean",
    "date",
    "timestamp",
];

pub fn grid(props: &SourceTableProps, cursor: &Cursor) -> Html {
    let SourceTableProps { side, sheet, window, pointer, .. } = props;
    let join = props.join();
    let is_key = |column: usize| {
        join.uses_keys() && join.on.iter().any(|key| sheet.column_named(key.name(*side)) == Some(column))
    };
    let keys: Vec<bool> = (0..sheet.columns.len()).map(is_key).collect();
    let mut rows: Vec<_> = sheet.rows_from(window.first as u32).zip(window.rows()).collect();
    if let Some(away) = u64::try_from(cursor.entry.row).ok().filter(|row| !window.rows().contains(row)) {
        let at = if away < window.first { 0 } else { rows.len() };
        rows.splice(at..at, sheet.rows_from(away as u32).next().map(|row| (row, away)));
    }
    let onkeydown = {
        let cursor = cursor.clone();
        move |event: KeyboardEvent| cursor.on_key(&event)
    };
    let entry = cursor.entry;
    let onpaste = props.editing.clone().map(|editing| {
        move |event: Event| paste(event.unchecked_ref(), Position::of_event(&event).unwrap_or(entry), &editing)
    });
    let nobody = *side == Side::Right
        && props.shown.as_ref().is_some_and(|shown| shown.is_small() && shown.keeps_unmatched_left());
    let headings = sheet.columns.iter().enumerate().map(|(at, column)| heading(props, cursor, at, column));
    html! {
        <table
            class="grid"
            role="grid"
            aria-label={sheet.name.clone()}
            aria-rowcount={(window.total + 1).to_string()}
            {onkeydown}
            {onpaste}
            onmouseleave={pointer.out()}
            onfocusout={pointer.blurred()}
        >
            <thead>
                <tr aria-rowindex="1">
                    <th class="number"><span class="unseen">{ "Row" }</span></th>
                    { headings.collect::<Html>() }
                    <th class="copies" title="How many times each row is in the result">
                        <span class="unseen">{ "Times in the result" }</span>
                    </th>
                </tr>
            </thead>
            <tbody>
                { rows.into_iter().map(|(row, at)| table_row(props, cursor, &keys, at as u32, row)).collect::<Html>() }
            </tbody>
            if nobody {
                <tfoot aria-hidden="true">
                    <tr><td class="nobody" colspan={(keys.len() + 2).to_string()}>{ "no match" }</td></tr>
                </tfoot>
            }
        </table>
    }
}

fn tabindex(cursor: &Cursor, at: Position) -> &'static str {
    if cursor.entry == at { "0" } else { "-1" }
}

/// As in a spreadsheet, what is typed into a cell that has just been entered replaces its text.
fn on_enter(cursor: &Cursor, at: Position) -> Callback<FocusEvent> {
    cursor.select.reform(move |event: FocusEvent| {
        if let Some(input) = event.target_dyn_into::<HtmlInputElement>() {
            input.select();
        }
        at
    })
}

/// The first click selects the cell; the browser would put the caret where it landed.
fn select_on_first_click(event: MouseEvent) {
    if let Some(input) =
        event.target_dyn_into::<HtmlInputElement>().filter(|input| input.matches(":focus") == Ok(false))
    {
        event.prevent_default();
        let _ = input.focus();
    }
}

fn heading(props: &SourceTableProps, cursor: &Cursor, at: usize, column: &SheetColumn) -> Html {
    let [name, kind] = [NAME_ROW, TYPE_ROW].map(|row| Position { row, column: at });
    let retype = props.edit().filter_reform(move |name: String| Some(SheetEdit::RetypeColumn(at, name.parse().ok()?)));
    let selected = cursor.selected.is_some_and(|selected| selected.column == at);
    html! {
        <th
            scope="col"
            class={classes!(column.data_type.is_numeric().then_some("numeric"), selected.then_some("selected"))}
        >
            <div onfocusin={on_enter(cursor, name)} onmousedown={select_on_first_click}>
                <NameInput
                    label={format!("Name of column {}", at + 1)}
                    name={column.name.clone()}
                    tabindex={tabindex(cursor, name)}
                    readonly={props.editing.is_none()}
                    onrename={props.renaming(Some(at))}
                />
            </div>
            <span class="type" onfocusin={on_enter(cursor, kind)}>
                <span aria-hidden="true">{ column.data_type.to_string() }</span>
                <Select
                    label={format!("Type of {}", column.name)}
                    value={column.data_type.to_string()}
                    tabindex={tabindex(cursor, kind)}
                    options={props.editing.iter().flat_map(|_| TYPES).map(String::from).collect::<Vec<_>>()}
                    onchange={move |name| { retype.emit(name); }}
                />
            </span>
        </th>
    }
}

fn table_row(props: &SourceTableProps, cursor: &Cursor, keys: &[bool], at: u32, row: Row<'_>) -> Html {
    let (side, shown, spot) = (props.side, props.shown.as_ref(), Spot::Source(props.side, at));
    let key = shown.and_then(|shown| shown.key_of(side, at));
    let gone = shown.and_then(|shown| copies(shown, side, at)) == Some(0);
    let selected = cursor.selected.is_some_and(|selected| selected.row == i64::from(at));
    let away = !props.window.rows().contains(&u64::from(at));
    let class = classes!(
        key.map(|key| row_classes(key, only(side, at), props.light)),
        gone.then_some("gone"),
        away.then_some("away"),
        selected.then_some("selected")
    );
    let cells =
        (0..keys.len()).map(|column| cell(props, cursor, at, column, text_of(props, row, column), keys[column]));
    html! {
        <tr
            key={at}
            aria-rowindex={(at + 2).to_string()}
            onmousemove={props.pointer.over(spot)}
            onfocusin={props.pointer.focused(spot)}
            {class}
        >
            <th scope="row" class="number">{ number(at + 1) }</th>
            { cells.collect::<Html>() }
            <td class="copies">{ shown.map(|shown| badge(shown, side, at)) }</td>
        </tr>
    }
}

/// A cell's text or NULL; `None` while a file's row is still on its way.
pub fn text_of<'a>(props: &'a SourceTableProps, row: Row<'a>, column: usize) -> Option<Option<&'a str>> {
    match (row.cell(column), props.sheet.columns[column].file_column) {
        (Cell::Text(text), _) => Some(Some(text)),
        (Cell::FromFile {}, Some(file_column)) => {
            // By the file's own numbers, which inserting and deleting rows do not shift.
            let mut known =
                props.shown.as_ref()?.picture.sources[props.side].rows.iter().filter_map(|row| row.file_cells.as_ref());
            let (_, cells) = known.find(|(file_row, _)| Some(*file_row) == row.file_row)?;
            Some(cells.get(file_column as usize)?.as_deref())
        }
        _ => Some(None),
    }
}

fn cell(
    props: &SourceTableProps,
    cursor: &Cursor,
    row: u32,
    column: usize,
    text: Option<Option<&str>>,
    is_key: bool,
) -> Html {
    let SheetColumn { name, data_type, .. } = &props.sheet.columns[column];
    let at = Position { row: row.into(), column };
    let typed = text.flatten();
    let is_invalid = typed.is_some_and(|text| read_cell(text, *data_type).is_err());
    let drawn = text.map(|text| cell_text(text.filter(|text| !is_missing(text, *data_type))));
    // An input drops line breaks, so they are edited as signs.
    let multiline = typed.is_some_and(|text| text.contains(['\n', '\r']));
    let value = AttrValue::from(typed.unwrap_or_default().replace('\n', "↵").replace('\r', "␍"));
    let before = value.clone();
    let onscroll = props.onscroll.clone();
    let showing = props.window.first_showing(row.into());
    let oninput = props.typing().filter_reform(move |event: InputEvent| {
        let text = typed_text(&event, &before)?;
        onscroll.emit(showing);
        let text = if multiline { text.replace('↵', "\n").replace('␍', "\r") } else { text };
        Some(SheetEdit::SetCell { row, column, text: (!text.is_empty()).then_some(text) })
    });
    let class = classes!(
        data_type.is_numeric().then_some("numeric"),
        is_invalid.then_some("invalid"),
        (cursor.selected == Some(at)).then_some("selected")
    );
    html! {
        <td {class}>
            <span class={classes!("text", is_key.then_some("chip"))} aria-hidden="true">{ drawn }</span>
            <input
                aria-label={format!("{name}, row {}", row + 1)}
                aria-invalid={is_invalid.then_some("true")}
                title={is_invalid.then(|| invalid_reason(*data_type))}
                placeholder={(text == Some(None)).then_some("NULL")}
                {value}
                aria-busy={text.is_none().then_some("true")}
                tabindex={tabindex(cursor, at)}
                readonly={props.editing.is_none()}
                data-live=""
                spellcheck="false"
                autocomplete="off"
                autocapitalize="off"
                oninput={move |event| { oninput.emit(event); }}
                onfocusin={on_enter(cursor, at)}
                onmousedown={select_on_first_click}
            />
        </td>
    }
}

fn invalid_reason(data_type: DataType) -> String {
    format!("This is not a valid {data_type}, so the join reads it as NULL")
}

fn copies(shown: &Shown, side: Side, row: u32) -> Option<u32> {
    match shown.picture.source_row(side, row)?.part {
        Part::Keyed(key) => Some(shown.scene.join().how.copies(side, key.matches(side))),
        Part::Removed => Some(0),
        Part::Unknown => None,
    }
}

/// ×N: how many times a source row is in the result.
pub fn badge(shown: &Shown, side: Side, row: u32) -> Html {
    let Some(copies) = copies(shown, side, row) else { return Html::default() };
    let reason = match shown.key_of(side, row) {
        Some(key) => format!("Matches {}", counted(key.matches(side), "row")),
        None => "Removed, or merged into another row, before the join".to_owned(),
    };
    let class = classes!("badge", ["none", "once", "many"][copies.min(2) as usize]);
    html! { <span key={copies} {class} title={reason}>{ format!("×{}", number(copies)) }</span> }
}
