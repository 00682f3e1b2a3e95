//! Joins in time in the page, in the strip of joins, in code and through the API.
#![cfg(feature = "full")]

mod common;

use common::{edited, exported, exported_result, of_tables, outcome};
use joinlens_core::{DataType, Direction, JoinType, RowKind, Selection, Side, TimeCondition};
use joinlens_document::{Document, Edit, SheetEdit};
use joinlens_query::{JoinEdit, Language};
use joinlens_session::audit::AuditRequest;
use joinlens_session::named::{FateName, JoinSpec, KeySpec, KeysRequest, LoadColumns, SideName, TextColumn, Within};
use joinlens_session::picture::{PictureRequest, key_fate_words};
use joinlens_session::report::Scalar;
use joinlens_session::runs::{JoinRef, Program};
use joinlens_session::{Dataset, Exported, Scene, Session};

const SALES: &str = "shop_id,day\n1,5\n1,10\n1,99\n2,1\n3,5";
const HISTORY: &str = "shop_id,since,until\n1,0,10\n1,10,\n2,5,9";

fn in_time(time: TimeCondition<&str>) -> Document {
    let time = JoinEdit::SetTime(Some(time.map(|_, name| (*name).to_owned())));
    edited(&of_tables(&[("sales", SALES), ("history", HISTORY)]), &[Edit::Join(0, time)])
}

fn within() -> Document {
    in_time(TimeCondition::within("day", Some("since"), Some("until"), true))
}

#[test]
fn a_period_is_pictured_by_its_keys() {
    let mut request = PictureRequest::of(Scene::of(&within(), 0));
    let picture = Session::default().picture(&request).unwrap();
    assert_eq!(picture.sizes, Vec::from_iter(JoinType::ALL.into_iter().zip([4, 6, 5, 7, 3, 2, 15])));
    assert_eq!([0, 1, 2, 3].map(|row| picture.partners(Side::Left, row)), [vec![0], vec![0, 1], vec![1], vec![]]);
    let keys = picture.outcome.unwrap().keys;
    let fates: Vec<_> = keys.iter().map(|line| key_fate_words(line.tally, JoinType::Inner)).collect();
    assert_eq!(fates, ["some multiplied", "no match", "no match"]);

    request.sources[Side::Left].listing.selection = Some(Selection::Rows(Side::Left, RowKind::MatchedByKeyOnly).into());
    let listed = &Session::default().picture(&request).unwrap().sources[Side::Left].rows;
    assert_eq!(Vec::from_iter(listed.iter().map(|row| row.row)), [3]);
}

#[test]
fn the_picture_the_strip_and_the_download_agree_also_after_a_swap_and_a_rename() {
    let as_of = [Direction::Backward, Direction::Forward].map(|way| in_time(TimeCondition::as_of("day", "since", way)));
    for (document, pairs) in [within()].into_iter().chain(as_of).zip([4, 3, 3]) {
        let renames = [0, 1].map(|input| Edit::Sheet(input, SheetEdit::RenameColumn(1, "moment".to_owned())));
        for document in [edited(&document, &[Edit::Swap]), edited(&document, &renames), document] {
            let session = &mut Session::default();
            assert_eq!(outcome(session, Scene::of(&document, 0)).unwrap().row_count, pairs);
            for how in JoinType::ALL {
                let document = edited(&document, &[Edit::Join(0, JoinEdit::SetHow(how))]);
                let shown = outcome(session, Scene::of(&document, 0)).unwrap();
                let counts = session.audit(&AuditRequest::of(&document)).unwrap().joins.remove(0).counts.unwrap();
                assert_eq!((counts.rows, counts.sides), (shown.row_count, shown.sides), "{how:?}");
                let whole = exported(session, Exported::Query(Dataset::of(&document))).unwrap();
                assert_eq!(whole[1..], exported_result(session, Scene::of(&document, 0))[1..], "{how:?}");
            }
        }
    }
}

fn from_code(session: &mut Session, condition: &str) -> Scene {
    let code = format!("SELECT * FROM sales s LEFT JOIN history h ON s.shop_id = h.shop_id AND {condition}");
    let program = Program::in_document(&within(), code.into(), Language::Sql);
    session.join_scene(JoinRef { program, position: 0 }).unwrap()
}

#[test]
fn a_period_in_code_gets_the_picture_of_the_controls() {
    let left = edited(&within(), &[Edit::Join(0, JoinEdit::SetHow(JoinType::Left))]);
    let expected = exported_result(&mut Session::default(), Scene::of(&left, 0));
    for condition in ["day BETWEEN since AND coalesce(until, 9999)", "since <= day AND (day <= until OR until IS NULL)"]
    {
        let session = &mut Session::default();
        let scene = from_code(session, condition);
        assert_eq!(scene.condition, None);
        assert_eq!(scene.join().time_condition().unwrap().to_string(), "day within [since, until]");
        assert_eq!(exported_result(session, scene), expected);
    }
    let session = &mut Session::default();
    let reached = from_code(session, "day BETWEEN since AND coalesce(until, 50)");
    assert_eq!(outcome(session, reached).unwrap().sides[Side::Left].unmatched, 3);
}

#[test]
fn any_other_condition_is_named_by_its_keys() {
    let session = &mut Session::default();
    let scene = from_code(session, "day != since");
    assert!(scene.condition.is_some());
    let keys = outcome(session, scene).unwrap().keys;
    let lines: Vec<_> = keys.iter().map(|line| (line.values[0].as_deref().unwrap(), line.tally.pairs)).collect();
    assert_eq!(lines, [("1", 5), ("2", 1), ("3", 0)]);
}

#[test]
fn the_api_lists_the_keys_whose_rows_fall_in_no_period() {
    let mut session = Session::default();
    for (name, csv) in [("sales", SALES), ("history", HISTORY)] {
        let rows: Vec<Vec<&str>> = csv.lines().map(|line| line.split(',').collect()).collect();
        let column = |at: usize| TextColumn {
            name: rows[0][at].to_owned(),
            data_type: DataType::BigInt,
            cells: rows[1..].iter().map(|row| (!row[at].is_empty()).then(|| row[at].to_owned())).collect(),
        };
        let columns = (0..rows[0].len()).map(column).collect();
        session.load_columns(LoadColumns { name: name.to_owned(), types: Vec::new(), columns }).unwrap();
    }
    let spec = JoinSpec {
        left: "sales".into(),
        right: "history".into(),
        on: Some(vec![KeySpec::Name("shop_id".into())]),
        within: Some(Within {
            at: "day".into(),
            from: Some("since".into()),
            to: Some("until".into()),
            include_end: None,
        }),
        ..JoinSpec::default()
    };
    assert_eq!(session.join(&spec).unwrap().rows, 3);
    let request = KeysRequest { spec, side: SideName::Left, fate: FateName::Unmatched, offset: 0, limit: 9 };
    let keys: Vec<_> = session.keys(&request).unwrap().keys.into_iter().flat_map(|line| line.key).collect();
    assert_eq!(keys, [2, 3].map(Scalar::BigInt));
}
