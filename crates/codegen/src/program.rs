use std::collections::BTreeSet;

use joinlens_scenario::Language;

use crate::quote::text;

/// What is being written: its language, and the imports that it needs so far.
pub struct Program {
    pub language: Language,
    imports: BTreeSet<&'static str>,
}

impl Program {
    pub fn new(language: Language) -> Self {
        Self { language, imports: BTreeSet::new() }
    }

    pub fn pick<T>(&self, python: T, scala: T) -> T {
        if self.language == Language::PySpark { python } else { scala }
    }

    pub fn import(&mut self, line: &'static str) {
        self.imports.insert(line);
    }

    /// One of Spark's functions. In Scala too they go by `F`, so that no table's name can hide one.
    pub fn call(&mut self, name: &str, args: &[String]) -> String {
        if self.language == Language::Sql {
            return format!("{name}({})", args.join(", "));
        }
        self.import(
            self.pick("from pyspark.sql import functions as F", "import org.apache.spark.sql.{functions => F}"),
        );
        format!("F.{name}({})", args.join(", "))
    }

    pub fn col(&mut self, name: &str) -> String {
        self.call("col", &[text(name, self.language)])
    }

    pub fn assign(&self, variable: &str, value: &str) -> String {
        format!("{}{variable} = {value}\n", self.pick("", "val "))
    }

    pub fn finish(self, body: &str) -> String {
        let imports: String = self.imports.iter().map(|line| format!("{line}\n")).collect();
        if imports.is_empty() { body.to_owned() } else { format!("{imports}\n{body}") }
    }
}
