//! The joins of a program, as pictures.
#![cfg(feature = "full")]

mod common;

use common::of_tables;
use joinlens_core::{Code, JoinType, Side};
use joinlens_query::Language;
use joinlens_session::picture::PictureRequest;
use joinlens_session::runs::{JoinRef, Program};
use joinlens_session::{Scene, Session};

/// Each score with the bands whose floor it reaches.
fn band_join(session: &mut Session, how: &str) -> Scene {
    let document = of_tables(&[("scores", "score,who\n5,a\n15,b\n25,c\n,d"), ("bands", "least\n10\n20\n30")]);
    let code = format!("scores.join(bands, scores.score >= bands.least, '{how}').show()");
    let program = Program::in_document(&document, code.into(), Language::PySpark);
    assert_eq!(session.run(&program).unwrap().error, None);
    let position = session.stages(&program).unwrap().stages.iter().find_map(|stage| stage.join).unwrap();
    session.join_scene(JoinRef { program, position }).unwrap()
}

#[test]
fn a_join_on_an_inequality_is_pictured_by_its_pairs() {
    let mut session = Session::default();
    let names = ["inner", "left", "right", "full", "semi", "anti"];
    let sizes: Vec<_> = JoinType::ALL.into_iter().zip([3, 5, 4, 6, 2, 2, 12]).collect();
    for (how, &(_, rows)) in names.into_iter().zip(&sizes) {
        let scene = band_join(&mut session, how);
        assert!(scene.condition.as_ref().unwrap().contains(">="));
        let picture = session.picture(&PictureRequest::of(scene)).unwrap();
        assert_eq!(picture.sizes, sizes);
        assert_eq!([0, 1, 2, 3].map(|row| picture.partners(Side::Left, row)), [vec![], vec![0], vec![0, 1], vec![]]);
        assert_eq!(picture.partners(Side::Right, 0), [1, 2]);
        let outcome = picture.outcome.unwrap();
        assert_eq!((outcome.row_count, outcome.rows.len() as u64), (rows, rows), "{how}");
        assert_eq!(outcome.sides.map(|side| side.unmatched), [2, 1]);
    }
}

#[test]
fn a_join_on_an_inequality_downloads_the_rows_that_it_shows() {
    let mut session = Session::default();
    let scene = band_join(&mut session, "left");
    let shown = common::outcome(&mut session, scene.clone()).unwrap().rows;
    let shown =
        shown.into_iter().map(|row| row.cells.into_iter().map(Option::unwrap_or_default).collect::<Vec<_>>().join(","));
    let lines = common::exported_result(&mut session, scene.clone());
    assert_eq!(lines, ["score,who,least", "5,a,", "15,b,10", "25,c,10", "25,c,20", ",d,"]);
    assert!(lines.into_iter().skip(1).eq(shown));
    assert_eq!(session.preview(&scene).unwrap_err().code, Code::Unsupported, "it must not be counted as a cross join");
}

#[test]
fn another_session_runs_the_program_again() {
    let request = PictureRequest::of(band_join(&mut Session::default(), "inner"));
    assert_eq!(Session::default().picture(&request).unwrap().outcome.unwrap().row_count, 3);
}
