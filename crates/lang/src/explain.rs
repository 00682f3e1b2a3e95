//! A frame as Spark's logical plan, for the model of its planner.

use joinlens_core::{Result, Table};
use joinlens_plan::{Expr, Place};
use joinlens_planner::spark::{Attribute, Hint, Join, Node, Operator, Query, Relation, Statistics};
use joinlens_scenario::Analysed;

use crate::session::Session;
use joinlens_frame::frame::{Frame, Operation};
use joinlens_frame::problem::{too_much, unsupported};

const MAX_RELATIONS: usize = 12;
const MAX_STEPS: usize = 200;
const MAX_EXPRESSION_PARTS: usize = 2000;

/// The strategy that a hint's name asks for.
pub fn hint_named(name: &str) -> Option<Hint> {
    match &*name.to_lowercase() {
        "broadcast" | "broadcastjoin" | "mapjoin" => Some(Hint::Broadcast),
        "merge" | "shuffle_merge" | "mergejoin" => Some(Hint::Merge),
        "shuffle_hash" => Some(Hint::ShuffleHash),
        _ => None,
    }
}

struct Lowered {
    node: Node,
    /// The attribute in each of the frame's slots.
    slots: Vec<usize>,
    /// For the next join.
    hint: Option<Hint>,
}

struct Lowering<'a> {
    session: &'a Session,
    query: Query,
    /// The size of each attribute's expression, with those that it reads written out.
    sizes: Vec<usize>,
    /// Whether a step that the model lacks counts as a table of its rows, where no join or repartition is under it.
    is_lenient: bool,
}

/// A frame's joins, without the steps after the last of them that the model lacks.
pub fn joins_of(session: &Session, frame: &Frame, is_lenient: bool) -> Result<Query> {
    let above_joins = std::iter::successors(Some(frame), |frame| match &frame.inputs[..] {
        [only] => Some(only),
        _ => None,
    });
    let plan = |frame: &Frame| lowered(session, frame, frame.place, is_lenient);
    above_joins.skip(1).fold(plan(frame), |found, frame| found.or_else(|_| plan(frame)))
}

fn lowered(session: &Session, frame: &Frame, place: Place, is_lenient: bool) -> Result<Query> {
    if frame.steps() > MAX_STEPS {
        return Err(too_much(place, format!("A plan is explained for at most {MAX_STEPS} steps.")));
    }
    if session.has_cache.get() && !is_lenient {
        return Err(unsupported(place, "explain after cache or persist"));
    }
    session.spend(5_000_000)?;
    let mut lowering = Lowering {
        session,
        query: Query { attributes: Vec::new(), relations: Vec::new(), root: Node::Scan(0, Vec::new()) },
        sizes: Vec::new(),
        is_lenient,
    };
    lowering.query.root = lowering.lower(frame, Analysed::Nothing)?.node;
    lowering.query.measure();
    Ok(lowering.query)
}

/// What `explain` prints. A note gives the order in which its joins run.
pub fn explain(session: &Session, frame: &Frame, is_formatted: bool, place: Place) -> Result<String> {
    session.last_named.replace(Some(frame.clone()));
    let settings = session.conf.borrow().settings;
    let query = lowered(session, frame, place, false)?.optimised(&settings);
    let plan = Operator::of(&query, &settings);
    let joins: Vec<String> = (1..)
        .zip(plan.joins())
        .map(|(number, run)| format!("{number}. {} {}", run.planned.name(), query.shape(&run.join.clone().into())))
        .collect();
    if joins.len() > 1 {
        session.executor.note(&format!("The joins run from the deepest up: {}.", joins.join("; ")));
    }
    Ok(plan.explain(&query, &settings, is_formatted))
}

