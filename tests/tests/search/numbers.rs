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
