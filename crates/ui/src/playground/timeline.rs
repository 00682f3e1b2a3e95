//! The timeline of a join in time: for each key, its periods as bars and its rows as dots.

use joinlens_core::{SeamKind, Side, TimeRule, listed};
use joinlens_session::picture::timeline::{Bar, Dot, Lane, Mark, Timeline};
use yew::prelude::*;

use super::light::{Light, Pointer, Spot, key_colour, only, row_classes};
use super::per_key::{formula, key_label};
use super::selector::Selector;
use super::shown::Shown;
use crate::signal::use_signal;
use crate::words::{counted, number};

/// In pixels: the band of dots, and under it each track of bars.
const DOTS_HEIGHT: u32 = 28;
const TRACK_HEIGHT: u32 = 22;
/// So many of a lane's marks are put into words under it.
const WORDED_MARKS: usize = 3;

#[derive(Properties, PartialEq)]
pub struct TimelineViewProps {
    pub shown: Shown,
    pub light: Option<Light>,
    pub pointer: Pointer,
    pub selector: Selector,
    /// The buttons in its header.
    #[prop_or_default]
    pub tools: Html,
}

#[component]
pub fn TimelineView(props: &TimelineViewProps) -> Html {
    let TimelineViewProps { shown, selector, tools, .. } = props;
    use_signal(&selector.changed);
    let Some((timeline, outcome)) = shown.picture.timeline.as_deref().zip(shown.outcome()) else {
        return Html::default();
    };
    let [rows, lookup] = [timeline.side, timeline.side.other()].map(|side| &shown.scene.sheets[side].name);
    let bar = match shown.scene.join().time.as_ref().map(|time| &time.rule) {
        Some(TimeRule::AsOf { .. }) => format!("the reach of a row of {lookup}"),
        _ => format!("a period in {lookup}"),
    };
    let label = if shown.is_step { "Timeline of the step" } else { "Timeline" };
    html! {
        <section class="timeline card" part="timeline" aria-label={label}>
            <header>
                <h2>{ "Timeline" }</h2>
                <p>{ format!("a bar is {bar}; a dot is a row of {rows}") }</p>
                if timeline.lanes.len() < outcome.key_count as usize {
                    <p class="end">
                        { format!("{} of {}", timeline.lanes.len(), counted(outcome.key_count, "key")) }
                        { "; pick one above to see it" }
                    </p>
                }
                { tools.clone() }
            </header>
            <ul>{ timeline.lanes.iter().map(|own| lane(props, timeline, own)).collect::<Html>() }</ul>
            <svg class="axis" height="20" aria-hidden="true">{ ticks(timeline) }</svg>
        </section>
    }
}

fn percent(place: f64) -> String {
    let hundredths = (place * 10_000.0) as u32;
    format!("{}.{:02}%", hundredths / 100, hundredths % 100)
}

fn ticks(timeline: &Timeline) -> Html {
    // Times of one day differ only after the date, which the first of them tells.
    let day = timeline.ticks.first().and_then(|(_, text)| text.split_inclusive(' ').next().filter(|day| day != text));
    let tick = |(at, (place, text)): (usize, &(f64, String))| {
        let class = match at {
            0 => "first",
            _ if at + 1 == timeline.ticks.len() => "last",
            _ => "inner",
        };
        let text = day.filter(|_| at > 0).and_then(|day| text.strip_prefix(day)).unwrap_or(text);
        html! {
            <svg {class} x={percent(*place)}>
                <path d="M0 0v5" />
                <text y="16">{ text.strip_suffix(" 00:00:00").unwrap_or(text) }</text>
            </svg>
        }
    };
    timeline.ticks.iter().enumerate().map(tick).collect()
}

fn lane(props: &TimelineViewProps, timeline: &Timeline, lane: &Lane) -> Html {
    let Lane { key: line, bars, dots, marks } = lane;
    let side = timeline.side;
    let tracks = bars.iter().map(|bar| bar.track + 1).max().unwrap_or(1);
    let height = DOTS_HEIGHT + tracks * TRACK_HEIGHT;
    let picker = props.selector.clone();
    let values = line.values.clone();
    let spoken = bars.iter().map(bar_words).chain(dots.iter().map(|dot| dot_words(dot, side)));
    html! {
        <li key={line.count.id} class={key_colour(line.count)}>
            <div class="whose">
                <button
                    title="Show this key's rows"
                    aria-pressed={props.selector.chosen().is_key(&line.values).to_string()}
                    onclick={move |_| picker.pick(values.clone())}
                >
                    <span class="chip">{ key_label(line) }</span>
                </button>
                <span class="note">{ formula(&props.shown, line) }</span>
            </div>
            <svg
                class="lane"
                height={height.to_string()}
                role="img"
                aria-label={spoken.collect::<Vec<_>>().join(". ") + "."}
            >
                { bars.iter().map(|own| bar(props, side.other(), own)).collect::<Html>() }
                { marks.iter().map(|own| mark(own, height)).collect::<Html>() }
                { dots.iter().map(|own| dot(props, side, own, height)).collect::<Html>() }
            </svg>
            { notes(lane, side) }
        </li>
    }
}

