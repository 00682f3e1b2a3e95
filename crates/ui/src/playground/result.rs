use joinlens_core::{Origin, OutputColumn, Side, same_name};
use joinlens_session::picture::Outcome;
use yew::prelude::*;

use super::browsing::Move;
use super::light::{Light, Pointer, Spot, row_classes};
use super::read_grid::{GridRow, Heading, ReadGrid};
use super::shown::Shown;
use super::table::TableView;
use crate::widgets::{Notice, cell_text};

#[derive(Properties, PartialEq)]
pub struct ResultTableProps {
    pub shown: Option<Shown>,
    pub view: TableView,
    pub light: Option<Light>,
    pub pointer: Pointer,
    /// The buttons in its header.
    pub tools: Html,
    /// Under its rows.
    pub more: Html,
}

#[component]
pub fn ResultTable(props: &ResultTableProps) -> Html {
    let ResultTableProps { shown, view, pointer, .. } = props;
    let joined = shown.as_ref().and_then(|shown| Some((shown, shown.outcome()?)));
    let is_step = shown.as_ref().is_some_and(|shown| shown.is_step);
    let grid = |(shown, outcome): (&Shown, &Outcome)| {
        let heading = |at| column_at(outcome, at).map(|(_, column)| heading(shown, column)).unwrap_or_default();
        let headings: Vec<_> = view.columns.drawn().map(heading).collect();
        let rows: Vec<_> = view.rows.rows().map(|at| row(props, shown, outcome, at).unwrap_or_default()).collect();
        let mut view = view.clone();
        if outcome.refusal.is_some() {
            view.listing.arrangement.sort = None;
        }
        html! {
            <>
                { view.search_field("Search the joined rows".to_owned()) }
                if let Some(refusal) = &outcome.refusal {
                    <Notice message={refusal.message.clone()} ondismiss={view.onmove.reform(|()| Move::Unarrange)} />
                }
                <ReadGrid
                    label="Result rows"
                    view={view.clone()}
                    {headings}
                    {rows}
                    has_position=true
                    pointer={pointer.clone()}
                />
            </>
        }
    };
    html! {
        <section class="result card" part="result" aria-label={if is_step { "Output of the step" } else { "Result" }}>
            <header>
                <h2>{ "Result" }</h2>
                <p>{ joined.map(|(_, outcome)| view.count(outcome.row_count, "row")) }</p>
                { props.tools.clone() }
            </header>
            { joined.map_or_else(|| html! { <p class="empty">{ "No result" }</p> }, grid) }
            { props.more.clone() }
        </section>
    }
}

/// A column of the result, with its place among a row's cells, unless it is still on its way.
fn column_at(outcome: &Outcome, column: usize) -> Option<(usize, &OutputColumn)> {
    let place = column.checked_sub(outcome.first_column as usize)?;
    Some((place, outcome.columns.get(place)?))
}

fn is_key(shown: &Shown, column: &OutputColumn) -> bool {
    let join = shown.scene.join();
    match column.origin {
        Origin::EitherKey(_) => true,
        Origin::Column(side, _) => {
            join.uses_keys() && join.on.iter().any(|key| same_name(key.name(side), &column.name))
        }
    }
}

fn heading(shown: &Shown, column: &OutputColumn) -> Heading {
    let origin = match column.origin {
        Origin::EitherKey(_) => "either".to_owned(),
        Origin::Column(side, _) if shown.scene.sheets[0].name == shown.scene.sheets[1].name => side.to_string(),
        Origin::Column(side, _) => shown.scene.sheets[side].name.clone(),
    };
    Heading {
        name: column.name.clone(),
        detail: html! { <><span class="unseen">{ " from " }</span>{ origin }</> },
        title: Some(column.data_type.to_string()),
        is_numeric: column.data_type.is_numeric(),
    }
}

fn row(props: &ResultTableProps, shown: &Shown, outcome: &Outcome, at: u64) -> Option<GridRow> {
    let row = shown.result_row(at)?;
    let cell = |(place, column): (usize, &OutputColumn)| {
        let is_padded = matches!(column.origin, Origin::Column(side, _) if row.lineage.row(side).is_none());
        let class = classes!("text", (!is_padded && is_key(shown, column)).then_some("chip"));
        let text = html! { <span {class}>{ cell_text(row.cells[place].as_deref()) }</span> };
        (classes!(column.data_type.is_numeric().then_some("numeric"), is_padded.then_some("padded")), text)
    };
    // Small results animate as rows come and go, so a row is known by where it came from.
    let lineage = || Side::BOTH.map(|side| row.lineage.row(side).unwrap_or(u32::MAX).to_string()).join("-");
    Some(GridRow {
        identity: shown.is_small().then(lineage),
        class: row_classes(row.key, row.lineage, props.light),
        spot: Some(Spot::Result(at)),
        cells: props.view.columns.drawn().map(|at| column_at(outcome, at).map(cell).unwrap_or_default()).collect(),
        ..GridRow::default()
    })
}
