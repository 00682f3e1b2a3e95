//! What a learner has done in one lesson. It is stored, so its JSON form is a promise.

use std::rc::Rc;

use joinlens_query::PerLanguage;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Progress {
    version: u32,
    steps: Vec<StepProgress>,
}

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StepProgress {
    pub predicted: Option<usize>,
    /// How many hints are on show. One more than there are is the solution.
    pub hints: usize,
    pub solved: bool,
    pub drafts: PerLanguage<Option<Rc<str>>>,
}

impl Default for Progress {
    fn default() -> Self {
        Self { version: 1, steps: Vec::new() }
    }
}

impl Progress {
    pub fn is_readable(&self) -> bool {
        self.version == 1
    }

    /// Counted from 0.
    pub fn step(&self, step: usize) -> StepProgress {
        self.steps.get(step).cloned().unwrap_or_default()
    }

    pub fn step_mut(&mut self, step: usize) -> &mut StepProgress {
        self.steps.resize_with(self.steps.len().max(step + 1), StepProgress::default);
        &mut self.steps[step]
    }
}
