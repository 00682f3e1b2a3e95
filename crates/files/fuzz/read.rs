//! Reads any text as a file and as a paste. `docs/development.md` has the command.
#![no_main]

use joinlens_files::{CsvReader, ImportOptions, Imported, find_tables, pasted_table, read_column, read_pasted};

fn read(bytes: &[u8], options: ImportOptions) -> Option<Imported> {
    let mut reader = CsvReader::new(bytes.len() as u64, options, None).ok()?;
    reader.push(bytes).ok()?;
    reader.finish().ok()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(file) = read(bytes, ImportOptions::default()) {
        for (cells, &data_type) in file.texts.columns().iter().zip(&file.types) {
            read_column("", cells.clone(), data_type).expect("every cell fits the type that was found");
        }
        // A saved document reads its file again by these options.
        let again = read(bytes, file.report.options.clone()).expect("the reported options read the file");
        assert_eq!((again.texts.names(), again.texts.rows()), (file.texts.names(), file.texts.rows()));
    }
    if let Ok(text) = str::from_utf8(bytes) {
        read_pasted(text);
        for table in find_tables(text).into_iter().chain([pasted_table(text)]) {
            read(table.csv.as_bytes(), table.options);
        }
    }
});
