//! Hundreds of things that may lie anywhere. `==` between two facts is compared with the same condition, spelt out.

use bitplan::{Plan, Planner, Search};
use fastrand::Rng;

bitplan::domain! {
    mod yard;
    type Place; type Thing;
    type Kind = [Log, Brick, Nail];
    fixed road(Place, Place);
    fixed dump(Place);
    sensed is_spelt_out;
    sensed here: Place;
    sensed lies(Thing): Option<Place>;
    sensed kind(Thing): Kind;
    sensed holds(Kind): 0..=3;
    sensed first: Thing;
    sensed rested;

    verb walk(to: Place) { pre: road(here, to); effect: here = to; cost: 2; }
    verb pick(thing: Thing) { pre: !is_spelt_out, lies(thing) == Some(here); effect: lies(thing) = None, holds(kind(thing)) += 1; }
    verb pick_slowly(thing: Thing, place: Place) {
        pre: is_spelt_out, here == place, lies(thing) == Some(place);
        effect: lies(thing) = None, holds(kind(thing)) += 1;
    }
    verb order(thing: Thing, place: Place) { pre: dump(place), lies(thing) == None, first == thing; effect: lies(thing) = Some(place); cost: 9; }
    verb rest(thing: Thing) { pre: !is_spelt_out, first == thing, lies(thing) != Some(here); effect: rested; }
    verb rest_slowly(thing: Thing, place: Place) {
        pre: is_spelt_out, first == thing, here == place, lies(thing) != Some(place);
        effect: rested;
    }
    goal stock { want: holds(Log) >= 2, rested; }
}

#[test]
fn equal_facts_give_the_plans_of_their_spelt_out_form() {
    let (mut builder, mut random) = (yard::LevelBuilder::new("yard"), Rng::with_seed(3));
    let places: Vec<yard::Place> =
        (0..33).map(|number| builder.add(&format!("p{number}")).unwrap()).collect();
    let things: Vec<yard::Thing> =
        (0..33).map(|number| builder.add(&format!("t{number}")).unwrap()).collect();
    // The last three places are cut off.
    for pair in places[..30].windows(2) {
        [(pair[0], pair[1]), (pair[1], pair[0])]
            .into_iter()
            .for_each(|(a, b)| builder.set(yard::road(a, b), true).unwrap());
    }
    builder.set(yard::dump(places[7]), true).unwrap();
    let (level, mut outcomes) = (builder.build().unwrap(), [0; 2]);
    for _ in 0..12 {
        let mut state = level.initial_state();
        state.set(yard::here(), places[random.usize(..30)]).unwrap();
        state.set(yard::first(), things[0]).unwrap();
        for thing in &things[..random.usize(1..7)] {
            state
                .set(yard::lies(*thing), Some(places[random.usize(..33)]).filter(|_| random.u8(..5) > 0))
                .unwrap();
            state.set(yard::kind(*thing), yard::Kind::ALL[random.usize(..2)]).unwrap();
        }
        let built = yard::holds(yard::Kind::Brick).at_least(1).and(yard::lies(things[1]).is(None));
        let mut costs = |is_spelt_out, search| {
            state.set(yard::is_spelt_out(), is_spelt_out).unwrap();
            let mut planner = Planner::new().with_search(search);
            let declared = planner.plan(&state, yard::Goal::Stock, &mut ()).map(Plan::into_owned);
            [declared, planner.plan(&state, &built, &mut ()).map(Plan::into_owned)].map(|plan| {
                let (plan, mut state) = (plan.ok()?, state.clone());
                Some(plan.iter().map(|action| state.apply(action, &mut ()).unwrap()).sum::<u32>())
            })
        };
        let least = costs(true, Search::Cheapest);
        assert_eq!(costs(false, Search::Cheapest), least);
        assert_eq!(costs(false, Search::Fast).map(|cost| cost.is_some()), least.map(|cost| cost.is_some()));
        least.iter().for_each(|cost| outcomes[usize::from(cost.is_some())] += 1);
    }
    assert!(outcomes.iter().all(|count| *count >= 4), "{outcomes:?}");
}

bitplan::domain! {
    mod field;
    type Place; type Thing; type Kind;
    sensed here: Place;
    sensed lies(Thing): Option<Place>;
    sensed kind(Thing): Kind;
    sensed holds(Kind): 0..=9;
    verb walk(to: Place) { effect: here = to; }
    verb pick(thing: Thing) { pre: lies(thing) == Some(here); effect: lies(thing) = None, holds(kind(thing)) += 1; }
    goal have(wanted: Kind) { want: holds(wanted) >= 1; }
}

#[test]
fn more_places_for_loose_things_take_little_room_and_little_work() {
    let measure = |count: usize| {
        let mut builder = field::LevelBuilder::new("field");
        let places: Vec<field::Place> =
            (0..count).map(|number| builder.add(&format!("p{number}")).unwrap()).collect();
        let things: Vec<field::Thing> =
            (0..100).map(|number| builder.add(&format!("t{number}")).unwrap()).collect();
        let kinds: Vec<field::Kind> =
            (0..4).map(|number| builder.add(&format!("k{number}")).unwrap()).collect();
        let (level, mut planner) = (builder.build().unwrap(), Planner::new());
        let mut state = level.initial_state();
        state.set(field::lies(things[77]), Some(places[9])).unwrap();
        let plan = planner.plan(&state, field::Goal::Have { wanted: kinds[0] }, &mut ()).unwrap();
        assert_eq!(plan.len(), 2);
        assert!(planner.work() < 60, "{}", planner.work());
        level.table_bytes()
    };
    // The indexes take a few bytes for each bit of a state.
    assert!(measure(60) - measure(20) < 10 * 100 * 40, "{} {}", measure(20), measure(60));
}
