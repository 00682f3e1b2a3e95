//! The line under an input table that counts what became of its rows. Each count leads to those rows.

use joinlens_core::{RowKind, Selection, Side};
use yew::prelude::*;

use super::SourceTableProps;
use crate::words::{counted, number};

pub fn fates(props: &SourceTableProps) -> Html {
    let total = match props.sheet.left_out {
        Some(rows) => counted(rows, "row"),
        None => props.view.count(props.sheet.row_count().into(), "row"),
    };
    html! {
        <div class="fates">
            <ul><li><b>{ total }</b></li>{ counts(props) }</ul>
            if props.sheet.left_out.is_none() { { props.download.clone() } }
        </div>
    }
}

fn counts(props: &SourceTableProps) -> Html {
    let Some((shown, outcome)) = props.shown.as_ref().and_then(|shown| Some((shown, shown.outcome()?))) else {
        return Html::default();
    };
    let side = props.side;
    let how = shown.scene.join().how;
    let counts = outcome.sides[side];
    let fate = counts.fate(how, side);
    let mut items = match side {
        // A semi or anti join only consults the right table.
        Side::Right if !how.pairs_rows() => vec![
            (counts.rows - counts.unmatched, RowKind::Matched, "matched"),
            (counts.unmatched, RowKind::Unmatched, "unmatched"),
        ],
        _ => vec![
            (fate.multiplied, RowKind::Multiplied, "multiplied"),
            (fate.kept_once, RowKind::KeptOnce, "kept once"),
            (fate.dropped, RowKind::Dropped, "dropped"),
        ],
    };
    let removed = if shown.scene.has_steps(side) { "removed or merged first" } else { "removed by distinct" };
    items.push((outcome.removed[side].into(), RowKind::Removed, removed));
    items.push((counts.null_keys, RowKind::NullKey, "with a NULL key"));
    let item = |(count, kind, label): (u64, RowKind, &str)| {
        html! { <li>{ props.selector.button(Selection::Rows(side, kind), format!("{} {label}", number(count))) }</li> }
    };
    items.into_iter().filter(|&(count, ..)| count > 0).map(item).collect()
}
