//! Runs the page's code, and keeps its last run, whose joins can then be pictured.

mod pairs;

use std::rc::Rc;

use joinlens_codegen::chain_code;
use joinlens_core::{Code, Condition, Error, Result, Side, Table};
use joinlens_lang::{JoinInputs, Pipeline, run_with_statistics};
use joinlens_scenario::{Chain, FileRef, Language, Run, Sheet, SheetColumn};

use crate::joiner::Joiner;
use crate::lab::World;
use crate::page::{
    Page, Part, Picture, PictureRequest, RunReport, RunRequest, Scene, Stage, StageRef, Stages, picture,
};

#[derive(Default)]
pub struct Runner {
    /// The last run's id and steps.
    last: Option<(String, Pipeline)>,
    pictured: Option<(u32, JoinInputs)>,
    joiner: Joiner,
    runs: u32,
}

impl Runner {
    pub fn run(&mut self, page: &mut Page, request: RunRequest) -> Result<RunReport> {
        *self = Self { runs: self.runs + 1, ..Self::default() };
        let World { tables, statistics } = match &request.chain {
            Some(chain) => World::of(page, chain)?,
            None => World { tables: page.tables(&request.sheets)?, statistics: Vec::new() },
        };
        let done = run_with_statistics(&request.code, request.language, &tables, &statistics);
        let has_rows = request.chain.is_none_or(|chain| !chain.is_estimated());
        self.last = Some((request.id, if has_rows { done.pipeline } else { Pipeline::default() }));
        Ok(RunReport { output: done.output, notes: done.notes, error: done.error })
    }

    /// The scene of a chain's last join.
    pub fn last_join(&mut self, page: &mut Page, chain: &Chain) -> Result<Scene> {
        let id = format!("step {}", self.runs);
        let (code, language) = (chain_code(chain, Language::PySpark, false).into(), Language::PySpark);
        let request = RunRequest { id: id.clone(), sheets: chain.sheets(), chain: None, code, language };
        self.run(page, request)?.error.map_or(Ok(()), Err)?;
        let position = self.pipeline(&id)?.stages.iter().rposition(joinlens_lang::Stage::is_join).unwrap_or(0);
        self.scene(StageRef { run: id, position: position as u32 })
    }

    pub fn has(&self, run: &str) -> bool {
        self.pipeline(run).is_ok()
    }

    fn pipeline(&self, run: &str) -> Result<&Pipeline> {
        let last = self.last.as_ref().filter(|(id, _)| id == run).map(|(_, pipeline)| pipeline);
        last.ok_or_else(|| Error::new(Code::RunForgotten, "This run is no longer in memory. Run the code again."))
    }

    pub fn stages(&self, run: &str) -> Result<Stages> {
        let pipeline = self.pipeline(run)?;
        let stage = |(stage, rows): (&joinlens_lang::Stage, Option<i64>)| {
            let (operator, detail) = stage.label();
            Stage {
                operator,
                detail: detail.chars().take(200).collect(),
                name: stage.name.clone(),
                line: stage.line(),
                depth: stage.depth,
                input: stage.inputs.first().map(|&input| input as u32),
                rows: rows.map(i64::unsigned_abs),
                is_join: stage.is_join(),
                is_result: stage.is_result,
            }
        };
        Ok(Stages {
            stages: pipeline.stages.iter().zip(pipeline.counts()).map(stage).collect(),
            is_cut: pipeline.is_cut,
        })
    }

    fn load(&mut self, stage: &StageRef) -> Result<(&JoinInputs, &mut Joiner)> {
        let known = self.pictured.take().filter(|(position, _)| *position == stage.position);
        let pipeline = self.pipeline(&stage.run)?;
        let inputs = known.map_or_else(|| pipeline.join_inputs(stage.position as usize), |(_, inputs)| Ok(inputs))?;
        Ok((&self.pictured.insert((stage.position, inputs)).1, &mut self.joiner))
    }

    /// The scene of a join in the run. Its tables look like files, whose rows stay here.
    pub fn scene(&mut self, stage: StageRef) -> Result<Scene> {
        let (inputs, _) = self.load(&stage)?;
        let id = format!("{} {}", stage.run, stage.position);
        Ok(Scene {
            sheets: Side::BOTH.map(|side| Rc::new(sheet(&inputs.names[side], &inputs.tables[side], &id))),
            join: inputs.join.clone(),
            condition: inputs.matches.as_ref().map(|(text, _)| text.chars().take(200).collect()),
            stage: Some(stage),
        })
    }

    pub fn picture(&mut self, stage: &StageRef, request: &PictureRequest) -> Result<Picture> {
        let (inputs, joiner) = self.load(stage)?;
        if let Some((_, matches)) = &inputs.matches {
            return pairs::picture(request, &inputs.tables, matches);
        }
        let on = match &inputs.join.on[..] {
            [] => Condition::Always,
            _ if inputs.by_name => inputs.join.key_condition(),
            pairs => Condition::on(pairs.iter().map(|[left, right]| (left, right)), inputs.join.null_safe),
        };
        let joined = joiner.join(inputs.tables.each_ref(), &inputs.join, &on, inputs.join.how)?;
        let part = |side, row| Part::Keyed(joined.view.join().ledger().key_of(side, row));
        Ok(Picture {
            sources: Side::BOTH
                .map(|side| picture::source(request, side, Some(&inputs.tables[side]), |row| part(side, row))),
            suggestions: Vec::new(),
            sizes: picture::sizes(Some(&joined), Some(&joined)),
            outcome: Ok(picture::outcome(request, &joined)),
        })
    }
}

fn sheet(name: &str, table: &Table, id: &str) -> Sheet {
    let column = |(at, name): (u32, &String)| SheetColumn {
        name: name.clone(),
        data_type: table.columns()[at as usize].data_type(),
        file_column: Some(at),
    };
    Sheet {
        name: name.to_owned(),
        columns: (0..).zip(table.names()).map(column).collect(),
        rows: (table.rows() > 0).then_some(Run::File { file_row: 0, count: table.rows() as u32 }).into_iter().collect(),
        file: Some(FileRef { id: id.to_owned(), name: name.to_owned(), options: Default::default() }),
        left_out: None,
        source: None,
    }
}
