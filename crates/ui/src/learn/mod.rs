//! The lessons: their list, and the way through one.

mod exercise;
mod feedback;
mod picture;
mod progress;
mod prose;
mod step;

use std::rc::Rc;

use crate::client::parsed;
use crate::signal::use_signal;
use crate::widgets::Notice;
use joinlens_lesson::{Lesson, Listing};
use progress::{Record, StepRecord, stored_progress};
use prose::prose;
use serde::de::DeserializeOwned;
use step::StepView;
use wasm_bindgen_futures::JsFuture;
use yew::platform::spawn_local;
use yew::prelude::*;

use crate::services::Services;

const NOT_SAVED: &str =
    "Your progress is not being saved: this browser's storage is full, blocked, or from a newer JoinLens.";

/// A new step is announced, and starts at its top. The first takes no focus from a page that embeds it.
#[hook]
fn use_heading(step: usize) -> NodeRef {
    let heading = use_node_ref();
    let last = use_mut_ref(|| step);
    let target = heading.clone();
    use_effect_with(step, move |&step| {
        if last.replace(step) != step
            && let Some(heading) = target.cast::<web_sys::HtmlElement>()
        {
            let _ = heading.focus();
        }
    });
    heading
}

/// A lesson or their list, or what to show until there is some.
#[hook]
fn use_file<T: DeserializeOwned + 'static>(services: &Services, file: String) -> Result<Rc<T>, Html> {
    let loaded = use_state(|| None::<(String, Option<Rc<T>>)>);
    let attempt = use_state(|| 0);
    let fetcher = services.parts.clone();
    let show = loaded.setter();
    use_effect_with((file.clone(), *attempt), move |(file, _)| {
        let file = file.clone();
        spawn_local(async move {
            let text = JsFuture::from(fetcher.lesson(&file)).await.ok().and_then(|text| text.as_string());
            show.set(Some((file, text.and_then(|text| parsed(&text).ok()))));
        });
    });
    match loaded.as_ref().filter(|(own, _)| *own == file) {
        Some((_, Some(content))) => Ok(content.clone()),
        Some(_) => Err(html! {
            <Notice message="The lesson could not be loaded.">
                <button onclick={move |_| attempt.set(*attempt + 1)}>{ "Try again" }</button>
            </Notice>
        }),
        None => Err(html! { <p role="status">{ "Loading…" }</p> }),
    }
}

#[derive(Properties, PartialEq)]
pub struct LearnProps {
    /// Empty, `<lesson>` or `<lesson>/<step>`.
    pub route: String,
    pub services: Services,
}

#[component]
pub fn Learn(LearnProps { route, services }: &LearnProps) -> Html {
    let listings = match use_file::<Vec<Listing>>(services, String::new()) {
        Ok(listings) => listings,
        Err(meanwhile) => return meanwhile,
    };
    let (name, step) = route.trim_end_matches('/').split_once('/').unwrap_or((route.trim_end_matches('/'), "1"));
    let found = listings.iter().position(|listing| listing.name == name);
    if let Some((at, step)) =
        found.zip(step.parse::<usize>().ok()).filter(|&(at, step)| (1..=listings[at].steps).contains(&step))
    {
        return html! {
            <Course
                key={name}
                name={name.to_owned()}
                step={step - 1}
                next={listings.get(at + 1).cloned()}
                services={services.clone()}
            />
        };
    }
    let card = |listing: &Listing| {
        let progress = stored_progress(&*services.shell, &listing.name).unwrap_or_default();
        let open: Vec<usize> = (0..listing.steps).filter(|&step| !progress.step(step).solved).collect();
        let label = if open.len() == listing.steps {
            "Start"
        } else if open.is_empty() {
            "Go through it again"
        } else {
            "Continue"
        };
        let content = html! { <>{ label }<span class="unseen">{ format!(": {}", listing.title) }</span></> };
        let route = format!("learn/{}/{}", listing.name, open.first().unwrap_or(&0) + 1);
        html! {
            <li class="card">
                <h3>{ &listing.title }</h3>
                <div class="prose">{ prose(services, &listing.summary) }</div>
                <p class="line">
                    { services.link(route, "button primary", false, content) }
                    <span class="word">
                        { format!("{} of {} steps solved", listing.steps - open.len(), listing.steps) }
                    </span>
                </p>
            </li>
        }
    };
    html! {
        <div class="lessons">
            if !route.is_empty() {
                <Notice message={format!("There is no lesson step “{route}”. These are the lessons.")} />
            }
            <h2>
                { "Learn by doing" }
            </h2>
            <ul>{ listings.iter().map(card).collect::<Html>() }</ul>
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct CourseProps {
    name: String,
    /// Counted from 0.
    step: usize,
    next: Option<Listing>,
    services: Services,
}

#[component]
fn Course(CourseProps { name, step, next, services }: &CourseProps) -> Html {
    let heading = use_heading(*step);
    let loaded = use_file::<Lesson>(services, name.clone());
    let record = use_memo(name.clone(), |name| Record::new(services.shell.clone(), name));
    use_signal(services.shell.stored());
    let lesson = match loaded {
        Ok(lesson) => lesson,
        Err(meanwhile) => return meanwhile,
    };
    let count = lesson.steps.len();
    let at = (*step).min(count - 1);
    let shown = record.progress();
    let route = |step: usize| format!("learn/{name}/{}", step + 1);
    let dot = |(step, own): (usize, &joinlens_lesson::Step)| {
        let is_solved = shown.step(step).solved;
        let content = html! {
            <>
                { step + 1 }
                <span class="unseen">{ format!(". {}{}", own.title, if is_solved { ", solved" } else { "" }) }</span>
            </>
        };
        services.link(route(step), if is_solved { "button solved" } else { "button" }, step == at, content)
    };
    let (onward, label) = match next {
        _ if at + 1 < count => (route(at + 1), "Next step".to_owned()),
        Some(next) => (format!("learn/{}/1", next.name), format!("Next lesson: {}", next.title)),
        None => ("learn".to_owned(), "All lessons".to_owned()),
    };
    let onward_class = if shown.step(at).solved { "button primary end" } else { "button end" };
    // A key counts only within a list. With it, each step starts afresh.
    let step = html! {
        <StepView
            key={at}
            lesson={lesson.clone()}
            record={StepRecord { record: record.clone(), step: at }}
            progress={shown.step(at)}
            services={services.clone()}
        />
    };
    html! {
        <div class="lesson">
            <header>
                <div>
                    <p class="word">
                        { &lesson.title }
                        { " · " }
                        <span>{ format!("Step {} of {count}", at + 1) }</span>
                    </p>
                    <h2 tabindex="-1" ref={heading}>{ &lesson.steps[at].title }</h2>
                </div>
                <nav class="stations" aria-label="Steps of the lesson">
                    { lesson.steps.iter().enumerate().map(dot).collect::<Html>() }
                </nav>
            </header>
            if !record.is_saved.get() { <Notice message={NOT_SAVED} /> }
            { std::iter::once(step).collect::<Html>() }
            <nav class="line" aria-label="Back and forward">
                if at > 0 { { services.link(route(at - 1), "button", false, "Previous step".into()) } }
                if (0..count).all(|step| shown.step(step).solved) {
                    <p class="right" role="status">{ "You have solved every step of this lesson." }</p>
                }
                { services.link(onward, onward_class, false, label.into()) }
            </nav>
        </div>
    }
}
