//! `compareOrders`.

use std::rc::Rc;

use joinlens_core::{Code, Error, JoinType, Result, Table, same_name};
use joinlens_planner::orders::{self, Counter, Rows};
use joinlens_scenario::{Chain, Member, Sheet, Tie};
use serde::{Deserialize, Serialize};

use super::{Catalog, Key};

#[derive(Debug, Clone, Deserialize)]
pub struct ChainSpec {
    pub from: String,
    pub joins: Vec<ChainJoin>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct ChainJoin {
    pub table: String,
    pub on: Option<Vec<Key>>,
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

impl Catalog {
    pub fn compare_orders(&self, spec: &ChainSpec) -> Result<Orders> {
        let names = [&spec.from].into_iter().chain(spec.joins.iter().map(|join| &join.table));
        let tables = names
            .clone()
            .map(|name| Ok(self.tables[self.position(name)?].1.clone()))
            .collect::<Result<Vec<Table>>>()?;
        let mut members: Vec<Member> =
            names.zip(&tables).map(|(name, table)| Member::new(Rc::new(Sheet::header_of(name, table)))).collect();
        for (at, join) in (1..).zip(&spec.joins) {
            members[at].how = join.how.as_deref().map_or(Ok(JoinType::Inner), str::parse)?;
            if members[at].how == JoinType::Cross {
                members[at].how = JoinType::Inner;
            }
            members[at].on = join.on.iter().flatten().map(|key| tie(&members[..at], key)).collect::<Result<_>>()?;
        }
        let chain = Chain::new(members);
        let graph = chain.graph()?;
        let mut counter = Counter::new(&graph, &tables, &graph.hows);
        let exact = |rows: Rows| match rows {
            Rows::Exact(rows) => Ok(rows),
            Rows::Beyond => {
                Err(Error::new(Code::LimitExceeded, "A step of some order has more rows than a 64-bit integer holds."))
            }
            Rows::Estimate(_) => Err(Error::new(
                Code::LimitExceeded,
                "The conditions form a cycle, and counting it exactly needs more work than the limit allows.",
            )),
        };
        let named = |order: orders::Order| {
            Ok(Order {
                tables: order.tables.iter().map(|&at| chain.members[at].name().to_owned()).collect(),
                steps: order.steps.into_iter().map(exact).collect::<Result<_>>()?,
            })
        };
        let ranked = orders::ranked(&graph, |set| counter.rows(set).and_then(|rows| exact(rows).map(Rows::Exact)))?;
        let written = ranked.iter().position(|order| order.tables.is_sorted()).unwrap_or(0);
        let orders = ranked.into_iter().map(named).collect::<Result<Vec<_>>>()?;
        Ok(Orders { written: orders[written].clone(), best: orders[0].clone(), orders })
    }
}

/// Finds the earlier table that has a key's left column.
fn tie(earlier: &[Member], key: &Key) -> Result<Tie> {
    let [left, right] = key.names();
    let qualified = earlier.iter().find_map(|member| {
        let column = left
            .get(..member.name().len())
            .filter(|start| same_name(start, member.name()))
            .and_then(|start| left[start.len()..].strip_prefix('.'))?;
        member.sheet.column_named(column).map(|_| (member, column))
    });
    // A column that its own join tied to an earlier one of that name stands for that one.
    let is_merged =
        |member: &Member| member.on.iter().any(|tie| tie.columns.iter().all(|column| same_name(column, left)));
    let mut holders = earlier
        .iter()
        .filter(|member| member.how.pairs_rows() && member.sheet.column_named(left).is_some() && !is_merged(member));
    let (member, column) = match (qualified, holders.next(), holders.next()) {
        (Some(found), ..) => found,
        (_, Some(only), None) => (only, left),
        (_, Some(first), Some(second)) => {
            return Err(Error::new(
                Code::AmbiguousReference,
                format!("`{left}` is ambiguous. Write `{}.{left}` or `{}.{left}`.", first.name(), second.name()),
            ));
        }
        _ => {
            return Err(Error::new(
                Code::UnresolvedColumn,
                format!("No table before this join gives a column `{left}`."),
            ));
        }
    };
    Ok(Tie {
        table: member.name().to_owned(),
        columns: [column, if matches!(key, Key::Name(_)) { column } else { right }].map(str::to_owned),
        keys: None,
    })
}
