//! The steps of a program's results, with their row counts, and the inputs of any join among them.

use std::collections::HashMap;

use joinlens_core::{Code, Error, Result, Side};
use joinlens_frame::frame::{Frame, Operation};
use joinlens_plan::Executor;

use crate::JoinInputs;
use crate::session::Session;

const MAX_RESULTS: usize = 8;
const MAX_STAGES: usize = 120;
const WORK: u64 = 300_000_000;

/// Each result's steps in the order of their inputs, one result after another.
#[derive(Default)]
pub struct Pipeline {
    pub stages: Vec<PipelineStage>,
    /// Whether steps or results were left out.
    pub is_cut: bool,
}

pub struct PipelineStage {
    frame: Frame,
    /// The variable or alias that its rows go by.
    pub name: Option<String>,
    /// 0 on the way to a result, and one more in each right-hand input.
    pub depth: u32,
    /// The stages that feed it.
    pub inputs: Vec<usize>,
    pub is_result: bool,
}

impl PipelineStage {
    /// The operator, and its arguments as text.
    pub fn label(&self) -> (String, &str) {
        let operation = &self.frame.operation;
        let operator = match operation {
            Operation::Join(join) => format!("{} join", join.how.name()),
            other => other.name().to_owned(),
        };
        (operator, operation.text())
    }

    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    pub fn is_join(&self) -> bool {
        matches!(self.frame.operation, Operation::Join(_))
    }

    /// A loaded table has none.
    pub fn line(&self) -> Option<u32> {
        (!matches!(self.frame.operation, Operation::Table(_))).then_some(self.frame.place.line)
    }
}

impl Pipeline {
    /// The frames whose rows were asked for, or else the last one that was given a name.
    pub(crate) fn of(session: &Session) -> Self {
        let names = session.names.take();
        let mut used = session.used.take();
        if used.is_empty() {
            used.extend(session.last_named.take());
        }
        let mut results = Vec::<Frame>::new();
        let mut pipeline = Self::default();
        let is_part_of = |part: &Frame, whole: &Frame| whole.any(&mut |frame| frame.id() == part.id());
        for frame in used {
            if !results.iter().any(|result| is_part_of(&frame, result)) {
                results.retain(|result| !is_part_of(result, &frame));
                results.push(frame);
            }
            if results.len() > MAX_RESULTS {
                pipeline.is_cut = true;
                break;
            }
        }
        for result in results.iter().take(MAX_RESULTS) {
            let before = pipeline.stages.len();
            match pipeline.add(result, 0, &names) {
                Some(last) => pipeline.stages[last].is_result = true,
                None => {
                    pipeline.stages.truncate(before);
                    pipeline.is_cut = true;
                }
            }
        }
        pipeline
    }

    fn add(&mut self, mut frame: &Frame, depth: u32, names: &HashMap<u64, String>) -> Option<usize> {
        let mut name = None;
        loop {
            let alias = if let Operation::Alias(alias) = &frame.operation {
                Some(alias).filter(|alias| !alias.is_empty())
            } else {
                None
            };
            name = name.or(alias.or(names.get(&frame.id())).cloned());
            match (&frame.operation, frame.inputs.first()) {
                (
                    Operation::Alias(_) | Operation::Internal | Operation::Strategy(_) | Operation::Analysed(_),
                    Some(input),
                ) => frame = input,
                _ => break,
            }
        }
        let inputs =
            (depth..).zip(&frame.inputs).map(|(depth, input)| self.add(input, depth, names)).collect::<Option<_>>()?;
        self.stages.push(PipelineStage { frame: frame.clone(), name, depth, inputs, is_result: false });
        (self.stages.len() <= MAX_STAGES).then(|| self.stages.len() - 1)
    }

    /// Each stage's rows; `None` where counting fails or needs too much work.
    pub fn counts(&self) -> Vec<Option<i64>> {
        let executor = Executor::new(WORK);
        let mut known = HashMap::new();
        let mut count = |stage: &PipelineStage| {
            *known.entry(stage.frame.id()).or_insert_with(|| executor.count(&stage.frame.plan).ok())
        };
        self.stages.iter().map(&mut count).collect()
    }

    pub fn join_inputs(&self, stage: usize) -> Result<JoinInputs> {
        let Some((stage, Operation::Join(joined))) =
            self.stages.get(stage).map(|stage| (stage, &stage.frame.operation))
        else {
            return Err(Error::new(Code::InvalidArgument, "This join is no longer in memory. Run the code again."));
        };
        let name = |side: Side| {
            let input = [stage.inputs.first(), stage.inputs.last()][side].map(|&input| &self.stages[input]);
            input.and_then(|input| input.name.clone()).unwrap_or_else(|| format!("the {side} side"))
        };
        JoinInputs::of(&Executor::new(WORK), &stage.frame, joined, Side::BOTH.map(name))
    }
}
