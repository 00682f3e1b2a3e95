use std::rc::Rc;

use fastrand::Rng;
use joinlens_core::{Code, DataType, JoinType, Side};
use joinlens_document::{Action, Cell, Document, Edit, History, Run, Sheet, SheetEdit};
use joinlens_files::{CsvReader, Imported};
use joinlens_query::JoinEdit;
use joinlens_session::picture::{Part, Picture, PictureRequest};
use joinlens_session::{OpenFile, Scene, Session};
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

fn opening(edits: &[Edit]) -> Document {
    let document = Document::opening();
    edits.iter().fold(document, |document, edit| document.edited(edit).unwrap())
}

fn request(document: &Document) -> PictureRequest {
    PictureRequest::of(Scene::of(document, 0))
}

fn picture(edits: &[Edit]) -> Picture {
    Session::default().picture(&request(&opening(edits))).unwrap()
}

fn set(input: usize, row: u32, column: usize, text: &str) -> Edit {
    Edit::Sheet(input, SheetEdit::SetCell { row, column, text: Some(text.into()) })
}

fn open(session: &mut Session, csv: &str) -> Sheet {
    let mut reader = CsvReader::new(csv.len() as u64, Default::default(), None).unwrap();
    reader.push(csv.as_bytes()).unwrap();
    session.open_file(OpenFile { id: "1".into(), name: "file.csv".into() }, reader.finish().unwrap())
}

