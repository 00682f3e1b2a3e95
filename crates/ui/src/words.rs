//! Counts and joins in plain words.

pub use joinlens_core::counted;
use joinlens_core::{JoinType, Side, listed};
use joinlens_query::{Join, Key};
use joinlens_session::Scene;
use joinlens_session::picture::Outcome;

/// `1234567` as `1,234,567`.
pub fn number(count: impl Into<u64>) -> String {
    joinlens_core::grouped(count.into())
}

pub fn join_name(how: JoinType) -> String {
    let (first, rest) = how.name().split_at(1);
    first.to_uppercase() + rest
}

/// "Inner join on customer_id".
pub fn join_title(join: &Join) -> String {
    let key = |Key { left, right, .. }: &Key| {
        if left.name == *right { right.clone() } else { format!("{} = {right}", left.name) }
    };
    match join.how {
        JoinType::Cross => "Cross join".to_owned(),
        how if join.on.is_empty() => format!("{} join with no key", join_name(how)),
        how => format!("{} join on {}", join_name(how), listed(join.on.iter().map(key))),
    }
}

pub fn scene_title(scene: &Scene) -> String {
    scene
        .condition
        .as_ref()
        .map_or_else(|| join_title(scene.join()), |on| format!("{} join on {on}", join_name(scene.join().how)))
}

/// What the join did, in one sentence. Dropped and multiplied rows are always counted apart.
pub fn sentence(scene: &Scene, outcome: &Outcome) -> String {
    let (how, [left, right]) = (scene.join().how, outcome.sides);
    let [left_name, right_name] = scene.sheets.each_ref().map(|sheet| &sheet.name);
    let rows =
        |side: Side| counted(outcome.sides[side].rows, if scene.is_distinct(side) { "distinct row" } else { "row" });
    if !scene.has_condition() && how.pairs_rows() && left.rows > 0 && right.rows > 0 {
        let (left, right) = (rows(Side::Left), rows(Side::Right));
        return format!(
            "With no key, every row pairs with every row: {left} of {left_name} × {right} of {right_name}."
        );
    }

    let clause = |count: u64, one: &str, many: &str, rest: &str| {
        (count > 0).then(|| format!("{} {}{rest}", number(count), if count == 1 { one } else { many }))
    };
    let matched = left.rows - left.unmatched;
    let nulls = match left.null_keys {
        count if count == 0 || scene.join().null_safe => String::new(),
        count => format!(" ({} with a NULL key)", number(count)),
    };
    let unmatched =
        |fate: &str| clause(left.unmatched, "is", "are", &format!(" {fate} no match in {right_name}{nulls}"));
    let clauses = match how {
        JoinType::Semi => {
            vec![clause(matched, "is", "are", " kept once for having a match"), unmatched("dropped for having")]
        }
        JoinType::Anti => {
            vec![clause(matched, "is", "are", " dropped for having a match"), unmatched("kept for having")]
        }
        _ => {
            let growth = match left.most_matches {
                2 => " doubled".to_owned(),
                most => format!(" multiplied (up to ×{})", number(most)),
            };
            vec![
                clause(left.matched_many, "is", "are", &growth),
                clause(matched - left.matched_many, "matches", "match", " once"),
                unmatched(if how.keeps_unmatched(Side::Left) { "kept with" } else { "dropped for having" }),
            ]
        }
    };
    let main = match left.rows {
        0 => format!("There are no rows in {left_name}"),
        _ => format!("Of the {} in {left_name}, {}", rows(Side::Left), listed(clauses.into_iter().flatten())),
    };
    let added =
        clause(right.unmatched, "unmatched row", "unmatched rows", "").filter(|_| how.keeps_unmatched(Side::Right));
    added.map_or_else(|| format!("{main}."), |added| format!("{main}; {right_name} adds {added}."))
}

#[cfg(test)]
mod tests {
    use joinlens_document::Edit;
    use joinlens_query::JoinEdit;
    use joinlens_session::Session;
    use joinlens_session::picture::PictureRequest;

    use super::*;
    use crate::site::EXAMPLES;

    fn said(example: usize, edits: &[Edit]) -> String {
        let document = edits.iter().fold(EXAMPLES[example].document(), |document, edit| document.edited(edit).unwrap());
        let request = PictureRequest::of(Scene::of(&document, 0));
        sentence(&request.scene, &Session::default().picture(&request).unwrap().outcome.unwrap())
    }

    #[test]
    fn each_join_type_has_its_sentence() {
        let start = "Of the 6 rows in orders, ";
        for (how, rest) in [
            (JoinType::Inner, "2 are doubled, 1 matches once and 3 are dropped for having no match in customers."),
            (JoinType::Left, "2 are doubled, 1 matches once and 3 are kept with no match in customers."),
            (JoinType::Semi, "3 are kept once for having a match and 3 are dropped for having no match in customers."),
            (JoinType::Anti, "3 are dropped for having a match and 3 are kept for having no match in customers."),
        ] {
            assert_eq!(said(0, &[Edit::Join(0, JoinEdit::SetHow(how))]), format!("{start}{rest}"));
        }
        assert_eq!(
            said(0, &[Edit::Join(0, JoinEdit::SetHow(JoinType::Cross))]),
            "With no key, every row pairs with every row: 6 rows of orders × 3 rows of customers."
        );
    }

    #[test]
    fn null_keys_and_added_rows_are_named() {
        assert_eq!(
            said(2, &[]),
            "Of the 4 rows in devices, 1 matches once and 3 are kept with no match in contracts (2 with a NULL key); \
             contracts adds 2 unmatched rows."
        );
    }
}
