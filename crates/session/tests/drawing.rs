#![cfg(feature = "full")]

use joinlens_core::Side;
use joinlens_engine::drawing::drawing;
use joinlens_engine::page::{Page, Scene};
use joinlens_scenario::{Edit, Scenario};

#[test]
fn a_picture_names_the_tables_that_steps_change() {
    let drawn = |scenario: &Scenario| drawing(&mut Page::default(), Scene::of(scenario)).unwrap();
    let distinct = Scenario::opening().edited(&Edit::SetDistinct(Side::Right, true)).unwrap();
    assert!(drawn(&distinct).contains("Steps before the join remove or change rows of customers."));
    assert!(!drawn(&Scenario::opening()).contains("Steps before"));
}
