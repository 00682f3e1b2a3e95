//! What counts alone can show to be wrong. Telling copies from conflicts, and near misses, needs the rows.

use joinlens_core::{JoinType, Relationship, Side, counted, sort_by_key, visible};
use joinlens_diagnose::{Kind, rules};

use crate::{Key, Profile, grouped};

#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    pub title: &'static str,
    pub message: String,
    /// The rows that it concerns, by which findings are ranked.
    pub rows: u128,
}

impl Key {
    pub fn label(&self) -> String {
        let text = |value: &Option<String>| match value {
            None => "NULL".to_owned(),
            // A profile does not say which keys are text; this one hides nothing either way.
            Some(text) if text.parse::<i64>().is_ok_and(|number| number.to_string() == *text) => text.clone(),
            Some(text) => format!("“{}”", visible(text)),
        };
        self.key
            .as_ref()
            .map_or("(left out)".to_owned(), |values| values.iter().map(text).collect::<Vec<_>>().join(", "))
    }
}

impl Profile {
    pub fn findings(&self) -> Vec<Finding> {
        let pairs = self.rows(JoinType::Inner);
        if rules::is_product(Side::BOTH.map(|side| self.side(side).rows), pairs) {
            let message = "The key has one value, so every row matches every row.".to_owned();
            return vec![Finding { title: Kind::CrossProduct.title(), message, rows: pairs }];
        }
        let found = [self.many_to_many(), self.hot_key(), self.null_keys(), self.no_match()];
        let mut found: Vec<Finding> = found.into_iter().flatten().collect();
        sort_by_key(&mut found, |finding| std::cmp::Reverse(finding.rows));
        found
    }

    fn many_to_many(&self) -> Option<Finding> {
        if self.relationship() != Relationship::ManyToMany {
            return None;
        }
        let [left, right] = &self.tables;
        let added = self.rows(JoinType::Inner) - self.rows(JoinType::Semi);
        let message = format!(
            "Keys repeat in both tables. {} of {left} match several of {right}, which adds {} rows. \
             The key may lack a column, or {right} may hold copies or versions.",
            counted(self.side(Side::Left).matched_many, "row"),
            grouped(added)
        );
        Some(Finding { title: Kind::ManyToMany.title(), message, rows: added })
    }

    fn hot_key(&self) -> Option<Finding> {
        let pairs = self.rows(JoinType::Inner);
        let &(key, rows) = self.keys(JoinType::Inner).first()?;
        rules::is_hot(rows, pairs, self.matching_keys()).then(|| {
            let message = rules::hot_key_message(&key.label(), key.rows.map(|count| count.0), pairs);
            Finding { title: Kind::HotKey.title(), message, rows }
        })
    }

    fn null_keys(&self) -> Option<Finding> {
        let counts = Side::BOTH.map(|side| self.side(side).null_keys);
        let tables = self.tables.each_ref().map(String::as_str);
        // A table's rows fit a `u64`.
        let message = rules::null_keys_message(tables, counts.map(|count| count as u64), self.null_safe)? + ".";
        Some(Finding { title: Kind::NullKeys.title(), message, rows: counts.iter().sum() })
    }

    fn no_match(&self) -> Option<Finding> {
        let [left, right] = Side::BOTH.map(|side| self.side(side).rows);
        let message = "Check that these are the right columns, and that both spell their keys alike.".to_owned();
        let has_none = left > 0 && right > 0 && self.rows(JoinType::Inner) == 0;
        has_none.then_some(Finding { title: "No key matches", message, rows: left })
    }
}
