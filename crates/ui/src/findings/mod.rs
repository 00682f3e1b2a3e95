//! Why the join did what it did, and the fixes.

mod expectation;
mod study;

use std::rc::Rc;

use expectation::Expectation;
use joinlens_core::{Code, Side};
use joinlens_diagnose::{Evidence, Finding, Fix, Kind, Severity};
use joinlens_session::picture::Scene;
use joinlens_document::{JoinStep, Scenario};
use crate::client::Client;
use crate::playground::explain;
use crate::site::PanelEdit;
use crate::widgets::cell_text;
use crate::words::{counted, number};
use study::{Study, use_study};
use web_sys::HtmlElement;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct FindingsProps {
    pub scenario: Rc<Scenario>,
    pub onedit: Callback<PanelEdit>,
    pub client: Rc<Client>,
}

#[component]
pub fn Findings(FindingsProps { scenario, onedit, client }: &FindingsProps) -> Html {
    let (scene, attempt, heading) = (Scene::of(scenario), use_state(|| 0), use_node_ref());
    let study = use_study(client, &scene, *attempt);
    let is_current = study.as_ref().is_some_and(|study| study.scene == scene);
    let onjoin = onedit.reform(|join| PanelEdit::Join(Box::new(join)));
    // The pressed button is about to go. A fix for an earlier join would undo the changes since.
    let onfix = Callback::from({
        let (heading, onjoin) = (heading.clone(), onjoin.clone());
        move |join| {
            if let Some(heading) = heading.cast::<HtmlElement>().filter(|_| is_current) {
                let _ = heading.focus();
                onjoin.emit(join);
            }
        }
    });
    // Typed tables are answered too quickly to say so.
    let is_looking = study.is_none() || (!is_current && scene.sheets.iter().any(|sheet| sheet.file.is_some()));
    let findings = study.as_ref().filter(|_| !is_looking).map(|study| &study.findings);
    let status = match findings {
        _ if is_looking => "Looking…".to_owned(),
        None => String::new(),
        Some(Err(error)) => explain(error),
        Some(Ok(findings)) => match findings.iter().filter(|finding| finding.severity != Severity::Fact).count() {
            0 => "Nothing looks wrong with this join.".to_owned(),
            count => format!("{}, by the rows affected. Select one to see its rows.", counted(count as u64, "finding")),
        },
    };
    let can_retry = matches!(findings, Some(Err(error)) if error.code == Code::Cancelled || matches!(error.code, Code::EngineCrashed | Code::EngineUnavailable));
    html! {
        <section class="findings card" aria-label="Findings" aria-busy={(!is_current).to_string()}>
            <header>
                <h2 tabindex="-1" ref={heading}>{ "Findings" }</h2>
                <p aria-live="polite">{ status }</p>
                if can_retry { <button onclick={move |_| attempt.set(*attempt + 1)}>{ "Look again" }</button> }
            </header>
            if let (Some(study), Some(Ok(findings))) = (&study, findings) {
                <ul>{ findings.iter().map(|finding| item(study, finding, &onfix)).collect::<Html>() }</ul>
            }
            <Expectation scenario={scenario.clone()} verdicts={study.iter().filter(|_| is_current).flat_map(|study| study.verdicts.clone()).collect::<Vec<_>>()} onchange={onjoin} />
        </section>
    }
}

fn title(kind: Kind) -> &'static str {
    match kind {
        Kind::ExactDuplicates => "Exact copies",
        Kind::ConflictingDuplicates => "Conflicting records",
        Kind::HistoryRows => "Versions of a record",
        Kind::MissingKeyColumn => "The key lacks a column",
        Kind::ManyToMany => "Many-to-many",
        Kind::CrossProduct => "Cross product",
        Kind::HotKey => "Hot key",
        Kind::ChangedTotal => "Changed total",
        Kind::NullKeys => "NULL keys",
        Kind::NearMiss => "Near misses",
        Kind::KeyTypeMismatch => "Mixed key types",
        Kind::AmbiguousColumn => "A name on both sides",
    }
}

fn item(study: &Study, finding: &Finding, onfix: &Callback<JoinStep>) -> Html {
    let severity = ["problem", "warning", "fact"][finding.severity as usize];
    let table = |side: Side| evidence(&study.scene.sheets[side].name, side, &finding.evidence[side]);
    html! {
        <li key={title(finding.kind)} class={classes!("finding", severity)}>
            <details>
                <summary>
                    <span class="severity">{ severity }</span>{ " " }<b>{ title(finding.kind) }</b>{ " " }<span class="said">{ &finding.message }</span>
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

fn fix_button(study: &Study, fix: &Fix, onfix: &Callback<JoinStep>) -> Html {
    let (before, after) =
        (study.preview(&study.scene.join).and_then(|before| before.as_ref().ok()), study.preview(&fix.step));
    let mut warning = None;
    let outcome = match after {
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
    let step = fix.step.clone();
    html! {
        <button class="fix" onclick={onfix.reform(move |_| step.clone())}>
            { &fix.label }{ " " }<b>{ outcome }</b>
            if let Some(warning) = warning { <em>{ warning }</em> }
        </button>
    }
}

fn evidence(name: &str, side: Side, Evidence { columns, rows }: &Evidence) -> Html {
    let class = |at: usize| columns[at].1.then_some("marked");
    let row = |cells: &Vec<Option<String>>| {
        html! { <tr>{ cells.iter().enumerate().map(|(at, cell)| html! { <td class={class(at)}>{ cell_text(cell.as_deref()) }</td> }).collect::<Html>() }</tr> }
    };
    html! {
        if !rows.is_empty() {
            <div tabindex="0" role="group" aria-label={format!("Some {side} rows")}>
                <table>
                    <caption>{ format!("The first of these rows in {name}") }</caption>
                    <thead><tr>{ columns.iter().enumerate().map(|(at, (name, _))| html! { <th scope="col" class={class(at)}>{ name }</th> }).collect::<Html>() }</tr></thead>
                    <tbody>{ rows.iter().map(row).collect::<Html>() }</tbody>
                </table>
            </div>
        }
    }
}
