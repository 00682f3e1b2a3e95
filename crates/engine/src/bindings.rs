//! The full engine's JavaScript face. `www/js/host.ts` is its only caller.

use joinlens_core::{Error, Result};
use joinlens_files::CsvReader;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;

use crate::api::Catalog;
use crate::code::Runner;
use crate::page::{Page, PictureRequest};

type JsResult<T> = std::result::Result<T, JsValue>;

#[wasm_bindgen]
#[derive(Default)]
pub struct Engine {
    catalog: Catalog,
    page: Page,
    runner: Runner,
    reader: Option<CsvReader>,
}

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts on the file that the next `load` or `openFile` takes.
    #[wasm_bindgen(js_name = startFile)]
    pub fn start_file(&mut self, bytes: f64, delimiter: Option<char>) -> JsResult<()> {
        self.reader = Some(CsvReader::new(bytes as u64, delimiter).map_err(thrown)?);
        Ok(())
    }

    pub fn feed(&mut self, chunk: &[u8]) -> JsResult<()> {
        let mut reader = self.reader.take().ok_or_else(no_file).map_err(thrown)?;
        reader.push(chunk).map_err(thrown)?;
        self.reader = Some(reader);
        Ok(())
    }

    /// Answers one request, or throws a plain `{ code, message, line, column }`.
    pub fn call(&mut self, method: &str, request: JsValue) -> JsResult<JsValue> {
        let Self { catalog, page, runner, reader } = self;
        let mut file = || reader.take().ok_or_else(no_file)?.finish();
        match method {
            "start" => Ok(JsValue::NULL),
            "load" => answer(request, |request| catalog.load(request, file()?.texts)),
            "loadColumns" => answer(request, |request| catalog.load_columns(request)),
            "edit" => answer(request, |request| catalog.edit(&request)),
            "join" => answer(request, |spec| catalog.join(&spec)),
            "rows" => answer(request, |request| catalog.rows(&request)),
            "run" => answer(request, |request| catalog.run(&request)),
            "openFile" => answer(request, |request| Ok(page.open_file(request, file()?))),
            "picture" => answer(request, |request: PictureRequest| match &request.scene.stage {
                Some(stage) => runner.picture(stage, &request),
                None => page.picture(&request),
            }),
            "runInPage" => answer(request, |request| runner.run(page, request)),
            "stages" => answer(request, |run: String| runner.stages(&run)),
            "stageScene" => answer(request, |stage| runner.scene(stage)),
            "export" => answer(request, |request| page.export(&request)),
            _ => Err(thrown(Error::new("INVALID_ARGUMENT", format!("The engine has no method `{method}`.")))),
        }
    }
}

fn answer<Q: DeserializeOwned, A: Serialize>(
    request: JsValue,
    serve: impl FnOnce(Q) -> Result<A>,
) -> JsResult<JsValue> {
    let request = serde_wasm_bindgen::from_value(request)
        .map_err(|error| thrown(Error::new("INVALID_ARGUMENT", error.to_string().trim_start_matches("Error: "))))?;
    Ok(to_js(&serve(request).map_err(thrown)?))
}

fn to_js(value: &impl Serialize) -> JsValue {
    let serializer = Serializer::new().serialize_missing_as_null(true).serialize_large_number_types_as_bigints(true);
    value.serialize(&serializer).expect("answers are plain data")
}

fn thrown(error: Error) -> JsValue {
    to_js(&error)
}

fn no_file() -> Error {
    Error::new("INVALID_ARGUMENT", "This request needs a file.")
}
