//! The document that a first visit opens on. It is code, so that the page starts before it compiles its JSON reader.

use std::rc::Rc;

use joinlens_core::DataType::{self, BigInt, Double};
use joinlens_core::JoinType;
use joinlens_query::Query;

use crate::{Document, Run, Sheet};

/// A row is its cells with commas between them.
fn sheet(name: &str, columns: &[(&str, DataType)], rows: &[&str]) -> Rc<Sheet> {
    let row = |cells: &&str| Run::Typed(Rc::new(cells.split(',').map(|text| Some(text).into()).collect()));
    Rc::new(Sheet { rows: rows.iter().map(row).collect(), ..Sheet::with_columns(name, columns.iter().copied()) })
}

impl Document {
    /// Orders, and customers with a repeated key.
    pub fn opening() -> Self {
        let key = ("customer_id", BigInt);
        let orders = sheet(
            "orders",
            &[("order_id", BigInt), key, ("status", DataType::String), ("total", Double), ("item_count", BigInt)],
            &[
                "1001,101,Delivered,89.5,2",
                "1002,102,Shipped,149,3",
                "1003,101,Cancelled,35,1",
                "1004,103,Delivered,219.99,4",
                "1005,104,Delivered,49.99,1",
                "1006,105,Shipped,120,2",
            ],
        );
        let customers =
            sheet("customers", &[key, ("customer_name", DataType::String)], &["101,Ari", "101,Ari updated", "102,Bo"]);
        let query = Query::pair(["orders", "customers"], JoinType::Inner, &[[key.0.into(), key.0.into()]]);
        Self::unchecked(vec![orders, customers], query)
    }
}
