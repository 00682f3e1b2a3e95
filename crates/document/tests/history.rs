use std::rc::Rc;

use joinlens_core::{Code, DataType, JoinType, Side};
use joinlens_document::{Action, Block, Cell, Document, Edit, History, Sheet, SheetEdit};
use joinlens_query::{Expr, InputFilter, JoinEdit, Language, Timing};

fn opening() -> History {
    let document = Document::opening();
    History::new("first".into(), Rc::new(document))
}

fn right(edit: SheetEdit) -> Action {
    Action::Edit(vec![Edit::Sheet(1, edit)])
}

fn typed(row: u32, text: &str) -> Action {
    Action::Type(Edit::Sheet(1, SheetEdit::SetCell { row, column: 1, text: Some(text.into()) }))
}

fn block(text: &str) -> Block {
    text.split('/').map(|row| row.split('|').map(|cell| Some(cell.into())).collect()).collect()
}

fn lookup(history: &History) -> String {
    let sheet = history.document().sheet(1);
    let text = |cell: &Cell| if let Cell::Text(text) = cell { text.to_string() } else { "∅".into() };
    let rows = sheet
        .rows_from(0)
        .map(|row| (0..sheet.columns.len()).map(|at| text(row.cell(at))).collect::<Vec<_>>().join("|"));
    rows.collect::<Vec<_>>().join("/")
}

#[test]
fn keystrokes_in_one_cell_are_undone_together() {
    let mut history = opening();
    for action in [typed(0, "C"), typed(0, "Cy"), typed(1, "D"), typed(1, "Di")] {
        history.apply(action);
    }
    history.apply(Action::Undo);
    assert_eq!(lookup(&history), "101|Cy/101|Ari updated/102|Bo");
    history.apply(Action::Undo);
    assert!(!history.can_undo() && !history.is_edited());
    history.apply(Action::Redo);
    history.apply(Action::Redo);
    assert_eq!(lookup(&history), "101|Cy/101|Di/102|Bo");
}

#[test]
fn a_paste_grows_the_table_and_skips_its_header() {
    let mut history = opening();
    history.apply(right(SheetEdit::Paste { row: 2, column: 0, block: block("customer_id|customer_name/7|Cy|1.5/8") }));
    assert_eq!(lookup(&history), "101|Ari|∅/101|Ari updated|∅/7|Cy|1.5/8|∅|∅");
    assert_eq!(history.document().sheet(1).columns[2].data_type, DataType::Double);
}

#[test]
fn a_refused_edit_changes_nothing_and_says_why() {
    let mut history = opening();
    for (action, code) in [
        (right(SheetEdit::RenameColumn(1, "CUSTOMER_ID".into())), Code::InvalidName),
        (right(SheetEdit::RenameColumn(1, " ".into())), Code::InvalidName),
        (
            Action::Edit(vec![Edit::Join(0, JoinEdit::SetHow(JoinType::Anti)), Edit::RenameTable(1, "orders".into())]),
            Code::InvalidName,
        ),
        (right(SheetEdit::Paste { row: 0, column: 0, block: vec![vec![None]; 60_000] }), Code::LimitExceeded),
    ] {
        history.apply(action);
        assert_eq!(history.refusal().unwrap().code, code);
        assert_eq!(history.document(), opening().document());
    }
}

#[test]
fn keys_follow_renames_and_swaps() {
    let mut history = opening();
    history.apply(right(SheetEdit::RenameColumn(0, "id".into())));
    history.apply(Action::Edit(vec![Edit::Join(0, JoinEdit::SetDistinct(Side::Right, true)), Edit::Swap]));
    let document = history.document();
    let keys: Vec<_> = document.query().joins[0].on.iter().map(|key| key.names()).collect();
    assert_eq!(keys, [["id", "customer_id"]]);
    assert_eq!(document.sheet(0).name, "customers");
    assert_eq!(Side::BOTH.map(|side| document.query().is_distinct(0, side)), [true, false]);
}

