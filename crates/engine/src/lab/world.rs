use joinlens_core::{Code, DataType, Error, Result, Table, same_name};
use joinlens_planner::spark::{ColumnStatistics, Statistics};
use joinlens_scenario::{Chain, Member, Size};

use crate::page::Page;

/// A chain's tables as code sees them, in its order. A table of statistics has no rows.
pub struct World {
    pub tables: Vec<(String, Table)>,
    pub statistics: Vec<(String, Statistics)>,
}

impl World {
    pub fn of(page: &mut Page, chain: &Chain) -> Result<Self> {
        if let Some(member) = chain.members.iter().find(|member| member.sheet.left_out.is_some()) {
            return Err(Error::new(Code::TableLeftOut, format!("{} has no rows here. Open its file.", member.name())));
        }
        let tables = page.tables(&chain.sheets())?;
        let statistics = chain.members.iter().zip(&tables).map(|(member, (name, table))| {
            (name.clone(), member.size.map_or_else(|| Statistics::of(table), |size| stated(chain, member, size)))
        });
        Ok(Self { statistics: statistics.collect(), tables })
    }
}

/// Keys have the distinct values that the ties state. Text columns share the bytes that the others leave.
fn stated(chain: &Chain, member: &Member, size: Size) -> Statistics {
    let columns = &member.sheet.columns;
    let texts = columns.iter().filter(|column| column.data_type == DataType::String).count();
    let width = ((size.bytes / size.rows - 8.0 * (columns.len() - texts) as f64) / texts.max(1) as f64).max(1.0);
    let distinct = |name: &str| {
        let ends = chain.members.iter().flat_map(|owner| {
            owner.on.iter().flat_map(move |tie| [(tie.table.as_str(), tie, 0), (owner.name(), tie, 1)])
        });
        ends.filter(|&(table, tie, side)| same_name(table, member.name()) && same_name(&tie.columns[side], name))
            .find_map(|(_, tie, side)| Some(tie.keys?.distinct[side]))
    };
    let column = |name: &str| ColumnStatistics {
        distinct: distinct(name).unwrap_or(size.rows).min(size.rows),
        null_share: 0.0,
        range: None,
        width,
    };
    Statistics {
        rows: size.rows,
        bytes: size.bytes,
        columns: Some(columns.iter().map(|own| column(&own.name)).collect()),
    }
}
