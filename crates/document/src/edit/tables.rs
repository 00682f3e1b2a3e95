//! Changes to a table, which the query's keys and steps follow.

use std::rc::Rc;

use joinlens_core::{Code, DataType, Error, Result, free_name, same_name};
use joinlens_query::{Input, Query, Scope, Step};

use crate::sheet_edit::check_name;
use crate::{Document, Sheet, SheetEdit};

impl Document {
    pub(super) fn sheet_mut(&mut self, input: usize) -> &mut Sheet {
        let place = self.place_of(self.query.input(input));
        let sheet = Rc::make_mut(&mut self.tables[place]);
        sheet.modified = true;
        sheet
    }

    pub(super) fn edit_sheet(&mut self, input: usize, edit: &SheetEdit) -> Result<()> {
        let before = self.sheet(input).clone();
        let mut sheet = Sheet::clone(&before);
        sheet.apply(edit)?;
        if sheet != *before {
            *self.sheet_mut(input) = Sheet { modified: true, ..sheet };
        }
        if let SheetEdit::RenameColumn(column, new) = edit
            && let Some(old) = before.columns.get(*column)
        {
            self.follow_column(&before.name, &old.name, new);
        }
        Ok(())
    }

    pub(super) fn read_key_as_text(&mut self, join: usize, key: usize) -> Result<()> {
        let key = self.query.joins[join].on[key].clone();
        let owner =
            self.left_scope(join).find(&key.left).and_then(|column| self.query.position(column.input.as_ref()?));
        for (input, name) in [(owner, &key.left.name), (Some(join + 1), &key.right)] {
            if let Some(input) = input
                && let Some(column) = self.sheet(input).column_named(name)
            {
                self.edit_sheet(input, &SheetEdit::RetypeColumn(column, DataType::String))?;
            }
        }
        Ok(())
    }

    pub(super) fn rename_table(&mut self, input: usize, name: &str) -> Result<()> {
        let place = self.place_of(self.query.input(input));
        let is_alias = self.query.inputs().filter_map(|input| input.alias.as_ref()).any(|alias| same_name(alias, name));
        check_name(name, is_alias || self.table_named(name).is_some_and(|other| other != place), "table")?;
        let old = std::mem::replace(&mut Rc::make_mut(&mut self.tables[place]).name, name.to_owned());
        if let Some(total) = self.total.as_mut().filter(|total| total.table == old) {
            name.clone_into(&mut total.table);
        }
        self.rename_everywhere(|query| {
            // Code may have given the old name to another table, as an alias.
            if query.inputs().any(|input| input.table == old && input.alias.is_none()) {
                query.redirect(&old, name);
            }
            for input in query.inputs_mut().filter(|input| input.table == old) {
                name.clone_into(&mut input.table);
            }
        });
        Ok(())
    }

    /// A column that takes another's place in the list is that one, renamed.
    pub(super) fn set_columns(&mut self, input: usize, columns: &[(String, DataType)]) -> Result<()> {
        let old = self.sheet(input).clone();
        let named = columns.iter().map(|(name, data_type)| (name.as_str(), *data_type));
        let new = Sheet { size: old.size, modified: true, ..Sheet::with_columns(&old.name, named) };
        if columns.is_empty() {
            return Err(Error::new(Code::InvalidArgument, "A table needs at least one column."));
        }
        for (position, (name, _)) in columns.iter().enumerate() {
            check_name(name, new.column_named(name) != Some(position), "column")?;
        }
        if old.columns.len() == new.columns.len() {
            for (before, now) in old.columns.iter().zip(&new.columns) {
                if new.column_named(&before.name).is_none() {
                    self.follow_column(&old.name, &before.name, &now.name);
                }
            }
        }
        *self.sheet_mut(input) = new;
        Ok(())
    }

    pub(super) fn reread(&mut self, input: usize, sheet: Sheet) {
        let place = self.place_of(self.query.input(input));
        self.tables[place] = Rc::new(Sheet { name: self.tables[place].name.clone(), ..sheet });
    }

    /// The steps stay if this is the same table again: the rows that a link left out, or a file of the same name.
    pub(super) fn replace_table(&mut self, input: usize, sheet: &Sheet) {
        let old = self.sheet(input).clone();
        if let Some(filled) = old.filled_from(sheet) {
            return self.reread(input, filled);
        }
        let old_input = self.query.input(input).clone();
        let is_same_table = old.left_out.is_some() || same_name(&old.name, &sheet.name);
        let keeps_steps = is_same_table && can_run_on(&old_input, sheet);
        let is_kept = |step: &Step| keeps_steps || *step == Step::Distinct;
        if !is_same_table {
            // How the keys were cleaned suited the old table's values.
            for key in &mut self.query_mut().joins[Query::place_of(input).0].on {
                key.changes = Default::default();
            }
            let (join, side) = Query::place_of(input);
            let join = &mut self.query_mut().joins[join];
            if join.time_columns_mut(side).any(|column| sheet.column_named(&column.name).is_none()) {
                join.time = None;
            }
        }

        self.query_mut().input_mut(input).table.clear();
        self.query_mut().input_mut(input).alias = None;
        self.drop_if_unused(&old.name);
        let name = self.insert_table(sheet);
        let steps = old_input.steps.iter().filter(|step| is_kept(step)).cloned().collect();
        *self.query_mut().input_mut(input) = Input { steps, broadcast: old_input.broadcast, ..Input::of(&name) };
        self.rename_everywhere(|query| query.redirect(old_input.name(), &name));
        self.drop_needless_aliases();
    }

    /// Adds a table under a name that is free, and returns that.
    pub(super) fn insert_table(&mut self, sheet: &Sheet) -> String {
        let is_taken = |name: &str| self.table_named(name).is_some() || self.query.position(name).is_some();
        let name = free_name(&sheet.name, is_taken);
        self.tables.push(Rc::new(Sheet { name: name.clone(), ..sheet.clone() }));
        name
    }

    pub(super) fn drop_if_unused(&mut self, table: &str) {
        let waiting = self.aside.iter().map(|join| &join.right);
        if self.query.inputs().chain(waiting).all(|input| input.table != table) {
            self.tables.retain(|sheet| sheet.name != table);
        }
    }

    pub(super) fn drop_needless_aliases(&mut self) {
        for position in 0..self.query.input_count() {
            let Input { table, alias: Some(alias), .. } = self.query.input(position).clone() else { continue };
            if self.query.position(&table).is_none() {
                self.query_mut().input_mut(position).alias = None;
                self.rename_everywhere(|query| query.redirect(&alias, &table));
            }
        }
    }

    fn follow_column(&mut self, table: &str, old: &str, new: &str) {
        if let Some(total) = self.total.as_mut().filter(|total| total.table == table && total.column == old) {
            new.clone_into(&mut total.column);
        }
        self.rename_everywhere(|query| {
            for input in 0..query.input_count() {
                if query.input(input).table == table {
                    query.rename_column(input, old, new);
                }
            }
        });
    }
}

/// Whether every column that an input's steps name would be there, if it read this table.
fn can_run_on(input: &Input, sheet: &Sheet) -> bool {
    let mut scope = Scope::of_table(&Input::of(&sheet.name), &[sheet.schema()]);
    input.steps.iter().all(|step| {
        let after = scope.clone().after(step);
        let has = |scope: &Scope, name: &str| scope.columns.iter().any(|column| same_name(&column.name, name));
        let is_made = |name: &str| matches!(step, Step::Compute { column, .. } if same_name(column, name));
        let fits = step.clone().names_mut().into_iter().all(|name| has(&scope, name) || is_made(name));
        scope = after;
        fits
    })
}
