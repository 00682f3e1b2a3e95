//! Answers the playground. Every request carries its whole scene, so all that is kept here is a cache.

mod build;
mod lab_wire;
pub(crate) mod picture;
mod run_wire;
mod wire;

use std::rc::Rc;

use build::{Builder, BuiltSheet};
use joinlens_core::{Code, Condition, Error, JoinType, KeySuggestion, Result, Side, Table, Value, suggest_keys};
use joinlens_files::{Imported, write_csv_row};
use joinlens_scenario::{FileRef, MAX_TABLES, Sheet};
pub use lab_wire::*;
pub use run_wire::*;
pub use wire::*;

use crate::joiner::{Joined, Joiner};

/// A chain's files, and one that is about to replace any.
pub const OPEN_FILES: usize = MAX_TABLES + 1;
/// Beyond this, the files that the last request did not use are closed when another is opened.
const IDLE_FILE_BYTES: usize = 64 << 20;
const SUGGESTIONS: usize = 3;
const MAX_EXPORT_CELLS: u64 = 50_000_000;
const EXPORT_BATCH_BYTES: usize = 256 << 10;

#[derive(Default)]
pub struct Page {
    /// Each file's id and text, the most recently used last.
    files: Vec<(String, Table)>,
    /// The files of the last request.
    wanted: Vec<String>,
    builder: Builder,
    pub(crate) joiner: Joiner,
    suggested: Option<([Table; 2], Vec<KeySuggestion>)>,
}

impl Page {
    /// Keeps a file's text under its id, and describes it as a sheet.
    pub fn open_file(&mut self, request: OpenFile, file: Imported) -> Sheet {
        let OpenFile { id, name } = request;
        let stem = name.rsplit_once('.').map_or(&*name, |(stem, _)| stem).trim();
        let table_name = if stem.is_empty() { "table" } else { stem }.to_owned();
        let sheet =
            Sheet::from_file(table_name, FileRef { id: id.clone(), name, options: file.report.options.clone() }, &file);
        if sheet.file.is_some() {
            let is_large =
                |table: &Table| table.columns().iter().map(|column| column.bytes()).sum::<usize>() > IDLE_FILE_BYTES;
            self.files.retain(|(known, table)| *known != id && (self.wanted.contains(known) || !is_large(table)));
            self.files.drain(..self.files.len().saturating_sub(OPEN_FILES - 1));
            self.files.push((id, file.texts));
        }
        sheet
    }

    pub fn picture(&mut self, request: &PictureRequest) -> Result<Picture> {
        let scene = &request.scene;
        let (files, built) = self.build(scene)?;
        let keyed_how = if scene.join.how == JoinType::Cross { JoinType::Inner } else { scene.join.how };
        let tables = built.each_ref().map(|built| &built.table);
        let keyed = Self::join(&mut self.joiner, scene, tables, keyed_how);
        let crossed =
            (scene.join.how == JoinType::Cross).then(|| Self::join(&mut self.joiner, scene, tables, JoinType::Cross));
        let joined = crossed.as_ref().unwrap_or(&keyed);
        Ok(Picture {
            sizes: picture::sizes(keyed.as_ref().ok(), joined.as_ref().ok()),
            sources: Side::BOTH.map(|side| Source {
                misfits: built[side].misfits.clone(),
                ..picture::source(request, side, files[side].as_ref(), |row| {
                    picture::part(joined.as_ref().ok(), side, row)
                })
            }),
            suggestions: self.suggestions(scene, &built),
            outcome: joined.as_ref().map(|joined| picture::outcome(request, joined)).map_err(Error::clone),
        })
    }

    pub fn export(&mut self, request: &ExportRequest) -> Result<ExportBatch> {
        let tables = self.scene_tables(&request.scene)?;
        let view = Self::join(&mut self.joiner, &request.scene, tables.each_ref(), request.scene.join.how)?.view;
        if view.rows().saturating_mul(view.columns().len() as u64) > MAX_EXPORT_CELLS {
            let message = "The result is too large to download: the limit is 50 million cells (rows × columns).";
            return Err(Error::new(Code::LimitExceeded, message));
        }
        let mut batch = ExportBatch { text: String::new(), next_offset: request.offset, row_count: view.rows() };
        if request.offset == 0 {
            write_csv_row(&mut batch.text, view.columns().iter().map(|column| Value::String(&column.name)));
        }
        for row in view.window(request.offset, 10_000) {
            write_csv_row(&mut batch.text, view.values(row));
            batch.next_offset += 1;
            if batch.text.len() > EXPORT_BATCH_BYTES {
                break;
            }
        }
        Ok(batch)
    }

