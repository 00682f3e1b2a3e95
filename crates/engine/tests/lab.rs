#![cfg(all(feature = "full", not(target_arch = "wasm32")))]

use std::rc::Rc;

use joinlens_codegen::chain_code;
use joinlens_core::{DataType, JoinType};
use joinlens_engine::lab::{World, chain_from_code, report};
use joinlens_engine::page::{Advice, LabReport, Page};
use joinlens_lang::{Language, last_table, run_with_statistics};
use joinlens_scenario::{Analysed, Cell, Chain, Member, Run, Sheet, Tie};

fn example(name: &str) -> Chain {
    Chain::from_json(&std::fs::read(format!("../../www/chains/{name}.json")).unwrap()).unwrap()
}

fn lab(chain: &Chain) -> LabReport {
    report(&mut Page::default(), chain).unwrap()
}

fn advice(chain: &Chain, title: &str) -> Advice {
    lab(chain).advice.into_iter().find(|advice| advice.title.contains(title)).unwrap()
}

fn sheet(name: &str, rows: impl IntoIterator<Item = [Option<u32>; 2]>) -> Rc<Sheet> {
    let columns = [format!("{name}_a"), format!("{name}_b")];
    let row = |cells: [Option<u32>; 2]| {
        Run::Typed(Rc::new(cells.map(|cell| Cell::from(cell.map(|key| key.to_string()).as_deref())).into()))
    };
    let header = Sheet::with_columns(name, columns.iter().map(|column| (column.as_str(), DataType::BigInt)));
    Rc::new(Sheet { rows: rows.into_iter().map(row).collect(), ..header })
}

fn tie(earlier: &str, own: &str, columns: [&str; 2]) -> Tie {
    Tie {
        table: earlier.to_owned(),
        columns: [format!("{earlier}_{}", columns[0]), format!("{own}_{}", columns[1])],
        keys: None,
    }
}

/// Trees and cycles, with every join type, NULL keys and filters.
fn random_chain(random: &mut fastrand::Rng) -> Chain {
    let mut members: Vec<Member> = Vec::new();
    for table in 0..random.usize(2..=5) {
        let name = format!("t{table}");
        let rows: Vec<_> = (0..random.usize(0..7))
            .map(|_| [(); 2].map(|()| Some(random.u32(0..4)).filter(|&key| key < 3 || random.bool())))
            .collect();
        let mut member = Member::new(sheet(&name, rows));
        let earlier: Vec<_> = members.iter().filter(|member| member.how.pairs_rows()).collect();
        for _ in 0..if table == 0 { 0 } else { random.choice([1, 1, 2]).unwrap() } {
            member.on.push(tie(
                random.choice(&earlier).unwrap().name(),
                &name,
                [(); 2].map(|()| random.choice(["a", "b"]).unwrap()),
            ));
            member.how = if random.bool() { JoinType::Inner } else { random.choice(Chain::JOIN_TYPES).unwrap() };
        }
        if random.u8(..5) == 0 {
            (member.filter, member.filter_first) = (format!("{name}_b < 2"), random.bool());
        }
        members.push(member);
    }
    Chain::new(members)
}

/// Sorted, with the columns in the order of their names.
fn executed(chain: &Chain, world: &World) -> Vec<Vec<(String, Option<String>)>> {
    let table = last_table(&chain_code(chain, Language::PySpark, false), Language::PySpark, &world.tables).unwrap();
    let row = |row| {
        let mut cells: Vec<_> =
            table.names().iter().cloned().zip(table.columns().iter().map(|column| column.get(row).text())).collect();
        cells.sort();
        cells
    };
    let mut rows: Vec<_> = (0..table.rows()).map(row).collect();
    rows.sort();
    rows
}

#[test]
fn every_order_gives_the_same_rows_and_each_counted_step_is_the_executed_one() {
    let (mut random, mut reordered) = (fastrand::Rng::with_seed(5), 0);
    for _ in 0..120 {
        let chain = random_chain(&mut random);
        let world = World::of(&mut Page::default(), &chain).unwrap();
        let expected = executed(&chain, &world);
        for order in lab(&chain).orders {
            let mut other = chain.reordered(&order.tables).unwrap();
            assert_eq!(executed(&other, &world), expected, "{}", other.to_json());
            for step in order.steps.iter().rev() {
                assert_eq!(step.exact, Some(executed(&other, &world).len() as u64), "{}", other.to_json());
                other.members.pop();
            }
            reordered += usize::from(!order.tables.is_sorted());
        }
    }
    assert!(reordered > 250);
}

#[test]
fn a_chain_comes_back_from_its_code_in_each_language() {
    let mut random = fastrand::Rng::with_seed(6);
    for chain in (0..40).map(|_| random_chain(&mut random)).chain(["projects", "events"].map(example)) {
        let world = World::of(&mut Page::default(), &chain).unwrap();
        for language in Language::ALL {
            let code = chain_code(&chain, language, true);
            let read = chain_from_code(&mut Page::default(), &chain, &code, language)
                .unwrap_or_else(|error| panic!("{code}{error:?}"));
            assert_eq!(executed(&read, &world), executed(&chain, &world), "{code}");
        }
    }
}

