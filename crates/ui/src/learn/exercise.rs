//! A step's exercise: the editor, the check of each run, and the hints.

use std::rc::Rc;

use joinlens_core::Result;
use joinlens_session::picture::RunRequest;
use joinlens_lesson::{Attempt, Feedback, Lesson, Row, Step, StepProgress};
use joinlens_document::{Language, Sheet};
use crate::playground::explain;
use crate::widgets::{cell_text, icon};
use yew::platform::spawn_local;
use yew::prelude::*;

use super::prose::prose;
use super::step::{Change, change};
use crate::code::{Editor, output, use_runner};
use crate::host::{Host, Services, use_language};
use crate::widgets::toolbar::language_tabs;

#[derive(Properties, PartialEq)]
pub struct ExerciseViewProps {
    pub lesson: Rc<Lesson>,
    pub at: usize,
    /// The live tables, which the learner may have edited. The check uses the lesson's own.
    pub sheets: Vec<Rc<Sheet>>,
    pub progress: StepProgress,
    pub onprogress: Callback<Change>,
    pub services: Services,
}

#[component]
pub fn ExerciseView(
    ExerciseViewProps { lesson, at, sheets, progress, onprogress, services }: &ExerciseViewProps,
) -> Html {
    let (step, Services { client, host }) = (&lesson.steps[*at], services);
    let (language, choose) = use_language(host);
    let language = language.unwrap_or(Language::PySpark);
    let text = progress.drafts[language as usize].as_ref().unwrap_or(&step.starters[language as usize]).clone();
    let runner = use_runner(
        client,
        RunRequest { id: String::new(), sheets: sheets.clone(), chain: None, code: text.clone(), language },
    );
    let (checked, reveals, replaced) = (
        use_state(|| None::<(String, Result<Feedback>)>),
        use_state(|| 0),
        use_state_eq(|| None::<(Language, Rc<str>)>),
    );
    let ran =
        runner.run.as_ref().filter(|run| run.report.is_ok() && run.error().is_none()).map(|run| run.request.clone());
    use_effect_with(ran.clone(), {
        let (client, exercise, checked, onprogress) =
            (client.clone(), step.exercise.clone(), checked.setter(), onprogress.clone());
        move |ran| {
            let Some(ran) = ran.clone() else { return };
            spawn_local(async move {
                let attempt = Attempt { exercise, code: ran.code.clone(), language: ran.language };
                let feedback: Result<Feedback> =
                    client.call_with_files("attempt", &attempt, &[], &Callback::noop()).await;
                if feedback.as_ref().is_ok_and(|feedback| feedback.passes) {
                    onprogress.emit(change(|step| step.solved = true));
                }
                checked.set(Some((ran.id.clone(), feedback)));
            });
        }
    });
    let feedback =
        checked.as_ref().filter(|(id, _)| ran.as_ref().is_some_and(|ran| ran.id == *id)).map(|(_, feedback)| feedback);

    let draft =
        onprogress.reform(move |text: Option<Rc<str>>| change(move |step| step.drafts[language as usize] = text));
    // What Reset or the solution replaced can be brought back until the next keystroke.
    let replace = |with: Option<Rc<str>>, kept: Option<Rc<str>>| {
        let replaced = replaced.setter();
        draft.reform(move |_: MouseEvent| {
            replaced.set(kept.clone().map(|kept| (language, kept)));
            with.clone()
        })
    };
    let own = progress.drafts[language as usize].clone();
    let earlier = replaced.as_ref().filter(|(own, _)| *own == language).map(|(_, code)| code.clone());
    let forget = replaced.setter();
    let onchange = draft.reform(move |text: String| {
        forget.set(None);
        Some(text.into())
    });
    let error = runner.run.as_ref().filter(|run| run.request.code == text).and_then(|run| run.error()).cloned();
    let (solution, hints) = (&step.solutions[language as usize], step.hints.len());
    let reveal = Callback::from({
        let reveals = reveals.clone();
        move |_| reveals.set(*reveals + 1)
    });
    html! {
        <section class="code card exercise" aria-label="Exercise">
            <div class="prose task-text"><h3>{ "Exercise" }if progress.solved { <span class="right">{ " · solved" }</span> }</h3>{ prose(host, &step.task) }</div>
            <header>
                { language_tabs(language, &choose) }
                <button class="quiet end" onclick={replace(None, earlier.clone().or(own.clone()))}>{ "Reset" }</button>
                if runner.is_busy { <button onclick={runner.stop.reform(|_| ())}>{ "Stop" }</button> }
                <button class="primary" title="Ctrl+Enter or ⌘+Enter" onclick={runner.start.reform(|_| ())}>{ icon("M5 3l8 5-8 5z") }{ "Run" }</button>
            </header>
            <div class="workbench">
                <div class="program">
                    <Editor {text} {language} {error} {onchange} onrun={runner.start.clone()} reveals={*reveals} sheets={sheets.clone()} host={host.clone()} />
                    <div class="hints prose">
                        <div class="prose" aria-live="polite">
                            { step.hints.iter().take(progress.hints).map(|hint| html! { <div class="hint prose">{ prose(host, hint) }</div> }).collect::<Html>() }
                            if progress.hints > hints { <pre aria-label="The solution" role="group">{ &**solution }</pre> }
                        </div>
                        <div class="line">
                            <button onclick={if progress.hints > hints { replace(Some(solution.clone()), earlier.clone().or(own.filter(|own| own != solution))) } else { onprogress.reform(|_| change(|step| step.hints += 1)) }}>
                                { ["Show a hint", "Show the solution", "Use the solution"][usize::from(progress.hints >= hints) + usize::from(progress.hints > hints)] }
                            </button>
                            if earlier.is_some() { <button onclick={replace(earlier, None)}>{ "Bring my code back" }</button> }
                        </div>
                    </div>
                </div>
                <div class="outcome">
                    <div role="status" data-testid="feedback">{ feedback.map(|feedback| verdict(host, step, feedback)) }</div>
                    { output(&runner, reveal) }
                </div>
            </div>
        </section>
    }
}

fn verdict(host: &Host, step: &Step, feedback: &Result<Feedback>) -> Html {
    let feedback = match feedback {
        Ok(feedback) => feedback,
        Err(error) => {
            return html! { <p class="notice">{ format!("Your answer could not be checked. {}", explain(error)) }</p> };
        }
    };
    let table = |title: &str, rows: &[Row]| {
        let row = |row: &Row| html! { <tr>{ row.iter().map(|cell| html! { <td>{ cell_text(cell.as_deref()) }</td> }).collect::<Html>() }</tr> };
        html! {
            if !rows.is_empty() {
                <table>
                    <caption>{ title }{ if feedback.is_further { ", on the further tables" } else { "" } }</caption>
                    <thead><tr>{ feedback.columns.iter().map(|name| html! { <th>{ name }</th> }).collect::<Html>() }</tr></thead>
                    <tbody>{ rows.iter().map(row).collect::<Html>() }</tbody>
                </table>
            }
        }
    };
    html! {
        <div class={classes!("feedback", "prose", feedback.passes.then_some("passes"))}>
            <p>if !feedback.passes { <b>{ "Not yet. " }</b> }{ &feedback.message }</p>
            { feedback.mistake.and_then(|mistake| step.corrections.get(mistake)).map(|correction| prose(host, correction)) }
            if !feedback.columns.is_empty() { <div class="evidence">{ table("Missing", &feedback.missing) }{ table("Extra", &feedback.extra) }</div> }
        </div>
    }
}
