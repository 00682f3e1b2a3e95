//! The code for the join, which can be edited and run.

mod editor;
mod join_view;
mod output;
mod pipeline;
mod running;

use std::rc::Rc;

pub use editor::Editor;
pub use join_view::JoinView;
use joinlens_session::picture::RunRequest;
use joinlens_document::{Chain, Language, Sheet};
use crate::client::json;
use crate::widgets::icon;
pub use output::output;
use pipeline::pipeline;
pub use running::use_runner;
use yew::prelude::*;

use crate::host::{Services, use_language};
use crate::widgets::toolbar::{CopyButton, language_tabs};

#[derive(Properties, PartialEq)]
pub struct CodePanelProps {
    pub sheets: Vec<Rc<Sheet>>,
    #[prop_or_default]
    pub chain: Option<Rc<Chain>>,
    /// The code that the controls write, and the user's own in each language.
    pub write: Callback<Language, String>,
    pub own: [Option<Rc<str>>; 3],
    pub oncode: Callback<(Language, Option<String>)>,
    /// Makes the controls follow the user's code.
    #[prop_or_default]
    pub onadopt: Option<Callback<(Language, Rc<str>)>>,
    pub services: Services,
}

#[component]
pub fn CodePanel(CodePanelProps { sheets, chain, write, own, oncode, onadopt, services }: &CodePanelProps) -> Html {
    let Services { client, host } = services;
    let (usual, remember) = use_language(host);
    let (chosen, confirming) = (use_state_eq(|| None), use_state_eq(|| false));
    let (selected, reveals) = (use_state_eq(|| None), use_state(|| 0));
    let edited = usual.into_iter().chain(Language::ALL).find(|&language| own[language as usize].is_some());
    let language = chosen.or(edited).or(usual).unwrap_or(Language::PySpark);
    let generated = use_memo((write.clone(), language), |(write, language)| Rc::<str>::from(write.emit(*language)));
    let own = own[language as usize].as_ref();
    let text = own.unwrap_or(&generated).clone();
    let runner = use_runner(
        client,
        RunRequest { id: String::new(), sheets: sheets.clone(), chain: chain.clone(), code: text.clone(), language },
    );
    use_effect_with((text.clone(), language), {
        let confirming = confirming.setter();
        move |_| confirming.set(false)
    });

    let set_code = {
        let (chosen, oncode) = (chosen.setter(), oncode.clone());
        Callback::from(move |text: Option<String>| {
            chosen.set(Some(language));
            oncode.emit((language, text));
        })
    };
    let onchange = set_code.reform(move |text: String| Some(text).filter(|text| **text != **generated));
    let choose = remember.reform(move |language| {
        chosen.set(Some(language));
        language
    });
    let adopt =
        onadopt.as_ref().zip(own.cloned()).map(|(onadopt, own)| onadopt.reform(move |_| (language, own.clone())));
    let confirm = |on: bool| {
        let confirming = confirming.setter();
        Callback::from(move |_| confirming.set(on))
    };
    let run = runner.run.as_ref();
    let error = run
        .filter(|run| run.request.code == text && run.request.language == language)
        .and_then(|run| run.error())
        .cloned();
    let selection = selected
        .as_ref()
        .filter(|stage: &&joinlens_session::picture::StageRef| run.is_some_and(|run| run.request.id == stage.run));
    let onselect = Callback::from({
        let selected = selected.setter();
        move |stage| selected.set(stage)
    });
    let reveal = Callback::from({
        let reveals = reveals.clone();
        move |_| reveals.set(*reveals + 1)
    });

    html! {
        <>
            <section class="code card" aria-label="Code">
                <header>
                    <h2>{ "Code" }</h2>
                    { language_tabs(language, &choose) }
                    <CopyButton label="Copy code" text={text.clone()} />
                    if runner.is_busy { <button onclick={runner.stop.reform(|_| ())}>{ "Stop" }</button> }
                    <button class="primary" title="Ctrl+Enter or ⌘+Enter" onclick={runner.start.reform(|_| ())}>{ icon("M5 3l8 5-8 5z") }{ "Run" }</button>
                </header>
                <div class="workbench">
                    <div class="program">
                        <Editor {text} {language} {error} {onchange} onrun={runner.start.clone()} reveals={*reveals} sheets={sheets.clone()} host={host.clone()} />
                        <div class="ownership">
                            if own.is_none() {
                                <p>{ "The controls write this code. Edit it, or paste your own: the tables above are there by name." }</p>
                            } else {
                                <p aria-live="polite">{ if *confirming { "Replace your code with what the controls write?" } else { "This is your code now, so the controls leave it alone." } }</p>
                                if let Some(onclick) = adopt.filter(|_| !*confirming) { <button {onclick}>{ "Use it as the chain" }</button> }
                                <button onclick={confirm(!*confirming)}>{ if *confirming { "Keep my code" } else { "Rewrite from the controls" } }</button>
                                if *confirming { <button class="danger" onclick={set_code.reform(|_| None)}>{ "Replace it" }</button> }
                            }
                        </div>
                    </div>
                    <div class="outcome">
                        { output(&runner, reveal) }
                        if let Some((run, stages)) = run.and_then(|run| Some((run, run.stages.as_ref()?))) {
                            { pipeline(&run.request.id, stages, selection, &onselect) }
                        }
                    </div>
                </div>
            </section>
            if let Some(stage) = selection {
                <JoinView method="stageScene" request={json(stage)} services={services.clone()} onclose={onselect.reform(|()| None)} />
            }
        </>
    }
}
