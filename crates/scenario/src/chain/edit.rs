//! Changes to a chain's tables, which keep its keys pointing at them.

use std::rc::Rc;

use joinlens_core::{JoinType, Result, Side, same_name};

use super::{Chain, KeyStatistics, MAX_TABLES, Member, Size, Tie, refusal};
use crate::sheet_edit::check_name;
use crate::stored::check_sheet;
use crate::{JoinStep, Scenario, Sheet};

const NEW_SIZE: Size = Size { rows: 1e6, bytes: 1e8, kept: 0.1 };

impl Chain {
    /// A scenario's two tables. A join type that chains lack becomes inner.
    pub fn from_scenario(scenario: &Scenario) -> Self {
        let (mut chain, join) = (Self::new(Vec::new()), scenario.join());
        Side::BOTH.into_iter().for_each(|side| chain.push(scenario.sheet(side), None));
        let tie = |columns: &[String; 2]| Tie {
            table: chain.members[0].name().to_owned(),
            columns: columns.clone(),
            keys: None,
        };
        chain.members[1].on = join.on.iter().map(tie).collect();
        chain.members[1].how = Some(join.how).filter(|how| Self::JOIN_TYPES.contains(how)).unwrap_or_default();
        chain
    }

    /// A table with the one that it is first tied to, and that one's position.
    pub fn pair(&self, table: usize) -> (usize, Scenario) {
        let own = &self.members[table];
        let parent =
            own.on.first().and_then(|tie| self.position(&tie.table)).filter(|&parent| parent < table).unwrap_or(0);
        let ties = own.on.iter().filter(|tie| self.position(&tie.table) == Some(parent));
        let join = JoinStep { how: own.how, on: ties.map(|tie| tie.columns.clone()).collect(), ..JoinStep::default() };
        (parent, Scenario::of([self.members[parent].sheet.clone(), own.sheet.clone()], join))
    }

    /// Adds a table under a free name, tied by a column name that an earlier one has too.
    pub fn add(&mut self, sheet: &Sheet) -> Result<()> {
        if self.members.len() >= MAX_TABLES {
            return Err(refusal(format!("A chain has at most {MAX_TABLES} tables.")));
        }
        self.push(sheet, self.is_estimated().then_some(NEW_SIZE));
        let last = self.members.len() - 1;
        self.members[last].on = self.likely_tie(last, true).into_iter().collect();
        Ok(())
    }

    /// The tables that some code may read: the members, and those set aside that it names.
    pub fn with_aside_in(&self, code: &str) -> Self {
        let (mut all, code) = (self.clone(), code.to_lowercase());
        for member in std::mem::take(&mut all.aside).into_iter().rev() {
            if all.position(member.name()).is_none() && code.contains(&member.name().to_lowercase()) {
                all.members.push(member);
            }
        }
        all
    }

    /// Takes these members in place of its own. A table that they lack is set aside, with all its keys.
    pub fn adopt(&mut self, members: Vec<Member>) {
        let is_back = |aside: &Member| {
            self.position(aside.name()).is_none() && members.iter().any(|member| member.sheet == aside.sheet)
        };
        let is_left_out = |own: &&Member| members.iter().all(|member| !same_name(member.name(), own.name()));
        let left_out = self.members.iter().filter(is_left_out).map(|member| self.with_later_ties(member));
        self.aside = self.aside.iter().filter(|aside| !is_back(aside)).cloned().chain(left_out).collect();
        self.members = members;
    }

    /// The member, also with the keys on which later tables are inner-joined to it.
    fn with_later_ties(&self, member: &Member) -> Member {
        let mut own = member.clone();
        for later in self.members.iter().filter(|later| later.how == JoinType::Inner) {
            for tie in later.on.iter().filter(|tie| same_name(&tie.table, member.name())) {
                let columns = [1, 0].map(|side| tie.columns[side].clone());
                let keys = self.key_statistics([later.name(), member.name()], &columns);
                own.on.push(Tie { table: later.name().to_owned(), columns, keys });
            }
        }
        own
    }

