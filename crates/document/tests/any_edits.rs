//! Any edit gives a document that can be stored, or is refused and changes nothing.

use std::rc::Rc;

use fastrand::Rng;
use joinlens_core::{DataType, JoinType, Side};
use joinlens_document::{Action, Document, Edit, History, Sheet, SheetEdit};
use joinlens_query::{
    Change, ColumnRef, Expr, InputFilter, Join, JoinEdit, Key, KeyStatistics, Language, Query, Step, Switches,
    TableSize, Timing,
};

/// For tables and columns alike, so that they often collide.
const NAMES: [&str; 12] =
    ["orders", "ORDERS", "orders_2", "customers", "events", "flights", "customer_id", "user_id", "id", "a.b", "✈", " "];

fn name(rng: &mut Rng) -> String {
    rng.choice(NAMES).unwrap().to_owned()
}

fn figure(rng: &mut Rng) -> f64 {
    rng.choice([0.0, 0.5, 1.0, 4.0, -1.0, 1024.0, f64::INFINITY, f64::NAN]).unwrap()
}

fn columns(rng: &mut Rng) -> Vec<(String, DataType)> {
    (0..rng.u8(..4)).map(|_| (name(rng), DataType::BigInt)).collect()
}

fn sheet(rng: &mut Rng, document: &Document) -> Rc<Sheet> {
    if rng.bool() {
        return rng.choice(document.tables()).unwrap().clone();
    }
    Sheet::with_columns(&name(rng), columns(rng).iter().map(|(name, data_type)| (name.as_str(), *data_type))).into()
}

fn step(rng: &mut Rng) -> Step {
    match rng.u8(..5) {
        0 => Step::Distinct,
        1 => Step::clean(&name(rng), Change::Trim),
        2 => Step::Rename { column: name(rng), to: name(rng) },
        3 => Step::Select(vec![ColumnRef::of(&name(rng), &name(rng))]),
        _ => Step::Aggregate { keys: vec![name(rng)], count: name(rng), sums: Vec::new(), prefix: String::new() },
    }
}

fn query(rng: &mut Rng, document: &Document) -> Query {
    let table =
        |rng: &mut Rng| if rng.u8(..20) == 0 { name(rng) } else { rng.choice(document.tables()).unwrap().name.clone() };
    let mut query = Query::of(&table(rng));
    for _ in 0..rng.u8(..4) {
        let key = Key::new(ColumnRef::of(query.from.name(), &name(rng)), &name(rng));
        let mut join = Join::new(&table(rng), rng.choice(JoinType::ALL).unwrap(), vec![key]);
        join.right.alias = (rng.u8(..4) == 0).then(|| name(rng));
        query.push(join);
    }
    query
}

fn sheet_edit(rng: &mut Rng) -> SheetEdit {
    let row = rng.u32(..6);
    let column = rng.usize(..4);
    match rng.u8(..9) {
        0 => SheetEdit::SetCell { row, column, text: rng.bool().then(|| name(rng)) },
        1 => SheetEdit::Paste {
            row,
            column,
            block: (0..rng.u8(..3)).map(|_| vec![Some(name(rng)); rng.usize(..4)]).collect(),
        },
        2 => SheetEdit::AddRow,
        3 => SheetEdit::DuplicateRow(row),
        4 => SheetEdit::DeleteRow(row),
        5 => SheetEdit::AddColumn,
        6 => SheetEdit::RenameColumn(column, name(rng)),
        7 => SheetEdit::RetypeColumn(column, DataType::Date),
        _ => SheetEdit::DeleteColumn(column),
    }
}

fn join_edit(rng: &mut Rng) -> JoinEdit {
    let side = rng.choice(Side::BOTH).unwrap();
    match rng.u8(..6) {
        0 => JoinEdit::SetHow(rng.choice(JoinType::ALL).unwrap()),
        1 => JoinEdit::SetKeys((0..rng.u8(..3)).map(|_| [name(rng), name(rng)]).collect()),
        2 => JoinEdit::SetNullSafe(rng.bool()),
        3 => JoinEdit::SetDistinct(side, rng.bool()),
        4 => JoinEdit::AddStep(side, step(rng)),
        _ => JoinEdit::RemoveStep(side, rng.usize(..3)),
    }
}

