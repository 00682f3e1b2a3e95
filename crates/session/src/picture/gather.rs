//! Gathers what is on screen from a join.

use std::rc::Rc;

use joinlens_core::{Error, JoinType, Lineage, Result, Side, Table, Value, common_type};
use joinlens_document::{FileRef, Run, Sheet, SheetColumn};

use super::{KeyLine, Outcome, Part, Picture, PictureRequest, ResultRow, SHOWN_KEYS, Source, SourceRow, WINDOW_ROWS};
use crate::Session;
use crate::build::BuiltSheet;
use crate::joiner::Joined;
use crate::scene::without;

impl Session {
    pub fn picture(&mut self, request: &PictureRequest) -> Result<Picture> {
        let scene = &request.scene;
        let sides = self.sides(scene)?;
        #[cfg(feature = "full")]
        if let Some(matches) = self.runner.matches(scene)? {
            return super::pairs::picture(request, &sides, matches);
        }
        let tables = sides.each_ref().map(|side| &side.table);
        // A cross join keeps its keys, and they give the sizes of the other join types.
        let is_cross = scene.join().how == JoinType::Cross;
        let keyed = self.joiner.join_scene(scene, tables, if is_cross { JoinType::Inner } else { scene.join().how });
        let crossed = is_cross.then(|| self.joiner.join_scene(scene, tables, JoinType::Cross));
        let joined = crossed.as_ref().unwrap_or(&keyed).as_ref();
        Ok(Picture {
            sizes: JoinType::ALL
                .into_iter()
                .filter_map(|how| Some((how, size(how, keyed.as_ref().ok(), joined.ok())?)))
                .collect(),
            sources: Side::BOTH.map(|side| source(request, side, &sides[side], |row| part(joined.ok(), side, row))),
            suggestions: self.suggester.suggest(scene, tables),
            outcome: joined.map(|joined| outcome(request, joined)).map_err(Error::clone),
        })
    }
}

fn size(how: JoinType, keyed: Option<&Joined>, shown: Option<&Joined>) -> Option<u64> {
    match how {
        JoinType::Cross => Some(shown?.inputs.iter().map(|input| input.table().rows() as u64).product()),
        _ => Some(keyed?.view.join().ledger().rows(how)),
    }
}

fn part(joined: Option<&Joined>, side: Side, row: u32) -> Part {
    let Some(joined) = joined else { return Part::Unknown };
    let kept = joined.inputs[side].kept_as(row);
    kept.map_or(Part::Removed, |row| Part::Keyed(joined.view.join().ledger().key_of(side, row)))
}

pub(super) fn source(request: &PictureRequest, side: Side, built: &BuiltSheet, part: impl Fn(u32) -> Part) -> Source {
    let offset = request.source_offsets[side];
    let asked = &request.scene.sheets[side];
    let computed = request.scene.is_computed(side).then(|| Rc::new(computed_sheet(&asked.name, &built.table)));
    let texts =
        |(row, file): (u32, &Table)| (row, file.columns().iter().map(|cells| cells.get(row as usize).text()).collect());
    let rows = computed.as_ref().unwrap_or(asked).rows_from(offset).zip(offset..offset.saturating_add(WINDOW_ROWS));
    let rows = rows
        .map(|(row, at)| SourceRow { file_cells: row.file_row.zip(built.file.as_ref()).map(texts), part: part(at) });
    Source { offset, rows: rows.collect(), invalid: built.invalid.clone(), computed }
}

/// A sheet that reads like a large file, whose rows stay in the engine.
pub(crate) fn computed_sheet(name: &str, table: &Table) -> Sheet {
    let column = |(at, name): (u32, &String)| SheetColumn {
        name: name.clone(),
        data_type: table.columns()[at as usize].data_type(),
        file_column: Some(at),
    };
    Sheet {
        columns: (0..).zip(table.names()).map(column).collect(),
        rows: Run::whole_file(table.rows()),
        file: Some(FileRef { id: String::new(), name: name.to_owned(), options: Default::default() }),
        ..Sheet::with_columns(name, [])
    }
}

fn outcome(request: &PictureRequest, Joined { view, inputs }: &Joined) -> Outcome {
    let ledger = view.join().ledger();
    let hidden = request.scene.hidden_keys();
    let texts = |values: Vec<Value<'_>>| values.into_iter().map(Value::text).collect();
    let result_row = |row: Lineage| {
        let [left, right] = Side::BOTH.map(|side| row.row(side).map(|at| inputs[side].source_row(at)));
        let key = Side::BOTH.into_iter().find_map(|side| Some(ledger.key_of(side, row.row(side)?)))?;
        Some(ResultRow {
            lineage: Lineage { left, right },
            key,
            cells: without(&hidden, view.values(row)).map(Value::text).collect(),
        })
    };
    let key_type = |key: &joinlens_query::Key| {
        let [left, right] = Side::BOTH.map(|side| {
            let table = inputs[side].table();
            Some(key.cleaned_type(side, table.columns()[table.resolve(key.name(side)).ok()?].data_type()))
        });
        common_type(left?, right?)
    };
    let keys = ledger.largest_keys(view.how(), SHOWN_KEYS).into_iter();
    Outcome {
        row_count: view.rows(),
        relationship: ledger.relationship(),
        sides: Side::BOTH.map(|side| ledger.side(side)),
        removed: inputs.each_ref().map(|input| input.removed_rows()),
        key_count: ledger.keys().len() as u32,
        key_types: request.scene.join().on.iter().map(key_type).collect(),
        keys: keys.map(|count| KeyLine { count, values: texts(ledger.key_values(count)) }).collect(),
        pairs: None,
        columns: without(&hidden, view.columns()).cloned().collect(),
        offset: request.result_offset,
        rows: view.window(request.result_offset, WINDOW_ROWS as usize).into_iter().filter_map(result_row).collect(),
    }
}
