//! Spark's settings, and its rewrites of the written order one by one.

use joinlens_session::picture::{PlanStage, SparkRun};
use joinlens_document::{Analysed, Switches};
use yew::prelude::*;

use super::amounts::{both, short};
use super::state::Editor;
use crate::widgets::fields::{choice, switch};

const MIB: f64 = 1_048_576.0;
const THRESHOLDS: [f64; 7] = [-1.0, 64.0, 16.0 * 1024.0, MIB, 10.0 * MIB, 100.0 * MIB, 1024.0 * MIB];
const ANALYSED: [(Analysed, &str); 3] =
    [(Analysed::Nothing, "none"), (Analysed::Table, "table only"), (Analysed::Columns, "all columns")];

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
    pub run: Option<SparkRun>,
    pub switches: Switches,
    pub in_bytes: bool,
    pub editor: Editor,
}

#[component]
pub fn Planner(PlannerProps { run, switches, in_bytes, editor }: &PlannerProps) -> Html {
    let chosen = use_state_eq(|| 0);
    let stage = |(at, stage): (usize, &PlanStage)| {
        let choose = chosen.setter();
        html! {
            <li>
                <button class="quiet" aria-pressed={(at == *chosen).to_string()} onclick={move |_| choose.set(at)}>
                    { &stage.name }if !stage.has_effect { <span class="word">{ " no change" }</span> }
                </button>
            </li>
        }
    };
    let stages = run.as_ref().and_then(|run| {
        let shown = run.stages.get(*chosen)?;
        let before = chosen.checked_sub(1).map(|before| &run.stages[before].plan).filter(|_| shown.is_logical);
        let bare = |line: &str| line.trim_start_matches([' ', ':', '+', '-']).to_owned();
        let line = |line: &str| {
            let is_new = before.is_some_and(|before| before.lines().all(|old| bare(old) != bare(line)));
            if is_new { html! { <mark>{ line }{ "\n" }</mark> } } else { html! { <>{ line }{ "\n" }</> } }
        };
        let [first, second] = both(run.shuffled, *in_bytes);
        Some(html! {
            <>
                <div class="rewrites">
                    <ol aria-label="Rewrites">{ run.stages.iter().enumerate().map(stage).collect::<Html>() }</ol>
                    <div>
                        <p>{ &shown.meaning }</p>
                        <pre class="printed" tabindex="0" role="group" aria-label={format!("The plan: {}", shown.name)}>{ shown.plan.lines().map(line).collect::<Html>() }</pre>
                    </div>
                </div>
                <div class="runs" role="status">
                    <b>{ if run.is_reordered { "Spark changes the order:" } else { "Spark keeps the written order:" } }</b>
                    <ol>{ run.joins.iter().map(|join| html! { <li>{ join }</li> }).collect::<Html>() }</ol>
                    <p>{ format!("It shuffles {first} ({second}).") }</p>
                </div>
            </>
        })
    });
    html! {
        <section class="card planner" aria-label="What Spark runs">
            <header><h2>{ "What Spark runs" }</h2><p>{ "a model of its planner" }</p></header>
            <div class="line">
                <span class="key">
                    { "Broadcast threshold" }
                    { choice("Broadcast threshold".to_owned(), threshold_text(switches.threshold), THRESHOLDS.map(threshold_text).into(), editor.on(|chain, at: usize| chain.switches.threshold = THRESHOLDS[at])) }
                </span>
                <span class="key">
                    { "Statistics" }
                    { choice("Statistics".to_owned(), ANALYSED[switches.analysed as usize].1.to_owned(), ANALYSED.map(|(_, name)| name.to_owned()).into(), editor.on(|chain, at: usize| chain.switches.analysed = ANALYSED[at].0)) }
                </span>
                { switch("cbo.enabled", switches.cbo, editor.on(|chain, on| chain.switches.cbo = on)) }
                { switch("cbo.joinReorder.enabled", switches.join_reorder, editor.on(|chain, on| chain.switches.join_reorder = on)) }
                { switch("Adaptive execution (AQE)", switches.adaptive, editor.on(|chain, on| chain.switches.adaptive = on)) }
            </div>
            { stages }
        </section>
    }
}
