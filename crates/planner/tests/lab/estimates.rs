//! Estimates obey the laws that counts obey.

use fastrand::Rng;
use joinlens_core::{DataType, JoinType};
use joinlens_planner::lab::LabReport;
use joinlens_query::{ColumnRef, Join, Key, KeyStatistics, Step, TableSize};

use crate::case::{Case, header, sql, terabytes};

const COLUMNS: [&str; 3] = ["a", "b", "c"];

fn magnitude(random: &mut Rng) -> f64 {
    10_f64.powf(random.f64() * 10.0).round()
}

fn share(random: &mut Rng) -> f64 {
    let any = random.f64();
    random.choice([0.0, 1.0, 1.0, any, any, any, any]).unwrap()
}

/// Keys have several columns and go to several tables. Many of the figures contradict each other.
pub fn random_statistics(random: &mut Rng) -> Case {
    let names: Vec<String> = (0..random.usize(2..=4)).map(|at| format!("t{at}")).collect();
    let table = |name: &String| {
        let columns = COLUMNS.map(|column| format!("{name}_{column}"));
        header(name, &columns.each_ref().map(|column| (column.as_str(), DataType::BigInt)))
    };
    let mut case = Case::new(names.iter().map(table).collect(), Vec::new());
    for name in &names {
        let rows = magnitude(random);
        case.sizes.push((
            name.clone(),
            TableSize { rows, bytes: rows * random.f64().mul_add(900.0, 24.0), kept: share(random) },
        ));
    }
    for name in &names[1..] {
        let how = random.choice([JoinType::Inner, JoinType::Inner, JoinType::Left]).unwrap();
        let mut join = Join::new(name, how, Vec::new());
        for column in &COLUMNS[..random.usize(1..=3)] {
            let earlier = &names[random.usize(..case.query.input_count())];
            let statistics = KeyStatistics { distinct: [magnitude(random), magnitude(random)], share: share(random) };
            let key = Key::new(ColumnRef::of(earlier, &format!("{earlier}_{column}")), &format!("{name}_{column}"));
            join.on.push(Key { statistics: (random.u8(..10) > 0).then_some(statistics), ..key });
        }
        match random.u8(..6) {
            0 => join.right.steps.push(sql(&format!("{name}_a > 1"))),
            1 => join.then.push(sql(&format!("{name}_a > 1"))),
            2 => join.then.push(sql(&format!("{name}_a IS NULL"))),
            _ => {}
        }
        case.query.push(join);
    }
    case
}

fn result(report: &LabReport) -> f64 {
    report.written.steps.last().unwrap().after.rows
}

#[track_caller]
fn assert_close(a: f64, b: f64) {
    assert!((a - b).abs() <= 1e-9 * a.max(b), "{a} is not {b}");
}

#[test]
fn the_join_types_add_up() {
    let mut random = Rng::with_seed(7);
    for _ in 0..60 {
        let mut case = random_statistics(&mut random);
        let last = case.query.joins.len() - 1;
        case.query.joins[last].then.clear();
        let flow = case.report().written;
        let left_rows = last.checked_sub(1).map_or(flow.inputs[0], |before| flow.steps[before].after).rows;
        let right_rows = flow.inputs[last + 1].rows;
        let [inner, left, right, full, semi, anti, cross] = JoinType::ALL.map(|how| {
            case.query.joins[last].how = how;
            result(&case.report())
        });
        let at_least =
            |a: f64, b: f64| assert!(a >= b * (1.0 - 1e-9), "{a} < {b} in {:?} {:?}", case.query, case.sizes);
        assert!([inner, left, right, full, semi, anti].iter().all(|rows| rows.is_finite() && *rows >= 0.0));
        for (more, less) in [(left, left_rows), (left, inner), (inner, semi), (right, right_rows), (cross, inner)] {
            at_least(more, less);
        }
        assert_close(semi + anti, left_rows);
        assert_close(inner + anti, left);
        assert_close(full + inner, left + right);
        assert_close(cross, left_rows * right_rows);
    }
}

