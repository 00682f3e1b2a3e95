use web_sys::HtmlSelectElement;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct SelectProps {
    pub label: AttrValue,
    pub value: String,
    /// The value is offered too, if it is not among these.
    pub options: Vec<String>,
    pub onchange: Callback<String>,
    #[prop_or_default]
    pub disabled: bool,
    #[prop_or_default]
    pub tabindex: Option<AttrValue>,
}

#[component]
pub fn Select(props: &SelectProps) -> Html {
    let node = use_node_ref();
    // Once someone has chosen, the browser ignores the options' `selected` attribute.
    use_effect({
        let node = node.clone();
        let value = props.value.clone();
        move || {
            if let Some(select) = node.cast::<HtmlSelectElement>() {
                select.set_value(&value);
            }
        }
    });
    let extra = (!props.options.contains(&props.value)).then_some(&props.value);
    let option =
        |text: &String| html! { <option value={text.clone()} selected={*text == props.value}>{ text }</option> };
    html! {
        <select
            ref={node}
            aria-label={&props.label}
            disabled={props.disabled}
            tabindex={props.tabindex.clone()}
            onchange={props.onchange.reform(|event: Event| event.target_unchecked_into::<HtmlSelectElement>().value())}
        >
            { extra.into_iter().chain(&props.options).map(option).collect::<Html>() }
        </select>
    }
}
