#![cfg(feature = "full")]

use joinlens_core::Side;
use joinlens_document::{Document, Edit};
use joinlens_query::JoinEdit;
use joinlens_session::{Scene, Session};

#[test]
fn a_picture_names_the_tables_that_steps_change() {
    let drawn = |document: &Document| Session::default().drawing(&Scene::of(document, 0)).unwrap();
    let distinct = Document::opening().edited(&Edit::Join(0, JoinEdit::SetDistinct(Side::Right, true))).unwrap();
    assert!(drawn(&distinct).contains("Steps before the join remove or change rows of customers."));
    assert!(!drawn(&Document::opening()).contains("Steps before"));
}
