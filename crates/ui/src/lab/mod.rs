//! The order lab: a chain of joins, the size of each of its orders, and what Spark makes of it.

mod amounts;
mod flow;
mod members;
mod planner;
mod ranking;
mod rows;
mod state;
mod statistics;

use std::rc::Rc;

pub use flow::{comparison, written_order};
use joinlens_codegen::chain_code;
use joinlens_core::Code;
use joinlens_document::{Chain, Language, Member, Scenario};
use crate::playground::explain;
use crate::widgets::{Notice, ProgressBar};
use members::Members;
use planner::Planner;
pub use rows::Rows;
use state::without_code;
pub use state::{Edited, Editor, use_chain, use_report};
use yew::platform::spawn_local;
use yew::prelude::*;

use crate::code::{CodePanel, JoinView};
use crate::host::Services;

/// Each with its name in the route. The lab opens on the first.
const EXAMPLES: [(&str, &str, &str); 3] = [
    ("", "Terabytes", include_str!("../../../../www/chains/terabytes.json")),
    ("events", "The same, in rows", include_str!("../../../../www/chains/events.json")),
    ("projects", "Costs and hours", include_str!("../../../../www/chains/projects.json")),
];
/// Those that other screens put there.
const GIVEN: [(&str, &str); 2] = [("lesson", "From the lesson"), ("profile", "From your profile")];
const OWN: &str = "own";

pub fn storage_key(name: &str) -> String {
    format!("chain.{name}")
}

#[derive(Properties, PartialEq)]
pub struct LabProps {
    pub name: String,
    /// The playground's, from which a chain of one's own starts.
    pub scenario: Option<Rc<Scenario>>,
    pub services: Services,
}

#[component]
pub fn Lab(LabProps { name, scenario, services }: &LabProps) -> Html {
    let Services { client, host } = services;
    let example = EXAMPLES.iter().find(|example| example.0 == name).unwrap_or(&EXAMPLES[0]).2;
    let start = use_memo(scenario.clone(), |scenario| match scenario.as_ref().filter(|_| name == OWN) {
        Some(scenario) => Chain::from_scenario(scenario),
        None => Chain::from_json(example.as_bytes()).expect("the examples are tested"),
    });
    let Edited { chain, editor, undo, problem } = use_chain(host, storage_key(name), &start);
    let (attempt, opened) = (use_state(|| 0), use_state_eq(|| None::<Rc<Chain>>));
    let (reported, progress) = use_report(client, &chain, *attempt);
    let bare = without_code(&chain);
    let write = use_callback(bare.clone(), |language, chain| chain_code(chain, language, true));
    use_effect_with(bare.clone(), {
        let opened = opened.setter();
        move |_| opened.set(None)
    });

    let given = GIVEN.into_iter().filter(|(name, _)| host.read(&storage_key(name)).is_some());
    let tabs = EXAMPLES.iter().map(|&(name, title, _)| (name, title)).chain([(OWN, "Your tables")]).chain(given);
    let tab = |(own, title): (&str, &str)| host.link(format!("order/{own}"), "button quiet", own == name, title.into());
    let onadopt = {
        let (client, chain, editor) = (client.clone(), chain.clone(), editor.clone());
        Callback::from(move |(language, code): (Language, Rc<str>)| {
            let (client, chain, editor) = (client.clone(), chain.clone(), editor.clone());
            spawn_local(async move {
                let chain = chain.with_aside_in(&code);
                let read = client
                    .call_with_files("chainFromCode", &(&chain, code, language), &chain.sheets(), &Callback::noop())
                    .await;
                editor.apply("", move |chain| {
                    read.map(|read: Chain| {
                        chain.switches = read.switches;
                        chain.adopt(read.members);
                    })
                });
            });
        })
    };
    let add_again = |(at, member): (usize, &Member)| {
        let editor = editor.clone();
        html! { <button onclick={move |_| editor.apply("", move |chain| chain.add_again(at))}>{ format!("Add {} again", member.name()) }</button> }
    };
    let open = Callback::from({
        let opened = opened.setter();
        move |chain| opened.set(chain)
    });
    let is_busy = reported.as_ref().is_none_or(|reported| reported.chain != bare);
    let answered = reported.as_ref().and_then(|reported| Some((&reported.chain, reported.report.as_ref().ok()?)));
    // Buttons that were drawn for an earlier chain must not change this one.
    let current = Some(&editor).filter(|_| !is_busy);
    let cancel = client.clone();
    html! {
        <div class="lab">
            <header>
                <nav class="tabs" aria-label="Chains">{ tabs.map(tab).collect::<Html>() }</nav>
                <button class="quiet end" aria-disabled={undo.is_none().to_string()} onclick={undo.unwrap_or_default().reform(|_| ())}>{ "Undo" }</button>
                if GIVEN.iter().all(|given| given.0 != name) {
                    <button class="quiet" onclick={editor.on(move |chain, _| *chain = Chain::clone(&start))}>{ if name == OWN { "Start again from the playground" } else { "Reset" } }</button>
                }
            </header>
            if !chain.aside.is_empty() {
                <p class="line">{ "Left out by the code:" }{ chain.aside.iter().enumerate().map(add_again).collect::<Html>() }</p>
            }
            <div class="bench">
                <div class="outlook" aria-busy={is_busy.to_string()}>
                    { match reported.as_ref().map(|reported| (&reported.chain, &reported.report)) {
                        None => html! { <p class="headline" role="status">{ "Counting…" }</p> },
                        Some((_, Err(error))) => html! {
                            <Notice message={explain(error)}>
                                if matches!(error.code, Code::EngineCrashed | Code::EngineUnavailable) || error.code == Code::Cancelled { <button onclick={move |_| attempt.set(*attempt + 1)}>{ "Try again" }</button> }
                            </Notice>
                        },
                        Some((chain, Ok(report))) => comparison(chain, report, Some(&open)),
                    } }
                </div>
                <Members chain={bare.clone()} editor={editor.clone()} client={client.clone()} />
                if let Some((chain, report)) = answered {
                    <div class="verdict">{ ranking::advice(report, current) }{ ranking::orders(chain, report, current) }</div>
                }
            </div>
            if let Some(step) = &*opened {
                <JoinView method="chainStep" request={crate::client::json(step)} sheets={step.sheets()} services={services.clone()} onclose={open.reform(|()| None)} />
            }
            if !chain.is_estimated() { <Rows chain={bare} editor={editor.clone()} services={services.clone()} /> }
            <Planner run={answered.map(|(_, report)| report.spark.clone())} switches={chain.switches} in_bytes={chain.is_estimated()} editor={editor.clone()} />
            <CodePanel sheets={chain.sheets()} chain={without_code(&chain)} {write} own={Language::ALL.map(|language| chain.code(language).cloned())} {onadopt}
                oncode={editor.while_at("code".to_owned(), |chain, (language, text): (_, Option<String>)| chain.set_code(language, text.map(Into::into)))}
                services={services.clone()} />
            <div class="toasts">
                if let Some(progress) = progress { <ProgressBar {progress} oncancel={move |()| cancel.cancel()} /> }
                if let Some(message) = (*problem).clone() { <Notice {message} ondismiss={move |()| problem.set(None)} /> }
            </div>
        </div>
    }
}

/// A table keeps its colour when it moves.
fn colour(chain: &Chain, table: usize) -> String {
    format!("k{}", chain.members.iter().filter(|member| member.name() < chain.members[table].name()).count())
}
