use super::{JoinView, Side};
use crate::Column;

impl JoinView {
    /// The left and the right row of every result row, as [`Column::take`] wants them. A semi or anti join has no
    /// right rows. It takes eight bytes a row, so look at [`JoinView::rows`] first.
    ///
    /// ```
    /// use joinlens_core::{Column, Condition, Join, JoinType, Table};
    ///
    /// let left = Table::new([("k", Column::bigints([7, 8]))])?;
    /// let right = Table::new([("k", Column::bigints([7, 7]))])?;
    /// let view = Join::new(&left, &right, &Condition::using(["k"]))?.view(JoinType::Left);
    /// assert_eq!(view.source_rows(), [[0, 0, 1], [0, 1, Column::NO_ROW]]);
    /// # Ok::<(), joinlens_core::Error>(())
    /// ```
    pub fn source_rows(&self) -> [Vec<u32>; 2] {
        let join = self.join();
        let how = self.how();
        let mut left = Vec::with_capacity(self.rows() as usize);
        let mut right = Vec::with_capacity(self.rows() as usize);
        let mut add = |row: u32, partners: &[u32]| {
            for &partner in partners {
                left.push(row);
                right.push(partner);
            }
        };
        let alone = |matches: u32| if how.copies(Side::Left, matches) == 1 { &[Column::NO_ROW][..] } else { &[] };
        if join.is_narrowed() {
            for row in 0..join.table(Side::Left).rows() as u32 {
                match join.matches(Side::Left, row) {
                    1.. if how.pairs_rows() => add(row, &join.partners(row)),
                    matches => add(row, alone(matches)),
                }
            }
        } else {
            let ledger = join.ledger();
            let partners_of = |key| match ledger.right_matches(key) {
                partners @ [_, ..] if how.pairs_rows() => partners,
                partners => alone(partners.len() as u32),
            };
            let partners: Vec<&[u32]> = ledger.left_keys().map(partners_of).collect();
            for (row, &key) in (0..).zip(ledger.key_ids(Side::Left)) {
                add(row, partners[key as usize]);
            }
        }
        if how.keeps_unmatched(Side::Right) {
            let rows = 0..join.table(Side::Right).rows() as u32;
            right.extend(rows.filter(|&row| join.matches(Side::Right, row) == 0));
            left.resize(right.len(), Column::NO_ROW);
        }
        [left, if how.pairs_rows() { right } else { Vec::new() }]
    }
}
