//! A chain of joins as code. Its tables are read by name.

use joinlens_core::{JoinType, same_name};
use joinlens_scenario::{Analysed, Chain, Language, Member, Switches};

use crate::program::Program;
use crate::quote::{column_name, identifier, schema_name, text, variable};

/// The chain in the variable `result`, under its switches. With `explains`, it ends by printing the plan.
pub fn chain_code(chain: &Chain, language: Language, explains: bool) -> String {
    let (mut program, mut body, mut variables) = (Program::new(language), String::new(), Vec::new());
    let (now, usual) = (chain.switches, Switches::default());
    let flags = [
        ("cbo.enabled", now.cbo, usual.cbo),
        ("cbo.joinReorder.enabled", now.join_reorder, usual.join_reorder),
        ("adaptive.enabled", now.adaptive, usual.adaptive),
    ];
    let changed = flags.into_iter().filter(|(_, now, usual)| now != usual).map(|(name, on, _)| (name, on.to_string()));
    for (name, value) in (now.threshold != usual.threshold)
        .then(|| ("autoBroadcastJoinThreshold", (now.threshold as i64).to_string()))
        .into_iter()
        .chain(changed)
    {
        body += &if language == Language::Sql {
            format!("SET spark.sql.{name} = {value};\n")
        } else {
            format!("spark.conf.set(\"spark.sql.{name}\", \"{value}\")\n")
        };
    }
    for member in chain.members.iter().filter(|_| now.analysed > Analysed::Nothing) {
        let statement = format!(
            "ANALYZE TABLE {} COMPUTE STATISTICS{}",
            identifier(member.name()),
            if now.analysed == Analysed::Columns { " FOR ALL COLUMNS" } else { "" }
        );
        body += &if language == Language::Sql {
            format!("{statement};\n")
        } else {
            format!("spark.sql({})\n", text(&statement, language))
        };
    }
    body += if body.is_empty() { "" } else { "\n" };
    if language == Language::Sql {
        return body + if explains { "EXPLAIN\n" } else { "" } + &query(chain);
    }
    for member in &chain.members {
        let (name, filter) =
            (variable(member.name(), &variables), format!(".filter({})", text(member.filter.trim(), language)));
        let filter = if member.has_filter() && !member.filters_late() { &*filter } else { "" };
        body +=
            &program.assign(&name, &format!("spark.table({}){filter}", text(&schema_name(member.name()), language)));
        variables.push(name);
    }
    let by_name = joins_by_name(chain);
    let input = |program: &mut Program, at: usize| {
        if chain.members[at].broadcast { program.call("broadcast", &variables[at..=at]) } else { variables[at].clone() }
    };
    let mut calls = vec![input(&mut program, 0)];
    for (at, member) in chain.members.iter().enumerate().skip(1) {
        let column = |table: usize, name: &str| {
            program.pick(
                format!("{}[{}]", variables[table], text(&column_name(name), language)),
                format!("{}({})", variables[table], text(&column_name(name), language)),
            )
        };
        let keys: Vec<String> = match by_name {
            true => member.on.iter().map(|tie| text(&tie.columns[1], language)).collect(),
            false => member
                .on
                .iter()
                .map(|tie| {
                    format!(
                        "{} {} {}",
                        column(chain.position(&tie.table).unwrap_or(0), &tie.columns[0]),
                        program.pick("==", "==="),
                        column(at, &tie.columns[1])
                    )
                })
                .collect(),
        };
        let python = if keys.len() == 1 { keys.concat() } else { format!("[{}]", keys.join(", ")) };
        let on = program.pick(python, if by_name { format!("Seq({})", keys.join(", ")) } else { keys.join(" && ") });
        let how = ["", ", \"left\"", "", "", ", \"left_semi\"", ", \"left_anti\"", ""][member.how as usize];
        calls.push(format!("join({}, {on}{how})", input(&mut program, at)));
        calls.extend(member.filters_late().then(|| format!("filter({})", text(member.filter.trim(), language))));
    }
    let joined = program.pick(format!("(\n    {}\n)", calls.join("\n    .")), calls.join(".\n  "));
    body += &format!("\n{}{}", program.assign("result", &joined), if explains { "result.explain()\n" } else { "" });
    program.finish(&body)
}

/// A join by name takes the first column that has the name, so that must be the one that is meant.
fn joins_by_name(chain: &Chain) -> bool {
    let is_plain = |(at, member): (usize, &Member)| {
        let is_meant = |tie: &joinlens_scenario::Tie| {
            let mut holders = chain.members[..at]
                .iter()
                .filter(|other| other.how.pairs_rows() && other.sheet.column_named(&tie.columns[0]).is_some());
            let is_merged = |other: &Member| {
                other.on.iter().any(|own| same_name(&own.columns[1], &tie.columns[0]))
                    && (other.how == JoinType::Inner || !same_name(other.name(), &tie.table))
            };
            let is_once = member.on.iter().filter(|other| same_name(&other.columns[1], &tie.columns[1])).count() == 1;
            same_name(&tie.columns[0], &tie.columns[1]) && is_once && holders.next().is_some() && holders.all(is_merged)
        };
        member.on.iter().all(is_meant)
    };
    chain.members.iter().enumerate().all(is_plain)
}

fn query(chain: &Chain) -> String {
    let hinted: Vec<String> = chain
        .members
        .iter()
        .filter(|member| member.broadcast)
        .map(|member| identifier(member.name()).replace("*/", "* /"))
        .collect();
    let mut query = format!(
        "SELECT {}*",
        if hinted.is_empty() { String::new() } else { format!("/*+ BROADCAST({}) */ ", hinted.join(", ")) }
    );
    for (at, member) in chain.members.iter().enumerate() {
        let name = identifier(member.name());
        let input = if member.has_filter() && !member.filters_late() {
            format!("(SELECT * FROM {name} WHERE {}) AS {name}", member.filter.trim())
        } else {
            name.clone()
        };
        let equalities: Vec<_> = member
            .on
            .iter()
            .map(|tie| {
                format!(
                    "{}.{} = {name}.{}",
                    identifier(&tie.table),
                    identifier(&tie.columns[0]),
                    identifier(&tie.columns[1])
                )
            })
            .collect();
        let how = ["", "LEFT ", "", "", "LEFT SEMI ", "LEFT ANTI ", ""][member.how as usize];
        query += &if at == 0 {
            format!("\nFROM {input}")
        } else {
            format!("\n{how}JOIN {input} ON {}", equalities.join(" AND "))
        };
    }
    let late: Vec<_> = chain
        .members
        .iter()
        .filter(|member| member.filters_late())
        .map(|member| format!("({})", member.filter.trim()))
        .collect();
    query + &if late.is_empty() { "\n".to_owned() } else { format!("\nWHERE {}\n", late.join(" AND ")) }
}

/// PySpark for a DataFrame with one column's sum over the chain.
pub fn total_code(chain: &Chain, table: &str, column: &str) -> String {
    let joins = query(chain);
    let query = format!(
        "SELECT round(sum({}.{}), 6){}",
        identifier(table),
        identifier(column),
        &joins[joins.find("\nFROM ").unwrap_or(0)..]
    );
    format!("total = spark.sql({})", text(&query, Language::PySpark))
}
