//! The steps before the join.

use joinlens_core::same_name;
use joinlens_scenario::{Change, Language, Prepare};

use crate::program::Program;
use crate::quote::{column_name, identifier, text};
use crate::term::Term;

const RANK: &str = "latest_rank";

/// A run of cleanings of one column is one expression. One that reads its input twice starts a new run.
fn runs(steps: &[Prepare]) -> impl Iterator<Item = &[Prepare]> {
    steps.chunk_by(|a, b| matches!((a, b), (Prepare::Clean(a, _), Prepare::Clean(b, change)) if a == b && !matches!(change, Change::Pad(_) | Change::Dates(_))))
}

fn cleaned(column: &str, run: &[Prepare]) -> Term {
    let change =
        |term: Term, step: &Prepare| if let Prepare::Clean(_, change) = step { term.changed(change) } else { term };
    run.iter().fold(Term::Column(column.to_owned()), change)
}

impl Program {
    /// The steps as calls on a DataFrame. `first_row` is a column whose least value an aggregate keeps.
    pub fn chain(&mut self, input: &str, steps: &[Prepare], first_row: Option<&str>) -> String {
        let language = self.language;
        let quoted = |name: &str| text(name, language);
        let names =
            |names: &[String]| names.iter().map(|name| quoted(&column_name(name))).collect::<Vec<_>>().join(", ");
        let mut calls = Vec::new();
        for run in runs(steps) {
            match &run[0] {
                Prepare::Clean(column, _) => {
                    calls.push(format!("withColumn({}, {})", quoted(column), self.term(&cleaned(column, run))))
                }
                Prepare::Keep(column, value) => {
                    let test = value.as_ref().map_or(self.pick(".isNull()", ".isNull").to_owned(), |value| {
                        format!(" {} {}", self.pick("==", "==="), quoted(value))
                    });
                    calls.push(format!("filter({}{test})", self.col(&column_name(column))));
                }
                Prepare::Latest(column, keys) => {
                    self.import(
                        self.pick("from pyspark.sql import Window", "import org.apache.spark.sql.expressions.Window"),
                    );
                    let order = self.call("desc", &[quoted(&column_name(column))]);
                    calls.push(format!(
                        "withColumn(\"{RANK}\", F.rank().over(Window.partitionBy({}).orderBy({order})))",
                        names(keys)
                    ));
                    calls.extend([format!("filter(\"{RANK} = 1\")"), format!("drop(\"{RANK}\")")]);
                }
                Prepare::Aggregate(count, keys, sums) => {
                    let parts =
                        sums.iter().map(|name| ("sum", name.as_str())).chain(first_row.map(|name| ("min", name)));
                    let parts = [("count", "*".to_owned(), count.as_str())]
                        .into_iter()
                        .chain(parts.map(|(function, name)| (function, column_name(name), name)));
                    let parts: Vec<_> = parts
                        .map(|(function, input, name)| {
                            format!("{}.alias({})", self.call(function, &[quoted(&input)]), quoted(name))
                        })
                        .collect();
                    calls.extend([format!("groupBy({})", names(keys)), format!("agg({})", parts.join(", "))]);
                }
                Prepare::Rename(old, new) => calls.push(format!("withColumnRenamed({}, {})", quoted(old), quoted(new))),
            }
        }
        match (&calls[..], language) {
            ([only], _) => format!("{input}.{only}"),
            (_, Language::PySpark) => format!("(\n    {input}\n    .{}\n)", calls.join("\n    .")),
            // With the dot last, the shell reads on.
            _ => format!("{input}.\n  {}", calls.join(".\n  ")),
        }
    }

    /// The steps as queries, each reading the one before under the name that `name` gives it.
    pub fn queries(
        &mut self,
        mut input: String,
        mut columns: Vec<String>,
        steps: &[Prepare],
        mut name: impl FnMut() -> String,
    ) -> (String, Vec<String>) {
        let listed = |names: &[String]| names.iter().map(|name| identifier(name)).collect::<Vec<_>>().join(", ");
        let mut queries = Vec::new();
        for run in runs(steps) {
            let with = |changed: &str, item: String| {
                let items: Vec<_> = columns
                    .iter()
                    .map(|name| if same_name(name, changed) { item.clone() } else { identifier(name) })
                    .collect();
                format!("SELECT {} FROM {input}", items.join(", "))
            };
            let query = match &run[0] {
                Prepare::Clean(column, _) => {
                    with(column, format!("{} AS {}", self.term(&cleaned(column, run)), identifier(column)))
                }
                Prepare::Keep(column, value) => {
                    let test = value
                        .as_ref()
                        .map_or("IS NULL".to_owned(), |value| format!("= {}", text(value, Language::Sql)));
                    format!("SELECT * FROM {input} WHERE {} {test}", identifier(column))
                }
                Prepare::Latest(column, keys) => {
                    let rank =
                        format!("rank() OVER (PARTITION BY {} ORDER BY {} DESC)", listed(keys), identifier(column));
                    format!(
                        "SELECT {}\n  FROM (SELECT *, {rank} AS {RANK} FROM {input})\n  WHERE {RANK} = 1",
                        listed(&columns)
                    )
                }
                Prepare::Aggregate(count, keys, sums) => {
                    let totals: String =
                        sums.iter().map(|name| format!(", sum({0}) AS {0}", identifier(name))).collect();
                    columns = [keys, std::slice::from_ref(count), sums].concat();
                    format!(
                        "SELECT {0}, count(*) AS {1}{totals} FROM {input} GROUP BY {0}",
                        listed(keys),
                        identifier(count)
                    )
                }
                Prepare::Rename(old, new) => {
                    let query = with(old, format!("{} AS {}", identifier(old), identifier(new)));
                    columns.iter_mut().filter(|name| same_name(name, old)).for_each(|name| name.clone_from(new));
                    query
                }
            };
            input = name();
            queries.push(format!("{input} AS (\n  {query}\n)"));
        }
        (input, queries)
    }
}
