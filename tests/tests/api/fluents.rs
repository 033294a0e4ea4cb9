//! Numeric PDDL, compiled in build.rs.

use crate::fixtures::well;
use bitplan::{NoPlan, Planner, Search};

#[test]
fn a_game_reads_and_sets_fluents() {
    let mut state = well::DROUGHT.initial_state();
    assert_eq!(state.get(well::water()), 2);
    state.set(well::water(), 40).unwrap();
    let mut planner = Planner::new();
    assert_eq!(planner.plan(&state, well::barrel().at_least(30), &mut ()).unwrap().cost(), 90);
}

#[test]
fn a_made_up_range_proves_nothing() {
    let (state, mut planner) = (well::DROUGHT.initial_state(), Planner::new().with_search(Search::Cheapest));
    let plan = planner.plan(&state, well::DROUGHT.goal().unwrap(), &mut ()).unwrap();
    assert_eq!((plan.cost(), plan.is_cheapest()), (6, false));
    assert_eq!(planner.plan(&state, well::barrel().at_least(3), &mut ()), Err(NoPlan::OutOfRange));
}
