//! What drawing and listing need of a join, whether keys pair its rows or any other condition does.

use std::rc::Rc;

use joinlens_core::{Column, JoinView, KeyCount, Lineage, OutputColumn, Result, Selected, Selection, Side, SideCounts};

use super::SHOWN_KEYS;
use crate::joiner::{JoinInput, Joined};
use crate::scene::without;
use crate::{Scene, Session};

/// Its row numbers are those of the join's inputs, after their steps.
pub(crate) trait Paired {
    /// It has the result's columns, and reads the cells of any pair of rows.
    fn view(&self) -> &JoinView;
    fn input(&self, side: Side) -> &JoinInput;
    fn side(&self, side: Side) -> SideCounts;
    fn row_count(&self) -> u64;
    fn key_count(&self) -> u32;
    fn key(&self, id: u32) -> KeyCount;
    fn key_of(&self, side: Side, row: u32) -> KeyCount;
    /// A column for each part of the key.
    fn key_columns(&self, ids: &[u32]) -> Vec<Column>;
    /// The keys with the most result rows, largest first.
    fn largest_keys(&self) -> Vec<KeyCount>;
    fn select(&self, selection: &Selection) -> Selected;
    fn result(&self, selected: Option<&Selected>) -> ResultRows;
}

#[derive(Clone)]
pub(crate) enum ResultRows {
    /// Made on demand, so there can be any number.
    View(Rc<JoinView>),
    #[cfg(feature = "full")]
    Listed(Rc<Vec<Lineage>>),
}

impl ResultRows {
    pub fn count(&self) -> u64 {
        match self {
            Self::View(view) => view.rows(),
            #[cfg(feature = "full")]
            Self::Listed(rows) => rows.len() as u64,
        }
    }

    pub fn window(&self, offset: u64, limit: usize) -> Vec<Lineage> {
        match self {
            Self::View(view) => view.window(offset, limit),
            #[cfg(feature = "full")]
            Self::Listed(rows) => super::lister::window(rows, offset, limit).to_vec(),
        }
    }
}

impl Session {
    pub(crate) fn paired(&mut self, scene: &Scene) -> Result<Box<dyn Paired + '_>> {
        let tables = self.side_tables(scene)?;
        #[cfg(feature = "full")]
        if let Some(matches) = self.runner.matches(scene)? {
            return Ok(Box::new(super::pairs::Pairs::new(tables.each_ref(), scene.join().how, matches)?));
        }
        Ok(Box::new(self.joiner.join_scene(scene, tables.each_ref(), scene.join().how)?))
    }
}

/// The columns that the scene's result shows.
pub(crate) fn result_columns<'a>(scene: &Scene, paired: &'a dyn Paired) -> Vec<&'a OutputColumn> {
    without(&scene.hidden_keys(), paired.view().columns()).collect()
}

impl Paired for Joined {
    fn view(&self) -> &JoinView {
        &self.view
    }

    fn input(&self, side: Side) -> &JoinInput {
        &self.inputs[side]
    }

    fn side(&self, side: Side) -> SideCounts {
        self.view.join().ledger().side(side)
    }

    fn row_count(&self) -> u64 {
        self.view.rows()
    }

    fn key_count(&self) -> u32 {
        self.view.join().ledger().keys().len() as u32
    }

    fn key(&self, id: u32) -> KeyCount {
        self.view.join().ledger().key(id)
    }

    fn key_of(&self, side: Side, row: u32) -> KeyCount {
        self.view.join().ledger().key_of(side, row)
    }

    fn key_columns(&self, ids: &[u32]) -> Vec<Column> {
        self.view.join().ledger().key_columns(ids)
    }

    fn largest_keys(&self) -> Vec<KeyCount> {
        self.view.join().ledger().largest_keys(self.view.how(), SHOWN_KEYS)
    }

    fn select(&self, selection: &Selection) -> Selected {
        self.view.join().ledger().select(selection, self.view.how())
    }

    fn result(&self, selected: Option<&Selected>) -> ResultRows {
        ResultRows::View(selected.map_or_else(|| self.view.clone(), |selected| Rc::new(self.view.only(selected))))
    }
}
