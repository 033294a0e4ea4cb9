//! Constants, derived facts, amounts and derives, as a game uses them.

use crate::{SEARCHES, reaches};
use bitplan::{ErrorKind, FactRange, Planner, Search, Value};
use camp::{Action, Goal, Item, Pole, site};
use serde::{Deserialize, Serialize};

bitplan::domain! {
    #[derive(Debug, Serialize, Deserialize)]
    mod camp;
    const LIMIT = 2 * HANDFUL;
    const HANDFUL: u8 = 5;
    #[derive(Default)]
    #[serde(rename_all = "lowercase")]
    type Item = [Log, Stone];
    type Pole;

    fixed weight(Item): 0..=9;
    fixed source(Pole);
    fixed near(Pole, Pole);
    var carried(Item): 0..=LIMIT;
    sensed wire(Pole, Pole);
    hook effort(item: Item, total: i32) -> Cost = 1;

    derived load = sum(|item: Item| carried(item) * weight(item));
    derived has(item: Item, amount: 1..=3) = carried(item) >= amount;
    derived live(pole: Pole) = source(pole) || any(|from: Pole| wire(from, pole) && live(from));
    derived strain = effort(Log, load / 4);

    verb take(item: Item, amount: 1..=HANDFUL) {
        pre: load + amount * weight(item) <= LIMIT;
        effect: carried(item) += amount;
        cost: effort(item, carried(item) + amount);
    }
    verb lay(from: Pole, to: Pole) { pre: near(from, to), has(Log, 1); effect: wire(from, to), carried(Log) -= 1; }
    verb cut(from: Pole, to: Pole) { effect: !wire(from, to); }
    goal stock(item: Item, amount: -1..=LIMIT) { want: carried(item) >= amount; }
    goal light(pole: Pole) { want: live(pole); }
    goal darken(pole: Pole) { want: !live(pole); }

    level site {
        objects: Pole = [Dynamo, East, West, Gate, Far];
        init: weight(Log) = 2, weight(Stone) = 4, source(Dynamo), near(Dynamo, East), near(West, Gate),
            wire(East, West), wire(West, East);
    }
}

struct Tiring;

impl camp::Hooks for Tiring {
    fn effort(&mut self, _: Item, total: i32) -> bitplan::Cost {
        (total * total) as u32
    }
}

#[test]
fn derived_facts_are_read_and_never_set() {
    assert_eq!((camp::LIMIT, camp::HANDFUL), (10i32, 5u8));
    let mut state = camp::SITE.initial_state();
    assert_eq!(state.apply(Action::Take { item: Item::Log, amount: 4 }, &mut Tiring), Ok(16));
    assert_eq!((state.get(camp::load()), state.get(camp::has(Item::Log, 3))), (8, true));
    assert_eq!(state.get_with(camp::strain(), &mut ()), 1);
    assert_eq!(state.get_with(camp::strain(), &mut Tiring), 4);
    assert_eq!(state.value_with(camp::Fact::Strain, &mut Tiring), 4.into());
    assert!(state.holds(camp::strain().at_least(4), &mut Tiring));
    assert!(!state.get(camp::live(site::WEST)));
    state.set(camp::wire(site::DYNAMO, site::EAST), true).unwrap();
    assert!(state.get(camp::live(site::WEST)));
    assert_eq!(state.set(camp::load(), 8).unwrap_err().kind(), ErrorKind::Derived);
    assert_eq!(state.to_builder().set(camp::load(), 8).unwrap_err().kind(), ErrorKind::Derived);
    let built = state.to_builder().build().unwrap().initial_state();
    assert!(built.get(camp::live(site::WEST)) && built.get(camp::load()) == 8);
}

