use std::cmp::Ordering;
use std::sync::Arc;

use joinlens_core::{Column, DataType, Grouping, Result, Value};

use super::{Batch, Demand, Executor, NO_ROW, Sink};
use crate::{Expr, Note, Op, Plan, SortOrder, compare};

struct SortKeys(Vec<(Arc<Column>, SortOrder)>);

impl SortKeys {
    fn compare(&self, a: u32, b: u32) -> Ordering {
        let by_key = self.0.iter().map(|(column, order)| {
            let a = column.get(a as usize);
            let b = column.get(b as usize);
            let reversed = if a == Value::Null || b == Value::Null { !order.nulls_first } else { order.descending };
            if reversed { compare(b, a) } else { compare(a, b) }
        });
        by_key.into_iter().find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }
}

impl Executor {
    /// Rows that tie stay in their order.
    fn sorted<'a>(
        &self,
        batch: &Batch,
        keys: impl Iterator<Item = (&'a Expr, SortOrder)>,
    ) -> Result<(Vec<u32>, SortKeys)> {
        self.spend(batch.rows, batch.rows.max(1).ilog2() as usize)?;
        let column = |(expr, order): (&Expr, _)| {
            self.spend(batch.rows, expr.size()).and_then(|()| Ok((batch.compute(expr)?.whole(), order)))
        };
        let keys = SortKeys(keys.map(column).collect::<Result<_>>()?);
        let mut rows: Vec<u32> = (0..batch.rows as u32).collect();
        rows.sort_by(|&a, &b| keys.compare(a, b));
        Ok((rows, keys))
    }

    pub(super) fn sort(
        &self,
        input: &Plan,
        keys: &[(Expr, SortOrder)],
        demand: &Demand,
        sink: Sink<'_>,
    ) -> Result<bool> {
        let batch = self.collect(input, &demand.clone().and(keys.iter().map(|(expr, _)| expr)))?;
        let (rows, _) = self.sorted(&batch, keys.iter().map(|(expr, order)| (expr, *order)))?;
        self.send(&batch, rows.into_iter().map(Ok), &demand.needed, sink)
    }

    fn running_extreme(
        &self,
        batch: &Batch,
        args: &[Expr],
        orders: &[SortOrder],
        is_greatest: bool,
    ) -> Result<Arc<Column>> {
        let (partition, ordering) = args[1..].split_at(args.len() - 1 - orders.len());
        self.spend_on(batch.rows, &args[..=partition.len()])?;
        let values = batch.compute(&args[0])?.whole();
        let groups = Grouping::new(batch.compute_all(partition)?, batch.rows);
        let (rows, keys) = self.sorted(batch, ordering.iter().zip(orders.iter().copied()))?;

        let beyond = if is_greatest { Ordering::Greater } else { Ordering::Less };
        let mut extreme_of_group = vec![NO_ROW; groups.first_rows.len()];
        let mut extremes = vec![NO_ROW; batch.rows];
        for tied in rows.chunk_by(|&a, &b| keys.compare(a, b).is_eq()) {
            for &row in tied.iter().filter(|&&row| !values.is_null(row as usize)) {
                let extreme = &mut extreme_of_group[groups.ids[row as usize] as usize];
                if *extreme == NO_ROW || compare(values.get(row as usize), values.get(*extreme as usize)) == beyond {
                    *extreme = row;
                }
            }
            for &row in tied {
                extremes[row as usize] = extreme_of_group[groups.ids[row as usize] as usize];
            }
        }
        Ok(Arc::new(Column::gathered(values, extremes.into())))
    }

    pub(super) fn number_rows(&self, input: &Plan, row_number: &Expr, demand: &Demand) -> Result<Batch> {
        let (orders, shares_ties) = match &row_number.op {
            Op::RowNumber { orders, shares_ties } => (orders, shares_ties),
            Op::RunningExtreme { orders, is_greatest } => {
                let mut batch = self.collect(input, &demand.below(input, false).and(&row_number.args))?;
                batch.columns.push(Some(self.running_extreme(&batch, &row_number.args, orders, *is_greatest)?));
                return Ok(batch);
            }
            _ => unreachable!("only a window function numbers rows"),
        };
        let (partition, ordering) = row_number.args.split_at(row_number.args.len() - orders.len());
        let mut batch = self.collect(input, &demand.below(input, false).and(&row_number.args))?;
        self.spend_on(batch.rows, partition)?;
        let groups = Grouping::new(batch.compute_all(partition)?, batch.rows);
        let (rows, keys) = self.sorted(&batch, ordering.iter().zip(orders.iter().copied()))?;

        let mut numbers = vec![0; batch.rows];
        let mut latest = vec![None::<u32>; groups.first_rows.len()];
        let mut sizes = vec![0; groups.first_rows.len()];
        let differ = |a: u32, b: u32| {
            batch.present().any(|column| compare(column.get(a as usize), column.get(b as usize)).is_ne())
        };
        for row in rows {
            let previous = latest[groups.ids[row as usize] as usize].replace(row);
            let tied = previous.filter(|&previous| keys.compare(previous, row).is_eq());
            let size = &mut sizes[groups.ids[row as usize] as usize];
            *size += 1;
            numbers[row as usize] = tied.filter(|_| *shares_ties).map_or(*size, |tied| numbers[tied as usize]);
            if !shares_ties && tied.is_some_and(|tied| differ(tied, row)) {
                self.note(Note::TiedRowNumbers);
            }
        }
        batch.columns.push(Some(Arc::new(Column::from_values(DataType::Int, numbers.into_iter().map(Value::Int)))));
        Ok(batch)
    }
}
