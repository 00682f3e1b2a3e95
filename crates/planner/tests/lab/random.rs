//! Random queries over small tables: trees and cycles, every join type and step, NULL keys and shared names.

use fastrand::Rng;
use joinlens_core::{Column, DataType, Direction, JoinType, Side, Table, TimeCondition, Value};
use joinlens_query::{Change, ColumnRef, Expr, Input, Join, Key, Scope, Step};

use crate::case::{Case, sql};

fn random_table(random: &mut Rng, name: &str) -> (String, Table) {
    let rows = if random.u8(..12) == 0 { 0 } else { random.usize(3..7) };
    let names = ["a".to_owned(), random.choice(["b", "c"]).unwrap().to_owned(), format!("{name}_cost")];
    let columns = names.map(|name| {
        let is_int = random.u8(..10) == 0;
        let mut value = |_| match random.i32(0..7) {
            6 => Value::Null,
            number if is_int => Value::Int(number % 3),
            number => Value::BigInt((number % 3).into()),
        };
        let values: Vec<_> = (0..rows).map(&mut value).collect();
        (name, Column::from_values(if is_int { DataType::Int } else { DataType::BigInt }, values))
    });
    (name.to_owned(), Table::new(columns).unwrap())
}

fn column(random: &mut Rng, scope: &Scope) -> ColumnRef {
    let all: Vec<_> = scope.columns.iter().chain(&scope.hidden).collect();
    let found = random.choice(all).unwrap();
    if random.u8(..6) == 0 { ColumnRef::bare(&found.name) } else { found.reference() }
}

fn filter(random: &mut Rng, column: ColumnRef) -> Step {
    match random.u8(..6) {
        0 => sql(&format!("{} < 2", column.name)),
        1 => sql(&format!("{}.{} IS NULL", column.input.unwrap_or_default(), column.name)),
        2 => Step::Filter(Expr::call("isnull", [Expr::Column(column)])),
        _ => Step::Filter(Expr::call("<", [Expr::Column(column), Expr::int(2)])),
    }
}

fn step(random: &mut Rng, scope: &Scope) -> Step {
    let chosen = column(random, scope);
    let other = column(random, scope);
    match random.u8(..11) {
        0 => Step::Distinct,
        1 | 2 => Step::Select(vec![chosen, other]),
        3 => Step::clean(&chosen.name, Change::Cast(DataType::BigInt)),
        4 => Step::Rename { column: chosen.name, to: random.choice(["b", "z"]).unwrap().to_owned() },
        5 => Step::Compute { column: "a".to_owned(), value: Expr::call("%", [Expr::Column(chosen), Expr::int(2)]) },
        6 => Step::Latest { by: chosen.name, keys: vec![other.name] },
        7 => {
            Step::Aggregate { keys: vec![chosen.name], count: "n".to_owned(), sums: Vec::new(), prefix: String::new() }
        }
        8 => Step::Filter(Expr::call("<=", [Expr::Column(chosen), Expr::Column(other)])),
        _ => filter(random, chosen),
    }
}

fn add_steps(random: &mut Rng, case: &Case, input: &mut Input) {
    while random.u8(..6) == 0 {
        input.steps.push(step(random, &Scope::of_input(input, &case.schemas())));
    }
}

fn random_join(random: &mut Rng, case: &Case) -> Join {
    use JoinType::*;
    let how = random.choice([Inner, Inner, Inner, Inner, Inner, Left, Left]).unwrap();
    let how = if random.u8(..4) == 0 { random.choice(JoinType::ALL).unwrap() } else { how };
    let table = if random.u8(..8) == 0 { 0 } else { case.query.input_count() };
    let mut join = Join::new(&case.tables[table].0, how, Vec::new());
    add_steps(random, case, &mut join.right);
    let left = Scope::of_query(&case.query, &case.schemas());
    let right = Scope::of_input(&join.right, &case.schemas());
    for _ in 0..random.choice([0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2]).unwrap() {
        let earlier = column(random, &left);
        let namesake = right.find(&ColumnRef::bare(&earlier.name)).filter(|_| random.u8(..4) > 0);
        let own = namesake.map_or_else(|| column(random, &right).name, |found| found.name.clone());
        let mut key = Key::new(earlier, &own);
        if random.u8(..10) == 0 {
            key.changes =
                [(); 2].map(|()| vec![Change::Cast(DataType::String), Change::Replace("2".into(), "1".into())]);
        }
        join.on.push(key);
    }
    join.null_safe = random.u8(..10) == 0;
    join.keeps_both_keys = random.u8(..8) == 0;
    join.only_tests = random.u8(..6) == 0;
    join
}

/// A query that runs.
pub fn random_case(random: &mut Rng) -> Case {
    case_of(random, random_join)
}

/// About half of its joins have a period or an as-of.
pub fn random_case_in_time(random: &mut Rng) -> Case {
    case_of(random, |random, case| {
        let join = random_join(random, case);
        let time = match random.u8(..4) {
            0 => TimeCondition::within((), Some(()), Some(()), true),
            1 => TimeCondition::as_of((), (), Direction::Backward),
            _ => return join,
        };
        let scopes = [Scope::of_query(&case.query, &case.schemas()), Scope::of_input(&join.right, &case.schemas())];
        let time = TimeCondition { swapped: random.u8(..4) == 0, ..time }.map(|side, ()| match side {
            Side::Left => column(random, &scopes[side]),
            Side::Right => ColumnRef::bare(&column(random, &scopes[side]).name),
        });
        Join { time: Some(time), ..join }
    })
}

fn case_of(random: &mut Rng, random_join: fn(&mut Rng, &Case) -> Join) -> Case {
    let tables = (0..5).map(|number| random_table(random, &format!("t{number}"))).collect();
    let mut case = Case::new(tables, Vec::new());
    let inputs = random.usize(2..=5);
    while case.query.input_count() < inputs {
        let mut query = case.query.clone();
        if query.joins.is_empty() {
            add_steps(random, &case, &mut query.from);
        }
        query.push(random_join(random, &case.with(query.clone())));
        let last = query.joins.len() - 1;
        if random.u8(..5) == 0 {
            let own = column(random, &Scope::of_input(&query.joins[last].right, &case.schemas()));
            query.joins[last].then.push(filter(random, own));
        }
        while random.u8(..if query.input_count() == inputs { 3 } else { 7 }) == 0 {
            let next = step(random, &Scope::of_query(&query, &case.schemas()));
            query.joins[last].then.push(next);
        }
        if case.run(&query).is_ok() {
            case.query = query;
        }
    }
    case
}
