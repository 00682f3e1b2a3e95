/// Numbers groups by their first rows, with no sort: a group's number is the count of first rows before its own.
pub(super) struct Ranks {
    /// For each 32 rows, a bit for each that is a first row, and how many first rows come before them.
    words: Vec<[u32; 2]>,
    pub groups: u32,
}

impl Ranks {
    /// Each candidate comes with whether it is a first row.
    pub fn new(rows: usize, candidates: impl Iterator<Item = (u32, bool)>) -> Self {
        let mut words = vec![[0_u32; 2]; rows.div_ceil(32)];
        candidates.for_each(|(row, is_first)| words[row as usize / 32][0] |= u32::from(is_first) << (row % 32));
        let groups = words.iter_mut().fold(0, |before, word| {
            word[1] = before;
            before + word[0].count_ones()
        });
        Self { words, groups }
    }

    #[inline]
    pub fn of(&self, first_row: u32) -> u32 {
        let [bits, before] = self.words[first_row as usize / 32];
        before + (bits & ((1 << (first_row % 32)) - 1)).count_ones()
    }
}
