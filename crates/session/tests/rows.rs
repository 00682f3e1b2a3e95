//! Filtering, sorting, searching and downloading the tables of a join.
#![cfg(feature = "full")]

mod common;

use std::rc::Rc;

use common::{edited, exported, joined, opened};
use fastrand::Rng;
use joinlens_core::{Code, JoinType, RowKind, Selection, Side};
use joinlens_document::{Document, Edit, SheetEdit};
use joinlens_files::Format;
use joinlens_query::{JoinEdit, Language};
use joinlens_session::named::{FateName, JoinSpec, KeySpec, KeysRequest, LoadColumns, SideName, TextColumn};
use joinlens_session::picture::{Arrangement, Listed, Listing, Outcome, Picture, PictureRequest, Sort, Viewport};
use joinlens_session::runs::{JoinRef, Program};
use joinlens_session::{Dataset, ExportRequest, Exported, Scene, Session};

const LEFT: Listed = Listed::Source(Side::Left);
const RIGHT: Listed = Listed::Source(Side::Right);
const KINDS: [RowKind; 8] = [
    RowKind::Unmatched,
    RowKind::Matched,
    RowKind::MatchedOnce,
    RowKind::MatchedMany,
    RowKind::NullKey,
    RowKind::Dropped,
    RowKind::KeptOnce,
    RowKind::Multiplied,
];

fn shop(how: &str) -> Document {
    let facts = "k,item,price\na,Tea,4.50\nb,jam,10\n,Éclair,2\nx,tea,\nx,ham,-1\na,egg,7";
    joined(facts, "k,shop\na,north\na,south\nb,east\n,nowhere\nz,west", "k", how)
}

fn rows_of(kind: RowKind) -> Listing {
    Listing::of(Selection::Rows(Side::Left, kind))
}

fn key(text: &str) -> Listing {
    Listing::of(Selection::Keys(vec![vec![Some(text.to_owned())]]))
}

fn sorted_by(column: u32, descending: bool) -> Listing {
    let arrangement = Arrangement { sort: Some(Sort { column, descending }), search: String::new() };
    Listing { arrangement, ..Listing::default() }
}

fn searched(text: &str) -> Listing {
    Listing { arrangement: Arrangement { sort: None, search: text.to_owned() }, ..Listing::default() }
}

/// With every table listed alike.
fn picture(session: &mut Session, scene: &Scene, listing: &Listing) -> Picture {
    let viewport = || Viewport { listing: listing.clone(), ..Viewport::default() };
    let sources = [viewport(), viewport()];
    session
        .picture(&PictureRequest { scene: scene.clone(), sources, result: viewport(), keys: Some(viewport()) })
        .unwrap()
}

fn listed(picture: &Picture, side: Side) -> Vec<u32> {
    picture.sources[side].rows.iter().map(|row| row.row).collect()
}

fn left_rows(document: &Document, listing: &Listing) -> Vec<u32> {
    listed(&picture(&mut Session::default(), &Scene::of(document, 0), listing), Side::Left)
}

fn lines_in(session: &mut Session, scene: &Scene, table: Listed, listing: Listing) -> Vec<String> {
    exported(session, Exported::Table { scene: scene.clone(), table, listing: listing.into() }).unwrap()
}

/// Without the header.
fn lines(document: &Document, table: Listed, listing: Listing) -> Vec<String> {
    lines_in(&mut Session::default(), &Scene::of(document, 0), table, listing).split_off(1)
}

fn set(input: usize, row: u32, column: usize, text: &str) -> Edit {
    Edit::Sheet(input, SheetEdit::SetCell { row, column, text: Some(text.into()) })
}

/// A file of so many rows, too large to be typed, joined to itself.
fn self_joined(session: &mut Session, rows: u32) -> Document {
    let csv = (0..rows).fold("k,n\n".to_owned(), |csv, n| csv + &format!("{},{n}\n", n % 3));
    let edits = [
        Edit::ReplaceTable(0, opened(session, "large", &csv)),
        Edit::SetSelfJoin(true),
        Edit::Join(0, JoinEdit::SetKeys(vec![["k".into(), "k".into()]])),
    ];
    edited(&Document::opening(), &edits)
}

