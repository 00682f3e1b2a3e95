use yew::prelude::*;

use super::storage;
use crate::widgets::icon;

const KEY: &str = "joinlens.theme";

#[derive(Clone, Copy, PartialEq)]
pub enum Theme {
    System,
    Light,
    Dark,
}

impl Theme {
    fn name(self) -> &'static str {
        match self {
            Self::System => "system",
            Self::Light => "light",
            Self::Dark => "dark",
        }
    }

    fn icon_path(self) -> &'static str {
        match self {
            Self::System => "M2 3h12v8H2zM6 14h4M8 11v3",
            Self::Light => {
                "M8 5a3 3 0 0 0 0 6 3 3 0 0 0 0-6M8 1v1M8 14v1M1 8h1M14 8h1M3 3l1 1M12 12l1 1M3 13l1-1M12 4l1-1"
            }
            Self::Dark => "M6 2a6 6 0 1 0 8 8 6 6 0 0 1-8-8",
        }
    }

    fn next(self) -> Self {
        match self {
            Self::System => Self::Light,
            Self::Light => Self::Dark,
            Self::Dark => Self::System,
        }
    }
}

pub fn theme_button(theme: Theme, onclick: Option<Callback<MouseEvent>>) -> Html {
    let label = format!("Theme: {}", theme.name());
    html! {
        <button class="quiet" aria-label={label.clone()} title={label} {onclick}>{ icon(theme.icon_path()) }</button>
    }
}

#[component]
pub fn ThemeButton() -> Html {
    let chosen = use_state(|| {
        let stored = storage::read(KEY);
        [Theme::Light, Theme::Dark]
            .into_iter()
            .find(|theme| stored.as_deref() == Some(theme.name()))
            .unwrap_or(Theme::System)
    });
    let theme = *chosen;
    use_effect_with(theme, |theme| {
        let _ = gloo::utils::document_element().set_attribute("data-theme", theme.name());
    });
    let onclick = move |_| {
        storage::write(KEY, theme.next().name());
        chosen.set(theme.next());
    };
    theme_button(theme, Some(onclick.into()))
}
