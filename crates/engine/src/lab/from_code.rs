//! The chain that some code joins.

use joinlens_core::{Code, Error, JoinType, Result};
use joinlens_lang::{Language, planned};
use joinlens_plan::{Expr, Op};
use joinlens_planner::spark::{Hint, Node, Query, REWRITES};
use joinlens_scenario::{Chain, KeyStatistics, Member, Switches, Tie};

use super::World;
use crate::page::Page;

fn refusal(what: &str) -> Error {
    Error::new(
        Code::Unsupported,
        format!("A chain joins one table at a time on equal columns, and this code has {what}."),
    )
}

/// The last DataFrame of the code, over the tables of `known`.
pub fn chain_from_code(page: &mut Page, known: &Chain, code: &str, language: Language) -> Result<Chain> {
    let world = World::of(page, known)?;
    let (mut query, settings) = planned(code, language, &world.tables, &world.statistics)?;
    REWRITES
        .iter()
        .filter(|rewrite| rewrite.name == "Filter pushdown")
        .for_each(|rewrite| query.rewrite(rewrite, &settings));
    let mut reader = Reader { query: &query, known, members: Vec::new() };
    reader.read(&query.root)?;
    let analysed = query.relations.iter().map(|relation| relation.analysed).min().unwrap_or_default();
    let mut chain = known.clone();
    (chain.members, chain.switches) = (reader.members, Switches { analysed, ..settings.switches });
    chain.graph().map(|_| chain)
}

struct Reader<'a> {
    query: &'a Query,
    known: &'a Chain,
    /// By relation, which is the written order.
    members: Vec<Member>,
}

impl Reader<'_> {
    fn read(&mut self, node: &Node) -> Result<()> {
        node.inputs().iter().try_for_each(|input| self.read(input))?;
        match node {
            Node::Scan(relation, _) => {
                let known = &self.known.members[self
                    .known
                    .position(&self.query.relations[*relation].name)
                    .ok_or_else(|| refusal("rows of its own"))?];
                self.members.push(Member {
                    size: known.size,
                    only_tests: known.only_tests,
                    ..Member::new(known.sheet.clone())
                });
            }
            Node::Project(..) => {}
            Node::Filter(conditions, input) => {
                for condition in conditions {
                    let is_only = |relation: &usize| {
                        !condition
                            .reads(|slot| self.query.attributes[slot].source.is_none_or(|source| source.0 != *relation))
                    };
                    let member = &mut self.members[input
                        .relations()
                        .into_iter()
                        .find(is_only)
                        .ok_or_else(|| refusal("a filter on several tables"))?];
                    let is_first = input.relations().len() == 1;
                    if member.has_filter() && member.filter_first != is_first {
                        return Err(refusal("filters both before and after a left join"));
                    }
                    member.filter_first = is_first;
                    member.filter += &format!(
                        "{}{}",
                        if member.has_filter() { " AND " } else { "" },
                        self.query.text(condition, false)
                    );
                }
            }
            Node::Join(join) => {
                let ([own], (keys, others)) =
                    (join.inputs[1].relations().try_into().map_err(|_| refusal("a join of two joins"))?, join.keys());
                if !others.is_empty() || keys.iter().any(|(_, null_safe)| *null_safe) {
                    return Err(refusal("another condition"));
                }
                self.members[own].on = keys.iter().map(|(pair, _)| self.tie(pair)).collect::<Result<_>>()?;
                self.members[own].how = if join.is_inner() { JoinType::Inner } else { join.how };
                for (input, hint) in join.inputs.iter().zip(join.hints).filter(|(_, hint)| hint.is_some()) {
                    match (&input.relations()[..], hint) {
                        (&[table], Some(Hint::Broadcast)) => self.members[table].broadcast = true,
                        _ => return Err(refusal("a hint other than the broadcast of a table")),
                    }
                }
            }
        }
        Ok(())
    }

    fn tie(&self, pair: &[Expr; 2]) -> Result<Tie> {
        let source = |key: &Expr| {
            let bare = if key.op == (Op::Cast { lenient: false }) { &key.args[0] } else { key };
            let (relation, column) = bare
                .slot()
                .and_then(|slot| self.query.attributes[slot].source)
                .ok_or_else(|| refusal("a computed or renamed key"))?;
            Ok((&self.members[relation], self.members[relation].sheet.columns[column].name.clone()))
        };
        let ((earlier, left), (own, right)) = (source(&pair[0])?, source(&pair[1])?);
        let columns = [left, right];
        let guess =
            || Some(KeyStatistics { distinct: [earlier.size?.rows.min(own.size?.rows), own.size?.rows], share: 1.0 });
        Ok(Tie {
            table: earlier.name().to_owned(),
            keys: self.known.key_statistics([earlier.name(), own.name()], &columns).or_else(guess),
            columns,
        })
    }
}
