//! A key takes a short cut to the bits of its fact. It must agree with the general way, which takes a `Fact`.

use bitplan::{Agent, Crowd, Domain, FactValue, Key, State, Value};
use std::fmt::Debug;

bitplan::domain! {
    #[allow(unread_fact)]
    mod farm;
    type Thing;
    type Cow: Thing;
    type Gate: Thing = [Main, ..];
    type Crate = pool(3);
    type Shed = [Dairy, Barn, Sty];
    type Tool = [Rake, Hoe];
    sensed wet;
    sensed heat: -40..=50;
    sensed kept(Shed, Tool): 3..=1000;
    sensed shelter(Tool): Option<Shed>;
    sensed home: Shed;
    sensed milked(Cow);
    sensed paces(Thing, Gate, Shed): 0..=7;
    sensed rung(2..=5);
    sensed watched(Shed): Option<Thing>;
    sensed leader: Cow;
    sensed full(Crate);
    sensed held: Option<Crate>;
    shared hay(Shed): 0..=9;
    fixed tame(Cow);
    var led(Cow);
    derived dry = !wet;
    verb lead(cow: Cow) { pre: tame(cow), dry; effect: led(cow); }
    goal herd(cow: Cow) { want: led(cow); }
    level home_farm { objects: Cow = [Daisy, Bess], Gate = [Back]; init: tame(Daisy); }
}

use farm::{Cow, Gate, Shed, Thing, Tool};

/// Writes each value both ways, in a state and in a crowd, and compares the errors, the states and what is read back.
fn agree<D: Domain, V: FactValue + Debug>(
    crowd: &mut Crowd<D>,
    key: Key<D, V>,
    values: impl IntoIterator<Item = V>,
) {
    let agent = crowd.spawn(Agent::new());
    let mut quick: State<D> = crowd.state(agent);
    let mut general = quick.clone();
    for value in values {
        let expected = general.set_value(key.fact(), value);
        assert_eq!(quick.set(key, value), expected, "{key:?} = {value:?}");
        assert_eq!(crowd.set(agent, key, value).is_ok(), expected.is_ok(), "{key:?} = {value:?}");
        assert_eq!(quick, general, "{key:?} = {value:?}");
        assert_eq!(crowd.state(agent), general, "{key:?} = {value:?}");
        for read in [quick.get(key), crowd.get(agent, key)] {
            assert_eq!(Into::<Value>::into(read), general.value(key.fact()), "{key:?} = {value:?}");
        }
    }
    crowd.despawn(agent);
}

/// `others` may have objects that the level lacks.
fn check_level(level: &farm::Level, others: &farm::Level) {
    let crowd = &mut Crowd::new(level);
    let flags = [true, false, true];
    agree(crowd, farm::wet(), flags);
    agree(crowd, farm::dry(), flags);
    agree(crowd, farm::heat(), [-41, -40, 50, 51, i32::MIN, i32::MAX, 0]);
    agree(crowd, farm::home(), Shed::ALL);
    agree(crowd, farm::leader(), others.objects::<Cow>());
    for number in -1..8 {
        agree(crowd, farm::rung(number), flags);
    }
    for cow in others.objects::<Cow>() {
        for key in [farm::milked(cow), farm::tame(cow), farm::led(cow)] {
            agree(crowd, key, flags);
        }
    }
    for shed in Shed::ALL {
        agree(crowd, farm::hay(shed), [9, 10, 4]);
        agree(crowd, farm::watched(shed), others.objects::<Thing>().map(Some).chain([None]));
        for tool in Tool::ALL {
            agree(crowd, farm::kept(shed, tool), [2, 3, 1000, 1001, 512]);
            agree(crowd, farm::shelter(tool), [Some(shed), None]);
        }
        for thing in others.objects::<Thing>() {
            for gate in others.objects::<Gate>() {
                agree(crowd, farm::paces(thing, gate, shed), [7, 8, 1]);
            }
        }
    }
}

#[test]
fn keys_agree_with_facts_in_static_levels_and_in_those_made_in_play() {
    let mut builder = farm::HOME_FARM.initial_state().to_builder();
    for index in 0..70 {
        builder.add::<Cow>(&format!("cow{index}")).unwrap();
        if index % 30 == 0 {
            builder.add::<Gate>(&format!("gate{index}")).unwrap();
        }
    }
    let large = builder.build().unwrap();
    let mut builder = large.initial_state().to_builder();
    builder.remove(large.object::<Cow>("cow7").unwrap()).unwrap();
    let thinned = builder.build().unwrap();
    for level in [&farm::HOME_FARM, &large, &thinned] {
        check_level(level, &large);
    }
}

#[test]
fn a_key_does_not_take_an_object_for_the_next_in_its_slot() {
    let crowd = &mut Crowd::new(&farm::HOME_FARM);
    let mut crates: Vec<farm::Crate> = (0..3).map(|_| crowd.add().unwrap()).collect();
    crowd.remove(crates[1]).unwrap();
    crates.push(crowd.add().unwrap());
    for one in &crates {
        agree(crowd, farm::full(*one), [true, false]);
    }
    agree(crowd, farm::held(), crates.iter().copied().map(Some).chain([None]));

    let agent = crowd.spawn(Agent::new());
    crowd.set(agent, farm::full(crates[3]), true).unwrap();
    assert!(!crowd.get(agent, farm::full(crates[1])));
    assert!(!crowd.state(agent).get(farm::full(crates[1])));
}
