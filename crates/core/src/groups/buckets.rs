//! An open-addressed table of prints, four to a bucket, which SIMD compares at once. A row reads one place in memory.
//! hashbrown reads two, has no SIMD path in wasm, and cannot count a batch without a branch.

use wide::{u8x16, u32x4};

use super::print::{BATCH, Prints, in_fours};

/// Up to here the table is at most half full, so that few rows leave their bucket; then ¾, which saves memory.
const ROOMY_BUCKETS: usize = 1 << 16;

#[derive(Debug, Clone, Copy)]
struct Bucket<const N: usize> {
    /// The low and the high halves of each word of the prints.
    halves: [[u32x4; 2]; N],
    /// 0 in a free lane. Lanes fill in order.
    numbers: u32x4,
}

impl<const N: usize> Bucket<N> {
    const EMPTY: Self = Self { halves: [[u32x4::ZERO; 2]; N], numbers: u32x4::ZERO };

    #[inline(always)]
    fn lanes_with(&self, print: &[u64; N]) -> u32x4 {
        let differing = (0..N).fold(u32x4::ZERO, |bits, part| {
            let [low, high] = self.halves[part];
            bits | (low ^ u32x4::splat(print[part] as u32)) | (high ^ u32x4::splat((print[part] >> 32) as u32))
        });
        differing.simd_eq(u32x4::ZERO)
    }
}

/// Each group has a **place**, which is four times its bucket plus its lane, and a number above 0.
#[derive(Debug)]
pub(super) struct Buckets<const N: usize> {
    /// A power of two, and then a spare one that stays empty.
    buckets: Vec<Bucket<N>>,
    /// In the order in which the groups came.
    pub places: Vec<u32>,
}

impl<const N: usize> Buckets<N> {
    pub fn new() -> Self {
        Self { buckets: vec![Bucket::EMPTY; 3], places: Vec::new() }
    }

    #[inline(always)]
    fn spare(&self) -> usize {
        self.buckets.len() - 1
    }

    /// Adds one to the number of each row's group, if that is in the row's first bucket. Gives a bit for each other
    /// row. With no branch, the processor waits for many cache misses at once.
    #[inline(never)]
    pub fn count(&mut self, prints: &Prints<N>, length: usize) -> [u64; BATCH / 64] {
        let (spare, mut homes, mut lanes) = (self.spare(), [0; BATCH], [0; BATCH]);
        in_fours(length, |at| homes[at] = home(&prints.words[at], spare));
        homes[length..].fill(spare);
        if !prints.loose.keys.is_empty() {
            homes
                .iter_mut()
                .zip(&prints.is_loose)
                .for_each(|(home, &is_loose)| *home = if is_loose { spare } else { *home });
        }
        let buckets = &mut self.buckets[..];
        if spare >= ROOMY_BUCKETS {
            // Wasm has no prefetch. A loop this short keeps more reads of main memory under way than the next can.
            let ends = |&home: &usize| buckets[home].halves[0][0].as_array()[0] | buckets[home].numbers.as_array()[3];
            std::hint::black_box(homes.iter().map(ends).fold(0, u32::wrapping_add));
        }
        in_fours(length, |at| {
            let bucket = &mut buckets[homes[at]];
            let found = bucket.lanes_with(&prints.words[at]) & !bucket.numbers.simd_eq(u32x4::ZERO);
            bucket.numbers -= found;
            lanes[at] = found.to_bitmask() as u8;
        });
        lanes[length..].fill(1);
        let mut left = [0; BATCH / 64];
        for (at, &lanes) in lanes.as_chunks().0.iter().enumerate() {
            left[at / 4] |= u64::from(u8x16::from(lanes).simd_eq(u8x16::ZERO).to_bitmask()) << (at % 4 * 16);
        }
        left
    }

    /// The largest number that goes with this print in its first bucket, or 0. It takes no branch.
    #[inline(always)]
    pub fn first_number(&self, print: &[u64; N]) -> u32 {
        let bucket = &self.buckets[home(print, self.spare())];
        (bucket.lanes_with(print) & bucket.numbers).to_array().into_iter().fold(0, u32::max)
    }

