//! One input table, edited like a small spreadsheet.

mod cursor;
mod footer;
mod grid;
mod import;

use std::rc::Rc;

use cursor::Cursor;
pub use grid::badge;
use joinlens_core::Side;
use joinlens_scenario::{Action, Edit, JoinStep, Sheet, SheetEdit};
use web_sys::{FileList, HtmlInputElement};
use yew::prelude::*;

use super::light::{Light, Pointer};
use super::open_files::{Incoming, files_of};
use super::shown::Shown;
use crate::widgets::{NameInput, RowWindow, Scroller, icon};

#[derive(Properties, PartialEq)]
pub struct SourceTableProps {
    pub side: Side,
    pub sheet: Rc<Sheet>,
    pub join: JoinStep,
    pub shown: Option<Shown>,
    pub window: RowWindow,
    pub light: Option<Light>,
    pub pointer: Pointer,
    pub editing: Option<Editing>,
    pub onscroll: Callback<u64>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Editing {
    pub dispatch: Callback<Action>,
    pub onreplace: Callback<(Side, Vec<Incoming>)>,
}

impl SourceTableProps {
    /// For a table that can only be read, callbacks that do nothing.
    fn callbacks(&self) -> Editing {
        self.editing.clone().unwrap_or_default()
    }

    fn edit(&self) -> Callback<SheetEdit> {
        let side = self.side;
        self.callbacks().dispatch.reform(move |edit| Action::Edit(vec![Edit::Sheet(side, edit)]))
    }

    fn typing(&self) -> Callback<SheetEdit> {
        let side = self.side;
        self.callbacks().dispatch.reform(move |edit| Action::Type(Edit::Sheet(side, edit)))
    }
}

#[component]
pub fn SourceTable(props: &SourceTableProps) -> Html {
    let SourceTableProps { side, sheet, window, .. } = props;
    let (side, card) = (*side, use_node_ref());
    let cursor: Cursor = cursor::use_cursor(props, &card);
    let dragging = use_state_eq(|| false);

    // In a wide file the key may be far to the right.
    let first_key = props.join.on.first().and_then(|pair| sheet.column_named(&pair[side]));
    use_effect_with((first_key, props.shown.is_some(), sheet.file.clone()), {
        let card = card.clone();
        move |(column, ..)| column.iter().for_each(|&column| cursor::reveal_column(&card, column))
    });

    let open = props.callbacks().onreplace.reform(move |list| (side, files_of(list, Incoming::File)));
    let onpick = {
        let open = open.clone();
        move |event: Event| {
            let input = event.target_unchecked_into::<HtmlInputElement>();
            open.emit(input.files());
            // So that picking the same file again is a change.
            input.set_value("");
        }
    };
    let drag = |over: bool, then: Callback<Option<FileList>>| {
        let dragging = dragging.setter();
        move |event: DragEvent| {
            if let Some(data) = event.data_transfer().filter(|data| data.types().includes(&"Files".into(), 0)) {
                event.prevent_default();
                dragging.set(over);
                then.emit(data.files());
            }
        }
    };
    let is_editable = props.editing.is_some();
    let title = if is_editable { ["Left table", "Right table"] } else { ["Left input", "Right input"] }[side];
    html! {
        <section part="table" class={classes!("source", "card", side.to_string(), (*dragging && is_editable).then_some("dragging"))} aria-label={title}
            ref={card} ondragover={drag(true, Callback::noop())} ondragleave={drag(false, Callback::noop())} ondrop={drag(false, open)}>
            <header>
                <h2>
                    <NameInput label={format!("{title} name")} name={sheet.name.clone()}
                        onrename={props.callbacks().dispatch.reform(move |name| Action::Type(Edit::RenameTable(side, name)))} readonly={!is_editable} />
                </h2>
                if is_editable {
                    <label class="button quiet end" title="Pick a CSV, TSV, xlsx or Parquet file, or drop one on this table">
                        { icon("M8 10V2M5 5l3-3 3 3M3 13h10") }{ "Open file" }
                        <input class="unseen" type="file" aria-label={format!("Open file as the {side} table")} onchange={onpick} />
                    </label>
                }
            </header>
            <Scroller window={*window} onscroll={props.onscroll.clone()}>
                { grid::grid(props, &cursor) }
                if window.total == 0 {
                    <p class="empty">{ if sheet.left_out.is_some() { "The rows were left out of the link" } else { "No rows" } }</p>
                }
            </Scroller>
            if is_editable { { footer::tools(props, &cursor) } }
            { footer::fates(props) }
            { footer::steps(props) }
            if let Some(source) = sheet.source.clone() {
                <import::Import source={source.clone()}
                    onchange={props.callbacks().onreplace.reform(move |options| (side, vec![Incoming::Again(Box::new((source.clone(), options)))]))} />
            }
            { footer::problems(props, &cursor) }
        </section>
    }
}
