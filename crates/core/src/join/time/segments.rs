//! Cuts each key's time line at its periods' bounds, and finds the segment of a time.

use super::placement::accumulate;

/// So many segments are compared at once, with no branch to mispredict.
const SCANNED: usize = 4;

/// The segments of all keys, numbered end to end. Each key's first starts at `i64::MIN`.
#[derive(Debug, Default)]
pub(super) struct Segments {
    /// Each key's first segment, and then the number of all.
    firsts: Vec<u32>,
    /// The time at which each segment starts, and some padding.
    starts: Vec<i64>,
    /// Where to search in a key with many segments. Its times are split into [`Buckets`], and at the place of its
    /// *n*th segment is the last segment that starts before the *n*th bucket.
    directory: Vec<u32>,
}

/// Equal stretches of one key's time line, fewer than it has segments.
struct Buckets {
    least: i64,
    most: i64,
    shift: u32,
}

impl Buckets {
    #[inline]
    fn new(starts: &[i64]) -> Self {
        let least = starts[1];
        let most = starts[starts.len() - 1];
        let bits = u64::BITS - most.abs_diff(least).leading_zeros();
        Self { least, most, shift: bits.saturating_sub((starts.len() - 1).ilog2()) }
    }

    #[inline]
    fn of(&self, time: i64) -> usize {
        (time.max(self.least).min(self.most).wrapping_sub(self.least) as u64 >> self.shift) as usize
    }
}

impl Segments {
    /// `cuts` gives the times at which a period of a key starts a segment.
    pub fn new<'a>(
        keys: usize,
        periods: impl Iterator<Item = &'a (u32, [i64; 2])> + Clone,
        cuts: impl Fn([i64; 2]) -> [Option<i64>; 2],
    ) -> Self {
        // A counting sort by key. Each key's place moves down from its end, and stops above its `i64::MIN`.
        let mut places = vec![1; keys];
        periods.clone().for_each(|&(key, period)| places[key as usize] += cuts(period).iter().flatten().count() as u32);
        accumulate(&mut places);
        let total = places[keys - 1] as usize;
        let mut starts = vec![i64::MIN; total + SCANNED];
        periods.for_each(|&(key, period)| {
            for time in cuts(period).into_iter().flatten() {
                places[key as usize] -= 1;
                starts[places[key as usize] as usize] = time;
            }
        });

        let mut firsts = Vec::with_capacity(keys + 1);
        let mut count = 0;
        for key in 0..keys {
            let own = places[key] as usize..places.get(key + 1).map_or(total, |&next| next as usize - 1);
            starts[own.clone()].sort_unstable();
            firsts.push(count as u32);
            let mut last = i64::MIN;
            starts[count] = last;
            count += 1;
            // Equal cuts become one, with no branch: the next writes over a repeat.
            for place in own {
                let time = starts[place];
                starts[count] = time;
                count += usize::from(time != last);
                last = time;
            }
        }
        firsts.push(count as u32);
        starts.truncate(count + SCANNED);
        Self { directory: directory(&firsts, &starts[..count]), firsts, starts }
    }

    pub fn len(&self) -> usize {
        self.directory.len()
    }

    /// A key's first segment, and the one after its last.
    pub fn of_key(&self, key: u32) -> [u32; 2] {
        [self.firsts[key as usize], self.firsts[key as usize + 1]]
    }

    /// The key's last segment that starts at or before the time.
    #[inline(always)]
    pub fn find(&self, key: u32, time: i64) -> u32 {
        let [first, end] = self.of_key(key).map(|segment| segment as usize);
        let mut low = first;
        let mut high = end - 1;
        if high - low > SCANNED {
            let bucket = first + Buckets::new(&self.starts[first..end]).of(time);
            low = self.directory[bucket] as usize;
            high = self.directory[bucket + 1] as usize;
            while high - low > SCANNED {
                let middle = low.midpoint(high);
                if self.starts[middle] <= time {
                    low = middle;
                } else {
                    high = middle;
                }
            }
        }
        let mut found = low;
        for (step, &start) in self.starts[low + 1..][..SCANNED].iter().enumerate() {
            found += usize::from((step < high - low) & (start <= time));
        }
        found as u32
    }
}

fn directory(firsts: &[u32], starts: &[i64]) -> Vec<u32> {
    let mut directory = vec![0; starts.len()];
    for key in firsts.windows(2).filter(|key| (key[1] - key[0]) as usize > SCANNED + 1) {
        let segments = key[0] as usize..key[1] as usize;
        let starts = &starts[segments.clone()];
        let entries = &mut directory[segments];
        let buckets = Buckets::new(starts);
        for &start in &starts[1..] {
            entries[buckets.of(start) + 1] += 1;
        }
        let mut segment = key[0];
        for entry in entries {
            segment += *entry;
            *entry = segment;
        }
    }
    directory
}
