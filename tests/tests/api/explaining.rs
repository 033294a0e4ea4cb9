//! Partial orders and explanations, on a domain where the right answers are plain.

use bitplan::explain::{Cause, Diagnosis};
use bitplan::{ErrorKind, Objective, Planner, Search};
use bitplan_simplefps as fps;
use keep::{Action, Goal, Room};

bitplan::domain! {
    mod keep;
    type Room = [Yard, Hall, Vault, Tower];
    fixed path(Room, Room);
    sensed barred(Room);
    sensed key_in: Option<Room>;
    var location: Room;
    var has_key;
    var coins: 0..=20;
    var sold(Room);
    var sword;
    var shield;
    hook shop_is_open() -> bool = true;

    verb walk(to: Room) { pre: path(location, to), !barred(to); effect: location = to; }
    verb take_key(room: Room) { pre: location == room, key_in == room; effect: has_key, key_in = None; }
    verb unbar(room: Room) { pre: has_key, barred(room); effect: !barred(room), !has_key; }
    verb sell(room: Room) { pre: !sold(room), room != Tower; effect: sold(room), coins += 3; }
    verb buy_sword { pre: coins >= 6, shop_is_open(); effect: sword, coins -= 6; }
    verb buy_shield { pre: coins >= 6; effect: shield, coins -= 6; }

    goal visit(room: Room) { want: location == room; }
    goal armed { want: sword; }
    goal equipped { want: sold(Yard), sword, location == Hall, shield; }
    init: path(Yard, Hall), path(Hall, Vault), barred(Vault);
}

struct Closed;

impl keep::Hooks for Closed {
    fn shop_is_open(&mut self) -> bool {
        false
    }
}

const BUDGET: u64 = 1_000_000;

fn why(state: &keep::State, goal: impl Objective<keep::Domain>) -> String {
    state.why_impossible(goal, &mut (), BUDGET).unwrap().to_string()
}

#[test]
fn additions_commute_and_unrelated_steps_are_unordered() {
    let (state, goal) =
        (keep::DEFAULT.initial_state(), keep::sword().is(true).and(keep::location().is(Room::Hall)));
    let plan =
        Planner::new().with_search(Search::Cheapest).plan(&state, &goal, &mut ()).unwrap().into_owned();
    let mut order = plan.partial_order(&state, &goal, &mut ()).unwrap();
    let buy = plan.iter().position(|action| action == Action::BuySword).unwrap();
    assert_eq!(order.layers().map(<[_]>::len).collect::<Vec<_>>(), [3, 1]);
    assert_eq!(order.predecessors(buy).count(), 2);
    let orders: std::collections::HashSet<_> =
        (0..200).map(|seed| order.random_order(seed).to_vec()).collect();
    assert_eq!(orders.len(), 8);

    let purposes = plan.purposes(&state, &goal, &mut ()).unwrap().to_string();
    assert!(purposes.contains("`walk(Hall)` gives `location == Hall` for the goal"), "{purposes}");
    assert_eq!(purposes.matches(&format!("changes `coins` for step {}", buy + 1)).count(), 2, "{purposes}");

    let mut barred = state.clone();
    barred.set(keep::barred(Room::Hall), true).unwrap();
    let error = order.update(&plan, &barred, &goal, &mut ()).unwrap_err();
    assert!(error.kind() == ErrorKind::NotApplicable && order.is_empty(), "{error}");
}

#[test]
fn a_seed_gives_a_fixed_order() {
    let state = keep::DEFAULT.initial_state();
    let goal: bitplan::Condition<_> =
        [Room::Yard, Room::Hall, Room::Vault].map(|room| keep::sold(room).is(true)).into_iter().collect();
    let mut order =
        Planner::new().plan(&state, &goal, &mut ()).unwrap().partial_order(&state, &goal, &mut ()).unwrap();
    assert_eq!([0, 1, 2].map(|seed| order.random_order(seed).to_vec()), [[2, 1, 0], [1, 2, 0], [1, 2, 0]]);
}

