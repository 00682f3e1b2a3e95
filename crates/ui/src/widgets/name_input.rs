use yew::prelude::*;

use super::fields::typed_text;

#[derive(Properties, PartialEq)]
pub struct NameInputProps {
    pub label: AttrValue,
    pub name: String,
    /// Returns the name as it is afterwards.
    pub onrename: Callback<String, String>,
    #[prop_or_default]
    pub tabindex: Option<AttrValue>,
    pub readonly: bool,
}

/// Edits a name in place. While it has the focus it shows what was typed, even a name that was refused;
/// leaving such a name brings back the one from before the typing.
#[component]
pub fn NameInput(props: &NameInputProps) -> Html {
    // With the name that it led to. Once that has changed, as by an undo, the text is out of date.
    let typed = use_state_eq(|| None::<(String, String)>);
    let current = typed.as_ref().filter(|(_, name)| *name == props.name);
    let shown = current.map_or(&props.name, |(text, _)| text).clone();
    let oninput = {
        let typed = typed.setter();
        let onrename = props.onrename.clone();
        let shown = shown.clone();
        move |event: InputEvent| {
            let Some(text) = typed_text(&event, &shown) else { return };
            typed.set(Some((text.clone(), onrename.emit(text))));
        }
    };
    let before = use_mut_ref(|| props.name.clone());
    let onfocus = {
        let before = before.clone();
        let name = props.name.clone();
        move |_| drop(before.replace(name.clone()))
    };
    let refused = shown != props.name;
    let onrename = props.onrename.clone();
    let onblur = move |_| {
        typed.set(None);
        if refused {
            onrename.emit(before.borrow().clone());
        }
    };
    html! {
        <span class="name">
            <span aria-hidden="true">{ &shown }</span>
            <input
                aria-label={&props.label}
                aria-invalid={refused.then_some("true")}
                value={shown.clone()}
                tabindex={props.tabindex.clone()}
                readonly={props.readonly}
                data-live=""
                spellcheck="false"
                autocomplete="off"
                autocapitalize="off"
                {oninput}
                {onfocus}
                {onblur}
            />
        </span>
    }
}
