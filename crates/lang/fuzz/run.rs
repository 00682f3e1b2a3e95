//! Runs any text in all three languages. `docs/development.md` has the command.
#![no_main]

use joinlens_core::{Column, Table};
use joinlens_lang::{JoinInputs, Language, named_tables, run};

libfuzzer_sys::fuzz_target!(|source: &str| {
    let table = |text| [(text, Column::strings(["p", "7"])), ("k", Column::bigints([1, 1])), ("v", Column::bigints([0, 2]))];
    let tables = [("lt", "a"), ("rt", "b")].map(|(name, text)| (name.to_owned(), Table::new(table(text)).unwrap()));
    for language in Language::ALL {
        let pipeline = run(source, language, &tables).pipeline;
        named_tables(source, language);
        let gatherer = joinlens_plan::Gatherer::new(1_000_000);
        for join in pipeline.joins() {
            drop(join.tally(&gatherer, None));
            drop(JoinInputs::of(join, &gatherer));
        }
    }
});
