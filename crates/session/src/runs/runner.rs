//! Runs the page's code, and keeps its last run, whose joins can then be pictured.

use std::rc::Rc;

use joinlens_core::{Code, Error, Result, Side};
use joinlens_lang::{JoinInputs, Pipeline, run_with_statistics};
use joinlens_plan::Matches;
use joinlens_query::{Input, Query};

use super::{RunReport, RunRequest, Stage, StageRef, Stages};
use crate::picture::computed_sheet;
use crate::{Origin, Scene, Session};

/// Of a stage's description and of a condition.
const SHOWN_CHARACTERS: usize = 200;

#[derive(Default)]
pub(crate) struct Runner {
    /// The last run's id and stages.
    last: Option<(String, Pipeline)>,
    pictured: Option<(StageRef, JoinInputs)>,
}

impl Runner {
    fn pipeline(&self, run: &str) -> Result<&Pipeline> {
        let last = self.last.as_ref().filter(|(id, _)| id == run).map(|(_, pipeline)| pipeline);
        last.ok_or_else(|| Error::new(Code::RunForgotten, "This run is no longer in memory. Run the code again."))
    }

    pub fn inputs(&mut self, stage: &StageRef) -> Result<&JoinInputs> {
        let inputs = match self.pictured.take() {
            Some((known, inputs)) if known == *stage => inputs,
            _ => self.pipeline(&stage.run)?.join_inputs(stage.position as usize)?,
        };
        Ok(&self.pictured.insert((stage.clone(), inputs)).1)
    }

    /// The pairs that match, for a join in a run whose condition is more than equal keys.
    pub fn matches(&mut self, scene: &Scene) -> Result<Option<&Matches>> {
        let Origin::Run(stage) = &scene.origin else { return Ok(None) };
        Ok(self.inputs(stage)?.matches.as_ref().map(|(_, matches)| matches))
    }
}

impl Session {
    pub fn run(&mut self, RunRequest { id, program }: RunRequest) -> Result<RunReport> {
        self.runner = Runner::default();
        let tables = self.tables(&program.tables)?;
        let statistics = crate::lab::stated_statistics(&program, &tables);
        let done = run_with_statistics(&program.code, program.language, &tables, &statistics);
        self.runner.last = Some((id, if statistics.is_empty() { done.pipeline } else { Pipeline::default() }));
        Ok(RunReport { output: done.output, notes: done.notes, error: done.error })
    }

    pub fn stages(&self, run: &str) -> Result<Stages> {
        let pipeline = self.runner.pipeline(run)?;
        let stages = pipeline.stages.iter().zip(pipeline.counts()).map(|(stage, rows)| {
            let (operator, detail) = stage.label();
            Stage {
                operator: operator.to_string(),
                detail: detail.chars().take(SHOWN_CHARACTERS).collect(),
                name: stage.name.clone(),
                line: stage.line(),
                depth: stage.depth,
                input: stage.inputs.first().map(|&input| input as u32),
                rows: rows.map(i64::unsigned_abs),
                is_join: stage.is_join(),
                is_result: stage.is_result,
            }
        });
        Ok(Stages { stages: stages.collect(), is_cut: pipeline.is_cut })
    }

    /// The scene of a join in the last run.
    pub fn stage_scene(&mut self, stage: StageRef) -> Result<Scene> {
        let inputs = self.runner.inputs(&stage)?;
        Ok(Scene {
            sheets: Side::BOTH.map(|side| Rc::new(computed_sheet(&inputs.names[side], &inputs.tables[side]))),
            query: Rc::new(Query { from: Input::of(&inputs.names[Side::Left]), joins: vec![inputs.join.clone()] }),
            condition: inputs.matches.as_ref().map(|(text, _)| text.chars().take(SHOWN_CHARACTERS).collect()),
            origin: Origin::Run(stage),
        })
    }
}
