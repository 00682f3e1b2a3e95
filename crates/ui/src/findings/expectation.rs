//! What the user expects of the join, whether it holds, and a guard for their pipeline.

use std::rc::Rc;

use joinlens_codegen::guard;
use joinlens_core::Relationship::{self, ManyToOne, OneToMany, OneToOne};
use joinlens_core::{Side, TimeRule};
use joinlens_diagnose::Verdict;
use joinlens_query::{Expect, Join, Language, Query, Schema};
use yew::prelude::*;

use crate::widgets::Select;
use crate::widgets::fields::switch;
use crate::widgets::toolbar::{CopyButton, language_tabs};

const RELATIONSHIPS: [Option<Relationship>; 4] = [None, Some(OneToOne), Some(ManyToOne), Some(OneToMany)];

/// The join that a guard is written for.
#[derive(Clone, PartialEq)]
pub struct Guarded {
    pub query: Rc<Query>,
    pub schemas: Vec<Schema>,
    pub join: usize,
    pub onchange: Callback<Expect>,
    /// False under a condition that only the program has, which a guard would leave out.
    pub has_guard: bool,
}

#[derive(Properties, PartialEq)]
pub struct ExpectationProps {
    pub guarded: Guarded,
    pub verdicts: Vec<Verdict>,
}

fn name(relationship: Option<Relationship>) -> String {
    relationship.map_or_else(|| "any relationship".to_owned(), |relationship| relationship.to_string())
}

#[component]
pub fn Expectation(ExpectationProps { guarded, verdicts }: &ExpectationProps) -> Html {
    let Guarded { query, schemas, join, onchange, has_guard } = guarded;
    let language = use_state_eq(|| Language::PySpark);
    let join = *join;
    let Some(own) = query.joins.get(join) else { return Html::default() };
    let expect = own.expect;
    let choose = onchange.reform(move |chosen: String| Expect {
        relationship: RELATIONSHIPS.into_iter().find(|&own| name(own) == chosen).flatten(),
        ..expect
    });
    let tick = onchange.reform(move |no_rows_lost| Expect { no_rows_lost, ..expect });
    let tick_right = onchange.reform(move |no_right_rows_lost| Expect { no_right_rows_lost, ..expect });
    let verdict = |Verdict { passes, message }: &Verdict| {
        let (class, word) = if *passes { ("passes", "Pass") } else { ("fails", "Fail") };
        html! { <p {class}><b>{ word }</b>{ " " }{ message }</p> }
    };
    let set_language = language.setter();
    html! {
        <>
            <div class="wishes">
                <span class="word">{ "I expect" }</span>
                <span class="choice">
                    <Select
                        label="Expected relationship"
                        value={name(expect.relationship)}
                        options={RELATIONSHIPS.map(name).to_vec()}
                        onchange={choose}
                    />
                </span>
                { no_overlaps(own, onchange) }
                { switch("No rows lost", expect.no_rows_lost, tick) }
                if expect.no_right_rows_lost {
                    { switch(&format!("None of {} lost", own.right.name()), true, tick_right) }
                }
            </div>
            <div class="verdicts" aria-live="polite">{ verdicts.iter().map(verdict).collect::<Html>() }</div>
            if let Some(code) = has_guard.then(|| guard(query, join, schemas, *language)).flatten() {
                <details class="guard">
                    <summary>{ "A guard for your pipeline, which fails with the offending keys" }</summary>
                    <div role="group" aria-label="Guard">
                        <div class="wishes">
                            { language_tabs(*language, &Callback::from(move |chosen| set_language.set(chosen))) }
                            <CopyButton label="Copy guard" text={Rc::<str>::from(code.as_str())} />
                        </div>
                        <pre class="printed" tabindex="0" role="group" aria-label="The guard's code">{ code }</pre>
                    </div>
                </details>
            }
        </>
    }
}

/// In a join in time, that is what a unique lookup means.
fn no_overlaps(join: &Join, onchange: &Callback<Expect>) -> Option<Html> {
    let time = join.time_used()?;
    let expect = join.expect;
    let relationship = if time.side() == Side::Left { ManyToOne } else { OneToMany };
    let tick = onchange.reform(move |on: bool| Expect { relationship: on.then_some(relationship), ..expect });
    let label = match time.rule {
        TimeRule::Within { .. } => "No overlaps",
        TimeRule::AsOf { .. } => "No ties",
    };
    Some(switch(label, expect.wants_unique(time.side().other()), tick))
}
