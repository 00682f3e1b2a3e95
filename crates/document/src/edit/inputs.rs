//! Changes to which tables the query joins. A table that goes out of it for now is set aside with its keys.

use std::rc::Rc;

use joinlens_core::{JoinType, Result, Side};
use joinlens_query::{ColumnRef, Expect, Input, Join, Key, KeyStatistics, Query, Step, TableSize};

use crate::{Document, Sheet};

/// For a table that joins those of statistics.
const NEW_SIZE: TableSize = TableSize { rows: 1e6, bytes: 1e8, kept: 0.1 };

impl Document {
    /// The tables in this order, each inner-joined on a likely key.
    pub fn of_tables(sheets: &[Rc<Sheet>]) -> Result<Self> {
        let mut document = Self::unchecked(Vec::new(), Query::of(""));
        if let [first, others @ ..] = sheets {
            document.query_mut().from = Input::of(&first.name);
            document.tables.push(first.clone());
            let before = document.clone();
            document.add_tables(others);
            document.complete_statistics(&before);
        }
        document.check()?;
        Ok(document)
    }

    pub(super) fn add_tables(&mut self, sheets: &[Rc<Sheet>]) {
        let is_estimated = self.is_estimated();
        for sheet in sheets {
            let size = is_estimated.then(|| sheet.size.unwrap_or(NEW_SIZE));
            let name = self.insert_table(&Sheet { size, ..Sheet::clone(sheet) });
            self.push_join(Join::new(&name, JoinType::Inner, Vec::new()));
        }
    }

    pub(super) fn start_with(&mut self, sheets: &[Rc<Sheet>; 2]) {
        let old = std::mem::replace(self.query_mut(), Query::of("")).joins.remove(0);
        self.tables.clear();
        self.aside.clear();
        let [left, right] = sheets.each_ref().map(|sheet| self.insert_table(sheet));
        let pairs: Vec<[String; 2]> = old.on.iter().map(Key::names).collect();
        let exists =
            |pair: &[String; 2]| Side::BOTH.into_iter().all(|side| sheets[side].column_named(&pair[side]).is_some());
        let mut query = Query::pair([&left, &right], old.how, &pairs);
        query.joins[0].null_safe = old.null_safe;
        if pairs.is_empty() || !pairs.iter().all(exists) {
            query.joins[0].on = vec![Key::unchosen()];
        }
        self.query = Rc::new(query);
    }

    pub(super) fn add_join(&mut self, sheet: &Rc<Sheet>, key: Option<&(usize, Vec<[String; 2]>)>) {
        let is_known = self.tables.iter().any(|own| Rc::ptr_eq(own, sheet));
        let name = if is_known { sheet.name.clone() } else { self.insert_table(sheet) };
        if let Some(aside) = self.aside.iter().position(|join| join.right.table == name) {
            return self.bring_back(aside);
        }
        let on = match key {
            Some((input, pairs)) => {
                let earlier = self.query.input(*input).name();
                pairs.iter().map(|[left, right]| Key::new(ColumnRef::of(earlier, left), right)).collect()
            }
            None => vec![Key::unchosen()],
        };
        self.query_mut().push(Join::new(&name, JoinType::Inner, on));
    }

    /// It keeps those of its keys that the query can serve, or else gets a likely one.
    fn push_join(&mut self, join: Join) {
        let position = self.query.joins.len();
        self.query_mut().push(join);
        self.mend_keys(position);
    }

    fn mend_keys(&mut self, join: usize) {
        let left = self.left_scope(join);
        // A column that a step or a full join has remade belongs to no input, and is still the one that is meant.
        let is_served = |column: &ColumnRef| {
            left.find(column).is_some_and(|found| found.input.is_none() || found.input == column.input)
        };
        let own = &mut self.query_mut().joins[join];
        own.on.retain(|key| is_served(&key.left));
        if !own.left_columns().all(is_served) {
            own.time = None;
        }
        if own.on.is_empty() && own.time.is_none() {
            let likely = self.likely_key(join);
            self.query_mut().joins[join].on.extend(likely);
        }
    }

    /// What later steps say of its columns goes with it.
    pub(super) fn remove_input(&mut self, input: usize) {
        let gone = self.query.input(input).clone();
        let query = self.query_mut();
        // Typed SQL names no columns, so the search below would miss it.
        query.set_filter(input, None);
        let join = input.saturating_sub(1);
        let Join { right, mut then, .. } = query.joins.remove(join);
        if input == 0 {
            query.from = right;
        }
        query.steps_before_mut(join, Side::Left).append(&mut then);
        let later = query.joins.iter_mut().map(|join| &mut join.then);
        for steps in later.chain([&mut query.from.steps]) {
            steps.retain_mut(|step| survives_without(step, gone.name()));
        }
        let is_orphaned = |join: &Join| join.left_columns().any(|column| column.is_of(gone.name()));
        for join in join..self.query.joins.len() {
            if is_orphaned(&self.query.joins[join]) {
                self.mend_keys(join);
            }
        }
        self.drop_if_unused(&gone.table);
        self.drop_needless_aliases();
    }

    pub(super) fn bring_back(&mut self, aside: usize) {
        let join = self.aside.remove(aside);
        self.push_join(join);
    }

    pub(super) fn discard(&mut self, aside: usize) {
        let join = self.aside.remove(aside);
        self.drop_if_unused(&join.right.table);
    }