#[wasm_bindgen_test(unsupported = test)]
fn every_join_type_knows_the_sizes_of_the_others() {
    for (how, rows) in JoinType::ALL.into_iter().zip([5, 8, 5, 8, 3, 3, 18]) {
        let picture = picture(&[Edit::Join(0, JoinEdit::SetHow(how))]);
        assert_eq!(picture.sizes, JoinType::ALL.into_iter().zip([5, 8, 5, 8, 3, 3, 18]).collect::<Vec<_>>());
        assert_eq!(picture.outcome.unwrap().rows.len(), rows);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn lineage_counts_the_rows_that_distinct_removed() {
    let picture = picture(&[set(1, 1, 1, "Ari"), Edit::Join(0, JoinEdit::SetDistinct(Side::Right, true))]);
    assert_eq!(picture.sources[Side::Right].rows[1].part, Part::Removed);
    let outcome = picture.outcome.unwrap();
    assert_eq!(outcome.rows.iter().map(|row| row.lineage.right.unwrap()).collect::<Vec<_>>(), [0, 2, 0]);
    assert_eq!(outcome.removed, [0, 1]);
}

#[wasm_bindgen_test(unsupported = test)]
fn an_invalid_cell_is_reported_and_read_as_null() {
    let picture = picture(&[set(1, 2, 0, "10x")]);
    let invalid = &picture.sources[Side::Right].invalid[0];
    assert_eq!((invalid.column, invalid.count, invalid.first_row, &*invalid.first_text), (0, 1, 2, "10x"));
    assert_eq!(picture.outcome.unwrap().sides[Side::Right].null_keys, 1);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_missing_key_leaves_the_tables_and_the_cross_join() {
    let delete = Edit::Sheet(1, SheetEdit::DeleteColumn(0));
    let failed = picture(std::slice::from_ref(&delete));
    assert_eq!(failed.sources[Side::Right].rows.len(), 3);
    assert_eq!(failed.outcome.unwrap_err().message, "customers has no column “customer_id”. Choose another key.");
    assert_eq!(picture(&[delete, Edit::Join(0, JoinEdit::SetHow(JoinType::Cross))]).outcome.unwrap().row_count, 18);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_large_file_stays_a_file() {
    let csv: String =
        ["customer_id,n\n".to_owned()].into_iter().chain((0..12_000).map(|n| format!("102,{n}\n"))).collect();
    let mut session = Session::default();
    let document = opening(&[Edit::ReplaceTable(0, Rc::new(open(&mut session, &csv)))]);
    assert_eq!(Session::default().picture(&request(&document)).unwrap_err().code, Code::FileNotOpen);
    assert_eq!(session.picture(&request(&document)).unwrap().outcome.unwrap().row_count, 12_000);
}

/// `Rng::choice` would draw differently in wasm.
fn pick<T: Clone>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.u32(..items.len() as u32) as usize].clone()
}

fn random_edit(rng: &mut Rng, document: &Document) -> Edit {
    let side = pick(rng, &Side::BOTH);
    let input = [0, 1][side];
    let sheet = document.sheet(input);
    let (row, column) = (rng.u32(..=sheet.row_count()), rng.u32(..sheet.columns.len() as u32) as usize);
    let text = |rng: &mut Rng| pick(rng, &[None, Some("101"), Some("102"), Some("7"), Some("x")]).map(String::from);
    let sheet_edit = match rng.u8(..16) {
        0 => return Edit::Join(0, JoinEdit::SetHow(pick(rng, &JoinType::ALL))),
        1 => return Edit::Join(0, JoinEdit::SetDistinct(side, rng.bool())),
        2 => return Edit::Join(0, JoinEdit::SetNullSafe(rng.bool())),
        3 => return Edit::Swap,
        4 => {
            return Edit::Join(
                0,
                JoinEdit::SetKeys(vec![[0, 1].map(|input| pick(rng, &document.sheet(input).columns).name.clone())]),
            );
        }
        5 => SheetEdit::AddRow,
        6 => SheetEdit::DuplicateRow(row),
        7 | 8 => SheetEdit::DeleteRow(row),
        9 => SheetEdit::AddColumn,
        10 => SheetEdit::DeleteColumn(column),
        11 => SheetEdit::RetypeColumn(column, pick(rng, &[DataType::String, DataType::BigInt, DataType::Double])),
        12 => SheetEdit::Paste { row, column, block: (0..3).map(|_| vec![text(rng), text(rng)]).collect() },
        _ => SheetEdit::SetCell { row, column, text: text(rng) },
    };
    Edit::Sheet(input, sheet_edit)
}

#[wasm_bindgen_test(unsupported = test)]
fn an_edited_file_in_a_warm_engine_equals_typed_rows_in_a_fresh_one() {
    // One long cell keeps these nine rows a file.
    let rows: Vec<_> =
        (0..9).map(|n| [(100 + n % 4).to_string(), "y".repeat(if n == 8 { 100_000 } else { n % 2 + 1 })]).collect();
    let csv = rows.iter().fold("customer_id,note\n".to_owned(), |csv, row| csv + &row.join(",") + "\n");
    let (mut rng, mut warm) = (Rng::with_seed(1), Session::default());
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
        let mut pair = [&file, &typed].map(|sheet| opening(&[Edit::ReplaceTable(0, Rc::new(sheet.clone()))]));
        for _ in 0..25 {
            let edit = random_edit(&mut rng, &pair[0]);
            pair = pair.map(|document| document.edited(&edit).unwrap());
            let mut ours = warm.picture(&request(&pair[0])).unwrap();
            ours.sources.iter_mut().flat_map(|source| &mut source.rows).for_each(|row| row.file_cells = None);
            let fresh = Session::default().picture(&request(&pair[1])).unwrap();
            // A file is not sampled for keys again when only its cells are edited.
            ours.suggestions.clone_from(&fresh.suggestions);
            assert!(ours == fresh, "after {edit:?}");
            joined += usize::from(ours.outcome.is_ok());
        }
        assert!(Document::from_json(pair[0].to_json().as_bytes()).unwrap() == pair[0]);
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
    let (mut rng, mut warm, mut settled) = (Rng::with_seed(2), Session::default(), None);
    let start = opening(&[Edit::ReplaceTable(0, Rc::new(open(&mut warm, &csv)))]);
    let mut reader = CsvReader::new(csv.len() as u64, Default::default(), None).unwrap();
    reader.push(csv.as_bytes()).unwrap();
    let (file, mut history) = (reader.finish().unwrap(), History::new("test".into(), Rc::new(start)));
    for step in 0..2000 {
        let edit = random_edit(&mut rng, history.document());
        history.apply(match rng.u8(..9) {
            0..4 => Action::Undo,
            4 => Action::Redo,
            _ => Action::Edit(vec![edit]),
        });
        let (mut fresh, copy) = (
            Session::default(),
            Imported {
                texts: file.texts.clone(),
                values: Vec::new(),
                types: file.types.clone(),
                report: file.report.clone(),
            },
        );
        fresh.open_file(OpenFile { id: "1".into(), name: "file.csv".into() }, copy);
        let [mut ours, theirs] = [&mut warm, &mut fresh].map(|own| own.picture(&request(history.document())).unwrap());
        // A file is not sampled for keys again when only its cells are edited.
        ours.suggestions.clone_from(&theirs.suggestions);
        assert!(ours == theirs, "step {step}");
        settled = settled.or(memory().filter(|_| step == 500));
    }
    assert!(memory() <= settled.map(|bytes| bytes + (1 << 20)));
}

#[wasm_bindgen_test(unsupported = test)]
fn one_edited_cell_after_another_equals_a_fresh_count() {
    let mut rng = Rng::with_seed(3);
    for (rows, data_type) in
        [(9, DataType::BigInt), (9, DataType::String), (5100, DataType::BigInt), (5100, DataType::Double)]
    {
        let csv = (0..rows).fold("customer_id,n\n".to_owned(), |csv, n| csv + &format!("{},{n}\n", 100 + n % 7));
        let mut warm = Session::default();
        let file = open(&mut warm, &csv);
        assert_eq!(file.file.is_some(), rows > 9);
        let retype = Edit::Sheet(0, SheetEdit::RetypeColumn(0, data_type));
        let mut document = opening(&[Edit::ReplaceTable(0, Rc::new(file)), retype]);
        for step in 0..80 {
            let input = rng.usize(..2);
            let edit = match rng.u8(..12) {
                0 => Edit::Join(0, JoinEdit::SetHow(rng.choice(JoinType::ALL).unwrap())),
                1 => Edit::Join(0, JoinEdit::SetNullSafe(rng.bool())),
                2 => Edit::Sheet(input, SheetEdit::SetCell { row: rng.u32(..3), column: 0, text: None }),
                3 => set(input, 0, 1, "5"),
                _ => {
                    // Keys that match, that are new, that lie far outside the others, and a cell that is no number.
                    let texts = ["100", "101", "102", "102", "106", "107", "-1", "9000000000000", "0101"];
                    let text = if rng.u8(..20) == 0 { "x" } else { rng.choice(texts).unwrap() };
                    set(input, rng.u32(..document.sheet(input).row_count().min(9)), 0, text)
                }
            };
            document = document.edited(&edit).unwrap();
            let mut fresh = Session::default();
            open(&mut fresh, &csv);
            let [ours, theirs] = [&mut warm, &mut fresh].map(|session| session.picture(&request(&document)).unwrap());
            assert!(ours.outcome == theirs.outcome, "{rows} rows of {data_type}, step {step}: {edit:?}");
            assert!(ours.sources == theirs.sources && ours.sizes == theirs.sizes, "step {step}: {edit:?}");
        }
    }
}

#[cfg(feature = "full")]
#[wasm_bindgen_test(unsupported = test)]
fn the_strip_and_a_later_join_follow_a_long_spell_of_edits_in_flat_memory() {
    use joinlens_query::Language;
    use joinlens_session::audit::{AuditRequest, AuditSubject};
    use joinlens_session::runs::JoinRef;

    let csv = (0..5100).fold("customer_id,n\n".to_owned(), |csv, n| csv + &format!("{},{n}\n", 100 + n % 7));
    let mut session = Session::default();
    let file = Rc::new(open(&mut session, &csv));
    let again =
        Edit::AddJoin(Document::opening().sheet(1).clone(), Some((0, vec![["customer_id"; 2].map(String::from)])));
    let mut document = opening(&[Edit::ReplaceTable(0, file), again]);
    let code = "SELECT * FROM file JOIN customers USING (customer_id) JOIN customers_2 USING (customer_id)";
    let mut rng = Rng::with_seed(4);
    let mut settled = None;
    for step in 0..120 {
        document = document.edited(&set(1, rng.u32(..3), 0, &rng.u8(100..104).to_string())).unwrap();
        let audited = AuditRequest::of(&document.edited(&Edit::Audit(Language::Sql, code.into())).unwrap());
        let AuditSubject::Program(program) = audited.subject.clone() else { panic!("a program is on show") };
        let scenes = [Scene::of(&document, 1), session.join_scene(JoinRef { program, position: 1 }).unwrap()];
        let pictured =
            scenes.map(|scene| session.picture(&PictureRequest::of(scene)).unwrap().outcome.unwrap().row_count);
        let counted = [AuditRequest::of(&document), audited]
            .map(|request| session.audit(&request).unwrap().joins.remove(1).counts.unwrap().rows);
        assert_eq!([pictured[0], pictured[1], counted[0]], [counted[1]; 3], "step {step}");
        settled = settled.or(memory().filter(|_| step == 30));
    }
    assert!(memory() <= settled.map(|bytes| bytes + (1 << 19)));
}
