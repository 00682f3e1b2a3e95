//! Writes a scenario as a program that runs on real Spark as it is, with its small tables written out.

mod chain;
mod data;
mod frames;
mod guard;
mod prepare;
mod profile_job;
mod program;
mod quote;
mod source;
mod sql;
mod term;

pub use chain::{chain_code, total_code};
pub use guard::guard;
use joinlens_core::Side;
use joinlens_scenario::{Language, Prepare, Scenario};
pub use profile_job::{ProfileJob, profile_job, typed_names};
use program::Program;
use source::Source;

pub fn generate(scenario: &Scenario, language: Language) -> String {
    let sources: Vec<Source<'_>> = own_sides(scenario).iter().map(|&side| Source::of(scenario.sheet(side))).collect();
    match language {
        Language::Sql => sql::query(scenario, &sources),
        _ => frames::program(scenario.join(), &sources, language),
    }
}

/// The steps in PySpark, from the variable `input`. The engine runs this, so the page and its code cannot disagree.
pub fn preparation(steps: &[Prepare], row_column: &str) -> String {
    format!("result = {}", Program::new(Language::PySpark).chain("input", steps, Some(row_column)))
}

/// A text as a Python literal.
pub fn python_text(text: &str) -> String {
    quote::text(text, Language::PySpark)
}

/// The sides that have a table of their own.
fn own_sides(scenario: &Scenario) -> &'static [Side] {
    if scenario.is_self_join() { &Side::BOTH[..1] } else { &Side::BOTH }
}
