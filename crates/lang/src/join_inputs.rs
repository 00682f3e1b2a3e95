//! A join in a program, as two tables and the join of a query, so that it can be drawn and diagnosed.

use joinlens_core::{Code, Error, JoinType, Result, Side, Table, common_type, same_name};
use joinlens_frame::frame::{Frame, Joined};
use joinlens_plan::{Equality, Executor, Expr, Matches, Op, split_equalities};
use joinlens_query::{ColumnRef, Join, Key};

use crate::MAX_COLUMNS;

const MAX_PICTURED_CELLS: usize = 30_000_000;

/// A join's two sides as tables.
pub struct JoinInputs {
    pub names: [String; 2],
    pub tables: [Table; 2],
    /// Its left columns are bare names. With `matches`, it has no keys.
    pub join: Join,
    /// For a condition that is more than equal keys: its text, and the pairs that pass it.
    pub matches: Option<(String, Matches)>,
}

/// One side's rows, under column names that differ.
struct SideTable {
    table: Table,
    /// The slot of each column.
    slots: Vec<usize>,
    keys: Vec<String>,
}

impl JoinInputs {
    pub(crate) fn of(executor: &Executor, frame: &Frame, joined: &Joined, names: [String; 2]) -> Result<Self> {
        let [left, right] = &frame.inputs[..] else {
            return Err(Error::new(Code::InvalidArgument, "This step is not a join."));
        };
        let split = left.plan.width();
        let (mut keys, others) = equal_keys(&joined.conditions, split);
        let null_safe = keys.first().is_some_and(|key| key.null_safe);
        let is_on_keys = others.is_empty() && keys.iter().all(|key| key.null_safe == null_safe);
        if !is_on_keys {
            keys.clear();
        }
        let side_table = |side: Side, input: &Frame, offset: usize| {
            let is_read =
                |slot| joined.conditions.iter().any(|condition| condition.reads(|read| read == slot + offset));
            let keys = keys.iter().map(|key| key.operands[side].clone().map_slots(&|slot| slot - offset));
            SideTable::of(executor, input, keys.collect(), is_read)
        };
        let left = side_table(Side::Left, left, 0)?;
        let right = side_table(Side::Right, right, split)?;
        let matches = if is_on_keys { None } else { Some(matches(executor, joined, [&left, &right], split)?) };

        // A query's cross join would set the condition aside.
        let has_condition = !joined.conditions.is_empty();
        let how = if joined.how == JoinType::Cross && has_condition { JoinType::Inner } else { joined.how };
        let on = left.keys.iter().zip(&right.keys).map(|(left, right)| Key::new(ColumnRef::bare(left), right));
        let join = Join {
            null_safe: null_safe && is_on_keys,
            keeps_both_keys: !joined.by_name,
            ..Join::new(&names[Side::Right], how, on.collect())
        };
        Ok(Self { names, tables: [left.table, right.table], join, matches })
    }
}

/// A join's equalities, without the casts that a query's join would make by itself; and its other conditions.
pub fn equal_keys(conditions: &[Expr], split: usize) -> (Vec<Equality>, Vec<Expr>) {
    let (mut keys, others) = split_equalities(conditions, |side, slot| (slot < split) == (side == Side::Left));
    for key in &mut keys {
        let uncast = key.operands.clone().map(|operand| match (&operand.op, &operand.args[..]) {
            (Op::Cast { lenient: false }, [inner]) => inner.clone(),
            _ => operand,
        });
        let common = common_type(uncast[Side::Left].data_type, uncast[Side::Right].data_type);
        if common == Some(key.operands[Side::Left].data_type) {
            key.operands = uncast;
        }
    }
    (keys, others)
}

fn matches(executor: &Executor, joined: &Joined, sides: [&SideTable; 2], split: usize) -> Result<(String, Matches)> {
    let [left, right] = sides;
    // What the left side computed for itself lies beyond `split`, and no condition reads it.
    let left_slots = left.slots.iter().map(|&slot| (slot < split).then_some(slot));
    let slots: Vec<Option<usize>> = left_slots.chain(right.slots.iter().map(|slot| Some(slot + split))).collect();
    let conditions = joined.conditions.iter().map(|condition| over_columns(condition, &slots));
    let matches = Matches::new(executor, [&left.table, &right.table], &conditions.collect::<Result<Vec<_>>>()?)?;
    Ok((joined.text.clone(), matches))
}

/// The expression, reading the position of each slot among `slots`.
fn over_columns(expr: &Expr, slots: &[Option<usize>]) -> Result<Expr> {
    let Some(slot) = expr.slot() else {
        let args = expr.args.iter().map(|arg| over_columns(arg, slots)).collect::<Result<_>>()?;
        return Ok(Expr { op: expr.op.clone(), args, ..*expr });
    };
    let missing = || Error::new(Code::Unsupported, "This join's condition reads a column that cannot be drawn.");
    Ok(expr.stored_in(slots.iter().position(|&own| own == Some(slot)).ok_or_else(missing)?))
}

impl SideTable {
    /// The frame's columns, and after them its keys and the other slots that the condition reads.
    fn of(executor: &Executor, frame: &Frame, keys: Vec<Expr>, is_read: impl Fn(usize) -> bool) -> Result<Self> {
        let (plan, key_slots) = frame.plan.extend(keys)?;
        let is_extra = |slot: &usize| {
            (*slot >= frame.plan.width() || is_read(*slot)) && frame.fields.iter().all(|field| field.slot != *slot)
        };
        let extra = (0..plan.width()).filter(is_extra).map(|slot| {
            let hidden = frame.hidden.iter().find(|field| field.slot == slot);
            (hidden.map_or("computed key".to_owned(), |field| field.full_name()), slot)
        });
        let mut columns = Vec::<(String, usize)>::new();
        for (name, slot) in frame.columns().into_iter().chain(extra) {
            let mut names = [name.clone()].into_iter().chain((2..).map(|copy| format!("{name} ({copy})")));
            let free = names.find(|name| columns.iter().all(|(taken, _)| !same_name(taken, name)));
            columns.extend(free.map(|name| (name, slot)));
        }
        if columns.is_empty() || columns.len() > MAX_COLUMNS {
            return Err(Error::new(Code::Unsupported, "A side of this join has no columns, or too many to draw."));
        }
        let most = MAX_PICTURED_CELLS / columns.len();
        let table = executor.table(&plan, &columns, most + 1)?;
        if table.rows() > most {
            let message = "A side of this join is too large to draw: the limit is 30 million cells.";
            return Err(Error::new(Code::LimitExceeded, message));
        }
        let name_of = |key: &usize| columns.iter().find(|(_, slot)| slot == key).map(|(name, _)| name.clone());
        let keys = key_slots.iter().filter_map(name_of).collect();
        Ok(Self { table, slots: columns.into_iter().map(|(_, slot)| slot).collect(), keys })
    }
}
