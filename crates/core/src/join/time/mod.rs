//! Matching in time: a row's time lies in the other row's period, or the other row is the nearest before or after it.
//!
//! Both are one problem, since a row of an as-of join holds from its own time until its key's next. The bounds of each
//! key's periods are sorted, which cuts its time line into **segments**. A period covers a run of them, and a time lies
//! in one. No pair is ever listed:
//!
//! ```text
//! bounds            1       5   7       9
//! period A          [───────────)                 matches 2 + 1 times
//! period B                  [───────────)         matches 1 + 0 times
//! segment       0   |   1   | 2 |   3   |  4
//! periods       0       1     2     1      0      the matches of each time in it
//! times         1       2     1     0      0
//! ```

mod condition;
mod periods;
mod placement;
mod segments;
mod timelines;
mod times;

pub use condition::{Bound, Direction, TimeCondition, TimeRule};
pub use periods::{Flaw, Period, Periods, Seam, SeamKind};
pub(super) use placement::Placement;
pub(super) use timelines::Timelines;
pub use times::Times;
