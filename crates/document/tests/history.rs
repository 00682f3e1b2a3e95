use std::rc::Rc;

use joinlens_core::{DataType, JoinType, Side};
use joinlens_scenario::{Action, Block, Cell, Edit, History, Scenario, SheetEdit};

fn opening() -> History {
    let scenario = Scenario::opening();
    History::new("first".into(), Rc::new(scenario))
}

fn right(edit: SheetEdit) -> Action {
    Action::Edit(vec![Edit::Sheet(Side::Right, edit)])
}

fn typed(row: u32, text: &str) -> Action {
    Action::Type(Edit::Sheet(Side::Right, SheetEdit::SetCell { row, column: 1, text: Some(text.into()) }))
}

fn block(text: &str) -> Block {
    text.split('/').map(|row| row.split('|').map(|cell| Some(cell.into())).collect()).collect()
}

fn lookup(history: &History) -> String {
    let sheet = history.scenario().sheet(Side::Right);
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
    assert_eq!(history.scenario().sheet(Side::Right).columns[2].data_type, DataType::Double);
}

#[test]
fn a_refused_edit_changes_nothing_and_says_why() {
    let mut history = opening();
    for (action, code) in [
        (right(SheetEdit::RenameColumn(1, "CUSTOMER_ID".into())), "INVALID_NAME"),
        (right(SheetEdit::RenameColumn(1, " ".into())), "INVALID_NAME"),
        (
            Action::Edit(vec![Edit::SetHow(JoinType::Anti), Edit::RenameTable(Side::Right, "orders".into())]),
            "INVALID_NAME",
        ),
        (right(SheetEdit::Paste { row: 0, column: 0, block: vec![vec![None]; 60_000] }), "LIMIT_EXCEEDED"),
    ] {
        history.apply(action);
        assert_eq!(history.refusal().unwrap().code, code);
        assert_eq!(history.scenario(), opening().scenario());
    }
}

#[test]
fn keys_follow_renames_and_swaps() {
    let mut history = opening();
    history.apply(right(SheetEdit::RenameColumn(0, "id".into())));
    history.apply(Action::Edit(vec![Edit::SetDistinct(Side::Right, true), Edit::Swap]));
    let (scenario, join) = (history.scenario(), history.scenario().join());
    assert_eq!(join.on, [["id", "customer_id"]]);
    assert_eq!((&*scenario.sheet(Side::Left).name, join.distinct()), ("customers", [true, false]));
}

#[test]
fn opening_another_document_can_be_undone() {
    let mut history = opening();
    history.apply(typed(0, "mine"));
    history.apply(Action::Open { document: "second".into(), scenario: opening().scenario().clone() });
    assert!(!history.is_edited());
    history.apply(Action::Undo);
    assert_eq!((&**history.document(), lookup(&history).as_str()), ("first", "101|mine/101|Ari updated/102|Bo"));
}
