//! A step's live tables: two in the playground, and more in the lab's flows.

use std::rc::Rc;

use joinlens_core::Side;
use joinlens_document::{Chain, JoinStep, Scenario};
use crate::client::json;
use crate::playground::explain;
use crate::site::PanelEdit;
use crate::widgets::Notice;
use yew::prelude::*;

use crate::host::{Host, Services};
use crate::lab::{Edited, Editor, Rows, comparison, storage_key, use_chain, use_report, written_order};
use crate::view::Pair;

#[derive(Clone, PartialEq)]
pub struct Tables {
    pub chain: Rc<Chain>,
    original: Rc<Chain>,
    editor: Editor,
    problem: Option<String>,
}

/// A learner's edits are saved as a chain.
#[hook]
pub fn use_tables(host: &Host, name: &str, original: &Rc<Chain>) -> Tables {
    let Edited { chain, editor, problem, .. } = use_chain(host, storage_key(&format!("lesson.{name}")), original);
    Tables { chain, original: original.clone(), editor, problem: (*problem).clone() }
}

#[derive(Clone, Properties, PartialEq)]
pub struct PictureProps {
    pub tables: Tables,
    /// Not while that would give the exercise away.
    pub shows_best: bool,
    pub services: Services,
}

#[component]
pub fn Picture(props: &PictureProps) -> Html {
    let (Tables { chain, original, editor, problem }, host) = (&props.tables, &props.services.host);
    let join = use_state_eq(|| None::<JoinStep>);
    let pair = chain.pair(1).1;
    let scenario = Rc::new(Scenario::of(
        Side::BOTH.map(|side| pair.sheet(side).clone()),
        join.as_ref().unwrap_or(pair.join()).clone(),
    ));
    let onchange = {
        let (editor, join) = (editor.clone(), join.setter());
        Callback::from(move |scenario: Rc<Scenario>| {
            join.set(Some(scenario.join().clone()));
            editor.apply("rows", move |chain| {
                Side::BOTH
                    .into_iter()
                    .for_each(|side| chain.members[side as usize].sheet = scenario.sheet(side).clone());
                Ok(())
            });
        })
    };
    let restore = {
        let (original, join) = (original.clone(), join.setter());
        editor.on(move |chain, _| {
            join.set(None);
            *chain = Chain::clone(&original);
        })
    };
    let (to_playground, to_lab) = ((host.clone(), scenario.clone()), (host.clone(), chain.clone()));
    let to_playground = move |_| {
        to_playground.0.edit(&json(&PanelEdit::Open(to_playground.1.to_json())));
        to_playground.0.go("");
    };
    let to_lab = move |_| {
        to_lab.0.write(&storage_key("lesson"), &to_lab.1.to_json());
        to_lab.0.go("order/lesson");
    };
    html! {
        <section class="live" aria-label="The live tables">
            if chain.members.len() == 2 {
                <Pair {scenario} {onchange} host={host.clone()} />
            } else {
                <Flows ..props.clone() />
                <Rows chain={chain.clone()} editor={editor.clone()} services={props.services.clone()} />
            }
            if let Some(message) = problem.clone() { <Notice {message} /> }
            <div class="line">
                <button class="quiet leaves" onclick={to_playground}>{ "Open in the playground" }</button>
                <button class="quiet" onclick={to_lab}>{ "Open in the lab" }</button>
                if chain != original { <button class="end" onclick={restore}>{ "Restore the lesson's tables" }</button> }
            </div>
        </section>
    }
}

#[component]
fn Flows(PictureProps { tables, shows_best, services }: &PictureProps) -> Html {
    let reported = use_report(&services.client, &tables.chain, 0).0;
    html! {
        <div class="outlook">
            { match reported.as_ref().map(|reported| (&reported.chain, &reported.report)) {
                None => html! { <p role="status">{ "Counting…" }</p> },
                Some((_, Err(error))) => html! { <Notice message={explain(error)} /> },
                Some((chain, Ok(report))) if *shows_best => comparison(chain, report, None),
                Some((chain, Ok(report))) => written_order(chain, report),
            } }
        </div>
    }
}
