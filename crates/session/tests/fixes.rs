//! Each fix mends what it claims to. Random healthy tables get one fault, and the fix must give the healthy join back.
#![cfg(feature = "full")]

mod common;

use common::{exported_result, findings, fixed, joined};
use fastrand::Rng;
use joinlens_core::Value;
use joinlens_diagnose::Kind;
use joinlens_document::Document;
use joinlens_session::{Scene, Session};

const ROUNDS: u64 = 6;

/// Sales that each refer to one of the shops, by its number.
struct Healthy {
    shops: u32,
    sales: Vec<u32>,
}

fn each_round(test: impl Fn(&Healthy)) {
    for seed in 0..ROUNDS {
        let mut rng = Rng::with_seed(seed);
        let shops = rng.u32(12..30);
        let sales = (0..shops).chain((0..rng.u32(20..40)).map(|_| rng.u32(..shops))).collect();
        test(&Healthy { shops, sales });
    }
}

impl Healthy {
    fn left(&self, key: impl Fn(u32) -> String) -> String {
        let line = |(sale, &shop)| format!("\"{}\",t{sale},{}\n", key(shop), shop % 7 + 1);
        "k,sale,qty\n".to_owned() + &self.sales.iter().enumerate().map(line).collect::<String>()
    }

    /// `lines` gives all the lines of a shop.
    fn right(&self, header: &str, lines: impl Fn(u32) -> String) -> String {
        format!("{header}\n{}", (0..self.shops).map(|shop| lines(shop) + "\n").collect::<String>())
    }

    fn plain_right(&self, key: impl Fn(u32) -> String) -> String {
        self.right("k,shop", |shop| format!("{},shop{shop}", key(shop)))
    }

    /// Each sale is in the result once, with its own shop.
    #[track_caller]
    fn assert_is_restored(&self, document: &Document) -> Vec<String> {
        let mut rows = result(document).split_off(1);
        rows.sort_by_key(|row| row.split(',').find_map(|cell| cell.strip_prefix('t')?.parse::<u32>().ok()));
        assert_eq!(rows.len(), self.sales.len(), "{rows:#?}");
        for (row, shop) in rows.iter().zip(&self.sales) {
            assert!(row.split(',').any(|cell| cell == format!("shop{shop}")), "{row} lacks shop{shop}");
        }
        rows
    }
}

fn result(document: &Document) -> Vec<String> {
    exported_result(&mut Session::default(), Scene::of(document, 0))
}

/// After the fix whose label starts so, which must also end its finding.
#[track_caller]
fn mended(document: &Document, kind: Kind, label: &str) -> Document {
    let found = findings(document, 0);
    let fixes = found.iter().filter(|finding| finding.kind == kind).flat_map(|finding| &finding.fixes);
    let Some(fix) = fixes.into_iter().find(|fix| fix.label.starts_with(label)) else {
        panic!("no {label} in {found:#?}")
    };
    let mended = fixed(document, 0, fix);
    let is_left = |finding: &joinlens_diagnose::Finding| finding.kind == kind && !finding.fixes.is_empty();
    assert!(!findings(&mended, 0).iter().any(is_left), "{label}");
    mended
}

fn code(shop: u32) -> String {
    format!("e{shop}x")
}

#[test]
fn cleaning_a_key_restores_the_join_and_keeps_the_values() {
    type Spelling = fn(u32) -> String;
    let day: Spelling = |shop| Value::Date(20_000 + shop as i32).to_string();
    let spellings: [(Spelling, Spelling); 13] = [
        (|shop| format!(" e{shop}x  "), code),
        (|shop| format!("e{shop}x\u{200b}"), code),
        (|shop| format!("E{shop}X"), code),
        (|shop| format!("é{shop}x"), code),
        (|shop| format!("ｅ{shop}x"), code),
        (|shop| format!("e-{shop}.x"), code),
        (|shop| format!("'e{shop}x"), code),
        (|shop| format!("e{shop}x.{}", shop % 5), code),
        (code, |shop| format!("EU_e{shop}x")),
        (|shop| format!("C-{shop}"), |shop| shop.to_string()),
        (|shop| format!("{shop:04}"), |shop| format!("{shop:03}")),
        (|shop| (45_569 + shop).to_string(), day),
        (|shop| format!("2025-03-{:02} 14:30:00", shop + 1), |shop| format!("2025-03-{:02} 09:30:00", shop + 1)),
    ];
    each_round(|healthy| {
        for (left, right) in spellings {
            let document = joined(&healthy.left(left), &healthy.plain_right(right), "k", "inner");
            let rows = healthy.assert_is_restored(&mended(&document, Kind::NearMiss, ""));
            assert!(rows[0].contains(&left(0)), "{} is not in {}", left(0), rows[0]);
        }
    });
}

