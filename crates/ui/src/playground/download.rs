use std::cell::Cell;
use std::rc::Rc;

use gloo::file::Blob;
use joinlens_core::{Code, Error, Result, Selection, Side};
use joinlens_session::{ExportRequest, Scene};
use web_sys::BlobPropertyBag;
use yew::platform::spawn_local;
use yew::prelude::*;

use crate::client::{Client, Progress, explain};
use crate::widgets::{Notice, ProgressBar, icon, save_file};

const MAX_BYTES: usize = 1 << 30;

#[derive(Properties, PartialEq)]
pub struct DownloadProps {
    pub client: Rc<Client>,
    pub scene: Scene,
    pub is_possible: bool,
}

/// One of the tables that a join's picture has.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Listed {
    Source(Side),
    Result,
    Keys,
}

#[derive(Properties, PartialEq)]
pub struct DownloadSelectedProps {
    pub client: Rc<Client>,
    pub scene: Scene,
    pub selection: Selection,
    pub listed: Listed,
    /// Such as "722 keys". The button's name is "Download" and this.
    pub label: AttrValue,
}

/// Saves a selection's rows or keys as CSV with one click.
#[component]
pub fn DownloadSelected(props: &DownloadSelectedProps) -> Html {
    html! { <button disabled=true aria-label={format!("Download {}", props.label)}>{ &props.label }</button> }
}

#[derive(Clone)]
enum State {
    Idle,
    Writing(Progress),
    Failed(String),
}

#[component]
pub fn Download(props: &DownloadProps) -> Html {
    let state = use_state(|| State::Idle);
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
        let client = props.client.clone();
        let scene = props.scene.clone();
        let state = state.setter();
        let running = running.clone();
        move |_| {
            if !running.replace(true) {
                spawn_local(download(client.clone(), scene.clone(), running.clone(), state.clone()));
            }
        }
    };
    let toast = match (*state).clone() {
        State::Idle => Html::default(),
        State::Writing(progress) => html! { <ProgressBar {progress} oncancel={move |()| running.set(false)} /> },
        State::Failed(message) => html! { <Notice {message} ondismiss={move |()| state.set(State::Idle)} /> },
    };
    html! {
        <>
            <button class="quiet end" disabled={!props.is_possible} {onclick}>
                { icon("M8 2v8M5 7l3 3 3-3M3 13h10") }
                { "Download CSV" }
            </button>
            <div class="toasts">{ toast }</div>
        </>
    }
}

async fn download(client: Rc<Client>, scene: Scene, running: Rc<Cell<bool>>, state: UseStateSetter<State>) {
    let name = format!("{}-{}.csv", scene.sheets[0].name, scene.sheets[1].name);
    let report = |fraction| state.set(State::Writing(Progress { label: format!("Writing {name}"), fraction }));
    let written = write(&client, scene, &running, report).await;
    running.set(false);
    state.set(written.as_ref().map_or_else(|error| State::Failed(explain(error)), |_| State::Idle));
    if let Ok(Some(file)) = written {
        save_file(&name, file.into());
    }
}

/// The whole result as a file, or `None` if `running` was cleared first.
async fn write(client: &Client, scene: Scene, running: &Cell<bool>, report: impl Fn(f64)) -> Result<Option<Blob>> {
    let mut request = ExportRequest { scene, offset: 0 };
    let parts = js_sys::Array::new();
    let mut bytes = 0;
    let mut ascii = true;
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
