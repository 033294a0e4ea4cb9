use bitplan::{Planner, Search};

bitplan::domain! {
    mod haul;
    type Place = [Camp, Forest, River];
    var at: Place;
    var carried: 0..=5;
    var stock: 0..=1000;
    var fish: 0..=1000;
    verb go(to: Place) { effect: at = to; }
    verb chop { pre: at == Forest; effect: carried += 5; }
    verb angle { pre: at == River; effect: fish += 1; }
    verb unload { pre: at == Camp; effect: stock += carried, carried = 0; }
    goal winter { want: stock >= 50; }
    goal feast { want: fish == 3; }
}

#[test]
fn hauling_takes_a_few_units_a_load() {
    let (state, planner) = (haul::DEFAULT.initial_state(), &mut Planner::new());
    assert_eq!(planner.plan(&state, haul::Goal::Winter, &mut ()).unwrap().len(), 40);
    assert!(planner.work() < 150, "{}", planner.work());
    assert_eq!(planner.plan(&state, haul::stock().at_least(1000), &mut ()).unwrap().len(), 800);
    assert!(planner.work() < 1500, "{}", planner.work());
}

#[test]
fn numbers_that_the_goal_does_not_need_are_not_searched() {
    let planner = &mut Planner::new().with_search(Search::Cheapest);
    assert_eq!(planner.plan(&haul::DEFAULT.initial_state(), haul::Goal::Winter, &mut ()).unwrap().cost(), 40);
    assert!(planner.work() < 1000, "{}", planner.work());
}

bitplan::domain! {
    mod smithy;
    type Place = [Forge, Forest, Mine];
    var at: Place;
    var wood: 0..=6;
    var ore: 0..=4;
    var iron: 0..=6;
    var swords: 0..=3;
    verb go(to: Place) { effect: at = to; cost: 4; }
    verb chop { pre: at == Forest; effect: wood += 1; }
    verb dig { pre: at == Mine; effect: ore += 1; }
    verb smelt { pre: at == Forge; effect: ore -= 2, wood -= 1, iron += 1; }
    verb forge { pre: at == Forge; effect: iron -= 2, wood -= 1, swords += 1; }
}

bitplan::domain! {
    mod logging;
    type Place = [Camp, Ford, Hill, Forest];
    fixed road(Place, Place);
    var at: Place;
    var carried: 0..=10;
    var stock: 0..=200;
    verb go(to: Place) { pre: road(at, to) || road(to, at); effect: at = to; }
    verb chop { pre: at == Forest; effect: carried += 1; }
    verb unload { pre: at == Camp, carried > 0; effect: stock += carried, carried = 0; }
    init: road(Camp, Ford), road(Ford, Hill), road(Hill, Forest);
}

#[test]
fn a_fast_plan_fills_the_cart_before_it_goes_home() {
    let (state, planner) = (logging::DEFAULT.initial_state(), &mut Planner::new());
    for (logs, trips) in [(1, 1), (2, 1), (10, 1), (11, 2), (50, 5), (200, 20)] {
        let plan = planner.plan(&state, logging::stock().at_least(logs), &mut ()).unwrap();
        assert_eq!(plan.len(), logs as usize + 7 * trips, "{plan}");
    }
}

#[test]
fn a_fast_plan_from_halfway_through_a_load_finishes_that_load() {
    let (mut state, planner) = (logging::DEFAULT.initial_state(), &mut Planner::new());
    state.set(logging::at(), logging::Place::Forest).unwrap();
    for carried in 0..=10 {
        state.set(logging::carried(), carried).unwrap();
        let plan = planner.plan(&state, logging::stock().at_least(20), &mut ()).unwrap();
        assert_eq!(plan.len(), 20 - carried as usize + 4 + 7, "{plan}");
    }
}

#[test]
fn fast_plans_for_a_recipe_work_and_are_near_the_cheapest() {
    let (fast, cheapest) = (&mut Planner::new(), &mut Planner::new().with_search(Search::Cheapest));
    let (mut fast_total, mut least_total) = (0, 0);
    for (wood, ore, swords) in
        [0, 2, 5].into_iter().flat_map(|wood| [(wood, 0, 1), (wood, 3, 2), (wood, 1, 3)])
    {
        let mut state = smithy::DEFAULT.initial_state();
        state.set(smithy::wood(), wood).unwrap();
        state.set(smithy::ore(), ore).unwrap();
        let goal = smithy::swords().at_least(swords);
        least_total += cheapest.plan(&state, &goal, &mut ()).unwrap().cost();
        let plan = fast.plan(&state, &goal, &mut ()).unwrap().into_owned();
        let paid: u64 = plan.iter().map(|action| u64::from(state.apply(action, &mut ()).unwrap())).sum();
        assert_eq!((paid, state.get(smithy::swords())), (plan.cost(), swords));
        fast_total += paid;
    }
    assert!(4 * fast_total <= 5 * least_total, "{fast_total} against {least_total}");
}
