//! A frame as Spark's logical plan.

use joinlens_core::{Error, Result, Table, same_name};
use joinlens_frame::frame::{Field, Frame, Literal, Operation};
use joinlens_frame::problem::{too_much, unsupported};
use joinlens_plan::{Expr, Op, Place};
use joinlens_query::Analysed;

use super::logical::{renumbered, slots};
use super::{Attribute, Hint, Join, LogicalPlan, Node, Relation, Statistics};

const MAX_RELATIONS: usize = 12;
const MAX_STEPS: usize = 200;
const MAX_EXPRESSION_PARTS: usize = 2000;

/// Gives all rows of a frame.
pub type RowsOf<'a> = &'a dyn Fn(&Frame) -> Result<Table>;

struct Translated {
    node: Node,
    /// The attribute in each of the frame's slots, if the plan has it.
    slots: Vec<Option<usize>>,
    /// For the next join.
    hint: Option<Hint>,
}

struct Translator<'a> {
    statistics: &'a [(String, Statistics)],
    rows_of: Option<RowsOf<'a>>,
    logical: LogicalPlan,
    /// The size of each attribute's expression, with those that it reads written out.
    sizes: Vec<usize>,
}

impl LogicalPlan {
    /// The plan of a frame, as written. A table that is not in `statistics` is measured.
    ///
    /// A step that the model lacks is refused. With `rows_of`, it counts as a table of its rows instead, unless a join
    /// or a repartition is under it.
    pub fn of(
        frame: &Frame,
        statistics: &[(String, Statistics)],
        rows_of: Option<RowsOf<'_>>,
        place: Place,
    ) -> Result<Self> {
        if frame.steps() > MAX_STEPS {
            return Err(too_much(place, format!("A plan is explained for at most {MAX_STEPS} steps.")));
        }
        let logical = Self { attributes: Vec::new(), relations: Vec::new(), root: Node::Scan(0, Vec::new()) };
        let mut translator = Translator { statistics, rows_of, logical, sizes: Vec::new() };
        translator.logical.root = translator.translate(frame, Analysed::Nothing)?.node;
        translator.logical.measure();
        Ok(translator.logical)
    }
}

fn dropped_column(place: Place) -> Error {
    unsupported(place, "explain for a plan that reads a column after a step has dropped it")
}

fn read_by(conditions: &[Expr]) -> Vec<usize> {
    conditions.iter().flat_map(slots).collect()
}

