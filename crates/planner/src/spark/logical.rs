//! Spark's logical plan. In its expressions, a slot is the number of an attribute.

use joinlens_core::{DataType, JoinType, Side, Table, Value, parse};
pub use joinlens_frame::frame::Hint;
use joinlens_plan::{Datum, Equality, Expr, Op, Place, split_equalities};
use joinlens_query::Analysed;

use super::Statistics;

#[derive(Clone)]
pub struct LogicalPlan {
    pub attributes: Vec<Attribute>,
    pub relations: Vec<Relation>,
    pub root: Node,
}

#[derive(Clone)]
pub struct Attribute {
    pub name: String,
    pub data_type: DataType,
    /// Its relation and its position there, unless it is computed.
    pub source: Option<(usize, usize)>,
}

#[derive(Clone)]
pub struct Relation {
    pub name: String,
    pub table: Table,
    /// `None` for rows from a Python list, whose size Spark does not know.
    pub statistics: Option<Statistics>,
    pub analysed: Analysed,
}

#[derive(Clone, PartialEq)]
pub enum Node {
    /// A relation, and the attributes that are read.
    Scan(usize, Vec<usize>),
    Filter(Vec<Expr>, Box<Node>),
    /// Each attribute, with its expression if it is computed here.
    Project(Vec<(usize, Option<Expr>)>, Box<Node>),
    Join(Box<Join>),
}

#[derive(Clone, PartialEq)]
pub struct Join {
    pub how: JoinType,
    pub on: Vec<Expr>,
    pub inputs: [Node; 2],
    pub hints: [Option<Hint>; 2],
}

pub fn reads_only(expr: &Expr, attributes: &[usize]) -> bool {
    !expr.reads(|slot| !attributes.contains(&slot))
}

pub fn slots(expr: &Expr) -> Vec<usize> {
    expr.slot().into_iter().chain(expr.args.iter().flat_map(slots)).collect()
}

/// The expression with some of its slots replaced.
pub fn substituted(expr: &Expr, replacement: &impl Fn(usize) -> Option<Expr>) -> Expr {
    let rebuilt = || Expr {
        op: expr.op.clone(),
        args: expr.args.iter().map(|arg| substituted(arg, replacement)).collect(),
        ..*expr
    };
    expr.slot().and_then(replacement).unwrap_or_else(rebuilt)
}

/// The expression over other slots, or `None` if one that it reads has no new number.
pub fn renumbered(expr: &Expr, number: &impl Fn(usize) -> Option<usize>) -> Option<Expr> {
    let op = match expr.slot() {
        Some(slot) => Op::Slot(number(slot)?),
        None => expr.op.clone(),
    };
    Some(Expr { op, args: expr.args.iter().map(|arg| renumbered(arg, number)).collect::<Option<_>>()?, ..*expr })
}

impl Join {
    pub fn is_inner(&self) -> bool {
        matches!(self.how, JoinType::Inner | JoinType::Cross)
    }

    /// The equalities between the two sides, and the other conditions.
    pub fn keys(&self) -> (Vec<Equality>, Vec<Expr>) {
        let outputs = self.inputs.each_ref().map(Node::output);
        split_equalities(&self.on, |side, attribute| outputs[side].contains(&attribute))
    }

    /// What is hashed or sorted. A null-safe key becomes two: its value or a default, and whether it is NULL.
    pub fn compared_keys(&self) -> Vec<[Expr; 2]> {
        let or_default = |key: Expr| {
            let default = ["", "0", "1970-01-01"]
                .into_iter()
                .find_map(|text| parse(text, key.data_type).ok())
                .unwrap_or(Value::Null);
            let Expr { data_type, place, .. } = key;
            Expr::new(Op::Coalesce, vec![key, Expr::literal(Datum::owned(default), data_type, place)], data_type, place)
        };
        let is_null = |key: Expr| Expr::new(Op::IsNull, vec![key], DataType::Boolean, Place::START);
        let compared = |Equality { operands: pair, null_safe }| {
            if null_safe { vec![pair.clone().map(or_default), pair.map(is_null)] } else { vec![pair] }
        };
        self.keys().0.into_iter().flat_map(compared).collect()
    }
}

impl From<Join> for Node {
    fn from(join: Join) -> Self {
        Self::Join(Box::new(join))
    }
}

impl Node {
    pub fn output(&self) -> Vec<usize> {
        match self {
            Self::Scan(_, attributes) => attributes.clone(),
            Self::Filter(_, input) => input.output(),
            Self::Project(items, _) => items.iter().map(|item| item.0).collect(),
            Self::Join(join) if join.how.pairs_rows() => join.inputs.iter().flat_map(Self::output).collect(),
            Self::Join(join) => join.inputs[Side::Left].output(),
        }
    }

    pub fn inputs(&self) -> &[Self] {
        match self {
            Self::Scan(..) => &[],
            Self::Filter(_, input) | Self::Project(_, input) => std::slice::from_ref(input),
            Self::Join(join) => &join.inputs,
        }
    }

    /// The relations that it reads, from left to right.
    pub fn relations(&self) -> Vec<usize> {
        if let Self::Scan(relation, _) = self {
            vec![*relation]
        } else {
            self.inputs().iter().flat_map(Self::relations).collect()
        }
    }

    pub fn map_inputs(self, mut map: impl FnMut(Self) -> Self) -> Self {
        match self {
            Self::Scan(..) => self,
            Self::Filter(conditions, input) => Self::Filter(conditions, Box::new(map(*input))),
            Self::Project(items, input) => Self::Project(items, Box::new(map(*input))),
            Self::Join(join) => Join { inputs: join.inputs.map(map), ..*join }.into(),
        }
    }

    pub fn filtered(self, conditions: Vec<Expr>) -> Self {
        match self {
            _ if conditions.is_empty() => self,
            Self::Filter(mut earlier, input) => {
                for condition in conditions {
                    if !earlier.contains(&condition) {
                        earlier.push(condition);
                    }
                }
                Self::Filter(earlier, input)
            }
            _ => Self::Filter(conditions, Box::new(self)),
        }
    }

    /// It also gives out those of these attributes that a projection in it dropped. So Spark lets a later step read
    /// the key that a join by name hid.
    pub(super) fn exposing(self, wanted: &[usize]) -> Self {
        let output = self.output();
        let missing: Vec<usize> = wanted.iter().copied().filter(|attribute| !output.contains(attribute)).collect();
        if missing.is_empty() {
            return self;
        }
        match self.map_inputs(|input| input.exposing(&missing)) {
            Self::Project(mut items, input) => {
                let found = input.output().into_iter().filter(|attribute| missing.contains(attribute));
                items.extend(found.map(|attribute| (attribute, None)));
                Self::Project(items, input)
            }
            other => other,
        }
    }

    pub fn projected(self, attributes: Vec<usize>) -> Self {
        if self.output() == attributes {
            self
        } else {
            Self::Project(attributes.into_iter().map(|attribute| (attribute, None)).collect(), Box::new(self))
        }
    }
}

impl LogicalPlan {
    pub fn attribute(&self, attribute: usize) -> Expr {
        Expr::new(Op::Slot(attribute), Vec::new(), self.attributes[attribute].data_type, Place::START)
            .with_nullable(true)
    }

    /// One for each column of a relation's table.
    pub(super) fn attributes_of(&self, relation: usize) -> Vec<usize> {
        let is_own = |&at: &usize| self.attributes[at].source.is_some_and(|(own, _)| own == relation);
        (0..self.attributes.len()).filter(is_own).collect()
    }
}
