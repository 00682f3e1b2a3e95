//! The picture of one join: its tables, the lines between them, the result and the keys.

use std::rc::Rc;

use joinlens_core::Side;
use joinlens_query::Query;
use joinlens_session::picture::{Listed, key_headings};
use joinlens_session::{Dataset, Exported, Scene};
use yew::prelude::*;

use super::browsing::{Move, Place, TABLES, use_browsing};
use super::download::Download;
use super::key_table::KeyTable;
use super::light::{Light, Pointer, Spot};
use super::per_key::PerKey;
use super::result::ResultTable;
use super::selector::Selector;
use super::shown::{Answer, Shown, request_for, use_answer};
use super::source::{Editing, SourceTable};
use super::table::TableView;
use super::timeline::TimelineView;
use super::{filter, lines};
use crate::client::Client;
use crate::open::Opener;
use crate::store::Store;
use crate::widgets::{ColumnWindow, RowWindow};

#[derive(PartialEq)]
pub enum Purpose {
    /// The join at this position of the store's document.
    Editing { store: Store, join: usize, opener: Opener },
    /// The document's join, with tables that cannot be changed.
    Reading,
    /// A step of a run or of an order.
    Step,
}

pub struct Stage {
    pub answer: Answer,
    /// For the element round it.
    pub classes: Classes,
    pub html: Html,
}

impl Purpose {
    /// The rows so far cannot be edited.
    fn editing(&self, side: Side) -> Option<Editing> {
        let Self::Editing { store, join, opener } = self else { return None };
        Some(Editing {
            store: store.clone(),
            join: *join,
            input: Query::input_at(*join, side)?,
            opener: opener.clone(),
        })
    }

    /// The document's query, if it goes on after this join.
    fn longer_query(&self) -> Option<Dataset> {
        let Self::Editing { store, join, .. } = self else { return None };
        let dataset = Dataset::of(&store.document());
        let is_last = matches!(dataset.query.joins.get(*join..)?, [last] if last.then.is_empty());
        (!is_last && !dataset.is_estimated()).then_some(dataset)
    }
}

