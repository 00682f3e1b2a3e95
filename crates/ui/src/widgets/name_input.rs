use web_sys::HtmlInputElement;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct NameInputProps {
    pub label: AttrValue,
    pub name: String,
    pub onrename: Callback<String>,
    #[prop_or_default]
    pub tabindex: Option<AttrValue>,
    pub readonly: bool,
}

/// Edits a name in place. While it has the focus it shows what was typed, even a name that was refused;
/// leaving such a name brings back the one from before the typing.
#[component]
pub fn NameInput(props: &NameInputProps) -> Html {
    let typed = use_state_eq(|| None::<String>);
    use_effect_with(props.name.clone(), {
        let typed = typed.setter();
        move |_| typed.set(None)
    });
    let oninput = {
        let (typed, onrename) = (typed.setter(), props.onrename.clone());
        move |event: InputEvent| {
            let text = event.target_unchecked_into::<HtmlInputElement>().value();
            typed.set(Some(text.clone()));
            onrename.emit(text);
        }
    };
    let before = use_mut_ref(|| props.name.clone());
    let onfocus = {
        let (before, name) = (before.clone(), props.name.clone());
        move |_| drop(before.replace(name.clone()))
    };
    let shown = (*typed).clone().unwrap_or_else(|| props.name.clone());
    let (refused, onrename) = (shown != props.name, props.onrename.clone());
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