fn bar_words(bar: &Bar) -> String {
    let label = if bar.label.is_empty() { format!("Row {}", number(bar.row + 1)) } else { bar.label.clone() };
    format!("{label}: {}{}", bar.period, if bar.is_flawed { ", which matches nothing" } else { "" })
}

fn dot_words(dot: &Dot, side: Side) -> String {
    let matches = match dot.key.matches(side) {
        0 => "no match".to_owned(),
        1 => "1 match".to_owned(),
        several => format!("{} matches", number(several)),
    };
    format!("Row {}, at {}, has {matches}", number(dot.row + 1), dot.time)
}

fn bar(TimelineViewProps { light, pointer, .. }: &TimelineViewProps, side: Side, bar: &Bar) -> Html {
    let [start, end] = bar.span;
    let class = classes!("bar", row_classes(bar.key, only(side, bar.row), *light), bar.is_flawed.then_some("flawed"));
    // An end that goes on is drawn outside the inner drawing, which cuts it off.
    let (x, width) = match (start == 0.0, end == 1.0) {
        (false, false) => ("0", "100%"),
        (false, true) => ("0", "200%"),
        (true, false) => ("-100%", "200%"),
        (true, true) => ("-100%", "300%"),
    };
    html! {
        <svg
            key={bar.row}
            {class}
            x={percent(start)}
            y={(DOTS_HEIGHT + bar.track * TRACK_HEIGHT).to_string()}
            width={percent((end - start).max(0.003))}
            height={(TRACK_HEIGHT - 2).to_string()}
            onmousemove={pointer.over(Spot::Source(side, bar.row))}
            onmouseleave={pointer.out()}
        >
            <title>{ bar_words(bar) }</title>
            <rect {x} {width} height="100%" rx="5" />
            // As HTML, a label that does not fit can fade out, so that 225 is not read as 2.
            <foreignObject width="100%" height="100%">
                <p xmlns="http://www.w3.org/1999/xhtml">{ &bar.label }</p>
            </foreignObject>
        </svg>
    }
}

fn mark(Mark { kind, span: [start, end], .. }: &Mark, height: u32) -> Html {
    html! {
        <rect
            class={if *kind == SeamKind::Gap { "gap" } else { "overlap" }}
            x={percent(*start)}
            y={(DOTS_HEIGHT - 2).to_string()}
            width={percent((end - start).max(0.002))}
            height={(height + 2 - DOTS_HEIGHT).to_string()}
        />
    }
}

/// A row with no match is a cross, and one with several says how many.
fn dot(TimelineViewProps { light, pointer, .. }: &TimelineViewProps, side: Side, dot: &Dot, height: u32) -> Html {
    let matches = dot.key.matches(side);
    let class = classes!("dot", row_classes(dot.key, only(side, dot.row), *light), (matches != 1).then_some("fault"));
    html! {
        <svg
            {class}
            x={percent(dot.place)}
            onmousemove={pointer.over(Spot::Source(side, dot.row))}
            onmouseleave={pointer.out()}
        >
            <title>{ dot_words(dot, side) }</title>
            <path class="stem" d={format!("M0 22V{}", height - 2)} />
            if matches == 0 { <path class="cross" d="M-4 13l8 8m0-8l-8 8" /> } else { <circle cy="17" r="4.5" /> }
            if matches > 1 { <text y="9">{ format!("×{}", number(matches)) }</text> }
        </svg>
    }
}

/// The lane's faults in words, and how much of it is left out.
fn notes(Lane { key, bars, dots, marks }: &Lane, side: Side) -> Html {
    let words = |mark: &Mark| {
        let name = match mark.kind {
            SeamKind::Gap | SeamKind::Flush => "a gap",
            SeamKind::SharedEnd => "a shared end",
            SeamKind::Overlap => "an overlap",
            SeamKind::Tie => "a tie",
        };
        format!("{name} {}", mark.words)
    };
    let flawed =
        bars.iter().filter(|bar| bar.is_flawed).map(|bar| format!("a period that matches nothing ({})", bar.period));
    let mut faults: Vec<String> = marks.iter().map(words).chain(flawed).collect();
    if faults.len() > WORDED_MARKS {
        let others = faults.split_off(WORDED_MARKS).len();
        faults.push(format!("{others} more"));
    }
    let drawn = [(bars.len(), side.other(), "bar"), (dots.len(), side, "dot")].into_iter();
    let partial = drawn.filter(|&(shown, side, _)| shown < key.count.rows[side] as usize);
    let partial: Vec<String> = partial
        .map(|(shown, side, noun)| format!("{} for {}", counted(shown, noun), counted(key.count.rows[side], "row")))
        .collect();
    html! {
        if !faults.is_empty() || !partial.is_empty() {
            <p class="note">
                if !faults.is_empty() { <span class="faults">{ format!("Has {}. ", listed(faults)) }</span> }
                if !partial.is_empty() { { format!("Shows {}.", listed(partial)) } }
            </p>
        }
    }
}
