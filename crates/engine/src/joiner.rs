use std::rc::Rc;

use joinlens_core::{Condition, Distinct, GroupCache, Join, JoinType, JoinView, Result, Side, Table};
use joinlens_scenario::{JoinStep, Prepare};

use crate::preparer::{Prepared, Preparer};

/// Makes joins, and remembers enough that scrolling, switching the join type and editing one side redo little.
#[derive(Default)]
pub(crate) struct Joiner {
    preparer: Preparer,
    groups: GroupCache,
    distinct: [Option<(Table, Rc<Distinct>)>; 2],
    /// The newest last. A cross join in the page needs two: its own, and the keyed one for the other sizes.
    views: Vec<(Condition, Rc<JoinView>)>,
}

/// A join's result, and how each side's rows got into it.
pub(crate) struct Joined {
    pub view: Rc<JoinView>,
    prepared: [Option<Rc<Prepared>>; 2],
    distinct: [Option<Rc<Distinct>>; 2],
}

impl Joined {
    /// Where a source row is in the join's input, unless a step or distinct removed it.
    pub fn kept_as(&self, side: Side, row: u32) -> Option<u32> {
        let row = self.prepared[side]
            .as_ref()
            .map_or(Some(row), |steps| steps.source_rows.binary_search(&row).ok().map(|at| at as u32))?;
        self.distinct[side].as_ref().map_or(Some(row), |distinct| distinct.kept_as(row))
    }

    pub fn source_row(&self, side: Side, row: u32) -> u32 {
        let row = self.distinct[side].as_ref().map_or(row, |distinct| distinct.source_row(row));
        self.prepared[side].as_ref().map_or(row, |steps| steps.source_rows[row as usize])
    }
}

/// A side after its steps, and how it came from its source if it has any.
type Input = (Table, Option<Rc<Prepared>>);

impl Joiner {
    pub fn prepared(&mut self, tables: [&Table; 2], steps: &[Vec<Prepare>; 2]) -> Result<[Input; 2]> {
        let [left, right] = Side::BOTH.map(|side| {
            let prepared = self.preparer.prepare(side, tables[side], &steps[side])?;
            Ok((prepared.as_ref().map_or(tables[side], |prepared| &prepared.table).clone(), prepared))
        });
        Ok([left?, right?])
    }

    /// `step` gives each side's steps and distinct.
    pub fn join(&mut self, tables: [&Table; 2], step: &JoinStep, on: &Condition, how: JoinType) -> Result<Joined> {
        let prepared = self.prepared(tables, &step.prepare)?;
        let tables = prepared.each_ref().map(|(table, _)| table);
        let distinct = Side::BOTH.map(|side| self.distinct(side, step.distinct()[side].then_some(tables[side])));
        let inputs = Side::BOTH.map(|side| distinct[side].as_ref().map_or(tables[side], |distinct| distinct.table()));

        self.views.retain(|(_, view)| Side::BOTH.into_iter().all(|side| view.join().table(side).is_same(inputs[side])));
        let view = match self.views.iter().position(|(known, _)| known == on).map(|at| self.views.remove(at).1) {
            Some(view) if view.how() == how => view,
            Some(view) => Rc::new(view.join().view(how)),
            None => Rc::new(Join::with_cache(inputs[Side::Left], inputs[Side::Right], on, &mut self.groups)?.view(how)),
        };
        self.views.drain(..self.views.len().saturating_sub(1));
        self.views.push((on.clone(), view.clone()));
        Ok(Joined { view, prepared: prepared.map(|(_, steps)| steps), distinct })
    }

    fn distinct(&mut self, side: Side, table: Option<&Table>) -> Option<Rc<Distinct>> {
        let known = self.distinct[side].take();
        let table = table?;
        let known = known.filter(|(source, _)| source.is_same(table));
        let entry = known.unwrap_or_else(|| (table.clone(), Rc::new(Distinct::new(table))));
        Some(self.distinct[side].insert(entry).1.clone())
    }
}