#[test]
fn every_selection_of_any_join_lists_what_a_nested_loop_finds() {
    let mut rng = Rng::with_seed(1);
    let mut session = Session::default();
    for round in 0..28 {
        let keys = [9, 6].map(|rows| (0..rows).map(|_| Some(rng.u32(..6)).filter(|&key| key > 0)).collect::<Vec<_>>());
        let csv = |side: Side| {
            let line = |key: &Option<u32>| format!("\n{},1", key.map_or(String::new(), |key| key.to_string()));
            format!("k,{side}{}", keys[side].iter().map(line).collect::<String>())
        };
        let how = JoinType::ALL[round % 6];
        let scene = Scene::of(&joined(&csv(Side::Left), &csv(Side::Right), "k", how.name()), 0);
        let whole = picture(&mut session, &scene, &Listing::default()).outcome.unwrap().rows;
        let partners = |side: Side, row: u32| {
            let key = keys[side][row as usize];
            (0..)
                .zip(&keys[side.other()])
                .filter(|(_, other)| key.is_some() && **other == key)
                .map(|(row, _)| row)
                .collect::<Vec<u32>>()
        };
        for (side, kind) in Side::BOTH.into_iter().flat_map(|side| KINDS.map(|kind| (side, kind))) {
            let is_of_kind = |&row: &u32| {
                let matches = partners(side, row).len();
                let copies = whole.iter().filter(|result| result.lineage.row(side) == Some(row)).count();
                match kind {
                    RowKind::Unmatched => matches == 0,
                    RowKind::Matched => matches > 0,
                    RowKind::MatchedOnce => matches == 1,
                    RowKind::MatchedMany => matches > 1,
                    RowKind::NullKey => keys[side][row as usize].is_none(),
                    RowKind::Dropped => copies == 0,
                    RowKind::KeptOnce => copies == 1,
                    RowKind::Multiplied => copies > 1,
                    RowKind::MatchedByKeyOnly | RowKind::Removed => false,
                }
            };
            let mut expected = [Vec::new(), Vec::new()];
            expected[side] = (0..keys[side].len() as u32).filter(is_of_kind).collect();
            let others = 0..keys[side.other()].len() as u32;
            let is_partner = |other: &u32| partners(side.other(), *other).iter().any(is_of_kind);
            expected[side.other()] = others.filter(is_partner).collect();
            let from_expected = |side: Side, row: Option<u32>| row.is_some_and(|row| expected[side].contains(&row));
            let result =
                whole.iter().filter(|row| Side::BOTH.iter().any(|&side| from_expected(side, row.lineage.row(side))));

            let ours = picture(&mut session, &scene, &Listing::of(Selection::Rows(side, kind)));
            assert_eq!(Side::BOTH.map(|side| listed(&ours, side)), expected, "{how:?} {side} {kind:?} {keys:?}");
            let Outcome { rows, listed, row_count, .. } = ours.outcome.unwrap();
            assert!(rows.iter().eq(result), "{how:?} {side} {kind:?} {keys:?}");
            assert_eq!((listed, row_count), (rows.len() as u64, whole.len() as u64));
        }
    }
}

#[test]
fn a_key_is_found_by_its_values_on_either_side() {
    let full = shop("full");
    assert_eq!(lines(&full, Listed::Result, key("b")), ["b,jam,10.0,east"]);
    assert_eq!(lines(&full, RIGHT, key("z")), ["z,west"]);
    assert_eq!(
        lines(&full, Listed::Result, Listing::of(Selection::Keys(vec![vec![None]]))),
        [",Éclair,2.0,", ",,,nowhere"]
    );
    assert!(lines(&full, LEFT, key("nobody")).is_empty());

    let mixed =
        joined("k,day,a\n7,2025-01-02,x\n8,2025-01-02,y", "k,day\n7.0,2025-01-02\n8.5,2025-01-02", "k,day", "inner");
    let seven =
        Selection::Keys(vec![vec![Some("7.0".into()), Some("2025-01-02".into())], vec![Some("no".into()), None]]);
    assert_eq!(left_rows(&mixed, &Listing::of(seven)), [0]);
}