    /// The place of the group that has this print and whose number `is_it` accepts, or else a free one for it.
    #[inline(always)]
    pub fn place_of(&self, print: &[u64; N], is_it: Option<&dyn Fn(u32) -> bool>) -> usize {
        let mut at = home(print, self.spare());
        loop {
            let bucket = &self.buckets[at];
            let mut lanes = (bucket.lanes_with(print) | bucket.numbers.simd_eq(u32x4::ZERO)).to_bitmask();
            while lanes != 0 {
                let place = 4 * at + lanes.trailing_zeros() as usize;
                if is_it.is_none_or(|is_it| self.number(place) == 0 || is_it(self.number(place))) {
                    return place;
                }
                lanes &= lanes - 1;
            }
            at = (at + 1) & (self.spare() - 1);
        }
    }

    #[inline(always)]
    pub fn number(&self, place: usize) -> u32 {
        self.buckets[place / 4].numbers.as_array()[place % 4]
    }

    #[inline(always)]
    pub fn number_mut(&mut self, place: usize) -> &mut u32 {
        &mut self.buckets[place / 4].numbers.as_mut_array()[place % 4]
    }

    /// Starts a group at a free place.
    #[inline(always)]
    pub fn insert(&mut self, place: usize, print: &[u64; N], number: u32) {
        self.fill(place, print, number);
        self.places.push(place as u32);
    }

    #[inline(always)]
    fn fill(&mut self, place: usize, print: &[u64; N], number: u32) {
        for ([low, high], &word) in self.buckets[place / 4].halves.iter_mut().zip(print) {
            (low.as_mut_array()[place % 4], high.as_mut_array()[place % 4]) = (word as u32, (word >> 32) as u32);
        }
        *self.number_mut(place) = number;
    }

    /// A small table grows eightfold, unless the rows that are left cannot fill that.
    #[inline(never)]
    pub fn make_room(&mut self, more: usize, rows_left: usize) {
        let (groups, is_roomy) = (self.places.len() + more, self.spare() < ROOMY_BUCKETS);
        if groups <= self.spare() * if is_roomy { 2 } else { 3 } {
            return;
        }
        let buckets = if is_roomy { (4 * groups).min(groups + rows_left).min(ROOMY_BUCKETS) } else { 2 * self.spare() };
        let mut old = std::mem::replace(&mut self.buckets, vec![Bucket::EMPTY; buckets.next_power_of_two() + 1]);
        // A home is a hash's first bits, so both tables are walked in order. Each old lane keeps its new place.
        for Bucket { halves, numbers } in &mut old {
            for (lane, number) in numbers.as_mut_array().iter_mut().enumerate().take_while(|(_, number)| **number > 0) {
                let word =
                    |[low, high]: &[u32x4; 2]| u64::from(low.as_array()[lane]) | u64::from(high.as_array()[lane]) << 32;
                let print = halves.each_ref().map(word);
                let place = self.place_of(&print, Some(&|_| false));
                self.fill(place, &print, std::mem::replace(number, place as u32));
            }
        }
        self.places
            .iter_mut()
            .for_each(|place| *place = old[*place as usize / 4].numbers.as_array()[*place as usize % 4]);
    }
}

/// `buckets` is a power of two, above 1. It multiplies 32 bits at a time, since browsers only emulate SIMD on 64.
#[inline(always)]
fn home<const N: usize>(print: &[u64; N], buckets: usize) -> usize {
    let mix = |hash: u32, half: u32| (hash ^ hash >> 15 ^ half).wrapping_mul(0x9e37_79b1);
    let hash = mix(print.iter().fold(0, |hash, &word| mix(mix(hash, word as u32), (word >> 32) as u32)), 0);
    (hash >> (32 - buckets.trailing_zeros())) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn regular_keys_spread_over_the_buckets() {
        let doubles: fn(u64) -> [u64; 2] = |n| [(n as f64).to_bits(), 0];
        let digits = |n: u64| [u64::from_le_bytes(format!("{n:08}").as_bytes().try_into().unwrap()), 8 << 56];
        let shapes =
            [doubles, digits, |n| [n / 256, n % 256], |n| [n, n], |n| [n << 32 | n, 0], |n| [n * 1_000_000, 0]];
        let shifted = (0..48).map(|bits| (0..1 << 16).map(|n| [n << bits, 0]).collect::<Vec<_>>());
        for (shape, prints) in
            shapes.map(|shape| (0..1 << 16).map(shape).collect()).into_iter().chain(shifted).enumerate()
        {
            let mut loads = vec![0_u32; 1 << 15];
            prints.iter().for_each(|print| loads[home(print, 1 << 15)] += 1);
            // By chance, 4% of the keys would not fit their first bucket.
            let spilled: u32 = loads.iter().map(|load| load.saturating_sub(4)).sum();
            assert!(spilled < (1 << 16) / 12, "shape {shape}: {spilled}");
        }
    }
}
