//! The join in the DataFrame API, which PySpark and Scala spell nearly alike.

use joinlens_core::{Condition, JoinType, Side};
use joinlens_scenario::{JoinStep, Language};

use crate::program::Program;
use crate::quote::{column_name, text, variable};
use crate::source::{NOT_WRITTEN_OUT, Source};

pub fn program(join: &JoinStep, sources: &[Source<'_>], language: Language) -> String {
    let (mut program, mut variables, mut body) = (Program::new(language), Vec::new(), String::new());
    if language == Language::PySpark {
        program.import("from pyspark.sql import SparkSession");
        body += "spark = SparkSession.builder.getOrCreate()\n\n";
    }
    for source in sources {
        let (name, table) = (variable(&source.sheet.name, &variables), program.table(source));
        if source.rows.is_none() {
            body += &format!("{} {NOT_WRITTEN_OUT}\n", program.pick("#", "//"));
        }
        body += &(program.assign(&name, &table) + "\n");
        variables.push(name);
    }
    let (inputs, steps) = program.prepared(join, &variables);
    let joined = program.join(join, &inputs, sources.len() == 1);
    body += &format!("{steps}{}result.show()\n", program.assign("result", &joined));
    program.finish(&body)
}

pub fn input(join: &JoinStep, inputs: &[String; 2], side: Side, is_aliased: bool) -> String {
    let alias = if is_aliased { [".alias(\"l\")", ".alias(\"r\")"][side] } else { "" };
    format!("{}{}{alias}", inputs[side], if join.distinct()[side] { ".distinct()" } else { "" })
}

impl Program {
    /// Each side's variable after its steps, and the code for those. A self-join has one variable to start from.
    pub fn prepared(&mut self, join: &JoinStep, variables: &[String]) -> ([String; 2], String) {
        let (mut taken, mut code) = (variables.to_vec(), String::new());
        let inputs = Side::BOTH.map(|side| {
            let table = &variables[side as usize % variables.len()];
            if join.prepare[side].is_empty() {
                return table.clone();
            }
            let (name, chain) =
                (variable(&format!("{table}_fixed"), &taken), self.chain(table, &join.prepare[side], None));
            code += &(self.assign(&name, &chain) + "\n");
            taken.push(name.clone());
            name
        });
        (inputs, code)
    }

    /// With no variables, the sides are `l` and `r`.
    pub fn equalities(&mut self, join: &JoinStep, variables: Option<&[String; 2]>) -> String {
        let mut equalities = Vec::new();
        for pair in &join.on {
            let [a, b] = Side::BOTH.map(|side| {
                let (name, (open, close)) = (column_name(&pair[side]), self.pick(('[', ']'), ('(', ')')));
                match variables {
                    None => self.col(&format!("{}.{name}", ["l", "r"][side])),
                    Some(variables) => format!("{}{open}{}{close}", variables[side], text(&name, self.language)),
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

    fn join(&mut self, join: &JoinStep, inputs: &[String; 2], is_self_join: bool) -> String {
        let condition = if join.how == JoinType::Cross { Condition::Always } else { join.key_condition() };
        let is_aliased = is_self_join && matches!(condition, Condition::On(_));
        let [left, right] = Side::BOTH.map(|side| input(join, inputs, side, is_aliased));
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
            Condition::On(_) => self.equalities(join, Some(inputs).filter(|_| !is_aliased)),
        };
        format!("{left}.join({right}, {on}, \"{how}\")")
    }
}