#[test]
fn each_way_to_keep_one_record_keeps_the_right_one() {
    each_round(|healthy| {
        let with =
            |header, lines: fn(u32) -> String| joined(&healthy.left(code), &healthy.right(header, lines), "k", "inner");
        let copies = with("k,shop", |n| format!("e{n}x,shop{n}\n").repeat(1 + n as usize % 3).trim_end().to_owned());
        healthy.assert_is_restored(&mended(&copies, Kind::ExactDuplicates, "Remove the copies"));
        let versions = with("k,shop,version,is_current", |n| format!("e{n}x,shop{n},10,true\ne{n}x,old,9,false"));
        healthy.assert_is_restored(&mended(&versions, Kind::HistoryRows, "Keep the latest"));
        healthy.assert_is_restored(&mended(&versions, Kind::HistoryRows, "Keep the rows"));
    });
}

#[test]
fn a_better_key_restores_the_join() {
    each_round(|healthy| {
        let line = |(sale, shop)| format!("{sale},{shop},t{sale},z{},EUR\n", shop % 4);
        let left =
            "id,shop_id,sale,zone,unit\n".to_owned() + &healthy.sales.iter().enumerate().map(line).collect::<String>();
        let right = healthy.right("id,shop", |n| format!("{n},shop{n}"));
        healthy.assert_is_restored(&mended(&joined(&left, &right, "id", "inner"), Kind::WrongKey, "Join on"));
        let right = healthy.right("shop_id,shop,unit", |n| format!("{n},shop{n},EUR"));
        healthy.assert_is_restored(&mended(&joined(&left, &right, "unit", "inner"), Kind::CrossProduct, "Join on"));
        let right = healthy.right("shop_id,shop,zone", |n| format!("{n},shop{n},z{}\n{n},other,z9", n % 4));
        healthy.assert_is_restored(&mended(&joined(&left, &right, "shop_id", "inner"), Kind::MissingKeyColumn, "Add"));
    });
}

#[test]
fn codes_compared_as_text_lose_their_false_matches() {
    each_round(|healthy| {
        let left = healthy.left(|shop| format!("{shop}.1")) + "3.20,t999,1\n";
        let right = healthy.plain_right(|shop| format!("{shop}.1")) + "3.2,other\n";
        healthy.assert_is_restored(&mended(&joined(&left, &right, "k", "inner"), Kind::FalseMatch, "Compare"));
    });
}

#[test]
fn nulls_placeholders_and_types_are_mended() {
    each_round(|healthy| {
        let left = healthy.left(code).replace("\"e0x\"", "");
        let right = healthy.plain_right(code).replace("\ne0x", "\n");
        healthy.assert_is_restored(&mended(&joined(&left, &right, "k", "inner"), Kind::NullKeys, "Let NULL"));
        let left = healthy.left(code) + "guest,t998,1\nguest,t999,1\n";
        let right = healthy.plain_right(code) + "guest,a\nguest,b\n";
        healthy.assert_is_restored(&mended(&joined(&left, &right, "k", "inner"), Kind::HotKey, "Treat"));
        let right = healthy.plain_right(|shop| shop.to_string()) + "none,other\n";
        let mixed = joined(&healthy.left(|shop| shop.to_string()), &right, "k", "inner");
        for label in ["Compare both as text", "Read the text as"] {
            healthy.assert_is_restored(&mended(&mixed, Kind::KeyTypeMismatch, label));
        }
    });
}

#[test]
fn keeping_rows_and_a_semi_join_give_each_left_row_once() {
    each_round(|healthy| {
        let half = healthy.plain_right(|shop| code(shop * 2));
        let kept = mended(&joined(&healthy.left(code), &half, "k", "inner"), Kind::DroppedRows, "Keep them");
        let conflicts = healthy.plain_right(code) + "e1x,other\n";
        let semi =
            mended(&joined(&healthy.left(code), &conflicts, "k", "inner"), Kind::ConflictingDuplicates, "Use a semi");
        assert_eq!([kept, semi].map(|document| result(&document).len() - 1), [healthy.sales.len(); 2]);
    });
}

#[test]
fn aggregating_details_keeps_both_totals() {
    each_round(|healthy| {
        let shops = healthy.right("k,fee", |shop| format!("{},{}", code(shop), shop % 3 + 5));
        let rows = result(&mended(&joined(&shops, &healthy.left(code), "k", "inner"), Kind::ChangedTotal, "Aggregate"));
        assert_eq!(rows[0], "k,fee,lookup_rows,sum_qty");
        let sum = |at: usize| {
            rows[1..].iter().map(|row| row.split(',').nth(at).unwrap().parse::<u32>().unwrap()).sum::<u32>()
        };
        assert_eq!(sum(1), (0..healthy.shops).map(|shop| shop % 3 + 5).sum::<u32>());
        assert_eq!(sum(3), healthy.sales.iter().map(|shop| shop % 7 + 1).sum::<u32>());
    });
}
