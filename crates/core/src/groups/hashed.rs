//! An open-addressed table over the keys' prints. It is worked a batch at a time, in passes whose loads do not
//! depend on each other, so that the processor waits for many cache misses at once. hashbrown cannot be used so, and
//! has no SIMD path in wasm.

use std::ops::Range;
use std::sync::Arc;

use super::print::{BATCH, Prints, rows_equal};
use super::ranks::Ranks;
use crate::Column;

/// Set in a group's first row, which needs only 31 bits.
const LOOSE: u32 = 1 << 31;
/// Up to here the table is at most a quarter full, which saves mispredicted probes; then half, which saves memory.
const ROOMY_SLOTS: usize = 1 << 20;
/// More groups than this outgrow the caches. Rows then wait in parts, by their hash, and a part at a time is added.
/// Equal keys are in one part, in their order.
const CACHED_GROUPS: usize = 1 << 17;
const PARTS: usize = 128;
const PART_ROWS: usize = 1 << 14;

#[derive(Debug, Clone, Copy)]
struct Group<const N: usize> {
    print: [u64; N],
    first_row: u32,
    /// Its count while the table is built, and then its id.
    number: u32,
}

#[derive(Debug)]
pub(super) struct Hashed<const N: usize> {
    /// Places in `groups`. An empty slot has 0, the place of a loose group that is no row's.
    slots: Vec<u32>,
    groups: Vec<Group<N>>,
}

/// A batch's rows: their places in `groups`, and those that did not find theirs in its first slot.
struct Probe<const N: usize> {
    prints: Prints<N>,
    /// Each with [`LOOSE`] if its print is.
    rows: [u32; BATCH],
    places: [u32; BATCH],
    rest: [u8; BATCH],
}

impl<const N: usize> Probe<N> {
    fn new() -> Self {
        Self { prints: Prints::new(), rows: [0; BATCH], places: [0; BATCH], rest: [0; BATCH] }
    }

    fn read(&mut self, columns: &[Arc<Column>], rows: Range<usize>) {
        self.prints.read(columns, rows.clone());
        self.rows =
            std::array::from_fn(|at| (rows.start + at) as u32 | if self.prints.is_loose[at] { LOOSE } else { 0 });
    }
}

fn batches(rows: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    rows.clone().step_by(BATCH).map(move |start| start..rows.end.min(start + BATCH))
}

/// `slots` is a power of two. It takes the hash's first bits, so a part of the rows has a stretch of the slots.
#[inline]
fn home<const N: usize>(print: &[u64; N], slots: usize) -> usize {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mixed = print.iter().fold(0_u64, |mixed, word| (mixed ^ word).wrapping_mul(ODD).rotate_left(32));
    (((mixed.wrapping_mul(ODD) >> 32) * slots as u64) >> 32) as usize
}

impl<const N: usize> Hashed<N> {
    /// With each group's count and first row.
    pub fn new(columns: &[Arc<Column>], rows: usize) -> (Self, [Vec<u32>; 2]) {
        let mut table = Self { slots: vec![0], groups: vec![Group { print: [0; N], first_row: LOOSE, number: 0 }] };
        let (mut probe, mut held, mut parts) = (Probe::new(), Probe::new(), vec![Vec::new(); PARTS]);
        for batch in batches(0..rows) {
            probe.read(columns, batch.clone());
            if table.groups.len() < CACHED_GROUPS {
                table.add(columns, &mut probe, batch.len(), rows - batch.start);
                continue;
            }
            for (&print, &row) in probe.prints.words.iter().zip(&probe.rows).take(batch.len()) {
                let part = &mut parts[home(&print, PARTS)];
                part.push((print, row));
                if part.len() == PART_ROWS {
                    table.add_part(columns, &mut held, part);
                }
            }
        }
        parts.into_iter().for_each(|mut part| table.add_part(columns, &mut held, &mut part));

        table.groups.shrink_to_fit();
        let ranks = Ranks::new(rows, table.groups[1..].iter().map(|group| (group.first_row & !LOOSE, true)));
        let [mut counts, mut first_rows] = [(); 2].map(|()| vec![0; ranks.groups as usize]);
        table.groups[0].number = ranks.groups;
        for group in &mut table.groups[1..] {
            let id = ranks.of(group.first_row & !LOOSE);
            (counts[id as usize], first_rows[id as usize]) =
                (std::mem::replace(&mut group.number, id), group.first_row & !LOOSE);
        }
        (table, [counts, first_rows])
    }