    pub(super) fn set_query(&mut self, query: &Rc<Query>) -> Result<()> {
        let old = std::mem::replace(&mut self.query, query.clone());
        self.check()?;
        let is_read = |table: &str| query.inputs().any(|input| input.table == table);
        let mut aside = std::mem::take(&mut self.aside);
        // No code can say these, so they follow the table.
        for join in &mut self.query_mut().joins {
            let same_table = || old.joins.iter().chain(&aside).filter(|before| before.right.table == join.right.table);
            let only_tests = same_table().any(|before| before.only_tests);
            let same_keys =
                same_table().find(|before| before.on.iter().map(Key::names).eq(join.on.iter().map(Key::names)));
            if let Some(before) = same_keys
                && join.expect == Expect::default()
            {
                join.expect = before.expect;
            }
            join.only_tests |= only_tests;
        }
        aside.extend((0..old.input_count()).map(|input| detached(&old, input)));
        aside.retain(|join| !is_read(&join.right.table));
        self.aside = aside;
        Ok(())
    }

    pub(super) fn start_self_join(&mut self) {
        let left = self.sheet(0).clone();
        let mut join = self.query_mut().joins.remove(0);
        self.aside.push(Join { then: Vec::new(), ..join.clone() });
        for key in join.on.iter_mut().filter(|key| left.column_named(&key.right).is_none()) {
            key.right.clone_from(&key.left.name);
        }
        if join.time_columns_mut(Side::Right).any(|column| left.column_named(&column.name).is_none()) {
            join.time = None;
        }
        let old = std::mem::replace(&mut join.right, Input::of(&left.name));
        self.query_mut().push(join);
        self.redirect_later_steps(old.name());
    }

    /// The table that waited comes back. If none did, a spare one or a copy takes the right side.
    pub(super) fn end_self_join(&mut self) {
        let left = self.sheet(0).clone();
        let old = self.query.joins[0].right.clone();
        let spare = self.tables.iter().rfind(|sheet| sheet.name != left.name).cloned();
        let mut time = self.aside.last().unwrap_or(&self.query.joins[0]).time.clone();
        let (right, mut keys) = match (self.aside.pop(), spare) {
            (Some(waiting), _) => (waiting.right, waiting.on),
            (None, Some(spare)) => {
                let mut keys = self.query.joins[0].on.clone();
                for key in keys.iter_mut().filter(|key| spare.column_named(&key.right).is_none()) {
                    key.right.clone_from(&key.left.name);
                }
                (Input::of(&spare.name), keys)
            }
            (None, None) => {
                let copy = Input { steps: old.steps.clone(), ..Input::of(&self.insert_table(&left)) };
                (copy, self.query.joins[0].on.clone())
            }
        };
        let query = self.query_mut();
        for key in &mut keys {
            key.left.input = Some(query.from.name().to_owned());
        }
        for column in time.iter_mut().flat_map(|time| time.columns_mut(Side::Left)) {
            column.input = Some(query.from.name().to_owned());
        }
        query.joins[0].time = time;
        query.joins[0].right = right;
        query.joins[0].on = keys;
        self.redirect_later_steps(old.name());
        self.drop_needless_aliases();
    }

    /// After the first join got another right side.
    fn redirect_later_steps(&mut self, old: &str) {
        let join = &mut self.query_mut().joins[0];
        for column in join.then.iter_mut().flat_map(Step::columns_mut).filter(|column| column.is_of(old)) {
            column.input = Some(join.right.name().to_owned());
        }
    }

    pub(super) fn swap(&mut self) {
        let Query { from, joins } = self.query_mut();
        std::mem::swap(from, &mut joins[0].right);
        for key in &mut joins[0].on {
            *key = reversed(key, from.name());
        }
        if let Some(time) = &mut joins[0].time {
            *time = time.map(|side, column| match side {
                Side::Left => ColumnRef::bare(&column.name),
                Side::Right => ColumnRef::of(from.name(), &column.name),
            });
            time.swapped = !time.swapped;
        }
        joins[0].expect = joins[0].expect.reversed();
    }
}

/// The key of a join with `right_input`, as that input's partner would have it.
fn reversed(key: &Key, right_input: &str) -> Key {
    Key {
        left: ColumnRef::of(right_input, &key.right),
        right: key.left.name.clone(),
        changes: Side::BOTH.map(|side| key.changes[side.other()].clone()),
        statistics: key.statistics.map(KeyStatistics::reversed),
    }
}

/// An input as a join that could come last: also with the keys on which later tables are inner-joined to it.
fn detached(query: &Query, input: usize) -> Join {
    let own = query.input(input);
    let mut join = query.join_of(input).cloned().unwrap_or_else(|| Join::new(&own.table, JoinType::Inner, Vec::new()));
    join.right = own.clone();
    // Only its own filter means the same in another place.
    join.then.truncate(1);
    join.then.retain(|step| {
        matches!(step, Step::Filter(condition) if condition.columns().iter().all(|column| column.is_of(own.name())))
    });
    for later in query.joins.iter().filter(|later| later.how == JoinType::Inner) {
        let keys = later.on.iter().filter(|key| key.left.is_of(own.name()));
        join.on.extend(keys.map(|key| reversed(key, later.right.name())));
    }
    join
}

/// Takes an input's columns out of a select. Any other step that reads them cannot stay.
fn survives_without(step: &mut Step, input: &str) -> bool {
    if let Step::Select(columns) = step {
        columns.retain(|column| !column.is_of(input));
        return !columns.is_empty();
    }
    step.columns_mut().iter().all(|column| !column.is_of(input))
}
