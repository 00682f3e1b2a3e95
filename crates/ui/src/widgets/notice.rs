use yew::prelude::*;

use super::{CLOSE_ICON, icon};
use crate::client::Progress;

#[derive(Properties, PartialEq)]
pub struct NoticeProps {
    pub message: AttrValue,
    /// Buttons that put it right.
    #[prop_or_default]
    pub children: Html,
    #[prop_or_default]
    pub ondismiss: Option<Callback<()>>,
}

#[component]
pub fn Notice(props: &NoticeProps) -> Html {
    html! {
        <div class="notice" role="alert">
            <p>{ &props.message }</p>
            { props.children.clone() }
            if let Some(ondismiss) = &props.ondismiss {
                <button class="quiet" aria-label="Dismiss" onclick={ondismiss.reform(|_| ())}>
                    { icon(CLOSE_ICON) }
                </button>
            }
        </div>
    }
}

#[derive(Properties, PartialEq)]
pub struct ProgressBarProps {
    pub progress: Progress,
    pub oncancel: Callback<()>,
}

#[component]
pub fn ProgressBar(ProgressBarProps { progress, oncancel }: &ProgressBarProps) -> Html {
    // Past the last byte, the work that remains has no known length.
    let percent = (progress.fraction < 1.0).then(|| ((progress.fraction * 100.0) as u32).to_string());
    html! {
        <div class="task">
            <p role="status">{ &progress.label }</p>
            <progress aria-label={progress.label.clone()} max="100" value={percent} />
            <button onclick={oncancel.reform(|_| ())}>{ "Cancel" }</button>
        </div>
    }
}