    #[inline(never)]
    fn add_part(&mut self, columns: &[Arc<Column>], probe: &mut Probe<N>, part: &mut Vec<([u64; N], u32)>) {
        for batch in part.chunks(BATCH) {
            for (at, &(print, row)) in batch.iter().enumerate() {
                (probe.prints.words[at], probe.rows[at]) = (print, row);
            }
            self.add(columns, probe, batch.len(), part.len());
        }
        part.clear();
    }

    #[inline(never)]
    fn add(&mut self, columns: &[Arc<Column>], probe: &mut Probe<N>, length: usize, rows_left: usize) {
        self.make_room(length, rows_left);
        let rest = self.first_slots(probe, length);
        for at in probe.rest[..rest].iter().map(|&at| usize::from(at)) {
            let slot = self.slot_of(columns, columns, &probe.prints.words[at], probe.rows[at]);
            if self.slots[slot] == 0 {
                self.slots[slot] = self.groups.len() as u32;
                self.groups.push(Group { print: probe.prints.words[at], first_row: probe.rows[at], number: 0 });
            }
            probe.places[at] = self.slots[slot];
        }
        let groups = &mut self.groups[..];
        probe.places[..length].iter().for_each(|&place| groups[place as usize].number += 1);
    }

    pub fn find(&self, own: &[Arc<Column>], other: &[Arc<Column>], rows: Range<usize>) -> Vec<u32> {
        let (mut found, mut probe) = (Vec::with_capacity(rows.len()), Probe::new());
        for batch in batches(rows) {
            probe.read(other, batch.clone());
            let rest = self.first_slots(&mut probe, batch.len());
            for at in probe.rest[..rest].iter().map(|&at| usize::from(at)) {
                probe.places[at] = self.slots[self.slot_of(own, other, &probe.prints.words[at], probe.rows[at])];
            }
            found.extend(probe.places[..batch.len()].iter().map(|&place| self.groups[place as usize].number));
        }
        found
    }

    /// Returns how many rows are left in `probe.rest`.
    #[inline(never)]
    fn first_slots(&self, Probe { prints, rows, places, rest }: &mut Probe<N>, length: usize) -> usize {
        let (slots, groups, places) = (&self.slots[..], &self.groups[..], &mut places[..length]);
        places.iter_mut().zip(&prints.words).for_each(|(place, print)| *place = slots[home(print, slots.len())]);
        let mut is_left = rows.map(|row| row >= LOOSE);
        for ((is_left, &place), print) in is_left.iter_mut().zip(&*places).zip(&prints.words) {
            let group = &groups[place as usize];
            *is_left |= (0..N)
                .fold(u64::from(group.first_row & LOOSE), |bits, part| bits | (group.print[part] ^ print[part]))
                != 0;
        }
        // Apart from the loop above, whose loads would otherwise wait for these stores.
        is_left[..length].iter().enumerate().fold(0, |left, (at, &is_left)| {
            rest[left % BATCH] = at as u8;
            left + usize::from(is_left)
        })
    }

    /// The slot that has a row's group, or else the empty one where that belongs.
    #[inline]
    fn slot_of(&self, own: &[Arc<Column>], other: &[Arc<Column>], print: &[u64; N], row: u32) -> usize {
        let (is_loose, row) = (row >= LOOSE, (row & !LOOSE) as usize);
        let mut slot = home(print, self.slots.len());
        while self.slots[slot] != 0 {
            let group = &self.groups[self.slots[slot] as usize];
            let is_alike =
                (0..N).all(|part| group.print[part] == print[part]) && (group.first_row >= LOOSE) == is_loose;
            if is_alike && (!is_loose || rows_equal(own, (group.first_row & !LOOSE) as usize, other, row)) {
                break;
            }
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        slot
    }

    /// A small table grows eightfold, unless the rows that are left cannot fill that.
    fn make_room(&mut self, more: usize, rows_left: usize) {
        let (groups, is_roomy) = (self.groups.len() + more, self.slots.len() < ROOMY_SLOTS);
        if groups * if is_roomy { 4 } else { 2 } <= self.slots.len() {
            return;
        }
        let slots = if is_roomy { (16 * groups).min(4 * (groups + rows_left)).min(ROOMY_SLOTS) } else { 2 * groups }
            .next_power_of_two();
        self.slots = Vec::new();
        self.slots = vec![0; slots];
        for (place, group) in (0..).zip(&self.groups).skip(1) {
            let mut slot = home(&group.print, slots);
            while self.slots[slot] != 0 {
                slot = (slot + 1) & (slots - 1);
            }
            self.slots[slot] = place;
        }
    }
}
