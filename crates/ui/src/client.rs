//! Sends each request to where its tables live: typed ones to the light engine in this thread, files to the full one.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use gloo::timers::future::TimeoutFuture;
use joinlens_core::{Code, Error, Result};
use joinlens_engine::page::{
    ExportBatch, ExportRequest, FILE_NOT_OPEN, OPEN_FILES, OpenFile, Page, Picture, PictureRequest,
};
use joinlens_files::ImportOptions;
use joinlens_scenario::Sheet;
use js_sys::{JSON, Promise};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;
use yew::Callback;

/// Work that takes longer is shown, so that it can be cancelled.
const SLOW_MILLIS: u32 = 700;

#[wasm_bindgen]
extern "C" {
    /// See `www/js/connection.ts`.
    pub type Connection;
    #[wasm_bindgen(method)]
    fn ask(
        this: &Connection,
        method: &str,
        request: &str,
        file: Option<&Blob>,
        options: &str,
        progress: &Closure<dyn Fn(f64)>,
    ) -> Promise;
    #[wasm_bindgen(method)]
    fn stop(this: &Connection);

    /// See `www/js/ui.d.ts`.
    pub type FileStore;
    #[wasm_bindgen(method)]
    fn hold(this: &FileStore, id: &str, blob: &Blob);
    #[wasm_bindgen(method)]
    fn save(this: &FileStore, id: &str) -> Promise;
    #[wasm_bindgen(method)]
    fn load(this: &FileStore, id: &str) -> Promise;
    #[wasm_bindgen(method, js_name = keepOnly)]
    fn keep_only(this: &FileStore, ids: Vec<String>) -> Promise;
}

/// Long work under way.
#[derive(Debug, Clone, PartialEq)]
pub struct Progress {
    pub label: String,
    pub fraction: f64,
}

pub struct Client {
    light: RefCell<Page>,
    connection: Connection,
    /// The files that have been opened. The worker's copy is only a cache.
    store: FileStore,
}

impl PartialEq for Client {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Client {
    pub fn new(connection: Connection, store: FileStore) -> Self {
        Self { light: RefCell::default(), connection, store }
    }

    /// For a scene that the light engine can answer.
    pub fn picture_now(&self, request: &PictureRequest) -> Result<Picture> {
        self.light.borrow_mut().picture(request)
    }

    pub async fn picture(&self, request: &PictureRequest, progress: &Callback<Progress>) -> Result<Picture> {
        if !request.scene.needs_full_engine() {
            return self.picture_now(request);
        }
        self.call_with_files("picture", request, &request.scene.sheets, progress).await
    }

    pub async fn export(&self, request: &ExportRequest) -> Result<ExportBatch> {
        if !request.scene.needs_full_engine() {
            // The page draws and takes input between batches. A timer of 0 would not pause: see timers.ts.
            TimeoutFuture::new(1).await;
            return self.light.borrow_mut().export(request);
        }
        self.call_with_files("export", request, &request.scene.sheets, &Callback::noop()).await
    }

    pub async fn open(
        &self,
        name: String,
        blob: &Blob,
        options: &ImportOptions,
        progress: &Callback<Progress>,
    ) -> Result<Sheet> {
        let request = OpenFile { id: unique_id(), name };
        let sheet = self.read(&request, blob, options, progress).await?;
        self.store.hold(&request.id, blob);
        Ok(sheet)
    }

    /// Ends the worker. The next request starts another, which reads its files again.
    pub fn cancel(&self) {
        self.connection.stop();
    }

    /// Keeps an opened file for the next visit. Returns false if the browser refused.
    pub async fn persist(&self, id: &str) -> bool {
        JsFuture::from(self.store.save(id)).await.is_ok()
    }

    /// Deletes the kept files that no saved work needs. A failure only leaves them there.
    pub async fn keep_only(&self, ids: Vec<String>) {
        let _ = JsFuture::from(self.store.keep_only(ids)).await;
    }

    /// Asks the full engine, which is first given the files of these sheets if it lacks them.
    pub async fn call_with_files<A: DeserializeOwned>(
        &self,
        method: &str,
        request: &impl Serialize,
        sheets: &[Rc<Sheet>],
        progress: &Callback<Progress>,
    ) -> Result<A> {
        parsed(&self.ask_with_files(method, &json(request), sheets, progress).await?)
    }

    pub async fn ask_with_files(
        &self,
        method: &str,
        request: &str,
        sheets: &[Rc<Sheet>],
        progress: &Callback<Progress>,
    ) -> Result<String> {
        for _ in 0..=2 * OPEN_FILES {
            let report = progress.clone();
            let slow = Timeout::new(SLOW_MILLIS, move || {
                report.emit(Progress { label: "Counting".to_owned(), fraction: 1.0 })
            });
            let answer = self.ask(method, request, None, "", Callback::noop()).await;
            drop(slow);
            let wanted = answer.as_ref().err().filter(|error| error.code == FILE_NOT_OPEN);
            let mut files = sheets.iter().filter_map(|sheet| sheet.file.as_ref());
            let Some(file) = wanted.and_then(|error| files.find(|file| file.id == error.message)) else {
                return answer;
            };
            let request = OpenFile { id: file.id.clone(), name: file.name.clone() };
            self.read(&request, &self.blob(&file.id, &file.name).await?, &file.options, progress).await?;
        }
        Err(Error::new(Code::LimitExceeded, format!("At most {OPEN_FILES} large files are open at a time.")))
    }

    pub async fn blob(&self, id: &str, name: &str) -> Result<Blob> {
        let blob = JsFuture::from(self.store.load(id)).await.ok().and_then(|blob| blob.dyn_into().ok());
        blob.ok_or_else(|| Error::new(Code::FileMissing, format!("This browser no longer has {name}. Open it again.")))
    }

    async fn read(
        &self,
        open: &OpenFile,
        blob: &Blob,
        options: &ImportOptions,
        progress: &Callback<Progress>,
    ) -> Result<Sheet> {
        let label = format!("Reading {}", open.name);
        let report = progress.reform(move |fraction| Progress { label: label.clone(), fraction });
        report.emit(0.0);
        parsed(&self.ask("openFile", &json(open), Some(blob), &json(options), report).await?)
    }

    async fn ask(
        &self,
        method: &str,
        request: &str,
        file: Option<&Blob>,
        options: &str,
        progress: Callback<f64>,
    ) -> Result<String> {
        let progress = Closure::new(move |fraction| progress.emit(fraction));
        match JsFuture::from(self.connection.ask(method, request, file, options, &progress)).await {
            Ok(answer) => Ok(answer.as_string().unwrap_or_default()),
            Err(failure) => Err(parsed(&JSON::stringify(&failure).map(String::from).unwrap_or_default())?),
        }
    }
}

pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("requests are plain data")
}

pub fn parsed<T: DeserializeOwned>(json: &str) -> Result<T> {
    let garbled = |error| {
        Error::new(Code::EngineUnavailable, format!("The engine is of another version; reload the page ({error})."))
    };
    serde_json::from_slice(json.as_bytes()).map_err(garbled)
}

/// The time in milliseconds, then a random number: ids sort by age.
pub fn unique_id() -> String {
    format!("{}-{}", js_sys::Date::now() as u64, (js_sys::Math::random() * 1e9) as u32)
}
