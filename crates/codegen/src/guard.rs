//! Checks for a pipeline, which fail with the keys that break what the user expects of a join.

use joinlens_core::{Side, free_name, same_name};
use joinlens_query::{ColumnRef, Join, Language, Query, Schema};

use crate::frames::{Dialect, Printer};
use crate::quote::{column_name, commas, text};
use crate::sql::{self, Statement};

const SHOWN_KEYS: usize = 20;
const ALIASES: [&str; 2] = ["l", "r"];

struct Check {
    side: Side,
    /// Whether it is repeated keys that offend, or any.
    repeated: bool,
    /// Whether it is keys with a match that offend, or those without.
    matched: bool,
    message: String,
}

/// The guard of one join. It reads the tables by their names. `None` if nothing that is expected could fail.
pub fn guard(query: &Query, join: usize, schemas: &[Schema], language: Language) -> Option<String> {
    let guarded = query.joins.get(join).filter(|join| join.uses_keys())?;
    let left = if join == 0 { query.from.name() } else { "the rows so far" };
    let checks = checks(guarded, [left, guarded.right.name()]);
    if checks.is_empty() {
        return None;
    }
    let query = query.before(join + 1);
    Some(match Dialect::of(language) {
        Some(dialect) => in_frames(Printer::new(&query, schemas, dialect), join, guarded, &checks),
        None => in_sql(Statement::new(&query, schemas), join, guarded, &checks),
    })
}

fn checks(join: &Join, names: [&str; 2]) -> Vec<Check> {
    let mut checks = Vec::new();
    for side in Side::BOTH.into_iter().filter(|&side| join.expect.wants_unique(side)) {
        checks.push(Check {
            side,
            repeated: true,
            matched: true,
            message: format!("Keys repeat in {}: ", names[side]),
        });
    }
    for side in Side::BOTH.into_iter().filter(|&side| join.expect.wants_all(side)) {
        if let Some(matches) = [0, 1].into_iter().find(|&matches| join.loses(side, matches)) {
            let message = format!("Rows of {} would be lost, with the keys: ", names[side]);
            checks.push(Check { side, repeated: false, matched: matches > 0, message });
        }
    }
    checks
}

fn in_frames(mut printer: Printer, position: usize, join: &Join, checks: &[Check]) -> String {
    // A pipeline has its own variables for its tables.
    for (table, variable) in printer.tables.clone() {
        if table != variable {
            printer.writer.assign(&variable, &printer.writer.table(table));
        }
    }
    let (left, left_keys) = left_side(&mut printer, position, join);
    let frames = [left, printer.input(&join.right)];
    let keys = [left_keys, join.on.iter().map(|key| key.right.clone()).collect()];
    let mut pair = |key: usize| {
        Side::BOTH.map(|side| {
            let column = printer.writer.col(&format!("{}.{}", ALIASES[side], column_name(&keys[side][key])));
            printer.writer.changed(&column, &join.on[key].changes[side])
        })
    };
    let pairs: Vec<[String; 2]> = (0..join.on.len()).map(&mut pair).collect();
    let on = printer.writer.equalities(&pairs, join.null_safe);

    for Check { side, repeated, matched, message } in checks {
        let [own, other] = [*side, side.other()].map(|side| format!("{}.alias(\"{}\")", frames[side], ALIASES[side]));
        let how = if *matched { "left_semi" } else { "left_anti" };
        let count = free_name("times_seen", |name| keys[*side].iter().any(|key| same_name(key, name)));
        let filter = if *repeated { format!(".filter(\"{count} > 1\")") } else { String::new() };
        let groups =
            if join.cleans_keys() { commas(&pairs, |pair| pair[*side].clone()) } else { printer.names(&keys[*side]) };
        let found = format!(
            "{own}.join({other}, {on}, \"{how}\").groupBy({groups}).agg(F.count(\"*\").alias(\"{count}\")){filter}.take({SHOWN_KEYS})"
        );
        let name = printer.new_variable(&if *repeated { format!("repeated_{side}") } else { "lost_keys".to_owned() });
        let writer = &mut printer.writer;
        let message = writer.text(message);
        writer.assign(&name, &found);
        writer.body += &writer.pick(
            format!("if {name}:\n    raise ValueError({message} + str({name}))\n"),
            format!("require({name}.isEmpty, {message} + {name}.mkString(\", \"))\n"),
        );
    }
    printer.writer.finish()
}

/// The variable for the left side of a join, and the names of its keys there.
fn left_side(printer: &mut Printer, position: usize, join: &Join) -> (String, Vec<String>) {
    let keys: Vec<ColumnRef> = join.on.iter().map(|key| key.left.clone()).collect();
    if position == 0 {
        return (printer.first_input(), keys.into_iter().map(|key| key.name).collect());
    }
    // Under the alias `l` the inputs' own aliases are gone, so the keys get names that differ.
    let mut rows = printer.rows_for(position, &keys);
    let mut names: Vec<String> = Vec::new();
    let chosen = commas(&keys, |key| {
        let column = printer.writer.col(&printer.aliases.column_name(&rows.scope.shortest(key)));
        let name = free_name(&key.name, |name| names.iter().any(|taken| same_name(taken, name)));
        let chosen = format!("{column}.alias({})", printer.writer.text(&name));
        names.push(name);
        chosen
    });
    rows.calls.push(format!("select({chosen})"));
    (printer.define("keys_so_far", &rows.start, &rows.calls), names)
}

fn in_sql(mut statement: Statement, position: usize, join: &Join, checks: &[Check]) -> String {
    let sides = statement.sides(position, ALIASES);
    let on = sql::equalities(&sides[Side::Left], &sides[Side::Right], join);
    let check = |Check { side, repeated, matched, message }: &Check| {
        let keys: Vec<String> = join.on.iter().map(|key| sql::key_column(&sides[*side], key, *side)).collect();
        format!(
            "SELECT assert_true(count(*) = 0, concat({}, concat_ws(', ', collect_list(offender)))) AS guard\nFROM (\n  \
             SELECT concat_ws('/', {}) AS offender\n  FROM {} LEFT {} JOIN {} ON {on}\n  GROUP BY {}{} LIMIT {SHOWN_KEYS}\n)",
            text(message, Language::Sql),
            commas(&keys, |key| format!("coalesce(cast({key} AS string), 'NULL')")),
            sides[*side].from.concat(),
            if *matched { "SEMI" } else { "ANTI" },
            sides[side.other()].from.concat(),
            keys.join(", "),
            if *repeated { " HAVING count(*) > 1" } else { "" },
        )
    };
    format!("{}{}\n", statement.with_clause(), checks.iter().map(check).collect::<Vec<_>>().join("\nUNION ALL\n"))
}