    fn build(&mut self, scene: &Scene) -> Result<([Option<Table>; 2], [BuiltSheet; 2])> {
        self.want(&scene.sheets);
        let [left, right] = Side::BOTH.map(|side| scene.sheets[side].file.as_ref().map(|file| self.file(&file.id)));
        let files = [left.transpose()?, right.transpose()?];
        let built = self.builder.build(&Side::BOTH.map(|side| (&*scene.sheets[side], files[side].as_ref())))?;
        Ok((files, Side::BOTH.map(|side| built[side as usize].clone())))
    }

    pub(crate) fn scene_tables(&mut self, scene: &Scene) -> Result<[Table; 2]> {
        Ok(self.build(scene)?.1.map(|built| built.table))
    }

    /// The sheets that have their rows, as named tables.
    pub fn tables(&mut self, sheets: &[Rc<Sheet>]) -> Result<Vec<(String, Table)>> {
        self.want(sheets);
        let sheets = sheets.iter().filter(|sheet| sheet.left_out.is_none());
        let files = sheets.clone().map(|sheet| sheet.file.as_ref().map(|file| self.file(&file.id)).transpose());
        let files = files.collect::<Result<Vec<_>>>()?;
        let built = self
            .builder
            .build(&sheets.clone().zip(&files).map(|(sheet, file)| (&**sheet, file.as_ref())).collect::<Vec<_>>())?;
        Ok(sheets.zip(built).map(|(sheet, built)| (sheet.name.clone(), built.table)).collect())
    }

    fn want(&mut self, sheets: &[Rc<Sheet>]) {
        self.wanted = sheets.iter().filter_map(|sheet| Some(sheet.file.as_ref()?.id.clone())).collect();
    }

    fn file(&mut self, id: &str) -> Result<Table> {
        let position = self.files.iter().position(|(known, _)| known == id).ok_or(Error::new(FILE_NOT_OPEN, id))?;
        self.files[position..].rotate_left(1);
        Ok(self.files[self.files.len() - 1].1.clone())
    }

    pub(crate) fn join(joiner: &mut Joiner, scene: &Scene, tables: [&Table; 2], how: JoinType) -> Result<Joined> {
        if let Some(sheet) = scene.sheets.iter().find(|sheet| sheet.left_out.is_some()) {
            let message =
                format!("{} was too large to include in the link. Open its file to see the join.", sheet.name);
            return Err(Error::new(Code::TableLeftOut, message));
        }
        let on = if how == JoinType::Cross { Condition::Always } else { scene.join.key_condition() };
        if how != JoinType::Cross {
            check_key_names(scene)?;
        }
        joiner.join(tables, &scene.join, &on, how)
    }

    fn suggestions(&mut self, scene: &Scene, built: &[BuiltSheet; 2]) -> Vec<KeySuggestion> {
        let is_current = |(tables, _): &([Table; 2], _)| tables.iter().zip(built).all(|(a, b)| a.is_same(&b.table));
        let entry = self.suggested.take().filter(is_current).unwrap_or_else(|| {
            let named = Side::BOTH.map(|side| (scene.sheets[side].name.as_str(), &built[side].table));
            (named.map(|(_, table)| table.clone()), suggest_keys(named, SUGGESTIONS))
        });
        self.suggested.insert(entry).1.clone()
    }
}

/// The page knows the tables by name, so it can say more plainly than the core which one lacks a key.
fn check_key_names(scene: &Scene) -> Result<()> {
    for (pair, side) in scene.join.on.iter().flat_map(|pair| Side::BOTH.map(|side| (pair, side))) {
        let sheet = &scene.sheets[side];
        if sheet.column_named(&pair[side]).is_none() {
            let message = format!("{} has no column “{}”. Choose another key.", sheet.name, pair[side]);
            return Err(Error::new(Code::UnresolvedUsingColumnForJoin, message));
        }
    }
    Ok(())
}
