//! Prints the code that the page writes for each sample query, for `cargo xtask spark` to run on real Spark.

#[path = "../tests/common/mod.rs"]
mod common;

use common::{in_time, samples};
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
    let time = Language::ALL.map(|language| Vec::from_iter(in_time::samples().iter().map(|own| own.code(language))));
    let time_guards = Language::ALL
        .map(|language| Vec::from_iter(in_time::guarded().iter().map(|query| in_time::guard_code(query, language))));
    let sets =
        serde_json::json!({ "generated": programs, "guards": guards, "time": time, "guards-in-time": time_guards });
    println!("{sets}");
}
