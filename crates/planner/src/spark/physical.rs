//! Each join's strategy, and the exchanges and sorts that it needs.

use joinlens_core::{JoinType, Side};
use joinlens_plan::Expr;

use super::logical::{Hint, Join, LogicalPlan, Node};
use super::{Settings, statistics};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Strategy {
    /// Each with the side that is built into a table.
    BroadcastHash(Side),
    ShuffledHash(Side),
    NestedLoop(Side),
    SortMerge,
    Cartesian,
}

pub(super) enum Kind {
    /// A scan, a filter or a projection, as its node says.
    Plain,
    Join(Strategy),
    Exchange(Vec<Expr>),
    Broadcast(Vec<Expr>),
    Sort(Vec<Expr>),
}

pub struct Operator<'a> {
    pub(super) kind: Kind,
    /// The rows that it gives.
    pub(super) node: &'a Node,
    pub(super) inputs: Vec<Operator<'a>>,
    /// Each list of keys by which its rows are partitioned, and by which they are sorted.
    partitioned: Vec<Vec<Expr>>,
    sorted: Vec<Vec<Expr>>,
}

/// One join of a plan.
pub struct JoinRun<'a> {
    pub join: &'a Join,
    pub planned: Strategy,
    /// Which sides are written to a shuffle for it.
    pub shuffles: [bool; 2],
    /// The side that adaptive execution broadcasts after all.
    pub switched: Option<Side>,
    /// Whether either side waits for an earlier shuffle.
    is_late: [bool; 2],
}

fn can_build(how: JoinType, side: Side) -> bool {
    if how.pairs_rows() { !how.keeps_unmatched(side) } else { side == Side::Right }
}

fn strategy(logical: &LogicalPlan, join: &Join, settings: &Settings) -> Strategy {
    let bytes = join.inputs.each_ref().map(|input| statistics::estimate(logical, input, settings).bytes);
    let smaller = if bytes[1] <= bytes[0] { Side::Right } else { Side::Left };
    let choose = |test: &dyn Fn(Side) -> bool| [smaller, smaller.other()].into_iter().find(|&side| test(side));
    let has = |side: Side, hint| join.hints[side] == Some(hint);
    let is_small = |side: Side| bytes[side] <= settings.switches.threshold;
    if join.keys().0.is_empty() {
        let preferred = if join.is_inner() || join.how == JoinType::Full {
            smaller
        } else {
            choose(&|side| can_build(join.how, side)).unwrap_or(smaller)
        };
        return match choose(&|side| has(side, Hint::Broadcast))
            .or_else(|| choose(&is_small).map(|side| if is_small(preferred) { preferred } else { side }))
        {
            None if join.is_inner() => Strategy::Cartesian,
            side => Strategy::NestedLoop(side.unwrap_or(preferred)),
        };
    }
    let broadcast = |test: &dyn Fn(Side) -> bool| {
        choose(&|side| can_build(join.how, side) && test(side)).map(Strategy::BroadcastHash)
    };
    broadcast(&|side| has(side, Hint::Broadcast))
        .or(join.hints.contains(&Some(Hint::Merge)).then_some(Strategy::SortMerge))
        .or_else(|| {
            choose(&|side| has(side, Hint::ShuffleHash) && (join.how.pairs_rows() || side == Side::Right))
                .map(Strategy::ShuffledHash)
        })
        .or_else(|| broadcast(&is_small))
        .unwrap_or(Strategy::SortMerge)
}

impl<'a> Operator<'a> {
    pub fn of(logical: &'a LogicalPlan, settings: &Settings) -> Self {
        Self::plan(logical, &logical.root, settings)
    }

    fn over(self, kind: Kind) -> Self {
        let (partitioned, sorted) = match &kind {
            Kind::Exchange(keys) => (vec![keys.clone()], Vec::new()),
            Kind::Sort(keys) => (self.partitioned.clone(), vec![keys.clone()]),
            _ => Default::default(),
        };
        Self { kind, node: self.node, inputs: vec![self], partitioned, sorted }
    }

