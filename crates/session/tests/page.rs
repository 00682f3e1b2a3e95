use std::rc::Rc;

use fastrand::Rng;
use joinlens_core::{DataType, JoinType, Side};
use joinlens_engine::page::{ExportRequest, FILE_NOT_OPEN, OpenFile, Page, Part, Picture, PictureRequest, Scene};
use joinlens_files::{CsvReader, Imported};
use joinlens_scenario::{Action, Cell, Edit, History, Run, Scenario, Sheet, SheetEdit};
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

fn opening(edits: &[Edit]) -> Scenario {
    let scenario = Scenario::opening();
    edits.iter().fold(scenario, |scenario, edit| scenario.edited(edit).unwrap())
}

fn request(scenario: &Scenario) -> PictureRequest {
    PictureRequest { scene: Scene::of(scenario), source_offsets: [0, 0], result_offset: 0 }
}

fn picture(edits: &[Edit]) -> Picture {
    Page::default().picture(&request(&opening(edits))).unwrap()
}

fn set(side: Side, row: u32, column: usize, text: &str) -> Edit {
    Edit::Sheet(side, SheetEdit::SetCell { row, column, text: Some(text.into()) })
}

fn open(page: &mut Page, csv: &str) -> Sheet {
    let mut reader = CsvReader::new(csv.len() as u64, Default::default(), None).unwrap();
    reader.push(csv.as_bytes()).unwrap();
    page.open_file(OpenFile { id: "1".into(), name: "file.csv".into() }, reader.finish().unwrap())
}

