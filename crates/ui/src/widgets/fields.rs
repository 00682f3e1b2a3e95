//! Labelled form controls.

use wasm_bindgen::JsCast;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::Select;

pub fn value_of(event: &Event) -> String {
    event.target_unchecked_into::<HtmlInputElement>().value()
}

/// What was typed into an input that the document's own undo covers, and which showed `before`.
///
/// The browser's undo reaches into such an input from any other field of the page. That is no edit, and is taken back.
pub fn typed_text(event: &InputEvent, before: &str) -> Option<String> {
    // Autofill sends a plain event, which has no type of input.
    if event.is_instance_of::<InputEvent>() && matches!(event.input_type().as_str(), "historyUndo" | "historyRedo") {
        event.target_unchecked_into::<HtmlInputElement>().set_value(before);
        return None;
    }
    Some(value_of(event))
}

pub fn switch(label: &str, checked: bool, onchange: Callback<bool>) -> Html {
    titled_switch(label, None, checked, onchange)
}

pub fn titled_switch(label: &str, title: Option<&'static str>, checked: bool, onchange: Callback<bool>) -> Html {
    let onchange = onchange.reform(|event: Event| event.target_unchecked_into::<HtmlInputElement>().checked());
    html! { <label class="switch" {title}><input type="checkbox" {checked} {onchange} />{ label }</label> }
}

/// Gives the position of the option that is chosen.
pub fn choice(label: String, value: String, options: Vec<String>, onchange: Callback<usize>) -> Html {
    let listed = options.clone();
    let onchange = move |text: String| {
        if let Some(at) = listed.iter().position(|own| *own == text) {
            onchange.emit(at);
        }
    };
    html! { <span class="choice"><Select {label} {value} {options} {onchange} /></span> }
}

#[derive(Properties, PartialEq)]
pub struct EntryProps {
    pub label: String,
    pub value: String,
    #[prop_or_default]
    pub placeholder: AttrValue,
    pub onchange: Callback<String>,
}

/// A text that counts once it is entered or left. A redraw meanwhile leaves what is being typed alone.
#[component]
pub fn Entry(EntryProps { label, value, placeholder, onchange }: &EntryProps) -> Html {
    let typed = use_state_eq(|| None::<String>);
    let shown = (*typed).clone().unwrap_or_else(|| value.clone());
    let oninput = typed.setter();
    let onchange = onchange.reform(move |event: Event| {
        typed.set(None);
        value_of(&event)
    });
    html! {
        <input
            aria-label={label.clone()}
            value={shown}
            {placeholder}
            spellcheck="false"
            autocomplete="off"
            autocapitalize="off"
            oninput={move |event: InputEvent| oninput.set(Some(value_of(&event)))}
            {onchange}
        />
    }
}
