//! Two questions about a chain of joins: how large is each [order](orders), and what will [Spark](spark) run?

pub mod orders;
pub mod spark;
