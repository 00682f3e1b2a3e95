mod common;

use joinlens_core::Side;
use joinlens_diagnose::Kind;
use joinlens_document::{Document, Edit};
use joinlens_query::JoinEdit;
use joinlens_session::{Example, ExampleRequest, Scene, Session, TicketRequest};

fn example(session: &mut Session, document: &Document, is_masked: bool) -> Example {
    session.example(&ExampleRequest { scene: Scene::of(document, 0), is_masked }).unwrap()
}

#[test]
fn a_large_join_gives_a_few_masked_rows_with_its_findings() {
    let order = |n: u32| {
        let padding = if n.is_multiple_of(7) { " " } else { "" };
        format!("Client-{}{padding},Wexford{n},2024-03-{:02}\n", 50_000 + n % 900, 1 + n % 28)
    };
    let client = |n: u32| format!("Client-{},Quimby,{}\n", 50_000 + n, 77_000 + n).repeat(1 + usize::from(n == 640));
    let mut session = Session::default();
    let orders = format!("client,town,day\n{}", (0..6000).map(order).collect::<String>());
    let clients = format!("client,name,salary\n{}", (0..900).map(client).collect::<String>());
    let sheets = [("orders", orders), ("clients", clients)].map(|(name, csv)| common::opened(&mut session, name, &csv));
    let keys = Edit::Join(0, JoinEdit::SetKeys(vec![["client".into(), "client".into()]]));
    let document = common::edited(&Document::of_tables(&sheets).unwrap(), &[keys]);

    let masked = example(&mut session, &document, true);
    assert!(
        [Kind::NearMiss, Kind::ExactDuplicates].iter().all(|kind| masked.kept.contains(&kind.title().into())),
        "{masked:?}"
    );
    let link = masked.document.to_link(true).unwrap().document;
    assert!(link.tables().iter().all(|sheet| (3..40).contains(&sheet.row_count())));
    let left = common::outcome(&mut session, Scene::of(&link, 0)).unwrap().sides[Side::Left];
    assert!(left.unmatched > 0 && left.matched_many > 0 && left.rows > left.unmatched + left.matched_many);
    let real = example(&mut session, &document, false).document.to_json();
    for secret in ["Client", "Wexford", "Quimby", "50640", "77640", "2024"] {
        assert!(real.contains(secret) && !link.to_json().contains(secret), "{secret}");
    }
}

/// These findings read what masking must change: a date's spelling, or the last digits of a number.
const LOST: [&str; 3] = ["date-spellings", "float-drift-vlookup", "scientific-notation-ids"];

#[test]
fn masking_keeps_the_counts_and_the_findings() {
    let mut lost = Vec::new();
    for (name, document) in common::all() {
        let mut session = Session::default();
        if common::outcome(&mut session, Scene::of(&document, 0)).is_err() {
            continue;
        }
        let [real, masked] = [false, true].map(|is_masked| example(&mut session, &document, is_masked));
        let mut counts = |example: &Example| {
            common::outcome(&mut session, Scene::of(&example.document, 0)).map(|outcome| outcome.sides).ok()
        };
        if counts(&real) != counts(&masked) || real.kept != masked.kept {
            lost.push(name);
        }
    }
    assert_eq!(lost, LOST);
}

#[test]
fn the_report_has_every_join_and_keeps_names_as_text() {
    let tables =
        [("a|*b*", "k,j\n1,5\n1,5\n2,6\n3,7\n"), ("<i>", "k,_x\n1,a\n1,a\n2,b\n"), ("third", "j,y\n5,c\n6,d\n")];
    let text = Session::default().ticket(&TicketRequest::of(&common::of_tables(&tables))).unwrap();
    let rows: Vec<&str> = text.lines().filter(|line| line.starts_with('|')).skip(2).collect();
    assert!(
        rows[0].starts_with(r"| 1 | a\|\*b\* inner join \<i\> |") && rows[0].ends_with("| 4 | 5 | 1 | 2 |"),
        "{text}"
    );
    assert!(rows[1].ends_with("| 5 | 5 | 0 | 0 |") && text.contains("- **Exact copies** (problem)."), "{text}");
    assert!(!text.contains("<i>"));
}
