//! Lines from left rows to their matches, and on to the result. Heights are in rows; the styles scale them.

use std::ops::Range;

use joinlens_core::{KeyCount, Lineage, Side};
use yew::prelude::*;

use super::light::{Light, Pointer, Spot, only, row_classes};
use super::per_key::key_label;
use super::shown::Shown;
use super::source::badge;

/// Where a row's line ends. One that is scrolled away is just past the edge.
fn height(row: u64, visible: &Range<u64>) -> f32 {
    (row as f32 - visible.start as f32 + 0.5).clamp(-0.2, (visible.end - visible.start) as f32 + 0.2)
}

fn curve(from: f32, to: f32) -> String {
    let [from, to] = [from, to].map(|rows| (rows * 10.0).round() as i32);
    format!("M0 {from}C50 {from} 50 {to} 100 {to}")
}

/// The rows that a side lists, in order. The picture of a small join has them all.
fn listed_rows(shown: &Shown, side: Side) -> impl Iterator<Item = u32> {
    shown.picture.sources[side].rows.iter().map(|listed| listed.row)
}

/// The drawings between the left and the right table, and between the right table and the result.
/// `visible` holds the rows on screen in each of the three.
pub fn gutters(shown: &Shown, visible: [Range<u64>; 3], light: Option<Light>) -> [Html; 2] {
    let [left_rows, right_rows, result_rows] = &visible;
    let position = |side: Side, row: u32| shown.picture.position(side, row).map(u64::from);
    // The listed right rows that a left row matches, each with its place in the list.
    let partners = |left: u32| {
        let partners = shown.picture.partners(Side::Left, left).into_iter();
        partners.filter_map(move |right| Some((right, position(Side::Right, right)?)))
    };
    // The "no match" row under the right table.
    let nobody = (right_rows.end - right_rows.start) as f32 + 0.5;
    let line = |key: KeyCount, rows: Lineage, path: String, style: Option<&'static str>| {
        let id = format!("{}-{}", rows.left.unwrap_or(u32::MAX), rows.right.unwrap_or(u32::MAX));
        html! { <path key={id} class={classes!(row_classes(key, rows, light), style)} d={path} /> }
    };

    let mut matches = Vec::new();
    for (place, left) in (0..).zip(listed_rows(shown, Side::Left)) {
        let Some(key) = shown.key_of(Side::Left, left) else { continue };
        let from = height(place, left_rows);
        let on_screen = left_rows.contains(&place);
        for (right, to) in partners(left).filter(|(_, to)| on_screen || right_rows.contains(to)) {
            let rows = Lineage { left: Some(left), right: Some(right) };
            let style = (shown.scene.join().how.copies(Side::Left, 1) == 0 || !on_screen).then_some("faint");
            matches.push(line(key, rows, curve(from, height(to, right_rows)), style));
        }
        if on_screen && key.matches(Side::Left) == 0 {
            let (path, style) = match shown.keeps_unmatched_left() {
                true => (curve(from, nobody), "unmatched"),
                false => (format!("M0 {}h22v-1.6v3.2", (from * 10.0) as i32), "stop"),
            };
            matches.push(line(key, only(Side::Left, left), path, Some(style)));
        }
    }

    let offspring = result_rows.clone().filter_map(|at| {
        let row = shown.result_row(at)?;
        // A semi join's row has no right row: its line runs through the match that let it in.
        let through = match (row.lineage.right, row.key.matches(Side::Left)) {
            (Some(right), _) => Some(position(Side::Right, right)?),
            (None, 0) => None,
            (None, _) => Some(partners(row.lineage.left?).next()?.1),
        };
        let from = through.map_or(nobody, |place| height(place, right_rows));
        let style = (through.is_none() || row.lineage.left.is_none()).then_some("unmatched");
        Some(line(row.key, row.lineage, curve(from, height(at, result_rows)), style))
    });
    [matches.into_iter().collect(), offspring.collect()].map(|paths: Html| {
        html! { <svg class="lines" viewBox="0 0 100 10" preserveAspectRatio="none" aria-hidden="true">{ paths }</svg> }
    })
}

/// The same lines between three narrow lists, for screens on which the tables are stacked.
pub fn flow(shown: &Shown, light: Option<Light>, pointer: &Pointer) -> Html {
    let Some(outcome) = shown.outcome() else { return Html::default() };
    let label = |key: KeyCount| outcome.keys.iter().find(|line| line.count.id == key.id).map(key_label);
    let item = |spot: Spot, class: Classes, content: Html| {
        html! { <li {class} onmousemove={pointer.over(spot)} onmouseleave={pointer.out()}>{ content }</li> }
    };
    let [left, right] = Side::BOTH.map(|side| {
        let rows = listed_rows(shown, side).map(|row| {
            let key = shown.key_of(side, row);
            let class = key.map(|key| row_classes(key, only(side, row), light)).unwrap_or_default();
            let content = html! { <><span class="label">{ key.and_then(label) }</span>{ badge(shown, side, row) }</> };
            item(Spot::Source(side, row), class, content)
        });
        rows.collect::<Html>()
    });
    let result = (0..).zip(&outcome.rows).map(|(at, row)| {
        item(
            Spot::Result(at),
            row_classes(row.key, row.lineage, light),
            html! { <span class="label">{ label(row.key) }</span> },
        )
    });
    let [left_rows, right_rows] = shown.picture.sources.each_ref().map(|source| 0..source.rows.len() as u64);
    let [matches, offspring] = gutters(shown, [left_rows, right_rows, 0..outcome.listed], light);
    html! {
        // The tables say all of this to a screen reader.
        <div class="flow card" aria-hidden="true">
            <b>{ &shown.scene.sheets[Side::Left].name }</b>
            <b />
            <b>{ &shown.scene.sheets[Side::Right].name }</b>
            <b />
            <b>{ "result" }</b>
            <ul>{ left }</ul>
            { matches }
            <ul>{ right }if shown.keeps_unmatched_left() { <li class="nobody">{ "no match" }</li> }</ul>
            { offspring }
            <ul>{ result.collect::<Html>() }</ul>
        </div>
    }
}
