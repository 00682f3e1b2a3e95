//! What the page says and draws of joins in time.
#![cfg(feature = "full")]

mod common;

use std::fmt::Write;

use common::{edited, exported_result, findings, fixed, joined, of_tables, said};
use fastrand::Rng;
use joinlens_core::{SeamKind, Side, TimeCondition, TimeRule, Value};
use joinlens_diagnose::{CHECKS, Finding, Kind, Severity};
use joinlens_document::{Document, Edit};
use joinlens_query::{JoinEdit, Language, read_as_of, read_within};
use joinlens_session::picture::timeline::Timeline;
use joinlens_session::picture::{Picture, PictureRequest};
use joinlens_session::runs::{JoinRef, Program};
use joinlens_session::{Scene, Session};

const HALF_OPEN: &str = "valid_from <= day < valid_to";
const CLOSED: &str = "valid_from <= day <= valid_to";

fn condition(text: &str) -> TimeCondition {
    read_within(text).or_else(|| read_as_of(text)).unwrap()
}

fn with_time(document: &Document, time: TimeCondition) -> Document {
    edited(document, &[Edit::Join(0, JoinEdit::SetTime(Some(time)))])
}

fn timed(left: &str, right: &str, key: &str, time: &str) -> Document {
    with_time(&joined(left, right, key, "inner"), condition(time))
}

fn picture(document: &Document) -> Picture {
    Session::default().picture(&PictureRequest::of(Scene::of(document, 0))).unwrap()
}

fn memberships() -> Document {
    let left = include_str!("../../../tests/cases/overlapping-validity-ranges/left.csv");
    joined(left, include_str!("../../../tests/cases/overlapping-validity-ranges/right.csv"), "member_id", "left")
}

fn example(json: &str) -> Document {
    Document::from_json(json.as_bytes()).unwrap()
}

/// As a plain `BETWEEN` in code has it.
fn without_open_ends(document: &Document) -> Document {
    let mut time = document.query().joins[0].time_condition().unwrap();
    let TimeRule::Within { to: Some(to), .. } = &mut time.rule else { panic!("no end") };
    to.null_is_open = false;
    with_time(document, time)
}

/// `time_findings.txt` is read by people: it is every sentence and every fix, with the counts that the fix gives.
#[test]
fn what_is_said_of_each_troubled_join_in_time() {
    let days = "k,day,total\n1,2025-01-31,5\n1,2025-02-10,7\n2,2024-12-01,1\n2,,1\n3,2025-01-05,2";
    let months = "k,plan,valid_from,valid_to\n1,a,2025-01-01,2025-01-31\n1,b,2025-02-01,\n2,a,2025-01-01,";
    let backwards = "k,plan,valid_from,valid_to\n1,a,2025-02-01,2025-01-01\n1,b,2025-02-01,2025-03-01";
    let periods = example(include_str!("../../../www/examples/periods.json"));
    let quotes = example(include_str!("../../../www/examples/as-of.json"));
    let bands = example(include_str!("../../../www/examples/bands.json"));
    let without_time = |document: &Document| edited(document, &[Edit::Join(0, JoinEdit::SetTime(None))]);
    let cases = [
        ("memberships", memberships()),
        ("memberships in time", with_time(&memberships(), condition("valid_from <= visited_on <= valid_to"))),
        ("periods", periods.clone()),
        ("periods, swapped", edited(&periods, &[Edit::Swap])),
        ("quotes on the key alone", without_time(&quotes)),
        ("quotes", quotes),
        ("bands with no condition", without_time(&bands)),
        ("bands with their ends", with_time(&bands, condition("min_grams <= grams <= max_grams"))),
        ("bands", bands),
        ("last days left out", timed(days, months, "k", HALF_OPEN)),
        ("NULL ends in BETWEEN", without_open_ends(&timed(days, months, "k", CLOSED))),
        ("hours against days", timed("k,day\n1,2025-01-31 09:30:00", months, "k", CLOSED)),
        ("one period backwards", timed("k,day\n1,2025-01-10\n1,2025-02-10", backwards, "k", HALF_OPEN)),
        ("a gap that costs nothing", timed("k,day\n1,2025-01-10", months, "k", HALF_OPEN)),
        ("copies", timed("k,day\n1,2025-01-10", "k,at\n1,2025-01-01\n1,2025-01-01", "k", "day >= at")),
    ];
    let mut all = String::new();
    for (name, document) in cases {
        write!(all, "# {name}\n{}", said(&document)).unwrap();
    }
    assert!(all == include_str!("time_findings.txt"), "It is now:\n{all}");
}

