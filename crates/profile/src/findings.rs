//! What counts alone can show to be wrong. Telling copies from conflicts, and near misses, needs the rows.

use joinlens_core::{JoinType, Relationship, Side, sort_by_key};
use joinlens_scenario::visible;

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
        let ([left, right], sides, pairs) =
            (&self.tables, Side::BOTH.map(|side| self.side(side)), self.rows(JoinType::Inner));
        let mut found = Vec::new();
        let mut add = |holds: bool, title, rows: u128, message: String| {
            found.extend(holds.then_some(Finding { title, message, rows }))
        };
        let is_product = self.key_count() == 1 && sides.iter().all(|side| side.matched_many > 0);
        add(is_product, "A cross product", pairs, "The key has one value, so every row matches every row.".to_owned());
        let (repeated, added) = (sides[0].matched_many, pairs - self.rows(JoinType::Semi));
        let message = format!(
            "Keys repeat in both tables. {} rows of {left} match several of {right}, which adds {} rows. The key may lack a column, or {right} may hold copies or versions.",
            grouped(repeated),
            grouped(added)
        );
        add(!is_product && self.relationship() == Relationship::ManyToMany, "Many-to-many", added, message);
        for (key, rows) in self.keys(JoinType::Inner).into_iter().take(3) {
            let (matching, counts) = (
                self.bands
                    .iter()
                    .filter(|band| band.pairs.0 > 0 && self.matches(band, Side::Left) > 0)
                    .map(|band| band.keys.0)
                    .sum::<u128>(),
                key.rows.map(|rows| grouped(rows.0)),
            );
            // At least a fifth of the result, and ten times the mean of the other keys.
            let is_hot = matching > 1
                && rows > 1
                && rows >= pairs / 5
                && rows / 10 >= (pairs - rows.min(pairs)) / (matching - 1);
            let message = format!(
                "The key {} gives {} × {} rows, which is {}% of the inner join. One task must process them all.",
                key.label(),
                counts[0],
                counts[1],
                rows * 100 / pairs.max(1)
            );
            add(is_hot, "A hot key", rows, message);
        }
        for (name, side) in self.tables.iter().zip(sides) {
            add(
                side.null_keys > 0 && !self.null_safe,
                "NULL keys",
                side.null_keys,
                match side.null_keys {
                    1 => format!("1 row of {name} has a NULL in its key, and matches nothing."),
                    rows => format!("{} rows of {name} have a NULL in their key, and match nothing.", grouped(rows)),
                },
            );
        }
        add(
            pairs == 0 && sides.iter().all(|side| side.rows > 0),
            "No key matches",
            sides[0].rows,
            "Check that these are the right columns, and that both spell their keys alike.".to_owned(),
        );
        sort_by_key(&mut found, |finding| std::cmp::Reverse(finding.rows));
        found
    }
}
