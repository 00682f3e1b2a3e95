use joinlens_core::{KeySuggestion, Side, Table, suggest_keys};
use joinlens_document::SheetColumn;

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
