use std::rc::Rc;

use joinlens_core::{DataType, JoinType};
use joinlens_scenario::{Chain, KeyStatistics, Member, Sheet};

fn chain(tables: &[(&str, &[&str])]) -> Chain {
    let mut chain = Chain::new(Vec::<Member>::new());
    for (name, columns) in tables {
        chain.add(&Sheet::with_columns(name, columns.iter().map(|&column| (column, DataType::BigInt)))).unwrap();
    }
    chain
}

fn ties(member: &Member) -> Vec<String> {
    member.on.iter().map(|tie| format!("{}.{} = {}", tie.table, tie.columns[0], tie.columns[1])).collect()
}

#[test]
fn a_table_that_loses_its_keys_is_tied_again() {
    let mut chain = chain(&[("a", &["id"]), ("b", &["id"]), ("c", &["id"])]);
    assert_eq!(ties(&chain.members[2]), ["a.id = id"]);
    chain.remove(0);
    assert_eq!(chain.members.iter().map(ties).collect::<Vec<_>>(), [vec![], vec!["b.id = id"]]);
}

#[test]
fn a_table_that_was_left_out_comes_back_as_it_was() {
    let mut chain = chain(&[("a", &["id", "other"]), ("b", &["id"]), ("c", &["id"])]);
    let last = &mut chain.members[2];
    (last.how, last.filter, last.broadcast, last.on[0].columns[0]) =
        (JoinType::Left, "id > 1".into(), true, "other".into());
    let before = chain.clone();
    chain.adopt(before.members[..2].to_vec());
    chain.add_again(0).unwrap();
    assert_eq!(chain, before);
}

#[test]
fn a_table_whose_partner_has_changed_comes_back_with_another_key() {
    let mut chain = chain(&[("a", &["id"]), ("b", &["id"]), ("c", &["id"])]);
    chain.adopt(chain.members[..2].to_vec());
    chain.replace(0, Rc::new(Sheet::with_columns("a", [("key", DataType::BigInt)]))).unwrap();
    chain.add_again(0).unwrap();
    assert_eq!(ties(&chain.members[2]), ["b.id = id"]);
}

#[test]
fn the_first_table_comes_back_with_its_keys_statistics() {
    let mut chain = chain(&[("a", &["id"]), ("b", &["id"]), ("c", &["x"])]);
    chain.members[1].on[0].keys = Some(KeyStatistics { distinct: [100.0, 50.0], share: 0.25 });
    chain.adopt(chain.members[1..].iter().map(|member| Member::new(member.sheet.clone())).collect());
    chain.add_again(0).unwrap();
    assert_eq!(ties(&chain.members[2]), ["b.id = id"]);
    assert_eq!(chain.members[2].on[0].keys, Some(KeyStatistics { distinct: [50.0, 100.0], share: 0.5 }));
}

#[test]
fn code_can_bring_back_a_table_that_it_left_out() {
    let mut chain = chain(&[("a", &["id"]), ("b", &["id"]), ("Third", &["id"])]);
    let before = chain.clone();
    chain.adopt(before.members[..2].to_vec());
    assert_eq!(chain.with_aside_in("a.join(b)").members.len(), 2);
    chain.adopt(chain.with_aside_in("SELECT * FROM a, b, third").members);
    assert_eq!(chain, before);
}