#[test]
fn rows_go_by_their_numbers_in_the_sheet_whatever_a_step_removed() {
    let copies = joined("k,v\n1,a\n1,a\n2,b\n2,b\n3,c", "k,w\n1,x", "k", "inner");
    let distinct = edited(&copies, &[Edit::Join(0, JoinEdit::SetDistinct(Side::Left, true))]);
    assert_eq!(left_rows(&distinct, &rows_of(RowKind::Dropped)), [2, 4]);
    assert_eq!(left_rows(&distinct, &rows_of(RowKind::Removed)), [1, 3]);
}

#[test]
fn tables_sort_by_value_and_equal_rows_keep_their_order() {
    let inner = shop("inner");
    assert_eq!(left_rows(&inner, &sorted_by(2, false)), [3, 4, 2, 0, 5, 1]);
    assert_eq!(left_rows(&inner, &sorted_by(0, true)), [3, 4, 1, 0, 5, 2]);
    assert_eq!(lines(&inner, Listed::Result, sorted_by(3, true))[..2], ["a,Tea,4.5,south", "a,egg,7.0,south"]);
    let dropped_by_item = Listing { selection: rows_of(RowKind::Dropped).selection, ..sorted_by(1, false) };
    assert_eq!(left_rows(&inner, &dropped_by_item), [4, 3, 2]);

    let close = "k,text,big,ratio\n1,a long text b,100000000000000000002,NaN\n1,a long text a,100000000000000000001,-0.5\n1,\"\",-7,-inf\n1,,,0.0";
    let close = joined(close, "k\n1", "k", "inner");
    let orders = [1, 2, 3].map(|column| left_rows(&close, &sorted_by(column, false)));
    assert_eq!(orders, [[3, 2, 1, 0], [3, 2, 1, 0], [2, 1, 3, 0]]);
}

#[test]
fn a_search_finds_any_cell_in_any_case_as_it_is_shown() {
    let full = shop("full");
    assert_eq!(left_rows(&full, &searched("TEA")), [0, 3]);
    assert_eq!(left_rows(&full, &searched("écl")), [2]);
    assert_eq!(left_rows(&full, &searched("4.50")), [0]);
    assert!(left_rows(&full, &searched("null")).is_empty());
    assert_eq!(lines(&full, Listed::Result, searched("z")), ["z,,,west"]);
    assert_eq!(lines(&full, Listed::Result, searched("SOUTH")).len(), 2);
    assert_eq!(lines(&full, Listed::Keys, searched("X")), ["x,2,0,2,no match"]);

    let mut session = Session::default();
    let file = edited(&self_joined(&mut session, 6000), &[set(0, 2, 1, "15999"), set(0, 5999, 1, "0")]);
    assert_eq!(
        listed(
            &picture(
                &mut session,
                &Scene::of(&file, 0),
                &Listing { selection: key("2").selection, ..searched("5999") }
            ),
            Side::Left
        ),
        [2]
    );
}

#[test]
fn keys_come_faults_first_and_sort_by_any_column() {
    let inner = shop("inner");
    let expected = [
        "k,rows in facts,rows in lookup,result rows,fate",
        "a,2,2,4,multiplied",
        "x,2,0,0,no match",
        ",1,1,0,NULL never matches",
        "z,0,1,0,only on the right",
        "b,1,1,1,matched",
    ];
    assert_eq!(lines_in(&mut Session::default(), &Scene::of(&inner, 0), Listed::Keys, Listing::default()), expected);
    assert_eq!(lines(&inner, Listed::Keys, rows_of(RowKind::Unmatched)), expected[2..4]);
    assert_eq!(lines(&inner, Listed::Keys, sorted_by(0, true))[0], expected[4]);
    assert_eq!(lines(&inner, Listed::Keys, sorted_by(3, true))[..2], [expected[1], expected[5]]);
    assert_eq!(lines(&shop("semi"), Listed::Keys, Listing::default())[0], expected[2]);
}

