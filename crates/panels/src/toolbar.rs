//! The controls over any piece of code.

use std::rc::Rc;

use joinlens_scenario::Language;
use joinlens_ui::widgets::{copy, icon};
use yew::prelude::*;

pub fn language_tabs(chosen: Language, onchange: &Callback<Language>) -> Html {
    let tab = |language: Language| {
        html! {
            <button class="quiet" aria-pressed={(language == chosen).to_string()} onclick={onchange.reform(move |_| language)}>
                { ["PySpark", "Scala", "SQL"][language as usize] }
            </button>
        }
    };
    html! { <div class="languages" role="group" aria-label="Language">{ Language::ALL.into_iter().map(tab).collect::<Html>() }</div> }
}

#[derive(Properties, PartialEq)]
pub struct CopyButtonProps {
    pub label: AttrValue,
    pub text: Rc<str>,
}

#[component]
pub fn CopyButton(CopyButtonProps { label, text }: &CopyButtonProps) -> Html {
    let copied = use_state(|| None::<(Rc<str>, &str)>);
    let onclick = {
        let (text, copied) = (text.clone(), copied.setter());
        move |_| {
            let (text, copied) = (text.clone(), copied.clone());
            copy(&text.clone(), move |words| copied.set(Some((text, words))));
        }
    };
    html! {
        <>
            <p class="end word" aria-live="polite">{ copied.as_ref().filter(|(own, _)| own == text).map(|(_, words)| *words) }</p>
            <button class="quiet" aria-label={label} {onclick}>{ icon("M6 6h7v8H6zM3 10V2h7") }{ "Copy" }</button>
        </>
    }
}
