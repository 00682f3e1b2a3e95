use yew::prelude::*;

use super::storage;
use crate::widgets::icon;

const KEY: &str = "joinlens.theme";
const THEMES: [(&str, &str); 3] = [
    ("system", "M2 3h12v8H2zM6 14h4M8 11v3"),
    ("light", "M8 5a3 3 0 0 0 0 6 3 3 0 0 0 0-6M8 1v1M8 14v1M1 8h1M14 8h1M3 3l1 1M12 12l1 1M3 13l1-1M12 4l1-1"),
    ("dark", "M6 2a6 6 0 1 0 8 8 6 6 0 0 1-8-8"),
];

#[component]
pub fn ThemeButton() -> Html {
    let chosen = use_state(|| {
        let stored = storage::read(KEY);
        THEMES.iter().position(|(name, _)| stored.as_deref() == Some(name)).unwrap_or(0)
    });
    let (name, path) = THEMES[*chosen];
    use_effect_with(name, |name| {
        let _ = gloo::utils::document_element().set_attribute("data-theme", name);
    });
    let onclick = move |_| {
        let next = (*chosen + 1) % THEMES.len();
        storage::write(KEY, THEMES[next].0);
        chosen.set(next);
    };
    let label = format!("Theme: {name}");
    html! { <button class="quiet" aria-label={label.clone()} title={label} {onclick}>{ icon(path) }</button> }
}
