//! The controls over any piece of code.

use std::rc::Rc;

use joinlens_query::Language;
use yew::prelude::*;

use super::{copy, icon};

pub fn language_tabs(chosen: Language, onchange: &Callback<Language>) -> Html {
    let tab = |language: Language| {
        html! {
            <button
                class="quiet"
                aria-pressed={(language == chosen).to_string()}
                onclick={onchange.reform(move |_| language)}
            >
                { language.title() }
            </button>
        }
    };
    html! {
        <div class="languages" role="group" aria-label="Language">
            { Language::ALL.into_iter().map(tab).collect::<Html>() }
        </div>
    }
}

#[derive(Properties, PartialEq)]
pub struct CopyButtonProps {
    pub label: AttrValue,
    pub text: Rc<str>,
    /// Gives what is copied, if that is more than the text on show.
    #[prop_or_default]
    pub expanded: Option<Callback<(), String>>,
}

#[component]
pub fn CopyButton(CopyButtonProps { label, text, expanded }: &CopyButtonProps) -> Html {
    let copied = use_state(|| None::<(Rc<str>, &str)>);
    let onclick = {
        let text = text.clone();
        let expanded = expanded.clone();
        let copied = copied.setter();
        move |_| {
            let content = expanded.as_ref().map_or_else(|| text.to_string(), |expanded| expanded.emit(()));
            let text = text.clone();
            let copied = copied.clone();
            copy(&content, move |words| copied.set(Some((text, words))));
        }
    };
    html! {
        <>
            <p class="end word" aria-live="polite">
                { copied.as_ref().filter(|(own, _)| own == text).map(|(_, words)| *words) }
            </p>
            <button class="quiet" aria-label={label} {onclick}>{ icon("M6 6h7v8H6zM3 10V2h7") }{ "Copy" }</button>
        </>
    }
}
