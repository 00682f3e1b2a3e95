//! One input table, edited like a small spreadsheet.

mod cursor;
mod fates;
mod footer;
mod grid;
mod import;
mod pasting;

use std::rc::Rc;

use cursor::Cursor;
pub use grid::badge;
use joinlens_core::Side;
use joinlens_document::{Action, Edit, Sheet, SheetEdit, Source};
use joinlens_query::{Join, Query};
use yew::prelude::*;

use super::light::{Light, Pointer};
use super::selector::Selector;
use super::shown::Shown;
use super::table::TableView;
use crate::open::{Incoming, Opener, Target, folder_button};
use crate::signal::use_signal;
use crate::store::Store;
use crate::widgets::{NameInput, icon};

#[derive(Clone, Properties, PartialEq)]
pub struct SourceTableProps {
    pub side: Side,
    pub sheet: Rc<Sheet>,
    /// The scene's, with its one join.
    pub query: Rc<Query>,
    pub shown: Option<Shown>,
    pub view: TableView,
    pub light: Option<Light>,
    pub pointer: Pointer,
    pub editing: Option<Editing>,
    pub selector: Selector,
    /// The button that saves the rows that are listed.
    pub download: Html,
}

/// Where in the document the table is.
#[derive(Clone, PartialEq)]
pub struct Editing {
    pub store: Store,
    pub join: usize,
    pub input: usize,
    pub opener: Opener,
}

/// For a table that can only be read, each of these callbacks does nothing.
impl SourceTableProps {
    fn join(&self) -> &Join {
        &self.query.joins[0]
    }

    /// Whether its rows are filtered, sorted or searched, so that a row's place is not its number.
    fn is_listed(&self) -> bool {
        let is_pictured_so = |shown: &Shown| shown.picture.sources[self.side].listed.is_some();
        !self.view.listing.is_plain() && self.shown.as_ref().is_some_and(is_pictured_so)
    }

    /// The sheet's row at a place in the list, unless that is still on its way.
    fn row_at(&self, place: i64) -> Option<u32> {
        let place = u32::try_from(place).ok()?;
        if !self.is_listed() {
            return Some(place);
        }
        // Adding or deleting a row renumbers the others.
        let shown =
            self.shown.as_ref().filter(|shown| shown.scene.sheets[self.side].row_count() == self.sheet.row_count())?;
        let source = &shown.picture.sources[self.side];
        Some(source.rows.get(place.checked_sub(source.offset)? as usize)?.row)
    }

    fn edit(&self) -> Callback<SheetEdit> {
        let Some(Editing { store, input, .. }) = self.editing.clone() else { return Callback::noop() };
        store.on_edit(move |edit| Edit::Sheet(input, edit))
    }

    fn typing(&self) -> Callback<SheetEdit> {
        let Some(Editing { store, input, .. }) = self.editing.clone() else { return Callback::noop() };
        store.on_typing(move |edit| Edit::Sheet(input, edit))
    }

    /// Of a column, or else of the table. It returns the name as it is afterwards.
    fn renaming(&self, column: Option<usize>) -> Callback<String, String> {
        let Some(Editing { store, input, .. }) = self.editing.clone() else { return Callback::from(|name| name) };
        Callback::from(move |name| {
            store.dispatch(Action::Type(match column {
                Some(column) => Edit::Sheet(input, SheetEdit::RenameColumn(column, name)),
                None => Edit::RenameTable(input, name),
            }));
            let document = store.document();
            let sheet = document.sheet(input);
            column.and_then(|column| sheet.columns.get(column)).map_or(&sheet.name, |column| &column.name).clone()
        })
    }
}

#[component]
pub fn SourceTable(props: &SourceTableProps) -> Html {
    let SourceTableProps { side, sheet, view, .. } = props;
    let side = *side;
    let card = use_node_ref();
    let cursor: Cursor = cursor::use_cursor(props, &card);
    use_signal(&props.selector.changed);
    let dragging = use_state_eq(|| false);

    // In a wide file the key may be far to the right.
    let first_key = props.join().on.first().and_then(|key| sheet.column_named(key.name(side)));
    use_effect_with((first_key, props.shown.is_some(), sheet.file.clone()), {
        let card = card.clone();
        move |(column, ..)| {
            if let Some(column) = *column {
                cursor::reveal_column(&card, column);
            }
        }
    });

    let ondragover = hover(&dragging, true);
    let ondragleave = hover(&dragging, false);
    let ondrop = props.editing.clone().map(|Editing { opener, input, .. }| {
        let dragging = dragging.setter();
        move |event: DragEvent| {
            dragging.set(false);
            opener.take_drop(Target::Input(input), &event);
        }
    });
    let is_editable = props.editing.is_some();
    let title = if is_editable { ["Left table", "Right table"] } else { ["Left input", "Right input"] }[side];
    let empty = if sheet.left_out.is_some() { "The rows were left out of the link" } else { "No rows" };
    let import = |source: Source| {
        let read = source.clone();
        let onchange = props.editing.clone().map_or_else(Callback::noop, |Editing { opener, input, .. }| {
            Callback::from(move |options| opener.open(Target::Input(input), vec![Incoming::again(&read, options)]))
        });
        html! { <import::Import {source} {onchange} /> }
    };
    html! {
        <section
            part="table"
            class={classes!("source", "card", side.to_string(), (*dragging && is_editable).then_some("dragging"))}
            aria-label={title}
            ref={card}
            {ondragover}
            {ondragleave}
            {ondrop}
        >
            <header>
                <h2>
                    <NameInput
                        label={format!("{title} name")}
                        name={sheet.name.clone()}
                        onrename={props.renaming(None)}
                        readonly={!is_editable}
                    />
                </h2>
                { props.editing.as_ref().map(|editing| open_buttons(editing, side)) }
            </header>
            { view.search_field(format!("Search the {side} rows")) }
            { view.scroller(grid::grid(props, &cursor), empty) }
            if is_editable { { footer::tools(props, &cursor) } }
            { fates::fates(props) }
            { footer::steps(props) }
            { sheet.source.clone().map(import) }
            { footer::problems(props, &cursor) }
        </section>
    }
}

/// For files that are dragged onto the table, or off it.
fn hover(dragging: &UseStateHandle<bool>, is_over: bool) -> Callback<DragEvent> {
    let dragging = dragging.setter();
    Callback::from(move |event: DragEvent| {
        if event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0)) {
            event.prevent_default();
            dragging.set(is_over);
        }
    })
}

fn open_buttons(Editing { opener, input, .. }: &Editing, side: Side) -> Html {
    let target = Target::Input(*input);
    html! {
        <span class="end open">
            <label class="button quiet" title="Pick a CSV, Excel, Parquet or JSON file, or drop one on this table">
                { icon("M8 10V2M5 5l3-3 3 3M3 13h10") }
                { "Open file" }
                <input
                    class="unseen"
                    type="file"
                    multiple=true
                    aria-label={format!("Open file as the {side} table")}
                    onchange={opener.on_pick(target)}
                />
            </label>
            { folder_button(opener, target, format!("Open folder as the {side} table"), "") }
        </span>
    }
}