#[test]
fn an_action_that_was_never_ground_names_its_false_preconditions() {
    let state = keep::DEFAULT.initial_state();
    let reasons = |action| state.why_not(action, &mut Closed).map(|blocked| blocked.reasons);
    assert_eq!(reasons(Action::Walk { to: Room::Hall }), None);
    assert_eq!(
        reasons(Action::Walk { to: Room::Tower }).unwrap(),
        ["`path(location, Tower)` is false (location is Yard)"]
    );
    assert_eq!(
        reasons(Action::BuySword).unwrap(),
        ["`coins >= 6` is false (coins is 0)", "`shop_is_open()` is false"]
    );
}

#[test]
fn a_chain_ends_at_its_cause() {
    let mut state = keep::DEFAULT.initial_state();
    let vault = Goal::Visit { room: Room::Vault };
    assert_eq!(
        why(&state, vault),
        "`key_in` is None where `key_in == Yard` is needed, and no action can change that.\n\
         The goal needs `location == Vault`.\n\
         `walk(Vault)` could help, but needs `!barred(Vault)`.\n\
         `unbar(Vault)` could help, but needs `has_key`.\n\
         `take_key(Yard)` could help, but needs `key_in == Yard`.\n\
         No action provides that."
    );
    state.set(keep::key_in(), Some(Room::Hall)).unwrap();
    assert_eq!(state.why_impossible(vault, &mut (), BUDGET), None);
    assert_eq!(state.why_impossible(Goal::Armed, &mut Closed, BUDGET).unwrap().cause, Cause::Hook);
    assert!(why(&state, Goal::Visit { room: Room::Tower }).contains("needs `path(location, Tower)`"));
    assert!(why(&state, keep::sold(Room::Tower).is(true)).ends_with("never changes in this level."));
}

bitplan::domain! {
    mod gaol;
    type Door = [Cell, Yard];
    type Key = [Brass];
    fixed fits(Key, Door);
    /// When true: the {0} door is locked{1}.
    sensed locked(Door);
    /// The warden is away. He takes the dog along.
    sensed unwatched;
    /// When unmet: the rope is only {value} feet long.
    var rope: 0..=30;
    var past(Door);

    verb unlock(door: Door, key: Key) { pre: fits(key, door); effect: !locked(door); }
    verb pass(door: Door) { pre: !locked(door), unwatched; effect: past(door); }
    verb fray { effect: rope -= 1; }
    goal leave(door: Door) { want: past(door); }
    init: fits(Brass, Yard), locked(Cell), locked(Yard), unwatched, rope = 12;
}

#[test]
fn the_first_line_is_the_root_cause_in_the_words_of_doc_comments() {
    let mut state = gaol::DEFAULT.initial_state();
    let why = state.why_impossible(gaol::Goal::Leave { door: gaol::Door::Cell }, &mut (), BUDGET).unwrap();
    assert_eq!(
        why.to_string(),
        "the Cell door is locked{1}, and nothing in this level can change that.\n\
         The goal needs `past(Cell)`.\n\
         `pass(Cell)` could help, but needs `!locked(Cell)`.\n\
         `unlock(Cell, _)` could help, but needs `any(|key: Key| fits(key, Cell))`.\n\
         That is false, and never changes in this level."
    );
    state.set(gaol::unwatched(), false).unwrap();
    let why = state.why_impossible(gaol::Goal::Leave { door: gaol::Door::Yard }, &mut (), BUDGET).unwrap();
    assert_eq!(why.summary, "`unwatched` (\"The warden is away\") is false, and no action can change that.");
    let why = state.why_impossible(gaol::rope().at_least(20), &mut (), BUDGET).unwrap();
    assert!(why.summary.starts_with("the rope is only 12 feet long, and no "), "{why}");
}

