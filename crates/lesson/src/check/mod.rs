//! Checks an answer by running it, and the solution, on the visible tables and on the further ones.

mod cost;
mod rows;

use cost::Cost;
use joinlens_core::{Result, Table};
use joinlens_lang::{Language, answer};

use crate::{Attempt, Feedback, Goal};

type Tables = Vec<(String, Table)>;

struct Outcome {
    table: Table,
    /// Where Spark could give other rows.
    doubt: Option<String>,
    cost: Result<Cost>,
}

fn outcome(code: &str, language: Language, tables: &Tables, goals: &[Goal]) -> Result<Outcome> {
    let answer = answer(code, language, tables)?;
    let cost = if goals.is_empty() {
        Ok(Cost::default())
    } else {
        answer.plan.and_then(|(query, settings)| Cost::of(query, settings))
    };
    Ok(Outcome { table: answer.table, doubt: answer.doubt, cost })
}

/// `data` holds the exercise's sheets as tables.
pub fn check(Attempt { exercise, code, language }: &Attempt, data: &[Tables; 2]) -> Result<Feedback> {
    let run = |code: &str, language| data.each_ref().map(|tables| outcome(code, language, tables, &exercise.goals));
    let (given, mut wanted) = (run(code, *language), run(&exercise.solution, Language::PySpark).into_iter());
    let mut praise = "Correct, on these tables and on further ones.".to_owned();
    for (at, outcome) in given.iter().enumerate() {
        let wanted = wanted.next().expect("there are two of each")?;
        let Some(mut feedback) = fault(outcome, &wanted, &exercise.goals)? else {
            let cost = outcome.as_ref().ok().and_then(|outcome| outcome.cost.as_ref().ok()).filter(|_| at == 0);
            praise.extend(cost.iter().flat_map(|cost| exercise.goals.iter().map(|&goal| cost.summary(goal))));
            continue;
        };
        let is_same = |(given, known): (&Result<Outcome>, Result<Outcome>)| match (given, known) {
            (Ok(given), Ok(known)) => {
                rows::difference(&given.table, &known.table).is_none() && given.cost == known.cost
            }
            _ => false,
        };
        feedback.mistake =
            exercise.mistakes.iter().position(|mistake| given.iter().zip(run(mistake, Language::PySpark)).all(is_same));
        if at > 0 {
            (feedback.is_further, feedback.message) =
                (true, format!("It works on these tables, but not on further ones. {}", feedback.message));
        }
        return Ok(feedback);
    }
    let doubt = given.into_iter().find_map(|outcome| outcome.ok()?.doubt);
    Ok(Feedback {
        passes: doubt.is_none(),
        message: doubt.map_or(praise, |doubt| format!("It is right only by luck. {doubt}")),
        ..Feedback::default()
    })
}

fn fault(given: &Result<Outcome>, wanted: &Outcome, goals: &[Goal]) -> Result<Option<Feedback>> {
    let (saying, best) = (|message: String| Feedback { message, ..Feedback::default() }, wanted.cost.clone()?);
    Ok(match given {
        Err(error) => Some(saying(error.message.clone())),
        Ok(given) => rows::difference(&given.table, &wanted.table).or_else(|| match &given.cost {
            Ok(cost) => goals.iter().find_map(|&goal| cost.shortfall(best, goal)).map(saying),
            Err(error) => Some(saying(format!(
                "The rows are right, but the cost of this plan cannot be measured. {}",
                error.message
            ))),
        }),
    })
}
