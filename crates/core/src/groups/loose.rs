//! Keys that no print holds are spelled out as words. Each group keeps its spelling close to the others', since
//! comparing with its first row would miss the caches once for every column.

use std::sync::Arc;

use super::buckets::Buckets;
use super::print::key_word;
use crate::Column;
use crate::column::{Data, span};

/// 128 MiB. Later groups are spelled again from their first rows, so that `distinct` never copies a large table.
const KEPT_WORDS: usize = if cfg!(test) { 64 } else { 1 << 24 };

/// Some rows' keys, end to end.
#[derive(Default)]
pub(super) struct Spellings {
    pub keys: Vec<Spelling>,
    words: Vec<u64>,
}

pub(super) struct Spelling {
    pub row: u32,
    start: usize,
    length: usize,
    hash: u64,
}

impl Spellings {
    pub fn clear(&mut self) {
        self.keys.clear();
        self.words.clear();
    }

    /// A key is its length in words, its cells, and which of them are NULL.
    #[inline(never)]
    pub fn push(&mut self, columns: &[Arc<Column>], row: usize) {
        let (start, words) = (self.words.len(), &mut self.words);
        words.push(0);
        for column in columns {
            match &column.data {
                Data::Words(own) => words.push(key_word(column, own[row])),
                Data::Decimals(decimals) => words.extend([decimals[row] as u64, (decimals[row] >> 64) as u64]),
                Data::Text { ends, text } => {
                    let text = &text.as_bytes()[span(ends, row)];
                    let (whole, rest) = text.as_chunks();
                    words.push(text.len() as u64);
                    whole.iter().for_each(|&bytes| words.push(u64::from_le_bytes(bytes)));
                    let short = || rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
                    words.push(text.last_chunk().map_or_else(short, |&bytes| u64::from_le_bytes(bytes)));
                }
            }
        }
        (0..).zip(columns).filter(|(_, column)| column.is_null(row)).for_each(|(part, _)| words.push(part));
        let length = words.len() - start;
        words[start] = length as u64;
        let hash = words[start..].iter().fold(0, mix);
        self.keys.push(Spelling { row: row as u32, start, length, hash });
    }

    fn words(&self, key: &Spelling) -> &[u64] {
        &self.words[key.start..][..key.length]
    }

    /// Whether `words` start with this key. Comparing slices goes byte by byte in wasm.
    #[inline(always)]
    fn is_at(&self, key: &Spelling, words: &[u64]) -> bool {
        self.words(key).iter().zip(words).fold(0, |bits, (own, other)| bits | (own ^ other)) == 0
    }
}

#[inline(always)]
fn mix(hash: u64, word: &u64) -> u64 {
    (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32)
}

/// The groups of loose keys.
#[derive(Debug)]
pub(super) struct Loose {
    /// A group's number is where its key starts in `kept`.
    pub hashes: Buckets<1>,
    /// For each group, its first row and its id in one word, and then its key or a 0. The first is no row's.
    kept: Vec<u64>,
}

impl Loose {
    pub fn new() -> Self {
        Self { hashes: Buckets::new(), kept: vec![0; 2] }
    }

    /// Each key's group, if that is in its first bucket, the last with its hash, and kept.
    #[inline(never)]
    pub fn quick_ids(&self, spellings: &Spellings) -> Vec<Option<u32>> {
        // In short loops with no branch, the processor waits for many cache misses at once.
        let start = |key: &Spelling| self.hashes.first_number(&[key.hash]).max(1) as usize;
        let starts: Vec<usize> = spellings.keys.iter().map(start).collect();
        let mut ends = 0;
        let id = |(&start, key): (&usize, &Spelling)| {
            ends |= self.kept[(start + key.length - 1).min(self.kept.len() - 1)];
            Some(self.kept[start - 1] as u32)
        };
        let mut ids: Vec<_> = starts.iter().zip(&spellings.keys).map(id).collect();
        std::hint::black_box(ends);
        for ((id, start), key) in ids.iter_mut().zip(starts).zip(&spellings.keys) {
            *id = id.filter(|_| spellings.is_at(key, &self.kept[start..]));
        }
        ids
    }

    /// A key's group among the rows of `own`, or else a free place for it.
    #[inline(never)]
    pub fn id(&self, own: &[Arc<Column>], spellings: &Spellings, key: &Spelling) -> Result<u32, usize> {
        let is_it = |start: u32| {
            let (start, mut again) = (start as usize, Spellings::default());
            if self.kept[start] == 0 {
                again.push(own, (self.kept[start - 1] >> 32) as usize);
            }
            spellings.is_at(key, if again.keys.is_empty() { &self.kept[start..] } else { &again.words })
        };
        let place = self.hashes.place_of(&[key.hash], self.hashes.home(&[key.hash]), Some(&is_it));
        self.hashes.number(place).checked_sub(1).map(|before| self.kept[before as usize] as u32).ok_or(place)
    }

    pub fn insert(&mut self, place: usize, spellings: &Spellings, key: &Spelling, id: u32) {
        self.kept.push(u64::from(key.row) << 32 | u64::from(id));
        self.hashes.insert(place, &[key.hash], self.kept.len() as u32);
        let words = spellings.words(key);
        self.kept.extend_from_slice(if self.kept.len() + words.len() <= KEPT_WORDS { words } else { &[0] });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Grouping;

    #[test]
    fn groups_past_the_kept_ones_are_still_found() {
        let texts: Vec<_> = (0..5000).map(|row| format!("a key that is too long to pack: {}", row % 700)).collect();
        let grouping = Grouping::new(vec![Column::strings(texts.iter().map(String::as_str)).into()], 5000);
        assert!(grouping.ids.into_iter().eq((0..5000).map(|row| row % 700)));
    }

    #[test]
    fn equal_hashes_do_not_make_keys_equal() {
        let (columns, mut spellings, mut loose) =
            ([Column::bigints([7, 8]).into()], Spellings::default(), Loose::new());
        (0..2).for_each(|row| spellings.push(&columns, row));
        spellings.keys[1].hash = spellings.keys[0].hash;
        for (id, key) in (0..).zip(&spellings.keys) {
            loose.insert(loose.id(&columns, &spellings, key).unwrap_err(), &spellings, key, id);
        }
        assert_eq!(loose.quick_ids(&spellings), [None, Some(1)]);
        assert_eq!(loose.id(&columns, &spellings, &spellings.keys[0]), Ok(0));
    }
}
