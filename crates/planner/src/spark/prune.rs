//! Drops the columns that nothing reads, and the projections that change nothing.

use joinlens_plan::Expr;

use super::logical::{Node, slots, substituted};

pub fn prune(node: Node) -> Node {
    let output = node.output();
    narrowed(node, &output).projected(output)
}

fn with<'a>(needed: &[usize], exprs: impl IntoIterator<Item = &'a Expr>) -> Vec<usize> {
    needed.iter().copied().chain(exprs.into_iter().flat_map(slots)).collect()
}

/// It gives out what is needed, and perhaps more.
fn narrowed(node: Node, needed: &[usize]) -> Node {
    match node {
        Node::Scan(relation, attributes) => {
            Node::Scan(relation, attributes.into_iter().filter(|attribute| needed.contains(attribute)).collect())
        }
        Node::Filter(conditions, input) => {
            Node::Filter(conditions.clone(), Box::new(narrowed(*input, &with(needed, &conditions))))
        }
        Node::Project(mut items, input) => {
            items.retain(|item| needed.contains(&item.0));
            let read = with(
                &items.iter().map(|item| item.0).collect::<Vec<_>>(),
                items.iter().filter_map(|item| item.1.as_ref()),
            );
            project(items, narrowed(*input, &read))
        }
        Node::Join(join) => {
            let needed = with(needed, &join.on);
            Node::Join(join).map_inputs(|input| {
                let input = narrowed(input, &needed);
                let kept = input.output().into_iter().filter(|attribute| needed.contains(attribute));
                project(kept.map(|attribute| (attribute, None)).collect(), input)
            })
        }
    }
}

/// One projection, merged with any that is right below it.
fn project(items: Vec<(usize, Option<Expr>)>, input: Node) -> Node {
    match input {
        Node::Project(lower, input) => {
            let computed = |attribute: usize| lower.iter().find(|item| item.0 == attribute)?.1.clone();
            let merged = |(attribute, expr): (usize, Option<Expr>)| {
                (attribute, expr.map(|expr| substituted(&expr, &computed)).or_else(|| computed(attribute)))
            };
            project(items.into_iter().map(merged).collect(), *input)
        }
        _ if items.iter().map(|item| item.0).eq(input.output()) => input,
        _ => Node::Project(items, Box::new(input)),
    }
}
