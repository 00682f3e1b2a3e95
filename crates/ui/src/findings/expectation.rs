//! What the user expects of the join, whether it holds, and a guard for their pipeline.

use std::rc::Rc;

use joinlens_codegen::guard;
use joinlens_core::Relationship::{self, ManyToOne, OneToMany, OneToOne};
use joinlens_diagnose::Verdict;
use joinlens_document::{Expect, JoinStep, Language, Scenario};
use crate::widgets::Select;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::widgets::toolbar::{CopyButton, language_tabs};

const RELATIONSHIPS: [Option<Relationship>; 4] = [None, Some(OneToOne), Some(ManyToOne), Some(OneToMany)];

#[derive(Properties, PartialEq)]
pub struct ExpectationProps {
    pub scenario: Rc<Scenario>,
    pub verdicts: Vec<Verdict>,
    pub onchange: Callback<JoinStep>,
}

fn name(relationship: Option<Relationship>) -> String {
    relationship.map_or_else(|| "any relationship".to_owned(), |relationship| relationship.to_string())
}

#[component]
pub fn Expectation(ExpectationProps { scenario, verdicts, onchange }: &ExpectationProps) -> Html {
    let (language, expect) = (use_state_eq(|| Language::PySpark), scenario.join().expect);
    let onchange = onchange.reform({
        let join = scenario.join().clone();
        move |expect| JoinStep { expect, ..join.clone() }
    });
    let choose = move |chosen: String| Expect {
        relationship: RELATIONSHIPS.into_iter().find(|&own| name(own) == chosen).flatten(),
        ..expect
    };
    let tick = move |event: Event| Expect {
        no_rows_lost: event.target_unchecked_into::<HtmlInputElement>().checked(),
        ..expect
    };
    let verdict = |Verdict { passes, message }: &Verdict| {
        html! { <p class={if *passes { "passes" } else { "fails" }}><b>{ if *passes { "Pass" } else { "Fail" } }</b>{ " " }{ message }</p> }
    };
    let set_language = language.setter();
    html! {
        <div class="expectation">
            <div class="wishes">
                <span class="word">{ "I expect" }</span>
                <Select label="Expected relationship" value={name(expect.relationship)} options={RELATIONSHIPS.map(name).to_vec()} onchange={onchange.reform(choose)} />
                <label class="switch"><input type="checkbox" checked={expect.no_rows_lost} onchange={onchange.reform(tick)} />{ "No rows lost" }</label>
                <div class="verdicts" aria-live="polite">{ verdicts.iter().map(verdict).collect::<Html>() }</div>
            </div>
            if let Some(code) = guard(scenario, *language) {
                <div class="guard" role="group" aria-label="Guard">
                    <div class="wishes">
                        <span class="word">{ "A guard for your pipeline, which fails with the offending keys:" }</span>
                        { language_tabs(*language, &Callback::from(move |chosen| set_language.set(chosen))) }
                        <CopyButton label="Copy guard" text={Rc::<str>::from(code.as_str())} />
                    </div>
                    <pre class="printed" tabindex="0" role="group" aria-label="The guard's code">{ code }</pre>
                </div>
            }
        </div>
    }
}
