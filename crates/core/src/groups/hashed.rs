//! An open-addressed table over the keys' prints. It is worked a batch at a time, in passes whose loads do not
//! depend on each other, so that the processor waits for many cache misses at once. hashbrown cannot be used so, and
//! has no SIMD path in wasm.

use std::ops::Range;
use std::sync::Arc;

use super::print::{BATCH, Prints, rows_equal};
use crate::Column;

/// Set in a group's first row, which needs only 31 bits.
const LOOSE: u32 = 1 << 31;
/// Up to here the table is at most a quarter full, which saves mispredicted probes; then half, which saves memory.
const ROOMY_SLOTS: usize = 1 << 20;

#[derive(Debug, Clone, Copy)]
struct Group<const N: usize> {
    print: [u64; N],
    first_row: u32,
    count: u32,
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
    places: [u32; BATCH],
    rest: [u8; BATCH],
}

impl<const N: usize> Probe<N> {
    fn new() -> Self {
        Self { prints: Prints::new(), places: [0; BATCH], rest: [0; BATCH] }
    }
}

fn batches(rows: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    rows.clone().step_by(BATCH).map(move |start| start..rows.end.min(start + BATCH))
}

/// `slots` is a power of two.
#[inline]
fn home<const N: usize>(print: &[u64; N], slots: usize) -> usize {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mixed = print.iter().fold(0_u64, |mixed, word| (mixed ^ word).wrapping_mul(ODD).rotate_left(32));
    (mixed.wrapping_mul(ODD) >> 32) as usize & (slots - 1)
}

impl<const N: usize> Hashed<N> {
    /// With each group's count and first row.
    pub fn new(columns: &[Arc<Column>], rows: usize) -> (Self, [Vec<u32>; 2]) {
        let mut table = Self { slots: vec![0], groups: vec![Group { print: [0; N], first_row: LOOSE, count: 0 }] };
        let mut probe = Probe::new();
        for batch in batches(0..rows) {
            table.make_room(batch.len(), rows - batch.start);
            let rest = table.first_slots(&mut probe, columns, batch.clone());
            for at in probe.rest[..rest].iter().map(|&at| usize::from(at)) {
                let (slot, row) =
                    (table.slot_of(columns, &probe.prints, at, columns, batch.start + at), (batch.start + at) as u32);
                if table.slots[slot] == 0 {
                    table.slots[slot] = table.groups.len() as u32;
                    table.groups.push(Group {
                        print: probe.prints.words[at],
                        first_row: row | if probe.prints.is_loose[at] { LOOSE } else { 0 },
                        count: 0,
                    });
                }
                probe.places[at] = table.slots[slot];
            }
            let groups = &mut table.groups[..];
            probe.places[..batch.len()].iter().for_each(|&place| groups[place as usize].count += 1);
        }
        table.groups.shrink_to_fit();
        let groups = table.groups[1..].iter();
        let tally =
            [groups.clone().map(|group| group.count).collect(), groups.map(|group| group.first_row & !LOOSE).collect()];
        (table, tally)
    }

    pub fn find(&self, own: &[Arc<Column>], other: &[Arc<Column>], rows: Range<usize>) -> Vec<u32> {
        let (mut found, mut probe, none) = (Vec::with_capacity(rows.len()), Probe::new(), self.groups.len() as u32 - 1);
        for batch in batches(rows) {
            let rest = self.first_slots(&mut probe, other, batch.clone());
            for at in probe.rest[..rest].iter().map(|&at| usize::from(at)) {
                probe.places[at] = self.slots[self.slot_of(own, &probe.prints, at, other, batch.start + at)];
            }
            found.extend(probe.places[..batch.len()].iter().map(|place| place.wrapping_sub(1).min(none)));
        }
        found
    }

    /// Returns how many rows are left in `probe.rest`.
    #[inline(never)]
    fn first_slots(&self, probe: &mut Probe<N>, columns: &[Arc<Column>], rows: Range<usize>) -> usize {
        let (Probe { prints, places, rest }, length) = (probe, rows.len().min(BATCH));
        prints.read(columns, rows);
        let (slots, groups, places) = (&self.slots[..], &self.groups[..], &mut places[..length]);
        places.iter_mut().zip(&prints.words).for_each(|(place, print)| *place = slots[home(print, slots.len())]);
        let mut is_left = prints.is_loose;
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
    fn slot_of(&self, own: &[Arc<Column>], prints: &Prints<N>, at: usize, other: &[Arc<Column>], row: usize) -> usize {
        let (print, is_loose) = (&prints.words[at], prints.is_loose[at]);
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
