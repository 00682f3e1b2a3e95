use joinlens_core::{KeySuggestion, Side, Table, TimeCondition, suggest_keys, suggest_time};
use joinlens_document::SheetColumn;

use crate::joiner::Joined;
use crate::{Origin, Scene};

const SUGGESTIONS: usize = 3;

/// Suggests keys, and remembers the last answer.
#[derive(Default)]
pub(crate) struct Suggester(Option<([Sampled; 2], Vec<KeySuggestion>)>);

/// What a side's sample depends on. An edited cell of a large file is not worth a new one.
enum Sampled {
    File { id: String, columns: Vec<SheetColumn> },
    Rows(Table),
}

impl PartialEq for Sampled {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File { id, columns }, Self::File { id: other_id, columns: others }) => {
                id == other_id && columns == others
            }
            (Self::Rows(own), Self::Rows(other)) => own.is_same(other),
            _ => false,
        }
    }
}

impl Suggester {
    pub fn suggest(&mut self, scene: &Scene, tables: [&Table; 2]) -> Vec<KeySuggestion> {
        if let Origin::Run(_) = scene.origin {
            return Vec::new();
        }
        let sampled = Side::BOTH.map(|side| match &scene.sheets[side].file {
            Some(file) if !scene.is_computed(side) => {
                Sampled::File { id: file.id.clone(), columns: scene.sheets[side].columns.clone() }
            }
            _ => Sampled::Rows(tables[side].clone()),
        });
        let suggestions = match self.0.take() {
            Some((known, suggestions)) if known == sampled => suggestions,
            _ => suggest_keys(Side::BOTH.map(|side| (scene.sheets[side].name.as_str(), tables[side])), SUGGESTIONS),
        };
        self.0.insert((sampled, suggestions)).1.clone()
    }
}

/// `keyed` is the join on its keys, unless that fails, as it does where no key is likely.
pub(super) fn suggested_time(scene: &Scene, tables: [&Table; 2], keyed: Option<&Joined>) -> Option<TimeCondition> {
    if scene.join().time.is_some() || matches!(scene.origin, Origin::Run(_)) {
        return None;
    }
    let tables = keyed.map_or(tables, |keyed| keyed.inputs.each_ref().map(|input| input.table()));
    let keys = Side::BOTH.map(|side| {
        scene.join().on.iter().filter_map(|key| tables[side].resolve(key.name(side)).ok()).collect::<Vec<_>>()
    });
    let keys_repeat = keyed.is_none_or(|keyed| keyed.view.join().side(Side::Left).matched_many > 0);
    suggest_time(tables, [&keys[0], &keys[1]], keys_repeat)
}
