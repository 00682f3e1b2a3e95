//! Lists the joins behind a frame, and names their sides.

use std::collections::HashMap;

use joinlens_core::Side;
use joinlens_frame::frame::{Frame, Operation};

use crate::JoinStep;

/// The name of a side that is the result of joins, and has no other.
pub const ROWS_SO_FAR: &str = "the result so far";

/// The joins of a program's results, each once.
#[derive(Default)]
pub(crate) struct Joins {
    pub steps: Vec<JoinStep>,
    /// The variables that frames were given to, by their ids.
    pub variables: HashMap<u64, String>,
}

impl Joins {
    /// The positions of the joins behind a frame, in the order in which they run.
    pub fn behind(&mut self, frame: &Frame) -> Vec<usize> {
        let mut positions = Vec::new();
        self.visit(frame, &mut positions);
        positions
    }

    fn visit(&mut self, frame: &Frame, positions: &mut Vec<usize>) {
        for input in frame.subqueries.iter().chain(&frame.inputs_as_run()) {
            self.visit(input, positions);
        }
        if let Some(position) = self.position(frame).filter(|position| !positions.contains(position)) {
            positions.push(position);
        }
    }

    /// Adds the frame's join if it is new. `None` if its last operation is no join.
    pub fn position(&mut self, frame: &Frame) -> Option<usize> {
        let Operation::Join(joined) = &frame.operation else { return None };
        let is_same = |step: &JoinStep| step.frame.id() == frame.id() && step.joined.conditions == joined.conditions;
        if let Some(position) = self.steps.iter().position(is_same) {
            return Some(position);
        }
        let mut names = Side::BOTH.map(|side| self.name(&frame.inputs[side as usize], side));
        if names[Side::Left] == names[Side::Right] {
            for (name, input) in names.iter_mut().zip(&frame.inputs) {
                *name = alias(input).unwrap_or(name).to_owned();
            }
        }
        self.steps.extend(JoinStep::of(frame, names));
        Some(self.steps.len() - 1)
    }

    /// A table's own name, or that of a WITH query or a variable, says more than a short alias.
    fn name(&self, mut frame: &Frame, side: Side) -> String {
        let mut name = None;
        loop {
            name = self.variables.get(&frame.id()).map(String::as_str).or(alias(frame)).or(name);
            match (&frame.operation, &frame.inputs[..], name) {
                (Operation::Table(table), ..) => return table.clone(),
                (operation, [input], _) if operation.changes_no_row() => frame = input,
                (_, _, Some(name)) => return name.to_owned(),
                (Operation::Join(_), ..) => return ROWS_SO_FAR.to_owned(),
                (_, [input], None) => frame = input,
                _ => return format!("the {side} side"),
            }
        }
    }
}

pub(crate) fn alias(frame: &Frame) -> Option<&str> {
    match &frame.operation {
        Operation::Alias(alias) if !alias.is_empty() => Some(alias),
        _ => None,
    }
}
