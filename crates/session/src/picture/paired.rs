//! A scene's join, and the rows of its result that are listed.

use std::rc::Rc;

use joinlens_core::{JoinView, Lineage, OutputColumn, Result, Selected, Side};

use super::PAIRED_ROWS;
use crate::joiner::Joined;
use crate::scene::without;
use crate::{Scene, Session};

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
    /// Its row numbers are those of the join's inputs, after their steps.
    pub(crate) fn paired(&mut self, scene: &Scene) -> Result<Joined> {
        let tables = self.side_tables(scene)?;
        self.joiner.join_scene(scene, tables.each_ref(), scene.join().how)
    }
}

/// The columns that the scene's result shows.
pub(crate) fn result_columns<'a>(scene: &Scene, paired: &'a Joined) -> Vec<&'a OutputColumn> {
    without(&scene.hidden_keys(), paired.view.columns()).collect()
}

impl Joined {
    pub(super) fn result(&self, selected: Option<&Selected>) -> ResultRows {
        ResultRows::View(selected.map_or_else(|| self.view.clone(), |selected| Rc::new(self.view.only(selected))))
    }

    /// The matches among the first rows of both sheets, where the keys do not tell them.
    pub(super) fn first_pairs(&self) -> Option<Vec<[u32; 2]>> {
        let join = self.view.join();
        if !join.is_narrowed() {
            return None;
        }
        let first_rows = |side: Side| {
            let rows = 0..join.table(side).rows() as u32;
            rows.map(move |row| (row, self.inputs[side].source_row(row)))
                .take_while(|&(_, source)| source < PAIRED_ROWS)
        };
        let mut pairs = Vec::new();
        for (left, left_source) in first_rows(Side::Left) {
            let matching = first_rows(Side::Right).filter(|&(right, _)| join.is_pair([left, right]));
            pairs.extend(matching.map(|(_, right_source)| [left_source, right_source]));
        }
        Some(pairs)
    }
}