#[test]
fn an_edited_row_keeps_its_place_and_an_added_one_is_last() {
    let before = shop("inner");
    let after = edited(&before, &[set(0, 3, 0, "b"), Edit::Sheet(0, SheetEdit::AddRow), set(0, 6, 0, "a")]);
    let dropped = Listing { selection: rows_of(RowKind::Dropped).selection, ..sorted_by(0, true) };
    assert_eq!(left_rows(&after, &dropped), [4, 2]);
    let held = Listing { as_of: Some(Scene::of(&before, 0)), ..dropped };
    assert_eq!(left_rows(&after, &held), [3, 4, 2, 6]);
    assert_eq!(lines(&after, LEFT, held)[0], "b,tea,");
}

#[test]
fn tables_that_cannot_be_joined_are_still_listed_and_saved() {
    let broken = edited(&shop("inner"), &[Edit::Sheet(1, SheetEdit::DeleteColumn(0))]);
    assert_eq!(left_rows(&broken, &rows_of(RowKind::Dropped)).len(), 6);
    assert_eq!(lines(&broken, RIGHT, sorted_by(0, false))[0], "east");
}

#[test]
fn billions_of_rows_are_filtered_but_not_sorted_searched_or_saved() {
    let mut session = Session::default();
    let scene = Scene::of(&self_joined(&mut session, 90_000), 0);
    let mut request = PictureRequest::of(scene.clone());
    request.result = Viewport { listing: key("2"), offset: 899_999_999, ..Viewport::default() };
    let outcome = session.picture(&request).unwrap().outcome.unwrap();
    assert_eq!((outcome.row_count, outcome.listed), (2_700_000_000, 900_000_000));
    assert_eq!(outcome.rows.iter().map(|row| row.lineage.right).collect::<Vec<_>>(), [Some(89_999)]);

    for listing in [sorted_by(1, true), searched("7")] {
        request.result = Viewport { listing, ..Viewport::default() };
        let outcome = session.picture(&request).unwrap().outcome.unwrap();
        assert_eq!((outcome.refusal.unwrap().code, outcome.listed), (Code::LimitExceeded, 2_700_000_000));
    }
    let rows = Exported::Table { scene, table: Listed::Result, listing: Box::default() };
    assert_eq!(exported(&mut session, rows).unwrap_err().code, Code::LimitExceeded);
}

#[test]
fn a_sheet_holds_what_excel_does_and_a_large_table_comes_in_batches() {
    let mut session = Session::default();
    let scene = Scene::of(&self_joined(&mut session, 6000), 0);
    let rows = Exported::Table { scene: scene.clone(), table: Listed::Result, listing: Box::default() };
    let refusal = session.export(&ExportRequest { rows, format: Format::Xlsx }, &mut |_, _| Ok(())).unwrap_err();
    assert!(refusal.message.contains("12,000,000 rows") && refusal.message.contains("1,048,576"), "{refusal}");
    let expected = (0..6000).rev().map(|n| format!("{},{n}", n % 3));
    assert!(lines_in(&mut session, &scene, LEFT, sorted_by(1, true)).into_iter().skip(1).eq(expected));
}

#[test]
fn a_picture_carries_only_the_columns_in_view() {
    let line = |cell: &dyn Fn(u32) -> String| (0..1000).map(cell).collect::<Vec<_>>().join(",") + "\n";
    let csv = line(&|at| format!("c{at}")) + &line(&|at| at.to_string()).repeat(11);
    let mut session = Session::default();
    let wide = edited(
        &Document::opening(),
        &[Edit::ReplaceTable(0, opened(&mut session, "wide", &csv)), Edit::Join(0, JoinEdit::SetHow(JoinType::Cross))],
    );
    let mut request = PictureRequest::of(Scene::of(&wide, 0));
    request.sources[Side::Left].columns = 998..1030;
    request.result.columns = 999..1001;
    let picture = session.picture(&request).unwrap();
    let cells = vec![(998, Some("998".to_owned())), (999, Some("999".to_owned()))];
    assert_eq!(picture.sources[Side::Left].rows[0].file_cells, Some((0, cells)));
    let outcome = picture.outcome.unwrap();
    assert_eq!((outcome.column_count, outcome.columns.len()), (1002, 2));
    assert_eq!(outcome.rows[0].cells, [Some("999".to_owned()), Some("101".to_owned())]);
}