    fn plan(logical: &'a LogicalPlan, node: &'a Node, settings: &Settings) -> Self {
        let inputs: Vec<Self> = node.inputs().iter().map(|input| Self::plan(logical, input, settings)).collect();
        let Node::Join(join) = node else {
            let (partitioned, sorted) =
                inputs.first().map(|input| (input.partitioned.clone(), input.sorted.clone())).unwrap_or_default();
            return Self { kind: Kind::Plain, node, inputs, partitioned, sorted };
        };
        let strategy = strategy(logical, join, settings);
        let mut pairs = join.compared_keys();
        // Spark takes the keys in the order in which a side is partitioned already.
        for (side, known) in inputs
            .iter()
            .enumerate()
            .rev()
            .flat_map(|(side, input)| input.partitioned.iter().map(move |keys| (side, keys)))
        {
            if known.len() == pairs.len() && pairs.iter().all(|pair| known.contains(&pair[side])) {
                joinlens_core::sort_by_key(&mut pairs, |pair| known.iter().position(|key| *key == pair[side]));
            }
        }
        let keys = Side::BOTH.map(|side| pairs.iter().map(|pair| pair[side].clone()).collect::<Vec<_>>());
        let prepare = |(side, mut input): (Side, Self)| match strategy {
            Strategy::BroadcastHash(built) | Strategy::NestedLoop(built) if built == side => {
                input.over(Kind::Broadcast(keys[side].clone()))
            }
            Strategy::SortMerge | Strategy::ShuffledHash(_) => {
                if !input.partitioned.contains(&keys[side]) {
                    input = input.over(Kind::Exchange(keys[side].clone()));
                }
                let is_sorted =
                    strategy != Strategy::SortMerge || input.sorted.iter().any(|known| known.starts_with(&keys[side]));
                if is_sorted { input } else { input.over(Kind::Sort(keys[side].clone())) }
            }
            _ => input,
        };
        let inputs: Vec<Self> = Side::BOTH.into_iter().zip(inputs).map(prepare).collect();
        // A side that is padded with NULLs, or left out, no longer tells where a row is.
        let telling = Side::BOTH.into_iter().zip(&inputs).filter(|&(side, _)| {
            !join.how.keeps_unmatched(side.other()) && (side == Side::Left || join.how.pairs_rows())
        });
        let kept = |pick: fn(&Self) -> &Vec<Vec<Expr>>| {
            telling.clone().flat_map(|(_, input)| pick(input).clone()).collect::<Vec<_>>()
        };
        let mut partitioned = kept(|input| &input.partitioned);
        let mut sorted = kept(|input| &input.sorted);
        match strategy {
            Strategy::BroadcastHash(built) if join.is_inner() => {
                let twin = |key: &Expr| {
                    keys[built.other()].iter().position(|own| own == key).map_or(key, |at| &keys[built][at]).clone()
                };
                partitioned
                    .extend(partitioned.iter().map(|known| known.iter().map(twin).collect()).collect::<Vec<_>>());
            }
            Strategy::Cartesian => (partitioned, sorted) = Default::default(),
            _ => {}
        }
        partitioned.truncate(64);
        Self { kind: Kind::Join(strategy), node, inputs, partitioned, sorted }
    }

    fn is_shuffled(&self) -> bool {
        matches!(self.kind, Kind::Exchange(_)) || (matches!(self.kind, Kind::Sort(_)) && self.inputs[0].is_shuffled())
    }

    /// In the order in which they run: the deepest first.
    pub fn joins(&self) -> Vec<JoinRun<'a>> {
        let below: Vec<Vec<JoinRun<'a>>> = self.inputs.iter().map(Self::joins).collect();
        let own = match (&self.kind, self.node) {
            (&Kind::Join(planned), Node::Join(join)) => Some(JoinRun {
                join,
                planned,
                shuffles: [0, 1].map(|side| self.inputs[side].is_shuffled()),
                switched: None,
                is_late: [0, 1].map(|side| below[side].iter().any(|run| run.shuffles.contains(&true))),
            }),
            _ => None,
        };
        below.into_iter().flatten().chain(own).collect()
    }
}

impl JoinRun<'_> {
    /// Adaptive execution sees a side's true bytes once its shuffle is written, and that stays paid. The other
    /// side's is saved only if it was still waiting for an earlier one.
    pub(super) fn adapt(&mut self, settings: &Settings, true_bytes: [f64; 2]) {
        if !settings.switches.adaptive
            || self.planned != Strategy::SortMerge
            || self.join.hints.contains(&Some(Hint::Merge))
        {
            return;
        }
        let sides =
            [Side::Right, Side::Left].into_iter().filter(|&side| self.shuffles[side] && can_build(self.join.how, side));
        let small =
            sides.map(|side| (side, true_bytes[side])).filter(|(_, bytes)| *bytes <= settings.switches.threshold);
        self.switched = small
            .min_by(|a, b| (self.is_late[a.0].cmp(&self.is_late[b.0])).then(a.1.total_cmp(&b.1)))
            .map(|(side, _)| side);
        if let Some(side) = self.switched.filter(|&side| !self.is_late[side] && self.is_late[side.other()]) {
            self.shuffles[side.other()] = false;
        }
    }
}