#[test]
fn a_join_in_code_has_the_findings_that_hold_for_its_condition() {
    let document =
        of_tables(&[("sales", "k,qty\n1,5\n1,10\n1,30\n2,1\n3,7"), ("tiers", "k,low,high\n1,0,10\n1,10,\n2,2,9")]);
    let said = |condition: &str| {
        let code = format!("SELECT * FROM sales s JOIN tiers t ON s.k = t.k AND {condition}");
        let program = Program::in_document(&document, code.into(), Language::Sql);
        let mut session = Session::default();
        let position = session.stages(&program).unwrap().stages.iter().find_map(|stage| stage.join).unwrap();
        let scene = session.join_scene(JoinRef { program, position }).unwrap();
        let found = (0..CHECKS).flat_map(|number| session.check(&scene, number).unwrap());
        found.map(|finding| (finding.kind, finding.affected, finding.fixes.len())).collect::<Vec<_>>()
    };
    use Kind::{ChangedTotal, DroppedRows, ManyToMany, OverlappingPeriods, PeriodGaps};
    assert_eq!(said("qty BETWEEN low AND high"), [(PeriodGaps, 2, 2), (DroppedRows, 1, 1), (ChangedTotal, 3, 0)]);
    assert_eq!(said("qty >= low AND (qty <= high OR high IS NULL)")[0], (OverlappingPeriods, 2, 1));
    // Under a condition that no control holds, a left join is no fix.
    assert_eq!(
        said("qty * qty > low + qty + 2"),
        [(ManyToMany, 6, 0), (DroppedRows, 1, 0), (DroppedRows, 1, 0), (ChangedTotal, 3, 0)]
    );
}

/// Keys whose versions follow one another, and rows that each know the version that holds them.
struct History {
    /// For each key, the days on which its versions start, and then the day after the last.
    changes: Vec<Vec<u32>>,
    /// A key, a day and the version.
    rows: Vec<[u32; 3]>,
}

fn day(number: u32) -> String {
    Value::Date(20_000 + number as i32).to_string()
}

impl History {
    fn random(rng: &mut Rng) -> Self {
        let mut changes = Vec::new();
        let mut rows = Vec::new();
        for key in 0..rng.u32(3..6) {
            let mut days = vec![rng.u32(..9)];
            for version in 0..rng.u32(2..5) {
                let start = days[version as usize];
                let next = start + rng.u32(3..9);
                rows.extend([start, rng.u32(start..next), next - 1].map(|day| [key, day, version]));
                days.push(next);
            }
            changes.push(days);
        }
        Self { changes, rows }
    }

    /// `lines` gives those of one version, from its key and name, its first day and the day after its last.
    fn joined(&self, header: &str, lines: impl Fn(String, u32, u32) -> String, time: Option<&str>) -> Document {
        let row = |[key, at, version]: &[u32; 3]| format!("{key},{},want{version},z\n", day(*at));
        let left = "k,day,wanted,zone\n".to_owned() + &self.rows.iter().map(row).collect::<String>();
        let mut right = format!("k,plan,{header}\n");
        for (key, days) in self.changes.iter().enumerate() {
            for (version, ends) in days.windows(2).enumerate() {
                right += &(lines(format!("{key},plan{version}"), ends[0], ends[1]) + "\n");
            }
        }
        let document = joined(&left, &right, "k", "inner");
        time.map_or(document.clone(), |time| with_time(&document, condition(time)))
    }

    /// The first fix of this kind's finding gives each row its own version, once, and leaves no alarm.
    #[track_caller]
    fn assert_is_mended(&self, document: &Document, kind: Kind) {
        let found = findings(document, 0);
        let finding = found.iter().find(|finding| finding.kind == kind && !finding.fixes.is_empty());
        let mended = fixed(document, 0, &finding.unwrap_or_else(|| panic!("no {kind:?} in {found:#?}")).fixes[0]);
        let rows = exported_result(&mut Session::default(), Scene::of(&mended, 0)).split_off(1);
        assert_eq!(rows.len(), self.rows.len(), "{kind:?}");
        for row in rows {
            let [wanted, plan] = ["want", "plan"].map(|word| row.split(',').find_map(|cell| cell.strip_prefix(word)));
            assert!(wanted.is_some() && wanted == plan, "{kind:?}: {row}");
        }
        let is_alarm = |finding: &&Finding| finding.severity != Severity::Fact;
        assert_eq!(findings(&mended, 0).iter().find(is_alarm), None);
    }
}

#[test]
fn each_fix_gives_every_row_the_version_of_its_day() {
    const PERIOD: &str = "valid_from,valid_to";
    let until_next = |version: String, start, next| format!("{version},{},{}", day(start), day(next));
    let until_eve = |version: String, start, next| format!("{version},{},{}", day(start), day(next - 1));
    for seed in 0..4 {
        let history = History::random(&mut Rng::with_seed(seed));
        let check = |kind, header, lines: &dyn Fn(String, u32, u32) -> String, time| {
            history.assert_is_mended(&history.joined(header, lines, time), kind);
        };
        check(Kind::HistoryRows, PERIOD, &until_next, None);
        check(Kind::HistoryRows, PERIOD, &until_eve, None);
        check(Kind::HistoryRows, "since", &|version, start, _| format!("{version},{}", day(start)), None);
        check(Kind::OverlappingPeriods, PERIOD, &until_next, Some(CLOSED));
        check(Kind::PeriodGaps, PERIOD, &until_eve, Some(HALF_OPEN));
        check(Kind::InvertedPeriods, "valid_to,valid_from", &until_next, Some(HALF_OPEN));
        let closed_late = |version, start, next| until_next(version, start, next + 2);
        check(Kind::OverlappingPeriods, PERIOD, &closed_late, Some(HALF_OPEN));
        let in_two_zones = |version: String, start, next| {
            format!("{},z\n{},y", until_next(version.clone(), start, next), until_next(version + "y", start, next))
        };
        check(Kind::OverlappingPeriods, "valid_from,valid_to,zone", &in_two_zones, Some(HALF_OPEN));
        let corrected = |version: String, start, _| format!("{version}x,{0},1\n{version},{0},2", day(start));
        check(Kind::AsOfTies, "since,revision", &corrected, Some("day >= since"));
    }
}

