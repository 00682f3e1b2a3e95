//! Writes a scenario as a program that runs on real Spark as it is, with its small tables written out.

mod data;
mod frames;
mod quote;
mod source;
mod sql;

use joinlens_core::Side;
use joinlens_scenario::{Language, Scenario};
use source::Source;

pub fn generate(scenario: &Scenario, language: Language) -> String {
    let sides = if scenario.is_self_join() { &Side::BOTH[..1] } else { &Side::BOTH };
    let sources: Vec<Source<'_>> = sides.iter().map(|&side| Source::of(scenario.sheet(side))).collect();
    match language {
        Language::Sql => sql::query(scenario.join(), &sources),
        _ => frames::program(scenario.join(), &sources, language),
    }
}