#[test]
fn a_diagnosis_tells_a_plan_from_a_budget_that_is_too_small() {
    let state = keep::DEFAULT.initial_state();
    assert_eq!(state.diagnose(Goal::Armed, &mut (), BUDGET), Diagnosis::HasPlan);
    assert_eq!(state.diagnose(Goal::Armed, &mut (), 0), Diagnosis::OutOfBudget);
    assert_eq!(state.diagnose(Goal::Equipped, &mut (), 0), Diagnosis::OutOfBudget);
    assert!(matches!(state.diagnose(Goal::Equipped, &mut (), BUDGET), Diagnosis::Impossible(_)));
}

#[test]
fn a_locked_door_is_named_and_no_keycard_for_another() {
    let level = &fps::levels::A10_N100;
    let mut state = level.initial_state();
    let keyless: Vec<_> =
        level.objects::<fps::Waypoint>().filter(|door| state.get(fps::open(*door))).collect();
    let here = level.objects::<fps::Area>().find(|area| state.get(fps::npc_at(*area))).unwrap();
    let door = *keyless.iter().find(|door| state.get(fps::point_of_interest(**door, here))).unwrap();
    fps::set_locked(&mut state, door, true).unwrap();
    let why = state.why_impossible(fps::open(door).is(true), &mut (), BUDGET).unwrap();
    assert!(why.summary.starts_with(&format!("{} is locked, and ", level.name_of(door).unwrap())), "{why}");
    let text = why.to_string();
    assert!(
        level.objects::<fps::Keycard>().all(|card| !text.contains(level.name_of(card).unwrap())),
        "{why}"
    );
}

#[test]
fn a_conflict_names_only_the_parts_that_conflict() {
    let why = keep::DEFAULT.initial_state().why_impossible(Goal::Equipped, &mut (), BUDGET).unwrap();
    assert_eq!(why.cause, Cause::Conflict);
    assert_eq!(why.chain[0].conditions, ["sword", "shield"]);
}

#[test]
fn a_large_level_is_explained() {
    let level = &fps::levels::A10_N100;
    let mut state = level.initial_state();
    level.objects::<fps::Area>().for_each(|area| fps::set_light(&mut state, area, false).unwrap());
    level.objects::<fps::Waypoint>().for_each(|door| state.set(fps::open(door), false).unwrap());
    level.objects::<fps::Waypoint>().for_each(|door| state.set(fps::closed(door), false).unwrap());
    let far = level.objects::<fps::Area>().find(|area| !state.get(fps::npc_at(*area))).unwrap();
    let why = state.why_impossible(fps::npc_at(far).is(true), &mut (), BUDGET).unwrap();
    assert_eq!(why.cause, Cause::NoProvider, "{why}");
    assert!(why.chain.last().unwrap().conditions[0].starts_with("closed("), "{why}");
}

#[test]
fn a_warm_partial_order_allocates_nothing() {
    let state = keep::DEFAULT.initial_state();
    let plan = Planner::new().plan(&state, Goal::Armed, &mut ()).unwrap().into_owned();
    let mut order = bitplan::PartialOrder::new();
    let mut reorder = || {
        order.update(&plan, &state, Goal::Armed, &mut ()).unwrap();
        assert_eq!(order.random_order(5).len(), 3);
    };
    assert!(allocation_counter::measure(&mut reorder).count_total > 0);
    assert_eq!(allocation_counter::measure(reorder).count_total, 0);
}

#[test]
fn an_effect_that_would_leave_its_range_is_a_need() {
    bitplan::domain! {
        mod orchard;
        sensed apples: 0..=9;
        sensed hunger: 0..=9;
        verb eat { effect: apples -= 1, hunger = 0; }
        goal dine { want: hunger == 0; }
        init: hunger = 5;
    }
    let why = orchard::DEFAULT.initial_state().why_impossible(orchard::Goal::Dine, &mut (), BUDGET).unwrap();
    assert_eq!(why.cause, Cause::NoProvider, "{why}");
    assert_eq!(why.chain[1].conditions, ["apples >= 1"], "{why}");
    assert!(why.to_string().contains("`apples` is 0"), "{why}");
}
