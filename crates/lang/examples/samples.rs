//! Prints the code that the page writes for each sample scenario, for `cargo xtask spark` to run on real Spark.

#[path = "../tests/common/samples.rs"]
mod samples;

use joinlens_codegen::generate;
use joinlens_lang::Language;

fn main() {
    let scenarios = samples::scenarios();
    let programs =
        Language::ALL.map(|language| scenarios.iter().map(|scenario| generate(scenario, language)).collect::<Vec<_>>());
    println!("{}", serde_json::json!(programs));
}