#[test]
fn costs_and_marks_agree_with_a_nested_loop() {
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let rows: Vec<[u32; 2]> = (0..12).map(|row| [row % 2, rng.u32(..20)]).collect();
        let periods: Vec<[u32; 3]> = (0..7).map(|row| [row % 2, rng.u32(..15), rng.u32(3..20)]).collect();
        let includes_end = rng.bool();
        let matches = |&[key, at]: &[u32; 2]| {
            let holds =
                |&&[own, from, to]: &&[u32; 3]| own == key && (from..to + u32::from(includes_end)).contains(&at);
            periods.iter().filter(holds).count() as u64
        };
        let csv = |header: &str, lines: Vec<String>| format!("{header}\n{}", lines.join("\n"));
        let left = csv("k,day", rows.iter().map(|[key, at]| format!("{key},{at}")).collect());
        let right =
            csv("k,valid_from,valid_to", periods.iter().map(|[k, from, to]| format!("{k},{from},{to}")).collect());
        let document = timed(&left, &right, "k", if includes_end { CLOSED } else { HALF_OPEN });

        let found = findings(&document, 0);
        let affected = |kind| found.iter().filter(|own| own.kind == kind).map(|own| own.affected).sum::<u64>();
        let lost = rows.iter().filter(|row| matches(row) == 0).count() as u64;
        assert_eq!(
            affected(Kind::OverlappingPeriods),
            rows.iter().map(matches).filter(|&count| count > 1).sum::<u64>(),
            "{seed}"
        );
        assert_eq!(affected(Kind::PeriodGaps).max(affected(Kind::InvertedPeriods)), lost, "{seed}");

        for lane in &picture(&document).timeline.unwrap().lanes {
            for dot in &lane.dots {
                let expected = matches(&rows[dot.row as usize]);
                let covers = |[start, end]: [f64; 2]| start < dot.place && dot.place < end;
                let under = lane.bars.iter().filter(|bar| !bar.is_flawed && covers(bar.span)).count() as u64;
                let marks =
                    |is_gap| lane.marks.iter().any(|own| (own.kind == SeamKind::Gap) == is_gap && covers(own.span));
                assert_eq!((under, marks(false)), (expected, expected > 1), "{seed}");
                assert!(expected == 0 || !marks(true), "{seed}");
            }
        }
    }
}

#[test]
fn a_time_is_suggested_only_where_the_columns_look_like_it() {
    let suggested =
        |left, right| picture(&joined(left, right, "k", "left")).suggested_time.map(|time| time.to_string());
    let sales = "k,born_on,sold_on,qty\n1,1980-01-01,2025-01-05,3";
    assert_eq!(suggested(sales, "k,start,end\n1,2025-01-01,2025-01-31").unwrap(), "sold_on within [start, end]");
    let rates = "k,day,rate\n1,2025-01-01,2\n1,2025-01-02,3";
    assert_eq!(suggested(sales, rates).unwrap(), "latest day at or before sold_on");
    assert_eq!(suggested(sales, "k,updated_on\n1,2025-01-01"), None);
    assert_eq!(suggested(sales, "k,min_stock,max_stock\n1,2,9"), None);
    assert_eq!(picture(&Document::opening()).suggested_time, None);
}

#[test]
fn a_long_key_is_drawn_from_just_before_its_first_fault() {
    let band = |number: u32| format!("{},{}\n", number * 10, number * 10 + if number == 300 { 15 } else { 10 });
    let right = "valid_from,valid_to\n".to_owned() + &(0..500).map(band).collect::<String>();
    let left = "day\n".to_owned() + &(0..1000).map(|row| format!("{}\n", row * 5 + 2)).collect::<String>();
    let picture = picture(&timed(&left, &right, "", HALF_OPEN));
    let Timeline { lanes, .. } = &*picture.timeline.unwrap();
    let [lane] = &lanes[..] else { panic!("{lanes:?}") };
    assert_eq!((lane.bars.len(), lane.bars[0].row, &*lane.marks[0].words), (40, 299, "from 3010 to 3015"));
    let doubled: Vec<_> =
        lane.dots.iter().filter(|dot| dot.key.matches(Side::Left) == 2).map(|dot| &dot.time).collect();
    assert_eq!(doubled, ["3012"]);
}
