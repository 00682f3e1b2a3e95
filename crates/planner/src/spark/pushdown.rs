//! The rewrites that move conditions, and joins that act like them, towards the tables.

use joinlens_core::{JoinType, Side, Value};
use joinlens_plan::{Datum, Expr, evaluate_constant};

use super::constraints::not_null_tests;
use super::logical::{Join, Node, reads_only, substituted};

/// Whether a condition on these attributes alone fails where they are all NULL.
pub fn rejects_nulls(condition: &Expr, attributes: &[usize]) -> bool {
    fn nulled(expr: &Expr) -> Expr {
        match expr.slot() {
            Some(_) => Expr::literal(Datum::NULL, expr.data_type, expr.place),
            None => Expr { op: expr.op.clone(), args: expr.args.iter().map(nulled).collect(), ..*expr },
        }
    }
    let is_about = condition.reads(|_| true) && reads_only(condition, attributes);
    is_about && evaluate_constant(&nulled(condition)).is_ok_and(|truth| truth.value() != Value::Boolean(true))
}

fn below_project(conditions: &[Expr], items: &[(usize, Option<Expr>)]) -> Vec<Expr> {
    conditions
        .iter()
        .map(|condition| substituted(condition, &|slot| items.iter().find(|item| item.0 == slot)?.1.clone()))
        .collect()
}

pub fn narrow_outer_joins(node: Node) -> Node {
    fn narrow(node: Node, above: &[Expr]) -> Node {
        let with_tests = |conditions: &[Expr]| {
            [above, conditions, &conditions.iter().flat_map(not_null_tests).collect::<Vec<_>>()].concat()
        };
        match node {
            Node::Scan(..) => node,
            Node::Filter(conditions, input) => {
                Node::Filter(conditions.clone(), Box::new(narrow(*input, &with_tests(&conditions))))
            }
            Node::Project(items, input) => {
                Node::Project(items.clone(), Box::new(narrow(*input, &below_project(above, &items))))
            }
            Node::Join(join) => {
                let is_padded = |side: Side| {
                    join.how.keeps_unmatched(side.other())
                        && !above.iter().any(|condition| rejects_nulls(condition, &join.inputs[side].output()))
                };
                let how = match Side::BOTH.map(is_padded) {
                    _ if !matches!(join.how, JoinType::Left | JoinType::Right | JoinType::Full) => join.how,
                    [true, true] => JoinType::Full,
                    [false, true] => JoinType::Left,
                    [true, false] => JoinType::Right,
                    [false, false] => JoinType::Inner,
                };
                let reaching = |side: Side| match (how.keeps_unmatched(side.other()), how.keeps_unmatched(side)) {
                    (true, true) => Vec::new(),
                    (true, false) => with_tests(&join.on).split_off(above.len()),
                    (false, true) => above.to_vec(),
                    (false, false) => with_tests(&join.on),
                };
                Join { how, inputs: Side::BOTH.map(|side| narrow(join.inputs[side].clone(), &reaching(side))), ..*join }
                    .into()
            }
        }
    }
    narrow(node, &[])
}

pub fn push_filters(node: Node) -> Node {
    fn push(node: Node, mut above: Vec<Expr>) -> Node {
        match node {
            Node::Scan(..) => node.filtered(above),
            Node::Filter(conditions, input) => {
                above.retain(|condition| !conditions.contains(condition));
                push(*input, [conditions, above].concat())
            }
            Node::Project(items, input) => {
                Node::Project(items.clone(), Box::new(push(*input, below_project(&above, &items))))
            }
            Node::Join(mut join) => {
                let outputs = join.inputs.each_ref().map(Node::output);
                let pushed = Side::BOTH.map(|side| {
                    let from_above = above.extract_if(.., |condition| {
                        !join.how.keeps_unmatched(side.other()) && reads_only(condition, &outputs[side])
                    });
                    from_above
                        .chain(join.on.extract_if(.., |condition| {
                            !join.how.keeps_unmatched(side) && reads_only(condition, &outputs[side])
                        }))
                        .collect::<Vec<_>>()
                });
                if join.is_inner() {
                    above.retain(|condition| !join.on.contains(condition));
                    join.on.splice(..0, above.drain(..));
                }
                let mut pushed = pushed.into_iter();
                Node::Join(join).map_inputs(|input| push(input, pushed.next().unwrap_or_default())).filtered(above)
            }
        }
    }
    push(node, Vec::new())
}

pub fn push_tests(node: Node) -> Node {
    fn sink(test: Join) -> Node {
        let onto = |input: Node, on: Vec<Expr>| sink(Join { inputs: [input, test.inputs[1].clone()], on, ..test });
        match test.inputs[0].clone() {
            Node::Project(items, input) => {
                Node::Project(items.clone(), Box::new(onto(*input, below_project(&test.on, &items))))
            }
            Node::Join(mut join) if join.how.pairs_rows() => {
                let names_only = |side: Side| {
                    test.on.iter().all(|condition| {
                        reads_only(condition, &[join.inputs[side].output(), test.inputs[1].output()].concat())
                    })
                };
                let Some(side) =
                    Side::BOTH.into_iter().find(|&side| !join.how.keeps_unmatched(side.other()) && names_only(side))
                else {
                    return test.into();
                };
                join.inputs[side] = onto(join.inputs[side].clone(), test.on.clone());
                Node::Join(join)
            }
            _ => test.into(),
        }
    }
    match node.map_inputs(push_tests) {
        Node::Join(join) if !join.how.pairs_rows() => sink(*join),
        other => other,
    }
}
