//! The one filter of each input that the lab's field edits.

use crate::edit::add_step;
use crate::{Expr, Query, Step};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Timing {
    BeforeJoin,
    /// As a `WHERE` does. After a left join, that also tests the rows with no match.
    AfterJoin,
}

#[derive(Debug, Clone, PartialEq)]
pub struct InputFilter {
    pub condition: Expr,
    pub timing: Timing,
}

impl Query {
    /// A filter straight after its join that reads this input alone, or else the one that ends its own steps.
    pub fn filter_of(&self, input: usize) -> Option<InputFilter> {
        self.clone().take_filter(input)
    }

    /// Replaces what [`filter_of`](Self::filter_of) gives. The first input's filter comes before any join.
    pub fn set_filter(&mut self, input: usize, filter: Option<InputFilter>) {
        self.take_filter(input);
        let Some(InputFilter { mut condition, timing }) = filter else { return };
        if timing == Timing::BeforeJoin || input == 0 {
            return add_step(&mut self.input_mut(input).steps, Step::Filter(condition));
        }
        for column in condition.columns_mut() {
            column.input = Some(self.input(input).name().to_owned());
        }
        self.joins[input - 1].then.insert(0, Step::Filter(condition));
    }

    fn take_filter(&mut self, input: usize) -> Option<InputFilter> {
        let name = self.input(input).name().to_owned();
        if let Some(join) = input.checked_sub(1).map(|join| &mut self.joins[join])
            && let Some(Step::Filter(condition)) = join.then.first().cloned()
            && condition.columns().iter().all(|column| column.is_of(&name))
        {
            join.then.remove(0);
            return Some(InputFilter { condition, timing: Timing::AfterJoin });
        }
        let steps = &mut self.input_mut(input).steps;
        let last = steps.iter().rposition(|step| *step != Step::Distinct)?;
        let Step::Filter(condition) = steps[last].clone() else { return None };
        steps.remove(last);
        Some(InputFilter { condition, timing: Timing::BeforeJoin })
    }
}
