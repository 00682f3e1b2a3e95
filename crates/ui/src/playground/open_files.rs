//! Puts dropped, picked or pasted tables into the scenario, one after another.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use joinlens_core::{Result, Side, same_name};
use joinlens_engine::page::{PictureRequest, Scene};
use joinlens_scenario::{Action, Block, Edit, Scenario, SheetEdit};
use web_sys::File;
use yew::platform::spawn_local;
use yew::prelude::*;

use super::shown::explain;
use crate::client::{Client, Progress};

#[derive(Clone)]
pub enum Incoming {
    File(File),
    /// Cells from a spreadsheet, with their header.
    Block(Block),
}

pub struct Opener {
    /// One file goes to the given side; two go left and right.
    pub open: Callback<(Side, Vec<Incoming>)>,
    pub progress: Option<Progress>,
    pub failure: Option<String>,
    pub dismiss: Callback<()>,
}

#[hook]
pub fn use_opener(client: &Rc<Client>, scenario: &Rc<Scenario>, dispatch: &Callback<Action>) -> Opener {
    let (progress, failure) = (use_state(|| None), use_state(|| None));
    let waiting = use_mut_ref(VecDeque::<(Side, Incoming)>::new);
    let latest = use_mut_ref(|| scenario.clone());
    latest.replace(scenario.clone());

    let open = use_callback((client.clone(), dispatch.clone()), {
        let (progress, failure) = (progress.setter(), failure.setter());
        move |(side, files): (Side, Vec<Incoming>), (client, dispatch)| {
            failure.set((files.len() > 2).then(|| "Open one file, or two for both sides at once.".to_owned()));
            let idle = waiting.borrow().is_empty();
            match files.len() {
                1 => waiting.borrow_mut().extend([side].into_iter().zip(files)),
                2 => waiting.borrow_mut().extend(Side::BOTH.into_iter().zip(files)),
                _ => return,
            }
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
                while let Some((side, table)) = next() {
                    let name =
                        if let Incoming::File(file) = &table { file.name() } else { "The pasted table".to_owned() };
                    match edits_for(&client, side, table, &latest, &report).await {
                        Ok(edits) => dispatch.emit(Action::Edit(edits)),
                        Err(error) if error.code == "CANCELLED" => waiting.borrow_mut().clear(),
                        Err(error) => failure.set(Some(format!("{name} was not opened. {}", explain(&error)))),
                    }
                    waiting.borrow_mut().pop_front();
                }
                progress.set(None);
            });
        }
    });
    Opener {
        open,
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
    let replace = match table {
        Incoming::File(file) => Edit::ReplaceTable(side, Rc::new(client.open(&file, progress).await?)),
        Incoming::Block(block) => Edit::Sheet(side, SheetEdit::PasteTable(block)),
    };
    let scene = Scene::of(&latest.borrow().edited(&replace)?);
    let exists =
        |pair: &[String; 2]| Side::BOTH.into_iter().all(|side| scene.sheets[side].column_named(&pair[side]).is_some());
    if !scene.join.on.is_empty() && scene.join.on.iter().all(exists) {
        return Ok(vec![replace]);
    }
    let request = PictureRequest { scene, source_offsets: [0, 0], result_offset: 0 };
    let suggestions = match client.picture(&request, progress).await {
        Err(error) if error.code == "CANCELLED" => return Err(error),
        picture => picture.map(|picture| picture.suggestions).unwrap_or_default(),
    };
    let shared = suggestions.into_iter().map(|key| key.columns).find(|[left, right]| same_name(left, right));
    Ok([replace].into_iter().chain(shared.map(|pair| Edit::SetKeys(vec![pair]))).collect())
}
