use joinlens_core::{Column, JoinType, Table};
use joinlens_planner::Amount;
use joinlens_planner::lab::{Advice, LabReport};
use joinlens_query::{Query, Step};

use crate::case::{Case, events, projects, sql, terabytes};
use crate::estimates::random_statistics;
use crate::random::random_case;

fn rows(advice: &Advice) -> [u64; 2] {
    advice.amounts.map(|amount| amount.exact.unwrap())
}

#[test]
fn each_advice_has_its_before_and_after() {
    let trap = projects().advice("multiply through");
    assert_eq!(rows(&trap), [8, 3]);
    assert!(trap.message.contains("cost goes from 35 to 95") && trap.message.contains("hours goes from 10 to 16"));
    assert_eq!(rows(&events().advice("comes late")), [12, 2]);
    assert_eq!(rows(&events().advice("semi join")), [2, 0]);

    let mut filtered = projects();
    filtered.query.joins[0].then.push(sql("cost > 7"));
    assert_eq!(rows(&filtered.advice("undoes a left join")), [6, 8]);

    let mut larger = terabytes();
    larger.sizes[2].1.bytes = 2e8;
    assert_eq!(larger.advice("broadcast").amounts.map(|amount| (amount.bytes / 1e11).round()), [30.0, 15.0]);
}

#[test]
fn aggregating_first_counts_only_the_rows_that_still_match() {
    let mut case = projects();
    for join in &mut case.query.joins {
        join.how = JoinType::Inner;
    }
    let trap = case.advice("multiply through");
    assert_eq!(rows(&trap), [6, 1]);
    let (_, changed) = trap.change.unwrap();
    assert_eq!(changed.steps().filter(|step| matches!(step, Step::Aggregate { .. })).count(), 2);
    assert!(case.with(changed).report().advice.iter().all(|advice| advice.title != trap.title));
}

/// The figure that a piece of advice shows, read from the report on a query.
fn figure(advice: &Advice, case: &Case, report: &LabReport) -> Option<Amount> {
    let (last, between) = report.written.steps.split_last().unwrap();
    let shown = |amount: &Amount| if case.sizes.is_empty() { amount.rows } else { amount.bytes };
    match advice.measure.as_str() {
        "Result" => Some(last.after),
        "Shuffled" => Some(report.written.shuffled),
        "Largest intermediate result" => {
            between.iter().map(|step| step.after).max_by(|a, b| shown(a).total_cmp(&shown(b)))
        }
        // With steps or an outer join to follow, the figure is of the joins before those.
        "Rows, as joined and if aggregated first" => {
            let is_plain = |join: &joinlens_query::Join| {
                join.then.is_empty() && !join.how.keeps_unmatched(joinlens_core::Side::Right)
            };
            case.query.joins.iter().all(is_plain).then_some(last.after)
        }
        "Rows that one duplicate adds, inner and semi" => None,
        other => panic!("{other} is not tested"),
    }
}

/// What each row of a table adds to the result if it is there twice.
fn added_by_duplicates(case: &Case, query: &Query, name: &str) -> Vec<u64> {
    let position = case.tables.iter().position(|(own, _)| own == name).unwrap();
    let table = &case.tables[position].1;
    let added = |row: usize| {
        let longer = |column: &Column| Column::from_values(column.data_type(), column.iter().chain([column.get(row)]));
        let mut doubled = case.clone();
        doubled.tables[position].1 =
            Table::new(table.names().iter().zip(table.columns().iter().map(|column| longer(column)))).unwrap();
        doubled.count(query).unwrap() - case.count(query).unwrap()
    };
    (0..table.rows()).map(added).collect()
}

#[test]
fn every_figure_is_that_of_the_query_that_the_button_makes() {
    let mut random = fastrand::Rng::with_seed(11);
    let mut checked: Vec<String> = Vec::new();
    for number in 0..200 {
        let mut case = if number % 3 == 0 { random_statistics(&mut random) } else { random_case(&mut random) };
        case.switches.threshold = -1.0;
        let report = case.report();
        for advice in &report.advice {
            let Some((_, query)) = &advice.change else { continue };
            let changed = case.with(query.clone());
            let figures = [figure(advice, &case, &report), figure(advice, &changed, &changed.report())];
            if let [Some(before), Some(after)] = figures {
                assert_eq!(advice.amounts, [before, after], "{}: {:?}", advice.title, case.query);
                checked.push(advice.title.clone());
            }
            let mut joins = case.query.joins.iter().zip(&query.joins);
            if advice.title.contains("semi")
                && case.sizes.is_empty()
                && let Some((join, _)) = joins.find(|(before, after)| before.how != after.how)
                && join.right.steps.is_empty()
                && join.right.table != case.query.from.table
            {
                let [inner, semi] =
                    [&case.query, query].map(|query| added_by_duplicates(&case, query, &join.right.table));
                assert!(inner.contains(&rows(advice)[0]) || rows(advice)[0] == 0, "{:?}", case.query);
                assert!(semi.iter().all(|&added| added == rows(advice)[1]));
                checked.push(advice.title.clone());
            }
        }
    }
    checked.sort();
    checked.dedup();
    assert_eq!(checked.len(), 5, "{checked:?}");
}
