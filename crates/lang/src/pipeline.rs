//! The steps of a program's results, with their row counts, and the inputs of any join among them.

use std::collections::HashMap;

use joinlens_core::{Code, Error, JoinType, Result, Side, Table, common_type, same_name};
use joinlens_plan::{Comparison, Executor, Expr, Matches, Op};
use joinlens_scenario::JoinStep;

use crate::session::Session;
use joinlens_frame::frame::{Frame, Joined, Operation};

const MAX_RESULTS: usize = 8;
const MAX_STAGES: usize = 120;
const WORK: u64 = 300_000_000;
const MAX_PICTURED_CELLS: usize = 30_000_000;

/// Each result's steps in the order of their inputs, one result after another.
#[derive(Default)]
pub struct Pipeline {
    pub stages: Vec<Stage>,
    /// Whether steps or results were left out.
    pub is_cut: bool,
}

pub struct Stage {
    frame: Frame,
    /// The variable or alias that its rows go by.
    pub name: Option<String>,
    /// 0 on the way to a result, and one more in each right-hand input.
    pub depth: u32,
    /// The stages that feed it.
    pub inputs: Vec<usize>,
    pub is_result: bool,
}

/// A join's two sides as tables.
pub struct JoinInputs {
    pub names: [String; 2],
    pub tables: [Table; 2],
    /// With `matches`, it has no keys.
    pub join: JoinStep,
    /// Whether each key is in the result once.
    pub by_name: bool,
    /// For a condition that is more than equal keys: its text, and the pairs that pass it.
    pub matches: Option<(String, Matches)>,
}

impl Stage {
    /// The operator, and its arguments as text.
    pub fn label(&self) -> (String, &str) {
        match &self.frame.operation {
            Operation::Table(name) => ("table".to_owned(), name),
            Operation::Literal(kind) => ((*kind).to_owned(), ""),
            Operation::Join(join) => (format!("{} join", format!("{:?}", join.how).to_lowercase()), &join.text),
            Operation::Other(operator, detail) => ((*operator).to_owned(), detail),
            Operation::Filter(_, text) => ("filter".to_owned(), text),
            Operation::Alias(_) | Operation::Hint | Operation::Strategy(_) | Operation::Analysed(_) => {
                (String::new(), "")
            }
        }
    }

    pub fn is_join(&self) -> bool {
        matches!(self.frame.operation, Operation::Join(_))
    }

    /// A loaded table has none.
    pub fn line(&self) -> Option<u32> {
        (!matches!(self.frame.operation, Operation::Table(_))).then_some(self.frame.place.line)
    }
}

impl Pipeline {
    /// The frames whose rows were asked for, or else the last one that was given a name.
    pub(crate) fn of(session: &Session) -> Self {
        let (names, mut used) = (session.names.take(), session.used.take());
        if used.is_empty() {
            used.extend(session.last_named.take());
        }
        let (mut results, mut pipeline) = (Vec::<Frame>::new(), Self::default());
        let is_part_of = |part: &Frame, whole: &Frame| whole.any(&mut |frame| frame.id() == part.id());
        for frame in used {
            if !results.iter().any(|result| is_part_of(&frame, result)) {
                results.retain(|result| !is_part_of(result, &frame));
                results.push(frame);
            }
            if results.len() > MAX_RESULTS {
                pipeline.is_cut = true;
                break;
            }
        }
        for result in results.iter().take(MAX_RESULTS) {
            let before = pipeline.stages.len();
            match pipeline.add(result, 0, &names) {
                Some(last) => pipeline.stages[last].is_result = true,
                None => {
                    pipeline.stages.truncate(before);
                    pipeline.is_cut = true;
                }
            }
        }
        pipeline
    }

    fn add(&mut self, mut frame: &Frame, depth: u32, names: &HashMap<u64, String>) -> Option<usize> {
        let mut name = None;
        loop {
            let alias = if let Operation::Alias(alias) = &frame.operation {
                Some(alias).filter(|alias| !alias.is_empty())
            } else {
                None
            };
            name = name.or(alias.or(names.get(&frame.id())).cloned());
            match (&frame.operation, frame.inputs.first()) {
                (
                    Operation::Alias(_) | Operation::Hint | Operation::Strategy(_) | Operation::Analysed(_),
                    Some(input),
                ) => frame = input,
                _ => break,
            }
        }
        let inputs =
            (depth..).zip(&frame.inputs).map(|(depth, input)| self.add(input, depth, names)).collect::<Option<_>>()?;
        self.stages.push(Stage { frame: frame.clone(), name, depth, inputs, is_result: false });
        (self.stages.len() <= MAX_STAGES).then(|| self.stages.len() - 1)
    }

    /// Each stage's rows; `None` where counting fails or needs too much work.
    pub fn counts(&self) -> Vec<Option<i64>> {
        let (executor, mut known) = (Executor::new(WORK), HashMap::new());
        let mut count =
            |stage: &Stage| *known.entry(stage.frame.id()).or_insert_with(|| executor.count(&stage.frame.plan).ok());
        self.stages.iter().map(&mut count).collect()
    }

