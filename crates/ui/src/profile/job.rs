use std::rc::Rc;

use joinlens_codegen::{ProfileJob, profile_job, typed_names};
use joinlens_core::Side;
use joinlens_document::{Language, Scenario};
use crate::client::{json, parsed};
use yew::prelude::*;

use crate::widgets::fields::{switch, value_of};
use crate::host::Host;
use crate::widgets::toolbar::CopyButton;

const FIELDS: [&str; 4] = ["Left table", "Left key columns", "Right table", "Right key columns"];
const STORAGE_KEY: &str = "job";

/// The fields' texts; and null-safe, whether keys are named, and SQL.
type Form = ([String; 4], [bool; 3]);

#[derive(Properties, PartialEq)]
pub struct JobProps {
    pub scenario: Rc<Scenario>,
    pub host: Host,
}

#[component]
pub fn Job(JobProps { scenario, host }: &JobProps) -> Html {
    let form = use_state(|| {
        host.read(STORAGE_KEY).and_then(|json| parsed(&json).ok()).unwrap_or_else(|| {
            let keys = |side: Side| scenario.join().on.iter().map(|pair| &*pair[side]).collect::<Vec<_>>().join(", ");
            let [[left, left_keys], [right, right_keys]] =
                Side::BOTH.map(|side| [scenario.sheet(side).name.clone(), keys(side)]);
            ([left, left_keys, right, right_keys], [scenario.join().null_safe, true, false])
        })
    });
    let (texts, flags): &Form = &form;
    let (own, host) = (form.clone(), host.clone());
    let change = Callback::from(move |change: Box<dyn FnOnce(&mut Form)>| {
        let mut next = (*own).clone();
        change(&mut next);
        host.write(STORAGE_KEY, &json(&next));
        own.set(next);
    });
    let field = |(at, label): (usize, &'static str)| {
        let oninput = change.reform(move |event: InputEvent| Box::new(move |form| form.0[at] = value_of(&event)));
        html! { <label>{ label }<input value={texts[at].clone()} {oninput} spellcheck="false" autocomplete="off" autocapitalize="off" /></label> }
    };
    let flag = |at: usize, label: &str| {
        switch(label, flags[at], change.reform(move |on| Box::new(move |form| form.1[at] = on)))
    };
    let [left, right] =
        [1, 3].map(|at| typed_names(&texts[at], ',').into_iter().filter(|name| !name.is_empty()).collect::<Vec<_>>());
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
