//! A frame's join as a query's.

use joinlens_core::{JoinType, Result, Side, TimeCondition};
use joinlens_frame::bind::Binder;
use joinlens_frame::column::Col;
use joinlens_frame::frame::{Frame, Joined, Operation};
use joinlens_plan::{Equality, Expr, Place, equal_keys, take_time_test};
use joinlens_query::{Change, ColumnRef, Join, Key, Step};

use super::columns::{Columns, Naming, shared_name};
use super::walk::{Rows, Walk};
use super::{expr, no_control};

/// A join's condition, in the parts that a query has a place for.
#[derive(Default)]
struct Parts {
    keys: Vec<SlotKey>,
    /// Its columns are slots of their own side.
    period: Option<TimeCondition<usize>>,
    /// What can filter the right side before the join.
    on_right: Vec<Col>,
    /// What can filter the joined rows.
    on_result: Vec<Col>,
}

/// Two columns that are equal, perhaps after some changes.
struct SlotKey {
    slots: [usize; 2],
    changes: [Vec<Change>; 2],
    null_safe: bool,
}

impl SlotKey {
    fn plain(equality: &Equality) -> Option<Self> {
        let [left, right] = equality.operands.each_ref().map(Expr::slot);
        Some(Self { slots: [left?, right?], changes: Default::default(), null_safe: equality.null_safe })
    }

    /// A part of a condition that cleans a column of each side as the controls would, and compares them.
    fn cleaned(part: &Col, binder: &mut Binder<'_>, split: usize) -> Option<Self> {
        // The slot stands in for the name.
        let mut by_slot = |column: &Col| {
            let field = binder.bind(column)?.field.ok_or_else(|| no_control(column.place, "this column"))?;
            Ok(ColumnRef::bare(&field.slot.to_string()))
        };
        let raised = expr::with_between(expr::raise(part, &mut by_slot).ok()?);
        let joinlens_query::Expr::Call(sign, operands) = &raised else { return None };
        let ("=" | "<=>", [first, second]) = (sign.as_str(), &operands[..]) else { return None };
        let operand = |written| match Change::all_in(written) {
            (joinlens_query::Expr::Column(column), changes) => Some((column.name.parse::<usize>().ok()?, changes)),
            _ => None,
        };
        let mut sides = [operand(first)?, operand(second)?];
        sides.sort_by_key(|(slot, _)| *slot);
        let slots = sides.each_ref().map(|(slot, _)| *slot);
        let key = Self { slots, changes: sides.map(|(_, changes)| changes), null_safe: sign == "<=>" };
        (slots[Side::Left] < split && slots[Side::Right] >= split).then_some(key)
    }
}

/// Takes out a period between plain columns, if a query's means exactly the same.
fn take_period(conditions: &mut Vec<Expr>, split: usize) -> Option<TimeCondition<usize>> {
    let test = take_time_test(conditions, split).filter(|test| !test.lets_null_match)?;
    let is_plain = test.time.columns().all(|(_, column)| column.slot().is_some());
    (test.is_period() && is_plain).then(|| test.time.map(|_, column| column.slot().unwrap_or_default()))
}

