//! The full engine's JavaScript face. `www/js/host.ts` is its only caller.

use joinlens_core::{Code, Error, Result};
use joinlens_files::{CsvReader, Imported};
use joinlens_lesson::Attempt;
use js_sys::{BigInt64Array, BigUint64Array};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;

use crate::api::{Catalog, Report, Scalar};
use crate::code::Runner;
use crate::drawing::drawing;
use crate::findings::{self, Previewer};
use crate::lab;
use crate::page::{Page, PictureRequest};

/// A failure is thrown as a plain `{ code, message, line, column }`.
type JsResult<T> = std::result::Result<T, JsValue>;

#[wasm_bindgen]
#[derive(Default)]
pub struct Engine {
    catalog: Catalog,
    page: Page,
    runner: Runner,
    /// For the step of a chain that is on show, which leaves the last run of code as it is.
    stepper: Runner,
    previewer: Previewer,
    reader: Option<CsvReader>,
}

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts on the file that the next `load` or `openFile` takes. The options and the conversion are JSON.
    #[wasm_bindgen(js_name = startFile)]
    pub fn start_file(&mut self, bytes: f64, options: &str, conversion: &str) -> JsResult<()> {
        self.reader = None;
        let start = || CsvReader::new(bytes as u64, from_json(options)?, from_json(conversion)?);
        self.reader = Some(start().map_err(thrown)?);
        Ok(())
    }

    pub fn feed(&mut self, chunk: &[u8]) -> JsResult<()> {
        let mut reader = self.reader.take().ok_or_else(no_file).map_err(thrown)?;
        reader.push(chunk).map_err(thrown)?;
        self.reader = Some(reader);
        Ok(())
    }

    /// Answers a request of the JS API.
    pub fn call(&mut self, method: &str, request: JsValue) -> JsResult<JsValue> {
        let Self { catalog, reader, .. } = self;
        match method {
            "start" => Ok(JsValue::NULL),
            "load" => answer(request, |request| catalog.load(request, finish(reader)?)),
            "loadColumns" => answer(request, |request| catalog.load_columns(request)),
            "edit" => answer(request, |request| catalog.edit(&request)),
            "join" => answer(request, |spec| catalog.join(&spec).map(FlatReport::from)),
            "rows" => answer(request, |request| catalog.rows(&request)),
            "diagnose" => answer(request, |spec| catalog.diagnose(&spec)),
            "compareOrders" => answer(request, |spec| catalog.compare_orders(&spec)),
            "run" => answer(request, |request| catalog.run(&request)),
            _ => Err(thrown(no_method(method))),
        }
    }

    /// Answers the page, in JSON: it has that code for its stored formats anyway.
    pub fn ask(&mut self, method: &str, request: &str) -> JsResult<String> {
        let Self { page, runner, stepper, previewer, reader, .. } = self;
        let answer = match method {
            "openFile" => reply(request, |request| Ok(page.open_file(request, finish(reader)?))),
            "picture" => reply(request, |request: PictureRequest| match &request.scene.stage {
                Some(stage) if stepper.has(&stage.run) => stepper.picture(stage, &request),
                Some(stage) => runner.picture(stage, &request),
                None => page.picture(&request),
            }),
            "export" => reply(request, |request| page.export(&request)),
            "run" => reply(request, |request| runner.run(page, request)),
            "stages" => reply(request, |run: String| runner.stages(&run)),
            "stageScene" => reply(request, |stage| runner.scene(stage)),
            "lab" => reply(request, |chain| lab::report(page, &chain)),
            "chainStep" => reply(request, |chain| stepper.last_join(page, &chain)),
            "chainFromCode" => reply(request, |(chain, code, language): (_, String, _)| {
                lab::chain_from_code(page, &chain, &code, language)
            }),
            "attempt" => reply(request, |attempt: Attempt| {
                let [visible, further] = attempt.exercise.data.each_ref().map(|sheets| Page::default().tables(sheets));
                joinlens_lesson::check::check(&attempt, &[visible?, further?])
            }),
            "drawing" => reply(request, |scene| drawing(page, scene)),
            "check" => reply(request, |(scene, check)| findings::check(page, &scene, check)),
            "verdicts" => reply(request, |scene| findings::verdicts(page, &scene)),
            "preview" => reply(request, |scene| previewer.preview(page, &scene)),
            _ => Err(no_method(method)),
        };
        answer.map_err(thrown)
    }
}

/// A report with its keys in two lists, which reach the caller's thread much sooner than a hundred objects do.
#[derive(Serialize)]
struct FlatReport {
    totals: Report,
    /// A `BigInt64Array` if all fit one.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    values: JsValue,
    /// Left, right and result rows, for each key.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    counts: BigUint64Array,
}

impl From<Report> for FlatReport {
    fn from(mut totals: Report) -> Self {
        let (mut values, mut counts) = (Vec::new(), Vec::new());
        for key in std::mem::take(&mut totals.keys) {
            values.extend(key.key);
            counts.extend([key.left, key.right, key.rows]);
        }
        let bigint = |value: &Scalar| if let Scalar::BigInt(number) = value { Some(*number) } else { None };
        let bigints: Option<Vec<i64>> = values.iter().map(bigint).collect();
        let values = bigints.map_or_else(|| to_js(&values), |bigints| BigInt64Array::from(&bigints[..]).into());
        Self { totals, values, counts: counts[..].into() }
    }
}

fn finish(reader: &mut Option<CsvReader>) -> Result<Imported> {
    reader.take().ok_or_else(no_file)?.finish()
}

fn from_json<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json).map_err(|error| Error::new(Code::InvalidArgument, error.to_string()))
}

fn reply<Q: DeserializeOwned, A: Serialize>(request: &str, serve: impl FnOnce(Q) -> Result<A>) -> Result<String> {
    Ok(serde_json::to_string(&serve(from_json(request)?)?).expect("answers are plain data"))
}

fn answer<Q: DeserializeOwned, A: Serialize>(
    request: JsValue,
    serve: impl FnOnce(Q) -> Result<A>,
) -> JsResult<JsValue> {
    let request = serde_wasm_bindgen::from_value(request)
        .map_err(|error| thrown(Error::new(Code::InvalidArgument, error.to_string().trim_start_matches("Error: "))))?;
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
    Error::new(Code::InvalidArgument, "This request needs a file.")
}

fn no_method(method: &str) -> Error {
    Error::new(Code::InvalidArgument, format!("The engine has no method `{method}`."))
}