#[test]
fn a_query_and_a_program_are_saved_after_their_last_steps() {
    let document = shop("inner");
    let mut query = joinlens_query::Query::clone(document.query());
    query.joins[0].then.push(joinlens_query::Step::Select(vec![joinlens_query::ColumnRef::bare("shop")]));
    query.joins[0].then.push(joinlens_query::Step::Distinct);
    let dataset = Dataset::with_query(&document, Rc::new(query));
    assert_eq!(
        exported(&mut Session::default(), Exported::Query(dataset)).unwrap(),
        ["shop", "north", "south", "east"]
    );

    let run = |code: &str| {
        exported(&mut Session::default(), Exported::Run(Program::in_document(&document, code.into(), Language::Sql)))
    };
    let totals = run("SELECT shop, sum(price) AS total FROM facts JOIN lookup USING (k) GROUP BY shop ORDER BY shop");
    assert_eq!(totals.unwrap(), ["shop,total", "east,10.0", "north,11.5", "south,11.5"]);
    assert_eq!(run("SELECT * FROM lookup WHERE k = 'q'").unwrap(), ["k,shop"]);
    assert_eq!(run("SELECT * FROM nothing").unwrap_err().code, Code::TableOrViewNotFound);
}

#[test]
fn a_join_on_an_inequality_is_filtered_by_fate() {
    let document = joined("score\n5\n15\n25", "least\n10\n20\n90", "", "inner");
    let code = "SELECT * FROM facts FULL JOIN lookup ON score >= least";
    let mut session = Session::default();
    let program = Program::in_document(&document, code.into(), Language::Sql);
    let scene = session.join_scene(JoinRef { program, position: 0 }).unwrap();
    let mut result = |listing| lines_in(&mut session, &scene, Listed::Result, listing).split_off(1);
    assert_eq!(result(rows_of(RowKind::Multiplied)), ["25,10", "25,20"]);
    assert_eq!(result(Listing::of(Selection::Rows(Side::Right, RowKind::Unmatched))), [",90"]);
    assert_eq!(result(Listing::of(Selection::Rows(Side::Right, RowKind::MatchedOnce))), ["25,20"]);
    assert_eq!(result(sorted_by(1, true))[0], ",90");
}

#[test]
fn the_api_gives_the_keys_behind_each_count() {
    let mut session = Session::default();
    for (name, keys) in [("l", "a b b - c c c d d"), ("r", "a a d d d e -")] {
        let cells = keys.split(' ').map(|key| (key != "-").then(|| key.to_owned())).collect();
        let columns = vec![TextColumn { name: "k".into(), data_type: joinlens_core::DataType::String, cells }];
        session.load_columns(LoadColumns { name: name.into(), types: Vec::new(), columns }).unwrap();
    }
    let mut keys = |how: &str, side, fate, offset| {
        let on = Some(vec![KeySpec::Name("k".into())]);
        let spec = JoinSpec { left: "l".into(), right: "r".into(), on, how: Some(how.into()), ..JoinSpec::default() };
        let keys = session.keys(&KeysRequest { spec, side, fate, offset, limit: 2 }).unwrap();
        let lines = keys.keys.iter().map(|key| serde_json::json!([key.key[0], key.left, key.right]).to_string());
        format!("{}: {}", keys.total, lines.collect::<String>())
    };
    assert_eq!(keys("inner", SideName::Left, FateName::Unmatched, 0), r#"3: ["c",3,0]["b",2,0]"#);
    assert_eq!(keys("left", SideName::Left, FateName::Unmatched, 2), "3: [null,1,1]");
    assert_eq!(keys("inner", SideName::Right, FateName::Unmatched, u64::MAX), "2: ");
    assert_eq!(keys("inner", SideName::Left, FateName::Multiplied, 0), r#"2: ["d",2,3]["a",1,2]"#);
    assert_eq!(keys("inner", SideName::Right, FateName::Multiplied, 0), r#"1: ["d",2,3]"#);
    assert_eq!(keys("semi", SideName::Left, FateName::Multiplied, 0), "0: ");
}
