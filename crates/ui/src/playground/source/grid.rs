//! The header and the visible cells of an input table.

use joinlens_core::{DataType, Side};
use joinlens_document::{Cell, Row, SheetColumn, SheetEdit};
use joinlens_files::{is_missing, read_cell};
use joinlens_session::picture::Part;
use wasm_bindgen::JsCast;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::SourceTableProps;
use super::cursor::{Cursor, NAME_ROW, Position, SORT_ROW, TYPE_ROW};
use super::pasting::paste;
use crate::playground::browsing::Move;
use crate::playground::light::{Spot, only, row_classes};
use crate::playground::shown::Shown;
use crate::playground::table::{self, column_index};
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
    let SourceTableProps { side, sheet, view, pointer, .. } = props;
    let window = view.rows;
    let join = props.join();
    let keys = join.on.iter().filter(|_| join.uses_keys()).filter_map(|key| sheet.column_named(key.name(*side)));
    let keys: Vec<usize> = keys.collect();
    let mut places: Vec<u64> = window.rows().collect();
    if let Some(away) = u64::try_from(cursor.entry.row).ok().filter(|&row| row < window.total && !places.contains(&row))
    {
        places.insert(if away < window.first { 0 } else { places.len() }, away);
    }
    let onkeydown = {
        let cursor = cursor.clone();
        move |event: KeyboardEvent| cursor.on_key(&event)
    };
    let onpaste = props.editing.clone().map(|editing| {
        let props = props.clone();
        let entry = cursor.entry;
        move |event: Event| {
            let at = Position::of_event(&event).unwrap_or(entry);
            if let Some(row) = if at.row < 0 { Some(at.row) } else { props.row_at(at.row).map(i64::from) } {
                paste(event.unchecked_ref(), Position { row, ..at }, props.is_listed(), &editing);
            }
        }
    });
    let nobody = *side == Side::Right
        && props.shown.as_ref().is_some_and(|shown| shown.is_small() && shown.keeps_unmatched_left());
    html! {
        <table
            class={classes!("grid", view.columns.is_wide().then_some("wide"))}
            role="grid"
            aria-label={sheet.name.clone()}
            aria-rowcount={(window.total + 1).to_string()}
            aria-colcount={(view.columns.total + 2).to_string()}
            {onkeydown}
            {onpaste}
            onmouseleave={pointer.out()}
            onfocusout={pointer.blurred()}
        >
            <thead>
                <tr aria-rowindex="1">
                    <th class="number"><span class="unseen">{ "Row" }</span></th>
                    { view.columns.cells(Some(cursor.entry.column), &|at| heading(props, cursor, at)) }
                    <th class="copies" title="How many times each row is in the result">
                        <span class="unseen">{ "Times in the result" }</span>
                    </th>
                </tr>
            </thead>
            <tbody>
                { places.into_iter().map(|place| table_row(props, cursor, &keys, place)).collect::<Html>() }
            </tbody>
            if nobody {
                <tfoot aria-hidden="true">
                    <tr>
                        <td class="nobody" colspan={(view.columns.drawn().len() + 4).to_string()}>{ "no match" }</td>
                    </tr>
                </tfoot>
            }
        </table>
    }
}

fn tabindex(cursor: &Cursor, at: Position) -> &'static str {
    table::tabindex(cursor.entry == at)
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

fn heading(props: &SourceTableProps, cursor: &Cursor, at: usize) -> Html {
    let column = &props.sheet.columns[at];
    let [sort, name, kind] = [SORT_ROW, NAME_ROW, TYPE_ROW].map(|row| Position { row, column: at });
    let retype = props.edit().filter_reform(move |name: String| Some(SheetEdit::RetypeColumn(at, name.parse().ok()?)));
    let selected = cursor.selected.is_some_and(|selected| selected.column == at);
    html! {
        <th
            key={at}
            scope="col"
            aria-colindex={column_index(at)}
            aria-sort={props.view.sorted(at)}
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
            <div onfocusin={on_enter(cursor, sort)}>
                { props.view.sort_button(at, &column.name, cursor.entry == sort) }
            </div>
        </th>
    }
}

