//! The statements that put Spark under a query's switches.

use joinlens_query::{Analysed, Language, Switches};

use crate::quote::{identifier, text};
use crate::{Subject, names};

/// Those that differ from Spark's defaults, and a blank line after them.
pub fn statements(subject: &Subject, language: Language) -> String {
    let mut code = String::new();
    for ((name, value), (_, default)) in settings(subject.switches).into_iter().zip(settings(Switches::default())) {
        if value == default {
            continue;
        }
        code += &match language {
            Language::Sql => format!("SET spark.sql.{name} = {value};\n"),
            Language::PySpark | Language::Scala => format!("spark.conf.set(\"spark.sql.{name}\", \"{value}\")\n"),
        };
    }
    for table in names::tables(subject.query) {
        let columns = match subject.switches.analysed {
            Analysed::Nothing => continue,
            Analysed::Table => "",
            Analysed::Columns => " FOR ALL COLUMNS",
        };
        let statement = format!("ANALYZE TABLE {} COMPUTE STATISTICS{columns}", names::table_name(table, identifier));
        code += &match language {
            Language::Sql => format!("{statement};\n"),
            Language::PySpark | Language::Scala => format!("spark.sql({})\n", text(&statement, language)),
        };
    }
    if code.is_empty() { code } else { code + "\n" }
}

fn settings(switches: Switches) -> [(&'static str, String); 4] {
    [
        ("autoBroadcastJoinThreshold", (switches.threshold as i64).to_string()),
        ("cbo.enabled", switches.cbo.to_string()),
        ("cbo.joinReorder.enabled", switches.join_reorder.to_string()),
        ("adaptive.enabled", switches.adaptive.to_string()),
    ]
}
