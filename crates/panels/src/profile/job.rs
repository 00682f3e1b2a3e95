use std::rc::Rc;

use joinlens_codegen::{ProfileJob, profile_job};
use joinlens_core::Side;
use joinlens_scenario::{Language, Scenario};
use yew::prelude::*;

use crate::fields::{switch, value_of};
use crate::toolbar::CopyButton;

const FIELDS: [&str; 4] = ["Left table", "Left key columns", "Right table", "Right key columns"];

#[derive(Properties, PartialEq)]
pub struct JobProps {
    pub scenario: Rc<Scenario>,
}

#[component]
pub fn Job(JobProps { scenario }: &JobProps) -> Html {
    let texts = use_state(|| {
        let keys =
            |side: Side| scenario.join().on.iter().map(|pair| pair[side].as_str()).collect::<Vec<_>>().join(", ");
        Side::BOTH.map(|side| [scenario.sheet(side).name.clone(), keys(side)]).concat()
    });
    // Null-safe, whether keys are named, and SQL.
    let flags = use_state(|| [scenario.join().null_safe, true, false]);
    let field = |(at, label): (usize, &'static str)| {
        let (value, texts) = (texts[at].clone(), texts.clone());
        let oninput = move |event: InputEvent| {
            let mut next = (*texts).clone();
            next[at] = value_of(&event);
            texts.set(next);
        };
        html! { <label>{ label }<input {value} {oninput} spellcheck="false" autocomplete="off" autocapitalize="off" /></label> }
    };
    let flag = |at: usize, label: &str| {
        let (on, flags) = (flags[at], flags.clone());
        switch(
            label,
            on,
            Callback::from(move |on| flags.set(std::array::from_fn(|own| if own == at { on } else { flags[own] }))),
        )
    };
    let [left, right] = [1, 3].map(|at| {
        texts[at].split(',').map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned).collect::<Vec<_>>()
    });
    let is_whole = !left.is_empty() && left.len() == right.len() && texts.iter().all(|text| !text.trim().is_empty());
    let job = ProfileJob {
        tables: [0, 2].map(|at| texts[at].trim().to_owned()),
        keys: left.into_iter().zip(right).map(Into::into).collect(),
        null_safe: flags[0],
        names_keys: flags[1],
    };
    let code =
        is_whole.then(|| Rc::<str>::from(profile_job(&job, if flags[2] { Language::Sql } else { Language::PySpark })));
    html! {
        <section class="card job" aria-label="The job">
            <header><h2>{ "The job" }</h2>if let Some(text) = code.clone() { <CopyButton label="Copy the job" {text} /> }</header>
            <div class="fields">{ FIELDS.into_iter().enumerate().map(field).collect::<Html>() }</div>
            <div class="line">{ flag(0, "Null-safe") }{ flag(1, "Put the 100 heaviest keys' values in the profile") }{ flag(2, "Only its SQL") }</div>
            if let Some(code) = code {
                <pre class="printed" tabindex="0" role="group" aria-label="The job's code">{ &*code }</pre>
            } else {
                <p class="notice">{ "Name both tables, and as many key columns for each, with commas between them." }</p>
            }
        </section>
    }
}
