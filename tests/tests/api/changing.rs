//! Levels whose objects come and go in play, and their saves.

use bitplan::save::{LostKind, SavedLevel};
use bitplan::{Agent, Crowd, Level, Planner, Value};
use fastrand::Rng;
use market::{Domain, Fact, Goal, LevelBuilder, Stall, Ware};
use std::collections::BTreeMap;

bitplan::domain! {
    mod market;
    type Stall;
    type Ware;
    fixed sells(Stall, Ware);
    shared stock(Ware): 0..=40;
    shared dearest: Option<Ware>;
    var owns(Ware);
    sensed wish: Option<Ware>;
    sensed coins: 0..=300;
    verb buy(stall: Stall, ware: Ware) { pre: sells(stall, ware); effect: stock(ware) -= 1, coins -= 2, owns(ware); }
    goal get(ware: Ware) { want: owns(ware); }
    goal covet { want: wish == dearest; }
}

fn add_ware(builder: &mut LevelBuilder, stall: Stall, number: usize) -> Ware {
    let ware = builder.add(&format!("ware {number}")).unwrap();
    builder.set(market::sells(stall, ware), true).unwrap();
    builder.set(market::stock(ware), 20).unwrap();
    ware
}

fn fair(wares: usize) -> (LevelBuilder, Stall, Vec<Ware>) {
    let mut builder = LevelBuilder::new("fair");
    let stall = builder.add("corner").unwrap();
    builder.set(market::coins(), 300).unwrap();
    let wares = (0..wares).map(|number| add_ware(&mut builder, stall, number)).collect();
    (builder, stall, wares)
}

fn in_slices(builder: LevelBuilder, budget: u64) -> (Level<Domain>, usize) {
    let mut grounding = builder.start();
    (1..).find_map(|calls| Some((grounding.resume(budget).unwrap()?, calls))).unwrap()
}

/// The facts of a state by name, without those that are false or `None`.
fn named(state: &market::State) -> BTreeMap<String, Value> {
    let is_set = |(_, value): &(Fact, Value)| !matches!(value, Value::Bool(false) | Value::Object(None));
    state
        .facts()
        .filter(is_set)
        .map(|(fact, value)| (state.level().display(fact).to_string(), value))
        .collect()
}

#[test]
fn grounding_takes_as_many_frames_as_its_budget_asks() {
    let (whole, calls) =
        [1, 10].map(|budget| in_slices(fair(300).0, budget)).into_iter().unzip::<_, _, Vec<_>, Vec<_>>();
    assert!(calls[1] > 10 && calls[0] > 5 * calls[1], "{calls:?}");
    assert_eq!(whole[0].save(), whole[1].save());
    assert!(fair(300).0.start().resume(0).unwrap().is_none());
}

#[test]
fn characters_keep_their_facts_while_objects_come_and_go() {
    let (mut rng, (builder, stall, mut wares)) = (Rng::with_seed(3), fair(70));
    let mut crowd = Crowd::new(&builder.build().unwrap()).with_budget(50);
    let buyers = [(); 3].map(|()| crowd.spawn(Agent::new().with_goals::<Goal>([])));
    let (first_size, first_words) = (crowd.level().table_bytes(), crowd.state(buyers[0]).facts().count());
    for round in 0..40 {
        let gone = wares.swap_remove(rng.usize(..70));
        buyers.iter().for_each(|id| {
            crowd
                .set(*id, market::wish(), Some(if rng.bool() { gone } else { wares[rng.usize(..69)] }))
                .unwrap()
        });
        let new = crowd
            .edit_level(|builder| builder.remove(gone).map(|()| add_ware(builder, stall, 100 + round)))
            .unwrap();
        // The game goes on meanwhile.
        for id in buyers {
            let ware = wares[rng.usize(..69)];
            crowd.set(id, market::owns(ware), true).unwrap();
            crowd.set(id, market::stock(ware), rng.i32(0..=40)).unwrap();
            assert_ne!(crowd.get(id, market::wish()), Some(gone));
        }
        crowd.set_shared(market::dearest(), Some(wares[rng.usize(..69)])).unwrap();
        let gone_name = format!("({})", crowd.level().name_of(gone).unwrap());
        let expected = buyers.map(|id| {
            let mut facts = named(&crowd.state(id));
            facts.retain(|name, _| !name.ends_with(&gone_name));
            facts.insert(format!("stock(ware {})", 100 + round), Value::Integer(20));
            facts
        });

        while crowd.is_grounding() {
            crowd.tick(std::time::Duration::ZERO, |_| ());
        }
        assert_eq!(buyers.map(|id| named(&crowd.state(id))), expected);
        wares.push(new);
    }
    assert_eq!(crowd.state(buyers[0]).facts().count(), first_words);
    assert!(crowd.level().table_bytes() < first_size * 5 / 4, "removed objects have left something behind");
}

