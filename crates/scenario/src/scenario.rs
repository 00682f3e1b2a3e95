use std::rc::Rc;

use joinlens_core::{Condition, JoinType, Relationship, Side, same_name};
pub use joinlens_query::Language;
use serde::{Deserialize, Serialize};

use crate::{Prepare, Sheet};

/// Tables, and the steps that start from one of them.
///
/// Every scenario that this crate hands out names only tables that it has, and has one step.
#[derive(Debug, Clone, PartialEq)]
pub struct Scenario {
    pub(crate) tables: Vec<Rc<Sheet>>,
    pub(crate) from: String,
    pub(crate) steps: Vec<Step>,
    pub(crate) code: Programs,
}

/// The programs that the user has edited. In the other languages, the controls write the code.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Programs {
    #[serde(skip_serializing_if = "Option::is_none")]
    pyspark: Option<Rc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scala: Option<Rc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sql: Option<Rc<str>>,
}

impl Programs {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn get(&self, language: Language) -> Option<&Rc<str>> {
        [&self.pyspark, &self.scala, &self.sql][language as usize].as_ref()
    }

    pub fn set(&mut self, language: Language, text: Option<Rc<str>>) {
        *[&mut self.pyspark, &mut self.scala, &mut self.sql][language as usize] = text;
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Step {
    Join(JoinStep),
}

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct JoinStep {
    /// The right table's name.
    pub table: String,
    pub how: JoinType,
    /// Left and right column names. A cross join keeps them, but does not use them.
    pub on: Vec<[String; 2]>,
    #[serde(default)]
    pub null_safe: bool,
    #[serde(default)]
    pub distinct_left: bool,
    #[serde(default)]
    pub distinct_right: bool,
    /// Each side's steps, which come before its distinct.
    #[serde(default, skip_serializing_if = "is_default")]
    pub prepare: [Vec<Prepare>; 2],
    #[serde(default, skip_serializing_if = "is_default")]
    pub expect: Expect,
}

/// What the user says that the join must be.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Expect {
    pub relationship: Option<Relationship>,
    /// Every left row is in the result.
    pub no_rows_lost: bool,
}

impl Expect {
    /// Whether no matching key may repeat on this side. "Many" allows one.
    pub fn wants_unique(self, side: Side) -> bool {
        use Relationship::{ManyToOne, OneToMany, OneToOne};
        matches!(
            (self.relationship, side),
            (Some(OneToOne), _) | (Some(OneToMany), Side::Left) | (Some(ManyToOne), Side::Right)
        )
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl JoinStep {
    /// The condition of every join type but cross: by name where Spark's API allows it.
    pub fn key_condition(&self) -> Condition {
        if self.on.is_empty() {
            Condition::Always
        } else if !self.null_safe && self.on.iter().all(|[left, right]| same_name(left, right)) {
            Condition::using(self.on.iter().map(|[left, _]| left))
        } else {
            Condition::on(self.on.iter().map(|[left, right]| (left, right)), self.null_safe)
        }
    }

    /// Whether the keys decide what matches.
    pub fn uses_keys(&self) -> bool {
        self.how != JoinType::Cross && !self.on.is_empty()
    }

    pub fn distinct(&self) -> [bool; 2] {
        [self.distinct_left, self.distinct_right]
    }
}

impl Scenario {
    /// The join of two tables, whose names differ.
    pub fn of([left, right]: [Rc<Sheet>; 2], join: JoinStep) -> Self {
        let steps = vec![Step::Join(JoinStep { table: right.name.clone(), ..join })];
        Self { from: left.name.clone(), steps, tables: vec![left, right], code: Programs::default() }
    }

    pub fn tables(&self) -> &[Rc<Sheet>] {
        &self.tables
    }

    pub fn join(&self) -> &JoinStep {
        let Step::Join(join) = &self.steps[0];
        join
    }

    pub fn sheet(&self, side: Side) -> &Rc<Sheet> {
        &self.tables[self.position(side)]
    }

    /// The user's own program in this language, if they have written one.
    pub fn code(&self, language: Language) -> Option<&Rc<str>> {
        self.code.get(language)
    }

    pub fn is_self_join(&self) -> bool {
        self.from == self.join().table
    }

    pub(crate) fn join_mut(&mut self) -> &mut JoinStep {
        let Step::Join(join) = &mut self.steps[0];
        join
    }

    pub(crate) fn position(&self, side: Side) -> usize {
        let name = [&self.from, &self.join().table][side];
        self.tables.iter().position(|sheet| sheet.name == *name).expect("a scenario has the tables that it names")
    }

    pub(crate) fn name_mut(&mut self, side: Side) -> &mut String {
        match side {
            Side::Left => &mut self.from,
            Side::Right => &mut self.join_mut().table,
        }
    }
}
