//! Hands each request to the session.

use joinlens_core::{Code, Error, Result};
use joinlens_files::{CsvReader, Imported};
use joinlens_lesson::{Attempt, Feedback};
use joinlens_session::Session;
use serde::de::DeserializeOwned;

use crate::protocol::{AnyRequest, Request};

#[derive(Default)]
pub struct Engine {
    pub(crate) session: Session,
    /// The file that is being fed, for the next request that takes one.
    reader: Option<CsvReader>,
}

impl Engine {
    /// The options and the conversion are JSON.
    pub fn start_file(&mut self, bytes: u64, options: &str, conversion: &str) -> Result<()> {
        self.reader = None;
        self.reader = Some(CsvReader::new(bytes, from_json(options)?, from_json(conversion)?)?);
        Ok(())
    }

    pub fn feed(&mut self, chunk: &[u8]) -> Result<()> {
        let mut reader = self.reader.take().ok_or_else(no_file)?;
        reader.push(chunk)?;
        self.reader = Some(reader);
        Ok(())
    }

    pub(crate) fn finish_file(&mut self) -> Result<Imported> {
        self.reader.take().ok_or_else(no_file)?.finish()
    }

    /// Answers the page, in JSON: it has that code for its stored formats anyway.
    pub fn ask(&mut self, request: &str) -> Result<String> {
        let session = &mut self.session;
        match from_json(request)? {
            AnyRequest::OpenFile(request) => {
                let file = self.finish_file()?;
                reply(*request, |request| Ok(self.session.open_file(request, file)))
            }
            AnyRequest::ClosedFiles(request) => {
                reply(*request, |files| Ok(files.0.into_iter().filter(|id| !session.has_file(id)).collect()))
            }
            AnyRequest::PictureRequest(request) => reply(*request, |request| session.picture(&request)),
            AnyRequest::ExportRequest(request) => reply(*request, |request| session.export(&request)),
            AnyRequest::Draw(request) => reply(*request, |draw| session.drawing(&draw.0)),
            AnyRequest::Check(request) => reply(*request, |check| session.check(&check.scene, check.number)),
            AnyRequest::Judge(request) => reply(*request, |judge| session.verdicts(&judge.0)),
            AnyRequest::TryFix(request) => reply(*request, |fix| session.preview(&fix.0)),
            AnyRequest::RunRequest(request) => reply(*request, |run| session.run(&run.0)),
            AnyRequest::CountStages(request) => reply(*request, |run| session.stages(&run.0)),
            AnyRequest::JoinRef(request) => reply(*request, |join| session.join_scene(join)),
            AnyRequest::AuditRequest(request) => reply(*request, |request| session.audit(&request)),
            AnyRequest::CompareOrders(request) => reply(*request, |orders| session.lab(&orders.0)),
            AnyRequest::Raise(request) => reply(*request, |request| {
                let raised = session.raise(&request.program, request.switches, request.only_joins);
                raised.map(|raised| (raised.query, raised.switches))
            }),
            AnyRequest::Connect(request) => reply(*request, |request| session.connect(&request)),
            AnyRequest::ReadFilter(request) => {
                reply(*request, |filter| Session::read_filter(&filter.text, &filter.input, &filter.schema))
            }
            AnyRequest::Attempt(request) => reply(*request, |attempt| check_attempt(&attempt)),
        }
    }
}

/// Only the response that a request names fits here.
fn reply<R: Request>(request: R, serve: impl FnOnce(R) -> Result<R::Response>) -> Result<String> {
    Ok(serde_json::to_string(&serve(request)?).expect("answers are plain data"))
}

fn check_attempt(attempt: &Attempt) -> Result<Feedback> {
    let [visible, further] = attempt.exercise.data.each_ref().map(|sheets| Session::default().tables(sheets));
    joinlens_lesson::check::check(attempt, &[visible?, further?])
}

fn from_json<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json).map_err(|error| Error::new(Code::InvalidArgument, error.to_string()))
}

fn no_file() -> Error {
    Error::new(Code::InvalidArgument, "This request needs a file.")
}