impl Translator<'_> {
    fn attribute(&mut self, attribute: Attribute, size: usize) -> usize {
        self.logical.attributes.push(attribute);
        self.sizes.push(size);
        self.sizes.len() - 1
    }

    fn placed(&self, expr: &Expr, slots: &[Option<usize>]) -> Result<(Expr, usize)> {
        fn size(expr: &Expr, sizes: &[usize]) -> usize {
            expr.args
                .iter()
                .fold(expr.slot().map_or(1, |slot| sizes[slot]), |total, arg| total.saturating_add(size(arg, sizes)))
        }
        if expr.reads(|slot| slot >= slots.len()) {
            return Err(unsupported(expr.place, "explain with a window or a subquery in an expression"));
        }
        if let Op::AsOf(_) = expr.op {
            return Err(unsupported(expr.place, "explain for an as-of join"));
        }
        let placed = renumbered(expr, &|slot| slots[slot]).ok_or_else(|| dropped_column(expr.place))?;
        match size(&placed, &self.sizes) {
            parts @ ..=MAX_EXPRESSION_PARTS => Ok((placed, parts)),
            _ => Err(too_much(
                expr.place,
                format!("A plan is explained for expressions of at most {MAX_EXPRESSION_PARTS} parts."),
            )),
        }
    }

    fn conditions(&self, conditions: &[Expr], slots: &[Option<usize>]) -> Result<Vec<Expr>> {
        conditions.iter().map(|condition| Ok(self.placed(condition, slots)?.0)).collect()
    }

    fn scan(
        &mut self,
        frame: &Frame,
        name: &str,
        table: &Table,
        statistics: Option<Statistics>,
        analysed: Analysed,
    ) -> Result<Translated> {
        let relation = self.logical.relations.len();
        if relation == MAX_RELATIONS {
            return Err(too_much(frame.place, format!("A plan is explained for at most {MAX_RELATIONS} tables.")));
        }
        self.logical.relations.push(Relation { name: name.to_owned(), table: table.clone(), statistics, analysed });
        let attribute = |(at, field): (usize, &Field)| Attribute {
            name: field.name.to_string(),
            data_type: field.data_type,
            source: Some((relation, at)),
        };
        let slots: Vec<usize> =
            frame.fields.iter().enumerate().map(attribute).map(|attribute| self.attribute(attribute, 1)).collect();
        Ok(Translated {
            node: Node::Scan(relation, slots.clone()),
            slots: slots.into_iter().map(Some).collect(),
            hint: None,
        })
    }

    fn translate(&mut self, frame: &Frame, analysed: Analysed) -> Result<Translated> {
        let refusal = |what: &str| {
            unsupported(
                frame.place,
                format!("explain for a plan with {what}. Its model covers tables, filters, columns and joins"),
            )
        };
        let mut translated = match (&frame.operation, &frame.inputs[..], frame.plan.scanned()) {
            (Operation::Table(name), _, Some(table)) => {
                let stated = self.statistics.iter().find(|(known, _)| same_name(known, name));
                let statistics = stated.map_or_else(|| Statistics::of(table), |(_, stated)| stated.clone());
                return self.scan(frame, name, table, Some(statistics), analysed);
            }
            (Operation::Literal(Literal::CreateDataFrame), _, Some(table)) => {
                return self.scan(frame, "rows", table, None, analysed);
            }
            (&Operation::Analysed(level), [input], _) => self.translate(input, level.max(analysed))?,
            (&Operation::Strategy(Ok(hint)), [input], _) => {
                Translated { hint: Some(hint), ..self.translate(input, analysed)? }
            }
            (Operation::Filter { condition, .. }, [input], _) => {
                let below = self.translate(input, analysed)?;
                let conditions = self.conditions(&condition.clone().conjuncts(), &below.slots)?;
                Translated { node: below.node.exposing(&read_by(&conditions)).filtered(conditions), ..below }
            }
            (Operation::Join(joined), [left, right], _) if joined.is_plain => {
                let left = self.translate(left, analysed)?;
                let right = self.translate(right, analysed)?;
                let both = [&left.slots[..], &right.slots].concat();
                let on = self.conditions(&joined.conditions, &both)?;
                let inputs = [left.node, right.node].map(|input| input.exposing(&read_by(&on)));
                let join = Join { how: joined.how, on, inputs, hints: [left.hint, right.hint] };
                Translated {
                    node: join.into(),
                    slots: if joined.how.pairs_rows() { both } else { left.slots },
                    hint: None,
                }
            }
            (Operation::Alias(_) | Operation::Internal | Operation::Project { .. }, [input], _) => {
                self.translate(input, analysed)?
            }
            _ if self.rows_of.is_some()
                && !frame
                    .any(&mut |frame| matches!(frame.operation, Operation::Join(_) | Operation::Strategy(Err(_)))) =>
            {
                let rows_of = self.rows_of.ok_or_else(|| refusal("this step"))?;
                let scanned = self.scan(frame, "rows", &rows_of(frame)?, None, analysed)?;
                // Only the frame's own columns are in the table of its rows.
                let attribute = |slot| {
                    let position = frame.fields.iter().position(|field| field.slot == slot)?;
                    scanned.slots[position]
                };
                return Ok(Translated { slots: (0..frame.plan.width()).map(attribute).collect(), ..scanned });
            }
            (other, ..) => return Err(refusal(other.name())),
        };
        let added = frame.plan.added_since(translated.slots.len()).ok_or_else(|| refusal("a window or a subquery"))?;
        let mut computed = Vec::new();
        for expr in added {
            let slot = translated.slots.len();
            let (expr, size) = self.placed(expr, &translated.slots)?;
            let name = frame
                .fields
                .iter()
                .find(|field| field.slot == slot)
                .map_or(String::new(), |field| field.name.to_string());
            let attribute = self.attribute(Attribute { name, data_type: expr.data_type, source: None }, size);
            translated.slots.push(Some(attribute));
            computed.push((attribute, expr));
        }
        let mut items = Vec::new();
        let before = translated.slots.clone();
        for field in &frame.fields {
            let own = before[field.slot].ok_or_else(|| dropped_column(frame.place))?;
            let has_own_name = |field: &Field| same_name(&self.logical.attributes[own].name, &field.name);
            items.push(match computed.iter().find(|(attribute, _)| *attribute == own) {
                Some((_, expr)) => (own, Some(expr.clone())),
                None if has_own_name(field) => (own, None),
                None => {
                    // A copy shares its original's slot, which goes on meaning the original.
                    let is_copy = frame.fields.iter().any(|other| other.slot == field.slot && has_own_name(other));
                    let attribute =
                        Attribute { name: field.name.to_string(), data_type: field.data_type, source: None };
                    let renamed = self.attribute(attribute, self.sizes[own]);
                    if !is_copy {
                        translated.slots[field.slot] = Some(renamed);
                    }
                    (renamed, Some(self.logical.attribute(own)))
                }
            });
        }
        if !items.iter().map(|item| item.0).eq(translated.node.output()) {
            let read = |(attribute, expr): &(usize, Option<Expr>)| expr.as_ref().map_or(vec![*attribute], slots);
            let input = translated.node.exposing(&items.iter().flat_map(read).collect::<Vec<_>>());
            translated.node = Node::Project(items, Box::new(input));
        }
        Ok(translated)
    }
}
