use joinlens_core::{Code, JoinType, Table};
use joinlens_planner::orders::{Order, compare};
use joinlens_query::{Change, ColumnRef, Join, Step};

use crate::case::{Case, events, join, projects, select, sql, table, terabytes};
use crate::random::{random_case, random_case_in_time};

const CASES: usize = 120;

fn result(case: &Case) -> u64 {
    case.report().written.steps.last().unwrap().after.exact.unwrap()
}

#[test]
fn every_order_gives_the_same_rows_and_each_counted_step_is_the_executed_one() {
    let mut random = fastrand::Rng::with_seed(55);
    let mut reordered = 0;
    for number in 0..CASES + CASES / 2 {
        let case = if number < CASES { random_case(&mut random) } else { random_case_in_time(&mut random) };
        let expected = case.executed(&case.query);
        let report = case.report();
        for order in &report.orders {
            let other = case.reordered(&order.tables).unwrap();
            assert_eq!(case.executed(&other), expected, "{other:?}\nfrom {:?}", case.query);
            for (joins, step) in (1..).zip(&order.steps) {
                assert_eq!(step.exact, case.count(&other.before(joins)), "{other:?}\nfrom {:?}", case.query);
                assert_eq!(step.exact, case.count(&case.prefix(&order.tables[..=joins])), "{other:?}");
            }
            reordered += usize::from(!order.tables.is_sorted());
        }
        for (joins, step) in (1..).zip(&report.best.steps) {
            let mut prefix = case.prefix(&report.best.tables[..=joins]);
            prefix.joins[joins - 1].then.clear();
            assert_eq!(step.joined.unwrap_or(step.after).exact, case.count(&prefix), "{prefix:?}");
        }
    }
    assert!(reordered > 250, "{reordered}");
}

#[test]
fn a_typed_filter_after_a_join_means_that_tables_columns_first() {
    let mut case = projects();
    case.tables[1] = table("costs", &[("project_id", &[1, 1, 2]), ("status", &[0, 7, 7])]);
    for (text, rows) in
        [("status = 7", 4), ("costs.status = 7", 4), ("project_id IS NULL", 1), ("projects.status = 1", 7)]
    {
        case.query.joins[0].then = vec![sql(text)];
        assert_eq!(result(&case), rows, "{text}");
    }
    case.query.joins[0].then.clear();
    case.query.joins[0].right.steps = vec![Step::clean("status", Change::Round(0)), sql("costs.status = 7")];
    assert_eq!(result(&case), 5);

    let mut case = projects();
    case.query.joins[0].then = vec![sql("costs.status = 7")];
    assert!(case.refusal().contains("No column is named `costs.status`"));
}

#[test]
fn what_pins_the_order_is_said() {
    let pinned = |change: fn(&mut Vec<Join>)| {
        let mut case = events();
        change(&mut case.query.joins);
        let report = case.report();
        assert!(case.reordered(&[2, 0, 1]).unwrap_err().message.contains(&report.warnings[0]));
        (report.order_count, report.warnings.concat())
    };
    let (orders, why) = pinned(|joins| joins[1].how = JoinType::Full);
    assert!(orders == 2 && why.contains("The full join with active_users"), "{orders} {why}");
    let (orders, why) = pinned(|joins| joins[0].then.push(Step::Distinct));
    assert!(orders == 2 && why.contains("steps after the join with sessions"), "{orders} {why}");
    let (orders, why) = pinned(|joins| joins[1].null_safe = true);
    assert!(orders == 3 && why.contains("null-safe"), "{orders} {why}");
    let (orders, why) = pinned(|joins| joins[1].then.push(sql("tier < minutes")));
    assert!(orders == 1 && why.contains("could mean another column"), "{orders} {why}");
}

#[test]
fn steps_after_the_last_join_leave_every_order_open() {
    let mut case = events();
    case.query.joins[1].then = vec![select(&["tier"]), Step::Distinct];
    let report = case.report();
    let last = &report.written.steps[1];
    assert_eq!((report.order_count, last.joined.unwrap().exact, last.after.exact), (4, Some(2), Some(1)));
    assert!(report.warnings.is_empty());
}

#[test]
fn a_select_is_added_only_where_an_order_would_change_the_columns() {
    assert!(events().reordered(&[2, 0, 1]).unwrap().steps().next().is_none());
    let mut case = events();
    case.tables[2] = table("active_users", &[("user_id", &[2, 9]), ("session_id", &[1, 0])]);
    let other = case.reordered(&[2, 0, 1]).unwrap();
    assert!(matches!(other.joins[1].then[..], [Step::Select(_)]));
    assert_eq!(case.run(&other).unwrap().names(), case.run(&case.query).unwrap().names());
}

fn hot(count: usize) -> Case {
    let tables: Vec<(String, Table)> = (0..count).map(|at| table(&format!("t{at}"), &[("k", &[1; 1000])])).collect();
    let joins = tables[1..].iter().map(|(name, _)| join(JoinType::Inner, name, "t0", "k")).collect();
    Case::new(tables, joins)
}

#[test]
fn bad_orders_and_queries_get_a_reason_or_a_bound() {
    assert!(terabytes().reordered(&[1, 2, 0]).unwrap_err().message.contains("cross product"));
    assert!(projects().reordered(&[1, 0, 2]).unwrap_err().message.contains("left-joined"));
    for order in [&[][..], &[0, 1], &[0, 1, 1], &[0, 1, 99], &[0, 1, 2, 3]] {
        assert_eq!(events().reordered(order).unwrap_err().code, Code::InvalidArgument);
    }
    let report = hot(8).report();
    assert_eq!((report.order_count, report.written.steps[4].after.exact), (40_320, Some(10_u64.pow(18))));
    assert!(report.written.steps[5].after.is_bound);
    assert!(hot(9).refusal().contains("2 to 8 tables"));
    assert!(hot(1).refusal().contains("2 to 8 tables"));
}

#[test]
fn compare_counts_exactly_or_fails() {
    let Case { query, tables, .. } = events();
    let orders = compare(&query, &tables).unwrap();
    assert_eq!(orders[0], Order { tables: vec![0, 2, 1], steps: vec![2, 2] });
    assert_eq!(orders[2], Order { tables: vec![0, 1, 2], steps: vec![12, 2] });

    let refusal = |change: fn(&mut Join)| {
        let mut query = query.clone();
        change(&mut query.joins[1]);
        compare(&query, &tables).unwrap_err()
    };
    assert!(refusal(|join| join.on.clear()).message.contains("not connected"));
    assert!(refusal(|join| join.right.table = "events".to_owned()).message.contains("twice"));
    assert_eq!(refusal(|join| join.how = JoinType::Full).code, Code::Unsupported);
    assert_eq!(refusal(|join| join.on[0].left = ColumnRef::bare("nothing")).code, Code::UnresolvedColumn);
    assert_eq!(compare(&hot(7).query, &hot(7).tables).unwrap_err().code, Code::LimitExceeded);
}

#[test]
fn a_count_that_the_executor_gives_up_on_is_an_estimate_with_a_warning() {
    let mut case = hot(7);
    case.query.joins[5].how = JoinType::Cross;
    let report = case.report();
    let last = report.written.steps[5].after;
    assert_eq!((last.exact, (last.rows / 1e20).round()), (None, 10.0));
    assert!(report.warnings[0].contains("estimates"));
}
