//! A period as the plain conditions that code and plans are made of.

use joinlens_core::{Bound, TimeCondition, TimeRule};

use crate::Expr;

/// What must all hold for a time to lie in a period. Each column is a bare one, whose name is the given text. An as-of
/// depends on other rows too, so it has none.
pub fn period_conditions(time: &TimeCondition) -> Vec<Expr> {
    let TimeRule::Within { from, to } = &time.rule else { return Vec::new() };
    let at = || Expr::column(&time.at);
    let condition = |bound: &Bound, [strict, including]: [&str; 2]| {
        let limit = || Expr::column(&bound.column);
        let inside = Expr::call(if bound.included { including } else { strict }, [at(), limit()]);
        if bound.null_is_open { Expr::call("or", [Expr::call("isnull", [limit()]), inside]) } else { inside }
    };
    let mut conditions = Vec::new();
    // A NULL time would lie in a period that is open at both ends.
    if from.iter().chain(to).all(|bound| bound.null_is_open) {
        conditions.push(Expr::call("isnotnull", [at()]));
    }
    conditions.extend(from.as_ref().map(|from| condition(from, [">", ">="])));
    conditions.extend(to.as_ref().map(|to| condition(to, ["<", "<="])));
    conditions
}