#[wasm_bindgen_test(unsupported = test)]
fn every_join_type_knows_the_sizes_of_the_others() {
    for (how, rows) in JoinType::ALL.into_iter().zip([5, 8, 5, 8, 3, 3, 18]) {
        let picture = picture(&[Edit::SetHow(how)]);
        assert_eq!(picture.sizes, [5, 8, 5, 8, 3, 3, 18].map(Some));
        assert_eq!(picture.outcome.unwrap().rows.len(), rows);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn lineage_counts_the_rows_that_distinct_removed() {
    let picture = picture(&[set(Side::Right, 1, 1, "Ari"), Edit::SetDistinct(Side::Right, true)]);
    assert_eq!(picture.sources[Side::Right].rows[1].part, Part::Repeat);
    let outcome = picture.outcome.unwrap();
    assert_eq!(outcome.rows.iter().map(|row| row.lineage.right.unwrap()).collect::<Vec<_>>(), [0, 2, 0]);
    assert_eq!(outcome.repeats, [0, 1]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_misfit_is_reported_and_read_as_null() {
    let picture = picture(&[set(Side::Right, 2, 0, "10x")]);
    let misfits = &picture.sources[Side::Right].misfits[0];
    assert_eq!((misfits.column, misfits.count, misfits.first_row, &*misfits.first_text), (0, 1, 2, "10x"));
    assert_eq!(picture.outcome.unwrap().sides[Side::Right].null_keys, 1);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_missing_key_leaves_the_tables_and_the_cross_join() {
    let delete = Edit::Sheet(Side::Right, SheetEdit::DeleteColumn(0));
    let failed = picture(std::slice::from_ref(&delete));
    assert_eq!(failed.sources[Side::Right].rows.len(), 3);
    assert_eq!(failed.outcome.unwrap_err().message, "customers has no column “customer_id”. Choose another key.");
    assert_eq!(picture(&[delete, Edit::SetHow(JoinType::Cross)]).outcome.unwrap().row_count, 18);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_large_file_stays_a_file_and_is_exported_in_batches() {
    let csv: String =
        ["customer_id,n\n".to_owned()].into_iter().chain((0..12_000).map(|n| format!("102,{n}\n"))).collect();
    let mut page = Page::default();
    let scenario = opening(&[Edit::ReplaceTable(Side::Left, Rc::new(open(&mut page, &csv)))]);
    assert_eq!(Page::default().picture(&request(&scenario)).unwrap_err().code, FILE_NOT_OPEN);

    let (mut text, mut request) = (String::new(), ExportRequest { scene: Scene::of(&scenario), offset: 0 });
    while request.offset < 12_000 {
        let batch = page.export(&request).unwrap();
        text += &batch.text;
        request.offset = batch.next_offset;
    }
    let expected =
        ["customer_id,n,customer_name".to_owned()].into_iter().chain((0..12_000).map(|n| format!("102,{n},Bo")));
    assert!(text.lines().eq(expected));
}

fn random_edit(rng: &mut Rng, scenario: &Scenario) -> Edit {
    let side = rng.choice(Side::BOTH).unwrap();
    let sheet = scenario.sheet(side);
    let (row, column) = (rng.u32(..=sheet.row_count()), rng.usize(..sheet.columns.len()));
    let text =
        |rng: &mut Rng| rng.choice([None, Some("101"), Some("102"), Some("7"), Some("x")]).unwrap().map(String::from);
    let sheet_edit = match rng.u8(..16) {
        0 => return Edit::SetHow(rng.choice(JoinType::ALL).unwrap()),
        1 => return Edit::SetDistinct(side, rng.bool()),
        2 => return Edit::SetNullSafe(rng.bool()),
        3 => return Edit::Swap,
        4 => {
            return Edit::SetKeys(vec![
                Side::BOTH.map(|side| rng.choice(&scenario.sheet(side).columns).unwrap().name.clone()),
            ]);
        }
        5 => SheetEdit::AddRow,
        6 => SheetEdit::DuplicateRow(row),
        7 | 8 => SheetEdit::DeleteRow(row),
        9 => SheetEdit::AddColumn,
        10 => SheetEdit::DeleteColumn(column),
        11 => {
            SheetEdit::RetypeColumn(column, rng.choice([DataType::String, DataType::BigInt, DataType::Double]).unwrap())
        }
        12 => SheetEdit::Paste { row, column, block: (0..3).map(|_| vec![text(rng), text(rng)]).collect() },
        _ => SheetEdit::SetCell { row, column, text: text(rng) },
    };
    Edit::Sheet(side, sheet_edit)
}

#[wasm_bindgen_test(unsupported = test)]
fn an_edited_file_in_a_warm_engine_equals_typed_rows_in_a_fresh_one() {
    // One long cell keeps these nine rows a file.
    let rows: Vec<_> =
        (0..9).map(|n| [(100 + n % 4).to_string(), "y".repeat(if n == 8 { 100_000 } else { n % 2 + 1 })]).collect();
    let csv = rows.iter().fold("customer_id,note\n".to_owned(), |csv, row| csv + &row.join(",") + "\n");
    let (mut rng, mut warm) = (Rng::with_seed(1), Page::default());
    let file = open(&mut warm, &csv);
    assert!(file.file.is_some());
    let mut typed = Sheet { file: None, ..file.clone() };
    typed.columns.iter_mut().for_each(|column| column.file_column = None);
    typed.rows = rows
        .iter()
        .map(|row| Run::Typed(Rc::new(row.iter().map(|text| Cell::Text(text.as_str().into())).collect())))
        .collect();

    let mut joined = 0;
    for _ in 0..40 {
        let mut pair = [&file, &typed].map(|sheet| opening(&[Edit::ReplaceTable(Side::Left, Rc::new(sheet.clone()))]));
        for _ in 0..25 {
            let edit = random_edit(&mut rng, &pair[0]);
            pair = pair.map(|scenario| scenario.edited(&edit).unwrap());
            let mut ours = warm.picture(&request(&pair[0])).unwrap();
            ours.sources.iter_mut().flat_map(|source| &mut source.rows).for_each(|row| row.file_cells = None);
            assert!(ours == Page::default().picture(&request(&pair[1])).unwrap(), "after {edit:?}");
            joined += usize::from(ours.outcome.is_ok());
        }
        assert!(Scenario::from_json(pair[0].to_json().as_bytes()).unwrap() == pair[0]);
    }
    assert!(joined > 500);
}

/// The bytes that the engine has taken from the browser. Natively there is no such figure.
fn memory() -> Option<usize> {
    #[cfg(target_arch = "wasm32")]
    return Some(std::arch::wasm32::memory_size::<0>() << 16);
    #[cfg(not(target_arch = "wasm32"))]
    None
}

#[wasm_bindgen_test(unsupported = test)]
fn thousands_of_edits_undos_and_switches_equal_a_fresh_engine_in_flat_memory() {
    let csv =
        (0..3400).fold("customer_id,n,m\n".to_owned(), |csv, n| csv + &format!("{},{n},{}\n", 100 + n % 7, n % 3));
    let (mut rng, mut warm, mut settled) = (Rng::with_seed(2), Page::default(), None);
    let start = opening(&[Edit::ReplaceTable(Side::Left, Rc::new(open(&mut warm, &csv)))]);
    let mut reader = CsvReader::new(csv.len() as u64, Default::default(), None).unwrap();
    reader.push(csv.as_bytes()).unwrap();
    let (file, mut history) = (reader.finish().unwrap(), History::new("test".into(), Rc::new(start)));
    for step in 0..2000 {
        let edit = random_edit(&mut rng, history.scenario());
        history.apply(match rng.u8(..9) {
            0..4 => Action::Undo,
            4 => Action::Redo,
            _ => Action::Edit(vec![edit]),
        });
        let (mut fresh, copy) = (
            Page::default(),
            Imported {
                texts: file.texts.clone(),
                values: Vec::new(),
                types: file.types.clone(),
                report: file.report.clone(),
            },
        );
        fresh.open_file(OpenFile { id: "1".into(), name: "file.csv".into() }, copy);
        assert!(
            warm.picture(&request(history.scenario())) == fresh.picture(&request(history.scenario())),
            "step {step}"
        );
        settled = settled.or(memory().filter(|_| step == 500));
    }
    assert!(memory() <= settled.map(|bytes| bytes + (1 << 20)));
}
