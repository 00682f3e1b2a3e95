//! The Spark job that counts two tables' keys and writes a profile. It never joins them: their keys are stacked and
//! grouped, which is one shuffle of partial counts.

use joinlens_query::Language;

use crate::quote::{identifier, text};

const HEAVY_KEYS: usize = 100;
/// A key's text is cut here, so that the profile stays small.
const KEY_CHARACTERS: usize = 100;

#[derive(Debug, Clone, PartialEq)]
pub struct ProfileJob {
    /// As they are typed: with their catalog and schema if they need those, and backticks round a part with a dot.
    pub tables: [String; 2],
    pub keys: Vec<[String; 2]>,
    pub null_safe: bool,
    /// Whether the heaviest keys' values are in the profile.
    pub names_keys: bool,
}

/// The names between the separators that are outside backticks, without those.
pub fn typed_names(text: &str, separator: char) -> Vec<String> {
    let mut is_quoted = false;
    let parts = text.split(|character| {
        is_quoted ^= character == '`';
        character == separator && !is_quoted
    });
    let bare = |name: &str| {
        name.strip_prefix('`')
            .and_then(|rest| rest.strip_suffix('`'))
            .map_or(name.to_owned(), |bare| bare.replace("``", "`"))
    };
    parts.map(str::trim).map(bare).collect()
}

/// In SQL; for any other language, in PySpark.
pub fn profile_job(job: &ProfileJob, language: Language) -> String {
    let tables = job
        .tables
        .each_ref()
        .map(|name| typed_names(name, '.').iter().map(|part| identifier(part)).collect::<Vec<_>>().join("."));
    let query = query(job, &tables);
    if language == Language::Sql {
        return format!("-- Save the one value that this gives as profile.json.\n{query}");
    }
    let quoted = query.replace('\\', "\\\\").replace('"', "\\\"");
    let names = tables.map(|name| text(&name, Language::PySpark)).join(", ");
    format!(
        r#"import json
import re

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
profile = json.loads(spark.sql("""
{quoted}""").first()[0])

# The tables' sizes as Spark's planner sees them. This reads no rows.
plans = [spark.sql(f"EXPLAIN COST SELECT * FROM {{table}}").first()[0] for table in [{names}]]
sizes = [re.search(r"sizeInBytes=([\d.]+) ([KMGTP]?)i?B", plan) for plan in plans]
profile["bytes"] = [size and float(size[1]) * 1024 ** " KMGTP".index(size[2] or " ") for size in sizes]

with open("profile.json", "w", encoding="utf-8") as file:
    json.dump(profile, file)
"#
    )
}

fn query(job: &ProfileJob, tables: &[String; 2]) -> String {
    let literal = |name: &String| text(name, Language::Sql);
    let each_key = |write: &dyn Fn(usize, &[String; 2]) -> String, between: &str| {
        job.keys.iter().enumerate().map(|(at, pair)| write(at + 1, pair)).collect::<Vec<_>>().join(between)
    };
    let [left, right] = [0, 1].map(|side| each_key(&|at, pair| format!("{} AS k{at}", identifier(&pair[side])), ", "));
    let (keys, has_null) =
        (each_key(&|at, _| format!("k{at}"), ", "), each_key(&|at, _| format!("k{at} IS NULL"), " OR "));
    let values = match job.names_keys {
        true => format!(
            "'key', array({}), ",
            each_key(&|at, _| format!("left(CAST(k{at} AS STRING), {KEY_CHARACTERS})"), ", ")
        ),
        false => String::new(),
    };
    let pairs = each_key(&|_, pair| format!("array({})", pair.each_ref().map(literal).join(", ")), ", ");
    let names = job.tables.each_ref().map(|name| literal(&typed_names(name, '.').join("."))).join(", ");
    let (null_safe, [left_table, right_table]) = (job.null_safe, tables);
    let matched = if null_safe { "l * r" } else { "if(has_null, 0, l * r)" };
    format!(
        "WITH per_key AS (
  SELECT {keys}, {has_null} AS has_null, CAST(sum(l) AS DECIMAL(18)) AS l, CAST(sum(r) AS DECIMAL(18)) AS r
  FROM (
    SELECT {left}, 1 AS l, 0 AS r FROM {left_table}
    UNION ALL
    SELECT {right}, 0 AS l, 1 AS r FROM {right_table}
  )
  GROUP BY {keys}
),
-- Keys whose two counts lie between the same powers of two are summed, which bounds the rows collected.
bands AS (
  SELECT named_struct('hasNull', has_null, 'keys', string(count(*)), 'rows', array(string(sum(l)), string(sum(r))),
    'most', array(string(max(l)), string(max(r))), 'pairs', string(sum(l * r))) AS band
  FROM per_key
  GROUP BY has_null, length(bin(2 * bigint(l))), length(bin(2 * bigint(r)))
),
heavy AS (
  SELECT named_struct({values}'hasNull', has_null, 'rows', array(string(l), string(r))) AS entry
  FROM per_key
  ORDER BY greatest({matched}, l, r) DESC
  LIMIT {HEAVY_KEYS}
)
SELECT to_json(named_struct(
  'joinlensProfile', 1, 'tables', array({names}), 'on', array({pairs}), 'nullSafe', {null_safe},
  'bands', (SELECT collect_list(band) FROM bands), 'heavy', (SELECT collect_list(entry) FROM heavy)
)) AS profile
"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn backticks_reach_the_query_but_not_the_profile() {
        let (tables, keys) = (["shop.`order lines`", "b"].map(str::to_owned), vec![["k"; 2].map(str::to_owned)]);
        let job = profile_job(&ProfileJob { tables, keys, null_safe: false, names_keys: true }, Language::Sql);
        assert!(job.contains("FROM shop.`order lines`") && job.contains("array('shop.order lines', 'b')"), "{job}");
    }
}
