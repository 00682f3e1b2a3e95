//! The code for the join, which can be edited and run.

mod editor;
mod output;
mod pipeline;
mod running;

use std::rc::Rc;

use editor::Editor;
use joinlens_codegen::generate;
use joinlens_scenario::{Language, Scenario};
use joinlens_ui::client::Client;
use joinlens_ui::site::PanelEdit;
use joinlens_ui::widgets::icon;
use pipeline::{StageJoin, pipeline};
use running::use_runner;
use yew::prelude::*;

use crate::host::Host;
use crate::toolbar::{CopyButton, language_tabs};

#[derive(Properties, PartialEq)]
pub struct CodePanelProps {
    pub scenario: Rc<Scenario>,
    pub onedit: Callback<PanelEdit>,
    pub client: Rc<Client>,
    pub host: Host,
}

#[component]
pub fn CodePanel(CodePanelProps { scenario, onedit, client, host }: &CodePanelProps) -> Html {
    let (chosen, confirming) = (use_state_eq(|| None), use_state_eq(|| false));
    let (selected, reveals) = (use_state_eq(|| None), use_state(|| 0));
    let edited = Language::ALL.into_iter().find(|&language| scenario.code(language).is_some());
    let language = chosen.or(edited).unwrap_or(Language::PySpark);
    let generated =
        use_memo((scenario.clone(), language), |(scenario, language)| Rc::<str>::from(generate(scenario, *language)));
    let own = scenario.code(language);
    let text = own.unwrap_or(&generated).clone();
    let runner = use_runner(client, scenario, &text, language);
    use_effect_with((text.clone(), language), {
        let confirming = confirming.setter();
        move |_| confirming.set(false)
    });

    let set_code = {
        let (chosen, onedit) = (chosen.setter(), onedit.clone());
        Callback::from(move |text: Option<String>| {
            chosen.set(Some(language));
            onedit.emit(PanelEdit::Code(language, text));
        })
    };
    let onchange = set_code.reform(move |text: String| Some(text).filter(|text| **text != **generated));
    let choose = Callback::from(move |language| chosen.set(Some(language)));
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
        .filter(|stage: &&joinlens_engine::page::StageRef| run.is_some_and(|run| run.request.id == stage.run));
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
                        <Editor {text} {language} {error} {onchange} onrun={runner.start.clone()} reveals={*reveals} scenario={scenario.clone()} host={host.clone()} />
                        <div class="ownership">
                            if own.is_none() {
                                <p>{ "The controls write this code. Edit it, or paste your own: the tables above are there by name." }</p>
                            } else {
                                <p aria-live="polite">{ if *confirming { "Replace your code with what the controls write?" } else { "This is your code now, so the controls leave it alone." } }</p>
                                <button onclick={confirm(!*confirming)}>{ if *confirming { "Keep my code" } else { "Rewrite from the controls" } }</button>
                                if *confirming { <button class="danger" onclick={set_code.reform(|_| None)}>{ "Replace it" }</button> }
                            }
                        </div>
                    </div>
                    <div class="outcome">
                        { output::output(&runner, reveal) }
                        if let Some((run, stages)) = run.and_then(|run| Some((run, run.stages.as_ref()?))) {
                            { pipeline(&run.request.id, stages, selection, &onselect) }
                        }
                    </div>
                </div>
            </section>
            if let Some(stage) = selection {
                <StageJoin key={format!("{} {}", stage.run, stage.position)} stage={stage.clone()} client={client.clone()} onclose={onselect.reform(|()| None)} />
            }
        </>
    }
}
