//! Puts dropped, picked or pasted tables into the document, one after another.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use joinlens_core::{Code, Result, Side, counted, same_name};
use joinlens_document::{Action, Document, Edit, Sheet, Source};
use joinlens_files::ImportOptions;
use joinlens_query::{ColumnRef, JoinEdit};
use joinlens_session::Scene;
use joinlens_session::picture::PictureRequest;
use web_sys::{Blob, File, FileList};
use yew::platform::spawn_local;
use yew::prelude::*;

use crate::client::{Client, Progress, explain};
use crate::store::Store;

#[derive(Clone)]
pub enum Incoming {
    File(File),
    /// The text of a table that was pasted, under the table's name.
    Text(String, String),
    /// The table's own file, with other options.
    Again(Box<(Source, ImportOptions)>),
}

pub fn files_of<T>(list: Option<FileList>, each: fn(File) -> T) -> Vec<T> {
    list.iter().flat_map(|list| (0..list.length()).filter_map(|at| list.get(at))).map(each).collect()
}

pub struct Opener {
    /// With the input that they landed on, if any.
    pub open: Callback<(Option<usize>, Vec<Incoming>)>,
    /// For files that land beside the tables.
    pub ondrop: Callback<DragEvent>,
    pub progress: Option<Progress>,
    /// What went wrong, or what the user should know of a file.
    pub message: Option<String>,
    pub dismiss: Callback<()>,
}

/// A table that waits to be read.
#[derive(Clone)]
struct Job {
    /// Of the document that it was given to.
    id: Rc<str>,
    input: usize,
    table: Incoming,
}

struct Reader {
    client: Rc<Client>,
    store: Store,
    waiting: RefCell<VecDeque<Job>>,
    progress: UseStateSetter<Option<Progress>>,
    message: UseStateSetter<Option<String>>,
}

#[hook]
pub fn use_opener(client: &Rc<Client>, store: &Store) -> Opener {
    let progress = use_state(|| None);
    let message = use_state_eq(|| None);
    let open = use_memo((client.clone(), store.clone()), |(client, store)| {
        let reader = Rc::new(Reader {
            client: client.clone(),
            store: store.clone(),
            waiting: RefCell::default(),
            progress: progress.setter(),
            message: message.setter(),
        });
        Callback::from(move |(input, tables)| reader.clone().take(input, tables))
    });
    let open = (*open).clone();
    let ondrop = open.reform(|event: DragEvent| {
        let list = event.data_transfer().and_then(|data| data.files()).filter(|_| !event.default_prevented());
        (None, files_of(list, Incoming::File))
    });
    Opener {
        open,
        ondrop,
        progress: (*progress).clone(),
        message: (*message).clone(),
        dismiss: Callback::from(move |()| message.set(None)),
    }
}

impl Incoming {
    fn name(&self) -> String {
        match self {
            Self::File(file) => file.name(),
            Self::Text(..) => "The pasted table".to_owned(),
            Self::Again(again) => again.0.name.clone(),
        }
    }

    /// The input that waits for this file, because a link left its rows out.
    fn awaited_by(&self, document: &Document) -> Option<usize> {
        let name = self.name();
        let stem = name.rsplit_once('.').map_or(&*name, |(stem, _)| stem).trim();
        let awaits = |sheet: &Sheet| sheet.left_out.is_some() && same_name(&sheet.name, stem);
        (0..document.query().input_count()).find(|&input| awaits(document.sheet(input)))
    }
}

/// Where each table goes: one to the input that it landed on, and two left and right, unless a link awaits them.
fn destinations(document: &Document, landed_on: Option<usize>, tables: &[Incoming]) -> Option<Vec<usize>> {
    let awaited: Vec<Option<usize>> = tables.iter().map(|table| table.awaited_by(document)).collect();
    match (landed_on, &awaited[..]) {
        (Some(input), [_]) => Some(vec![input]),
        _ if awaited.iter().all(Option::is_some) => awaited.into_iter().collect(),
        (_, [Some(1), None] | [None, Some(0)]) => Some(vec![1, 0]),
        (_, [_, _]) => Some(vec![0, 1]),
        _ => None,
    }
}

impl Reader {
    fn take(self: Rc<Self>, landed_on: Option<usize>, tables: Vec<Incoming>) {
        if tables.is_empty() {
            return;
        }
        let Some(inputs) = destinations(&self.store.document(), landed_on, &tables) else {
            let advice = match tables.len() {
                1 => "Drop a file on the table that it replaces, or two files anywhere.",
                _ => "Open one file, or two for both sides at once.",
            };
            return self.message.set(Some(advice.to_owned()));
        };
        self.message.set(None);
        let was_idle = self.waiting.borrow().is_empty();
        let jobs = inputs.into_iter().zip(tables).map(|(input, table)| Job { id: self.store.id(), input, table });
        self.waiting.borrow_mut().extend(jobs);
        if was_idle {
            spawn_local(self.work());
        }
    }

