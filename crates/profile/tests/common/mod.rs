use joinlens_codegen::{ProfileJob, profile_job};
use joinlens_scenario::Language;
use serde_json::{Value, from_value};

pub fn jobs(join: &Value) -> [String; 2] {
    let job = ProfileJob {
        tables: from_value(join["tables"].clone()).unwrap(),
        keys: from_value(join["on"].clone()).unwrap(),
        null_safe: join["nullSafe"] == true,
        names_keys: join["private"] != true,
    };
    [Language::PySpark, Language::Sql].map(|language| profile_job(&job, language))
}