#[test]
fn opening_another_document_can_be_undone() {
    let mut history = opening();
    history.apply(typed(0, "mine"));
    history.apply(Action::Open { id: "second".into(), document: opening().document().clone() });
    assert!(!history.is_edited());
    history.apply(Action::Undo);
    assert_eq!((&*history.line().id, lookup(&history).as_str()), ("first", "101|mine/101|Ari updated/102|Bo"));
}

fn pasted(input: usize, name: &str) -> Action {
    let sheet = Sheet::from_cells(name, &block("customer_id/101")).unwrap();
    Action::Edit(vec![Edit::ReplaceTable(input, Rc::new(Sheet { modified: true, ..sheet }))])
}

#[test]
fn redo_goes_forward_into_an_opened_document_and_its_edits() {
    let mut history = opening();
    history.apply(Action::Edit(vec![Edit::SetCode(Language::Sql, Some("SELECT 1".into()))]));
    history.apply(Action::Open { id: "second".into(), document: Document::opening().into() });
    assert_eq!(history.document().code(Language::Sql), None);
    history.apply(typed(0, "theirs"));
    let last = history.clone();
    for action in [Action::Undo, Action::Undo] {
        history.apply(action);
    }
    assert!(&*history.line().id == "first" && history.document().code(Language::Sql).is_some());
    for action in [Action::Redo, Action::Redo] {
        history.apply(action);
    }
    assert_eq!((history.document(), history.line()), (last.document(), last.line()));
    history.apply(Action::Restart { id: "third".into(), document: Document::opening().into() });
    assert!(!history.can_undo() && !history.can_redo());
}

#[test]
fn replacing_pasted_tables_starts_a_new_version_line() {
    let mut history = opening();
    let first = history.line().clone();
    history.apply(pasted(0, "mine"));
    history.apply(pasted(1, "also_mine"));
    assert_eq!(*history.line(), first, "an example's tables are no loss");

    history.apply(pasted(0, "newer"));
    let second = history.line().clone();
    assert_ne!(second, first);
    history.apply(pasted(1, "also_newer"));
    assert_eq!(*history.line(), second, "the first line holds both pasted tables");

    history.apply(Action::Undo);
    history.apply(Action::Undo);
    assert_eq!((history.line(), history.document().title().as_str()), (&first, "mine and also_mine"));
    history.apply(pasted(0, "other"));
    assert!(![&first, &second].contains(&history.line()), "no line is used twice");
}

#[test]
fn discarding_code_starts_a_new_version_line() {
    let mut history = opening();
    history.apply(Action::Type(Edit::SetCode(Language::Sql, Some("SELECT 1".into()))));
    let with_code = history.line().clone();
    history.apply(Action::Edit(vec![Edit::SetCode(Language::Sql, None)]));
    assert_ne!(*history.line(), with_code);
}

#[test]
fn a_late_edit_reaches_only_the_document_that_asked_for_it() {
    let mut history = opening();
    let late = |id: &str| Action::Late { id: id.into(), edits: vec![Edit::Swap] };
    history.apply(late("another"));
    assert!(history.refusal().unwrap().code == Code::Cancelled && !history.is_edited());
    history.apply(late("first"));
    assert_eq!(history.document().sheet(0).name, "customers");
}

#[test]
fn an_amendment_is_no_step_of_its_own_and_does_not_split_typing() {
    let mut history = opening();
    let filter = InputFilter { condition: Expr::column_is("status", None), timing: Timing::BeforeJoin };
    for action in [typed(0, "C"), Action::Amend(Edit::SetFilter(0, Some(filter.clone()))), typed(0, "Cy")] {
        history.apply(action);
    }
    assert_eq!(history.document().query().filter_of(0), Some(filter));
    history.apply(Action::Undo);
    assert!(!history.can_undo());
}
