//! Random queries over small tables whose columns share names. Each lowers without an error.

use fastrand::Rng;
use joinlens_core::{Bound, DataType, Direction, JoinType, Side, TimeCondition, TimeRule};
use joinlens_query::{Change, ColumnRef, Expr, Input, Join, Key, Query, Scope, ScopeColumn, Step};

use super::{Tables, lowered, schemas, table};

const NAMES: [&str; 5] = ["k", "v", "s", "n", "my col"];

pub fn tables() -> Tables {
    let cells = |rows: &[[&'static str; 3]]| -> Vec<_> {
        rows.iter().map(|row| row.map(|cell| (cell != "-").then_some(cell))).collect()
    };
    vec![
        table(
            "a",
            &[("k", "bigint"), ("v", "int"), ("s", "string")],
            &cells(&[["1", "1", " P"], ["1", "1", " P"], ["2", "-", "q"], ["-", "3", "7"], ["3", "2", "-"]]),
        ),
        table(
            "b",
            &[("s", "string"), ("K", "int"), ("w", "bigint")],
            &cells(&[["q", "1", "2"], ["7", "2", "2"], ["-", "-", "1"], ["q", "4", "-"]]),
        ),
        table(
            "shop.c",
            &[("v", "int"), ("k", "bigint"), ("x.y", "decimal(4,1)")],
            &cells(&[["1", "1", "1.0"], ["2", "3", "2.5"], ["-", "5", "-"]]),
        ),
    ]
}

pub struct Generator {
    random: Rng,
    /// Draws what leaves a query's shape as it is: the changes to its keys, and the names of its sums.
    details: Rng,
    tables: Tables,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        Self { random: Rng::with_seed(seed), details: Rng::with_seed(!seed), tables: tables() }
    }

    pub fn query(&mut self) -> Query {
        self.query_with(|_, _, _| None)
    }

    /// Most of its joins have a period or an as-of.
    pub fn query_in_time(&mut self) -> Query {
        self.query_with(|generator, left, right| (!generator.one_in(4)).then(|| generator.time(left, right)))
    }

    fn time(&mut self, left: &Scope, right: &Scope) -> TimeCondition<ColumnRef> {
        let rule = match self.pick(&[None, None, Some(Direction::Backward), Some(Direction::Forward)]) {
            Some(direction) => TimeRule::AsOf { column: (), direction },
            None => {
                let [from, to] = [(); 2].map(|()| {
                    let bound = Bound { column: (), included: self.one_in(2), null_is_open: !self.one_in(3) };
                    (!self.one_in(8)).then_some(bound)
                });
                TimeRule::Within { from, to }
            }
        };
        TimeCondition { at: (), rule, swapped: self.one_in(3) }.map(|side, ()| match side {
            Side::Left => self.column(left).reference(),
            Side::Right => ColumnRef::bare(&self.column(right).name),
        })
    }

    fn query_with(&mut self, time: fn(&mut Self, &Scope, &Scope) -> Option<TimeCondition<ColumnRef>>) -> Query {
        let mut query = Query { from: self.input(), joins: Vec::new() };
        for _ in 0..self.random.u64(..4) {
            let left = self.scope(&query);
            let right = self.input();
            let right_scope = Scope::of_input(&right, &schemas(&self.tables));
            let on = (0..self.pick(&[0, 1, 1, 1, 1, 1, 2, 2])).map(|_| self.key(&left, &right_scope)).collect();
            let join = Join {
                right,
                time: time(self, &left, &right_scope),
                null_safe: self.one_in(6),
                keeps_both_keys: self.one_in(5),
                ..Join::new("", self.pick(&JoinType::ALL), on)
            };
            if self.change(&mut query, |query| query.push(join)) {
                self.add_steps(&mut query);
            }
        }
        query
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        // A `usize` would be drawn differently in wasm.
        items[self.random.u64(..items.len() as u64) as usize].clone()
    }

    fn one_in(&mut self, times: u32) -> bool {
        self.random.u32(..times) == 0
    }

    fn scope(&self, query: &Query) -> Scope {
        Scope::of_query(query, &schemas(&self.tables))
    }

    /// Makes a change, unless the query would then fail or grow large.
    fn change(&self, query: &mut Query, change: impl FnOnce(&mut Query)) -> bool {
        let mut changed = query.clone();
        change(&mut changed);
        let works = lowered(&changed, &self.tables).is_ok_and(|rows| rows.rows() <= 100);
        if works {
            *query = changed;
        }
        works
    }

    fn input(&mut self) -> Input {
        let mut query = Query::of(self.pick(&["a", "b", "shop.c"]));
        query.from.alias = self.one_in(6).then(|| self.pick(&["x", "b", "order", "y z"]).to_owned());
        query.from.broadcast = self.one_in(8);
        self.add_steps(&mut query);
        query.from
    }

    fn add_steps(&mut self, query: &mut Query) {
        for _ in 0..self.pick(&[0, 0, 0, 1, 1, 2, 3]) {
            let step = self.step(&self.scope(query));
            self.change(query, |query| {
                query.joins.last_mut().map_or(&mut query.from.steps, |join| &mut join.then).push(step);
            });
        }
    }

    fn column(&mut self, scope: &Scope) -> ScopeColumn {
        self.pick(&[&scope.columns[..], &scope.hidden].concat())
    }

    fn key(&mut self, left: &Scope, right: &Scope) -> Key {
        let left = self.column(left);
        let namesake = right.find(&ColumnRef::bare(&left.name)).filter(|_| !self.one_in(4));
        let mut key = Key::new(left.reference(), &namesake.cloned().unwrap_or_else(|| self.column(right)).name);
        if self.details.u32(..5) == 0 {
            let changes = changes();
            for own in &mut key.changes {
                for _ in 0..self.details.u32(..3) {
                    own.push(changes[self.details.u32(..changes.len() as u32) as usize].clone());
                }
            }
        }
        key
    }

    fn step(&mut self, scope: &Scope) -> Step {
        let column = self.column(scope).name;
        let other = self.column(scope).name;
        let name = self.pick(&NAMES).to_owned();
        let keys = if self.one_in(8) { Vec::new() } else { vec![other] };
        match self.random.u32(..11) {
            0..3 => Step::Filter(self.condition(scope, 2)),
            3 => Step::Distinct,
            4 => Step::Compute { column: name, value: self.value(scope, 2) },
            5 | 6 => Step::Clean { column, change: self.pick(&changes()) },
            7 => Step::Rename { column, to: name },
            8 => Step::Latest { by: column, keys },
            9 => Step::Aggregate {
                keys,
                count: "rows".to_owned(),
                sums: vec![column],
                prefix: if self.details.bool() { "sum_" } else { "" }.to_owned(),
            },
            _ => Step::Select((0..self.random.u64(1..4)).map(|_| self.column(scope).reference()).collect()),
        }
    }

    fn condition(&mut self, scope: &Scope, depth: u32) -> Expr {
        let (name, count) = self.pick(&[
            ("=", 2),
            ("<", 2),
            (">=", 2),
            ("<=>", 2),
            ("isnull", 1),
            ("isnotnull", 1),
            ("in", 3),
            ("between", 3),
        ]);
        match self.random.u32(..if depth == 0 { 1 } else { 6 }) {
            3 => Expr::call("not", [self.condition(scope, depth - 1)]),
            4 | 5 => Expr::call(self.pick(&["and", "or"]), [(); 2].map(|()| self.condition(scope, depth - 1))),
            _ if self.one_in(10) => Expr::call("like", [self.value(scope, 0), Expr::text("%q")]),
            _ => Expr::call(name, (0..count).map(|_| self.value(scope, depth.min(1))).collect::<Vec<_>>()),
        }
    }

    fn value(&mut self, scope: &Scope, depth: u32) -> Expr {
        let literal = |text: &str, data_type: &str| Expr::Literal(Some(text.to_owned()), data_type.parse().unwrap());
        let kind = self.random.u32(..if depth == 0 { 6 } else { 11 });
        let mut inner = || self.value(scope, depth.saturating_sub(1));
        match kind {
            0..4 => Expr::Column(self.column(scope).reference()),
            4 => Expr::int(self.random.i32(-1..4)),
            5 => self.pick(&[
                literal("2", "bigint"),
                literal("1.5", "decimal(2,1)"),
                literal("2.5", "double"),
                literal("q", "string"),
                Expr::Literal(None, DataType::Void),
            ]),
            6 | 7 => {
                let args = [inner(), inner()];
                Expr::call(self.pick(&["+", "-", "*", "coalesce", "concat", "nullif"]), args)
            }
            8 => {
                let arg = inner();
                Expr::call(self.pick(&["unary -", "abs", "upper", "length"]), [arg])
            }
            9 => Expr::TryCast(Box::new(inner()), DataType::Int),
            _ => {
                let values = [inner(), inner()];
                Expr::Case([self.condition(scope, 0)].into_iter().chain(values).collect())
            }
        }
    }
}

/// One of every kind.
pub fn changes() -> Vec<Change> {
    vec![
        Change::Trim,
        Change::Lower,
        Change::Replace("q".to_owned(), "'\\".to_owned()),
        Change::Translate("qP ".to_owned(), "7".to_owned()),
        Change::StripPrefix(" ".to_owned()),
        Change::StripSuffix(".0".to_owned()),
        Change::Parts("/".to_owned(), -2),
        Change::Serials,
        Change::Pad(5),
        Change::Round(1),
        Change::Cast(DataType::BigInt),
        Change::Cast(DataType::String),
        Change::Dates(vec!["dd/MM/yyyy".to_owned(), "M-d-yy".to_owned()]),
        Change::NullIf("7".to_owned()),
    ]
}
