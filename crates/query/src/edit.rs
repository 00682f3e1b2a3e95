//! Changes to a query that keep its references pointing at the same columns.

use joinlens_core::{JoinType, Side, TimeCondition, same_name};
use serde::{Deserialize, Serialize};

use crate::{Change, ColumnRef, Expect, Join, Key, Query, Scope, Step};

/// A change to one join. A control makes one, and a fix is a list of them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum JoinEdit {
    SetHow(JoinType),
    /// The left columns go by their [labels](Scope::labels). A step that groups by the join's key follows it.
    SetKeys(Vec<[String; 2]>),
    /// One side of the key at this position.
    SetChanges(usize, Side, Vec<Change>),
    /// Gives both columns of the key at this position the type `string`. Their tables change and the query does not,
    /// so this is left to the document.
    ReadKeyAsText(usize),
    /// A period or an as-of. Its left columns go by their labels too.
    SetTime(Option<TimeCondition>),
    SetNullSafe(bool),
    SetDistinct(Side, bool),
    /// It comes last, but before the side's distinct.
    AddStep(Side, Step),
    SetStep(Side, usize, Step),
    RemoveStep(Side, usize),
    SetExpect(Expect),
}

impl Query {
    /// `left` holds the columns of the join's left side.
    pub fn edit_join(&mut self, join: usize, edit: &JoinEdit, left: &Scope) {
        match *edit {
            JoinEdit::SetHow(how) => self.joins[join].how = how,
            JoinEdit::SetNullSafe(on) => self.joins[join].null_safe = on,
            JoinEdit::SetTime(ref time) => {
                let column = |side, label: &String| match side {
                    Side::Left => left.labelled(label),
                    Side::Right => ColumnRef::bare(label),
                };
                self.joins[join].time = time.as_ref().map(|time| time.map(column));
            }
            JoinEdit::SetExpect(expect) => self.joins[join].expect = expect,
            JoinEdit::SetKeys(ref pairs) => {
                let old = std::mem::take(&mut self.joins[join].on);
                let key = |[label, right]: &[String; 2]| {
                    let kept = old.iter().find(|key| left.label_of(&key.left) == *label && key.right == *right);
                    kept.cloned().unwrap_or_else(|| Key::new(left.labelled(label), right))
                };
                self.joins[join].on = pairs.iter().map(key).collect();
                for side in Side::BOTH {
                    let before: Vec<String> = old.iter().map(|key| key.name(side).clone()).collect();
                    let now: Vec<String> = self.joins[join].on.iter().map(|key| key.name(side).clone()).collect();
                    // A step cannot name a column by its table.
                    if pairs.iter().zip(&now).all(|(labels, name)| labels[side] == *name) {
                        follow_key(self.steps_before_mut(join, side), &before, &now);
                    }
                }
            }
            JoinEdit::SetChanges(key, side, ref changes) => {
                if let Some(key) = self.joins[join].on.get_mut(key) {
                    key.changes[side].clone_from(changes);
                }
            }
            JoinEdit::ReadKeyAsText(_) => {}
            JoinEdit::SetStep(side, position, ref step) => {
                if let Some(own) = self.steps_before_mut(join, side).get_mut(position) {
                    own.clone_from(step);
                }
            }
            JoinEdit::SetDistinct(side, on) => {
                let steps = self.steps_before_mut(join, side);
                steps.pop_if(|last| *last == Step::Distinct);
                if on {
                    steps.push(Step::Distinct);
                }
            }
            JoinEdit::AddStep(side, ref step) => add_step(self.steps_before_mut(join, side), step.clone()),
            JoinEdit::RemoveStep(side, position) => {
                let steps = self.steps_before_mut(join, side);
                if position < steps.len() {
                    steps.remove(position);
                }
            }
        }
    }

    /// Makes every reference to the input `old` say `new`.
    pub fn redirect(&mut self, old: &str, new: &str) {
        let of_first = self.from.steps.iter_mut().flat_map(Step::columns_mut);
        for column in of_first.chain(self.joins.iter_mut().flat_map(Join::columns_mut)) {
            if column.is_of(old) {
                column.input = Some(new.to_owned());
            }
        }
    }

    /// Follows a column of one input's table to its new name.
    pub fn rename_column(&mut self, input: usize, old: &str, new: &str) {
        let follow = |name: &mut String| {
            if same_name(name, old) {
                new.clone_into(name);
            }
        };
        self.input_mut(input).steps.iter_mut().flat_map(Step::names_mut).for_each(follow);
        if let Some(join) = input.checked_sub(1) {
            self.joins[join].on.iter_mut().for_each(|key| follow(&mut key.right));
            self.joins[join].time_columns_mut(Side::Right).for_each(|column| follow(&mut column.name));
        }
        let owner = self.input(input).name().to_owned();
        for column in self.joins.iter_mut().flat_map(Join::columns_mut) {
            if column.is_of(&owner) {
                follow(&mut column.name);
            }
        }
    }
}

impl Join {
    /// The columns in it that can name their input.
    pub fn columns_mut(&mut self) -> impl Iterator<Item = &mut ColumnRef> {
        let in_steps = self.right.steps.iter_mut().chain(&mut self.then).flat_map(Step::columns_mut);
        let in_time = self.time.iter_mut().flat_map(|time| time.columns_mut(Side::Left));
        self.on.iter_mut().map(|key| &mut key.left).chain(in_time).chain(in_steps)
    }
}

/// Makes the steps that group by the columns `before` group by those of `now`, where they can read them.
fn follow_key(steps: &mut [Step], before: &[String], now: &[String]) {
    let has = |names: &[String], name: &String| names.iter().any(|own| same_name(own, name));
    for step in steps.iter_mut().rev() {
        if step.makes().iter().any(|made| has(now, made) && !has(before, made)) {
            return;
        }
        if let Step::Latest { keys, .. } | Step::Aggregate { keys, .. } = step
            && keys.iter().all(|key| has(before, key))
            && before.iter().all(|name| has(keys, name))
        {
            keys.clear();
            for name in now {
                if !has(keys, name) {
                    keys.push(name.clone());
                }
            }
        }
    }
}

/// A distinct that ends the steps stays at their end.
pub(crate) fn add_step(steps: &mut Vec<Step>, step: Step) {
    let distinct = steps.pop_if(|last| *last == Step::Distinct);
    steps.push(step);
    steps.extend(distinct);
}
