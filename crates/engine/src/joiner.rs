use std::rc::Rc;

use joinlens_core::{Condition, Distinct, GroupCache, Join, JoinType, JoinView, Result, Side, Table};

/// Makes joins, and remembers enough that scrolling, switching the join type and editing one side redo little.
#[derive(Default)]
pub(crate) struct Joiner {
    groups: GroupCache,
    distinct: [Option<(Table, Rc<Distinct>)>; 2],
    /// The newest last. A cross join in the page needs two: its own, and the keyed one for the other sizes.
    views: Vec<(Condition, Rc<JoinView>)>,
}

/// A join's result, and how each side's rows got into it.
pub(crate) struct Joined {
    pub view: Rc<JoinView>,
    pub distinct: [Option<Rc<Distinct>>; 2],
}

impl Joiner {
    pub fn join(&mut self, tables: [&Table; 2], distinct: [bool; 2], on: &Condition, how: JoinType) -> Result<Joined> {
        let distinct = Side::BOTH.map(|side| self.distinct(side, distinct[side].then_some(tables[side])));
        let inputs = Side::BOTH.map(|side| distinct[side].as_ref().map_or(tables[side], |distinct| distinct.table()));

        self.views.retain(|(_, view)| Side::BOTH.into_iter().all(|side| view.join().table(side).is_same(inputs[side])));
        let view = match self.views.iter().position(|(known, _)| known == on).map(|at| self.views.remove(at).1) {
            Some(view) if view.how() == how => view,
            Some(view) => Rc::new(view.join().view(how)),
            None => Rc::new(Join::with_cache(inputs[Side::Left], inputs[Side::Right], on, &mut self.groups)?.view(how)),
        };
        self.views.drain(..self.views.len().saturating_sub(1));
        self.views.push((on.clone(), view.clone()));
        Ok(Joined { view, distinct })
    }

    fn distinct(&mut self, side: Side, table: Option<&Table>) -> Option<Rc<Distinct>> {
        let known = self.distinct[side].take();
        let table = table?;
        let known = known.filter(|(source, _)| source.is_same(table));
        let entry = known.unwrap_or_else(|| (table.clone(), Rc::new(Distinct::new(table))));
        Some(self.distinct[side].insert(entry).1.clone())
    }
}
