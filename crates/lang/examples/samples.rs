//! Prints the code that the page writes for each sample scenario, for `cargo xtask spark` to run on real Spark.

#[path = "../tests/common/mod.rs"]
mod common;

use common::samples;
use joinlens_codegen::{generate, guard};
use joinlens_lang::Language;

fn main() {
    let scenarios = samples::scenarios();
    let programs =
        Language::ALL.map(|language| scenarios.iter().map(|scenario| generate(scenario, language)).collect::<Vec<_>>());
    let guarded = samples::guarded();
    let guards =
        Language::ALL.map(|language| guarded.iter().map(|scenario| guard(scenario, language)).collect::<Vec<_>>());
    println!("{}", serde_json::json!({ "generated": programs, "guards": guards }));
}
