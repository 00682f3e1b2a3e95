//! A table whose columns stay in the readers.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use joinlens_core::{Code, Column, DataType, Error, Page, Result};
use joinlens_document::{Document, Edit, SheetEdit};
use joinlens_engine::Engine;
use joinlens_files::{Part, Schema, Source};
use joinlens_session::picture::PictureRequest;
use joinlens_session::runs::{Program, RunRequest};
use joinlens_session::{OpenFile, Scene};

use crate::{Language, ask};

const PAGE_ROWS: usize = 1000;
const PAGES: usize = 60;
const KEY: usize = 0;
const NOTE: usize = 1;

/// Every row has the key 102, which one customer has.
#[derive(Clone, Default)]
struct File {
    /// The column of each page that was asked for.
    asked: Rc<RefCell<Vec<usize>>>,
    is_gone: Rc<Cell<bool>>,
}

impl Source for File {
    fn paths(&mut self) -> Result<Vec<String>> {
        Ok(vec![String::new()])
    }

    fn open(&mut self, _: usize) -> Result<Part> {
        let columns = vec![("customer_id".into(), DataType::BigInt), ("note".into(), DataType::String)];
        Ok(Part::Columns(Schema { columns, rows: PAGES * PAGE_ROWS, notes: Vec::new() }))
    }

    fn text(&mut self) -> Result<Option<Vec<u8>>> {
        Ok(None)
    }

    fn page(&mut self, _: usize, column: usize, row: usize) -> Result<Page> {
        if self.is_gone.get() {
            return Err(Error::new(Code::FileUnreadable, "The file has been moved."));
        }
        self.asked.borrow_mut().push(column);
        let values = if column == KEY { Column::bigints([102; PAGE_ROWS]) } else { Column::strings(["a"; PAGE_ROWS]) };
        Ok(Page { first: row - row % PAGE_ROWS, values: values.into() })
    }
}

impl File {
    fn pages_of(&self, column: usize) -> usize {
        self.asked.borrow().iter().filter(|&&own| own == column).count()
    }
}

fn opened() -> (Engine, File, Document) {
    let mut engine = Engine::default();
    let file = File::default();
    engine.read(file.clone(), "{}", &|_| {}).unwrap();
    let sheet = ask(&mut engine, OpenFile { id: "1".into(), name: "large.snappy.parquet".into() }).unwrap();
    (engine, file, Document::opening().edited(&Edit::ReplaceTable(0, sheet.into())).unwrap())
}

fn count(engine: &mut Engine, document: &Document) -> Result<u64> {
    Ok(ask(engine, PictureRequest::of(Scene::of(document, 0)))?.outcome?.row_count)
}

#[test]
fn a_picture_reads_the_key_and_what_it_shows_also_after_edits() {
    let (mut engine, file, mut document) = opened();
    assert_eq!((document.sheet(0).name.as_str(), file.asked.borrow().len()), ("large", 0));
    assert_eq!(count(&mut engine, &document), Ok(60_000));
    assert!(file.pages_of(KEY) >= PAGES);

    for (edit, rows) in [
        (SheetEdit::DeleteRow(5), 59_999),
        (SheetEdit::SetCell { row: 0, column: NOTE, text: Some("b".into()) }, 59_999),
        (SheetEdit::SetCell { row: 40_000, column: KEY, text: Some("101".into()) }, 60_000),
    ] {
        document = document.edited(&Edit::Sheet(0, edit)).unwrap();
        assert_eq!(count(&mut engine, &document), Ok(rows));
    }
    assert!(file.pages_of(NOTE) < PAGES / 4);
}

#[test]
fn code_reads_the_columns_that_it_names() {
    let (mut engine, file, document) = opened();
    let code = "SELECT count(*) FROM large WHERE note = 'a'";
    let report = ask(&mut engine, RunRequest(Program::in_document(&document, code.into(), Language::Sql))).unwrap();
    assert!(report.output.contains("60000"), "{}", report.output);
    assert_eq!((file.pages_of(KEY), file.pages_of(NOTE)), (0, PAGES));
}

#[test]
fn an_answer_that_lacked_a_page_is_refused_and_not_remembered() {
    let (mut engine, file, document) = opened();
    file.is_gone.set(true);
    for _ in 0..2 {
        assert_eq!(count(&mut engine, &document).unwrap_err().code, Code::FileUnreadable);
    }
    file.is_gone.set(false);
    assert_eq!(count(&mut engine, &document), Ok(60_000));
}
