//! A query as a row of SELECTs, of which all but the last are WITH queries.

use joinlens_core::{JoinType, Side, TimeCondition, TimeRule, free_name, same_name};
use joinlens_query::{Change, ColumnRef, Expr, Input, Join, Key, Query, Schema, Scope, Step, period_conditions};

use super::expr::{conjunct, expression, qualified};
use super::select::{Item, Output, Select};
use crate::names::{self, Aliases};
use crate::nearest::is_column;
use crate::quote::{commas, identifier};

pub struct Statement<'a> {
    pub(super) query: &'a Query,
    pub(super) schemas: &'a [Schema],
    aliases: Aliases,
    /// Each WITH query's name, and its text after that name.
    with: Vec<(String, String)>,
    /// The tables that are WITH queries, each with that query's name.
    written_out: Vec<(&'a str, String)>,
    /// The input whose own steps are being printed, or `None` after a join.
    current_input: Option<&'a Input>,
    /// The columns that are read from here on. A hidden key among them must be passed on from SELECT to SELECT.
    read_later: Vec<ColumnRef>,
}

impl<'a> Statement<'a> {
    pub fn new(query: &'a Query, schemas: &'a [Schema]) -> Self {
        Self {
            query,
            schemas,
            aliases: Aliases::of(query),
            with: Vec::new(),
            written_out: Vec::new(),
            current_input: None,
            read_later: Vec::new(),
        }
    }

    /// Makes a table a WITH query. `definition` follows its name.
    pub fn write_out(&mut self, table: &'a str, definition: String) {
        let short = names::last_part(table);
        let name = if short == table { table.to_owned() } else { free_name(short, |name| self.is_table(name)) };
        self.written_out.push((table, name.clone()));
        self.with.push((name, definition));
    }

    /// The WITH clause for all that was printed so far.
    pub fn with_clause(&self) -> String {
        let queries: Vec<_> = self.with.iter().map(|(name, rest)| format!("{} {rest}", identifier(name))).collect();
        if queries.is_empty() { String::new() } else { format!("WITH {}\n", queries.join(",\n")) }
    }

    /// The rows after this many joins.
    pub fn rows(&mut self, joins: usize) -> Select {
        let query = self.query;
        let mut select = self.input(&query.from);
        if joins > 0 {
            select = self.joinable(select, &query.from);
        }
        for (position, join) in query.joins.iter().enumerate().take(joins) {
            let right = self.input(&join.right);
            let right = self.joinable(right, &join.right);
            self.current_input = None;
            self.read_later = columns_read(&query.joins[position..]);
            select = self.join(select, right, join);
            select = self.steps(select, &join.then, join.right.name());
        }
        select
    }

    /// Both sides of a join, each as one table under an alias.
    pub fn sides(&mut self, join: usize, aliases: [&str; 2]) -> [Select; 2] {
        Side::BOTH.map(|side| {
            let select = match Query::input_at(join, side).map(|input| self.query.input(input)) {
                Some(input) if input.steps.is_empty() => return self.table(input, aliases[side]),
                Some(input) => self.input(input),
                None => self.rows(join),
            };
            self.subquery(select, aliases[side])
        })
    }

    fn table(&self, input: &Input, alias: &str) -> Select {
        let written_out = self.written_out.iter().find(|(table, _)| same_name(table, &input.table));
        let table =
            written_out.map_or_else(|| names::table_name(&input.table, identifier), |(_, name)| identifier(name));
        let scope = Scope::of_table(input, self.schemas);
        let names = scope.columns.iter().map(|column| column.name.clone()).collect();
        Select::reading(aliased(&table, alias), alias, scope, names)
    }

    /// An input's table after its steps.
    fn input(&mut self, input: &'a Input) -> Select {
        self.current_input = Some(input);
        let select = self.table(input, self.aliases.get(input.name()));
        self.steps(select, &input.steps, input.name())
    }

    /// An input as one table of a FROM clause, under its alias.
    fn joinable(&mut self, select: Select, input: &Input) -> Select {
        let alias = self.aliases.get(input.name()).to_owned();
        let mut table = if input.steps.is_empty() { select } else { self.subquery(select, &alias) };
        table.scope = table.scope.aliased(input.name());
        if input.broadcast {
            table.broadcast.push(alias);
        }
        table
    }

