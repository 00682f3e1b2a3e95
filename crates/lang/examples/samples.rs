//! Prints the code that the page writes for each sample query, for `cargo xtask spark` to run on real Spark.

#[path = "../tests/common/mod.rs"]
mod common;

use common::samples;
use joinlens_codegen::guard;
use joinlens_lang::Language;

fn main() {
    let all = samples::all();
    let programs = Language::ALL.map(|language| all.iter().map(|sample| sample.code(language)).collect::<Vec<_>>());
    let guarded = samples::guarded();
    let schemas = common::schemas(&common::tables());
    let guards = Language::ALL.map(|language| {
        guarded.iter().map(|query| guard(query, query.joins.len() - 1, &schemas, language)).collect::<Vec<_>>()
    });
    println!("{}", serde_json::json!({ "generated": programs, "guards": guards }));
}
