//! Checks for a pipeline, which fail with the keys that break what the user expects of the join.

use joinlens_core::{JoinType, Side};
use joinlens_scenario::{Language, Scenario};

use crate::program::Program;
use crate::quote::{column_name, identifier, text, variable};
use crate::{frames, sql};

const SHOWN_KEYS: usize = 20;

struct Check {
    side: Side,
    /// Whether it is repeated keys that offend, or any.
    repeated: bool,
    /// Whether it is keys with a match that offend, or those without.
    matched: bool,
    message: String,
}

fn checks(scenario: &Scenario) -> Vec<Check> {
    let (join, name) = (scenario.join(), |side| &scenario.sheet(side).name);
    let unique = Side::BOTH.into_iter().filter(|&side| join.expect.wants_unique(side));
    let mut checks: Vec<_> = unique
        .map(|side| Check { side, repeated: true, matched: true, message: format!("Keys repeat in {}: ", name(side)) })
        .collect();
    if join.expect.no_rows_lost && !matches!(join.how, JoinType::Left | JoinType::Full) {
        let message = format!("Rows of {} would be lost, with the keys: ", name(Side::Left));
        checks.push(Check { side: Side::Left, repeated: false, matched: join.how == JoinType::Anti, message });
    }
    checks
}

/// It reads the tables by their names. `None` if nothing that is expected could fail.
pub fn guard(scenario: &Scenario, language: Language) -> Option<String> {
    let checks = Some(checks(scenario)).filter(|checks| !checks.is_empty() && scenario.join().uses_keys())?;
    Some(if language == Language::Sql { in_sql(scenario, &checks) } else { in_frames(scenario, &checks, language) })
}

fn in_frames(scenario: &Scenario, checks: &[Check], language: Language) -> String {
    let (join, mut program, mut variables) = (scenario.join(), Program::new(language), Vec::new());
    for &side in crate::own_sides(scenario) {
        variables.push(variable(&scenario.sheet(side).name, &variables));
    }
    let (inputs, mut body) = program.prepared(join, &variables);
    let on = program.equalities(join, None);
    for Check { side, repeated, matched, message } in checks {
        let [own, other] = [*side, side.other()].map(|side| frames::input(join, &inputs, side, true));
        let keys = join.on.iter().map(|pair| text(&column_name(&pair[*side]), language)).collect::<Vec<_>>().join(", ");
        let (how, count) =
            (if *matched { "left_semi" } else { "left_anti" }, program.call("count", &["\"*\"".to_owned()]));
        let filter = if *repeated { ".filter(\"times_seen > 1\")" } else { "" };
        let found = format!(
            "{own}.join({other}, {on}, \"{how}\").groupBy({keys}).agg({count}.alias(\"times_seen\")){filter}.take({SHOWN_KEYS})"
        );
        let (name, message) =
            (if *repeated { format!("repeated_{side}") } else { "lost_keys".to_owned() }, text(message, language));
        body += &program.assign(&name, &found);
        body += &program.pick(
            format!("if {name}:\n    raise ValueError({message} + str({name}))\n"),
            format!("require({name}.isEmpty, {message} + {name}.mkString(\", \"))\n"),
        );
    }
    program.finish(&body)
}

fn in_sql(scenario: &Scenario, checks: &[Check]) -> String {
    let (join, aliases) = (scenario.join(), ["l".to_owned(), "r".to_owned()]);
    let (inputs, queries) = sql::prepared(scenario);
    let input = |side: Side| sql::input(join, &inputs[side], side, &aliases[side]);
    let check = |Check { side, repeated, matched, message }: &Check| {
        let keys: Vec<_> =
            join.on.iter().map(|pair| format!("{}.{}", aliases[*side], identifier(&pair[*side]))).collect();
        let shown =
            keys.iter().map(|key| format!("coalesce(cast({key} AS string), 'NULL')")).collect::<Vec<_>>().join(", ");
        format!(
            "SELECT assert_true(count(*) = 0, concat({}, concat_ws(', ', collect_list(offender)))) AS guard\nFROM (\n  \
             SELECT concat_ws('/', {shown}) AS offender\n  FROM {} LEFT {} JOIN {} ON {}\n  GROUP BY {}{} LIMIT {SHOWN_KEYS}\n)",
            text(message, Language::Sql),
            input(*side),
            if *matched { "SEMI" } else { "ANTI" },
            input(side.other()),
            sql::equalities(join, &aliases),
            keys.join(", "),
            if *repeated { " HAVING count(*) > 1" } else { "" },
        )
    };
    format!("{}{}\n", sql::with(&queries), checks.iter().map(check).collect::<Vec<_>>().join("\nUNION ALL\n"))
}