    /// Ends a SELECT, and starts one that reads it under an alias. One with no list of columns is short enough to stand
    /// in FROM.
    fn subquery(&mut self, select: Select, alias: &str) -> Select {
        let (scope, outputs) = self.passed_on(&select);
        let keeps_names =
            outputs.iter().map(|output| &output.name).eq(select.scope.columns.iter().map(|own| &own.name));
        let table = if select.is_star() && keeps_names && select.from.len() == 1 {
            format!("({})", select.clauses(&outputs).join(" "))
        } else {
            identifier(&self.define(&select, &outputs))
        };
        Select::reading(aliased(&table, alias), alias, scope, outputs.into_iter().map(|output| output.name).collect())
    }

    /// Ends a SELECT as a WITH query, and starts one that reads it.
    pub(super) fn next_select(&mut self, select: Select) -> Select {
        let (scope, outputs) = self.passed_on(&select);
        let name = self.define(&select, &outputs);
        let names = outputs.into_iter().map(|output| output.name).collect();
        Select::reading(identifier(&name), &name, scope, names)
    }

    /// The columns that the next SELECT needs. They lose their tables there, so their names are made to differ.
    fn passed_on(&self, select: &Select) -> (Scope, Vec<Output>) {
        let mut scope = select.scope.clone();
        scope.hidden.retain(|key| self.read_later.iter().any(|column| select.scope.find(column) == Some(key)));
        let mut outputs: Vec<Output> = Vec::new();
        for (position, column) in scope.columns.iter().chain(&scope.hidden).enumerate() {
            let is_output = |name: &str| outputs.iter().any(|output| same_name(&output.name, name));
            let name = if position < scope.columns.len() && !is_output(&column.name) {
                column.name.clone()
            } else {
                free_name(&column.name, |name| is_output(name) || self.is_column(name))
            };
            outputs.push(Output { tag: column.tag, name });
        }
        (scope, outputs)
    }

    fn define(&mut self, select: &Select, outputs: &[Output]) -> String {
        let wanted = match self.current_input {
            Some(input) => format!("{}_fixed", self.aliases.get(input.name())),
            None => "joined".to_owned(),
        };
        let separator = if select.from.len() == 1 && select.conditions.is_empty() { " " } else { "\n  " };
        self.add_with(&wanted, &select.clauses(outputs).join(separator))
    }

    /// Adds a WITH query, and returns its name.
    pub(super) fn add_with(&mut self, wanted: &str, select: &str) -> String {
        let name = free_name(wanted, |name| self.is_table(name) || self.aliases.has(name));
        self.with.push((name.clone(), format!("AS (\n  {select}\n)")));
        name
    }

    fn is_table(&self, name: &str) -> bool {
        self.with.iter().any(|(known, _)| same_name(known, name))
            || self.query.inputs().any(|input| same_name(&input.table, name))
    }

    /// Whether a column has this name anywhere in the query.
    pub(super) fn is_column(&self, name: &str) -> bool {
        is_column(self.query, self.schemas, name)
    }

    fn join(&mut self, mut left: Select, mut right: Select, join: &Join) -> Select {
        // Typed SQL in a waiting condition could come to mean a column of the right side.
        let has_typed_sql = !left.conditions.is_empty() && self.query.steps().any(Step::has_sql);
        if has_typed_sql || !can_join(&left, join) {
            left = self.next_select(left);
        }
        let by_name = left.scope.joins_by_name(join);
        if let Some(time @ TimeCondition { at, rule: TimeRule::AsOf { column, direction }, .. }) = join.time_used() {
            let times = if time.swapped { [column, at] } else { [at, column] };
            let clauses = self.join_as_of([&left, &right], join, (time.side(), *direction), times);
            left.from.extend(clauses);
        } else {
            let on = condition(&left, &right, join);
            left.from.push(format!("{} JOIN {}{on}", join_words(join.how), right.from.concat()));
        }
        left.broadcast.append(&mut right.broadcast);

        for column in &mut right.scope.columns {
            column.tag = column.tag.map(|tag| tag + left.items.len());
        }
        left.items.append(&mut right.items);
        let right_scope = right.scope.clone();
        let left_scope = left.scope.clone();
        left.scope = left.scope.joined(join, right.scope);
        if by_name && join.how == JoinType::Full {
            for (position, key) in join.on.iter().enumerate() {
                let sides = [&left_scope, &right_scope].map(|scope| scope.find(&ColumnRef::bare(&key.right)));
                let [Some(left_key), Some(right_key)] = sides.map(|key| left.item(key?.tag)) else { continue };
                let coalesced = format!("coalesce({}, {})", left.sql(left_key), left.sql(right_key));
                let Some(name) = left.scope.columns.get(position).map(|column| column.name.clone()) else { continue };
                left.scope.columns[position].tag = left.add(Item::Merged { name, coalesced });
            }
        }
        // A hidden key that was passed on is an ordinary column of FROM, which `*` would give too.
        let passes_hidden = left.star.as_ref().is_none_or(|star| star.len() > left_scope.columns.len());
        // So would the helper of an as-of join.
        left.star = (!passes_hidden && !join.is_as_of()).then(|| left.visible_items());
        left
    }
}

