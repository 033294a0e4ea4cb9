//! Grounding follows what it makes, and a refusal names what ran out.

use crate::{accept, file, messages};
use bitplan_tables::Tables;

fn objects(count: usize, prefix: &str) -> String {
    (0..count).map(|index| format!("{prefix}{index}, ")).collect()
}

/// A limit on steps that trying every pair would pass.
fn operators(items: &str) -> u32 {
    let input = accept(&file(items).replace("mod test", "#[limits(ground_size = 4_000)] mod test"));
    Tables::new(&input.levels[0].tables).operators().rows.count()
}

#[test]
fn alternatives_of_fixed_facts_are_joined() {
    let joins: String = (0..400).map(|door| format!("joins(D{door}, R{door}, R{}), ", door + 1)).collect();
    let map = format!(
        "type Room = [{}]; type Door = [{}]; fixed joins(Door, Room, Room); sensed room: Room; init: {joins};",
        objects(401, "R"),
        objects(400, "D")
    );
    for verb in [
        "verb pass(door: Door, to: Room) { pre: joins(door, room, to) || joins(door, to, room); effect: room = to; }",
        "derived beside(a: Room, b: Room) = any(|door: Door| joins(door, a, b) || joins(door, b, a));
         verb pass(to: Room) { pre: beside(room, to); effect: room = to; }",
    ] {
        assert_eq!(operators(&format!("{map} {verb}")), 800);
    }
}

#[test]
fn a_negated_lookup_on_two_facts_stays_small() {
    let sees: String = (0..100).map(|place| format!("sees(P{place}, P{}), ", place + 1)).collect();
    let items = format!(
        "type Place = [{}]; fixed sees(Place, Place); sensed at: Place; sensed foe: Place; var rested;
         verb rest {{ pre: !sees(foe, at); effect: rested; }} goal hide {{ want: !sees(foe, at); }} init: {sees};",
        objects(200, "P")
    );
    assert_eq!(operators(&items), 1);
}

#[test]
fn a_refusal_names_the_limit_that_was_hit() {
    let herbs = format!(
        "type Herb = [{}]; fixed power(Herb): 0..=9; sensed ripe(Herb); var brewed;",
        objects(60, "H")
    );
    for (verb, limit) in [
        ("verb mix(a: Herb, b: Herb) { effect: brewed; }", "1000 instances"),
        (
            "verb mix(a: Herb, b: Herb, c: Herb) { pre: power(a) + power(b) + power(c) > 5; effect: brewed; }",
            "24000 steps",
        ),
        (
            "verb mix { pre: any(|a: Herb, b: Herb| ripe(a) && !ripe(b)); effect: brewed; }",
            "1024 nodes in one formula",
        ),
    ] {
        let said = messages(
            &file(&format!("{herbs} {verb}")).replace("mod test", "#[limits(ground_size = 1_000)] mod test"),
        );
        assert!(said[0].contains(limit), "{said:?}");
    }
}

#[test]
fn depth_has_limits() {
    let types: Vec<_> = (0..3_000).map(|depth| format!("type T{}: T{depth};", depth + 1)).collect();
    for chain in [types.concat(), types.into_iter().rev().collect()] {
        assert_eq!(messages(&file(&format!("type T0; {chain}"))), ["types are nested past the limit of 128"]);
    }
    let stages: String = (0..3_000).map(|depth| format!("derived d{} = !d{depth};", depth + 1)).collect();
    assert!(messages(&file(&format!("sensed d0; {stages}")))[0].contains("nested past the limit of 512"));
}
