//! Several cleanings of one column read best as one expression.

use joinlens_query::{Expr, Step};

/// A cleaning that would nest deeper starts a new expression.
const MAX_DEPTH: usize = 8;

/// The same steps, with each run of cleanings of one column as one computed column.
pub fn merge_cleanings(steps: &[Step]) -> Vec<Step> {
    let mut merged: Vec<Step> = Vec::new();
    for (position, step) in steps.iter().enumerate() {
        let Step::Clean { column, change } = step else {
            merged.push(step.clone());
            continue;
        };
        let alone = change.applied(Expr::column(column));
        let continues_run = matches!(&steps[..position], [.., Step::Clean { column: last, .. }] if last == column);
        // One that reads its input twice would repeat the whole run.
        let reads_once = alone.columns().len() == 1;
        match merged.last_mut() {
            Some(Step::Compute { value, .. }) if continues_run && reads_once && value.depth() < MAX_DEPTH => {
                *value = change.applied(value.clone());
            }
            _ => merged.push(Step::Compute { column: column.clone(), value: alone }),
        }
    }
    merged
}