    async fn work(self: Rc<Self>) {
        let next = || self.waiting.borrow().front().cloned();
        while let Some(job) = next() {
            match self.edits_for(&job).await {
                Ok(edits) => self.store.dispatch(Action::Late { id: job.id, edits }),
                Err(error) if error.code == Code::Cancelled => self.waiting.borrow_mut().clear(),
                Err(error) => {
                    self.message.set(Some(format!("{} was not opened. {}", job.table.name(), explain(&error))))
                }
            }
            self.waiting.borrow_mut().pop_front();
        }
        self.progress.set(None);
    }

    fn report(&self) -> Callback<Progress> {
        let progress = self.progress.clone();
        Callback::from(move |now| progress.set(Some(now)))
    }

    async fn read(&self, name: String, blob: &Blob, options: &ImportOptions) -> Result<Sheet> {
        self.client.open(name, blob, options, &self.report()).await
    }

    async fn edits_for(&self, job: &Job) -> Result<Vec<Edit>> {
        let replace = match &job.table {
            Incoming::File(file) => Edit::ReplaceTable(job.input, self.read_file(file, job.input).await?.into()),
            Incoming::Text(name, text) => {
                let blob = gloo::file::Blob::new(text.as_str()).into();
                let sheet = self.read(format!("{name}.csv"), &blob, &ImportOptions::default()).await?;
                Edit::ReplaceTable(job.input, Sheet { modified: true, ..sheet }.into())
            }
            Incoming::Again(again) => {
                let (source, options) = &**again;
                let blob = self.client.blob(&source.id, &source.name).await?;
                Edit::Reread(job.input, self.read(source.name.clone(), &blob, options).await?.into())
            }
        };
        let replaced = self.store.document().edited(&replace)?;
        let new_keys = self.keys_for(&replaced, job.input.saturating_sub(1)).await?;
        Ok([replace].into_iter().chain(new_keys).collect())
    }

    /// A file that a link left out is read as its sender read it.
    async fn read_file(&self, file: &File, input: usize) -> Result<Sheet> {
        let document = self.store.document();
        let awaited = (input < document.query().input_count()).then(|| document.sheet(input));
        let Some((awaited, rows)) = awaited.and_then(|sheet| Some((sheet, sheet.left_out?))) else {
            return self.read(file.name(), file, &ImportOptions::default()).await;
        };
        let original = awaited.original.as_ref();
        let options = original.map(|original| original.options.clone()).unwrap_or_default();
        let has_edited_rows = original.is_some_and(|original| original.has_edited_rows);
        let sheet = match self.read(file.name(), file, &options).await {
            Ok(sheet) if awaited.is_filled_by(&sheet) => sheet,
            Err(error) if error.code == Code::Cancelled => return Err(error),
            _ => self.read(file.name(), file, &ImportOptions::default()).await?,
        };
        let difference = if has_edited_rows {
            Some(format!("The sender had edited rows of {}, which no file holds", awaited.name))
        } else if sheet.row_count() != rows {
            Some(format!(
                "{} has {}, and the sender's had {}",
                file.name(),
                counted(sheet.row_count(), "row"),
                counted(rows, "row")
            ))
        } else {
            None
        };
        if let Some(difference) = difference {
            self.message.set(Some(format!("{difference}, so your counts may differ from theirs.")));
        }
        Ok(sheet)
    }

    /// If the join's keys no longer exist, the likeliest column that both sides have.
    async fn keys_for(&self, document: &Document, join: usize) -> Result<Option<Edit>> {
        let Some(own) = document.query().joins.get(join) else { return Ok(None) };
        let scopes = [document.left_scope(join), document.right_scope(join)];
        let exists = |key: &joinlens_query::Key| {
            scopes[Side::Left].find(&key.left).is_some()
                && scopes[Side::Right].find(&ColumnRef::bare(&key.right)).is_some()
        };
        if !own.on.is_empty() && own.on.iter().all(exists) {
            return Ok(None);
        }
        let suggestions =
            match self.client.picture(&PictureRequest::of(Scene::of(document, join)), &self.report()).await {
                Err(error) if error.code == Code::Cancelled => return Err(error),
                picture => picture.map(|picture| picture.suggestions).unwrap_or_default(),
            };
        Ok(suggestions.into_iter().next().map(|key| Edit::Join(join, JoinEdit::SetKeys(key.on))))
    }
}