#[test]
fn one_character_s_grounding_takes_in_another_s_inventory() {
    let (builder, stall, wares) = fair(2);
    let level = builder.build().unwrap();
    let (one, mut other) = (level.initial_state(), level.initial_state());
    other.apply(market::Action::Buy { stall, ware: wares[0] }, &mut ()).unwrap();
    let mut builder = one.to_builder();
    builder.remove(stall).unwrap();
    assert!(other.carry_over(&builder.build().unwrap()).unwrap().get(market::owns(wares[0])));
}

/// A level with a gap in its ids.
fn played() -> (Level<Domain>, Ware) {
    let (builder, stall, wares) = fair(3);
    let mut builder = builder.build().unwrap().initial_state().to_builder();
    builder.remove(wares[1]).unwrap();
    let late = add_ware(&mut builder, stall, 3);
    builder.set(market::dearest(), Some(late)).unwrap();
    (builder.build().unwrap(), late)
}

/// Never rewrite these files, nor the domain above.
const VERSION_1: (&str, &[u8]) =
    (include_str!("fixtures/fair.json"), include_bytes!("fixtures/fair.postcard"));

#[test]
fn a_saved_level_comes_back_with_the_same_ids_and_plans() {
    let (level, late) = played();
    let fresh = postcard::to_allocvec(&level.save()).unwrap();
    let saves: [SavedLevel; 3] = [
        postcard::from_bytes(&fresh).unwrap(),
        serde_json::from_str(VERSION_1.0).unwrap(),
        postcard::from_bytes(VERSION_1.1).unwrap(),
    ];
    for saved in saves {
        let restored = LevelBuilder::restore(&saved);
        assert_eq!(restored.lost, []);
        let state = restored.value.build().unwrap().initial_state();
        assert_eq!(named(&state), named(&level.initial_state()));
        let plan = Planner::new().plan(&state, Goal::Get { ware: late }, &mut ()).unwrap().to_string();
        assert_eq!(plan, "buy(corner, ware 3)");
    }
}

#[test]
fn a_damaged_level_is_an_error() {
    let (saved, bytes) = (played().0.save(), postcard::to_allocvec(&played().0.save()).unwrap());
    for place in 0..bytes.len() {
        assert!(postcard::from_bytes::<SavedLevel>(&bytes[..place]).is_err());
        for bit in 0..8 {
            let mut damaged = bytes.clone();
            damaged[place] ^= 1 << bit;
            assert!(postcard::from_bytes::<SavedLevel>(&damaged).ok().is_none_or(|read| read == saved));
        }
    }
    let newer = serde_json::to_string(&saved).unwrap().replace("\"version\":1", "\"version\":2");
    assert!(serde_json::from_str::<SavedLevel>(&newer).unwrap_err().to_string().contains("version 2"));
}

#[test]
fn a_patched_domain_lists_what_a_saved_level_loses() {
    bitplan::domain! {
        mod patched;
        type Ware;
        shared stock(Ware): 0..=40;
        verb sell(ware: Ware) { effect: stock(ware) += 1; }
        goal fill(ware: Ware) { want: stock(ware) == 40; }
    }
    let restored = patched::LevelBuilder::restore(&played().0.save());
    let has_lost = |kind, name: &str| restored.lost.iter().any(|lost| lost.kind == kind && lost.name == name);
    assert!(has_lost(LostKind::Object, "corner") && has_lost(LostKind::Fact, "coins"));
    assert_eq!(restored.value.build().unwrap().initial_state().facts().count(), 3);
}