#[test]
fn the_statistics_give_a_terabyte_and_a_half_against_a_hundred_gigabytes() {
    let report = lab(&example("terabytes"));
    let gigabytes = [&report.written, &report.best]
        .map(|flow| flow.steps.iter().map(|step| (step.after.bytes / 1e9).round()).collect::<Vec<_>>());
    assert_eq!(gigabytes, [[1500.0, 153.0], [104.0, 153.0]]);
    assert_eq!(
        [report.written.shuffled, report.best.shuffled].map(|amount| (amount.bytes / 1e9).round()),
        [1500.0, 604.0]
    );
    assert!(report.orders.iter().flat_map(|order| &order.steps).all(|step| step.exact.is_none()));
    assert!(!report.spark.is_reordered && report.warnings.is_empty());

    let mut chain = example("terabytes");
    (chain.switches.cbo, chain.switches.join_reorder, chain.switches.analysed) = (true, true, Analysed::Columns);
    assert!(lab(&chain).spark.is_reordered);
    chain.members[2].broadcast = true;
    assert!(!lab(&chain).spark.is_reordered);
}

#[test]
fn code_over_statistics_explains_and_has_no_rows() {
    let world = World::of(&mut Page::default(), &example("terabytes")).unwrap();
    let run = |code| run_with_statistics(code, Language::PySpark, &world.tables, &world.statistics);
    let explained = run(r#"
big = spark.read.table("events")
for name in ["events", "sessions", "active_users"]:
    spark.sql(f"ANALYZE TABLE {name} COMPUTE STATISTICS")
recent = big.filter(col("event_date") >= "2023-01-01")
recent.join(broadcast(active_users), "user_id", how="leftsemi").join(sessions, "session_id").explain(mode="formatted")
"#);
    assert!(explained.output.contains("BroadcastHashJoin LeftSemi BuildRight"), "{:?}", explained.error);
    assert!(explained.notes[0].contains("1. BroadcastHashJoin (events semi join active_users); 2. SortMergeJoin"));
    assert_eq!(run("events.count()").error.unwrap().code, "UNSUPPORTED");
}

#[test]
fn each_advice_has_its_before_and_after() {
    let rows = |advice: &Advice| advice.amounts.map(|amount| amount.exact.unwrap());
    let trap = advice(&example("projects"), "multiply through");
    assert_eq!(rows(&trap), [8, 3]);
    assert!(trap.message.contains("cost goes from 35 to 95") && trap.message.contains("hours goes from 10 to 16"));
    assert_eq!(rows(&advice(&example("events"), "comes late")), [12, 2]);
    assert_eq!(rows(&advice(&example("events"), "semi join")), [2, 0]);

    let mut filtered = example("projects");
    filtered.members[1].filter = "cost > 7".to_owned();
    assert_eq!(rows(&advice(&filtered, "undoes a left join")), [6, 8]);

    let mut larger = example("terabytes");
    larger.members[2].size.as_mut().unwrap().bytes = 2e8;
    assert_eq!(advice(&larger, "broadcast").amounts.map(|amount| (amount.bytes / 1e11).round()), [30.0, 15.0]);
}

#[test]
fn bad_chains_get_a_reason_or_a_bound() {
    let message = |chain: &Chain| report(&mut Page::default(), chain).unwrap_err().message;
    let mut chain = example("terabytes");
    assert!(chain.reordered(&[1, 2, 0]).unwrap_err().message.contains("cross product"));
    assert!(example("projects").reordered(&[1, 0, 2]).unwrap_err().message.contains("left-joined"));
    chain.members[2].on[0].keys.as_mut().unwrap().distinct[1] = 1e9;
    assert!(lab(&chain).warnings[0].contains("more distinct values"));
    chain.members[1].size.as_mut().unwrap().rows = -1.0;
    assert!(message(&chain).contains("impossible"));
    chain.members[2].on.clear();
    assert!(message(&chain).contains("not connected"));

    let hot = |table: usize| {
        let name = format!("t{table}");
        Member {
            on: (table > 0).then(|| tie("t0", &name, ["a", "a"])).into_iter().collect(),
            ..Member::new(sheet(&name, [[Some(1); 2]; 1000]))
        }
    };
    let report = lab(&Chain::new((0..8).map(hot).collect()));
    assert_eq!((report.order_count, report.written.steps[4].after.exact), (40_320, Some(10_u64.pow(18))));
    assert!(report.written.steps[5].after.is_bound);
    assert!(message(&Chain::new((0..9).map(hot).collect())).contains("2 to 8 tables"));
}
