//! What the playground asks, and what it gets to draw.

use std::rc::Rc;

use joinlens_core::{Code, Error, KeyCount, KeySuggestion, Lineage, OutputColumn, Relationship, Side, SideCounts};
use joinlens_scenario::{JoinStep, Scenario, Sheet};
use serde::{Deserialize, Serialize};

use super::StageRef;

/// The rows of each side whose matches an [`Outcome`] lists.
pub const PAIRED_ROWS: u32 = u64::BITS;
/// Rows in each window of a [`Picture`].
pub const WINDOW_ROWS: u32 = 144;

/// The code of the error that asks for a scene's file to be opened (again). Its message is the file's id.
pub const FILE_NOT_OPEN: Code = Code::FileNotOpen;

/// One join of a scenario.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    pub sheets: [Rc<Sheet>; 2],
    pub join: JoinStep,
    /// Where it is in the last run of code, if it is not the scenario's own.
    pub stage: Option<StageRef>,
    /// As text, if it is more than equal keys.
    pub condition: Option<String>,
}

impl Scene {
    pub fn of(scenario: &Scenario) -> Self {
        let sheets = Side::BOTH.map(|side| scenario.sheet(side).clone());
        Self { sheets, join: scenario.join().clone(), stage: None, condition: None }
    }

    /// Whether anything decides what matches.
    pub fn has_condition(&self) -> bool {
        self.join.uses_keys() || self.condition.is_some()
    }

    pub fn needs_full_engine(&self) -> bool {
        self.sheets.iter().any(|sheet| sheet.file.is_some()) || self.join.prepare.iter().any(|steps| !steps.is_empty())
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct OpenFile {
    pub id: String,
    pub name: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PictureRequest {
    pub scene: Scene,
    pub source_offsets: [u32; 2],
    pub result_offset: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    pub sources: [Source; 2],
    pub suggestions: Vec<KeySuggestion>,
    /// The result's size under each of `JoinType::ALL`, where that join is possible.
    pub sizes: Vec<Option<u64>>,
    /// The tables are drawn even when they cannot be joined.
    pub outcome: Result<Outcome, Error>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub offset: u32,
    pub rows: Vec<SourceRow>,
    pub misfits: Vec<Misfits>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SourceRow {
    /// The file row behind this one, and its text, by the file's own columns.
    pub file_cells: Option<(u32, Vec<Option<String>>)>,
    pub part: Part,
}

/// The part that a source row plays in the join.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Part {
    Keyed(KeyCount),
    /// A step or distinct removed it.
    Repeat,
    /// The join failed.
    Unknown,
}

/// A column's cells that don't fit its type. The join reads them as NULL.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Misfits {
    pub column: u32,
    pub count: u32,
    pub first_row: u32,
    pub first_text: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub row_count: u64,
    pub relationship: Relationship,
    pub sides: [SideCounts; 2],
    /// Rows that steps or distinct removed from each side.
    pub repeats: [u32; 2],
    pub key_count: u32,
    /// The keys with the most result rows, largest first.
    pub keys: Vec<KeyLine>,
    /// Under a scene's `condition`, which no key explains: the matches among the first rows.
    pub pairs: Vec<[u32; 2]>,
    pub columns: Vec<OutputColumn>,
    pub offset: u64,
    pub rows: Vec<ResultRow>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct KeyLine {
    pub count: KeyCount,
    pub values: Vec<Option<String>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ResultRow {
    /// In the sheets' row numbers, whatever distinct removed.
    pub lineage: Lineage,
    pub key: KeyCount,
    pub cells: Vec<Option<String>>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ExportRequest {
    pub scene: Scene,
    pub offset: u64,
}

/// The counts of a join with a fix made.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Preview {
    pub rows: u64,
    /// Of the left rows.
    pub unmatched: u64,
    pub multiplied: u64,
}

/// Some lines of the result as CSV; the first batch starts with the header.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ExportBatch {
    pub text: String,
    pub next_offset: u64,
    pub row_count: u64,
}