impl Walk<'_> {
    pub(super) fn join(&mut self, rows: &mut Rows, frame: &Frame, joined: &Joined) -> Result<()> {
        let place = frame.place;
        let [left_frame, right_frame] = &frame.inputs[..] else { return Err(no_control(place, "this join")) };
        if right_frame.any(&mut |part| matches!(part.operation, Operation::Join(_))) {
            return Err(no_control(place, "a join whose right side is itself a join"));
        }
        let split = left_frame.plan.width();
        let parts = self.parts(joined, split, place)?;
        // A rename under a join is part of Spark's plan, so it waits only where it must.
        let naming = if self.naming == Naming::Apart { Naming::Apart } else { Naming::Exact };
        rows.settle(left_frame, naming)?;
        if naming == Naming::Apart && !rows.query.joins.is_empty() && joined.how.pairs_rows() {
            let merged = if joined.by_name { parts.keys.len() } else { 0 };
            let is_key = |name: &&str| frame.fields[..merged].iter().any(|key| key.is_named(name));
            rows.columns.make_way(&right_frame.names().filter(|name| !is_key(name)).collect::<Vec<_>>());
        }
        rows.end_steps();
        let mut right = self.rows(right_frame)?;
        right.settle(right_frame, naming)?;
        if let Some(filter) = self.filter_of(&parts.on_right, joined, &right.columns, split)? {
            right.columns.push(filter);
        }
        right.end_steps();
        let input = right.query.from;

        let mut on = Vec::new();
        for (position, key) in parts.keys.iter().enumerate() {
            // Of several columns with one value, a join by name means the one that comes first in its result.
            let name = frame.fields.get(position).filter(|_| joined.by_name).map_or("", |field| &field.name);
            let column = |columns: &Columns, side: Side, offset: usize| {
                let slot = key.slots[side];
                match columns.scope.find(&ColumnRef::bare(name)).filter(|_| joined.by_name) {
                    Some(first) if first.tag == Some(slot - offset) => Ok(first.reference()),
                    _ => columns.in_slot(slot - offset, name, place),
                }
            };
            let plain =
                Key::new(column(&rows.columns, Side::Left, 0)?, &column(&right.columns, Side::Right, split)?.name);
            on.push(Key { changes: key.changes.clone(), ..plain });
        }
        let null_safe = parts.keys.iter().any(|key| key.null_safe);
        let mut period_columns = Vec::new();
        for (side, &slot) in parts.period.iter().flat_map(TimeCondition::columns) {
            period_columns.push(match side {
                Side::Left => rows.columns.in_slot(slot, "", place)?,
                Side::Right => ColumnRef::bare(&right.columns.in_slot(slot, "", place)?.name),
            });
        }
        let time = parts.period.as_ref().map(|period| period.map(|_, _| period_columns.remove(0)));
        let mut join = Join { right: input, null_safe, time, ..Join::new("", joined.how, on) };
        let is_by_name = rows.columns.scope.joins_by_name(&join);
        if joined.by_name && join.uses_keys() && !is_by_name {
            return Err(shared_name(place));
        }
        join.keeps_both_keys = is_by_name && !joined.by_name;

        for column in &mut right.columns.scope.columns {
            column.tag = column.tag.map(|slot| slot + split);
        }
        rows.columns.scope = std::mem::take(&mut rows.columns.scope).joined(&join, right.columns.scope);
        rows.columns.tag(frame.fields.iter().map(|field| field.slot));
        rows.query.joins.push(join);
        if let Some(filter) = self.filter_of(&parts.on_result, joined, &rows.columns, 0)? {
            rows.columns.push(filter);
        }
        Ok(())
    }

    fn parts(&self, joined: &Joined, split: usize, place: Place) -> Result<Parts> {
        let refusal = |place| no_control(place, "a join condition that is more than equal columns and a period");
        let plain_keys = |conditions: &[Expr]| {
            let (keys, others) = equal_keys(conditions, split);
            if others.is_empty() { keys.iter().map(SlotKey::plain).collect::<Option<Vec<_>>>() } else { None }
        };
        let mut parts = Parts::default();
        match &joined.written {
            _ if joined.conditions.is_empty() => {}
            _ if joined.how == JoinType::Cross => return Err(no_control(place, "a cross join with a condition")),
            None => parts.keys = plain_keys(&joined.conditions).ok_or_else(|| refusal(place))?,
            Some(written) => {
                let mut beside_period = joined.conditions.clone();
                parts.period = if self.takes_periods { take_period(&mut beside_period, split) } else { None };
                for part in written.condition.conjuncts() {
                    let bound = written.binder(self.catalog).bind(&part)?.expr;
                    let is_in_period = |own: &Expr| joined.conditions.contains(own) && !beside_period.contains(own);
                    if parts.period.is_some() && bound.clone().conjuncts().iter().all(is_in_period) {
                        continue;
                    }
                    let reads_left = bound.reads(|slot| slot < split);
                    let cleaned = SlotKey::cleaned(&part, &mut written.binder(self.catalog), split);
                    match cleaned.map(|key| vec![key]).or_else(|| plain_keys(&[bound])) {
                        Some(keys) => parts.keys.extend(keys),
                        None if !reads_left && !joined.how.keeps_unmatched(Side::Right) => parts.on_right.push(part),
                        None if joined.how == JoinType::Inner => parts.on_result.push(part),
                        None => return Err(refusal(part.place)),
                    }
                }
            }
        }
        // As a filter after a join with no keys, it would be drawn as every pair of rows.
        if let Some(part) = parts.on_result.first().filter(|_| parts.keys.is_empty() && parts.period.is_none()) {
            return Err(refusal(part.place));
        }
        if parts.keys.iter().any(|key| key.null_safe != parts.keys[0].null_safe) {
            return Err(no_control(place, "a join with some keys null-safe and others not"));
        }
        Ok(parts)
    }

    /// A filter of these parts of a join's condition, over columns whose slots start at `offset` in the join.
    fn filter_of(&self, parts: &[Col], joined: &Joined, columns: &Columns, offset: usize) -> Result<Option<Step>> {
        let Some(written) = &joined.written else { return Ok(None) };
        let mut binder = written.binder(self.catalog);
        let conditions = parts.iter().map(|part| columns.expr(part, &mut binder, offset));
        Ok(expr::all(conditions.collect::<Result<_>>()?).map(Step::Filter))
    }
}