    /// The table comes back as it was, with those of its keys that the chain still has.
    pub fn add_again(&mut self, aside: usize) -> Result<()> {
        let Some(mut member) = self.aside.get(aside).cloned() else { return Ok(()) };
        let partner = |tie: &Tie| self.position(&tie.table).map(|at| &self.members[at]);
        member.on.retain(|tie| {
            partner(tie).is_some_and(|own| own.how.pairs_rows() && own.sheet.column_named(&tie.columns[0]).is_some())
        });
        self.add(&member.sheet)?;
        let added = self.members.last_mut().expect("it was just added");
        let on = if member.on.is_empty() { added.on.clone() } else { member.on };
        *added = Member { sheet: added.sheet.clone(), on, ..member };
        self.aside.remove(aside);
        Ok(())
    }

    fn push(&mut self, sheet: &Sheet, size: Option<Size>) {
        let mut names = [sheet.name.clone()].into_iter().chain((2..).map(|copy| format!("{}_{copy}", sheet.name)));
        let name = names.find(|name| self.position(name).is_none()).unwrap_or_default();
        self.members.push(Member { size, ..Member::new(Rc::new(Sheet { name, ..sheet.clone() })) });
    }

    /// A key that the table does not have yet: one whose name both sides have, or else any.
    pub fn likely_tie(&self, table: usize, by_name_only: bool) -> Option<Tie> {
        let own = &self.members[table];
        let earlier = || self.members[..table].iter().filter(|member| member.how.pairs_rows());
        let free = || {
            own.sheet.columns.iter().filter(|column| own.on.iter().all(|tie| !same_name(&tie.columns[1], &column.name)))
        };
        let shared = free().find_map(|column| {
            Some((earlier().find(|member| member.sheet.column_named(&column.name).is_some())?, [&column.name; 2]))
        });
        let any = || {
            earlier()
                .next()
                .filter(|_| !by_name_only)
                .map(|first| (first, [first, own].map(|member| &member.sheet.columns[0].name)))
        };
        let (parent, columns) = shared.or_else(any)?;
        let keys = parent
            .size
            .zip(own.size)
            .map(|(parent, own)| KeyStatistics { distinct: [parent.rows.min(own.rows), own.rows], share: 1.0 });
        Some(Tie { table: parent.name().to_owned(), columns: columns.map(String::clone), keys })
    }

    /// A table that loses its keys by this is tied again, by a column name.
    pub fn remove(&mut self, table: usize) {
        let gone = self.members.remove(table);
        self.members.iter_mut().for_each(|member| member.on.retain(|tie| !same_name(&tie.table, gone.name())));
        self.members.iter_mut().take(1).for_each(|first| first.how = JoinType::Inner);
        for table in 1..self.members.len() {
            if self.members[table].on.is_empty() {
                self.members[table].on = self.likely_tie(table, true).into_iter().collect();
            }
        }
    }

    /// Keys follow the table's new name, and a column that was renamed in its place.
    pub fn replace(&mut self, table: usize, sheet: Rc<Sheet>) -> Result<()> {
        check_name(&sheet.name, self.position(&sheet.name).is_some_and(|other| other != table), "table")?;
        check_sheet(&sheet)?;
        let old = std::mem::replace(&mut self.members[table].sheet, sheet.clone());
        let follow = |name: &mut String| {
            let is_renamed = sheet.column_named(name).is_none() && sheet.columns.len() == old.columns.len();
            old.column_named(name)
                .filter(|_| is_renamed)
                .into_iter()
                .for_each(|at| name.clone_from(&sheet.columns[at].name));
        };
        self.members[table].on.iter_mut().for_each(|tie| follow(&mut tie.columns[1]));
        for tie in
            self.members.iter_mut().flat_map(|member| &mut member.on).filter(|tie| same_name(&tie.table, &old.name))
        {
            tie.table.clone_from(&sheet.name);
            follow(&mut tie.columns[0]);
        }
        Ok(())
    }
}