#[hook]
pub fn use_stage(client: &Rc<Client>, scene: Scene, purpose: Purpose, selector: &Selector) -> Stage {
    let (places, movers) = use_browsing(&scene, selector);
    let hovered = use_state_eq(|| None::<Spot>);
    let focused = use_state_eq(|| None::<Spot>);
    let pointer = Pointer { hover: use_setter(&hovered), focus: use_setter(&focused) };
    let stage = use_node_ref();
    filter::use_reveal(&stage, selector.chosen());

    let answer = use_answer(client, request_for(&scene, &places), purpose == Purpose::Step);
    let shown = answer.shown.as_ref();
    let outcome = shown.and_then(|shown| shown.outcome());
    let small = shown.filter(|shown| shown.is_small());
    let is_large = small.is_none() && (outcome.is_some() || scene.sheets[Side::Left].file.is_some());
    let sheets = Side::BOTH
        .map(|side| &shown.filter(|_| scene.is_computed(side)).map_or(&scene, |shown| &shown.scene).sheets[side]);
    let has_search = sheets.iter().any(|sheet| u64::from(sheet.row_count()) > RowWindow::HEIGHT)
        || is_large
        || places.iter().any(|place| !place.listing.arrangement.search.is_empty());
    let views = [0, 1, 2, 3].map(|at| {
        let Place { first_row, first_column, listing } = places[at].clone();
        let (rows, columns) = match TABLES[at] {
            Listed::Source(side) => {
                let listed = shown.filter(|_| !listing.is_plain()).and_then(|shown| shown.listed(side, sheets[side]));
                (listed.unwrap_or(sheets[side].row_count()).into(), sheets[side].columns.len())
            }
            Listed::Result => outcome.map_or((0, 0), |outcome| (outcome.listed, outcome.column_count as usize)),
            Listed::Keys => size_of_keys(shown).unwrap_or_default(),
        };
        let rows = RowWindow::new(first_row, rows);
        TableView {
            rows,
            columns: ColumnWindow::new(first_column, columns),
            listing,
            has_search,
            onmove: movers[at].clone(),
        }
    });
    use_shrinking(&views, &places, outcome.is_some() && !answer.is_busy && !answer.is_listing);
    let [left_view, right_view, result_view, keys_view] = &views;

    // Of the join as it is now, even while the picture is of an earlier one.
    let exported = |table: Listed, view: &TableView| Exported::Table {
        scene: scene.clone(),
        table,
        listing: view.listing.clone().into(),
    };
    let download = |table: Listed, view: &TableView, label: String| {
        html! { <Download client={client.clone()} rows={exported(table, view)} {label} /> }
    };
    let light = shown.and_then(|shown| Light::on(hovered.or(*focused)?, shown));
    let source = |side: Side, view: &TableView| {
        html! {
            <SourceTable
                {side}
                sheet={sheets[side].clone()}
                query={scene.query.clone()}
                shown={shown.cloned()}
                view={view.clone()}
                {light}
                pointer={pointer.clone()}
                selector={selector.clone()}
                editing={purpose.editing(side)}
                download={download(Listed::Source(side), view, format!("Download the {side} table"))}
            />
        }
    };
    let [matches, offspring] = small.map_or_else(Default::default, |shown| {
        lines::gutters(shown, [left_view, right_view, result_view].map(|view| view.rows.rows()), light)
    });
    let download_result = html! {
        <Download
            client={client.clone()}
            rows={exported(Listed::Result, result_view)}
            at_once={(purpose != Purpose::Step).then(|| ("Download CSV".into(), "Download CSV".into()))}
            label={if purpose == Purpose::Step { "Download these rows" } else { "Download in another format" }}
            disabled={outcome.is_none()}
        />
    };
    let download_query = purpose.longer_query().map(|dataset| {
        const LABEL: &str = "Download its final rows";
        html! {
            <footer>
                <p>{ "The query goes on after this join." }</p>
                <Download client={client.clone()} rows={Exported::Query(dataset)} label={LABEL} text={LABEL} />
            </footer>
        }
    });
    let download_keys = download(Listed::Keys, keys_view, "Download the table of keys".to_owned());
    let timeline = |shown: &Shown, tools: Html| {
        let selector = selector.clone();
        html! { <TimelineView shown={shown.clone()} {light} pointer={pointer.clone()} {selector} {tools} /> }
    };
    let per_key = small.map(|shown| match shown.picture.timeline {
        Some(_) => timeline(shown, download_keys.clone()),
        None => html! {
            <PerKey
                shown={shown.clone()}
                {light}
                pointer={pointer.clone()}
                selector={selector.clone()}
                tools={download_keys.clone()}
            />
        },
    });
    let html = html! {
        <>
            if let Some(shown) = shown.filter(|_| outcome.is_some() && small.is_none()) {
                <KeyTable
                    shown={shown.clone()}
                    view={keys_view.clone()}
                    {light}
                    pointer={pointer.clone()}
                    selector={selector.clone()}
                    tools={download_keys}
                />
                { timeline(shown, Html::default()) }
            }
            { filter::chip(&scene, selector, &stage) }
            <div
                class={classes!("stage", has_search.then_some("searchable"))}
                ref={stage}
                tabindex="-1"
                aria-busy={answer.is_listing.to_string()}
            >
                { source(Side::Left, left_view) }
                <div class="gutter matches">{ matches }</div>
                { source(Side::Right, right_view) }
                <div class="gutter offspring">{ offspring }</div>
                if let Some(shown) = small { { lines::flow(shown, light, &pointer) } }
                <ResultTable
                    shown={shown.cloned()}
                    view={result_view.clone()}
                    {light}
                    pointer={pointer.clone()}
                    tools={download_result}
                    more={download_query.unwrap_or_default()}
                />
                { per_key }
            </div>
        </>
    };
    Stage { classes: classes!("playground", is_large.then_some("large"), light.map(|_| "lighting")), html, answer }
}

/// The rows and the columns of the table of keys.
fn size_of_keys(shown: Option<&Shown>) -> Option<(u64, usize)> {
    let shown = shown?;
    Some((shown.outcome()?.key_window.as_ref()?.listed.into(), key_headings(&shown.scene).len()))
}

/// Rows that have shrunk below the scroll position are asked for again, from where they now end.
#[hook]
fn use_shrinking(views: &[TableView; 4], places: &[Place; 4], is_settled: bool) {
    let shrunk = views.iter().zip(places).find(|(view, place)| is_settled && view.rows.first != place.first_row);
    use_effect_with(shrunk.map(|(view, _)| (view.onmove.clone(), view.rows.first)), |shrunk| {
        if let Some((onmove, first)) = shrunk {
            onmove.emit(Move::ToRow(*first));
        }
    });
}

/// A state's setter as a callback that stays equal between renders.
#[hook]
fn use_setter<T: 'static>(state: &UseStateHandle<T>) -> Callback<T> {
    let setter = state.setter();
    use_callback((), move |value, ()| setter.set(value))
}
