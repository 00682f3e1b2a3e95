//! The multiplication of each key, as numbers and as one dot per result row, for a join that is read whole.

use std::fmt::Write;

use joinlens_core::{JoinType, KeyTally, Side};
use joinlens_session::picture::KeyLine;
use yew::prelude::*;

use super::light::{Light, Pointer, Spot, key_colour};
use super::selector::Selector;
use super::shown::Shown;
use crate::signal::use_signal;
use crate::widgets::cell_text;
use crate::words::{counted, number};

const FIRST_KEYS: usize = 12;
/// The most rows and columns of dots.
const GRID: [u32; 2] = [5, 10];

#[derive(Properties, PartialEq)]
pub struct PerKeyProps {
    pub shown: Shown,
    pub light: Option<Light>,
    pub pointer: Pointer,
    pub selector: Selector,
    /// The buttons in its header.
    pub tools: Html,
}

#[component]
pub fn PerKey(PerKeyProps { shown, light, pointer, selector, tools }: &PerKeyProps) -> Html {
    use_signal(&selector.changed);
    let expanded = use_state(|| false);
    let Some(outcome) = shown.outcome() else { return Html::default() };
    let how = shown.scene.join().how;
    let keys = &outcome.keys[..outcome.keys.len().min(if *expanded { usize::MAX } else { FIRST_KEYS })];

    let card = |line: &KeyLine| {
        let (key, spot) = (line.count, Spot::Key(line.count.id));
        let share = line.tally.output(how) as f64 / outcome.row_count.max(1) as f64;
        let picker = selector.clone();
        let values = line.values.clone();
        html! {
            <li
                key={key.id}
                class={classes!(key_colour(key), light.is_some_and(|light| light.has_key(key)).then_some("lit"))}
                onmousemove={pointer.over(spot)}
                onmouseleave={pointer.out()}
                onfocusin={pointer.focused(spot)}
                onfocusout={pointer.blurred()}
            >
                <button
                    title="Show this key's rows"
                    aria-pressed={selector.chosen().is_key(&line.values).to_string()}
                    onclick={move |_| picker.pick(values.clone())}
                >
                    <span class="chip">{ key_label(line) }</span>
                </button>
                <span class="formula">{ formula(shown, line) }</span>
                { dots(line.tally, how) }
                <span class="note">{ note(line.tally, how, share) }</span>
                <svg class="share" viewBox="0 0 1000 1" preserveAspectRatio="none" aria-hidden="true">
                    <rect width={((share * 1000.0).ceil() as u32).to_string()} height="1" />
                </svg>
            </li>
        }
    };
    let [left, right] = shown.scene.sheets.each_ref().map(|sheet| &sheet.name);
    html! {
        <section class="per-key card" part="keys" aria-label={section_label(shown)}>
            <header>
                <h2>{ "Per key" }</h2>
                <p>{ format!("rows in {left} × rows in {right}; a dot is a result row") }</p>
                if outcome.keys.len() > FIRST_KEYS {
                    <p class="end">
                        { format!("The largest {} of {}", keys.len(), counted(outcome.key_count, "key")) }
                    </p>
                    <button
                        aria-expanded={expanded.to_string()}
                        onclick={let expanded = expanded.clone(); move |_| expanded.set(!*expanded)}
                    >
                        { if *expanded { "Show fewer" } else { "Show more" } }
                    </button>
                }
                { tools.clone() }
            </header>
            <ul>{ keys.iter().map(card).collect::<Html>() }</ul>
        </section>
    }
}

/// The accessible name of the keys' section.
pub fn section_label(shown: &Shown) -> &'static str {
    if shown.is_step { "Per key of the step" } else { "Per key" }
}

pub fn key_label(line: &KeyLine) -> Html {
    if line.values.is_empty() {
        return "any".into();
    }
    let part =
        |(at, value): (usize, &Option<String>)| html! { <>if at > 0 { { ", " } }{ cell_text(value.as_deref()) }</> };
    line.values.iter().enumerate().map(part).collect()
}

/// Where more than the key decides, only some of a key's pairs match.
pub fn formula(shown: &Shown, KeyLine { count: key, tally, .. }: &KeyLine) -> Html {
    let [left, right] = key.rows.map(number);
    match (key.can_match, shown.is_narrowed()) {
        (false, _) => format!("{left} left, {right} right").into(),
        (true, false) => html! { <>{ format!("{left} × {right} = ") }<b>{ number(tally.pairs) }</b></> },
        (true, true) => html! { <><b>{ number(tally.pairs) }</b>{ format!(" of {left} × {right} pairs") }</> },
    }
}

fn note(tally: KeyTally, how: JoinType, share: f64) -> String {
    let key = tally.key;
    let output = tally.output(how);
    let matched = tally.pairs > 0;
    let is_mixed = matched && tally.unmatched[Side::Left] > 0;
    let reason = if key.can_match { "no match" } else { "NULL never matches" };
    match (matched, how.pairs_rows(), output) {
        (true, true, _) => match (share * 1000.0).round() as u32 {
            0 => "under 0.1% of the result".to_owned(),
            tenths @ 1..100 => format!("{}.{}% of the result", tenths / 10, tenths % 10),
            tenths => format!("{}% of the result", ((tenths + 5) / 10).min(99 + u32::from(share == 1.0))),
        },
        (true, false, _) if is_mixed => format!("some match: {} kept", counted(output, "row")),
        (true, false, 0) => "a match: dropped".to_owned(),
        (true, false, _) => format!("a match: {} kept", counted(output, "row")),
        (false, _, 0) => format!("{reason}: dropped"),
        (false, _, _) => format!("{reason}: {} kept", counted(output, "row")),
    }
}

/// Left rows run down and right rows across, unless they fit better the other way; a grid that is cut fades out.
/// Rows kept without a match are rings, and dropped ones crosses.
fn dots(tally: KeyTally, how: JoinType) -> Html {
    let output = tally.output(how);
    let matched = tally.pairs > 0;
    let [left, right] = tally.key.rows;
    let is_grid = how.pairs_rows() && tally.pairs == u64::from(left) * u64::from(right);
    let in_a_row = |rows: u64| [1, rows.min(u32::MAX.into()) as u32];
    let (size, class) = match (output, matched) {
        (0, _) => (in_a_row(if left > 0 { left } else { right }.into()), "dropped"),
        (_, true) if is_grid && left > GRID[0].max(right) => ([right, left], "paired"),
        (_, true) if is_grid => ([left, right], "paired"),
        (_, true) => (in_a_row(output), "paired"),
        (_, false) => (in_a_row(output), "alone"),
    };
    let [rows, columns] = [size[0].min(GRID[0]), size[1].min(GRID[1])];
    let shape = if output == 0 { "m1-3l6 6m0-6l-6 6" } else { "a4 4 0 0 0 8 0a4 4 0 0 0-8 0" };
    let mut path = String::new();
    for dot in 0..rows * columns {
        let _ = write!(path, "M{} {}{shape}", dot % columns * 12 + 1, dot / columns * 12 + 6);
    }
    let cut = [(size[0] > rows).then_some("cut-below"), (size[1] > columns).then_some("cut-right")];
    html! {
        <svg
            class={classes!("dots", class, cut[0], cut[1])}
            aria-hidden="true"
            viewBox={format!("0 0 {} {}", columns * 12, rows * 12)}
            width={(columns * 15).to_string()}
            height={(rows * 15).to_string()}
        >
            <path key={path.clone()} d={path.clone()} />
        </svg>
    }
}
