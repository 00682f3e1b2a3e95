//! What would make a chain cheaper or safer, each with its before and after.

use joinlens_codegen::total_code;
use joinlens_core::{Column, Condition, Join, JoinType, Result, Side, Table, same_name};
use joinlens_lang::{Language, last_table};
use joinlens_scenario::{Chain, Member, TableSet};

use super::Lab;
use crate::page::{Advice, Amount, Flow};

/// Spark's own limit is 8 GiB, but every executor must hold the table.
const MOST_BROADCAST_BYTES: f64 = 1e9;
const WORTHWHILE_GAIN: f64 = 1.25;

fn advice(
    title: &str,
    message: String,
    measure: &str,
    amounts: [Amount; 2],
    change: Option<(String, Chain)>,
) -> Advice {
    Advice { title: title.to_owned(), message, measure: measure.to_owned(), amounts, in_bytes: false, change }
}

impl Lab<'_> {
    pub(super) fn advice(&mut self, written: &Flow, best: &Flow) -> Result<Vec<Advice>> {
        let mut all: Vec<Advice> = self.late_join(written, best)?.into_iter().collect();
        for table in 0..self.graph.len() {
            all.extend(
                [
                    self.fan_trap(table)?,
                    self.late_filter(table)?,
                    self.membership(table)?,
                    self.broadcast(table, written)?,
                ]
                .into_iter()
                .flatten(),
            );
        }
        Ok(all)
    }

    fn changed(&self, table: usize, change: impl FnOnce(&mut Member)) -> Chain {
        let mut chain = self.chain.clone();
        change(&mut chain.members[table]);
        chain
    }

    /// The size of a set if one table were joined in another way, or had other rows.
    fn with(&self, table: usize, how: JoinType, rows: &Table, set: TableSet) -> Result<Amount> {
        let (mut hows, mut tables) = (self.hows.to_vec(), self.tables.to_vec());
        (hows[table], tables[table]) = (how, rows.clone());
        let chain = self.changed(table, |member| {
            member.how = if how.pairs_rows() && member.how == JoinType::Inner { JoinType::Inner } else { how }
        });
        Lab::new(&chain, &chain.graph()?, self.world, &tables, &hows)?.amount(set)
    }

    fn is_leaf(&self, table: usize) -> bool {
        table > 0
            && !self
                .chain
                .members
                .iter()
                .flat_map(|member| &member.on)
                .any(|tie| self.chain.position(&tie.table) == Some(table))
    }

    fn late_join(&self, written: &Flow, best: &Flow) -> Result<Option<Advice>> {
        let largest = |flow: &Flow| {
            flow.steps[..flow.steps.len() - 1]
                .iter()
                .map(|step| step.after)
                .max_by(|a, b| a.rows.total_cmp(&b.rows))
                .unwrap_or_default()
        };
        let amounts = [largest(written), largest(best)];
        let moved =
            best.tables.iter().enumerate().filter(|&(now, &was)| was > now.max(1)).max_by_key(|&(now, &was)| was - now);
        let Some((_, &table)) = moved.filter(|_| amounts[0].rows > amounts[1].rows * WORTHWHILE_GAIN) else {
            return Ok(None);
        };
        let name = self.chain.members[table].name();
        let message = format!(
            "The join with {name} leaves fewer rows than those before it. Made earlier, it spares them rows that are dropped or multiplied for nothing."
        );
        let change = ("Use the best order".to_owned(), self.chain.reordered(&best.tables)?);
        Ok(Some(Advice {
            in_bytes: self.chain.is_estimated(),
            ..advice("A selective join comes late", message, "Largest intermediate result", amounts, Some(change))
        }))
    }

    fn membership(&mut self, table: usize) -> Result<Option<Advice>> {
        let member = &self.chain.members[table];
        let has_only_keys = member
            .sheet
            .columns
            .iter()
            .all(|column| member.on.iter().any(|tie| same_name(&tie.columns[1], &column.name)));
        if member.how != JoinType::Inner || !self.is_leaf(table) || !(member.only_tests || has_only_keys) {
            return Ok(None);
        }
        let (name, all) = (member.name(), self.everything());
        let inner = self.amount(all)?;
        let added = match self.matching_row(table)? {
            Some(row) => self.with(table, JoinType::Inner, &row, all)?.rows,
            None => inner.rows / self.amount(1 << table)?.rows.max(1.0),
        };
        let message = format!(
            "No column of {name} is needed, so this join only tests membership. If one of its rows were there twice, the inner join would silently repeat rows. A semi join cannot."
        );
        let gained = Amount { rows: added, exact: inner.exact.map(|_| added as u64), ..Amount::default() };
        let change = ("Make it a semi join".to_owned(), self.changed(table, |member| member.how = JoinType::Semi));
        Ok(Some(advice(
            "This should be a semi join",
            message,
            "Rows that one duplicate adds, inner and semi",
            [gained, Amount::NONE],
            Some(change),
        )))
    }

    /// A table of its one row with the most matches in the table that it is tied to.
    fn matching_row(&self, table: usize) -> Result<Option<Table>> {
        let (tie, own) = (&self.chain.members[table].on[0], &self.tables[table]);
        let join = Join::new(
            &self.tables[self.chain.position(&tie.table).unwrap_or(0)],
            own,
            &Condition::on([(&tie.columns[0], &tie.columns[1])], false),
        )?;
        let row = (0..own.rows()).max_by_key(|&row| join.ledger().key_of(Side::Right, row as u32).matches(Side::Right));
        row.map(|row| {
            Table::new(
                own.names()
                    .iter()
                    .zip(own.columns().iter().map(|column| Column::from_values(column.data_type(), [column.get(row)]))),
            )
        })
        .transpose()
    }

    fn broadcast(&mut self, table: usize, written: &Flow) -> Result<Option<Advice>> {
        let (step, bytes) = (&written.steps[table.saturating_sub(1)], written.inputs[table].bytes);
        if self.chain.members[table].broadcast
            || !step.shuffles[usize::from(table > 0)]
            || bytes > MOST_BROADCAST_BYTES
            || 10.0 * bytes > written.shuffled.bytes
        {
            return Ok(None);
        }
        let (hinted, name) = (self.changed(table, |member| member.broadcast = true), self.chain.members[table].name());
        let amounts = [written.shuffled, self.flow(&hinted, &written.tables)?.shuffled];
        let message = format!(
            "{name} is small enough to send to every executor, but Spark's estimate of it is not within the threshold. With a hint, the other side is not shuffled for this join."
        );
        let found = Advice {
            in_bytes: true,
            ..advice(
                "A table could be broadcast",
                message,
                "Shuffled",
                amounts,
                Some((format!("Broadcast {name}"), hinted)),
            )
        };
        Ok(Some(found).filter(|_| amounts[0].bytes > amounts[1].bytes * WORTHWHILE_GAIN))
    }

    fn late_filter(&mut self, table: usize) -> Result<Option<Advice>> {
        let member = &self.chain.members[table];
        if !member.filters_late() {
            return Ok(None);
        }
        let amounts = [
            self.amount(self.everything())?,
            self.with(table, JoinType::Left, &self.tables[table], self.everything())?,
        ];
        let message = format!(
            "The filter on {} comes after its left join and rejects NULL, so rows with no match are dropped: Spark runs an inner join.",
            member.name()
        );
        let change = (
            format!("Filter {} before the join", member.name()),
            self.changed(table, |member| member.filter_first = true),
        );
        Ok(Some(advice("A filter undoes a left join", message, "Result", amounts, Some(change))))
    }

    fn fan_trap(&mut self, parent: usize) -> Result<Option<Advice>> {
        let mut children = Vec::new();
        for (child, member) in self.chain.members.iter().enumerate() {
            let is_child = member.how.pairs_rows()
                && !member.on.is_empty()
                && member.on.iter().all(|tie| self.chain.position(&tie.table) == Some(parent));
            if is_child && self.graph.is_free(parent) && self.is_leaf(child) {
                let size = |how| {
                    self.with(child, how, &self.tables[child], 1 << parent | 1 << child).map(|amount| amount.rows)
                };
                children.extend((size(JoinType::Inner)? > size(JoinType::Semi)? * 1.001).then_some(child));
            }
        }
        let [first, second, ..] = children[..] else { return Ok(None) };
        let name = |table: usize| self.chain.members[table].name();
        let mut message = format!(
            "{} and {} both have several rows for a row of {}, so each repeats the other's.",
            name(first),
            name(second),
            name(parent)
        );
        message.extend(
            [[first, second], [second, first]]
                .into_iter()
                .filter_map(|[child, other]| self.inflated_total(parent, child, other)),
        );
        message += " Aggregate each to one row per key before joining.";
        let amounts = [
            self.amount(1 << parent | 1 << first | 1 << second)?,
            self.with(first, JoinType::Semi, &self.tables[first], 1 << parent)?,
        ];
        Ok(Some(advice(
            "Two tables multiply through one",
            message,
            "Rows, as joined and if aggregated first",
            amounts,
            None,
        )))
    }

    fn inflated_total(&self, parent: usize, child: usize, other: usize) -> Option<String> {
        let member = &self.chain.members[child];
        let is_measure = |at: &usize| {
            joinlens_diagnose::is_measure(&self.tables[child].names()[*at], &self.tables[child].columns()[*at])
        };
        let is_key = |at: &usize| member.on.iter().any(|tie| member.sheet.column_named(&tie.columns[1]) == Some(*at));
        let column =
            &member.sheet.columns[(0..member.sheet.columns.len()).filter(is_measure).find(|at| !is_key(at))?].name;
        let total = |tables: &[usize]| {
            let chain = Chain::new(tables.iter().map(|&table| self.chain.members[table].clone()).collect());
            last_table(&total_code(&chain, member.name(), column), Language::PySpark, &self.world.tables)
                .ok()?
                .columns()[0]
                .get(0)
                .text()
        };
        Some(format!(
            " The sum of {column} goes from {} to {}.",
            total(&[parent, child])?,
            total(&[parent, child, other])?
        ))
    }
}
