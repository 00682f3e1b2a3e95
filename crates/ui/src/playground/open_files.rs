//! Puts dropped, picked or pasted tables into the scenario, one after another.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use joinlens_core::{Code, Result, Side, same_name};
use joinlens_engine::page::{PictureRequest, Scene};
use joinlens_files::ImportOptions;
use joinlens_scenario::{Action, Edit, History, Scenario, Source};
use web_sys::{Blob, File, FileList};
use yew::platform::spawn_local;
use yew::prelude::*;

use super::shown::explain;
use crate::client::{Client, Progress};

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
    /// One file goes to the given side; two go left and right.
    pub open: Callback<(Side, Vec<Incoming>)>,
    /// For files that land beside the tables.
    pub ondrop: Callback<DragEvent>,
    pub progress: Option<Progress>,
    pub failure: Option<String>,
    pub dismiss: Callback<()>,
}

#[hook]
pub fn use_opener(client: &Rc<Client>, history: &History, dispatch: &Callback<Action>) -> Opener {
    let (progress, failure) = (use_state(|| None), use_state(|| None));
    let waiting = use_mut_ref(VecDeque::<((Side, Incoming), Rc<str>)>::new);
    let latest = use_mut_ref(|| history.scenario().clone());
    latest.replace(history.scenario().clone());

    let open = use_callback((client.clone(), dispatch.clone(), history.document().clone()), {
        let (progress, failure) = (progress.setter(), failure.setter());
        move |(side, files): (Side, Vec<Incoming>), (client, dispatch, document)| {
            failure.set((files.len() > 2).then(|| "Open one file, or two for both sides at once.".to_owned()));
            let idle = waiting.borrow().is_empty();
            let sides = match files.len() {
                1 => [side; 2],
                2 => Side::BOTH,
                _ => return,
            };
            waiting.borrow_mut().extend(sides.into_iter().zip(files).map(|file| (file, document.clone())));
            if !idle {
                return;
            }
            let (client, dispatch, waiting, latest) =
                (client.clone(), dispatch.clone(), waiting.clone(), latest.clone());
            let (progress, failure) = (progress.clone(), failure.clone());
            spawn_local(async move {
                let report = progress.clone();
                let report = Callback::from(move |now| report.set(Some(now)));
                let next = || waiting.borrow().front().cloned();
                while let Some(((side, table), document)) = next() {
                    let name = match &table {
                        Incoming::File(file) => file.name(),
                        Incoming::Text(..) => "The pasted table".to_owned(),
                        Incoming::Again(again) => again.0.name.clone(),
                    };
                    match edits_for(&client, side, table, &latest, &report).await {
                        Ok(edits) => dispatch.emit(Action::FileRead { document, edits }),
                        Err(error) if error.code == Code::Cancelled => waiting.borrow_mut().clear(),
                        Err(error) => failure.set(Some(format!("{name} was not opened. {}", explain(&error)))),
                    }
                    waiting.borrow_mut().pop_front();
                }
                progress.set(None);
            });
        }
    });
    let (both, refuse) = (open.clone(), failure.setter());
    let ondrop = move |event: DragEvent| {
        let list = event.data_transfer().and_then(|data| data.files()).filter(|_| !event.default_prevented());
        let files = files_of(list, Incoming::File);
        match files.len() {
            0 => {}
            1 => refuse.set(Some("Drop a file on the table that it replaces, or two files anywhere.".to_owned())),
            _ => both.emit((Side::Left, files)),
        }
    };
    Opener {
        open,
        ondrop: ondrop.into(),
        progress: (*progress).clone(),
        failure: (*failure).clone(),
        dismiss: Callback::from(move |()| failure.set(None)),
    }
}

/// Replaces the table and, if the keys no longer exist, takes the likeliest column that both tables have.
async fn edits_for(
    client: &Client,
    side: Side,
    table: Incoming,
    latest: &RefCell<Rc<Scenario>>,
    progress: &Callback<Progress>,
) -> Result<Vec<Edit>> {
    let (name, blob, options) = match &table {
        Incoming::File(file) => (file.name(), Blob::clone(file), ImportOptions::default()),
        Incoming::Text(name, text) => {
            (format!("{name}.csv"), gloo::file::Blob::new(text.as_str()).into(), ImportOptions::default())
        }
        Incoming::Again(again) => {
            (again.0.name.clone(), client.blob(&again.0.id, &again.0.name).await?, again.1.clone())
        }
    };
    let sheet = Rc::new(client.open(name, &blob, &options, progress).await?);
    let replace =
        if let Incoming::Again(_) = table { Edit::Reread(side, sheet) } else { Edit::ReplaceTable(side, sheet) };
    let scene = Scene::of(&latest.borrow().edited(&replace)?);
    let exists =
        |pair: &[String; 2]| Side::BOTH.into_iter().all(|side| scene.sheets[side].column_named(&pair[side]).is_some());
    if !scene.join.on.is_empty() && scene.join.on.iter().all(exists) {
        return Ok(vec![replace]);
    }
    let request = PictureRequest { scene, source_offsets: [0, 0], result_offset: 0 };
    let suggestions = match client.picture(&request, progress).await {
        Err(error) if error.code == Code::Cancelled => return Err(error),
        picture => picture.map(|picture| picture.suggestions).unwrap_or_default(),
    };
    let shared = suggestions.into_iter().map(|key| key.columns).find(|[left, right]| same_name(left, right));
    Ok([replace].into_iter().chain(shared.map(|pair| Edit::SetKeys(vec![pair]))).collect())
}
