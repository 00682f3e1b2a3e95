use std::rc::Rc;

use joinlens_core::{Code, Error, JoinType, Result, Side, same_name};

use crate::sheet_edit::check_name;
use crate::stored::MAX_STEPS;
use crate::{JoinStep, Language, Prepare, Scenario, Sheet, SheetEdit};

/// A change to a scenario.
#[derive(Debug, Clone, PartialEq)]
pub enum Edit {
    Sheet(Side, SheetEdit),
    RenameTable(Side, String),
    /// Puts a new table on one side.
    ReplaceTable(Side, Rc<Sheet>),
    /// Puts one of the scenario's tables on one side. The other side's table makes a self-join.
    ChooseTable(Side, String),
    /// The same table, read from its file in another way.
    Reread(Side, Rc<Sheet>),
    /// Everything about the join but its tables.
    SetJoin(Box<JoinStep>),
    SetHow(JoinType),
    SetKeys(Vec<[String; 2]>),
    SetNullSafe(bool),
    SetDistinct(Side, bool),
    /// Exchanges the tables, with their keys, steps and distinct settings. The join type stays.
    Swap,
    /// With no text, the controls write this language's code again.
    SetCode(Language, Option<Rc<str>>),
}

impl Scenario {
    /// The scenario after an edit, or why the edit is refused.
    pub fn edited(&self, edit: &Edit) -> Result<Self> {
        let mut next = self.clone();
        match *edit {
            Edit::Sheet(side, ref edit) => {
                Rc::make_mut(&mut next.tables[self.position(side)]).apply(edit)?;
                if let SheetEdit::RenameColumn(column, name) = edit {
                    next.rename_keys(side, self.sheet(side), *column, name);
                }
            }
            Edit::RenameTable(side, ref name) => {
                let position = self.position(side);
                check_name(name, self.table_named(name).is_some_and(|other| other != position), "table")?;
                self.sides_sharing(side).for_each(|side| *next.name_mut(side) = name.clone());
                Rc::make_mut(&mut next.tables[position]).name = name.clone();
            }
            Edit::ReplaceTable(side, ref sheet) => {
                if !self.is_self_join() {
                    next.tables.remove(self.position(side));
                }
                let mut sheet = Sheet::clone(sheet);
                let names = [sheet.name.clone()].into_iter().chain((2..).map(|copy| format!("{}_{copy}", sheet.name)));
                sheet.name = names.into_iter().find(|name| next.table_named(name).is_none()).unwrap_or_default();
                *next.name_mut(side) = sheet.name.clone();
                next.tables.push(Rc::new(sheet));
                next.join_mut().prepare[side].clear();
            }
            Edit::ChooseTable(side, ref name) => {
                if let Some(position) = self.table_named(name) {
                    *next.name_mut(side) = self.tables[position].name.clone();
                    next.join_mut().prepare[side].clear();
                }
            }
            Edit::Reread(side, ref sheet) => {
                next.tables[self.position(side)] =
                    Rc::new(Sheet { name: self.sheet(side).name.clone(), ..Sheet::clone(sheet) });
            }
            Edit::SetJoin(ref join) => return self.with_join(join),
            Edit::SetHow(how) => next.join_mut().how = how,
            Edit::SetKeys(ref keys) => next.join_mut().on = keys.clone(),
            Edit::SetNullSafe(on) => next.join_mut().null_safe = on,
            Edit::SetDistinct(Side::Left, on) => next.join_mut().distinct_left = on,
            Edit::SetDistinct(Side::Right, on) => next.join_mut().distinct_right = on,
            Edit::SetCode(language, ref text) => return Ok(self.with_code(language, text.clone())),
            Edit::Swap => {
                next.from = self.join().table.clone();
                let join = next.join_mut();
                join.table = self.from.clone();
                join.on.iter_mut().for_each(|pair| pair.reverse());
                join.prepare.reverse();
                std::mem::swap(&mut join.distinct_left, &mut join.distinct_right);
            }
        }
        Ok(next)
    }

    pub fn with_join(&self, join: &JoinStep) -> Result<Self> {
        if join.prepare.iter().any(|steps| steps.len() > MAX_STEPS) {
            return Err(Error::new(
                Code::LimitExceeded,
                format!("A table takes at most {MAX_STEPS} steps before the join."),
            ));
        }
        let mut next = self.clone();
        *next.join_mut() = JoinStep { table: self.join().table.clone(), ..join.clone() };
        Ok(next)
    }

    pub fn with_code(&self, language: Language, text: Option<Rc<str>>) -> Self {
        let mut next = self.clone();
        next.code.set(language, text);
        next
    }

    pub(crate) fn table_named(&self, name: &str) -> Option<usize> {
        self.tables.iter().position(|sheet| same_name(&sheet.name, name))
    }

    fn sides_sharing(&self, side: Side) -> impl Iterator<Item = Side> + use<> {
        let both = self.is_self_join();
        Side::BOTH.into_iter().filter(move |&other| both || other == side)
    }

    fn rename_keys(&mut self, side: Side, before: &Sheet, column: usize, name: &str) {
        for side in self.sides_sharing(side) {
            for pair in self.join_mut().on.iter_mut().filter(|pair| before.column_named(&pair[side]) == Some(column)) {
                pair[side] = name.to_owned();
            }
            let used = self.join_mut().prepare[side].iter_mut().flat_map(Prepare::columns_mut);
            used.filter(|old| before.column_named(old) == Some(column)).for_each(|old| *old = name.to_owned());
        }
    }
}
