//! Sizes from statistics alone. Keys are taken to be evenly spread, and independent of each other.

use joinlens_core::{Code, Error, JoinType, Result};
use joinlens_scenario::{Chain, Graph, KeyStatistics, Member, Size, TableSet};

/// The rows that one row becomes, given its mean number of matches and the share of rows that have any.
pub(super) fn growth(how: JoinType, matches: f64, share: f64) -> f64 {
    match how {
        JoinType::Left => matches + 1.0 - share,
        JoinType::Semi => share,
        JoinType::Anti => 1.0 - share,
        _ => matches,
    }
}

pub struct Estimator<'a> {
    graph: &'a Graph,
    hows: &'a [JoinType],
    /// After each table's filter.
    rows: Vec<f64>,
    /// The earlier table and the later one, the chance that a pair of their rows matches, and the share of the
    /// earlier one's rows that have a match.
    ties: Vec<([usize; 2], f64, f64)>,
    /// What is impossible in the statistics, and what was taken in its place.
    pub warnings: Vec<String>,
}

impl<'a> Estimator<'a> {
    pub fn new(chain: &Chain, graph: &'a Graph, hows: &'a [JoinType]) -> Result<Self> {
        let impossible = |member: &Member, what: &str| {
            Error::new(Code::InvalidArgument, format!("The statistics of {} are impossible: {what}.", member.name()))
        };
        let size = |member: &Member| {
            let is_sound = |size: &Size| {
                (1.0..=1e18).contains(&size.rows)
                    && (1.0..=1e19).contains(&size.bytes)
                    && (0.0..=1.0).contains(&size.kept)
            };
            member.size.filter(is_sound).ok_or_else(|| {
                impossible(member, "it needs from 1 to 10¹⁸ rows, from 1 byte to 10 EB, and a share from 0 to 100%")
            })
        };
        let sizes = chain.members.iter().map(size).collect::<Result<Vec<_>>>()?;
        let kept = |at: usize| if chain.members[at].has_filter() { sizes[at].kept } else { 1.0 };
        let (mut ties, mut warnings) = (Vec::new(), Vec::new());
        for (own, member, tie) in chain
            .members
            .iter()
            .enumerate()
            .flat_map(|(own, member)| member.on.iter().map(move |tie| (own, member, tie)))
        {
            let is_sound = |keys: &KeyStatistics| {
                keys.distinct.iter().all(|distinct| *distinct >= 1.0) && (0.0..=1.0).contains(&keys.share)
            };
            let keys = tie.keys.filter(is_sound).ok_or_else(|| {
                impossible(member, "a key needs at least 1 distinct value, and a share from 0 to 100%")
            })?;
            let tables = [chain.position(&tie.table).unwrap_or(0), own];
            let distinct = [0, 1].map(|side| {
                if keys.distinct[side] > sizes[tables[side]].rows {
                    let name = chain.members[tables[side]].name();
                    warnings.push(format!(
                        "{name} cannot have more distinct values of {} than rows, so one for each row is assumed.",
                        tie.columns[side]
                    ));
                }
                keys.distinct[side].min(sizes[tables[side]].rows)
            });
            if keys.share * distinct[0] > distinct[1] * 1.001 {
                warnings.push(format!(
                    "{} has too few distinct keys to match that share of {}, so all of them are assumed to match.",
                    member.name(),
                    tie.table
                ));
            }
            let share = keys.share.min(distinct[1] / distinct[0]);
            let survives = 1.0 - (1.0 - kept(own)).powf(sizes[own].rows / distinct[1]);
            ties.push((tables, share / distinct[1], share * survives));
        }
        Ok(Self { graph, hows, rows: (0..sizes.len()).map(|at| sizes[at].rows * kept(at)).collect(), ties, warnings })
    }

    pub fn rows(&self, set: TableSet) -> f64 {
        if set.is_power_of_two() {
            return self.rows[set.ilog2() as usize];
        }
        let factor = |table: usize| {
            let own = self.ties.iter().filter(|(tables, ..)| tables[1] == table && set >> tables[0] & 1 == 1);
            let (chance, share) = own.fold((1.0, 1.0), |(chance, share), tie| (chance * tie.1, share * tie.2));
            growth(self.hows[table], self.rows[table] * chance, share)
        };
        (0..self.graph.len()).filter(|table| set >> table & 1 == 1).map(factor).product()
    }
}
