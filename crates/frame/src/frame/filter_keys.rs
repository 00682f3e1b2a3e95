//! In `FROM a, b WHERE a.k = b.k`, the filter holds the join's keys. Spark moves them there before it runs the join.

use std::rc::Rc;

use joinlens_core::{JoinType, Side};
use joinlens_plan::{Expr, JoinKind, equal_keys};

use super::{Frame, Joined, Measured, Operation, Shape};

impl Frame {
    /// Its inputs as they run. Under a filter, a join with no condition takes one from the filter.
    pub fn inputs_as_run(&self) -> Vec<Self> {
        if let (Operation::Filter { condition, text, .. }, [input]) = (&self.operation, &self.inputs[..])
            && let Some(keyed) = input.keyed_by(&condition.clone().conjuncts(), text)
        {
            return vec![keyed];
        }
        self.inputs.clone()
    }

    /// `None` if no join takes any of these conditions.
    fn keyed_by(&self, conditions: &[Expr], text: &str) -> Option<Self> {
        let shape = match (&self.operation, &self.inputs[..]) {
            (Operation::Filter { condition, .. }, [input]) if input.plan.width() == self.plan.width() => {
                let input = input.keyed_by(conditions, text)?;
                Shape {
                    plan: input.plan.filter(vec![condition.clone()]).ok()?,
                    inputs: vec![input],
                    ..Shape::clone(self)
                }
            }
            (Operation::Join(joined), [left, right]) if joined.is_plain && !joined.how.keeps_unmatched(Side::Right) => {
                let is_product =
                    joined.conditions.is_empty() && matches!(joined.how, JoinType::Inner | JoinType::Cross);
                let taken =
                    if is_product { linking(conditions, left.plan.width(), self.plan.width()) } else { Vec::new() };
                let keyed_left = left.keyed_by(conditions, text);
                if taken.is_empty() && keyed_left.is_none() {
                    return None;
                }
                let left = keyed_left.unwrap_or_else(|| left.clone());
                let joined = match taken.is_empty() {
                    true => joined.clone(),
                    false => Rc::new(Joined {
                        how: JoinType::Inner,
                        conditions: taken,
                        text: text.to_owned(),
                        by_name: false,
                        is_plain: true,
                        written: None,
                    }),
                };
                let plan = left.plan.join(&right.plan, JoinKind::Rows(joined.how), joined.conditions.clone()).ok()?;
                let inputs = vec![left, right.clone()];
                Shape { plan, inputs, operation: Operation::Join(joined), ..Shape::clone(self) }
            }
            _ => return None,
        };
        // It keeps its id, and so its variable's name.
        Some(Self(Rc::new(Measured { shape, ..*self.0 })))
    }
}

/// Of the conditions that read both sides of a join and nothing else, the equalities; or all, if there are none.
fn linking(conditions: &[Expr], split: usize, width: usize) -> Vec<Expr> {
    let links = |test: &&Expr| {
        test.reads(|slot| slot < split) && test.reads(|slot| slot >= split) && !test.reads(|slot| slot >= width)
    };
    let is_key = |test: &Expr| equal_keys(std::slice::from_ref(test), split).1.is_empty();
    let (keys, others): (Vec<_>, Vec<_>) = conditions.iter().filter(links).cloned().partition(is_key);
    if keys.is_empty() { others } else { keys }
}
