//! Pools and open lists, as a level and a state show them.

use bitplan::explain::Cause;
use bitplan::{AnsweredBy, Domain, FactRange, Id, Instance, NoPlan, Object, Planner, Value};
use bitplan_tables::Items;
use dock::{Action, Goal, Load, Place, Thing};

bitplan::domain! {
    mod dock;
    const ROOM = 1 + 2;
    type Place = [Gate, ..];
    type Thing = [Anchor];
    type Load: Thing = pool(ROOM);
    type Gull = pool(2);

    var weight(Thing): 0..=9;
    shared lies(Load): Option<Place>;
    sensed hand: Option<Thing>;
    hook worth(thing: Thing, place: Place) -> Cost = 1;
    derived loads = count(|load: Load| true);

    verb lift(thing: Thing, tries: 1..=2, place: Place) { effect: hand = Some(thing); cost: worth(thing, place); }
    verb feed(gull: Gull) { pre: loads > 0, all(|load: Load| weight(load) == 0); }
    goal hold(thing: Thing) { want: hand == Some(thing); }
    goal clear(load: Load) { want: lies(load) == None; }

    level quay { objects: Place = [Pier], Thing = [Rope]; }
}

fn load(slot: u32, generation: u32) -> Load {
    Load::from_id(Id::__of_generation(dock::QUAY.tables().pools().first.get(0) + slot, generation))
}

#[test]
fn slots_follow_the_listed_objects_and_come_before_numbers() {
    let tables = dock::QUAY.tables();
    let names: Vec<_> = tables.names().objects.iter().collect();
    assert_eq!(
        names,
        ["Gate", "Anchor", "Load#0", "Load#1", "Load#2", "Gull#0", "Gull#1", "1", "2", "Pier", "Rope"]
    );
    let pools = tables.pools();
    let columns = [pools.ty, pools.first, pools.size, pools.fact].map(|column| Vec::from_iter(column.iter()));
    assert_eq!(columns, [[2, 3], [2, 5], [3, 2], [4, 5]]);
    assert_eq!(dock::Fact::NAMES, ["weight", "lies", "hand", "loads"]);
    assert_eq!(dock::Domain::SHARED, [false, true, false, false, true, true]);
    assert_eq!([dock::Domain::HAS_POOLS, dock::Domain::HAS_CLAIMS], [true, false]);
}

#[test]
fn a_level_shows_no_slot() {
    let level = &dock::QUAY;
    let things = [Thing::Anchor, dock::quay::ROPE];
    assert_eq!(Vec::from_iter(level.objects::<Thing>()), things);
    assert_eq!(level.objects::<Load>().len(), 0);
    assert_eq!(Vec::from_iter(level.objects::<Place>()), [Place::Gate, dock::quay::PIER]);
    assert_eq!(level.object::<Load>("Load#0"), None);
    assert!(level.find_goal("clear(Load#0)").is_err());
    assert_eq!(Vec::from_iter(level.goals()), things.map(|thing| Goal::Hold { thing }));
    assert_eq!(level.actions().count(), 2 * 2 * 2);
    let held = [None, Some(things[0].id()), Some(things[1].id())];
    assert_eq!(level.range(dock::Fact::Hand), FactRange::Object(held.into()));
    assert_eq!(format!("{:?}", level.initial_state()), "{hand = None}");
}

#[test]
fn an_empty_slot_is_in_no_action_or_goal() {
    let (state, load) = (dock::QUAY.initial_state(), load(1, 0));
    assert_eq!(state.get(dock::loads()), 0);
    assert!(state.can_set(dock::weight(load).fact()));
    let lift = Action::Lift { thing: load.into(), tries: 1, place: Place::Gate };
    assert_eq!(state.why_not(lift, &mut ()).unwrap().reasons, ["`Load#1 exists` is false"]);
    assert!(!state.holds(Goal::Clear { load }, &mut ()));
    assert_eq!(Planner::new().plan(&state, Goal::Clear { load }, &mut ()), Err(NoPlan::Impossible));
    assert_eq!(state.why_impossible(Goal::Clear { load }, &mut (), 10_000).unwrap().cause, Cause::NotInLevel);
}

#[test]
fn only_the_types_of_a_pool_keep_a_generation() {
    assert_eq!([size_of::<Load>(), size_of::<Thing>(), size_of::<Place>()], [8, 8, 4]);
    assert_ne!(load(0, 1), load(0, 2));
    assert_eq!(Thing::from(load(0, 7)).id(), load(0, 7).id());

    let lift = |generation| Action::Lift { thing: load(2, generation).into(), tries: 2, place: Place::Gate };
    let mut seen = Vec::new();
    let mapped = lift(0).map_ids(&mut |id| {
        seen.push(id);
        load(2, 5).id()
    });
    assert_eq!(seen, [load(2, 0).id()]);
    assert_eq!(mapped, lift(5));
    assert_eq!(dock::QUAY.arguments(mapped), [load(2, 5).into(), Value::from(2), Place::Gate.into()]);
}

#[test]
fn hooks_get_generations() {
    struct Asked(Vec<Thing>);
    impl dock::Hooks for Asked {
        fn worth(&mut self, thing: Thing, _: Place) -> bitplan::Cost {
            self.0.push(thing);
            1
        }
    }
    let mut asked = Asked(Vec::new());
    for number in [3u64, 4] {
        dock::Domain::answer(&mut asked, 0, Items::new(&[number.to_le_bytes(), [0; 8]]), &[0, 0, 0, 9]);
    }
    assert_eq!(asked.0, [load(1, 9), load(2, 0)].map(Thing::from));
}

#[test]
fn a_level_made_in_play_starts_with_empty_pools() {
    let mut state = dock::QUAY.initial_state();
    state.set(dock::weight(load(0, 0)), 4).unwrap();
    let mut builder = state.to_builder();
    assert!(builder.set(dock::weight(load(0, 0)), 1).is_err());
    assert!(builder.set(dock::hand(), load(0, 0)).is_err());
    assert!(builder.remove(load(0, 0)).is_err());
    assert!(builder.remove(Place::Gate).is_err());
    let level = builder.build().unwrap();
    assert_eq!(level.initial_state().get(dock::weight(load(0, 0))), 0);
    assert_eq!(state.carry_over(&level).unwrap().get(dock::weight(load(0, 0))), 4);
    assert_eq!(level.tables().facts().rows.of(4).len(), 3);

    let restored = dock::LevelBuilder::restore(&level.save());
    assert_eq!(restored.lost, []);
    assert_eq!(restored.value.build().unwrap().tables().bytes(), level.tables().bytes());
}
