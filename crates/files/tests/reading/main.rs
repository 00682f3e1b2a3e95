mod csv;
mod editions;
mod layout;
mod pasted;
mod spellings;

use joinlens_core::Result;
use joinlens_files::{CsvReader, ImportOptions, Imported};

fn try_read(text: &str, options: ImportOptions) -> Result<Imported> {
    let mut reader = CsvReader::new(text.len() as u64, options, None)?;
    reader.push(text.as_bytes())?;
    reader.finish()
}

fn read_with(text: &str, options: ImportOptions) -> Imported {
    try_read(text, options).unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

fn read(text: &str) -> Imported {
    read_with(text, ImportOptions::default())
}

/// The text, read again by the first choice that its report offers.
fn chosen(text: &str, file: &Imported) -> Imported {
    read_with(text, file.report.options.with(&file.report.offers[0].choices[0].options))
}

/// The notes and the offers.
fn said(file: &Imported) -> String {
    let offers = file.report.offers.iter().map(|offer| offer.message.clone());
    file.report.notes.iter().cloned().chain(offers).collect::<Vec<_>>().join("\n")
}

/// Each column as its name, its type and its cells.
fn shown(file: &Imported) -> String {
    let column = |(at, name): (usize, &String)| {
        let cells: Vec<_> = file.texts.columns()[at].iter().map(|cell| cell.to_string()).collect();
        format!("{name} {}: {}", file.types[at], cells.join(" "))
    };
    file.texts.names().iter().enumerate().map(column).collect::<Vec<_>>().join(" | ")
}
