//! Findings, verdicts and previews for the page.

use joinlens_core::{Result, Side, Table};
use joinlens_diagnose::{Finding, Setup, Verdict};
use joinlens_scenario::JoinStep;

use crate::joiner::{Joined, Joiner};
use crate::page::{Page, Preview, Scene};

/// Runs `study` on a join, or on the error that it gave.
pub(crate) fn with_join<T>(
    names: [&str; 2],
    step: &JoinStep,
    inputs: [Table; 2],
    joined: Result<Joined>,
    study: impl FnOnce(Setup<'_>, Result<&joinlens_core::Join>) -> Result<T>,
) -> Result<T> {
    let join = joined.as_ref().map(|joined| joined.view.join()).map_err(Clone::clone);
    let tables = Side::BOTH.map(|side| join.as_ref().map_or(&inputs[side], |join| join.table(side)));
    study(Setup { names, tables, step }, join)
}

fn study<T>(
    page: &mut Page,
    scene: &Scene,
    study: impl FnOnce(Setup<'_>, Result<&joinlens_core::Join>) -> Result<T>,
) -> Result<T> {
    let tables = page.scene_tables(scene)?;
    let inputs = page.joiner.prepared(tables.each_ref(), &scene.join.prepare)?.map(|(table, _)| table);
    let joined = Page::join(&mut page.joiner, scene, tables.each_ref(), scene.join.how);
    with_join(scene.sheets.each_ref().map(|sheet| sheet.name.as_str()), &scene.join, inputs, joined, study)
}

pub fn check(page: &mut Page, scene: &Scene, check: usize) -> Result<Vec<Finding>> {
    study(page, scene, |setup, join| joinlens_diagnose::check(setup, join, check))
}

pub fn verdicts(page: &mut Page, scene: &Scene) -> Result<Vec<Verdict>> {
    study(page, scene, |setup, join| Ok(joinlens_diagnose::verdicts(setup, join?)))
}

/// It has caches of its own, so that trying a fix does not push out the join on show.
#[derive(Default)]
pub struct Previewer(Joiner);

impl Previewer {
    pub fn preview(&mut self, page: &mut Page, scene: &Scene) -> Result<Preview> {
        let view = Page::join(&mut self.0, scene, page.scene_tables(scene)?.each_ref(), scene.join.how)?.view;
        let left = view.join().ledger().side(Side::Left);
        Ok(Preview {
            rows: view.rows(),
            unmatched: left.unmatched,
            multiplied: left.fate(view.how(), Side::Left).multiplied,
        })
    }
}