#[test]
fn every_search_reaches_derived_goals() {
    let mut state = camp::SITE.initial_state();
    for search in SEARCHES {
        let mut planner = Planner::new().with_search(search);
        let plan = planner.plan(&state, Goal::Light { pole: site::GATE }, &mut ()).unwrap();
        assert!(reaches(&state, &plan, Goal::Light { pole: site::GATE }, &mut ()));
        assert!(search == Search::Fast || plan.cost() == 3, "{plan}");
        let wish = camp::live(site::WEST).is(true).and(camp::load().at_least(6));
        let plan = planner.plan(&state, &wish, &mut ()).unwrap();
        assert!(reaches(&state, &plan, &wish, &mut ()));
        assert!(search == Search::Fast || plan.cost() == 2, "{plan}");
        assert!(
            plan.purposes(&state, &wish, &mut ()).unwrap().steps.iter().all(|step| !step.supplies.is_empty())
        );
    }
    state.set(camp::wire(site::DYNAMO, site::EAST), true).unwrap();
    assert_eq!(Planner::new().plan(&state, Goal::Darken { pole: site::WEST }, &mut ()).unwrap().len(), 1);
}

#[test]
fn explanations_speak_of_derived_facts_and_amounts() {
    let state = camp::SITE.initial_state();
    let reasons =
        |amount| state.why_not(Action::Take { item: Item::Stone, amount }, &mut ()).unwrap().to_string();
    assert!(reasons(3).contains("`load + 3 * weight(Stone) <= 10` is false (load is 0"), "{}", reasons(3));
    assert_eq!(reasons(-7), "`take(Stone, -7)` cannot run:\n  argument 2 must be in `1..=5`");
    let why = state.why_impossible(Goal::Light { pole: site::FAR }, &mut (), 100_000).unwrap();
    assert_eq!(why.chain[0].conditions, ["live(Far)"]);
    assert!(why.chain.len() > 1, "{why}");
}

#[test]
fn a_state_with_derived_facts_is_saved() {
    let mut state = camp::SITE.initial_state();
    state.set(camp::carried(Item::Stone), 2).unwrap();
    let text = serde_json::to_string(&state.save()).unwrap();
    assert!(!text.contains("load") && !text.contains("live"), "{text}");
}

#[test]
fn derives_reach_goals_and_objects() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Order(Goal, Pole);
    let order = Order(Goal::Stock { item: Item::default(), amount: 7 }, site::GATE);
    let text = serde_json::to_string(&order).unwrap();
    assert!(text.contains(r#""item":"log","amount":7"#), "{text}");
    assert_eq!(serde_json::from_str::<Order>(&text).unwrap(), order);
}

#[test]
fn a_script_finds_things_by_name() {
    let level = &camp::SITE;
    assert!(
        level.actions().all(|action| level.find_action(&level.display(action).to_string()) == Ok(action))
    );
    assert_eq!(level.actions().count(), 5 + 2 + 2 + 25);
    let goal = level.find_goal(" stock( Stone,-1 )").unwrap();
    assert_eq!(level.arguments(goal), [Value::from(Item::Stone), Value::from(-1)]);
    assert_eq!(level.range(level.find_fact("load").unwrap()), FactRange::Integer(0..=180));
    assert!(level.find_action("lay(Far, Far)").is_ok());
    for text in ["take(Log, 9)", "take(Gate, 1)", "take(Log)", "take", "tkae(Log, 1)", "take(Log, 1, 1)"] {
        assert_eq!(level.find_action(text).unwrap_err().kind(), ErrorKind::UnknownName, "{text}");
    }
    assert_eq!(level.find_fact("live(Moon)").unwrap_err().kind(), ErrorKind::UnknownObject);
}

#[test]
fn a_builder_obeys_the_domains_limits() {
    bitplan::domain! { #[limits(ground_size = 50)] mod small; type Spot; var seen(Spot); verb look(a: Spot, b: Spot) { effect: seen(a); } }
    let mut builder = small::LevelBuilder::new("eight");
    (0..8).for_each(|index| _ = builder.add::<small::Spot>(&index.to_string()).unwrap());
    assert_eq!(builder.build().unwrap_err().kind(), ErrorKind::TooLarge);
}
