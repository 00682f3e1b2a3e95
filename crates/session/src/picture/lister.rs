//! Works out which rows each table lists. It keeps the last list of each, so that scrolling costs only the window.

use std::rc::Rc;

use joinlens_core::{Result, RowKind, Selected, Selection, Side};

#[cfg(feature = "full")]
use super::arrange;
use super::keys::faults_first;
use super::paired::ResultRows;
use super::{Arrangement, Listing};
use crate::{Scene, Session};

#[derive(Default)]
pub(crate) struct Lister {
    selected: Memo<Rc<Selected>>,
    sources: [Memo<Rc<Vec<u32>>>; 2],
    result: Memo<ResultRows>,
    /// Before a selection is applied to them, so that choosing one does not sort them again.
    arranged_keys: Memo<Rc<Vec<u32>>>,
}

/// All that a list depends on.
#[derive(Clone, PartialEq)]
struct Question {
    scene: Scene,
    selection: Option<Rc<Selection>>,
    arrangement: Arrangement,
}

/// The answer to the last question.
struct Memo<T>(Option<(Question, T)>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Clone> Memo<T> {
    /// An answer to another question is dropped at once, to make room for the new one.
    fn recall(&mut self, question: &Question) -> Option<T> {
        self.0.take_if(|(asked, _)| asked != question);
        self.0.as_ref().map(|(_, answer)| answer.clone())
    }

    fn keep(&mut self, question: Question, answer: T) -> T {
        self.0.insert((question, answer)).1.clone()
    }
}

impl Question {
    fn new(scene: &Scene, listing: &Listing) -> Self {
        Self { scene: scene.clone(), selection: listing.selection.clone(), arrangement: listing.arrangement.clone() }
    }
}

impl Session {
    /// The rows of a side's sheet that are listed, or `None` for all of them in their order.
    pub(crate) fn listed_source(
        &mut self,
        scene: &Scene,
        side: Side,
        listing: &Listing,
    ) -> Result<Option<Rc<Vec<u32>>>> {
        if listing.is_plain() {
            self.lister.sources[side] = Memo::default();
            return Ok(None);
        }
        let row_count = |scene: &Scene| scene.sheets[side].row_count();
        let as_of = listing.as_of.as_ref().filter(|as_of| row_count(as_of) <= row_count(scene)).unwrap_or(scene);
        let question = Question::new(as_of, listing);
        let mut rows = match self.lister.sources[side].recall(&question) {
            Some(rows) => rows,
            None => {
                let rows = self.list_source(side, &question)?;
                self.lister.sources[side].keep(question, Rc::new(rows))
            }
        };
        if row_count(as_of) < row_count(scene) {
            Rc::make_mut(&mut rows).extend(row_count(as_of)..row_count(scene));
        }
        Ok(Some(rows))
    }

    fn list_source(&mut self, side: Side, question: &Question) -> Result<Vec<u32>> {
        let Question { scene, selection, .. } = question;
        let built = &self.sides(scene)?[side];
        let all = 0..built.table.rows() as u32;
        // Tables that cannot be joined are listed whole, so that they can be mended.
        let selected = self.selected(scene, selection.as_ref()).ok().flatten();
        let rows = match selected {
            None => all.collect(),
            Some(selected) => {
                let paired = self.paired(scene)?;
                let input = &paired.inputs[side];
                if selection.as_deref() == Some(&Selection::Rows(side, RowKind::Removed)) {
                    all.filter(|&row| input.kept_as(row).is_none()).collect()
                } else {
                    selected.rows[side].iter().map(|&row| input.source_row(row)).collect()
                }
            }
        };
        #[cfg(feature = "full")]
        let rows = arrange::source(scene, side, built, rows, &question.arrangement);
        Ok(rows)
    }

    pub(crate) fn listed_result(&mut self, scene: &Scene, listing: &Listing) -> Result<ResultRows> {
        let question = Question::new(scene, listing);
        if let Some(rows) = self.lister.result.recall(&question) {
            return Ok(rows);
        }
        let selected = self.selected(scene, listing.selection.as_ref())?;
        let rows = self.paired(scene)?.result(selected.as_deref());
        #[cfg(feature = "full")]
        let rows = arrange::result(scene, &self.paired(scene)?, rows, &listing.arrangement)?;
        Ok(self.lister.result.keep(question, rows))
    }

    /// The numbers of the keys that are listed.
    pub(crate) fn listed_keys(&mut self, scene: &Scene, listing: &Listing) -> Result<Rc<Vec<u32>>> {
        let question = Question { selection: None, ..Question::new(scene, listing) };
        let ids = match self.lister.arranged_keys.recall(&question) {
            Some(ids) => ids,
            None => {
                let ids = faults_first(&self.paired(scene)?);
                #[cfg(feature = "full")]
                let ids = arrange::keys(&self.paired(scene)?, ids, &listing.arrangement);
                self.lister.arranged_keys.keep(question, Rc::new(ids))
            }
        };
        Ok(match self.selected(scene, listing.selection.as_ref())? {
            Some(selected) => Rc::new(ids.iter().copied().filter(|&id| selected.keys[id as usize]).collect()),
            None => ids,
        })
    }

    fn selected(&mut self, scene: &Scene, selection: Option<&Rc<Selection>>) -> Result<Option<Rc<Selected>>> {
        let Some(selection) = selection else { return Ok(None) };
        let question =
            Question { scene: scene.clone(), selection: Some(selection.clone()), arrangement: Arrangement::default() };
        if let Some(selected) = self.lister.selected.recall(&question) {
            return Ok(Some(selected));
        }
        let selected = self.paired(scene)?.view.join().select(selection, scene.join().how);
        Ok(Some(self.lister.selected.keep(question, Rc::new(selected))))
    }
}

impl Lister {
    /// Lets go of the result of another scene. The joiner can change a ledger in place only while nothing else has it.
    pub fn release_all_but(&mut self, scene: &Scene) {
        self.result.0.take_if(|(asked, _)| asked.scene != *scene);
    }
}

/// Up to `limit` items from `offset` on.
pub(crate) fn window<T>(items: &[T], offset: u64, limit: usize) -> &[T] {
    let rest = &items[offset.min(items.len() as u64) as usize..];
    &rest[..rest.len().min(limit)]
}
