//! `compareOrders`.

use joinlens_core::{Code, Error, Result, same_name};
use joinlens_planner::orders;
use joinlens_query::{ColumnRef, Join, Key, Query, Schema, Scope};
use serde::{Deserialize, Serialize};

use super::{KeySpec, join_type};
use crate::Session;

#[derive(Debug, Clone, Deserialize)]
pub struct ChainSpec {
    pub from: String,
    pub joins: Vec<ChainJoin>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct ChainJoin {
    pub table: String,
    pub on: Option<Vec<KeySpec>>,
    pub how: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Order {
    pub tables: Vec<String>,
    pub steps: Vec<u64>,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Orders {
    pub written: Order,
    pub best: Order,
    pub orders: Vec<Order>,
}

impl Session {
    pub fn compare_orders(&mut self, spec: &ChainSpec) -> Result<Orders> {
        let mut tables = vec![(spec.from.clone(), self.store.named(&spec.from)?.clone())];
        let mut query = Query::of(&spec.from);
        for ChainJoin { table, on, how } in &spec.joins {
            if query.position(table).is_some() {
                let message = format!("{table} is in the chain twice. Load it again under another name.");
                return Err(Error::new(Code::InvalidArgument, message));
            }
            let schemas: Vec<Schema> = tables.iter().map(|(name, table)| Schema::of(name, table)).collect();
            let left = Scope::of_query(&query, &schemas);
            let on = on.as_deref().unwrap_or_default();
            let keys = on.iter().map(|key| resolved(&left, key)).collect::<Result<_>>()?;
            query.push(Join::new(table, join_type(how.as_deref(), !on.is_empty())?, keys));
            query.check()?;
            tables.push((table.clone(), self.store.named(table)?.clone()));
        }
        let ranked = orders::compare(&query, &tables)?;
        let named = |order: &orders::Order| Order {
            tables: order.tables.iter().map(|&input| query.input(input).table.clone()).collect(),
            steps: order.steps.clone(),
        };
        let written = ranked.iter().find(|order| order.tables.is_sorted());
        let none = || Error::new(Code::InvalidArgument, "The chain has no valid order.");
        let (written, best) = written.zip(ranked.first()).ok_or_else(none)?;
        Ok(Orders { written: named(written), best: named(best), orders: ranked.iter().map(named).collect() })
    }
}

/// Finds the earlier table that has a key's left column, which is written `column` or `table.column`.
fn resolved(left: &Scope, key: &KeySpec) -> Result<Key> {
    let [written, right] = key.names();
    let mut all = left.columns.iter().chain(&left.hidden).map(|column| column.reference());
    let qualified = all.find(|column| same_name(&column.to_string(), written));
    let namesakes = left.columns.iter().filter(|column| same_name(&column.name, written));
    let namesakes: Vec<ColumnRef> = namesakes.map(|column| column.reference()).collect();
    let column = match (qualified, &namesakes[..]) {
        (Some(column), _) => column,
        (None, [only]) => only.clone(),
        (None, [first, second, ..]) => {
            let message = format!("`{written}` is ambiguous. Write `{first}` or `{second}`.");
            return Err(Error::new(Code::AmbiguousReference, message));
        }
        (None, []) => {
            let message = format!("No table before this join gives a column `{written}`.");
            return Err(Error::new(Code::UnresolvedColumn, message));
        }
    };
    let right = if let KeySpec::Name(_) = key { column.name.clone() } else { right.to_owned() };
    Ok(Key::new(column, &right))
}