/// Its positions are sometimes past the end, as those of a stale control are.
fn edit(rng: &mut Rng, document: &Document) -> Edit {
    let at = rng.usize(..=document.query().input_count());
    match rng.u8(..28) {
        0 => Edit::RenameTable(at, name(rng)),
        1 => Edit::ReplaceTable(at, sheet(rng, document)),
        2 => Edit::Reread(at, sheet(rng, document)),
        3 => Edit::SetSize(at, TableSize { rows: figure(rng), bytes: figure(rng), kept: 0.5 }),
        4 => Edit::SetColumns(at, columns(rng)),
        5 => Edit::AddTables((0..rng.u8(..4)).map(|_| sheet(rng, document)).collect()),
        6 | 7 => Edit::RemoveInput(at),
        8 => [Edit::BringBack, Edit::Discard][rng.usize(..2)](rng.usize(..2)),
        9 => {
            let conditions = [Expr::Sql(name(rng)), Expr::column_is(&name(rng), None)];
            let timing = rng.choice([Timing::BeforeJoin, Timing::AfterJoin]).unwrap();
            Edit::SetFilter(at, rng.choice(conditions).map(|condition| InputFilter { condition, timing }))
        }
        10 => Edit::SetBroadcast(at, rng.bool()),
        11 => Edit::SetOnlyTests(at, rng.bool()),
        12 => {
            let statistics = KeyStatistics { distinct: [figure(rng), figure(rng)], share: figure(rng) };
            Edit::SetKeyStatistics { join: at, key: rng.usize(..2), statistics }
        }
        13 => Edit::RemoveLaterStep { join: at, step: rng.usize(..2) },
        14..17 => Edit::SetSelfJoin(rng.bool()),
        17 => Edit::Swap,
        18 => Edit::SetQuery(query(rng, document).into()),
        19 => Edit::SetSwitches(Switches { threshold: figure(rng), ..Switches::default() }),
        20 => Edit::SetCode(rng.choice(Language::ALL).unwrap(), rng.bool().then(|| name(rng).into())),
        21 if rng.bool() => Edit::Audit(Language::Sql, name(rng).into()),
        21 => Edit::SetNote(name(rng)),
        22..25 => Edit::Join(at, join_edit(rng)),
        _ => Edit::Sheet(at, sheet_edit(rng)),
    }
}

#[test]
fn any_edits_give_a_document_that_can_be_stored_or_are_refused() {
    let stored: [&[u8]; 3] = [
        include_bytes!("../../../tests/stored/version-1.json"),
        include_bytes!("../../../tests/stored/chain-1.json"),
        include_bytes!("../../../tests/stored/document-2.json"),
    ];
    let mut starts = stored.map(|json| Document::from_json(json).unwrap()).to_vec();
    starts.push(Document::opening());
    let mut refused = 0;
    let mut changed = 0;
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let mut history = History::new("test".into(), rng.choice(&starts).unwrap().clone().into());
        for _ in 0..40 {
            let before = history.document().clone();
            let edits: Vec<_> = (0..rng.u8(1..3)).map(|_| edit(&mut rng, &before)).collect();
            history.apply(Action::Edit(edits.clone()));
            let after = history.document().clone();
            if history.refusal().is_some() {
                assert_eq!(after, before, "seed {seed}: {edits:?}");
                refused += 1;
            } else if after != before {
                assert_eq!(
                    Document::from_json(after.to_json().as_bytes()).as_ref(),
                    Ok(&*after),
                    "seed {seed}: {edits:?}"
                );
                history.apply(Action::Undo);
                assert_eq!(*history.document(), before, "seed {seed}: {edits:?}");
                history.apply(Action::Redo);
                changed += 1;
            }
        }
        let link = history.document().to_link(true).unwrap();
        assert_eq!(Document::from_link(&link.fragment), Ok(link.document), "seed {seed}");
    }
    assert!(refused > 500 && changed > 5000, "{refused} refused, {changed} changed");
}
