//! The fast paths must agree with the general ones. It runs in wasm too, where they use SIMD.

use fastrand::Rng;
use joinlens_core::{DataType, Error, Value};
use joinlens_files::{CsvReader, ImportOptions, Imported, infer_type, read_cell};
use wasm_bindgen_test::wasm_bindgen_test;

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_dedicated_worker);

const ODD: [&str; 24] = [
    "",
    " ",
    "NA",
    "007",
    "-0",
    "-",
    "+1",
    "1.",
    ".5",
    "1.10",
    "1.1",
    "-0.0",
    "1e3",
    "9223372036854775807",
    "1234567890123456.5",
    "12:3",
    "é",
    "\"\"",
    "\"7\"",
    "\"a,b\"",
    "\"a\"\"b\"",
    "\"a\nb\"",
    "5'10\"",
    "a text of more than sixteen bytes",
];

fn cell(rng: &mut Rng, style: u8, odd_share: f32) -> String {
    let digits = rng.u32(1..=if style == 0 { 18 } else { 11 });
    let whole = rng.i64(-10_i64.pow(digits)..10_i64.pow(digits));
    match style {
        _ if rng.f32() < odd_share => rng.choice(ODD).unwrap().to_owned(),
        0 => whole.to_string(),
        1 => format!("{whole}.{:02}", rng.u8(..100)),
        2 => format!("{}", whole as f64 / 8.0),
        3 => format!("\"k{whole}\""),
        _ => format!("ké{whole}"),
    }
}

fn read(text: &str, chunk: usize) -> Result<Imported, Error> {
    let options = ImportOptions { delimiter: Some(','), header_line: Some(1), ..ImportOptions::default() };
    let mut reader = CsvReader::new(text.len() as u64, options, None)?;
    text.as_bytes().chunks(chunk).try_for_each(|chunk| reader.push(chunk))?;
    reader.finish()
}

fn texts(file: &Imported) -> Vec<Vec<Option<String>>> {
    file.texts.columns().iter().map(|column| column.iter().map(Value::text).collect()).collect()
}

#[wasm_bindgen_test(unsupported = test)]
fn ordinary_records_and_short_numbers_read_as_any_others() {
    let (mut rng, mut typed) = (Rng::with_seed(8), 0);
    for round in 0..240 {
        let (styles, odd_share) = (
            (0..rng.usize(1..5)).map(|_| rng.u8(..5)).collect::<Vec<_>>(),
            rng.choice([0.0, 0.004, 0.02, 0.3]).unwrap(),
        );
        let mut lines = vec![["a", "b", "c", "d"][..styles.len()].join(",")];
        for _ in 0..if round % 40 == 0 { 6000 } else { 150 } {
            lines.push(styles.iter().map(|&style| cell(&mut rng, style, odd_share)).collect::<Vec<_>>().join(","));
        }
        if round % 5 == 1 {
            lines.insert(
                rng.usize(1..100),
                rng.choice(["", ",,,,,x", "\"a\"b", "1,2", ",", "\"open"]).unwrap().to_owned(),
            );
        }
        // Records that end in a lone CR never take the fast path.
        let slow = read(&lines.join("\r"), usize::MAX);
        for ending in ["\n", "\r\n"] {
            let fast = read(&lines.join(ending), rng.usize(3000..40_000));
            let is_open = lines.contains(&"\"open".to_owned());
            let [fast, slow] = [&fast, &slow]
                .map(|file| file.as_ref().map(|file| (texts(file), file.types.clone())).map_err(|error| error.line));
            assert!(fast == slow || (is_open && fast.is_ok() && slow.is_ok()), "round {round}");
        }
        let Ok(file) = slow else { continue };
        for ((cells, &data_type), values) in texts(&file).iter().zip(&file.types).zip(&file.values) {
            let Some(values) = values else { continue };
            assert_eq!(infer_type(cells.iter().flatten().map(String::as_str)), data_type, "round {round}");
            let expected = cells
                .iter()
                .map(|cell| cell.as_deref().map_or(Value::Null, |text| read_cell(text, data_type).unwrap()).text());
            assert!(values.iter().map(Value::text).eq(expected), "round {round}");
            typed += usize::from(data_type == DataType::Double);
        }
    }
    assert!(typed > 40);
}