#[test]
fn every_order_has_the_same_result_and_is_ranked_by_its_bytes() {
    let mut random = Rng::with_seed(8);
    let mut reordered = 0;
    for _ in 0..60 {
        let case = random_statistics(&mut random);
        let report = case.report();
        let mut least_bytes = 0.0;
        for order in &report.orders {
            let as_written = case.with(case.reordered(&order.tables).unwrap()).report().written;
            for (listed, measured) in order.steps.iter().zip(&as_written.steps) {
                assert_close(listed.rows, measured.after.rows);
                assert_close(listed.bytes, measured.after.bytes);
            }
            assert_close(order.steps.last().unwrap().rows, result(&report));
            let bytes: f64 = order.steps.iter().rev().skip(1).map(|step| step.bytes).sum();
            assert!(bytes >= least_bytes * (1.0 - 1e-9));
            least_bytes = bytes;
            reordered += usize::from(!order.tables.is_sorted());
        }
    }
    assert!(reordered > 100, "{reordered}");
}

#[test]
fn a_key_of_one_value_beside_another_changes_nothing() {
    let mut random = Rng::with_seed(9);
    for _ in 0..60 {
        let mut case = random_statistics(&mut random);
        let before = case.report().orders;
        let join = random.choice(&mut case.query.joins).unwrap();
        let Some(key) = join.on.iter().find(|key| key.statistics.is_some()) else { continue };
        let right = format!("{}_c", join.right.name());
        join.on.push(Key { right, statistics: Some(KeyStatistics { distinct: [1.0; 2], share: 1.0 }), ..key.clone() });
        assert_eq!(case.report().orders, before);
    }
}

#[test]
fn a_key_of_two_columns_keeps_its_stated_share() {
    let mut case = terabytes();
    case.query.joins.truncate(1);
    let second = Key::new(ColumnRef::of("events", "user_id"), "duration");
    case.query.joins[0].on.push(Key { statistics: Some(KeyStatistics { distinct: [1e3; 2], share: 1.0 }), ..second });
    assert_close(result(&case.report()), 1.5e9);
    case.query.joins[0].how = JoinType::Left;
    assert_close(result(&case.report()), 2e9);
}

#[test]
fn the_statistics_give_a_terabyte_and_a_half_against_a_hundred_gigabytes() {
    let report = terabytes().report();
    let gigabytes = [&report.written, &report.best]
        .map(|flow| flow.steps.iter().map(|step| (step.after.bytes / 1e9).round()).collect::<Vec<_>>());
    assert_eq!(gigabytes, [[1500.0, 153.0], [104.0, 153.0]]);
    let shuffled = [report.written.shuffled, report.best.shuffled];
    assert_eq!(shuffled.map(|amount| (amount.bytes / 1e9).round()), [1500.0, 604.0]);
    assert!(report.orders.iter().flat_map(|order| &order.steps).all(|step| step.exact.is_none()));
    assert!(!report.spark.is_reordered && report.warnings.is_empty());
}

#[test]
fn what_statistics_cannot_say_gets_a_warning_or_a_reason() {
    let warning = |change: fn(&mut Join)| {
        let mut case = terabytes();
        change(&mut case.query.joins[1]);
        case.report().warnings.concat()
    };
    assert!(warning(|join| join.on[0].statistics.as_mut().unwrap().distinct[1] = 1e9).contains("more distinct values"));
    assert!(warning(|join| join.on[0].statistics = None).contains("has no statistics"));
    assert!(warning(|join| join.right.steps.push(Step::Distinct)).contains("the distinct on active_users"));
    assert!(
        warning(|join| join.then.push(sql("duration > event_id"))).contains("filter after the join with active_users")
    );

    let mut case = terabytes();
    for rows in [-1.0, f64::NAN, f64::INFINITY] {
        case.sizes[1].1.rows = rows;
        assert!(case.refusal().contains("impossible"));
    }
    case.sizes.remove(1);
    assert!(case.refusal().contains("sessions has rows"));
}
