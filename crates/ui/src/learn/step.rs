//! One step: its explanation and prediction beside the picture, and its exercise under them.

use std::rc::Rc;

use joinlens_lesson::{Lesson, Prose, Step, StepProgress};
use yew::prelude::*;

use super::exercise::ExerciseView;
use super::picture::{Picture, use_tables};
use super::prose::prose;
use crate::host::{Host, Services};

pub type Change = Box<dyn FnOnce(&mut StepProgress)>;

pub fn change(apply: impl FnOnce(&mut StepProgress) + 'static) -> Change {
    Box::new(apply)
}

#[derive(Properties, PartialEq)]
pub struct StepViewProps {
    pub lesson: Rc<Lesson>,
    pub at: usize,
    pub key_in_storage: String,
    pub progress: StepProgress,
    pub onprogress: Callback<Change>,
    pub services: Services,
}

#[component]
pub fn StepView(StepViewProps { lesson, at, key_in_storage, progress, onprogress, services }: &StepViewProps) -> Html {
    let (step, host) = (&lesson.steps[*at], &services.host);
    let tables = use_tables(host, key_in_storage, &step.chain);
    let sheets = tables.chain.sheets();
    html! {
        <>
            <div class="reading">
                <div class="told">
                    <div class="prose">{ prose(host, &step.explanation) }</div>
                    { prediction(host, step, progress.predicted, onprogress) }
                </div>
                <Picture {tables} shows_best={progress.solved || (*at == 0 && progress.predicted.is_some())} services={services.clone()} />
            </div>
            <ExerciseView lesson={lesson.clone()} at={*at} {sheets} progress={progress.clone()} onprogress={onprogress.clone()} services={services.clone()} />
        </>
    }
}

fn prediction(host: &Host, step: &Step, predicted: Option<usize>, onprogress: &Callback<Change>) -> Html {
    let option = |(at, option): (usize, &Prose)| {
        let class = predicted.and_then(|predicted| {
            if at == step.right_option { Some("right") } else { (at == predicted).then_some("wrong") }
        });
        html! {
            <button {class} aria-pressed={(predicted == Some(at)).to_string()} onclick={onprogress.reform(move |_| change(move |step| step.predicted = step.predicted.or(Some(at))))}>
                <span>{ prose(host, option) }</span>
            </button>
        }
    };
    html! {
        <section class="card predict prose" aria-label="Predict">
            <h3>{ "Predict" }</h3>
            { prose(host, &step.question) }
            <div class="line">{ step.options.iter().enumerate().map(option).collect::<Html>() }</div>
            <div class="prose" role="status">
                if let Some(predicted) = predicted {
                    if predicted == step.right_option {
                        <p class="right"><b>{ "Right." }</b></p>
                    } else {
                        <p><b>{ "Not quite. The answer: " }{ prose(host, &step.options[step.right_option]) }</b></p>
                    }
                    { prose(host, &step.answer) }
                }
            </div>
        </section>
    }
}
