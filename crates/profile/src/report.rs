//! The exact counts that follow from a profile.

use std::rc::Rc;

use joinlens_core::{DataType, JoinType, Relationship, Side, SideCounts, same_name, sort_by_key};
use joinlens_scenario::{Chain, KeyStatistics, Member, Sheet, Size, Tie};

use crate::{Band, Key, Profile};

/// Where the job could not tell a table's size.
const ASSUMED_ROW_BYTES: f64 = 100.0;

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Totals {
    pub rows: u128,
    pub keys: u128,
    pub unmatched: u128,
    /// Rows with two matches or more.
    pub matched_many: u128,
    pub null_keys: u128,
}

/// The keys that have from `least` rows to just under twice as many, on each side.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spread {
    pub least: u128,
    pub keys: [u128; 2],
}

impl Profile {
    fn can_match(&self, band: &Band) -> bool {
        self.null_safe || !band.has_null
    }

    /// The most matches that a row of this side has in a band.
    pub(crate) fn matches(&self, band: &Band, side: Side) -> u128 {
        if self.can_match(band) { band.most[side.other()].0 } else { 0 }
    }

    fn output(&self, band: &Band, how: JoinType) -> u128 {
        let alone =
            |side: Side| if self.matches(band, side) == 0 && how.keeps_unmatched(side) { band.rows[side].0 } else { 0 };
        let matched = match how {
            _ if self.matches(band, Side::Left) == 0 => 0,
            JoinType::Semi => band.rows[Side::Left].0,
            JoinType::Anti => 0,
            _ => band.pairs.0,
        };
        matched + alone(Side::Left) + alone(Side::Right)
    }

    /// As in the playground, a cross join sets the keys aside.
    pub fn rows(&self, how: JoinType) -> u128 {
        match how {
            JoinType::Cross => self.side(Side::Left).rows * self.side(Side::Right).rows,
            _ => self.bands.iter().map(|band| self.output(band, how)).sum(),
        }
    }

    pub fn side(&self, side: Side) -> Totals {
        let mut totals = Totals::default();
        for band in self.bands.iter().filter(|band| band.rows[side].0 > 0) {
            let (rows, matches) = (band.rows[side].0, self.matches(band, side));
            totals.rows += rows;
            totals.keys += band.keys.0;
            totals.unmatched += if matches == 0 { rows } else { 0 };
            totals.matched_many += if matches > 1 { rows } else { 0 };
            totals.null_keys += if band.has_null { rows } else { 0 };
        }
        totals
    }

    pub fn relationship(&self) -> Relationship {
        Relationship::of(Side::BOTH.map(|side| SideCounts {
            matched_many: u64::from(self.side(side).matched_many > 0),
            ..SideCounts::default()
        }))
    }

    pub fn key_count(&self) -> u128 {
        self.bands.iter().map(|band| band.keys.0).sum()
    }

    /// The heaviest keys, each with its result rows, largest first.
    pub fn keys(&self, how: JoinType) -> Vec<(&Key, u128)> {
        let mut keys: Vec<_> = self.heavy.iter().map(|key| (key, self.output(&Band::of(key), how))).collect();
        sort_by_key(&mut keys, |&(_, rows)| std::cmp::Reverse(rows));
        keys
    }

    /// Without the keys that a NULL keeps from matching.
    pub fn spread(&self) -> Vec<Spread> {
        let keys = |least: u128, side: usize| {
            self.bands
                .iter()
                .filter(|band| band.range(side)[0] == least && self.can_match(band))
                .map(|band| band.keys.0)
                .sum()
        };
        (0..60)
            .map(|power| Spread { least: 1 << power, keys: [0, 1].map(|side| keys(1 << power, side)) })
            .filter(|spread| spread.keys != [0, 0])
            .collect()
    }

    /// The lab takes keys to be evenly spread. These are the numbers of such keys that give this join's true size.
    fn even_keys(&self) -> KeyStatistics {
        let ([left, right], pairs) = (Side::BOTH.map(|side| self.side(side)), self.rows(JoinType::Inner) as f64);
        let matched = (left.rows - left.unmatched) as f64;
        let share = matched / left.rows.max(1) as f64;
        let own = if pairs > 0.0 { matched / pairs * right.rows as f64 } else { right.keys as f64 }.max(1.0);
        KeyStatistics {
            distinct: [(left.keys.max(1) as f64).min(own / share), own.min(right.rows.max(1) as f64)],
            share,
        }
    }

    /// The lab's statistics. If `known` has the left table, the right one is added to it, or brought up to date.
    pub fn chain(&self, known: Option<Chain>) -> Chain {
        let (sides, names) = (
            Side::BOTH.map(|side| self.side(side)),
            self.tables.each_ref().map(|name| name.trim_start_matches("default.").replace('.', "_")),
        );
        let names =
            [names[0].clone(), format!("{}{}", names[1], if same_name(&names[0], &names[1]) { "_2" } else { "" })];
        let has_room = |chain: &Chain| {
            chain.is_estimated()
                && chain.position(&names[0]).is_some()
                && chain.position(&names[1]).map_or(chain.members.len() < joinlens_scenario::MAX_TABLES, |own| {
                    Some(own) > chain.position(&names[0])
                })
        };
        let mut chain = known.filter(has_room).unwrap_or_else(|| Chain::new(Vec::new()));
        let [_, right] = Side::BOTH.map(|side| {
            let at = chain.position(&names[side]).unwrap_or_else(|| {
                // With keys alone, the lab would take every join for a test of membership.
                let sheet = Sheet::with_columns(&names[side], [("other_columns", DataType::String)]);
                chain.members.push(Member::new(Rc::new(sheet)));
                chain.members.len() - 1
            });
            let (member, rows) = (&mut chain.members[at], sides[side].rows.max(1) as f64);
            let row_bytes = member.size.map_or(ASSUMED_ROW_BYTES, |known| known.bytes / known.rows);
            member.size = Some(Size { rows, bytes: self.bytes[side].unwrap_or(rows * row_bytes).max(1.0), kept: 0.5 });
            for pair in &self.on {
                let column = Sheet::with_columns("", [(&*pair[side], DataType::BigInt)]).columns;
                let is_new = member.sheet.column_named(&pair[side]).is_none();
                Rc::make_mut(&mut member.sheet).columns.extend(column.into_iter().filter(|_| is_new));
            }
            at
        });
        // A key of several columns is counted as one, so the first takes its statistics and the others change nothing.
        let statistics =
            [self.even_keys()].into_iter().chain(std::iter::repeat(KeyStatistics { distinct: [1.0; 2], share: 1.0 }));
        chain.members[right].on = self
            .on
            .iter()
            .zip(statistics)
            .map(|(columns, keys)| Tie { table: names[0].clone(), columns: columns.clone(), keys: Some(keys) })
            .collect();
        chain
    }
}
