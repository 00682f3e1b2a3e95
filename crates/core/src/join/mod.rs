mod condition;
mod counts;
mod kind;
mod ledger;
mod matching;
mod narrowed;
mod output;
mod pairing;
mod products;
mod selection;
mod source_rows;
mod time;
mod totals;
mod view;

use std::sync::Arc;

use condition::ResolvedKey;
pub use condition::{Condition, KeyPair};
pub use counts::{Fate, KeyCount, KeyTally, Relationship, SideCounts};
pub use kind::{JoinType, Side};
pub use ledger::Ledger;
use narrowed::Narrowed;
pub use output::{Origin, OutputColumn};
pub use pairing::GroupCache;
pub use products::sum_of_products;
pub use selection::{RowKind, Selected, Selection};
pub use time::{Bound, Direction, Flaw, Period, Periods, Seam, SeamKind, TimeCondition, TimeRule, Times};
pub use view::{JoinView, Lineage};

use crate::coerce::widen;
use crate::{Result, Table};

/// Two tables with their keys paired, ready to be counted or read under any [`JoinType`].
///
/// A self-join passes the same table twice. Cloning is cheap.
///
/// ```
/// use joinlens_core::{Column, Condition, Join, JoinType, Table};
///
/// let flights = Table::new([("origin", Column::strings(vec!["JFK"; 200_000]))])?;
/// let join = Join::new(&flights, &flights, &Condition::using(["origin"]))?;
/// assert_eq!(join.ledger().rows(JoinType::Inner), 40_000_000_000);
/// # Ok::<(), joinlens_core::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Join {
    tables: [Table; 2],
    keys: Vec<ResolvedKey>,
    merges_keys: bool,
    ledger: Arc<Ledger>,
    narrowed: Option<Arc<Narrowed>>,
    times: Option<Arc<Times>>,
}

impl Join {
    /// Fails as Spark does: on a missing key column, on key types that don't compare, and on a text key that
    /// cannot be cast to the other side's type.
    pub fn new(left: &Table, right: &Table, condition: &Condition) -> Result<Self> {
        Self::with_cache(left, right, condition, &mut GroupCache::default())
    }

    /// Like [`Join::new`], but key columns that the cache has seen are not read again.
    pub fn with_cache(left: &Table, right: &Table, condition: &Condition, cache: &mut GroupCache) -> Result<Self> {
        let tables = [left.clone(), right.clone()];
        let keys = condition.resolve(&tables)?;
        let types: Vec<_> = keys.iter().map(|key| key.data_type).collect();
        let columns =
            Side::BOTH.map(|side| keys.iter().map(|key| tables[side].columns()[key.columns[side]].clone()).collect());
        let pairing = cache.pairing(columns, &types, [left.rows(), right.rows()]).map_err(|(side, mut error)| {
            let fails = |key: &&ResolvedKey| widen(&tables[side].columns()[key.columns[side]], key.data_type).is_err();
            if let Some(key) = keys.iter().find(fails) {
                let [own, other] = [side, side.other()].map(|side| &tables[side].names()[key.columns[side]]);
                error.message += &format!(
                    " It is in the {side} table's text column `{own}`, which Spark casts to compare it with \
                     `{other}`. Mend the value, make both columns text, or choose other keys."
                );
            }
            error
        })?;
        let ledger = Ledger::new(pairing, keys.iter().map(|key| key.null_safe).collect());
        let merges_keys = matches!(condition, Condition::Using(_));
        Ok(Self { tables, keys, merges_keys, ledger: Arc::new(ledger), narrowed: None, times: None })
    }

    /// The same matches between the rows of two other tables, of which these hold only the keys.
    ///
    /// # Panics
    /// If a table has another number of rows.
    pub fn over(self, tables: [&Table; 2]) -> Self {
        assert!(tables.map(Table::rows) == self.tables.each_ref().map(Table::rows), "the tables differ in length");
        Self { tables: tables.map(Table::clone), keys: Vec::new(), merges_keys: false, ..self }
    }

    /// One of the two inputs.
    pub fn table(&self, side: Side) -> &Table {
        &self.tables[side]
    }

    /// The counts of its equal keys. Unless it [is narrowed](Join::is_narrowed), they are the join's.
    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// The result under one join type. No row is built until it is asked for.
    pub fn view(&self, how: JoinType) -> JoinView {
        JoinView::new(self.clone(), how)
    }
}
