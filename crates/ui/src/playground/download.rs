use std::cell::Cell;
use std::rc::Rc;

use gloo::file::{Blob, ObjectUrl};
use gloo::timers::callback::Timeout;
use joinlens_core::{Code, Error, Result};
use joinlens_engine::page::{ExportRequest, Scene};
use wasm_bindgen::JsCast;
use web_sys::{BlobPropertyBag, Element, HtmlAnchorElement};
use yew::platform::spawn_local;
use yew::prelude::*;

use super::shown::explain;
use crate::client::{Client, Progress};
use crate::widgets::{Notice, ProgressBar, icon};

const MAX_BYTES: usize = 1 << 30;

#[derive(Properties, PartialEq)]
pub struct DownloadProps {
    pub client: Rc<Client>,
    pub scene: Option<Scene>,
}

#[derive(Clone)]
enum State {
    Idle,
    Writing(Progress),
    Failed(String),
}

#[component]
pub fn Download(props: &DownloadProps) -> Html {
    let (state, button) = (use_state(|| State::Idle), use_node_ref());
    let running = use_memo((), |()| Cell::new(false));
    // A failure was about the result that was on show then.
    use_effect_with(props.scene.clone(), {
        let state = state.clone();
        move |_| {
            if matches!(*state, State::Failed(_)) {
                state.set(State::Idle);
            }
        }
    });
    let onclick = {
        let (client, scene) = (props.client.clone(), props.scene.clone());
        let (state, button, running) = (state.clone(), button.clone(), running.clone());
        move |_| {
            let Some(scene) = scene.clone().filter(|_| !matches!(*state, State::Writing(_))) else { return };
            let (client, state, button, running) = (client.clone(), state.setter(), button.clone(), running.clone());
            running.set(true);
            spawn_local(async move {
                let name = format!("{}-{}.csv", scene.sheets[0].name, scene.sheets[1].name);
                let report =
                    |fraction| state.set(State::Writing(Progress { label: format!("Writing {name}"), fraction }));
                let written = write(&client, scene, &running, report).await;
                state.set(written.as_ref().map_or_else(|error| State::Failed(explain(error)), |_| State::Idle));
                if let (Ok(Some(blob)), Some(button)) = (written, button.cast::<Element>()) {
                    save(&button, blob, &name);
                }
            });
        }
    };
    html! {
        <>
            <button class="quiet end" ref={button} disabled={props.scene.is_none()} {onclick}>
                { icon("M8 2v8M5 7l3 3 3-3M3 13h10") }{ "Download CSV" }
            </button>
            <div class="toasts">
                { match (*state).clone() {
                    State::Idle => Html::default(),
                    State::Writing(progress) => html! { <ProgressBar {progress} oncancel={move |()| running.set(false)} /> },
                    State::Failed(message) => html! { <Notice {message} ondismiss={move |()| state.set(State::Idle)} /> },
                } }
            </div>
        </>
    }
}

/// The whole result as a file, or `None` if `running` was cleared first.
async fn write(client: &Client, scene: Scene, running: &Cell<bool>, report: impl Fn(f64)) -> Result<Option<Blob>> {
    let (mut request, parts) = (ExportRequest { scene, offset: 0 }, js_sys::Array::new());
    let (mut bytes, mut ascii) = (0, true);
    report(0.0);
    loop {
        let batch = client.export(&request).await?;
        bytes += batch.text.len();
        ascii &= batch.text.is_ascii();
        if bytes > MAX_BYTES {
            return Err(Error::new(Code::LimitExceeded, "The result is too large to download: the limit is 1 GiB."));
        }
        if !running.get() {
            return Ok(None);
        }
        parts.push(Blob::new(batch.text.as_str()).as_ref());
        if batch.next_offset >= batch.row_count {
            break;
        }
        request.offset = batch.next_offset;
        report(batch.next_offset as f64 / batch.row_count as f64);
    }
    if !ascii {
        // Excel reads UTF-8 only after a byte order mark.
        parts.unshift(Blob::new("\u{feff}".as_bytes()).as_ref());
    }
    let options = BlobPropertyBag::new();
    options.set_type("text/csv");
    let file = web_sys::Blob::new_with_blob_sequence_and_options(&parts, &options);
    file.map(|file| Some(file.into()))
        .map_err(|_| Error::new(Code::LimitExceeded, "The browser has no room for the file."))
}

fn save(near: &Element, blob: Blob, name: &str) {
    let Some(link) = near.owner_document().and_then(|document| document.create_element("a").ok()) else { return };
    let (link, url) = (link.unchecked_into::<HtmlAnchorElement>(), ObjectUrl::from(blob));
    link.set_href(&url);
    link.set_download(name);
    link.click();
    // The browser reads the address some time after the click.
    Timeout::new(60_000, move || drop(url)).forget();
}
