//! What a plan's joins do once they meet real rows.

use joinlens_core::{Code, Error, Result, Side};
use joinlens_plan::{Executor, Expr, JoinKind, Op, Plan};

use super::logical::renumbered;
use super::{JoinRun, LogicalPlan, Node, Operator, Settings};
use crate::Amount;

pub struct Execution<'a> {
    /// After adaptive execution, in the order in which they run.
    pub joins: Vec<JoinRun<'a>>,
    /// All that they shuffle.
    pub shuffled: Amount,
}

/// A plan for our own executor, and the attribute in each of its slots.
struct Executable {
    plan: Plan,
    attributes: Vec<usize>,
}

/// The expression over slots that hold these attributes.
fn placed(expr: &Expr, attributes: &[usize]) -> Result<Expr> {
    renumbered(expr, &|attribute| attributes.iter().position(|&own| own == attribute))
        .ok_or_else(|| Error::new(Code::Unsupported, "The plan reads a column that its input lacks."))
}

fn all_placed(exprs: &[Expr], attributes: &[usize]) -> Result<Vec<Expr>> {
    exprs.iter().map(|expr| placed(expr, attributes)).collect()
}

impl LogicalPlan {
    /// `size_of` gives the true size of a join's side. It is asked only of those that are to be shuffled.
    pub fn execute(&self, settings: &Settings, size_of: impl Fn(&Node) -> Result<Amount>) -> Result<Execution<'_>> {
        let mut joins = Operator::of(self, settings).joins();
        let mut shuffled = Amount::NONE;
        for run in &mut joins {
            let mut sides = [Amount::NONE; 2];
            for side in Side::BOTH.into_iter().filter(|&side| run.shuffles[side]) {
                sides[side] = size_of(&run.join.inputs[side])?;
            }
            run.adapt(settings, sides.map(|side| side.bytes));
            for side in Side::BOTH.into_iter().filter(|&side| run.shuffles[side]) {
                shuffled = shuffled.plus(sides[side]);
            }
        }
        Ok(Execution { joins, shuffled })
    }

    /// The rows that one of its nodes gives.
    pub fn count(&self, node: &Node, executor: &Executor) -> Result<u64> {
        Ok(executor.count(&self.executable(node)?.plan)?.unsigned_abs())
    }

    fn executable(&self, node: &Node) -> Result<Executable> {
        match node {
            Node::Scan(relation, _) => {
                let plan = Plan::scan(self.relations[*relation].table.clone())?;
                Ok(Executable { plan, attributes: self.attributes_of(*relation) })
            }
            Node::Filter(conditions, input) => {
                let Executable { plan, attributes } = self.executable(input)?;
                Ok(Executable { plan: plan.filter(all_placed(conditions, &attributes)?)?, attributes })
            }
            Node::Project(items, input) => {
                let Executable { plan, mut attributes } = self.executable(input)?;
                let mut computed = Vec::new();
                for (attribute, expr) in items {
                    let Some(expr) = expr else { continue };
                    // Coalesce, so that a renamed column gets a slot too.
                    computed.push(Expr::new(
                        Op::Coalesce,
                        vec![placed(expr, &attributes)?],
                        expr.data_type,
                        expr.place,
                    ));
                    attributes.push(*attribute);
                }
                Ok(Executable { plan: plan.extend(computed)?.0, attributes })
            }
            Node::Join(join) => {
                let left = self.executable(&join.inputs[Side::Left])?;
                let right = self.executable(&join.inputs[Side::Right])?;
                let both = [&left.attributes[..], &right.attributes].concat();
                let plan = left.plan.join(&right.plan, JoinKind::Rows(join.how), all_placed(&join.on, &both)?)?;
                Ok(Executable { plan, attributes: if join.how.pairs_rows() { both } else { left.attributes } })
            }
        }
    }
}
