//! What the code panel asks, and what it gets to draw. Only the full engine answers.

use std::rc::Rc;

use joinlens_core::Error;
use joinlens_scenario::{Chain, Language, Sheet};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RunRequest {
    /// By which later requests name this run.
    pub id: String,
    pub sheets: Vec<Rc<Sheet>>,
    /// In the lab: the chain of these sheets, which may state their sizes.
    pub chain: Option<Rc<Chain>>,
    pub code: Rc<str>,
    pub language: Language,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RunReport {
    /// Up to the error, if there is one.
    pub output: String,
    pub notes: Vec<String>,
    pub error: Option<Error>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Stages {
    pub stages: Vec<Stage>,
    pub is_cut: bool,
}

/// A step of a run, after those that feed it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Stage {
    pub operator: String,
    pub detail: String,
    pub name: Option<String>,
    pub line: Option<u32>,
    pub depth: u32,
    /// The position of its first input.
    pub input: Option<u32>,
    /// `None` where counting failed or needed too much work.
    pub rows: Option<u64>,
    pub is_join: bool,
    pub is_result: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StageRef {
    pub run: String,
    pub position: u32,
}
