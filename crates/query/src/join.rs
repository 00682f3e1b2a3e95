use joinlens_core::{Condition, DataType, JoinType, Relationship, Side, TimeCondition, TimeRule, same_name};
use serde::{Deserialize, Serialize};

use crate::{Change, ColumnRef, Input, Step, is_default};

/// Joins one more input to the rows so far.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Join {
    pub right: Input,
    pub how: JoinType,
    /// A cross join keeps its keys, but does not use them.
    pub on: Vec<Key>,
    /// What must hold beside the keys. The right side's columns name no input. A cross join does not use it either.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time: Option<TimeCondition<ColumnRef>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub null_safe: bool,
    /// Whether a key with one name on both sides is still in the result twice, as after SQL's `ON`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub keeps_both_keys: bool,
    /// Whether the user needs none of the right side's columns. Only advice reads it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub only_tests: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub expect: Expect,
    /// What the joined rows go through.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub then: Vec<Step>,
}

/// A column of the rows so far that equals one of the right side's.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Key {
    pub left: ColumnRef,
    pub right: String,
    /// What each side's value goes through before they are compared. The result keeps both as they were.
    #[serde(default, skip_serializing_if = "is_default")]
    pub changes: [Vec<Change>; 2],
    /// For tables that have statistics in place of rows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub statistics: Option<KeyStatistics>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KeyStatistics {
    /// The distinct values of the left column and of the right one.
    pub distinct: [f64; 2],
    /// The share of the left table's rows that match.
    pub share: f64,
}

/// What the user says that a join must be.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Expect {
    pub relationship: Option<Relationship>,
    /// Every left row is in the result.
    pub no_rows_lost: bool,
    /// The same of the right side, as after the sides were exchanged.
    #[serde(skip_serializing_if = "is_default")]
    pub no_right_rows_lost: bool,
}

impl Join {
    pub fn new(table: &str, how: JoinType, on: Vec<Key>) -> Self {
        Self {
            right: Input::of(table),
            how,
            on,
            time: None,
            null_safe: false,
            keeps_both_keys: false,
            only_tests: false,
            expect: Expect::default(),
            then: Vec::new(),
        }
    }

    /// Whether the keys decide what matches.
    pub fn uses_keys(&self) -> bool {
        self.how != JoinType::Cross && !self.on.is_empty()
    }

    /// The condition in time, if it decides what matches.
    pub fn time_used(&self) -> Option<&TimeCondition<ColumnRef>> {
        self.time.as_ref().filter(|_| self.how != JoinType::Cross)
    }

    /// Whether it takes the nearest row in time.
    pub fn is_as_of(&self) -> bool {
        self.time_used().is_some_and(|time| matches!(time.rule, TimeRule::AsOf { .. }))
    }

    /// Whether keys or a time decide what matches.
    pub fn has_condition(&self) -> bool {
        self.uses_keys() || self.time_used().is_some()
    }

    /// Whether rows match just where their keys are equal as they are written.
    pub fn compares_plainly(&self) -> bool {
        !self.cleans_keys() && self.time_used().is_none()
    }

    /// The condition in time over two plain tables, whatever the join's type.
    pub fn time_condition(&self) -> Option<TimeCondition> {
        Some(self.time.as_ref()?.map(|_, column| column.name.clone()))
    }

    /// The columns of the rows so far that its condition reads.
    pub fn left_columns(&self) -> impl Iterator<Item = &ColumnRef> {
        let in_time = self.time.iter().flat_map(TimeCondition::columns).filter(|(side, _)| *side == Side::Left);
        self.on.iter().map(|key| &key.left).chain(in_time.map(|(_, column)| column))
    }

    pub fn left_columns_mut(&mut self) -> impl Iterator<Item = &mut ColumnRef> {
        let in_time = self.time.iter_mut().flat_map(|time| time.columns_mut(Side::Left));
        self.on.iter_mut().map(|key| &mut key.left).chain(in_time)
    }

    /// The columns of one side that its condition in time reads.
    pub fn time_columns_mut(&mut self, side: Side) -> impl Iterator<Item = &mut ColumnRef> {
        self.time.iter_mut().flat_map(move |time| time.columns_mut(side))
    }