/// Whether a join can follow in the FROM clause, though SQL applies the other clauses after it.
fn can_join(left: &Select, join: &Join) -> bool {
    let is_merged = |item: &Item| matches!(item, Item::Merged { .. });
    let reads_merged = join.left_columns().any(|column| left.item_of(column).is_some_and(is_merged));
    // The conditions name their columns' tables only if there was a join before, and a merged key has no table.
    let conditions_can_wait = left.from.len() > 1
        && !join.is_as_of()
        && !join.how.keeps_unmatched(Side::Right)
        && !left.items.iter().any(is_merged);
    left.is_open()
        && !left.is_projected
        && (left.conditions.is_empty() || conditions_can_wait)
        && (!reads_merged || (left.scope.joins_by_name(join) && join.how != JoinType::Full))
}

fn condition(left: &Select, right: &Select, join: &Join) -> String {
    if join.how == JoinType::Cross {
        String::new()
    } else if !join.has_condition() {
        " ON true".to_owned()
    } else if left.scope.joins_by_name(join) {
        format!(" USING ({})", commas(&join.on, |key| identifier(&key.left.name)))
    } else {
        format!(" ON {}", condition_on(left, right, join))
    }
}

/// The keys and the period of a join, each column with its table.
pub fn condition_on(left: &Select, right: &Select, join: &Join) -> String {
    let sign = if join.null_safe { "<=>" } else { "=" };
    let equality =
        |key| format!("{} {sign} {}", key_column(left, key, Side::Left), key_column(right, key, Side::Right));
    let mut conditions: Vec<String> = join.on.iter().map(equality).collect();
    if let Some(time) = &join.time {
        let period = period_conditions(&time.map(|side, column| with_table([left, right][side], column)));
        conditions.extend(period.iter().map(|condition| conjunct(condition, &|column| column.name.clone())));
    }
    conditions.join(" AND ")
}

/// One side of a key, after its changes.
pub fn key_column(select: &Select, key: &Key, side: Side) -> String {
    let column = match side {
        Side::Left => key.left.clone(),
        Side::Right => ColumnRef::bare(&key.right),
    };
    expression(&Change::all_applied(&key.changes[side], Expr::Column(column)), &|column| with_table(select, column))
}

pub(super) fn with_table(select: &Select, column: &ColumnRef) -> String {
    match select.item_of(column) {
        Some(Item::Stored { table, name }) => qualified(table, name),
        _ => select.column(column),
    }
}

fn columns_read(joins: &[Join]) -> Vec<ColumnRef> {
    let keys = joins.iter().flat_map(Join::left_columns).cloned();
    keys.chain(joins.iter().flat_map(|join| &join.then).flat_map(Step::reads)).collect()
}

fn aliased(table: &str, alias: &str) -> String {
    let alias = identifier(alias);
    if table == alias { alias } else { format!("{table} AS {alias}") }
}

pub(super) fn join_words(how: JoinType) -> &'static str {
    match how {
        JoinType::Inner => "INNER",
        JoinType::Left => "LEFT",
        JoinType::Right => "RIGHT",
        JoinType::Full => "FULL OUTER",
        JoinType::Semi => "LEFT SEMI",
        JoinType::Anti => "LEFT ANTI",
        JoinType::Cross => "CROSS",
    }
}
