//! The join in the DataFrame API, which PySpark and Scala spell nearly alike.

use std::collections::BTreeSet;

use joinlens_core::{Condition, JoinType, Side};
use joinlens_scenario::{JoinStep, Language};

use crate::quote::{column_name, text, variable};
use crate::source::Source;

pub const NOT_WRITTEN_OUT: &str = "This table is too large to write out. In Spark, make it a table or a view first.";

pub struct Program {
    pub language: Language,
    imports: BTreeSet<&'static str>,
}

pub fn program(join: &JoinStep, sources: &[Source<'_>], language: Language) -> String {
    let (mut program, mut variables, mut body) =
        (Program { language, imports: BTreeSet::new() }, Vec::new(), String::new());
    let (declare, comment) = program.pick(("", "#"), ("val ", "//"));
    if language == Language::PySpark {
        program.import("from pyspark.sql import SparkSession");
        body += "spark = SparkSession.builder.getOrCreate()\n\n";
    }
    for source in sources {
        let name = variable(&source.sheet.name, &variables);
        if source.rows.is_none() {
            body += &format!("{comment} {NOT_WRITTEN_OUT}\n");
        }
        body += &format!("{declare}{name} = {}\n\n", program.table(source));
        variables.push(name);
    }
    body += &format!("{declare}result = {}\nresult.show()\n", program.join(join, &variables));
    let imports: String = program.imports.iter().map(|line| format!("{line}\n")).collect();
    if imports.is_empty() { body } else { format!("{imports}\n{body}") }
}

impl Program {
    fn pick<T>(&self, python: T, scala: T) -> T {
        if self.language == Language::PySpark { python } else { scala }
    }

    pub fn import(&mut self, line: &'static str) {
        self.imports.insert(line);
    }

    pub fn col(&mut self, name: &str) -> String {
        self.import(self.pick("from pyspark.sql import functions as F", "import org.apache.spark.sql.functions.col"));
        format!("{}({})", self.pick("F.col", "col"), text(name, self.language))
    }

    /// A self-join has one variable.
    fn join(&mut self, join: &JoinStep, variables: &[String]) -> String {
        let condition = if join.how == JoinType::Cross { Condition::Always } else { join.key_condition() };
        let needs_aliases = variables.len() == 1 && matches!(condition, Condition::On(_));
        let variable = |side: Side| &variables[side as usize % variables.len()];
        let [left, right] = Side::BOTH.map(|side| {
            let alias = if needs_aliases { [".alias(\"l\")", ".alias(\"r\")"][side] } else { "" };
            format!("{}{}{alias}", variable(side), if join.distinct()[side] { ".distinct()" } else { "" })
        });
        let how = ["inner", "left", "right", "full", "left_semi", "left_anti", "cross"][join.how as usize];
        let on = match condition {
            Condition::Always if matches!(join.how, JoinType::Cross | JoinType::Inner) => {
                return format!("{left}.crossJoin({right})");
            }
            Condition::Always => self.pick("None", "Seq.empty[String]").to_owned(),
            Condition::Using(names) => {
                let listed = names.iter().map(|name| text(name, self.language)).collect::<Vec<_>>().join(", ");
                self.pick(
                    if names.len() == 1 { listed.clone() } else { format!("[{listed}]") },
                    format!("Seq({listed})"),
                )
            }
            Condition::On(_) => {
                let mut equalities = Vec::new();
                for pair in &join.on {
                    let [a, b] = Side::BOTH.map(|side| {
                        let (name, (open, close)) = (column_name(&pair[side]), self.pick(('[', ']'), ('(', ')')));
                        match needs_aliases {
                            true => self.col(&format!("{}.{name}", ["l", "r"][side])),
                            false => format!("{}{open}{}{close}", variable(side), text(&name, self.language)),
                        }
                    });
                    equalities.push(match join.null_safe {
                        true => self.pick(format!("{a}.eqNullSafe({b})"), format!("{a} <=> {b}")),
                        false => format!("{a} {} {b}", self.pick("==", "===")),
                    });
                }
                if equalities.len() == 1 {
                    equalities.remove(0)
                } else {
                    self.pick(format!("[{}]", equalities.join(", ")), equalities.join(" && "))
                }
            }
        };
        format!("{left}.join({right}, {on}, \"{how}\")")
    }
}