    /// Whether a row of this side with so many matches is lost. A semi or anti join shows no right row, so there those
    /// count that nothing matches.
    pub fn loses(&self, side: Side, matches: u32) -> bool {
        match side {
            Side::Left => self.how.copies(side, matches) == 0,
            Side::Right => matches == 0 && !self.how.keeps_unmatched(side),
        }
    }

    /// Whether it compares any key after a change.
    pub fn cleans_keys(&self) -> bool {
        self.on.iter().flat_map(|key| &key.changes).any(|changes| !changes.is_empty())
    }

    /// Whether its keys alone allow a join by name. [`Scope::joins_by_name`](crate::Scope::joins_by_name) decides.
    pub(crate) fn allows_names(&self) -> bool {
        let is_plain = |(at, key): (usize, &Key)| {
            let is_repeated = self.on[..at].iter().any(|earlier| same_name(&earlier.right, &key.right));
            same_name(&key.left.name, &key.right) && !is_repeated
        };
        // Spark's join by name is not null-safe, and takes no other condition.
        !self.null_safe
            && self.time.is_none()
            && !self.keeps_both_keys
            && !self.cleans_keys()
            && self.on.iter().enumerate().all(is_plain)
    }

    /// The condition of its keys over two plain tables, whatever its type. It leaves out the keys' changes.
    pub fn key_condition(&self) -> Condition {
        if self.on.is_empty() {
            Condition::Always
        } else if self.allows_names() {
            Condition::using(self.on.iter().map(|key| &key.left.name))
        } else {
            Condition::on(self.on.iter().map(|key| (&key.left.name, &key.right)), self.null_safe)
        }
    }
}

impl Key {
    pub fn new(left: ColumnRef, right: &str) -> Self {
        Self { left, right: right.to_owned(), changes: Default::default(), statistics: None }
    }

    /// The type in which a side whose column has this type comes to the comparison.
    pub fn cleaned_type(&self, side: Side, column: DataType) -> DataType {
        self.changes[side].iter().fold(column, |before, change| change.result_type(before))
    }

    /// Stands where no key is likely, until the user picks its columns. No join runs with it.
    pub fn unchosen() -> Self {
        Self::new(ColumnRef::bare(""), "")
    }

    pub fn name(&self, side: Side) -> &String {
        match side {
            Side::Left => &self.left.name,
            Side::Right => &self.right,
        }
    }

    pub fn names(&self) -> [String; 2] {
        Side::BOTH.map(|side| self.name(side).clone())
    }
}

impl KeyStatistics {
    /// For a key of which nothing is known: unique on the right, and matched by every left row.
    pub fn assumed([left_rows, right_rows]: [f64; 2]) -> Self {
        Self { distinct: [left_rows.min(right_rows), right_rows], share: 1.0 }
    }

    /// The same key, seen from its right table.
    pub fn reversed(self) -> Self {
        let [left, right] = self.distinct;
        Self { distinct: [right, left], share: (self.share * left / right).min(1.0) }
    }
}

impl Expect {
    /// The same, of the join with its sides exchanged.
    pub fn reversed(self) -> Self {
        let reversed = |relationship| match relationship {
            Relationship::OneToMany => Relationship::ManyToOne,
            Relationship::ManyToOne => Relationship::OneToMany,
            Relationship::OneToOne | Relationship::ManyToMany => relationship,
        };
        Self {
            relationship: self.relationship.map(reversed),
            no_rows_lost: self.no_right_rows_lost,
            no_right_rows_lost: self.no_rows_lost,
        }
    }

    /// Whether no row of this side may be lost.
    pub fn wants_all(self, side: Side) -> bool {
        match side {
            Side::Left => self.no_rows_lost,
            Side::Right => self.no_right_rows_lost,
        }
    }

    /// Whether no matching key may repeat on this side. "Many" allows one.
    pub fn wants_unique(self, side: Side) -> bool {
        use Relationship::{ManyToOne, OneToMany, OneToOne};
        matches!(
            (self.relationship, side),
            (Some(OneToOne), _) | (Some(OneToMany), Side::Left) | (Some(ManyToOne), Side::Right)
        )
    }
}
