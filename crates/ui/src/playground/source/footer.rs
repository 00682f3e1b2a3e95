//! What stands under an input table: its buttons, its steps and its problems.

use joinlens_core::DataType;
use joinlens_document::{Edit, Sheet, SheetEdit};
use joinlens_session::picture::InvalidCells;
use yew::prelude::*;

use super::cursor::{Cursor, NAME_ROW, Position};
use super::grid::text_of;
use super::{Editing, SourceTableProps};
use crate::open::{PasteButton, Target};
use crate::playground::input_steps;
use crate::widgets::Notice;
use crate::words::{counted, number};

/// More columns than this with invalid cells wait until the first are mended.
const SHOWN_INVALID_COLUMNS: usize = 3;

pub fn tools(props: &SourceTableProps, cursor: &Cursor) -> Html {
    let sheet = &props.sheet;
    let button = |text: &'static str, name: &'static str, action: Option<(SheetEdit, Position)>| {
        let (edit, go_to, (change, next)) = (props.edit(), cursor.go_to.clone(), action?);
        let onclick = move |_| {
            edit.emit(change.clone());
            go_to.emit(next);
        };
        Some(html! { <button class="quiet" aria-label={name} {onclick}>{ text }</button> })
    };
    let cell = cursor.selected.and_then(|at| Some((props.row_at(at.row)?, at)));
    // A cleared cell is NULL, so the empty string needs a button.
    let wants_empty = cell.is_some_and(|(row, at)| {
        sheet.columns[at.column].data_type == DataType::String
            && sheet.rows_from(row).next().is_some_and(|row| text_of(props, row, at.column) == Some(None))
    });
    let set_cell =
        cell.map(|(row, at)| (SheetEdit::SetCell { row, column: at.column, text: wants_empty.then(String::new) }, at));
    let set_label = if wants_empty { "Set empty" } else { "Set NULL" };
    let column = cursor.selected.filter(|_| sheet.columns.len() > 1);
    let add_row = Some((SheetEdit::AddRow, Position { row: props.view.rows.total as i64, column: 0 }));
    let add_column = Some((SheetEdit::AddColumn, Position { row: NAME_ROW, column: sheet.columns.len() }));
    let duplicate_row = cell.map(|(row, at)| (SheetEdit::DuplicateRow(row), Position { row: at.row + 1, ..at }));
    html! {
        <footer class="tools">
            { button("+ Row", "Add row", add_row) }
            { button("+ Column", "Add column", add_column) }
            { props.editing.as_ref().map(paste_and_clear) }
            { button("Duplicate row", "Duplicate row", duplicate_row) }
            { button("Delete row", "Delete row", cell.map(|(row, at)| (SheetEdit::DeleteRow(row), at))) }
            { button(set_label, set_label, set_cell) }
            { button("Delete column", "Delete column", column.map(|at| (SheetEdit::DeleteColumn(at.column), at))) }
        </footer>
    }
}

fn paste_and_clear(Editing { store, opener, input, .. }: &Editing) -> Html {
    let input = *input;
    let source = store.clone();
    let clear = store
        .on_edit(move |_| Edit::ReplaceTable(input, Sheet::of_schema(&source.document().sheet(input).schema()).into()));
    html! {
        <>
            <PasteButton opener={opener.clone()} target={Target::Input(input)} />
            <button class="quiet" title="Remove all rows. Undo brings them back." onclick={clear}>{ "Clear" }</button>
        </>
    }
}

/// The steps before the join. A last distinct has its own switch.
pub fn steps(props: &SourceTableProps) -> Html {
    let side = props.side;
    let mut steps: Vec<_> = props.query.steps_before(0, side).iter().enumerate().collect();
    if props.query.is_distinct(0, side) {
        steps.pop();
    }
    input_steps(&steps, &props.sheet.name, props.editing.as_ref().map(|editing| (&editing.store, editing.input)))
}

pub fn problems(props: &SourceTableProps, cursor: &Cursor) -> Html {
    let notice = |invalid: &InvalidCells| {
        let at = invalid.column as usize;
        let column = props.sheet.columns.get(at)?;
        let others = if invalid.count > 1 {
            format!(", like {}", counted(invalid.count - 1, "other cell"))
        } else {
            String::new()
        };
        let (text, row) = (&invalid.first_text, invalid.first_row);
        let message = format!(
            "“{text}” in row {} is not a valid {}{others}. The join reads it as NULL.",
            number(row + 1),
            column.data_type
        );
        let (edit, go_to) = (props.edit(), cursor.go_to.clone());
        let place = if props.is_listed() { NAME_ROW } else { row.into() };
        let onclick = move |_| {
            edit.emit(SheetEdit::RetypeColumn(at, DataType::String));
            go_to.emit(Position { row: place, column: at });
        };
        Some(html! { <Notice {message}><button {onclick}>{ format!("Make {} text", column.name) }</button></Notice> })
    };
    let invalid = props.shown.iter().flat_map(|shown| &shown.picture.sources[props.side].invalid);
    invalid.take(SHOWN_INVALID_COLUMNS).filter_map(notice).collect()
}