fn table_row(props: &SourceTableProps, cursor: &Cursor, keys: &[usize], place: u64) -> Html {
    let side = props.side;
    let at = if cursor.entry.row == place as i64 { cursor.entry_row } else { props.row_at(place as i64) };
    let row = at.and_then(|at| props.sheet.rows_from(at).next());
    let pictured = props.shown.as_ref().zip(at);
    let colour =
        pictured.and_then(|(shown, at)| Some(row_classes(shown.key_of(side, at)?, only(side, at), props.light)));
    let is_gone = pictured.and_then(|(shown, at)| copies(shown, side, at)) == Some(0);
    let is_selected = cursor.selected.is_some_and(|selected| selected.row == place as i64);
    let is_away = !props.view.rows.rows().contains(&place);
    let class =
        classes!(colour, is_gone.then_some("gone"), is_away.then_some("away"), is_selected.then_some("selected"));
    let spot = at.map(|at| Spot::Source(side, at));
    let cell = |column: usize| {
        let text = row.and_then(|row| text_of(props, row, column));
        cell(props, cursor, Position { row: place as i64, column }, at, text, keys.contains(&column))
    };
    html! {
        <tr
            key={place}
            aria-rowindex={(place + 2).to_string()}
            onmousemove={spot.map(|spot| props.pointer.over(spot))}
            onfocusin={spot.map(|spot| props.pointer.focused(spot))}
            {class}
        >
            <th scope="row" class="number">{ at.map_or("…".to_owned(), |at| number(at + 1)) }</th>
            { props.view.columns.cells(Some(cursor.entry.column), &cell) }
            <td class="copies">{ pictured.map(|(shown, at)| badge(shown, side, at)) }</td>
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
            Some(cells.iter().find(|(column, _)| *column == file_column)?.1.as_deref())
        }
        _ => Some(None),
    }
}

/// `row` is the sheet's. A cell takes no typing until that is known.
fn cell(
    props: &SourceTableProps,
    cursor: &Cursor,
    at: Position,
    row: Option<u32>,
    text: Option<Option<&str>>,
    is_key: bool,
) -> Html {
    let column = at.column;
    let SheetColumn { name, data_type, .. } = &props.sheet.columns[column];
    let typed = text.flatten();
    let is_invalid = typed.is_some_and(|text| read_cell(text, *data_type).is_err());
    let drawn = text.map(|text| cell_text(text.filter(|text| !is_missing(text, *data_type))));
    // An input drops line breaks, so they are edited as signs.
    let multiline = typed.is_some_and(|text| text.contains(['\n', '\r']));
    let value = AttrValue::from(typed.unwrap_or_default().replace('\n', "↵").replace('\r', "␍"));
    let before = value.clone();
    let onmove = props.view.onmove.clone();
    let showing = props.view.rows.first_showing(at.row as u64);
    let oninput = props.typing().filter_reform(move |event: InputEvent| {
        let text = typed_text(&event, &before)?;
        onmove.emit(Move::ToRow(showing));
        let text = if multiline { text.replace('↵', "\n").replace('␍', "\r") } else { text };
        Some(SheetEdit::SetCell { row: row?, column, text: (!text.is_empty()).then_some(text) })
    });
    let class = classes!(
        data_type.is_numeric().then_some("numeric"),
        is_invalid.then_some("invalid"),
        (cursor.selected == Some(at)).then_some("selected")
    );
    html! {
        <td key={column} {class} aria-colindex={column_index(column)}>
            <span class={classes!("text", is_key.then_some("chip"))} aria-hidden="true">{ drawn }</span>
            <input
                aria-label={row.map_or_else(|| name.clone(), |row| format!("{name}, row {}", row + 1))}
                aria-invalid={is_invalid.then_some("true")}
                title={is_invalid.then(|| invalid_reason(*data_type))}
                placeholder={(text == Some(None)).then_some("NULL")}
                {value}
                aria-busy={text.is_none().then_some("true")}
                tabindex={tabindex(cursor, at)}
                readonly={props.editing.is_none() || row.is_none()}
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
