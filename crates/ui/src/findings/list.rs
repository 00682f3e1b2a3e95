//! Each finding with its evidence and its fixes.

use std::rc::Rc;

use joinlens_core::Side;
use joinlens_diagnose::{Evidence, Finding, Fix};
use joinlens_query::JoinEdit;
use yew::prelude::*;

use super::study::Study;
use crate::widgets::cell_text;
use crate::words::{counted, number};

#[derive(Properties)]
pub struct FindingListProps {
    pub study: Rc<Study>,
    pub onfix: Callback<Vec<JoinEdit>>,
}

/// Typing leaves the list alone until the next study comes.
impl PartialEq for FindingListProps {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.study, &other.study) && self.onfix == other.onfix
    }
}

#[component]
pub fn FindingList(FindingListProps { study, onfix }: &FindingListProps) -> Html {
    html! { <ul>{ study.findings.iter().flatten().map(|finding| item(study, finding, onfix)).collect::<Html>() }</ul> }
}

fn item(study: &Study, finding: &Finding, onfix: &Callback<Vec<JoinEdit>>) -> Html {
    let severity = finding.severity.name();
    let table = |side: Side| evidence(&study.scene.sheets[side].name, side, &finding.evidence[side]);
    html! {
        <li key={finding.kind.title()} class={classes!("finding", severity)}>
            <details>
                <summary>
                    <span class="severity">{ severity }</span>
                    { " " }
                    <b>{ finding.kind.title() }</b>
                    { " " }
                    <span class="said">{ &finding.message }</span>
                </summary>
                <div class="evidence">{ table(Side::Left) }{ table(Side::Right) }</div>
            </details>
            <div class="fixes">
                { finding.fixes.iter().map(|fix| fix_button(study, fix, onfix)).collect::<Html>() }
                if let Some(caution) = &finding.caution { <p>{ caution }</p> }
            </div>
        </li>
    }
}

fn fix_button(study: &Study, fix: &Fix, onfix: &Callback<Vec<JoinEdit>>) -> Html {
    let before = study.preview(&[]).and_then(|before| before.as_ref().ok());
    let mut warning = None;
    let outcome = match study.preview(&fix.edits) {
        None => "counting…".to_owned(),
        Some(Err(error)) => format!("would fail with {}", error.code),
        Some(Ok(after)) => {
            let more = after.multiplied.saturating_sub(before.map_or(0, |before| before.multiplied));
            warning = (more > 0)
                .then(|| format!(" Makes new duplicates: {} would be multiplied.", counted(more, "more row")));
            let lost = after.unmatched.saturating_sub(before.map_or(u64::MAX, |before| before.unmatched));
            if lost > 0 {
                *warning.get_or_insert_default() += &format!(" {} would find no match.", counted(lost, "more row"));
            }
            let found = before.map_or(0, |before| before.unmatched.saturating_sub(after.unmatched));
            format!(
                "→ {}{}",
                counted(after.rows, "row"),
                if found > 0 { format!(", {} more matched", number(found)) } else { String::new() }
            )
        }
    };
    let edits = fix.edits.clone();
    html! {
        <button class="fix" onclick={onfix.reform(move |_| edits.clone())}>
            { &fix.label }
            { " " }
            <b>{ outcome }</b>
            if let Some(warning) = warning { <em>{ warning }</em> }
        </button>
    }
}

fn evidence(name: &str, side: Side, Evidence { columns, rows }: &Evidence) -> Html {
    let class = |at: usize| columns[at].1.then_some("marked");
    let row = |cells: &Vec<Option<String>>| {
        let cell = |(at, text): (usize, &Option<String>)| {
            html! { <td class={class(at)}>{ cell_text(text.as_deref()) }</td> }
        };
        let cells = cells.iter().enumerate().map(cell);
        html! { <tr>{ cells.collect::<Html>() }</tr> }
    };
    let headings =
        columns.iter().enumerate().map(|(at, (name, _))| html! { <th scope="col" class={class(at)}>{ name }</th> });
    html! {
        if !rows.is_empty() {
            <div tabindex="0" role="group" aria-label={format!("Some {side} rows")}>
                <table>
                    <caption>{ format!("The first of these rows in {name}") }</caption>
                    <thead><tr>{ headings.collect::<Html>() }</tr></thead>
                    <tbody>{ rows.iter().map(row).collect::<Html>() }</tbody>
                </table>
            </div>
        }
    }
}