impl Lowering<'_> {
    fn attribute(&mut self, attribute: Attribute, size: usize) -> usize {
        self.query.attributes.push(attribute);
        self.sizes.push(size);
        self.sizes.len() - 1
    }

    fn placed(&self, expr: &Expr, slots: &[usize]) -> Result<(Expr, usize)> {
        fn size(expr: &Expr, sizes: &[usize]) -> usize {
            expr.args
                .iter()
                .fold(expr.slot().map_or(1, |slot| sizes[slot]), |total, arg| total.saturating_add(size(arg, sizes)))
        }
        if expr.reads(|slot| slot >= slots.len()) {
            return Err(unsupported(expr.place, "explain with a window or a subquery in an expression"));
        }
        let placed = expr.clone().map_slots(&|slot| slots[slot]);
        match size(&placed, &self.sizes) {
            parts @ ..=MAX_EXPRESSION_PARTS => Ok((placed, parts)),
            _ => Err(too_much(
                expr.place,
                format!("A plan is explained for expressions of at most {MAX_EXPRESSION_PARTS} parts."),
            )),
        }
    }

    fn conditions(&self, conditions: &[Expr], slots: &[usize]) -> Result<Vec<Expr>> {
        conditions.iter().map(|condition| Ok(self.placed(condition, slots)?.0)).collect()
    }

    fn scan(
        &mut self,
        frame: &Frame,
        name: &str,
        table: &Table,
        statistics: Option<Statistics>,
        analysed: Analysed,
    ) -> Result<Lowered> {
        let relation = self.query.relations.len();
        if relation == MAX_RELATIONS {
            return Err(too_much(frame.place, format!("A plan is explained for at most {MAX_RELATIONS} tables.")));
        }
        self.query.relations.push(Relation { name: name.to_owned(), table: table.clone(), statistics, analysed });
        let attribute = |(at, field): (usize, &joinlens_frame::frame::Field)| Attribute {
            name: field.name.to_string(),
            data_type: field.data_type,
            source: Some((relation, at)),
        };
        let slots: Vec<usize> =
            frame.fields.iter().enumerate().map(attribute).map(|attribute| self.attribute(attribute, 1)).collect();
        Ok(Lowered { node: Node::Scan(relation, slots.clone()), slots, hint: None })
    }

    fn lower(&mut self, frame: &Frame, analysed: Analysed) -> Result<Lowered> {
        let refusal = |what: &str| {
            unsupported(
                frame.place,
                format!("explain for a plan with {what}. Its model covers tables, filters, columns and joins"),
            )
        };
        let mut lowered = match (&frame.operation, &frame.inputs[..], frame.plan.scanned()) {
            (Operation::Table(name), _, Some(table)) => {
                let statistics = self.session.stated(name).cloned().unwrap_or_else(|| Statistics::of(table));
                return self.scan(frame, name, table, Some(statistics), analysed);
            }
            (Operation::Literal("createDataFrame"), _, Some(table)) => {
                return self.scan(frame, "rows", table, None, analysed);
            }
            (&Operation::Analysed(level), [input], _) => self.lower(input, level.max(analysed))?,
            (&Operation::Strategy(Ok(hint)), [input], _) => {
                Lowered { hint: Some(hint), ..self.lower(input, analysed)? }
            }
            (Operation::Filter(condition, _), [input], _) => {
                let below = self.lower(input, analysed)?;
                Lowered {
                    node: below.node.filtered(self.conditions(&condition.clone().conjuncts(), &below.slots)?),
                    ..below
                }
            }
            (Operation::Join(joined), [left, right], _) if joined.is_plain => {
                let (left, right) = (self.lower(left, analysed)?, self.lower(right, analysed)?);
                let both = [&left.slots[..], &right.slots].concat();
                let join = Join {
                    how: joined.how,
                    on: self.conditions(&joined.conditions, &both)?,
                    inputs: [left.node, right.node],
                    hints: [left.hint, right.hint],
                };
                Lowered {
                    node: join.into(),
                    slots: if joined.how.pairs_rows() { both } else { left.slots },
                    hint: None,
                }
            }
            (
                Operation::Alias(_)
                | Operation::Hint
                | Operation::Other("select" | "withColumn" | "drop" | "rename", _),
                [input],
                _,
            ) => self.lower(input, analysed)?,
            _ if self.is_lenient
                && !frame
                    .any(&mut |frame| matches!(frame.operation, Operation::Join(_) | Operation::Strategy(Err(_)))) =>
            {
                let scanned = self.scan(frame, "rows", &self.session.take(frame, usize::MAX)?.0, None, analysed)?;
                let attribute =
                    |slot| frame.fields.iter().position(|field| field.slot == slot).map_or(0, |at| scanned.slots[at]);
                return Ok(Lowered { slots: (0..frame.plan.width()).map(attribute).collect(), ..scanned });
            }
            (Operation::Literal(what) | Operation::Other(what, _) | Operation::Strategy(Err(what)), ..) => {
                return Err(refusal(what));
            }
            _ => return Err(refusal("NOT IN")),
        };
        let added = frame.plan.added_since(lowered.slots.len()).ok_or_else(|| refusal("a window or a subquery"))?;
        let mut computed = Vec::new();
        for expr in added {
            let (slot, (expr, size)) = (lowered.slots.len(), self.placed(expr, &lowered.slots)?);
            let name = frame
                .fields
                .iter()
                .find(|field| field.slot == slot)
                .map_or(String::new(), |field| field.name.to_string());
            lowered.slots.push(self.attribute(Attribute { name, data_type: expr.data_type, source: None }, size));
            computed.push((lowered.slots[slot], expr));
        }
        let mut items = Vec::new();
        for field in &frame.fields {
            let own = lowered.slots[field.slot];
            items.push(match computed.iter().find(|(attribute, _)| *attribute == own) {
                Some((_, expr)) => (own, Some(expr.clone())),
                None if joinlens_core::same_name(&self.query.attributes[own].name, &field.name) => (own, None),
                None => {
                    lowered.slots[field.slot] = self.attribute(
                        Attribute { name: field.name.to_string(), data_type: field.data_type, source: None },
                        self.sizes[own],
                    );
                    (lowered.slots[field.slot], Some(self.query.attribute(own)))
                }
            });
        }
        if !items.iter().map(|item| item.0).eq(lowered.node.output()) {
            lowered.node = Node::Project(items, Box::new(lowered.node));
        }
        Ok(lowered)
    }
}
