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
        let ledger = self.join().ledger();
        let how = self.how();
        let partners_of = |key| match ledger.right_matches(key) {
            partners @ [_, ..] if how.pairs_rows() => partners,
            partners if how.copies(Side::Left, partners.len() as u32) == 1 => &[Column::NO_ROW][..],
            _ => &[],
        };
        let partners: Vec<&[u32]> = ledger.left_keys().map(partners_of).collect();
        let mut left = Vec::with_capacity(self.rows() as usize);
        let mut right = Vec::with_capacity(self.rows() as usize);
        for (row, &key) in (0..).zip(ledger.key_ids(Side::Left)) {
            for &partner in partners[key as usize] {
                left.push(row);
                right.push(partner);
            }
        }
        if how.keeps_unmatched(Side::Right) {
            let rows = 0..self.join().table(Side::Right).rows() as u32;
            right.extend(rows.filter(|&row| ledger.key_of(Side::Right, row).matches(Side::Right) == 0));
            left.resize(right.len(), Column::NO_ROW);
        }
        [left, if how.pairs_rows() { right } else { Vec::new() }]
    }
}