    pub fn join_inputs(&self, stage: usize) -> Result<JoinInputs> {
        let Some((stage, Operation::Join(joined))) =
            self.stages.get(stage).map(|stage| (stage, &stage.frame.operation))
        else {
            return Err(Error::new(Code::InvalidArgument, "This join is no longer in memory. Run the code again."));
        };
        let (executor, inputs) = (Executor::new(WORK), &stage.frame.inputs);
        let split = inputs[0].plan.width();
        let keys = equal_keys(joined, split);
        let [left, right] = Side::BOTH.map(|side| {
            let read = |slot: usize| {
                joined.conditions.iter().any(|condition| condition.reads(|other| other == slot + split * side as usize))
            };
            let keys: Vec<Expr> = keys.iter().flatten().map(|(pair, _)| pair[side].clone()).collect();
            input_table(&executor, &inputs[side as usize], keys, read)
        });
        let ((left, left_slots, left_keys), (right, right_slots, right_keys)) = (left?, right?);
        let position = |slot: usize| match slot.checked_sub(split) {
            None => left_slots.iter().position(|&own| own == slot),
            Some(slot) => right_slots.iter().position(|&own| own == slot).map(|at| left_slots.len() + at),
        };
        let matches = || {
            let conditions =
                joined.conditions.iter().map(|expr| expr.clone().map_slots(&|slot| position(slot).unwrap_or(0)));
            Matches::new(&executor, [&left, &right], &conditions.collect::<Vec<_>>())
                .map(|matches| (joined.text.clone(), matches))
        };
        let matches = keys.is_none().then(matches).transpose()?;
        let join = JoinStep {
            // The playground's cross join would set the condition aside.
            how: if joined.how == JoinType::Cross && !joined.conditions.is_empty() {
                JoinType::Inner
            } else {
                joined.how
            },
            on: left_keys.into_iter().zip(right_keys).map(Into::into).collect(),
            null_safe: keys.iter().flatten().any(|&(_, null_safe)| null_safe),
            ..JoinStep::default()
        };
        let names = Side::BOTH.map(|side| {
            self.stages[stage.inputs[side as usize]].name.clone().unwrap_or_else(|| format!("the {side} side"))
        });
        Ok(JoinInputs { names, tables: [left, right], join, matches, by_name: joined.by_name })
    }
}

/// Both sides of each equality, in their own slots, and whether it is null-safe; if the condition is no more.
fn equal_keys(join: &Joined, split: usize) -> Option<Vec<([Expr; 2], bool)>> {
    let key = |condition: &Expr| {
        let ([a, b], Op::Compare(Comparison::Equal) | Op::NullSafeEqual) = (&condition.args[..], &condition.op) else {
            return None;
        };
        let sides = |expr: &Expr| (expr.reads(|slot| slot < split), expr.reads(|slot| slot >= split));
        let pair = [[a, b], [b, a]].into_iter().find(|pair| pair.map(sides) == [(true, false), (false, true)])?;
        // The playground casts keys to their common type by itself.
        let bare = pair.map(|expr| if expr.op == (Op::Cast { lenient: false }) { &expr.args[0] } else { expr });
        let [left, right] =
            if common_type(bare[0].data_type, bare[1].data_type) == Some(a.data_type) { bare } else { pair };
        Some(([left.clone(), right.clone().map_slots(&|slot| slot - split)], condition.op == Op::NullSafeEqual))
    };
    let keys: Vec<_> = join.conditions.iter().map(key).collect::<Option<_>>()?;
    keys.iter().all(|key| key.1 == keys[0].1).then_some(keys)
}

/// A side's columns under names that differ, with their slots, and the names of its keys.
fn input_table(
    executor: &Executor,
    frame: &Frame,
    keys: Vec<Expr>,
    read: impl Fn(usize) -> bool,
) -> Result<(Table, Vec<usize>, Vec<String>)> {
    let (plan, key_slots) = frame.plan.extend(keys)?;
    let unseen = |slot: &usize| {
        (*slot >= frame.plan.width() || read(*slot)) && frame.fields.iter().all(|field| field.slot != *slot)
    };
    let name_of = |slot| {
        frame
            .hidden
            .iter()
            .find(|field| field.slot == slot)
            .map_or("computed key".to_owned(), |field| field.full_name())
    };
    let mut columns = Vec::<(String, usize)>::new();
    for (name, slot) in
        frame.columns().into_iter().chain((0..plan.width()).filter(unseen).map(|slot| (name_of(slot), slot)))
    {
        let mut names = [name.clone()].into_iter().chain((2..).map(|copy| format!("{name} ({copy})")));
        columns.extend(
            names.find(|name| columns.iter().all(|(taken, _)| !same_name(taken, name))).map(|name| (name, slot)),
        );
    }
    if columns.is_empty() || columns.len() > joinlens_files::MAX_COLUMNS {
        return Err(Error::new(Code::Unsupported, "A side of this join has no columns, or too many to draw."));
    }
    let most = MAX_PICTURED_CELLS / columns.len();
    let table = executor.table(&plan, &columns, most + 1)?;
    if table.rows() > most {
        return Err(Error::new(
            Code::LimitExceeded,
            "A side of this join is too large to draw: the limit is 30 million cells.",
        ));
    }
    let key_names = key_slots
        .iter()
        .filter_map(|key| columns.iter().find(|(_, slot)| slot == key))
        .map(|(name, _)| name.clone())
        .collect();
    Ok((table, columns.into_iter().map(|(_, slot)| slot).collect(), key_names))
}
