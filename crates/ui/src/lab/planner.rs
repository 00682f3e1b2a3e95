//! Spark's settings, and its rewrites of the written order one by one.

use joinlens_document::Edit;
use joinlens_planner::lab::{PlanStage, SparkRun};
use joinlens_query::{Analysed, Switches};
use yew::prelude::*;

use super::amounts::{both, short};
use crate::store::Store;
use crate::widgets::fields::{choice, switch};

const MIB: f64 = 1_048_576.0;
const THRESHOLDS: [f64; 7] = [-1.0, 64.0, 16.0 * 1024.0, MIB, 10.0 * MIB, 100.0 * MIB, 1024.0 * MIB];
const ANALYSED: [Analysed; 3] = [Analysed::Nothing, Analysed::Table, Analysed::Columns];

fn analysed_text(analysed: Analysed) -> String {
    match analysed {
        Analysed::Nothing => "none",
        Analysed::Table => "table only",
        Analysed::Columns => "all columns",
    }
    .to_owned()
}

fn threshold_text(bytes: f64) -> String {
    let power = (bytes.max(1.0).log2() / 10.0).min(3.0) as usize;
    if bytes < 0.0 {
        "off".to_owned()
    } else {
        format!("{} {}", short(bytes / 1024_f64.powi(power as i32)), ["B", "KiB", "MiB", "GiB"][power])
    }
}

#[derive(Properties, PartialEq)]
pub struct PlannerProps {
    /// Or why the model has no plan for the query.
    pub run: Option<Result<SparkRun, String>>,
    pub switches: Switches,
    pub in_bytes: bool,
    pub store: Store,
}

#[component]
pub fn Planner(PlannerProps { run, switches, in_bytes, store }: &PlannerProps) -> Html {
    let chosen = use_state_eq(|| 0);
    let stage = |(at, stage): (usize, &PlanStage)| {
        let choose = chosen.setter();
        html! {
            <li>
                <button class="quiet" aria-pressed={(at == *chosen).to_string()} onclick={move |_| choose.set(at)}>
                    { &stage.name }
                    if !stage.has_effect { <span class="word">{ " no change" }</span> }
                </button>
            </li>
        }
    };
    let stages = run.as_ref().and_then(|run| {
        let run = match run {
            Ok(run) => run,
            Err(reason) => return Some(html! { <p class="notice">{ reason }</p> }),
        };
        let shown = run.stages.get(*chosen)?;
        let before = chosen.checked_sub(1).map(|before| &run.stages[before].plan).filter(|_| shown.is_logical);
        let bare = |line: &str| line.trim_start_matches([' ', ':', '+', '-']).to_owned();
        let line = |line: &str| {
            let is_new = before.is_some_and(|before| before.lines().all(|old| bare(old) != bare(line)));
            if is_new {
                html! { <mark>{ line }{ "\n" }</mark> }
            } else {
                html! { <>{ line }{ "\n" }</> }
            }
        };
        let [first, second] = both(run.shuffled, *in_bytes);
        Some(html! {
            <>
                <div class="rewrites">
                    <ol aria-label="Rewrites">{ run.stages.iter().enumerate().map(stage).collect::<Html>() }</ol>
                    <div>
                        <p>{ &shown.meaning }</p>
                        <pre
                            class="printed"
                            tabindex="0"
                            role="group"
                            aria-label={format!("The plan: {}", shown.name)}
                        >
                            { shown.plan.lines().map(line).collect::<Html>() }
                        </pre>
                    </div>
                </div>
                <div class="runs" role="status">
                    <b>
                        { if run.is_reordered { "Spark changes the order:" } else { "Spark keeps the written order:" } }
                    </b>
                    <ol>{ run.joins.iter().map(|join| html! { <li>{ join }</li> }).collect::<Html>() }</ol>
                    <p>{ format!("It shuffles {first} ({second}).") }</p>
                </div>
            </>
        })
    });
    html! {
        <section class="card planner" aria-label="What Spark runs">
            <header><h2>{ "What Spark runs" }</h2><p>{ "a model of its planner" }</p></header>
            { settings(store, *switches) }
            { stages }
        </section>
    }
}

fn settings(store: &Store, now: Switches) -> Html {
    let set = store.on_edit(Edit::SetSwitches);
    let threshold = set.reform(move |at: usize| Switches { threshold: THRESHOLDS[at], ..now });
    let analysed = set.reform(move |at: usize| Switches { analysed: ANALYSED[at], ..now });
    let thresholds = THRESHOLDS.map(threshold_text).into();
    let levels = ANALYSED.map(analysed_text).into();
    let join_reorder = set.reform(move |join_reorder| Switches { join_reorder, ..now });
    let adaptive = set.reform(move |adaptive| Switches { adaptive, ..now });
    html! {
        <div class="line">
            <span class="key">
                { "Broadcast threshold" }
                { choice("Broadcast threshold".to_owned(), threshold_text(now.threshold), thresholds, threshold) }
            </span>
            <span class="key">
                { "Statistics" }
                { choice("Statistics".to_owned(), analysed_text(now.analysed), levels, analysed) }
            </span>
            { switch("cbo.enabled", now.cbo, set.reform(move |cbo| Switches { cbo, ..now })) }
            { switch("cbo.joinReorder.enabled", now.join_reorder, join_reorder) }
            { switch("Adaptive execution (AQE)", now.adaptive, adaptive) }
        </div>
    }
}
