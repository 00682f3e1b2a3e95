//! Two questions about a query: how large is each [order](orders) of its joins, and what will [Spark](spark) run?
//! The [lab] puts both answers into one report, with advice.

mod amount;
pub mod lab;
pub mod orders;
pub mod spark;

pub use amount::Amount;
